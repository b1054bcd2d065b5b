"""Learned fields beside traditional topological analyses (section 6.5)."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from wordorder.evaluation.reported import DETAILED, Topology, TraditionalField
from wordorder.evaluation.results import table_of
from wordorder.features.patterns import parse_pattern, place_of
from wordorder.grammar.values import SIDES
from wordorder.matching.classify import AS_HEAD
from wordorder.matching.matching import Matching
from wordorder.numerics.kernels import Flags
from wordorder.render.tables import Cell, Table


def topology_table(topology: Topology, matchings: Mapping[str, Matching], scheme: str) -> Table:
    """For each slot, the fields that each grammar gives to most of its corpus instances."""
    under = {name: _main_description(matching, topology.head[scheme]) for name, matching in matchings.items()}
    rows = []
    for slot in topology.slots:
        row: dict[str, Cell] = {"slot": slot.name, "pattern": getattr(slot, scheme)}
        row |= {f"thesis {name}": fields or None for name, fields in zip(DETAILED, slot.thesis, strict=True)}
        found = {name: _fields(matching, under[name], slot, scheme) for name, matching in matchings.items()}
        row |= {name: max(sorted(fields), key=fields.__getitem__, default=None) for name, fields in found.items()}
        rows.append(row | {"cases": next(iter(found.values())).total()})
    note = f"Field numbers under {topology.head[scheme]}, for the class that holds most cases; - means no field."
    return table_of(topology.title, rows, note)


def _main_description(matching: Matching, head: str) -> Flags:
    """For each member, whether it stands under such a head, in the description that most of these heads have."""
    fits = matching.applied.features.matching(parse_pattern(head))[matching.domains.heads]
    main = np.bincount(matching.description[fits], minlength=1).argmax()
    chosen: Flags = (fits & (matching.description == main))[matching.of_member]
    return chosen


def _fields(matching: Matching, under: Flags, slot: TraditionalField, scheme: str) -> Counter[str]:
    pattern, side = parse_pattern(getattr(slot, scheme)), SIDES.index(slot.side)
    fits = matching.applied.features.matching(pattern)[matching.domains.nodes] & (matching.side == side)
    rows = matching.row[under & fits & ((matching.places == AS_HEAD) == (place_of(pattern) == "head"))]
    spans = matching.applied.tables.spans[rows, side].tolist()
    return Counter("-" if first < 0 else str(first) if first == last else f"{first}-{last}" for first, last in spans)
