"""Tiny treebanks written inline, and random trees."""

import polars as pl
from hypothesis import strategies as st

import wordorder


def conllu(*sentences):
    """From sentences such as "the/DET/det/2 cat/NOUN/root/0"; a fifth part is FEATS and a sixth MISC."""
    blocks = []
    for number, sentence in enumerate(sentences, 1):
        lines = [f"# sent_id = s{number}"]
        for id_, word in enumerate(sentence.split(), 1):
            form, tag, relation, head, feats, misc = [*word.split("/"), "_", "_"][:6]
            lines.append("\t".join([str(id_), form, form.lower(), tag, tag, feats, head, relation, "_", misc]))
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def treebank(*sentences):
    rows = [
        (number, id_, *[*word.split("/"), "_", "_"][:6])
        for number, sentence in enumerate(sentences)
        for id_, word in enumerate(sentence.split(), 1)
    ]
    frame = pl.DataFrame(rows, ["sentence", "id", "form", "upos", "deprel", "head", "feats", "misc"], orient="row")
    return wordorder.read(frame.with_columns(pl.col("head").cast(int), xpos="upos"))


@st.composite
def parents(draw, most=9):
    """Any tree in any order, as each node's parent; -1 for the root."""
    order = draw(st.permutations(range(draw(st.integers(1, most)))))
    parent = [-1] * len(order)
    for placed, node in enumerate(order[1:], 1):
        parent[node] = order[draw(st.integers(0, placed - 1))]
    return parent


def ancestors(parent, node):
    found = []
    while (node := parent[node]) >= 0:
        found.append(node)
    return found
