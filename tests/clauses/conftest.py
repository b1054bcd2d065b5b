import pytest

import wordorder
from wordorder import clauses


@pytest.fixture(scope="session")
def sample():
    return wordorder.sample()


@pytest.fixture(scope="session")
def instances(sample):
    return clauses.extract(sample)


@pytest.fixture(scope="session")
def german(instances):
    return clauses.learn(instances, learner="gla", steps=30_000, runs=2)


@pytest.fixture(scope="session")
def weighted(instances):
    return clauses.learn(instances)
