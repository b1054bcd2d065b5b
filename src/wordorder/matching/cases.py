"""The cases that statements have in ordered trees, and which of them are broken."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from wordorder.matching.claims import (
    BETWEEN,
    COUNT_BEFORE,
    FIRST,
    FIRST_NODE,
    ORDER_AFTER,
    ORDER_BEFORE,
    SECOND,
    SECOND_NODE,
    STAYS,
    TEST_OF,
    Claims,
    cases_in,
    counts,
    keeps,
)
from wordorder.matching.domains import Domains, domains_of
from wordorder.numerics.arrays import combinations
from wordorder.numerics.kernels import Flags, Ints, kernel, lean_kernel
from wordorder.treebank.trees import NO_NODE

NO_CASE = -1


class Cases(NamedTuple):
    """For each case: its test, the head of its domain, its two nodes (or one twice), and its violation marks."""

    test: Ints
    head: Ints
    first: Ints
    second: Ints
    marks: Ints

    def where(self, chosen: Flags) -> Cases:
        return Cases._make(column[chosen] for column in self)

    @staticmethod
    def joined(*parts: Cases) -> Cases:
        return Cases._make(map(np.concatenate, zip(*parts, strict=True)))


def cases_of(claims: Claims, domains: Domains, anchors: Ints, only_violations: bool = False) -> Cases:
    """The cases of order, place and adjacency; or only those that break a categorical statement."""
    return Cases(*_cases(claims, domains.heads, domains.starts, domains.nodes, anchors, only_violations).T.copy())


def barrier_cases(claims: Claims, landing: Ints) -> Cases:
    """The words that a barrier is about, each with the phrase that it is to stay in."""
    return Cases(*_barrier_cases(claims, landing).T.copy())


def corpus_cases(claims: Claims, domains: Domains, anchor: Ints) -> Cases:
    """The cases that a statement's counts are of, with the statement in place of the test.

    Order is that of the two words in the dependency tree, as in a query. A pair is one case, even where two tests are
    about it. `anchor` is the node that each node's domain is split around.
    """
    found = cases_of(claims, domains, domains.places(anchor)[1])
    parts = [found]
    if domains.distance.any():
        unclimbed = domains_of(domains.parent, climbing=False)
        in_trees = cases_of(claims, unclimbed, unclimbed.places(anchor)[1])
        is_order = claims.tests["kind"] < BETWEEN
        parts = [found.where(~is_order[found.test]), in_trees.where(is_order[in_trees.test])]
    cases = Cases.joined(*parts, barrier_cases(claims, domains.landing))
    statement = claims.tests["statement"][cases.test]
    ends = np.minimum(cases.first, cases.second), np.maximum(cases.first, cases.second)
    firsts, numbers = combinations([statement, ends[0], ends[1] - ends[0]], len(statement))
    marks = np.bincount(numbers, cases.marks, len(firsts)).astype(np.int32)
    return Cases(statement[firsts], cases.head[firsts], cases.first[firsts], cases.second[firsts], marks)


@kernel
def words_at_fault(claims: Claims, cases: Cases, domain_of: Ints, starts: Ints, nodes: Ints) -> Ints:
    """A row of case and node for the two nodes of each broken case, and for those that count against it."""
    found, size = np.empty((4 * len(cases.test), 2), np.int32), 0
    for case, domain in enumerate(domain_of):
        test, members = claims.tests[cases.test[case]], nodes[starts[domain] : starts[domain + 1]]
        if size + len(members) + 2 > len(found):
            found = np.concatenate((found, np.empty((len(found) + len(members), 2), np.int32)))
        found[size], found[size + 1] = (case, np.int64(cases.first[case])), (case, np.int64(cases.second[case]))
        size += 2
        passed = 0  # of the case's two nodes
        for node in members if test.kind >= BETWEEN else members[:0]:
            passed += int(node == cases.first[case]) + int(node == cases.second[case])
            is_there = passed == (1 if test.kind == BETWEEN else 0 if test.kind == COUNT_BEFORE else 2)
            if is_there and counts(claims, test, cases.head[case], node):
                found[size] = case, np.int64(node)
                size += 1
    return found[:size]


@kernel
def _cases(claims: Claims, heads: Ints, starts: Ints, nodes: Ints, anchors: Ints, only_violations: bool) -> Ints:
    found, size = np.empty((1024, 5), np.int32), 0
    for domain, head in enumerate(heads):
        members = nodes[starts[domain] : starts[domain + 1]]
        cases = cases_in(claims, head, members)
        if size + len(cases) > len(found):
            found = np.concatenate((found, np.empty((len(found) + len(cases), 5), np.int32)))
        for case in cases:
            test = claims.tests[case[TEST_OF]]
            marks = marks_of(claims, test, head, members, anchors[domain] - starts[domain], case[FIRST], case[SECOND])
            if marks > 0 and test.enforced if only_violations else marks != NO_CASE:
                found[size] = case[TEST_OF], head, case[FIRST_NODE], case[SECOND_NODE], np.int32(marks)
                size += 1
    return found[:size]


@lean_kernel
def marks_of(claims: Claims, test: Any, head: int, members: Ints, anchor: int, first: int, second: int) -> int:
    """The marks of a case where the members stand as listed: for a wrong order, or each member too many or few."""
    low, high = min(first, second), max(first, second)
    if (test.kind == ORDER_BEFORE and high >= anchor) or (test.kind == ORDER_AFTER and low <= anchor):
        return NO_CASE
    if test.kind < BETWEEN:
        return 1 if first > second else 0
    before = after = total = 0
    for member, node in enumerate(members):
        if counts(claims, test, head, node):
            before, after, total = before + (member < low), after + (member > high), total + 1
    if test.kind == BETWEEN:
        return total - before - after
    held = before if test.kind == COUNT_BEFORE else after
    return int(max(0, held - test.most, (test.least if test.required else min(test.least, total)) - held))


@kernel
def _barrier_cases(claims: Claims, landing: Ints) -> Ints:
    """A word is a case if it lies in a phrase that the barrier is about, and that has somewhere above it to go to."""
    parent, found, size = claims.parent, np.empty((0, 5), np.int32), 0
    for number, test in enumerate(claims.tests):
        if test.kind == STAYS:
            found = np.concatenate((found[:size], np.empty((len(parent), 5), np.int32)))
            for node in range(len(parent)):
                phrase, has_left = parent[node], True
                while phrase != NO_NODE and parent[phrase] != NO_NODE:
                    has_left = has_left and phrase != landing[node]
                    if keeps(claims, test, node, phrase):
                        found[size] = np.int32(number), phrase, np.int32(node), np.int32(node), np.int32(has_left)
                        size += 1
                        break
                    phrase = parent[phrase]
    return found[:size]
