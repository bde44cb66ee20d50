"""Colexification graphs, areal typology and Syn2Vec embeddings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from colexis.errors import ColexisError, InputError

if TYPE_CHECKING:
    from colexis import embed
    from colexis.project import Project

__all__ = ["ColexisError", "InputError", "Project", "embed"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `colexis --help` does not wait for pandas.
    if name == "Project":
        return import_module("colexis.project").Project
    if name in __all__:
        return import_module(f"colexis.{name}")
    raise AttributeError(f"module 'colexis' has no attribute {name!r}")
