import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_treebanks import conllu, treebank

import wordorder
from wordorder.evaluation.experiments import evaluate
from wordorder.evaluation.gold import read_gold
from wordorder.evaluation.parseval import Parseval, parseval

TREE = "er/PRON/nsubj/2 sagt/VERB/root/0 ,/PUNCT/punct/2 dass/SCONJ/mark/6 es/PRON/nsubj/6 geht/VERB/ccomp/2"
RANGES = [[0, 2], [2, 6], [6, 10], [6, 16], [10, 12], [12, 16]]
BRACKETS = "(CL (VF (P er)) (LK (V sagt)) (X ,) (NF (LK (C dass)) (MF (P es)) (RK (V geht))))\n"


def columns(*rows, name="TOPF"):
    lines = [f"{id_}\t{row.replace(' ', chr(9))}\n" for id_, row in enumerate(rows, 1)]
    return f"# global.columns = ID FORM {name}\n{''.join(lines)}\n"


TAGGED = columns("er B-VF", "sagt B-LK", ", O", "dass B-NF|B-LK", "es I-NF|B-MF", "geht I-NF|B-RK")
COMMENTED = "# fields = VF:1-1 LK:2-2 NF:3-6 LK:4-4 MF:5-5 RK:6-6\n" + conllu(TREE)


@pytest.fixture
def gold(tmp_path):
    def read(text, trees=(TREE,), **options):
        (tmp_path / "gold").write_bytes(text.encode())
        return read_gold(tmp_path / "gold", None, wordorder.Corpus(treebank("ja/INTJ/root/0", *trees)), **options)

    return read


@pytest.mark.parametrize("text", [BRACKETS, TAGGED, COMMENTED, "\ufeff" + TAGGED.replace("\n", "\r\n")])
def test_every_form_of_gold_gives_the_same_brackets(gold, text):
    found = gold(text)
    assert (found.brackets.tolist(), found.trees.words.height) == (RANGES, 6)


def test_ignored_labels_do_not_count(gold):
    assert gold(TAGGED, ignore=["LK", "MF"]).brackets.tolist() == [[0, 2], [6, 16], [12, 16]]


def test_words_may_be_divided_otherwise_in_the_trees(gold):
    found = gold(
        columns("E-Mail B-VF", "geht's B-LK"), ["E/X/dep/3 -/PUNCT/punct/3 Mail/X/nsubj/4 geht/VERB/root/0 's/X/dep/4"]
    )
    assert found.brackets.tolist() == [[0, 5], [5, 10]]


def test_a_sentence_without_a_tree_is_left_out_and_counted(gold):
    found = gold(columns("nein B-VF") + TAGGED.partition("\n")[2])
    assert (found.brackets.tolist(), len(found.trees), found.sentences) == (RANGES, 1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (columns("nein B-VF"), "none of these sentences has a tree"),
        (TAGGED.replace("B-VF", "VF"), "line 2: 'VF' in column TOPF is no BIO tag"),
        (COMMENTED.replace("6-6", "6-7"), "'RK:6-7' is no field"),
        (columns("er B-VF", name="FIELD"), "Name one of FIELD with --gold-column"),
        (conllu(TREE), "no brackets, no column TOPF"),
    ],
)
def test_bad_gold(gold, text, message):
    with pytest.raises(wordorder.InputError, match=message):
        gold(text)


ranges = st.sets(
    st.tuples(st.integers(0, 11), st.integers(1, 12)).filter(lambda it: it[0] < it[1]), min_size=1, max_size=8
)


@given(ranges, ranges)
def test_parseval_is_that_of_brute_force(found, gold):
    crossing = sum(any(a < c < b < d or c < a < d < b for c, d in gold) for a, b in found)
    expected = Parseval(len(gold), len(found), len(found & gold), crossing, 1, int(crossing > 0))
    assert parseval(np.array(list(found)), np.array(list(gold)), np.array([12])) == expected


def test_fields_against_gold_by_hand(tmp_path):
    """The grammar finds [er] [sagt] [dass es geht] [dass] [es] [geht], and the gold has [sagt dass] for two."""
    path = tmp_path / "gold.conllu"
    path.write_text(COMMENTED.replace("LK:2-2 NF:3-6", "LK:2-4"))
    grammar = wordorder.learn(treebank(*[TREE] * 5), "man-e4")
    result = evaluate(grammar, path, gold=path, orders=False)
    assert result.scores[0].brackets["fields"] == Parseval(5, 6, 4, 1, 1, 1)
    assert result.table("Brackets").frame.select("recall", "precision").row(0) == pytest.approx((80, 400 / 6))


def test_the_published_column_and_the_comments_made_from_it_agree(shared, tmp_path):
    trees = wordorder.Corpus(shared / "fields" / "de_fields.conllu")
    tagged = read_gold(shared / "fields" / "wikipedia-original.conllup", None, trees, ignore=["FRAG"])
    tagged.trees.write(tmp_path / "same.conllu")
    assert len(tagged.trees) == 74
    assert np.array_equal(read_gold(tmp_path / "same.conllu", None, trees).brackets, tagged.brackets)
