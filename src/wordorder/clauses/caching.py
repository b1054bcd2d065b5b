"""Keeping instances and marks in a folder, so that a later run works out only what has changed."""

from __future__ import annotations

import hashlib
import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import polars as pl

from wordorder.clauses.catalogue import is_built_in
from wordorder.clauses.constraints import Constraint
from wordorder.clauses.extraction import Clauses
from wordorder.clauses.instances import Instances, extract
from wordorder.clauses.marks import Marked, marker_of
from wordorder.clauses.stored import Coverage, Lexicon
from wordorder.errors import InputError
from wordorder.output import PathLike, writing
from wordorder.treebank.corpus import as_corpus


class Cache:
    """One corpus's entry. Its name is a hash of the trees, the seed and the program, so that it cannot be stale.

    Users' own constraints are always asked anew: nothing can tell whether what their code depends on has changed.
    """

    def __init__(self, folder: PathLike, source: Any, seed: int) -> None:
        self._corpus, self._seed = as_corpus(source), seed
        digest, package = hashlib.sha256(str(seed).encode()), Path(__file__).parents[1]
        for file in sorted(file for part in ("clauses", "treebank") for file in (package / part).rglob("*")):
            if file.suffix in (".py", ".toml"):
                digest.update(file.read_bytes())
        for shard in self._corpus:
            digest.update(shard.to_conllu() + shard.sentences["sent_id"].str.join("\n").item().encode())
        self._folder = Path(folder) / digest.hexdigest()[:32]

    def instances(self) -> Instances:
        """The corpus's instances."""
        kept = self._read("instances")
        if kept is None:
            instances = extract(self._corpus, seed=self._seed)
            frames = (frame.write_ipc(None).getvalue() for frame in (instances.clauses.table, instances.clauses.units))
            parts = [*frames, msgspec.json.encode((instances.lexicon, instances.coverage))]
            self._write("instances", [np.frombuffer(part, np.uint8) for part in parts])
            return instances
        table, units, rest = (part.tobytes() for part in kept)
        clauses = Clauses(pl.read_ipc(io.BytesIO(table)), pl.read_ipc(io.BytesIO(units)))
        return Instances(clauses, *msgspec.json.decode(rest, type=tuple[Lexicon, Coverage]))

    def mark(self, clauses: Clauses, constraints: Sequence[Constraint]) -> None:
        """Give these clauses, which are the instances or their readings, the marks of the built-in constraints."""
        marker = marker_of(clauses)
        for constraint in filter(is_built_in, constraints):
            name = f"{len(clauses)}-{constraint.name.encode().hex()}"
            if (kept := self._read(name)) is None:
                self._write(name, marker(constraint))
            else:
                marker.marked[constraint.scope, constraint.function] = Marked(*kept)

    def _read(self, name: str) -> list[np.ndarray] | None:
        path = self._folder / f"{name}.npz"
        if not path.exists():
            return None
        try:
            with np.load(path) as arrays:
                return list(arrays.values())
        except (zipfile.BadZipFile, ValueError, EOFError) as error:
            raise InputError("this file of the cache is damaged", "Delete it.", path) from error

    def _write(self, name: str, arrays: Sequence[np.ndarray]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with writing(self._folder / f"{name}.npz") as stream:
            np.savez(stream, *arrays)
