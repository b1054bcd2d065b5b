"""Time `wordorder clauses learn` beside the same number of learning steps in Praat, in CPU time.

python benchmarks/clauses.py TREEBANK

Ours is the whole command: starting Python, reading, extraction, candidates, marks, learning and writing. Praat's is
learning alone, on 200 ready-made tableaux of 2,000 candidates and 90 constraints with Poisson(0.15) marks.
"""

from __future__ import annotations

import argparse
import dataclasses
import tempfile
import time
from pathlib import Path

import numpy as np
import parselmouth
from parselmouth.praat import call
from timing import of_call, of_command

from wordorder import clauses, ot

STEPS = clauses.Settings().steps


def praat_seconds(folder: Path) -> float:
    """The targets are the winners under a hidden ranking; the schedule is Praat's default."""
    rng = np.random.default_rng(0)
    hidden = rng.permutation(90)
    blocks = [rng.poisson(0.15, (2000, 90)).astype(np.int8) for _ in range(200)]
    tableaux = ot.Tableaux.from_arrays(blocks, [np.arange(2000) == np.lexsort(b[:, hidden].T)[0] for b in blocks])
    paths = [folder / "big.OTGrammar", folder / "big.PairDistribution"]
    for path in paths:
        ot.write(path, tableaux)
    objects = [parselmouth.read(str(path)) for path in paths]
    return of_call(lambda: call(objects, "Learn", 2.0, "Symmetric all", 1.0, STEPS // 4, 0.1, 4, 0.1, "yes", 1)).cpu


def preparation_seconds(treebank: Path) -> tuple[float, float]:
    """All that precedes the first step in Python: from the file, and again after a change to one constraint."""
    start = time.process_time()
    instances = clauses.extract(treebank)
    clauses.learn(instances, steps=0)
    middle = time.process_time()
    changed = dataclasses.replace(clauses.CONSTRAINTS["STAY"], function=lambda tree: tree.category == "C")
    clauses.learn(instances, constraints=[changed], steps=0)
    return middle - start, time.process_time() - middle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebank", type=Path)
    treebank = parser.parse_args().treebank
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        learn = ["clauses", "learn", treebank, "-o", folder / "grammar.json"]
        order = ["order", folder / "grammar.json", treebank, "-o", folder / "ordered.conllu"]
        of_command(*learn, "--steps", 1)  # compiles, if need be
        of_command(*order)
        runs = {scheme: of_command(*learn, "--scheme", scheme) for scheme in ("string", "supervised", "bidirectional")}
        ordering = of_command(*order)
        praat = praat_seconds(folder)
    print(f"{f'Praat, {STEPS:,} steps':24}{praat:6.1f} s")
    for scheme, (_, seconds, gigabytes) in runs.items():
        print(f"{scheme:24}{seconds:6.1f} s {gigabytes:5.2f} GB {praat / seconds:6.1f} times as fast")
    print(f"{'order':24}{ordering.cpu:6.1f} s {ordering.gigabytes:5.2f} GB")
    print(
        "before the first step: {:.2f} s; after a changed constraint: {:.2f} s".format(*preparation_seconds(treebank))
    )


if __name__ == "__main__":
    main()
