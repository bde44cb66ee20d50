"""Estimation of the rates at which the words of unrelated concepts match."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from colexis.stats.chance_data import MAX_LENGTH, SCORE_COUNT, SCORES, ChanceData

#: The weight of a prior, in matches.
_PRIOR_MATCHES = 1.0
#: A rate among at most this many ordered pairs of words is never shrunk downwards.
_MAX_UNSHRUNK_PAIRS = 20


class AccidentRates(NamedTuple):
    """The parameters of `compute_tails` that have these names, and the kind of relation."""

    rates: np.ndarray
    rate_columns: np.ndarray
    score_shares: np.ndarray
    is_directed: bool
    #: By how much more often the words of one class match each other. That of class 0 is 1.
    class_factors: np.ndarray


class RateEstimator:
    """Estimates the `AccidentRates` of `data` from any subset of its pairs."""

    def __init__(self, data: ChanceData, dataset_of_variety: np.ndarray, is_directed: bool) -> None:
        self._data, self._is_directed = data, is_directed
        self._dataset = dataset_of_variety[data.variety_order]
        varieties = np.arange(len(self._dataset))
        self._dataset_matrix = csr_array((np.ones(len(varieties)), (self._dataset, varieties)))
        # Lengths that never match, such as unequal ones under identity, have no accidents either.
        is_possible = np.bincount(data.length_cell, minlength=MAX_LENGTH**2) > 0
        is_possible = is_possible.reshape(MAX_LENGTH, MAX_LENGTH)
        is_possible = is_possible if is_directed else is_possible | is_possible.T
        self._exposure = data.count_word_pairs(np.flatnonzero(is_possible))
        column_count = self._exposure.shape[1]
        # Their column is past the last.
        self._columns = np.full(is_possible.shape, column_count, np.uint16)
        self._columns[is_possible] = np.arange(column_count)
        self._mirrored_columns = self._columns.T[is_possible]
        self._rate_cells = data.variety * column_count + self._columns.ravel()[data.length_cell]
        self._score_cells = np.ravel_multi_index(
            (data.variety, data.length_class, data.sense_class), (len(varieties), *SCORES.shape)
        )

    def estimate_rates(self, is_retained: np.ndarray) -> AccidentRates:
        """Return the rates of the matches of the pairs in the mask `is_retained`."""
        data, shape = self._data, self._exposure.shape
        is_retained = is_retained[data.pair_of_match]
        weights = data.variety_weights * is_retained, data.family_weights * is_retained
        rates = np.empty((*shape, 2), np.float32)
        for index, weight in enumerate(weights):
            counts = np.bincount(self._rate_cells, weight, self._exposure.size).reshape(shape)
            counts = counts if self._is_directed else counts + counts[:, self._mirrored_columns]
            rates[:, :, index] = self._shrink_rates(counts)
        score_shares = self._estimate_score_shares(weights[1])
        factors = self._estimate_class_factors(rates[:, :, 1], weights[1])
        return AccidentRates(rates, self._columns, score_shares, self._is_directed, factors)

    def _estimate_class_factors(self, rates: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return the ratio of the matches within each class to what `rates` give, at least 1."""
        data, words = self._data, self._data.words
        factors = np.ones(data.class_of_concept.max() + 1)
        pair_classes = data.get_shared_classes(*np.divmod(data.pair_keys, data.concept_count))
        i, j = np.nonzero(self._columns < rates.shape[1])
        for index in range(1, len(factors)):
            is_member = np.repeat(data.class_of_concept == index, np.diff(words.offsets))
            counts = np.zeros((len(rates), MAX_LENGTH))
            cell_counts = np.bincount(words.cells[is_member], minlength=len(words.length_of_cell))
            counts[words.variety_of_cell, words.length_of_cell] = cell_counts
            expected = (counts[:, i] * counts[:, j] * rates).sum() / (1 if self._is_directed else 2)
            observed = weights[pair_classes[data.pair_of_match] == index].sum()
            factors[index] = max(observed / (expected + _PRIOR_MATCHES), 1)
        return factors

    def _shrink_rates(self, counts: np.ndarray) -> np.ndarray:
        """Return `counts` per pair of words, shrunk towards the variety's and dataset's levels."""

        def shrink(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
            """Return the posterior mean of the ratio of two counts, under a gamma prior."""
            return (observed + _PRIOR_MATCHES) / (expected + _PRIOR_MATCHES)

        exposure, total_exposure = self._exposure, self._exposure.sum(axis=0)
        rates = shrink(counts.sum(axis=0), total_exposure) * (total_exposure > 0)
        by_dataset = self._dataset_matrix
        rates = (rates * shrink(by_dataset @ counts, by_dataset @ exposure * rates))[self._dataset]
        rates *= shrink(counts.sum(axis=1), np.vecdot(exposure, rates))[:, None]
        rates *= shrink(counts, exposure * rates)
        # Among very few words of one length, a match would survive any shuffle of the meanings.
        cells = np.nonzero((counts > 0) & (exposure <= _MAX_UNSHRUNK_PAIRS))
        rates[cells] = np.maximum(rates[cells], counts[cells] / np.maximum(exposure[cells], 1))
        return rates

    def _estimate_score_shares(self, weights: np.ndarray) -> np.ndarray:
        """Return the distribution of scores by variety and length class."""
        variety_count = len(self._dataset)
        counts = np.bincount(self._score_cells, weights, variety_count * SCORES.size)
        counts = counts.reshape(variety_count, *SCORES.shape)
        # The prior is the highest score, which can only raise a p-value.
        counts = counts + _PRIOR_MATCHES * (np.arange(SCORES.shape[1]) == 0)
        shares = counts / counts.sum(axis=2, keepdims=True)
        is_score = SCORES[:, :, None] == np.arange(SCORE_COUNT)
        return np.einsum("vls,lsk->vlk", shares, is_score).astype(np.float32, order="C")
