"""The Mantel test of the correlation of two symmetric matrices."""

import numpy as np

from colexis.stats.threads import split_range

_BATCH_CELLS = 100_000


def run_mantel_test(
    similarities: np.ndarray, distances: np.ndarray, shuffles: int, seed: int
) -> tuple[float, float]:
    """Return Pearson's r, and the p-value of `similarities` falling as `distances` grow.

    Each of `shuffles` permutes the rows and columns of `distances` together. Null `similarities`
    are omitted. Both values are NaN if either matrix is constant on the remaining entries.
    """
    first, second = np.nonzero(np.triu(~np.isnan(similarities), 1))
    values = similarities[first, second]
    if len(values) < 3 or not (np.ptp(values) and np.ptp(distances[first, second])):
        return np.nan, np.nan
    values = (values - values.mean()) / values.std()
    rng, identity = np.random.default_rng(seed), np.arange(len(distances))
    orders = np.array([identity, *(rng.permutation(identity) for _ in range(shuffles))])
    correlations = np.empty(len(orders))
    for batch in split_range(len(orders), _BATCH_CELLS // len(values) + 1):
        permuted = distances[orders[batch][:, first], orders[batch][:, second]]
        deviations = permuted.std(axis=1)
        correlations[batch] = permuted @ values / len(values) / np.where(deviations, deviations, 1)
    return float(correlations[0]), float(np.mean(correlations <= correlations[0] + 1e-12))
