"""Tests of colexifications against areas, and searches over all pairs."""

import pandas as pd

from colexis.errors import InputError
from colexis.services.areas import Areas, resolve_memberships
from colexis.services.concepts import resolve_concept, resolve_pair
from colexis.typology.analyses import pair_search, pair_test, states
from colexis.typology.areal_test import ArealTest
from colexis.typology.sampling import LanguageSample

#: With fewer families, a search uses the model by default: permuting them can reach no low p-value.
MIN_PERMUTATION_FAMILIES = 10


def list_states(sample: LanguageSample, a: str, b: str, by: str) -> pd.DataFrame:
    if by not in ("language", "variety"):
        raise InputError(f"`by={by!r}` is not valid. Choose language or variety.")
    get_states = states.get_language_states if by == "language" else states.get_variety_states
    return states.sort_by_state(
        get_states(sample, *resolve_pair(sample.language_index.lexicon, a, b))
    )


def resolve_test_type(sample: LanguageSample, method: str | None) -> type[ArealTest]:
    """Return the test of `method`. None is the model, except in an area defined as a family."""
    if method == "permutation":
        return ArealTest
    if method not in (None, "phylogenetic"):
        raise InputError(f"`method={method!r}` is not valid. Choose permutation or phylogenetic.")
    from colexis.typology.phylogenetic_test import get_test_type

    return get_test_type(sample, method is None)


def run_areal_test(
    sample: LanguageSample,
    a: str,
    b: str,
    areas: Areas,
    by_dataset: bool,
    across_datasets: bool,
    advise: bool,
    method: str | None = None,
) -> pd.DataFrame:
    if by_dataset and across_datasets:
        raise InputError("`by_dataset=True` and `across_datasets=True` conflict. Choose one.")
    pair = resolve_pair(sample.language_index.lexicon, a, b)
    sample = sample.include_concepts(concept.id for concept in pair)
    memberships = resolve_memberships(sample, areas or sample.language_index.macroareas)
    test_type = resolve_test_type(sample, method)
    if by_dataset:
        return pair_test.run_areal_test_by_dataset(sample, *pair, memberships, test_type)
    return pair_test.run_areal_test(sample, *pair, memberships, across_datasets, advise, test_type)


def find_related_pairs(sample: LanguageSample, a: str, b: str, area: Areas) -> pd.DataFrame:
    [membership] = resolve_memberships(sample, area or "world")
    pair = resolve_pair(sample.language_index.lexicon, a, b)
    sample = sample.include_concepts(concept.id for concept in pair)
    return pair_test.find_related_pairs(sample, *pair, membership)


def discover_areal_pairs(
    sample: LanguageSample,
    areas: Areas,
    min_families: int,
    max_q: float,
    limit: int | None,
    by_dataset: bool,
    across_datasets: bool,
    method: str | None = None,
) -> pd.DataFrame:
    family_count = sample.hierarchy.family_of_language.max() + 1
    if method is None and family_count >= MIN_PERMUTATION_FAMILIES:
        method = "permutation"
    if method != "permutation" and family_count < min_families:
        min_families = 1
    memberships, test_type = resolve_memberships(sample, areas), resolve_test_type(sample, method)
    rows = pair_search.search_areal_pairs(
        sample, memberships, min_families, across_datasets, test_type
    )
    rows = pair_search.filter_results(rows, max_q, limit)
    return (
        pair_search.split_by_dataset(sample, rows, memberships, test_type) if by_dataset else rows
    )


def find_clusters(
    sample: LanguageSample, min_families: int, max_q: float, limit: int | None
) -> pd.DataFrame:
    rows = pair_search.search_spatial_clusters(sample, min_families)
    return pair_search.filter_results(rows, max_q, limit)


def rank_pairs(
    sample: LanguageSample, kind: str | None, min_families: int, min_attested: int
) -> pd.DataFrame:
    from colexis.typology.analyses.ranking import KINDS

    kinds = [name for name in KINDS if kind is None or kind.lower() in (name, name.split()[-1])]
    if not kinds:
        raise InputError(f"`kind={kind!r}` is no kind of pair. Choose from {', '.join(KINDS)}.")
    memberships = resolve_memberships(sample, None)
    rows = pair_search.rank_pairs(sample, memberships, min_families, min_attested)
    return rows[rows["kind"].isin(kinds)].reset_index(drop=True)


def detect_communities(
    sample: LanguageSample,
    concept: str | None,
    min_families: int,
    seed: int,
    wide: bool,
    include_chance: bool,
) -> pd.DataFrame:
    from colexis.typology.analyses import communities

    member = resolve_concept(sample.language_index.lexicon, concept) if concept else None
    sample = sample.include_concepts([member.id] if member else [])
    rows = pair_search.search_communities(sample, min_families, seed, include_chance)
    if member:
        rows = communities.select_community(rows, member, min_families)
    return communities.summarize_communities(rows) if wide else rows.copy()
