"""Packages whose names are imported on first use, so that the command line and `show` start at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any


def lazy_names(package: str, modules: Mapping[str, Sequence[str]]) -> Callable[[str], Any]:
    """A `__getattr__` for a package, given the names that each of its modules provides; none for the module itself."""
    module_of = {name: module for module, names in modules.items() for name in names or [module]}

    def attribute(name: str) -> Any:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{module_of[name]}")
        return getattr(module, name) if modules[module_of[name]] else module

    return attribute
