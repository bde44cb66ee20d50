"""The exact distribution of a sum of integer scores drawn without replacement.

A distribution is an array whose entry at index s is the probability of the sum s.
"""

from math import exp, lgamma

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def convolve_stratum(distribution: np.ndarray, scores: np.ndarray, draw_count: int) -> np.ndarray:
    """Convolve `distribution` with that of the sum of `draw_count` of the `scores`."""
    stratum_distribution = _compute_sum_distribution(scores, draw_count)
    convolution = np.zeros(len(distribution) + len(stratum_distribution) - 1)
    for s in range(len(stratum_distribution)):
        if stratum_distribution[s] > 0:
            for t in range(len(distribution)):
                convolution[s + t] += stratum_distribution[s] * distribution[t]
    return convolution


@njit(cache=True, nogil=True)
def compute_max_sum_probability(scores: np.ndarray, draw_count: int) -> float:
    """Return the probability that `draw_count` of the `scores` have the largest possible sum."""
    histogram = np.zeros(scores.max() + 1, np.int64)
    for score in scores:
        histogram[score] += 1
    score, remaining_draws = len(histogram) - 1, draw_count
    while histogram[score] < remaining_draws:
        remaining_draws -= histogram[score]
        score -= 1
    log_count = _log_binomial(histogram[score], remaining_draws)
    return exp(log_count - _log_binomial(len(scores), draw_count))


@njit(cache=True, nogil=True)
def _compute_sum_distribution(scores: np.ndarray, draw_count: int) -> np.ndarray:
    # Most scores are zero or the maximum. Dynamic programming covers only the intermediate
    # ones; the remaining draws follow a hypergeometric distribution.
    max_score, max_count, zero_count, max_sum = 0, 0, 0, 0
    for score in scores:
        max_score = max(max_score, score)
    for score in scores:
        zero_count += score == 0
        max_count += score == max_score > 0
        max_sum += score if score < max_score else 0
    max_draws = min(draw_count, len(scores) - zero_count - max_count)
    max_sum = min(max_sum, max_draws * max_score)
    probability = np.zeros((max_draws + 1, max_sum + 1))  # [j, s]: j draws that sum to s
    probability[0, 0] = 1.0
    remaining_count, running_sum = len(scores), 0
    for score in scores:
        if 0 < score < max_score:
            for j in range(min(max_draws, len(scores) - remaining_count), -1, -1):
                draw_probability = (draw_count - j) / remaining_count
                for s in range(min(running_sum, j * max_score, max_sum) + 1):
                    if probability[j, s] > 0 and j < draw_count:
                        probability[j + 1, s + score] += probability[j, s] * draw_probability
                        probability[j, s] *= 1 - draw_probability
            remaining_count -= 1
            running_sum += score
    distribution = np.zeros(min(max_sum + max_count * max_score, draw_count * max_score) + 1)
    for j in range(max_draws + 1):
        remaining_draws = draw_count - j
        for k in range(max(0, remaining_draws - zero_count), min(remaining_draws, max_count) + 1):
            log_count = _log_binomial(max_count, k) + _log_binomial(zero_count, remaining_draws - k)
            weight = exp(log_count - _log_binomial(remaining_count, remaining_draws))
            for s in range(min(max_sum, j * max_score) + 1):
                distribution[s + k * max_score] += probability[j, s] * weight
    return distribution


@njit(cache=True, nogil=True)
def _log_binomial(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
