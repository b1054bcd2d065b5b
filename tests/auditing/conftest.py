import shutil
import subprocess

import pytest

NOUNS = ("dog", "cat", "bird", "fish", "horse", "mouse", "goat")
VERBS = ("sees", "likes", "fears", "follows")
ROLES = [
    ("DET", 3, "det"),
    ("ADJ", 3, "amod"),
    ("NOUN", 4, "nsubj"),
    ("VERB", 0, "root"),
    ("DET", 6, "det"),
    ("NOUN", 4, "obj"),
]


def written(name, words):
    lines = (
        f"{n}\t{form}\t{form}\t{pos}\t_\t_\t{head}\t{rel}\t_\t_\n" for n, (form, pos, head, rel) in enumerate(words, 1)
    )
    return f"# sent_id = {name}\n{''.join(lines)}\n"


@pytest.fixture(name="written")
def written_fixture():
    return written


@pytest.fixture
def saved(tmp_path):
    def save(text, name="treebank.conllu"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def regular():
    """Sentences like "the old dog sees a cat", all annotated alike."""
    texts = [("the", "old", one, verb, "a", other) for one in NOUNS for verb in VERBS for other in NOUNS[:4]]
    return "".join(
        written(f"s{number}", [(form, *role) for form, role in zip(text, ROLES, strict=True)])
        for number, text in enumerate(texts)
    )


@pytest.fixture(scope="session")
def errors():
    """A wrong relation, a wrong head, and an order that no mend explains."""
    good = [(form, *role) for form, role in zip(("the", "old", "dog", "sees", "a", "goat"), ROLES, strict=True)]
    return {
        "relation": written("relation", [*good[:5], ("goat", "NOUN", 4, "nsubj")]),
        "head": written("head", [good[0], ("old", "ADJ", 6, "amod"), *good[2:5], ("mouse", "NOUN", 4, "obj")]),
        "order": written(
            "order", [("dog", "NOUN", 3, "nsubj"), ("the", "DET", 1, "det"), ("sleeps", "VERB", 0, "root")]
        ),
    }


@pytest.fixture(scope="session")
def treebank(tmp_path_factory, regular, errors):
    path = tmp_path_factory.mktemp("audit") / "spoilt.conllu"
    path.write_text(regular + "".join(errors.values()))
    return path


@pytest.fixture(scope="session")
def found(treebank):
    from wordorder.auditing import audit

    return audit(treebank)


@pytest.fixture
def git_apply():
    if not shutil.which("git"):
        pytest.skip("needs git")
    return lambda patch: subprocess.run(["git", "apply", "-"], input=patch.encode(), check=True, capture_output=True)
