import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import wordorder
from wordorder.grammar.classes import HEAD, parse_class
from wordorder.grammar.rules import Description, Element, PrecedenceTable
from wordorder.grammar.wording import class_name, element_names, in_plain_words
from wordorder.render.figures.lettering import clipped, width_of
from wordorder.render.figures.order_graph import order_graph_figure
from wordorder.render.figures.precedence import heat_map
from wordorder.render.figures.ranking import tableau_figure
from wordorder.render.figures.svg import Drawing
from wordorder.render.tableaux import TableauTable
from wordorder.treebank.schemes.scheme import scheme_named

UD = scheme_named("ud")


def parsed(figure):
    return etree.fromstring(figure.to_svg(links=True).replace(' xmlns="http://www.w3.org/2000/svg"', ""))


@given(st.text())
def test_any_text_gives_well_formed_svg(text):
    drawing = Drawing()
    with drawing.group(text, "/" + text):
        drawing.text(0, 0, text)
    [shown] = parsed(drawing.figure(text, 1, 1)).xpath("*[not(@data-caption)]/text")
    assert len(shown) == 0 and (not text.isprintable() or (shown.text or "") == text)


@given(st.text(), st.floats(20, 300))
def test_clipped_text_fits(text, width):
    assert width_of(clipped(text, width)) <= width + 1e-6


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("[base:obj,pos:PRON]", "object, pronoun"),
        ("[rel:aux:pass]", "passive auxiliary"),
        ("[rel:aux:other]", "auxiliary:other"),
        ("[base:obl,rel:obl]", "oblique, no subtype"),
        ("[dist:>0,base:amod]", "adjective, climbed"),
        ("[base:obl,with.case:no]", "oblique, without adposition"),
        ("[base:advmod,lemma:a|b|c|d]", "adverb, “a / b / c / …”"),
    ],
)
def test_classes_have_plain_names(label, name):
    assert class_name(parse_class(label), UD) == name


def test_labels_in_a_text_get_their_names():
    pieces = in_plain_words("[base:obj,Foo:A,B] precedes [definite:yes|no] in [1]", UD)
    assert [name or piece for piece, name in pieces if piece] == [
        "object, Foo=A+B",
        " precedes ",
        "definite / indefinite",
        " in [1]",
    ]


def test_a_class_with_subclasses_is_called_the_rest():
    classes = [HEAD, *map(parse_class, ["obj", "[base:obj,pos:PRON]", "nsubj"])]
    description = Description({}, tuple(Element(it, (1, 0)) for it in classes))
    assert element_names(description, UD)[:4] == ["head", "object (rest)", "object, pronoun", "subject"]


def test_the_heat_map_never_rounds_an_exception_away():
    elements = (Element(HEAD, (1000, 0)), Element(parse_class("det"), (999, 1)))
    figure = heat_map(Description({}, elements, table=PrecedenceTable(across=((0, 1), (999, 0)))), UD)
    cells = [(it.findtext("title"), it.findtext("text")) for it in parsed(figure).xpath("//g[@data-row]")]
    assert cells == [("determiner before head: 999 of 1,000", "99"), ("head before determiner: 1 of 1,000", "1")]


def test_under_its_own_thresholds_the_graph_has_the_fields_of_the_grammar(sample):
    grammar = wordorder.learn(sample, "man-e4")
    for description in grammar.descriptions[:5]:
        svg = parsed(order_graph_figure(description, UD, grammar.stored.settings, most=None))
        bands = [(float(it.get("y")), it.text) for it in svg.findall("text")]
        drawn = {
            (node.findtext("title"), max(it for it in bands if it[0] <= float(node.find("text").get("y")) + 7)[1])
            for node in svg.xpath("//g[@data-node]")
        }
        own = {(it.label, f"field {span[0]}") for it in description.elements for span in (it.before, it.after) if span}
        assert own <= drawn


def test_long_candidates_of_a_tableau_are_shown_whole():
    candidates = ["dass " + "sehr " * 60 + ending for ending in ("es ihm gibt", "ihm es gibt")]
    figure = tableau_figure(TableauTable("Long", ("candidate", "A"), [(it, "*") for it in candidates]))
    shown = " ".join(parsed(figure).xpath("text/text()"))
    assert all(it in shown for it in candidates) and figure.width < 700
