from wordorder.clauses import local, pair


@pair
def name_first(pair):
    """A name precedes a common noun."""
    return pair.first.pos == "NOUN" and pair.second.pos == "PROPN"


@local
def light_specifier(tree):
    """A specifier has at most five words."""
    return tree.position == "specifier" and tree.unit.weight > 5
