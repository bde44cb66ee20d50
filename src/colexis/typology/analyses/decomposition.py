"""Each pair's shares of descent, geography and source, and their comparison by vocabulary."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from colexis.catalog import get_swadesh_list
from colexis.progress import log
from colexis.stats.mixed_model.area_effect import Status
from colexis.stats.mixed_model.summaries import (
    MIN_LANGUAGES,
    MIN_MINORITY,
    Decomposition,
    decompose_trait,
)
from colexis.typology.areal_test import ALPHA
from colexis.typology.model_data import ModelData, get_model_data, map_pairs
from colexis.typology.pair_counts import PairCounts
from colexis.typology.sampling import LanguageSample, cache_per_sample

#: Matched pairs differ by at most this factor in their numbers of colexifying varieties.
MAX_MATCH_RATIO = 1.5
#: A pair's `vocabulary`, by the number of its concepts in the Swadesh-110 list.
_VOCABULARIES = np.array(["peripheral", "mixed", "core"])
_MEASURES = Decomposition._fields[1:]
_RESAMPLE_COUNT = 9999


def decompose_counts(data: ModelData, counts: PairCounts, seed: int) -> pd.DataFrame:
    """Return the shares and range of each pair in `counts`, with intervals, and its `status`."""
    design, pairs = data.design, range(counts.attested.shape[0])

    def decompose_pair(pair: int) -> Decomposition:
        return decompose_trait(design, data.create_trait(counts, pair), seed)

    results = list(map_pairs("Fitting the model", decompose_pair, pairs))
    values = np.reshape([result[1:] for result in results], (len(results), len(_MEASURES), 3))
    rows = pd.DataFrame(values[:, :, 0], columns=list(_MEASURES))
    for index, name in enumerate(_MEASURES):
        rows[[f"{name}_low", f"{name}_high"]] = values[:, index, 1:]
    return rows.assign(status=pd.array([str(result.status) for result in results], "str"))


def decompose_pairs(
    sample: LanguageSample, sources: Sequence[str], targets: Sequence[str], seed: int
) -> pd.DataFrame:
    """Return the decomposition and the counts of the pairs `zip(sources, targets)`."""
    pairs = pd.DataFrame({"source": sources, "target": targets}, dtype="str")
    counts = sample.count_pairs(sources, targets)
    rows = pairs.join(decompose_counts(get_model_data(sample), counts, seed))
    rows = rows.join(sample.summarize(counts))
    return sample.add_labels(rows.assign(vocabulary=_classify_vocabulary(sample, pairs)))


@cache_per_sample
def decompose_testable_pairs(sample: LanguageSample, min_families: int, seed: int) -> pd.DataFrame:
    """Decompose every testable pair that `min_families` colexify, the most geographic first."""
    pairs, _ = _find_testable_pairs(sample, min_families)
    if pairs.empty:
        log.warning(
            "No pair is testable: that needs %d languages, %d of each state.",
            MIN_LANGUAGES,
            MIN_MINORITY,
        )
    rows = decompose_pairs(sample, pairs["source"].tolist(), pairs["target"].tolist(), seed)
    return rows.sort_values(
        "geography_share_low", ascending=False, kind="stable", ignore_index=True
    )


def _find_testable_pairs(
    sample: LanguageSample, min_families: int
) -> tuple[pd.DataFrame, PairCounts]:
    # A sample of one family has no pair in three.
    family_count = int(sample.hierarchy.family_of_language.max()) + 1
    pairs = sample.find_candidate_pairs(min(min_families, family_count))
    counts = sample.count_pairs(pairs["source"], pairs["target"])
    totals = sample.summarize(counts)
    minority = np.minimum(totals["colexifying"], totals["languages"] - totals["colexifying"])
    rows = np.flatnonzero((totals["languages"] >= MIN_LANGUAGES) & (minority >= MIN_MINORITY))
    return pairs.iloc[rows], counts[rows]


def _classify_vocabulary(sample: LanguageSample, pairs: pd.DataFrame) -> np.ndarray:
    nodes = sample.lexicon.concepts.get_node_ids()
    core = [nodes[f"concepticon:{concept}"] for concept in get_swadesh_list(110)]
    return _VOCABULARIES[pairs[["source", "target"]].isin(core).sum(axis=1).to_numpy(int)]


def compare_stability(sample: LanguageSample, min_families: int, seed: int) -> pd.DataFrame:
    """Compare the shares of descent and geography of matched core and peripheral pairs."""
    pairs, counts = _find_testable_pairs(sample, min_families)
    vocabulary = _classify_vocabulary(sample, pairs)
    core, peripheral = (counts[np.flatnonzero(vocabulary == v)] for v in ("core", "peripheral"))
    return compare_matched_pairs(get_model_data(sample), core, peripheral, seed)


def match_pairs(first: PairCounts, second: PairCounts) -> list[PairCounts]:
    """Match pairs of `first` and `second` one to one, and keep the varieties that attest both.

    Matched pairs thus have the same languages and sources, and about the same rate.
    """
    sizes = (first.attested @ second.attested.T).toarray()
    left = (first.colexified @ second.attested.T).toarray()
    right = (first.attested @ second.colexified.T).toarray()
    smaller, larger = np.minimum(left, right), np.maximum(left, right)
    is_allowed = (sizes >= MIN_LANGUAGES) & (np.minimum(smaller, sizes - larger) >= MIN_MINORITY)
    is_allowed &= larger <= MAX_MATCH_RATIO * smaller
    weights = is_allowed * smaller**2 / np.maximum(larger, 1)
    matches = np.array(linear_sum_assignment(weights, maximize=True))
    first, second = (
        c[rows] for c, rows in zip((first, second), matches[:, is_allowed[*matches]], strict=True)
    )
    attested = first.attested.multiply(second.attested).tocsr()
    return [PairCounts(attested, c.colexified.multiply(attested).tocsr()) for c in (first, second)]


def compare_matched_pairs(
    data: ModelData, core: PairCounts, peripheral: PairCounts, seed: int
) -> pd.DataFrame:
    """Return matched pairs' mean shares of descent (`stability`) and geography (`diffusion`)."""
    matched = match_pairs(core, peripheral)
    results = [decompose_counts(data, counts, seed) for counts in matched]
    usable = np.flatnonzero(np.all([rows["status"] == Status.OK for rows in results], axis=0))
    hierarchy = data.hierarchy
    languages = [c[usable].sum_by_group(hierarchy.language_of_variety).binarize() for c in matched]
    totals = [int(counts.colexified.sum()) for counts in languages]
    rows = pd.DataFrame(
        {
            "vocabulary": ["core", "peripheral", "difference"],
            "families": len(np.unique(hierarchy.family_of_language[languages[0].attested.indices])),
            "colexifications": [*totals, sum(totals)],
        }
    )
    for share, columns in {
        "descent_share": ["stability", "low", "high", "p_value"],
        "geography_share": ["diffusion", "diffusion_low", "diffusion_high", "diffusion_p_value"],
    }.items():
        values = np.array([result[share].to_numpy()[usable] for result in results])
        rows[columns] = _summarize_differences(values, np.random.default_rng(seed))
    return rows.assign(pairs=len(usable))


def _summarize_differences(values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return the mean, bootstrap interval and sign-flip p-value of two rows and their gap."""
    values, count = np.vstack([values, values[0] - values[1]]), values.shape[1]
    summary = np.full((3, 4), np.nan)
    if count:
        summary[:, 0] = values.mean(axis=1)
    if count > 1:
        means = values[:, rng.integers(count, size=(_RESAMPLE_COUNT, count))].mean(axis=2)
        summary[:, 1:3] = np.quantile(means, [ALPHA / 2, 1 - ALPHA / 2], axis=1).T
        flipped = rng.choice([-1, 1], (_RESAMPLE_COUNT, count)) @ values[2]
        extreme_count = (np.abs(flipped) >= abs(values[2].sum()) - 1e-12).sum()
        summary[2, 3] = (1 + extreme_count) / (1 + _RESAMPLE_COUNT)
    return summary
