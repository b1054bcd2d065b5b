"""Why an order is as it is: for each two neighbours in a domain and each climb, the rule or preferences that decide."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from wordorder.grammar.field_wording import WordedRule
from wordorder.matching.domains import Domains
from wordorder.matching.matching import Matching
from wordorder.matching.violations import violations as violations_in
from wordorder.numerics.arrays import inverse, spans
from wordorder.numerics.kernels import Ints
from wordorder.ordering.orders import Choice
from wordorder.ordering.scoring.weights import WeightTable
from wordorder.ordering.search.best import batch_of_domains
from wordorder.ordering.search.climbs import as_choices, climb_scores
from wordorder.ordering.search.lattice import violations
from wordorder.ordering.search.unordered import UnorderedTrees

NAMED = 3  # preferences named for each choice

TIE = 1e-4  # log-odds below which no preference decides
_NO_PREFERENCE = "no preference tells them apart, so the corpus's commoner order or the content does"


def choices_of(trees: UnorderedTrees, order: Ints) -> list[tuple[Choice, ...]]:
    """For each sentence, the choices that make up the order of its nodes, from left to right."""
    chooser = _Chooser(trees, trees.domains_in(order))
    found = [*chooser.climbs()]
    for place in range(np.diff(chooser.domains.starts).max(initial=1) - 1):
        found += chooser.neighbours(place)
    place_of = inverse(order).tolist()
    choices: list[list[Choice]] = [[] for _ in range(len(trees.treebank))]
    for node, _, choice in sorted(found, key=lambda it: (place_of[it[0]], place_of[it[1]])):
        choices[trees.trees.sentence[node]].append(choice)
    return list(map(tuple, choices))


def strongest(weights: WeightTable, winner: Ints, loser: Ints, losers_name: str) -> dict[int, list[tuple[float, str]]]:
    """For each contest, the preferences that speak most for its winner, with how much. Rows are contest and feature."""
    rows = np.concatenate([winner, loser])
    sides = pl.DataFrame(
        {"contest": rows[:, 0], "feature": rows[:, 1], "times": np.repeat([1, -1], [len(winner), len(loser)])}
    )
    net = sides.group_by("contest", "feature").agg(pl.sum("times"))
    net = net.with_columns(gain=net["times"] * weights.weights[net["feature"].to_numpy()]).filter(pl.col("gain") > 0)
    best = net.sort("gain", "feature", descending=True).group_by("contest").head(NAMED)
    found: dict[int, list[tuple[float, str]]] = {}
    for contest, feature, times, gain in best.iter_rows():
        said = f"{weights.worded(feature)} ({weights.weights[feature]:+.2f}{'' if times > 0 else ' ' + losers_name})"
        found.setdefault(contest, []).append((gain, said))
    return found


def in_words(preferences: list[tuple[float, str]]) -> str:
    """The strongest of some preferences."""
    return "; ".join(said for _, said in sorted(preferences, key=lambda it: -it[0])[:NAMED])


def climb_features(trees: UnorderedTrees, nodes: Ints, sites: Ints) -> Ints:
    """Rows of climb and feature."""
    return trees.climb_solver.features(as_choices(trees, nodes, sites, np.ones(len(nodes), np.bool_)))


class _Chooser:
    def __init__(self, trees: UnorderedTrees, domains: Domains) -> None:
        self.trees, self.domains = trees, domains
        self.ids, self.forms = (trees.trees.words[name].to_list() for name in ("id", "form"))
        self.listed = trees.listed(domains.heads, domains.starts, domains.nodes)
        self.scores = trees.solver.solve(self.listed.as_listed()).best
        self.features = trees.solver.features(self.listed)
        self.broken = self._rules_broken(domains)

    def climbs(self) -> Iterator[tuple[int, int, Choice]]:
        """Each word that stands outside its governor's domain."""
        trees, landing, governors = self.trees, self.domains.landing, self.trees.trees.parent
        nodes = np.flatnonzero(self.domains.distance).astype(np.int32)
        features = climb_features(trees, nodes, landing[nodes])
        pro = strongest(trees.compiled.climbing, features, features[:0], "")
        contra = strongest(trees.compiled.climbing, features[:0], features, "against it")
        scores = climb_scores(trees, nodes, landing[nodes]).tolist()
        for number, (node, score) in enumerate(zip(nodes.tolist(), scores, strict=True)):
            words, said = self._said(node, "climbs to", landing[node])
            reason = in_words((pro if score > 0 else contra).get(number, [])) or "no barrier stops it"
            if score < 0 and (rule := self._against_staying(node)):
                yield node, node, Choice(words, said, "rule", rule)
            else:
                yield node, node, Choice(words, said, "preference" if abs(score) > TIE else "tie", reason, score)
        for node in np.flatnonzero(trees.parent != governors).tolist():
            yield node, node, Choice(*self._said(node, "leaves", governors[node]), "rule", "forced climbing")

    def neighbours(self, place: int) -> Iterator[tuple[int, int, Choice]]:
        """The members at this place and the next in each domain, against the two exchanged."""
        trees, (some, exchanged) = self.trees, self._exchanged(place)
        batch = trees.listed(exchanged.heads, exchanged.starts, exchanged.nodes)
        scores, features = trees.solver.solve(batch.as_listed()).best, trees.solver.features(batch)
        features[:, 0] = some[features[:, 0]]
        own = self.features[np.isin(self.features[:, 0], some)]
        reasons = strongest(trees.compiled.order, own, features, "if exchanged")
        broken, is_worse = self._rules_broken(exchanged), violations(scores) - violations(self.scores[some])
        for number, domain in enumerate(some.tolist()):
            head, (b, a) = int(batch.heads[number]), batch.nodes[batch.starts[number] + place :][:2].tolist()
            words, said = self._said(a, "before", b)
            key = (int(trees.trees.sentence[head]), self.ids[head])
            rules = [rule for rule in broken.get(key, []) if rule not in self.broken.get(key, [])] or broken.get(key)
            margin = float(self.scores[domain] - scores[number])
            if all(trees.held[node] or node == head for node in (a, b)):
                yield a, b, Choice(words, said, "keep", "the given order is kept")
            elif is_worse[number] > 0 and rules:
                yield a, b, Choice(words, said, "rule", rules[0])
            elif is_worse[number] == 0:
                members = batch.nodes[batch.starts[number] : batch.starts[number + 1]]
                yield a, b, self._preferred(members, place, margin, reasons.get(domain, []))

    def _against_staying(self, node: int) -> str | None:
        """A rule that the two domains of a climb would break in any order, if the word stayed."""
        trees, domains = self.trees, self.domains
        landing, distance = domains.landing.copy(), domains.distance.copy()
        landing[node], distance[node] = trees.parent[node], 0
        heads = [int(head) for head in (landing[node], domains.landing[node]) if head in landing]
        batch = batch_of_domains(trees, [(head, tuple(np.flatnonzero(landing == head).tolist())) for head in heads])
        solved = trees.rule_solver.solve(batch)
        if not 0 < violations(solved.best).sum() < np.inf:
            return None
        tried = Domains(batch.heads, batch.starts, solved.nodes, distance, trees.parent, landing)
        return next((rules[0] for rules in self._rules_broken(tried).values()), None)

    def _preferred(self, exchanged: Ints, place: int, margin: float, reasons: list[tuple[float, str]]) -> Choice:
        b, a = exchanged[place : place + 2].tolist()
        (words, said), joined = self._said(a, "before", b), self.trees.rules.joined
        before, after = exchanged[:place][-1:], exchanged[place + 2 :][:1]
        if joined[a] == b or (joined[before] == a).any() or joined[b] in after:
            return Choice(words, said, "token", "the words of a multiword token stay together", margin)
        if abs(margin) < TIE:
            return Choice(words, said, "tie", _NO_PREFERENCE, margin)
        return Choice(words, said, "preference", in_words(reasons) or "no preference is for it", margin)

    def _exchanged(self, place: int) -> tuple[np.ndarray, Domains]:
        domains, sizes = self.domains, np.diff(self.domains.starts)
        some = np.flatnonzero(sizes > place + 1)
        starts = np.append(0, np.cumsum(sizes[some])).astype(np.int32)
        nodes, left = domains.nodes[spans(domains.starts[some], sizes[some])], starts[:-1] + place
        nodes[left], nodes[left + 1] = nodes[left + 1], nodes[left]
        return some, domains._replace(heads=domains.heads[some], starts=starts, nodes=nodes)

    def _rules_broken(self, domains: Domains) -> dict[tuple[int, int], list[str]]:
        """By sentence and the head's id."""
        table = violations_in(Matching(self.trees.applied, domains))
        found: dict[tuple[int, int], list[str]] = {}
        for sentence, head, *rule in table.select("sentence", "head", "rule", "obeyed", "broken").iter_rows():
            found.setdefault((sentence, head), []).append(str(WordedRule(*rule)))
        return found

    def _said(self, one: int, relation: str, other: int) -> tuple[tuple[int, int], str]:
        return (self.ids[one], self.ids[other]), f'"{self.forms[one]}" {relation} "{self.forms[other]}"'
