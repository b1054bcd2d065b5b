from pathlib import Path

import pytest

import wordorder

RELEASED = Path(__file__).parents[1] / "grammar/released"


@pytest.mark.parametrize("kind", ["fields", "clauses", "ot"])
def test_every_kind_of_grammar_draws_itself(kind):
    page = wordorder.load(RELEASED / f"{kind}-1.json")._repr_html_()
    assert "<svg" in page
    assert "<table" in page


def test_results_draw_themselves_even_when_empty(sample_rules):
    sample = wordorder.sample()
    for result in (
        wordorder.query(sample, "nsubj", "obj"),
        wordorder.compare(sample, sample),
        sample_rules.analyse(sample),
    ):
        assert "<svg" in result._repr_html_()
    assert "<table" in wordorder.evaluate(sample_rules, sample.take(range(20)), orders=False)._repr_html_()
