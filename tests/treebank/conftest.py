import io
import subprocess
import sys

import pytest

from wordorder.errors import InputError
from wordorder.treebank.reading import read


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def save(content, name="a.conllu"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def parsed():
    """Read a text of any format."""
    return lambda text, **options: read(io.StringIO(text), **options)


@pytest.fixture(scope="session")
def refused():
    """The error that reading raises."""

    def error_of(*sources, **options):
        with pytest.raises(InputError) as caught:
            read(*sources, **options)
        return caught.value

    return error_of


@pytest.fixture
def validate(saved):
    """Assert that the official UD validator passes a treebank."""

    def check(treebank, level):
        path = saved(treebank.to_conllu(), "validated.conllu")
        call = [sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", str(level), path]
        done = subprocess.run(call, capture_output=True, encoding="utf-8")
        assert "*** PASSED ***" in done.stdout + done.stderr, done.stdout + done.stderr

    return check
