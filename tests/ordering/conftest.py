import pytest

import wordorder


@pytest.fixture(scope="package")
def german():
    return wordorder.learn(wordorder.sample())


@pytest.fixture(scope="package")
def thesis():
    """A grammar without barriers, cardinality or preferences."""
    return wordorder.learn(wordorder.sample(), "man-e4")


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("ordering")
