"""Communities of concepts: Infomap on a weighted network."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from colexis.errors import InputError
from colexis.lexicon.resolution import Concept

# igraph draws from one generator for the whole process.
_SEED_LOCK = threading.Lock()
_TRIALS = 10
#: Above this many edges one run takes seconds, and the best of several differs little from it.
_SINGLE_TRIAL_MIN_EDGES = 20_000


@contextmanager
def seed_igraph(seed: int) -> Iterator[None]:
    """Make igraph's random choices inside the block depend on `seed` alone."""
    # igraph imports Matplotlib, so only the commands that use it should wait for it.
    import igraph

    with _SEED_LOCK:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)


def run_infomap(
    node_count: int, edges: np.ndarray, weights: np.ndarray, seed: int = 0, trials: int = _TRIALS
) -> np.ndarray:
    """Return the community of each of `node_count` nodes. `edges` has one row per node pair."""
    if not len(edges):
        return np.arange(node_count)
    import igraph

    graph = igraph.Graph(node_count, edges.tolist())
    # On a small graph, starting Infomap's threads takes longer than the computation.
    with seed_igraph(seed), _find_openmp().limit(limits=1):
        clustering = graph.community_infomap(edge_weights=weights.tolist(), trials=trials)
    return np.array(clustering.membership)


@cache
def _find_openmp() -> ThreadpoolController:
    """Return the OpenMP libraries that are loaded, so call it after importing igraph."""
    return ThreadpoolController().select(user_api="openmp")


def detect_communities(pairs: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Return the community of each concept in `pairs` (source, target, their labels, families).

    Communities are numbered from the largest, and named after their best-connected concept.
    """
    endpoints, synsets = pd.factorize(pd.concat([pairs["source"], pairs["target"]]), sort=True)
    labels = pd.concat([pairs["source_label"], pairs["target_label"]]).groupby(endpoints).first()
    weights = pairs["families"].to_numpy(float)
    trials = _TRIALS if len(pairs) < _SINGLE_TRIAL_MIN_EDGES else 1
    membership = run_infomap(len(synsets), endpoints.reshape(2, -1).T, weights, seed, trials)
    size_rank = np.argsort(np.argsort(-np.bincount(membership), kind="stable")) + 1
    rows = pd.DataFrame(
        {
            "synset": synsets,
            "label": labels,
            "community": size_rank[membership],
            "strength": np.bincount(endpoints, np.tile(weights, 2)).astype(int),
        }
    ).sort_values(["community", "strength", "synset"], ascending=[True, False, True])
    rows.insert(3, "community_label", rows.groupby("community")["label"].transform("first"))
    return rows.reset_index(drop=True)


def select_community(rows: pd.DataFrame, concept: Concept, min_families: int) -> pd.DataFrame:
    """Return the `rows` of the community that contains `concept`."""
    community = rows["community"][rows["synset"] == concept.id]
    if community.empty:
        raise InputError(
            f"{concept.label} has no community: it has no colexification above chance in "
            f"{min_families} or more families. Lower `min_families=`, or pass "
            "`include_chance=True`."
        )
    return rows[rows["community"] == community.iloc[0]].reset_index(drop=True)


def summarize_communities(rows: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each community, with its concepts from the best connected down."""
    return rows.groupby(["community", "community_label"], as_index=False).agg(
        concepts=("synset", "size"), labels=("label", list), synsets=("synset", list)
    )
