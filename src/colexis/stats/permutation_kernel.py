"""The exact stratified permutation test, compiled with numba.

Lects (one language in one dataset) are aggregated into units: one family in one dataset on one
side of an area. Units are permuted within strata of equal dataset, richness and family size.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from colexis.stats.null_distribution import compute_max_sum_probability, convolve_stratum
from colexis.stats.threads import map_in_threads, split_range

INSIDE, OUTSIDE, UNASSIGNED = 1, 0, -1

#: The lower bounds of the size classes after the first, in languages per family.
SIZE_THRESHOLDS = (2, 5)
#: Those of the richness classes, in words per concept. Synonyms per concept double each time.
RICHNESS_THRESHOLDS = (1.25, 1.5, 2.0, 3.0)
#: The score of a unit whose share is 1, by size class. Larger families have less variance.
MAX_SCORES = (16, 24, 32)
#: A search counts a test only if its margins allow a p-value this small.
MAX_P_FLOOR = 0.001

_BATCH_SIZE = 1000
_SIZE_CLASSES, _RICHNESS_CLASSES = len(SIZE_THRESHOLDS) + 1, len(RICHNESS_THRESHOLDS) + 1
# The column indices of a unit table.
_FAMILY, _DATASET, _SIDE, _LECT_COUNT, _SHARE, _RICHNESS = range(6)


class StratifiedResult(NamedTuple):
    """The result of one test. `p_floor` is the smallest p-value that its margins allow."""

    p_value: float
    p_floor: float
    families_compared: float
    families_compared_outside: float
    languages_compared: float
    languages_compared_outside: float
    share_inside: float
    share_outside: float
    effective_size_inside: float
    effective_size_outside: float


_FIELD_COUNT = len(StratifiedResult._fields)


def run_permutation_tests(
    tests: np.ndarray,
    attested: csr_array,
    shares: csr_array,
    lects: tuple[np.ndarray, np.ndarray, np.ndarray],
    sides: np.ndarray,
    screen: bool,
) -> np.ndarray:
    """Return a row of `StratifiedResult` fields for each (pair, area) row of `tests`.

    `attested` and `shares` are pairs × lects, and only an attested lect may have a share. `lects`
    holds each lect's family, dataset and richness. `sides` is areas × lects.
    `screen` skips the exact distribution, and reports a p-value of 1, for a test that cannot be a
    discovery: its effect is not positive, or its `p_floor` exceeds `MAX_P_FLOOR`.
    """
    families, datasets, richness = lects
    dataset_count = datasets.max() + 1
    # A unit's key is twice the index of its family and dataset, plus its side.
    groups, group_of_lect = np.unique(families * dataset_count + datasets, return_inverse=True)
    totals = np.zeros((2 * len(groups), _RICHNESS + 1))
    totals[:, _FAMILY], totals[:, _DATASET] = np.divmod(groups.repeat(2), dataset_count)
    arguments = (
        (attested.indptr.astype(np.int64), attested.indices.astype(np.uint32)),
        (shares.indptr.astype(np.int64), shares.indices.astype(np.uint32), shares.data),
        (2 * group_of_lect.astype(np.uint32), np.array(richness)),
        np.ascontiguousarray(sides),
        int(dataset_count),
        screen,
    )
    batches = map_in_threads(
        lambda batch: _run_tests(np.array(tests[batch], order="C"), totals.copy(), *arguments),
        split_range(len(tests), _BATCH_SIZE),
    )
    return np.concatenate(list(batches))


@njit(cache=True, nogil=True)
def _run_tests(
    tests: np.ndarray,
    totals: np.ndarray,
    attested: tuple[np.ndarray, np.ndarray],
    shares: tuple[np.ndarray, np.ndarray, np.ndarray],
    lects: tuple[np.ndarray, np.ndarray],
    sides: np.ndarray,
    dataset_count: int,
    screen: bool,
) -> np.ndarray:
    """Run `tests`, given CSR arrays, and each lect's outside unit in `totals` and its richness."""
    keys, richness = lects
    results = np.zeros((len(tests), _FIELD_COUNT))
    for test in range(len(tests)):
        pair, area = tests[test, 0], tests[test, 1]
        for i in range(attested[0][pair], attested[0][pair + 1]):
            lect = attested[1][np.uint64(i)]
            if sides[area, lect] != UNASSIGNED:
                key = np.uint32(keys[lect] + sides[area, lect])
                totals[key, _LECT_COUNT] += 1
                totals[key, _RICHNESS] += richness[lect]
        for i in range(shares[0][pair], shares[0][pair + 1]):
            lect = shares[1][i]
            if sides[area, lect] != UNASSIGNED:
                key = np.uint32(keys[lect] + sides[area, lect])
                totals[key, _SHARE] += shares[2][i]
        units = _select_one_dataset_per_family(totals, dataset_count)
        for column, value in enumerate(_compute_stratified_test(units, screen)):
            results[test, column] = value
    return results


