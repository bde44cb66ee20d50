"""Synset and word embeddings: ProNE, the models built on it, and the papers' baselines."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from colexis.embed.prone_solver.estimator import ProNE
    from colexis.embed.prone_solver.factorization import prone
    from colexis.embed.registry import ModelRegistry
    from colexis.embed.space import SynsetSpace

__all__ = ["ModelRegistry", "ProNE", "SynsetSpace", "prone"]
_MODULE_BY_NAME = {
    "ModelRegistry": "registry",
    "ProNE": "prone_solver.estimator",
    "SynsetSpace": "space",
    "prone": "prone_solver.factorization",
}


def __getattr__(name: str) -> object:
    # Lazy imports: numba and scikit-learn take longer to import than most queries to run.
    if name in _MODULE_BY_NAME:
        return getattr(import_module(f"{__name__}.{_MODULE_BY_NAME[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
