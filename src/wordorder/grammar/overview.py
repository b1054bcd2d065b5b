from wordorder.tables import Report, Table


def overview(grammar, head, detail):
    return Report([Table(d.label) for d in grammar.rules.descriptions])
