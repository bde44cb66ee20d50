"""The network of a concept set in each area or family."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from colexis.errors import InputError
from colexis.progress import log
from colexis.stats.permutation_kernel import INSIDE
from colexis.typology.analyses.communities import run_infomap
from colexis.typology.areal_test import AreaMembership
from colexis.typology.chance import exceeds_chance
from colexis.typology.families import list_family_groups
from colexis.typology.pair_counts import PairCounts
from colexis.typology.sampling import LanguageSample, cache_per_sample

MIN_FAMILY_LANGUAGES, MIN_FAMILY_COUNT = 10, 6


@cache_per_sample
def count_domain_pairs(
    sample: LanguageSample, concepts: Sequence[str]
) -> tuple[pd.DataFrame, PairCounts]:
    """Return the pairs of `concepts` that any variety colexifies, and their counts."""
    ordered = sorted(concepts)
    relation, endpoints = sample.data_filter.relation, np.empty((0, 2), int)
    if relation in ("full", "loose"):
        endpoints = np.column_stack(sample.get_word_matrix(ordered).list_shared_words()[:2])
    if relation != "full":
        partial = sample.select_partial_lexicon(ordered).query_concept_matches(
            ordered,
            "SELECT DISTINCT first, second FROM matches SEMI JOIN members USING (language)",
            members=sample.members,
        )
        endpoints = np.vstack([endpoints, np.column_stack(partial.columns)])
    endpoints = endpoints[(endpoints[:, 0] < endpoints[:, 1]) | (relation == "affix")]
    endpoints = np.array(ordered, object)[np.unique(endpoints, axis=0)]
    pairs = pd.DataFrame(endpoints, columns=["source", "target"], dtype="str")
    return sample.add_labels(pairs), sample.count_pairs(pairs["source"], pairs["target"])


def select_domain_pairs(
    sample: LanguageSample, concepts: Sequence[str], include_chance: bool
) -> tuple[pd.DataFrame, PairCounts]:
    """Return the rows of `count_domain_pairs` that exceed chance, or all with `include_chance`."""
    pairs, counts = count_domain_pairs(sample, concepts)
    if include_chance or (mask := exceeds_chance(sample, pairs)).all():
        return pairs, counts
    log.info("%d pairs do not exceed chance: see `include_chance=True`.", np.count_nonzero(~mask))
    return pairs[mask].reset_index(drop=True), counts[np.flatnonzero(mask)]


def find_attesting_languages(sample: LanguageSample, concepts: Sequence[str]) -> np.ndarray:
    """Return the mask of the languages that attest both concepts of a pair colexified anywhere."""
    attested = count_domain_pairs(sample, concepts)[1].attested.sum(axis=0)
    return np.bincount(sample.hierarchy.language_of_variety, attested) > 0


def find_unattested_concepts(sample: LanguageSample, concepts: Sequence[str]) -> list[str]:
    """Return the `concepts` for which no variety of `sample` has a word."""
    word_counts = np.diff(sample.get_word_matrix(concepts).words.indptr)
    return [id for id, count in zip(concepts, word_counts, strict=True) if not count]


def select_families(
    sample: LanguageSample, concepts: Sequence[str], min_languages: int | None
) -> list[AreaMembership]:
    """Return the families in which `min_languages` languages attest `concepts`, largest first.

    None selects those with `MIN_FAMILY_LANGUAGES`, and at least the `MIN_FAMILY_COUNT` largest.
    """
    hierarchy, has_data = sample.hierarchy, find_attesting_languages(sample, concepts)
    if min_languages is not None:
        if not (families := list_family_groups(hierarchy, has_data, min_languages)):
            raise InputError(f"No family has `min_languages={min_languages}` with data. Lower it.")
        return families
    families = list_family_groups(hierarchy, has_data, MIN_FAMILY_LANGUAGES)
    for mask in (has_data, np.ones_like(has_data)):
        if len(families) < MIN_FAMILY_COUNT:
            families = list_family_groups(hierarchy, mask)[:MIN_FAMILY_COUNT]
        if families:
            return families
    raise InputError("No selected language has a known family. Add Glottocodes or families.")


def build_group_networks(
    sample: LanguageSample,
    concepts: Sequence[str],
    groups: Sequence[AreaMembership],
    seed: int,
    include_chance: bool,
) -> pd.DataFrame:
    """Return the colexifications among `concepts` in each of `groups`, with their communities."""
    pairs, pair_counts = select_domain_pairs(sample, concepts, include_chance)
    endpoints, node_count = encode_endpoints(pairs)
    networks = []
    for group in groups:
        rows = pairs.join(_summarize_group(sample, pair_counts, group))
        weights = _compute_edge_weights(rows, group)
        rows, edges, weights = rows[weights > 0], endpoints[weights > 0], weights[weights > 0]
        community = run_infomap(node_count, edges, weights, seed)[edges]
        numbers = pd.factorize(community.ravel())[0].reshape(-1, 2) + 1
        rows = rows.assign(source_community=numbers[:, 0], target_community=numbers[:, 1])
        rows.insert(0, "group", group.name)
        networks.append(rows.iloc[np.argsort(-weights, kind="stable")])
    return pd.concat(networks, ignore_index=True)


def tabulate_groups(
    sample: LanguageSample,
    concepts: Sequence[str],
    groups: Sequence[AreaMembership],
    include_chance: bool,
) -> pd.DataFrame:
    """Return a row for each pair, and for each group its languages as `colexifying/attesting`."""
    pairs, pair_counts = select_domain_pairs(sample, concepts, include_chance)
    cells, weights = {}, np.zeros(len(pairs))
    for group in groups:
        counts = _summarize_group(sample, pair_counts, group)
        cell = counts["colexifying"].astype(str) + "/" + counts["languages"].astype(str)
        cells[group.name] = cell.where(counts["languages"] > 0)
        weights += _compute_edge_weights(counts, group)
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    return pairs.join(pd.DataFrame(cells)).iloc[order].reset_index(drop=True)


def _summarize_group(
    sample: LanguageSample, pair_counts: PairCounts, group: AreaMembership
) -> pd.DataFrame:
    is_inside = (group.sides == INSIDE)[sample.hierarchy.language_of_variety]
    return sample.summarize(pair_counts, is_inside)


def _compute_edge_weights(counts: pd.DataFrame, group: AreaMembership) -> np.ndarray:
    """Return each pair's sum of family shares, or its language count if `group` is a family."""
    families = (counts["family_rate"] * counts["families"]).fillna(0)
    return (families if group.controls_descent else counts["colexifying"]).to_numpy(float)


def encode_endpoints(pairs: pd.DataFrame) -> tuple[np.ndarray, int]:
    """Return the node indices of each of `pairs`, and the number of nodes."""
    endpoints, concepts = pd.factorize(pd.concat([pairs["source"], pairs["target"]]), sort=True)
    return endpoints.reshape(2, -1).T, len(concepts)
