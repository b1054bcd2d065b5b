"""What the thesis reports, as data."""

from functools import cache
from importlib import resources

import msgspec

from wordorder.grammar.values import Side

DETAILED = ("man-e4", "full-d2")
"""The two models that the thesis looks at closely."""


class Reported(msgspec.Struct, frozen=True):
    """A figure for a preset, or for its description of one `head` class."""

    measure: str
    preset: str
    value: float
    head: str = ""


class TraditionalField(msgspec.Struct, frozen=True):
    """A place in a traditional analysis, its pattern in each scheme, and its fields in the `DETAILED` models."""

    name: str
    side: Side
    tiger: str
    ud: str
    thesis: tuple[str, str]


class Topology(msgspec.Struct, frozen=True):
    """A traditional analysis of one kind of head, given as a pattern for each scheme."""

    title: str
    head: dict[str, str]
    slots: tuple[TraditionalField, ...]


class Thesis(msgspec.Struct, frozen=True):
    """The content of thesis.toml."""

    representative: tuple[str, ...]
    reported: tuple[Reported, ...]
    running_times: dict[str, str]
    topologies: tuple[Topology, ...]


@cache
def thesis() -> Thesis:
    """Chapter 6 of Korthals 2003."""
    return msgspec.toml.decode((resources.files(__package__) / "thesis.toml").read_bytes(), type=Thesis)
