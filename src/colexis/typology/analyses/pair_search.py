"""Searches over all pairs of a sample, cached per sample."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from colexis.errors import InputError
from colexis.progress import log
from colexis.stats.threads import map_in_threads
from colexis.typology.analyses import clusters, discovery, ranking
from colexis.typology.areal_test import ArealTest, AreaMembership, report_by_dataset
from colexis.typology.chance import add_chance, exceeds_chance
from colexis.typology.pair_counts import PairCounts
from colexis.typology.sampling import LanguageSample, cache_per_sample


@cache_per_sample
def search_areal_pairs(
    sample: LanguageSample,
    areas: Sequence[AreaMembership],
    min_families: int,
    across_datasets: bool,
    test_type: type[ArealTest] = ArealTest,
) -> pd.DataFrame:
    """Return the best of `areas` for each pair that at least `min_families` families colexify."""
    pairs, counts = _count_candidate_pairs(sample, min_families)
    min_inside = min(min_families, discovery.MIN_FAMILIES)
    rows = discovery.discover_pairs(
        sample.hierarchy, counts, areas, across_datasets, test_type, min_inside
    )
    return _join_pair_labels(sample, rows, pairs)


def split_by_dataset(
    sample: LanguageSample,
    results: pd.DataFrame,
    areas: Sequence[AreaMembership],
    test_type: type[ArealTest] = ArealTest,
) -> pd.DataFrame:
    """Repeat the `results` of `search_areal_pairs` per dataset, keeping their q-values."""
    area_index = {area.name: i for i, area in enumerate(areas)}
    tests = np.column_stack([np.arange(len(results)), results["area"].map(area_index)]).astype(int)
    counts = sample.count_pairs(results["source"], results["target"])
    rows = report_by_dataset(sample.hierarchy, counts, areas, tests, test_type)
    parent_rows = results.iloc[rows.index].reset_index(drop=True)
    rows = parent_rows.loc[:, :"target_label"].join(rows.reset_index(drop=True))
    return rows.assign(q_value=parent_rows["q_value"])


@cache_per_sample
def search_spatial_clusters(sample: LanguageSample, min_families: int) -> pd.DataFrame:
    """Return the most significant circle of each pair that `min_families` families colexify."""
    pairs, counts = _count_candidate_pairs(sample, min_families)
    return _join_pair_labels(sample, clusters.scan_pairs(sample.hierarchy, counts), pairs)


@cache_per_sample
def rank_pairs(
    sample: LanguageSample, areas: Sequence[AreaMembership], min_families: int, min_attested: int
) -> pd.DataFrame:
    """Classify the pairs that `min_families` families colexify and `min_attested` attest."""
    rows = sample.find_candidate_pairs(min_families).reset_index(drop=True)
    pairs, hierarchy = sample.link_pairs(rows["source"], rows["target"]), sample.hierarchy
    summaries = map_in_threads(partial(ranking.summarize_distribution, hierarchy), pairs.split())
    rows = rows.join(pd.concat(summaries, ignore_index=True))
    tested = np.flatnonzero(rows["colexifying_families"] >= discovery.MIN_FAMILIES)
    areal = discovery.find_best_areas(hierarchy, pairs[tested].count_varieties(), areas)
    areal.index = tested[areal.pop("pair")]
    areal = areal.rename(columns={"q_value": "q_area"})
    rows = rows[rows["families"] >= min_attested].join(areal).reset_index(drop=True)
    rows = add_chance(sample, rows)
    return sample.add_labels(ranking.classify_pairs(rows, exceeds_chance(sample, rows)))


@cache_per_sample
def search_communities(
    sample: LanguageSample, min_families: int, seed: int, include_chance: bool
) -> pd.DataFrame:
    """Return each concept's community among the pairs that `min_families` families colexify."""
    from colexis.typology.analyses.communities import detect_communities

    pairs = sample.find_pairs(min_families)
    pairs = pairs if include_chance else pairs[exceeds_chance(sample, pairs)]
    return detect_communities(sample.add_labels(pairs), seed)


@cache_per_sample
def _count_candidate_pairs(
    sample: LanguageSample, min_families: int
) -> tuple[pd.DataFrame, PairCounts]:
    """Return the pairs that an areal search tests, and their counts."""
    pairs = sample.find_candidate_pairs(min_families)
    return pairs, sample.count_pairs(pairs["source"], pairs["target"])


def _join_pair_labels(
    sample: LanguageSample, rows: pd.DataFrame, pairs: pd.DataFrame
) -> pd.DataFrame:
    """Replace the column `pair` of `rows`, an index into `pairs`, with concepts and labels."""
    selected = pairs.iloc[rows["pair"]].reset_index(drop=True)
    return sample.add_labels(selected.join(rows.drop(columns="pair")))


def filter_results(rows: pd.DataFrame, max_q: float, limit: int | None) -> pd.DataFrame:
    """Return the first `limit` of `rows` whose q-value is at most `max_q`."""
    if not 0 <= max_q <= 1:
        raise InputError(f"`max_q={max_q}` must be between 0 and 1.")
    if limit is not None and limit < 1:
        raise InputError(f"`limit={limit}` must be 1 or more.")
    if rows.empty:
        log.warning(
            "Nothing could be tested: a test needs pairs colexified in several families, and a "
            "dataset with enough families both inside and outside an area."
        )
    else:
        log.info("%d of %d testable pairs have q < .05.", (rows["q_value"] < 0.05).sum(), len(rows))
    return rows[rows["q_value"] <= max_q].iloc[:limit].copy()
