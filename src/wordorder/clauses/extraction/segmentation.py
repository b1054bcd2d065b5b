"""Cutting dependency trees into clauses and their units (Kuhn's examples 18 and 19)."""

from functools import cached_property

import numpy as np

from wordorder.numerics.arrays import padded
from wordorder.numerics.kernels import Flags
from wordorder.treebank.ancestry import nearest
from wordorder.treebank.table import Treebank
from wordorder.treebank.trees import Trees

NONE = -1


class Segmentation:
    """The clauses of a treebank. Nodes are those of `Trees`; `NONE` as an index finds the spare entry of `padded`.

    A clause's *spine* is its verb or predicate, and any verbs that continue it. Each spine word is a unit, and so is
    each of their dependents with all below it. The top of an embedded clause is thus the head of two units: a chunk
    of the outer clause, and a verb of its own. A clause within a unit, its host, is a chunk too, since it may be
    extraposed. With `copied`, as in grammars of format 1, it is one only where the treebank has it extraposed.

    Attributes:
        tops: per clause, its highest word.
        heads, clause, on_spine: per unit, its head word, its clause, and whether it is a word of the spine.
        home: per node, the smallest unit that holds it, or `NONE` outside all clauses.
        holder: per clause, the smallest unit that holds it, or `NONE`.
        host: per unit, the one that it may be extraposed from, or `NONE`.
    """

    def __init__(self, treebank: Treebank, copied: bool = False) -> None:
        self.trees = trees = Trees(treebank)
        self.parent = parent = trees.parent.astype(np.int64)
        self.spine = self._is_top | self._continues
        self.tops = np.flatnonzero(self._is_top)
        self.clause_at = np.append(np.cumsum(self._is_top) - 1, NONE)[nearest(parent, self._is_top)]
        is_chunk = padded(self.spine, False)[parent] & ~self._continues & ~self._stays_with_governor()
        self.extraposable = self._is_extraposable(is_chunk, copied)
        is_chunk |= self.extraposable
        own, chunks = np.flatnonzero(self.spine), np.flatnonzero(is_chunk)
        self.heads = np.concatenate([own, chunks])
        self.clause = self.clause_at[np.concatenate([own, parent[chunks]])]
        self.on_spine = np.arange(len(self.heads)) < len(own)
        unit_at = np.full(len(trees) + 1, NONE)
        unit_at[chunks] = len(own) + np.arange(len(chunks))
        outer = unit_at[self.tops]
        unit_at[own] = np.arange(len(own))
        self.home = unit_at[nearest(parent, self.spine | is_chunk)]
        self.holder = np.where(outer != NONE, outer, padded(self.home, NONE)[parent[self.tops]])
        has_host = self.extraposable[self.heads] & ~self.on_spine & (not copied)
        self.host = np.where(has_host, padded(self.home, NONE)[parent[self.heads]], NONE)

    @cached_property
    def _continues(self) -> Flags:
        """Where auxiliaries are heads: the verbs that they govern, unless these have a complementiser of their own."""
        introduced = self.trees.has_dependent(self.trees.has_role("complementiser") & ~self.trees.has_role("marker"))
        return np.asarray(
            self.trees.has_role("governed_verb")
            & padded(self.trees.has_role("governing_verb"), False)[self.parent]
            & ~introduced
        )

    @cached_property
    def _is_top(self) -> Flags:
        role = self.trees.has_role
        is_verb = role("verb") & ~self.trees.has_role("no_clause")
        predicates = self.trees.has_dependent(role("auxiliary") | role("subject"))
        return np.asarray((is_verb | predicates) & ~(role("auxiliary") & (self.parent != NONE)) & ~self._continues)

    def _is_extraposable(self, is_chunk: Flags, copied: bool) -> Flags:
        """The clauses that belong inside a unit. Extraposed ones follow it beyond another unit of the same clause."""
        heads, size = np.flatnonzero(self.spine | is_chunk), len(self.parent)
        inner = self.tops[~is_chunk[self.tops] & (self.parent[self.tops] != NONE)]
        host = nearest(self.parent, self.spine | is_chunk)[self.parent[inner]]
        inner, host = inner[host != NONE], host[host != NONE]
        clauses = self.clause_at[np.where(self.spine[heads], heads, self.parent[heads])]
        places, start = np.sort(clauses * size + heads), self.clause_at[host] * size
        extraposed = np.zeros(size, np.bool_)
        extraposed[inner] = np.searchsorted(places, start + inner) > np.searchsorted(places, start + host, "right")
        extraposed[inner] |= not copied
        return extraposed

    def _stays_with_governor(self) -> Flags:
        """The dependents that belong to a spine word itself, like the article of a predicate noun."""
        role = self.trees.has_role
        of_predicate = self.trees.has_role("part_of_predicate") | (role("conjunct") & ~self._is_top)
        below_verb = padded(role("verb"), False)[self.parent]
        return np.asarray((self.trees.has_role("part_of_word") & ~role("verb_particle")) | (of_predicate & ~below_verb))
