"""The work behind `Project`'s methods: each function resolves arguments and calls the layers below.

A module is imported on first access, so that a command loads only the libraries that it uses.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from colexis.services import (  # noqa: F401
        areas,
        benchmarks,
        comparison,
        dashboard,
        data,
        direction,
        domains,
        experiments,
        exports,
        graph,
        matches,
        mixed_model,
        models,
        neighbours,
        patterns,
        plots,
        typology,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        return import_module(f"{__name__}.{name}")
