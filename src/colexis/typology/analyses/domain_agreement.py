"""The agreement of groups on the communities of a concept set, and its decay with distance."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import hstack

from colexis import progress
from colexis.catalog.coordinates import compute_distances_km, to_unit_vectors
from colexis.errors import InputError
from colexis.stats.fdr import compute_q_values
from colexis.stats.mantel import run_mantel_test
from colexis.stats.mutual_information import compute_adjusted_mutual_information
from colexis.stats.permutation_kernel import INSIDE
from colexis.stats.rand_index import compute_adjusted_rand_index
from colexis.typology.analyses.communities import run_infomap
from colexis.typology.analyses.domains import (
    encode_endpoints,
    find_attesting_languages,
    select_domain_pairs,
)
from colexis.typology.areal_test import ALPHA, AreaMembership
from colexis.typology.pair_counts import PairCounts
from colexis.typology.sampling import LanguageSample

DEFAULT_SHUFFLES = 99
#: With fewer groups than this, no Mantel p-value can be below `ALPHA`.
MIN_MANTEL_GROUPS = 4
_MANTEL_SHUFFLES = 9999


class Agreement(NamedTuple):
    """The agreement of two groups on `concepts`, and the null distribution of `ari`."""

    concepts: int
    ari: float = np.nan
    ami: float = np.nan
    null_mean: float = np.nan
    null_low: float = np.nan
    null_high: float = np.nan
    p_value: float = np.nan


def compute_agreement(
    sample: LanguageSample,
    concepts: Sequence[str],
    groups: Sequence[AreaMembership],
    shuffles: int,
    tested_count: int,
    seed: int,
    include_chance: bool,
) -> pd.DataFrame:
    """Compare every two `groups`, and test those among the first `tested_count` by permutation."""
    if shuffles < 1:
        raise InputError(f"`shuffles={shuffles}` must be 1 or more.")
    if len(groups) < 2:
        raise InputError(f"`groups=` needs at least two groups, not {len(groups)}. Add another.")
    hierarchy = sample.hierarchy
    pairs, pair_counts = select_domain_pairs(sample, concepts, include_chance)
    languages = pair_counts.sum_by_group(hierarchy.language_of_variety).binarize()
    endpoints, families = encode_endpoints(pairs)[0], hierarchy.family_of_language
    selections: dict[tuple[bytes, bool], PairCounts] = {}

    def select_units(mask: np.ndarray, by_family: bool) -> PairCounts:
        if (key := (mask.tobytes(), by_family)) not in selections:
            unit = families if by_family else np.arange(len(families))
            selections[key] = languages.sum_selection(np.flatnonzero(mask), unit)
        return selections[key]

    distances, results = _compute_centroid_distances(sample, concepts, groups), []
    index_pairs = list(combinations(range(len(groups)), 2))
    with progress.track_task("Comparing communities", len(index_pairs)) as advance:
        for i, j in index_pairs:
            controls_descent = groups[i].controls_descent and groups[j].controls_descent
            inside = np.array([groups[i].sides, groups[j].sides]) == INSIDE
            # Shared languages would inflate the agreement, so only the smaller group keeps them.
            larger = inside.sum(axis=1).argmax()
            inside[larger] &= ~inside[1 - larger]
            first, second = (select_units(mask, controls_descent) for mask in inside)
            shuffle_count = shuffles if j < tested_count else 0
            results.append(run_agreement_test(endpoints, first, second, shuffle_count, seed))
            advance(1)
    names = [(groups[i].name, groups[j].name) for i, j in index_pairs]
    rows = pd.DataFrame(names, columns=["first", "second"]).join(pd.DataFrame(results))
    tested = rows["p_value"].dropna()
    return rows.assign(
        q_value=pd.Series(compute_q_values(tested.to_numpy()), tested.index),
        distance_km=[distances[pair] for pair in index_pairs],
    )


def run_agreement_test(
    endpoints: np.ndarray, first: PairCounts, second: PairCounts, shuffles: int, seed: int
) -> Agreement:
    """Compare the communities of two groups' pairs × units counts, with `shuffles` permutations.

    Each permutes the units and, for each pair, assigns the first attesting ones to `first`. This
    preserves both groups' coverage of every pair, and keeps most of a unit's pairs together. A
    small p-value means less agreement than under the null.
    """
    sizes = np.array([np.diff(group.attested.indptr) for group in (first, second)])
    colexified_counts = np.diff(first.colexified.indptr) + np.diff(second.colexified.indptr)
    usable_pairs = np.flatnonzero((sizes > 0).all(axis=0) & (colexified_counts > 0))
    nodes, edges = np.unique(endpoints[usable_pairs], return_inverse=True)
    if len(usable_pairs) < 2:
        return Agreement(len(nodes))

    def find_communities(weights: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [run_infomap(len(nodes), edges[w > 0], w[w > 0], seed, 1) for w in weights]

    observed = find_communities([g.shares.sum(axis=1)[usable_pairs] for g in (first, second)])
    ari, ami = (
        compute_adjusted_rand_index(*observed),
        compute_adjusted_mutual_information(*observed),
    )
    if not shuffles:
        return Agreement(len(nodes), ari, ami)
    attested = hstack([group.attested[usable_pairs] for group in (first, second)]).toarray() > 0
    shares = hstack([group.shares[usable_pairs] for group in (first, second)]).tocoo()
    units = np.flatnonzero(attested.any(axis=0))
    attested, unit = attested[:, units], np.searchsorted(units, shares.col)

    def compute_index(order: np.ndarray) -> float:
        ranks = np.cumsum(attested[:, order], axis=1, dtype=np.int32)
        is_first = ranks[shares.row, np.argsort(order)[unit]] <= sizes[0, usable_pairs][shares.row]
        weights = [np.bincount(shares.row, shares.data * mask) for mask in (is_first, ~is_first)]
        return compute_adjusted_rand_index(*find_communities(weights))

    rng = np.random.default_rng(seed)
    null = np.array([compute_index(rng.permutation(len(units))) for _ in range(shuffles)])
    p_value = (1 + (null <= ari + 1e-12).sum()) / (1 + shuffles)
    low, high = np.quantile(null, [ALPHA / 2, 1 - ALPHA / 2])
    return Agreement(len(nodes), ari, ami, null.mean(), low, high, p_value)


def correlate_with_distance(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Return a Mantel test against distance of each measure in `compute_agreement`'s `rows`."""
    located = rows.dropna(subset="distance_km")
    codes, names = pd.factorize(pd.concat([located["first"], located["second"]]))
    first, second = codes.reshape(2, -1)

    def create_matrix(column: str) -> np.ndarray:
        matrix = np.full((len(names), len(names)), np.nan)
        matrix[first, second] = matrix[second, first] = located[column]
        return matrix

    distances, results = create_matrix("distance_km"), []
    for measure in ("ari", "ami"):
        test = run_mantel_test(create_matrix(measure), distances, _MANTEL_SHUFFLES, seed)
        results.append((measure, len(names), located[measure].count(), *test))
    return pd.DataFrame(results, columns=["measure", "groups", "pairs", "r", "p_value"])


def _compute_centroid_distances(
    sample: LanguageSample, concepts: Sequence[str], groups: Sequence[AreaMembership]
) -> np.ndarray:
    """Return the kilometres between the centroids of the groups' languages that have data."""
    coordinates = sample.hierarchy.languages[["latitude", "longitude"]].to_numpy(float)
    points = np.nan_to_num(to_unit_vectors(*coordinates.T))
    members = np.array([group.sides == INSIDE for group in groups])
    sums = (members & find_attesting_languages(sample, concepts)) @ points
    norms = np.linalg.norm(sums, axis=1, keepdims=True)
    centroids = sums / np.where(norms > 0, norms, np.nan)
    return compute_distances_km(centroids, centroids.T)
