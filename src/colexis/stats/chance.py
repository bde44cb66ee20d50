"""The chance model: how many families would give two concepts matching words by accident."""

import math
from typing import NamedTuple

import numpy as np

from colexis.stats.chance_data import ChanceData, Matches, Words
from colexis.stats.chance_kernel import compute_tails
from colexis.stats.chance_rates import AccidentRates, RateEstimator
from colexis.stats.fdr import compute_q_values
from colexis.stats.threads import map_in_threads, split_range

#: Pairs below this q-value are excluded when the rates are estimated again.
_EXCLUSION_Q = 0.05
_REFIT_COUNT = 2
#: The q-value that admits n findings is multiplied by 1 + this / n.
_LIST_SIZE_PENALTY = 9
_BATCH_SIZE = 4000


class ChanceResult(NamedTuple):
    """One entry per concept pair."""

    source: np.ndarray
    target: np.ndarray
    families: np.ndarray
    expected_families: np.ndarray
    p_values: np.ndarray
    q_values: np.ndarray


class ChanceModel(NamedTuple):
    """The fields of `AccidentRates`, and what places a further pair among the corrected tests."""

    rates: np.ndarray
    rate_columns: np.ndarray
    score_shares: np.ndarray
    is_directed: bool
    class_factors: np.ndarray
    test_count: int
    mean_weight: float
    #: The sorted p-values of the fitted pairs, each divided by its weight.
    weighted_p_values: np.ndarray


def compare_with_chance(
    words: Words,
    matches: Matches,
    family_of_variety: np.ndarray,
    dataset_of_variety: np.ndarray,
    is_directed: bool = False,
) -> tuple[ChanceResult, ChanceModel]:
    """Test whether more families have each pair in `matches` than accidents would give.

    The relation is whatever `matches` lists. Unless `is_directed`, each has `source < target`.
    The pairs are sorted. Their q-values correct for all pairs of the concepts in `words`.
    """
    data = ChanceData(words, matches, family_of_variety, int(words.concept.max(initial=0)) + 1)
    estimator = RateEstimator(data, dataset_of_variety, is_directed)
    source, target = np.divmod(data.pair_keys, data.concept_count)
    # Most pairs are too thinly attested ever to be significant, so the tests are weighted.
    coverage = data.count_attesting_families()
    pair_count = max(math.comb(int(np.count_nonzero(coverage)), 2), 1)
    mean_weight = max((coverage.sum() ** 2 - coverage @ coverage) / 2, 1) / pair_count
    weights = np.maximum(coverage[source] * coverage[target], 1) / mean_weight
    test_count = pair_count * (2 if is_directed else 1)

    def correct(p_values: np.ndarray) -> np.ndarray:
        return np.maximum(_correct_p_values(p_values / weights, test_count), p_values)

    is_retained, is_candidate = np.ones(len(source), bool), data.family_counts > 1
    for _ in range(_REFIT_COUNT):
        rates, is_tested = estimator.estimate_rates(is_retained), is_candidate & is_retained
        p_values = is_retained.astype(float)
        pairs = source[is_tested], target[is_tested], data.scores[is_tested]
        p_values[is_tested] = _test_pairs(data, rates, *pairs)[1]
        is_retained = correct(p_values) >= _EXCLUSION_Q
        is_candidate &= p_values < _EXCLUSION_Q
    rates = estimator.estimate_rates(is_retained)
    expected, p_values = _test_pairs(data, rates, source, target, data.scores)
    return (
        ChanceResult(source, target, data.family_counts, expected, p_values, correct(p_values)),
        ChanceModel(*rates, test_count, mean_weight, np.sort(p_values / weights)),
    )


def compare_pairs_with_model(
    model: ChanceModel,
    words: Words,
    matches: Matches,
    family_of_variety: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
) -> ChanceResult:
    """Test the pairs `zip(source, target)`, each as if it were one more of the pairs of `model`.

    Their concepts need not be those of the fit, and they need no match.
    """
    concept_count = max(int(array.max(initial=0)) for array in (words.concept, source, target)) + 1
    data = ChanceData(words, matches, family_of_variety, concept_count)
    rates = AccidentRates._make(model[: len(AccidentRates._fields)])
    keys = data.encode_pairs(source, target)
    indices = np.where(np.isin(keys, data.pair_keys), np.searchsorted(data.pair_keys, keys), -1)
    families, scores = (np.append(array, 0)[indices] for array in (data.family_counts, data.scores))
    expected, p_values = _test_pairs(data, rates, source, target, scores)
    coverage = data.count_attesting_families()
    weighted = p_values * model.mean_weight / np.maximum(coverage[source] * coverage[target], 1)
    ranks = np.searchsorted(model.weighted_p_values, weighted)
    next_q_values = np.append(_correct_p_values(model.weighted_p_values, model.test_count), 1)
    q_values = weighted * model.test_count / (ranks + 1) * (1 + _LIST_SIZE_PENALTY / (ranks + 1))
    q_values = np.maximum(np.minimum(q_values, next_q_values[ranks]), p_values)
    return ChanceResult(source, target, families, expected, p_values, q_values)


def _correct_p_values(p_values: np.ndarray, test_count: int) -> np.ndarray:
    q_values = compute_q_values(np.minimum(p_values, 1), test_count)
    # A short list of findings needs more evidence, so that data without any rarely gives one.
    is_small = q_values < 1
    list_sizes = np.searchsorted(np.sort(q_values[is_small]), q_values[is_small], side="right")
    q_values[is_small] *= 1 + _LIST_SIZE_PENALTY / list_sizes
    return np.minimum(q_values, 1)


def _test_pairs(
    data: ChanceData,
    rates: AccidentRates,
    source: np.ndarray,
    target: np.ndarray,
    scores: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the expected family count of each pair, and the p-value of its score."""
    word_counts = np.diff(data.words.offsets)
    is_reversed = word_counts[source] < word_counts[target]
    first, second = np.where(is_reversed, target, source), np.where(is_reversed, source, target)
    # Under an undirected relation, both orders have the same rates.
    is_reversed &= rates.is_directed
    order = np.argsort(2 * first + is_reversed, kind="stable")
    pairs = np.column_stack([first, second, is_reversed, scores]).astype(np.int64)[order]
    parameters = data.words, rates.rates, rates.rate_columns, rates.score_shares
    # The fit may have had no concept of the last classes.
    classes = data.get_shared_classes(source, target)[order]
    factors = rates.class_factors[np.where(classes < len(rates.class_factors), classes, 0)]
    batches = map_in_threads(
        lambda batch: compute_tails(*parameters, pairs[batch], factors[batch]),
        split_range(len(pairs), _BATCH_SIZE),
    )
    results = np.empty((len(pairs), 2))
    results[order] = np.concatenate(list(batches))
    return results[:, 0], np.clip(results[:, 1], np.finfo(float).tiny, 1)