@njit(cache=True, nogil=True)
def _select_one_dataset_per_family(totals: np.ndarray, dataset_count: int) -> np.ndarray:
    """Return, for each family and side, the unit whose dataset has the greatest weight.

    `totals` has the sums of every possible unit, sorted by family and dataset, and is reset.
    Datasets with units on one side only are dropped, and the others are numbered consecutively.
    """
    keys, key_count = np.empty(len(totals) + 1, np.uint32), 0
    for row in range(len(totals)):
        keys[key_count] = row
        key_count += totals[row, _LECT_COUNT] > 0
    keys, counts = keys[:key_count], np.zeros((dataset_count, 2))
    for key in keys:
        counts[int(totals[key, _DATASET]), key & 1] += 1
    weights, new_indices, next_index = np.empty(dataset_count), np.empty(dataset_count), 0
    for dataset in range(dataset_count):
        weights[dataset] = _compute_weight(counts[dataset, OUTSIDE], counts[dataset, INSIDE])
        new_indices[dataset] = next_index
        next_index += weights[dataset] > 0
    units, unit_count = np.empty((key_count, _RICHNESS + 1)), 0
    family, best_rows, best_weights = -1.0, np.zeros(2, np.int64), np.zeros(2)
    for key in keys:
        dataset, side, lect_count = int(totals[key, _DATASET]), key & 1, totals[key, _LECT_COUNT]
        if totals[key, _FAMILY] != family:
            family, best_weights[OUTSIDE], best_weights[INSIDE] = totals[key, _FAMILY], 0, 0
        if weights[dataset] > best_weights[side]:
            if best_weights[side] == 0:
                best_rows[side], unit_count = unit_count, unit_count + 1
            i, best_weights[side] = best_rows[side], weights[dataset]
            units[i, _FAMILY], units[i, _DATASET] = family, new_indices[dataset]
            units[i, _SIDE], units[i, _LECT_COUNT] = side, lect_count
            units[i, _SHARE] = totals[key, _SHARE] / lect_count
            units[i, _RICHNESS] = totals[key, _RICHNESS] / lect_count
        totals[key, _LECT_COUNT] = totals[key, _SHARE] = totals[key, _RICHNESS] = 0
    return units[:unit_count]


@njit(cache=True, nogil=True)
def _compute_stratified_test(units: np.ndarray, screen: bool) -> StratifiedResult:
    """Test whether the inside `units` have higher shares than the outside ones of their strata."""
    strata, counts, is_pooled = _assign_strata(units)
    scores, ends, shares, richness = _score_units(units, strata, counts, is_pooled)
    observed_score, expected_score, p_floor = 0, 0.0, 1.0
    richness_adjustment = weight_sum = 0.0
    weighted_shares, variances, weights = np.zeros(2), np.zeros(2), np.zeros(len(counts))
    for stratum in range(len(counts)):
        outside_count, inside_count = counts[stratum, OUTSIDE], counts[stratum, INSIDE]
        if outside_count == 0 or inside_count == 0:
            continue
        # With these weights the effect equals the test statistic, centred and rescaled.
        weight = _compute_weight(outside_count, inside_count) * MAX_SCORES[stratum % _SIZE_CLASSES]
        weights[stratum] = weight
        weight_sum += weight
        for side in (OUTSIDE, INSIDE):
            weighted_shares[side] += weight * shares[stratum, side] / counts[stratum, side]
            variances[side] += weight * weight / counts[stratum, side]
        share_sum = shares[stratum, OUTSIDE] + shares[stratum, INSIDE]
        if share_sum == 0:
            continue
        end = ends[stratum, INSIDE]
        stratum_scores = scores[end - outside_count - inside_count : end]
        observed_score += stratum_scores[outside_count:].sum()
        expected_score += stratum_scores.sum() * inside_count / len(stratum_scores)
        p_floor *= compute_max_sum_probability(stratum_scores, inside_count)
        # Within a richness class, the share is assumed to be proportional to richness.
        outside_richness, inside_richness = richness[stratum, OUTSIDE], richness[stratum, INSIDE]
        excess = inside_richness / inside_count - outside_richness / outside_count
        richness_adjustment += weight * excess * share_sum / (outside_richness + inside_richness)
    if weight_sum == 0:
        return StratifiedResult(1.0, 1.0, 0.0, 0.0, 0.0, 0.0, np.nan, np.nan, np.nan, np.nan)
    richness_adjustment = max(richness_adjustment, 0.0)
    threshold, p_value = observed_score - richness_adjustment, 1.0
    if not screen or (threshold > expected_score and p_floor <= MAX_P_FLOOR):
        null_distribution = np.ones(1)
        for stratum in range(len(counts)):
            if weights[stratum] and shares[stratum, OUTSIDE] + shares[stratum, INSIDE]:
                end = ends[stratum, INSIDE]
                null_distribution = convolve_stratum(
                    null_distribution,
                    scores[end - counts[stratum].sum() : end],
                    counts[stratum, INSIDE],
                )
        p_value = _compute_upper_tail(null_distribution, threshold)
    family_counts, language_counts = np.zeros(2), np.zeros(2)
    for i in range(len(units)):
        if weights[strata[i]]:
            family_counts[int(units[i, _SIDE])] += 1
            language_counts[int(units[i, _SIDE])] += units[i, _LECT_COUNT]
    return StratifiedResult(
        p_value=p_value,
        p_floor=p_floor,
        families_compared=family_counts[INSIDE],
        families_compared_outside=family_counts[OUTSIDE],
        languages_compared=language_counts[INSIDE],
        languages_compared_outside=language_counts[OUTSIDE],
        share_inside=max(weighted_shares[INSIDE] - richness_adjustment, 0.0) / weight_sum,
        share_outside=weighted_shares[OUTSIDE] / weight_sum,
        effective_size_inside=weight_sum * weight_sum / variances[INSIDE],
        effective_size_outside=weight_sum * weight_sum / variances[OUTSIDE],
    )


