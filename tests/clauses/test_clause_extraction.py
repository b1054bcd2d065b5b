from collections import Counter

import numpy as np
import pytest
from clauses.clause_trees import DEF, FIN, KUHN_18, SAMPLE, clause, treebank

import wordorder
from wordorder import InputError, clauses
from wordorder.clauses.extraction.clauses import clauses_of
from wordorder.clauses.extraction.segmentation import Segmentation


def listed(trees):
    return clauses.list_clauses(trees).frame["clause"].to_list()


def inputs(trees):
    found, _ = clauses_of(Segmentation(trees))
    return [found.input_of(index) for index in range(len(found))]


def test_example_18_gives_the_instances_of_19(tmp_path):
    assert listed(treebank(tmp_path, KUHN_18)) == [
        "[Der Vorstand der Firma] hat gefordert [daß …]",
        "daß [der Geschäftsführer] entlassen wird",
    ]


def test_the_tiger_scheme_gives_the_same_instances(tmp_path):
    words = "Der/ART/2/NK Vorstand/NN/3/SB hat/VAFIN/0/-- gefordert/VVPP/3/OC daß/KOUS/9/CP der/ART/7/NK Chef/NN/9/SB"
    rows = [word.split("/") for word in f"{words} entlassen/VVPP/9/OC wird/VAFIN/4/OC".split()]
    lines = [f"{n}\t{form}\t_\t_\t{tag}\t_\t{head}\t{rel}\t_\t_\n" for n, (form, tag, head, rel) in enumerate(rows, 1)]
    (tmp_path / "tiger.conllu").write_text("".join(lines), encoding="utf-8")
    trees = wordorder.read(tmp_path / "tiger.conllu")
    assert listed(trees) == ["[Der Vorstand] hat gefordert [daß …]", "daß [der Chef] entlassen wird"]
    (main, units), (embedded, _) = inputs(trees)
    assert [(unit.kind, unit.function) for unit in units] == [
        ("verb", "head"), ("auxiliary", "head"), ("phrase", "subject"), ("phrase", "complement"),
    ]  # fmt: skip
    assert units[1].height > units[0].height
    assert main.independent and embedded.subordinate


def test_a_predicate_keeps_its_own_dependents(tmp_path):
    sentence = f"Sie/PRON/5/nsubj ist/AUX/5/cop/{FIN} eine/DET/5/det gute/ADJ/5/amod Ärztin/NOUN/0/root"
    assert listed(treebank(tmp_path, sentence)) == ["[Sie] ist [eine gute Ärztin]"]


def test_an_extraposed_clause_is_a_unit(tmp_path):
    sentence = (
        f"Ich/PRON/5/nsubj habe/AUX/5/aux/{FIN} den/DET/4/det/{DEF} Mann/NOUN/5/obj gesehen/VERB/0/root "
        f"der/PRON/7/nsubj/PronType=Dem,Rel lacht/VERB/4/acl/{FIN}"
    )
    assert listed(treebank(tmp_path, sentence))[0] == "[Ich] habe [den Mann] gesehen [der …]"


def test_a_demonstrative_is_an_operator_only_in_a_relative_clause(tmp_path):
    pronoun = "das/PRON/3/nsubj/PronType=Dem,Rel"
    relative, reported = (
        f"Kind/NOUN/0/root {pronoun} lacht/VERB/1/acl/{FIN}",
        f"sagt/VERB/0/root {pronoun} sei/VERB/1/ccomp/{FIN}",
    )
    types = [kind for kind, _ in inputs(treebank(tmp_path, relative, reported))]
    assert [(kind.has_operator, kind.subordinate) for kind in types] == [(True, True), (False, False), (False, False)]


def test_a_later_conjunct_takes_after_the_first(tmp_path):
    sentence = f"weil/SCONJ/3/mark er/PRON/3/nsubj kam/VERB/0/root/{FIN} und/CCONJ/5/cc ging/VERB/3/conj/{FIN}"
    _, (second, _) = inputs(treebank(tmp_path, sentence))
    assert second.conjunct and second.subordinate and not second.has_subject


def test_the_input_does_not_depend_on_the_order(tmp_path):
    first, second = inputs(treebank(tmp_path, clause("SXAOV"), clause("VOAXS")))
    assert first == second


@pytest.mark.parametrize("seed", range(3))
def test_no_input_depends_on_the_order_of_the_words(sample, seed):
    keys = np.random.default_rng(seed).random(sample.words.height)
    shuffled = sample.reordered(np.lexsort((keys, sample.words["sentence"])))
    given, again = (Counter((kind, *units) for kind, units in inputs(trees)) for trees in (sample, shuffled))
    assert given == again and any(unit.function == "extraposed" for _, *units in given for unit in units)


def test_left_out_clauses_are_counted_with_their_reasons(tmp_path):
    long = "geht/VERB/0/root " + " ".join(f"w{n}/ADV/1/advmod" for n in range(12))
    coverage = clauses.extract(treebank(tmp_path, clause("SFO"), clause("F"), long, "Hallo/INTJ/0/root")).coverage
    assert (coverage.clauses, coverage.used, coverage.sentences_without_clause) == (3, 1, 1)
    assert coverage.left_out == {"one unit, so nothing to order": 1, "more than 12 units": 1}


def test_a_large_corpus_is_sampled_whatever_its_shards(sample):
    whole = clauses.extract(sample, most_clauses=20)
    in_shards = clauses.extract(wordorder.Corpus(SAMPLE, shard_bytes=80_000), most_clauses=20)
    assert whole.coverage.used == 20 and whole.coverage == in_shards.coverage
    assert whole.clauses.units.equals(in_shards.clauses.units)


def test_a_treebank_without_clauses_says_what_was_looked_for(tmp_path):
    with pytest.raises(InputError, match=r"no clause.*Looked for.*a verb with dependents"):
        clauses.learn(treebank(tmp_path, "das/DET/2/det Haus/NOUN/0/root"))


@pytest.mark.parametrize("path", ["treebanks/de_gsd/train.conllu", "tiger/pcc/train"])
def test_nearly_all_german_clauses_are_learned_from(shared, path):
    coverage = clauses.extract(shared / path).coverage
    assert coverage.clauses > 2_900 and coverage.used > 0.95 * coverage.clauses
