import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from treebank.samples import CONLLU, conllu

from wordorder.treebank.reading import read


def test_everything_follows_the_words(parsed):
    treebank = parsed(CONLLU).take([0]).reordered([4, 3, 0, 1, 2, 5, 6, 8, 7, 9])
    assert treebank.to_conllu().decode() == conllu("""
        # newdoc
        # sent_id = a
        # text = Jörg sitzt im Café, und auch Anna.
        1 Jörg Jörg PROPN NE _ 2 nsubj 2:nsubj _
        2 sitzt sitzen VERB VVFIN _ 0 root 0:root _
        3-4 im _ _ _ _ _ _ _ _
        3 in in ADP APPR _ 5 case 5:case _
        4 dem der DET ART Case=Dat 5 det 5:det _
        5 Café Café NOUN NN _ 2 obl 2:obl|5.1:obl Gloss=café|SpaceAfter=No
        5.1 sitzt sitzen VERB VVFIN _ _ _ 2:conj _
        6 , , PUNCT $, _ 9 punct 5.1:punct _
        7 und und CCONJ KON _ 9 cc 5.1:cc _
        8 auch auch ADV ADV _ 9 orphan 5.1:advmod _
        9 Anna Anna PROPN NE _ 2 conj 5.1:nsubj SpaceAfter=No
        10 . . PUNCT $. _ 2 punct 2:punct _
    """)


def test_a_parted_multiword_token_dissolves(parsed):
    treebank = parsed(CONLLU).take([0]).reordered([1, 2, 0, *range(3, 10)])
    assert treebank.texts() == ["Dem Café in sitzt Jörg, und Anna auch."]


@settings(max_examples=25)
@given(st.permutations(range(10)), st.permutations(range(9)).map(lambda words: [*words, 9]))
def test_the_result_does_not_depend_on_the_order_before(parsed, before, wanted):
    treebank = parsed(CONLLU.replace("1-2\tIm" + "\t_" * 8 + "\n", "")).take([0])
    by_a_detour = treebank.reordered(before).reordered(np.argsort(before)[wanted])
    assert by_a_detour.words.drop("form").equals(treebank.reordered(wanted).words.drop("form"))
    assert by_a_detour.nonwords.equals(treebank.reordered(wanted).nonwords)
    assert by_a_detour.texts() == treebank.reordered(wanted).texts()


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ('he/he said/say , " Go/go ( now/now ) ! "', 'He said, "Go (now)!"'),
        ("then/then The/the I/I do/do n't pay/pay $ 5", "Then the I don't pay $5"),
        ("„ ja/ja “ Sagt/sagen er/er", "„Ja“ sagt er"),
        ("il/il L'/le aime/aimer", "Il l'aime"),
        ("iPhone/iPhone Is/be USA/usa", "iPhone is USA"),
        ("no/no capitals/capital .", "no capitals."),
        ("iyi/iyi Işık/ışık", "İyi ışık"),
        ("猫 が NHK を 見る 。", "猫がNHKを見る。"),
        ("고양이가 잔다 .", "고양이가 잔다."),
    ],
)
def test_spacing_and_capitals(parsed, words, text):
    rows = [[*word.split("/"), "_"] for word in words.split()]
    lines = [f"{n} {row[0]} {row[1]} VERB _ _ {min(n - 1, 1)} dep _ SpaceAfter=No" for n, row in enumerate(rows, 1)]
    assert parsed(conllu("\n".join(lines))).reordered(range(len(rows))).texts() == [text]


def test_an_order_must_be_a_permutation_within_sentences(parsed):
    for order in ([0] * 14, range(13), range(13, -1, -1)):
        with pytest.raises(ValueError, match="every word row once"):
            parsed(CONLLU).reordered(order)


@pytest.mark.parametrize("language", ["en_ewt", "fi_tdt", "fr_gsd", "ja_gsd"])
def test_shuffled_treebanks_pass_the_validator(shared, validate, language):
    treebank = read(shared / "treebanks" / language / "test.conllu")
    special = treebank.nonwords.sort("decimal", descending=True)["sentence"][:60].to_numpy()
    treebank = treebank.take(np.union1d(special, np.arange(60)))
    noise = np.random.default_rng(0).normal(np.arange(treebank.words.height), 1.5)
    validate(treebank.reordered(np.lexsort((noise, treebank.words["sentence"].to_numpy()))), 2)
