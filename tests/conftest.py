import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import wordorder

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "treebanks").is_dir():
        pytest.skip("the real data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def run():
    """Run the command line as a user would, and make sure that it shows no traceback."""

    def command(*arguments, status=0, **options):
        call = [sys.executable, "-m", "wordorder", *map(str, arguments)]
        done = subprocess.run(call, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return command


@pytest.fixture(scope="session")
def sample_rules():
    """The default rules of the bundled sample."""
    return wordorder.learn(wordorder.sample(), preferences=False)


@pytest.fixture(scope="session")
def german_rules(shared):
    """The default rules of a real German treebank."""
    return wordorder.learn(shared / "treebanks/de_gsd/train.conllu", preferences=False)
