"""Tiny treebanks written inline, and random trees."""

import math
import random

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


def varied(*sentences):
    """A treebank in which no sentence repeats another, since each ends in a mark of its own."""
    return treebank(
        *(f"{it} {'.' * (number % 40 + 1)}{'!' * (number // 40)}/PUNCT/punct/1" for number, it in enumerate(sentences))
    )


def adjectives(count=600):
    """A made-up language in which short adjectives tend to precede, with habits for each adjective and document."""
    generator, sentences = random.Random(0), []
    habits = [2 * generator.random() - 1 for _ in range(60)]
    for number in range(count):
        kind, plural, graded = (int(most * generator.random()) for most in (40, 2, 1.3))
        lemma, noun = f"{'a' * (kind % 7)}{kind:02}", f"n{number % 9}/NOUN/root/0/Number={['Sing', 'Plur'][plural]}"
        log_odds = 2 - 0.5 * len(lemma) + 0.7 * plural - graded + 1.5 * habits[kind] + habits[40 + number // 30]
        precedes = generator.random() < 1 / (1 + math.exp(-log_odds))
        words = f"{lemma}/ADJ/amod/2 {noun}" if precedes else f"{noun} {lemma}/ADJ/amod/1"
        sentences.append(words + f" so/ADV/advmod/{2 - precedes}" * graded)
    return treebank(*sentences).with_comments({"newdoc id": [None if it % 30 else f"d{it}" for it in range(count)]})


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
