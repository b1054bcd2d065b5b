import pytest

import wordorder
from wordorder import InputError
from wordorder.auditing import audit
from wordorder.auditing.exceptions import read_exceptions
from wordorder.auditing.fingerprints import FINDING, TREE, spelt, word_keys
from wordorder.learning.sampling import tree_keys
from wordorder.text import read_text

SAVINGS = {
    "as written": str.encode,
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "a note": lambda text: (text + "# geprüft").encode(),
    "semicolons": lambda text: text.replace("\t", ";").encode(),
    "quoted commas": lambda text: "".join(
        '"' + line.replace("\t", '","') + '"\n' for line in text.splitlines()
    ).encode(),
    "spaces": lambda text: text.expandtabs().encode(),
    "title and empty rows": lambda text: ("Known cases\t\t\n\n" + text + "\t\t\n").encode(),
    "columns reversed": lambda text: "\n".join("\t".join(line.split("\t")[::-1]) for line in text.split("\n")).encode(),
    "capitals": lambda text: text.upper().encode(),
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "exceptions.tsv"


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_file_survives_saving_and_can_be_added_to(found, file, saving):
    found.top(2).acknowledge(file)
    file.write_bytes(SAVINGS[saving](file.read_text()))
    rest = found.without(read_exceptions(file))
    assert (len(rest), rest.acknowledged, set(rest.frame["rank"])) == (1, 2, {1})
    before = file.read_bytes()
    found.acknowledge(file)
    assert not found.without(read_exceptions(file))
    assert file.read_bytes().startswith(before)
    assert read_text(file).lower().count("finding-") == 3


@pytest.mark.parametrize(
    "line",
    ["order", " order ", "order\tverse", "order, verse", "order # verse", '"order";verse', "# sent_id = order"],
)
def test_a_sent_id_typed_by_hand_is_enough(found, file, line):
    file.write_text(f"# head\n{line}")
    assert set(found.without(read_exceptions(file)).frame["sent_id"]) == {"relation", "head"}


def test_the_header_says_where_the_sent_id_is(file):
    file.write_text("note;Sent_ID\nverse, I think;sa\u0308tze 1\n;s2\ns3\n", "utf-8")
    assert read_exceptions(file).sent_ids == {2: "sätze 1", 3: "s2", 4: "s3"}


def test_a_line_commented_out_or_idle_silences_nothing(found, file, caplog):
    file.write_text(f"# order\t{found.frame['tree'][0]}\norder of words\n")
    assert len(found.without(read_exceptions(file))) == 3
    assert "nothing matches 1 line (2)" in caplog.text


def test_an_acknowledgement_outlasts_remote_edits_and_hides_no_new_error(found, file, regular, errors, saved):
    found.acknowledge(file)
    remote = errors["head"].replace("= head", "= renamed")[:-1] + "7\t.\t.\tPUNCT\t_\t_\t4\tpunct\t_\t_\n\n"
    changed = saved(remote + regular + errors["relation"].replace("amod", "det"))
    assert audit(changed, exceptions=file).frame.select("sent_id", "forms").rows() == [("relation", ["old"])]


def test_a_file_of_the_first_release_still_acknowledges_trees(found, file):
    file.write_text(f"sent_id\ttree\tnote\nrenamed\t{found.frame.filter(sent_id='head')['tree'][0]}\tverse\n")
    assert set(found.without(read_exceptions(file)).frame["sent_id"]) == {"relation", "order"}


def test_fingerprints_stay_what_files_of_exceptions_hold(treebank):
    trees = wordorder.read(treebank)
    assert spelt(TREE, tree_keys(trees))[0] == "tree-4289630e23129b8b"
    assert [spelt(FINDING, keys)[0] for keys in word_keys(trees)] == [
        "finding-ef9394838dd9c3e0",
        "finding-5ea42438c6c440a2",
    ]


@pytest.mark.parametrize("saving", ["Windows", "UTF-16", "semicolons"])
def test_pruning_removes_only_what_matches_nothing(found, treebank, file, saving):
    unlisted = spelt(FINDING, word_keys(wordorder.read(treebank))[0])[0]
    kept = [
        "sent_id\tfingerprint\tnote\n",
        "# geprüft\n",
        f"s0\t{unlisted}\t\n",
        f"x\t{found.frame['tree'][0]}\t\n",
        "s1\n",
    ]
    stale = ["gone\n", "s0\tfinding-0123456789abcdef\t\n", "s0\ttree-0123456789abcdef\t\n", "gone\n"]
    file.write_bytes(SAVINGS[saving]("".join(kept[:3] + stale + kept[3:])))
    assert found.prune(file) == len(stale)
    assert file.read_bytes() == SAVINGS[saving]("".join(kept))


def test_since_lists_only_what_is_new(found, run, regular, errors, treebank, saved):
    old = saved(errors["head"] + regular + errors["relation"].replace("4\tnsubj\t_\t_\n\n", "4\tobj\t_\t_\n\n"))
    assert set(found.since(old).frame["sent_id"]) == {"relation", "order"}
    assert run("audit", treebank, "--since", treebank).stdout == ""
    assert "overwrite" in run("audit", treebank, "--since", old, "-o", old, status=2).stderr


def test_a_treebank_is_not_taken_for_exceptions(found, treebank):
    before = treebank.read_bytes()
    with pytest.raises(InputError, match="line 2: this is no list of exceptions"):
        found.acknowledge(treebank)
    assert treebank.read_bytes() == before


def test_the_exit_status_is_1_until_all_is_acknowledged(run, treebank, file):
    assert "cannot read" in run("audit", treebank, "--exceptions", file, status=2).stderr
    assert "--exceptions" in run("audit", treebank, "--acknowledge", status=2).stderr
    run("audit", treebank, "--exceptions", file, "--acknowledge", "--top", 2, status=1)
    assert (
        len(run("audit", treebank, "--exceptions", file, "--acknowledge", "--format", "jsonl").stdout.splitlines()) == 1
    )
    assert "besides 3 acknowledged" in run("audit", treebank, "--exceptions", file).stderr


def test_a_file_that_is_not_unicode_is_left_alone(found, file):
    file.write_bytes(content := "s1\tgeprüft\n".encode() + b"s2\tcaf\xe9\n")
    with pytest.raises(InputError, match="line 2"):
        found.acknowledge(file)
    assert file.read_bytes() == content
