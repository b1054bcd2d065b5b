"""Random small trees and random grammars, and every order of a tree by brute force."""

from itertools import permutations

from hypothesis import strategies as st
from msgspec.structs import replace

from wordorder.grammar.classes import ANCHOR, CLIMBED, HEAD
from wordorder.grammar.rules import Climber, Description, Element, Field, ForcedClimb, Limit, Precedence, Rules
from wordorder.treebank.reading import read

FINITE = "Mood=Ind|VerbForm=Fin"
WORDS = {
    "nsubj": ("er", "PRON", "Case=Nom|PronType=Prs"),
    "obj": ("buch", "NOUN", "Case=Acc"),
    "det": ("der", "DET", "Definite=Def|PronType=Art"),
    "advmod": ("oft", "ADV", "_"),
    "aux": ("haben", "AUX", FINITE),
    "xcomp": ("lesen", "VERB", "VerbForm=Inf"),
    "acl": ("kommen", "VERB", FINITE),
    "conj": ("haus", "NOUN", "Case=Acc"),
    "root": ("wollen", "VERB", FINITE),
    "punct": (",", "PUNCT", "_"),
}
RELATIONS = [relation for relation in WORDS if relation not in ("root", "punct")]
CATEGORIES = ("clause", "verb", "nominal", "other")
FIELDS = 7


@st.composite
def trees(draw, most=5):
    """A list of (head, relation); word n is its nth entry, counted from 1."""
    size = draw(st.integers(1, most) | st.just(most))
    return [(0, "root")] + [(draw(st.integers(1, word)), draw(st.sampled_from(RELATIONS))) for word in range(1, size)]


def conllu(tree, order=None, name="s"):
    order = list(order or range(1, len(tree) + 1))
    new_id = {0: 0} | {word: place for place, word in enumerate(order, 1)}
    lines = [f"# sent_id = {name}"]
    for word in order:
        head, relation = tree[word - 1]
        lemma, pos, feats = WORDS.get(relation, ("ding", "X", "_"))
        row = (new_id[word], lemma, lemma, pos, "_", feats, new_id[head], relation, "_", f"Word={word}")
        lines.append("\t".join(map(str, row)))
    return "\n".join(lines) + "\n\n"


def treebank(folder, text):
    (path := folder / "trees.conllu").write_text(text, encoding="utf-8")
    return read(path)


def every_order(folder, tree):
    """All permutations, and a treebank with a sentence for each."""
    orders = list(permutations(range(1, len(tree) + 1)))
    return orders, treebank(folder, "".join(conllu(tree, order, number) for number, order in enumerate(orders)))


def accepted(grammar, orders, permuted):
    refused = set(grammar.check(permuted).table["sentence"])
    return {order for number, order in enumerate(orders) if number not in refused}


def spans(first, last):
    ranges = st.lists(st.integers(first, last), min_size=2, max_size=2).map(lambda ends: tuple(sorted(ends)))
    return st.one_of(ranges, ranges, ranges, ranges, st.none())


@st.composite
def descriptions(draw, head, defining=()):
    """A description in which most things are permitted, so that trees have orders."""
    around_auxiliary = "category" in head
    classes = [HEAD] * around_auxiliary + [{"base": (relation,)} for relation in RELATIONS] + [CLIMBED]
    elements = [Element(ANCHOR if around_auxiliary else HEAD, before=(3, 3), after=(3, 3))]
    elements += [Element(features, before=draw(spans(0, 2)), after=draw(spans(4, 6))) for features in classes]
    side, element = st.sampled_from(("before", "after")), st.integers(1, len(elements) - 1)
    counted = st.sets(element, min_size=1).map(tuple)
    limit = st.builds(Limit, side, counted, st.sampled_from((0, 0, 0, 1)), st.sampled_from((1, 2, None)))
    return Description(
        head,
        tuple(elements),
        position="second" if defining else "",
        fields=(Field("*", (0, 0, 0)),) * FIELDS,
        precedences=tuple(draw(st.lists(st.builds(Precedence, side, element, element), max_size=4))),
        limits=(
            *(Limit("before", tuple(range(1, len(elements))), *bounds) for bounds in defining),
            *draw(st.lists(limit, max_size=2)),
        ),
    )


def all_but_some(values):
    return st.sets(st.sampled_from(values)).map(lambda gone: {it: 1 for it in values if it not in gone})


@st.composite
def rules(draw):
    clause = {"category": ("clause",)}
    types = [draw(descriptions(clause, [bounds])) for bounds in draw(st.sampled_from(CLAUSE_TYPES))]
    climbers = [
        Climber(relation, 1, 1, draw(all_but_some(RELATIONS)), draw(all_but_some(CATEGORIES))) for relation in RELATIONS
    ]
    forced = draw(st.sampled_from(((), (ForcedClimb({"base": ("xcomp",)}, ("obj", "advmod"), 1, 1),))))
    return Rules((*types, draw(descriptions({}))), forced, draw(st.sampled_from((tuple(climbers), None))))


CLAUSE_TYPES = ([(0, None)], [(1, 1)], [(1, 1), (0, 0)], [(0, 0), (1, 1), (2, None)])


def with_rules(grammar, rules, preferences=True):
    stored = grammar.stored
    return type(grammar)(replace(stored, rules=rules, preferences=stored.preferences if preferences else None))
