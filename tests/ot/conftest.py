import pytest


@pytest.fixture(scope="session")
def data(shared):
    """The folder of other programs' files."""
    return shared / "ot"


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes as a file, and give its path."""

    def save(content, name="file.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