@njit(cache=True, nogil=True)
def _assign_strata(units: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return each unit's stratum, each stratum's unit count by side, and whether it is pooled.

    Size classes are pooled into the first if separating them loses over half of their weight.
    """
    strata, stratum_count = np.zeros(len(units), np.int64), 0
    for i in range(len(units)):
        stratum = int(units[i, _DATASET]) * _RICHNESS_CLASSES * _SIZE_CLASSES
        for min_richness in RICHNESS_THRESHOLDS:
            stratum += _SIZE_CLASSES * (units[i, _RICHNESS] >= min_richness)
        stratum_count = max(stratum_count, stratum + _SIZE_CLASSES)
        for min_size in SIZE_THRESHOLDS:
            stratum += units[i, _LECT_COUNT] >= min_size
        strata[i] = stratum
    counts, is_pooled = np.zeros((stratum_count, 2), np.int64), np.zeros(stratum_count, np.bool_)
    for i in range(len(units)):
        counts[strata[i], int(units[i, _SIDE])] += 1
    for start in range(0, stratum_count, _SIZE_CLASSES):
        outside_count, inside_count, separate_weight = 0, 0, 0.0
        for stratum in range(start, start + _SIZE_CLASSES):
            separate_weight += _compute_weight(counts[stratum, OUTSIDE], counts[stratum, INSIDE])
            outside_count += counts[stratum, OUTSIDE]
            inside_count += counts[stratum, INSIDE]
        if separate_weight < _compute_weight(outside_count, inside_count) / 2:
            counts[start : start + _SIZE_CLASSES] = 0
            is_pooled[start] = True
            counts[start, OUTSIDE], counts[start, INSIDE] = outside_count, inside_count
    for i in range(len(units)):
        size_class = strata[i] % _SIZE_CLASSES
        if is_pooled[strata[i] - size_class]:
            strata[i] -= size_class
    return strata, counts, is_pooled


@njit(cache=True, nogil=True)
def _score_units(
    units: np.ndarray, strata: np.ndarray, counts: np.ndarray, is_pooled: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Return the scores, sorted by stratum and side, and three strata × sides arrays.

    Those hold the offset past the last score, the sum of shares, and the sum of richness.
    """
    scores, ends = np.empty(len(units), np.int64), counts.cumsum().reshape(counts.shape) - counts
    shares, richness = np.zeros(counts.shape), np.zeros(counts.shape)
    for i in range(len(units)):
        cell = strata[i], int(units[i, _SIDE])
        shares[cell] += units[i, _SHARE]
        richness[cell] += units[i, _RICHNESS]
        scores[ends[cell]] = _quantize_share(units[i, _SHARE], strata[i])
        ends[cell] += 1
    # Shares of different size classes are not exchangeable. Redistributing them as ones and zeros
    # preserves each side's sum and maximizes the null distribution's variance.
    for stratum in range(len(counts)):
        for side in range(2 if is_pooled[stratum] else 0):
            start = ends[stratum, side] - counts[stratum, side]
            for i in range(counts[stratum, side]):
                share = min(max(shares[stratum, side] - i, 0.0), 1.0)
                scores[start + i] = _quantize_share(share, stratum)
    return scores, ends, shares, richness


@njit(cache=True, nogil=True)
def _compute_upper_tail(distribution: np.ndarray, threshold: float) -> float:
    """Return the probability of a sum of at least `threshold`."""
    index = max(int(np.ceil(threshold)), 0)
    lower_tail, upper_tail = distribution[:index].sum(), distribution[index:].sum()
    return upper_tail / (upper_tail + lower_tail)


@njit(cache=True, nogil=True)
def _compute_weight(outside_count: float, inside_count: float) -> float:
    """Return the Mantel-Haenszel weight of a stratum with these numbers of units."""
    return outside_count * inside_count / max(outside_count + inside_count, 1.0)


@njit(cache=True, nogil=True)
def _quantize_share(share: float, stratum: int) -> int:
    # The epsilon makes rounding independent of the order in which `share` was summed.
    return int(share * MAX_SCORES[stratum % _SIZE_CLASSES] + 0.5 + 1e-9)
