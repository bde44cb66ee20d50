"""Spearman's correlation, its bootstrap interval, and a paired test of two methods."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000
#: Two pairs always have a correlation of 1 or -1.
MIN_PAIRS = 3
#: Item counts per batch of resamples, which bounds memory for any benchmark size.
_COUNTS_PER_BATCH = 500_000

type Float64Array = NDArray[np.float64]


class Estimate(NamedTuple):
    """A point estimate and its 95% confidence interval."""

    value: float
    low: float
    high: float


class Difference(NamedTuple):
    """The difference of two methods' scores, its 95% interval, and a two-sided p-value."""

    value: float
    low: float
    high: float
    p_value: float


def compute_spearman(human: ArrayLike, predicted: ArrayLike) -> float:
    """Return Spearman's ρ of `human` and `predicted`, omitting NaNs. NaN if it is undefined.

    >>> compute_spearman([1, 2, 3, 4], [0.1, 0.5, float("nan"), 0.3])
    0.5
    """
    both = np.array([human, predicted], float)
    return float(_correlate_ranks(both[0], both[1], np.ones((1, both.shape[1])))[0])


def estimate_spearman(
    tables: Sequence[pd.DataFrame], predictions: Sequence[ArrayLike], seed: int = 0
) -> Estimate:
    """Return the mean Spearman's ρ of `predictions` against the score columns of `tables`.

    Pairs with the same id are resampled together, since Multi-SimLex's languages share their items.
    """
    (means,) = _bootstrap_mean_spearman(tables, [predictions], seed)
    return _summarize_bootstrap(means)


def estimate_difference(
    tables: Sequence[pd.DataFrame],
    first: Sequence[ArrayLike],
    second: Sequence[ArrayLike],
    seed: int = 0,
) -> Difference:
    """Return the mean ρ of `first` minus that of `second`, on the pairs that both score."""
    common_tables = [
        table.assign(score=table["score"].mask(np.isnan(np.add(a, b))))
        for table, a, b in zip(tables, first, second, strict=True)
    ]
    first_means, second_means = _bootstrap_mean_spearman(common_tables, [first, second], seed)
    differences = first_means - second_means
    resampled = differences[1:][~np.isnan(differences[1:])]
    tail = (min((resampled <= 0).sum(), (resampled >= 0).sum()) + 1) / (len(resampled) + 1)
    p_value = float(min(2 * tail, 1)) if len(resampled) else np.nan
    return Difference(*_summarize_bootstrap(differences), p_value)


def _summarize_bootstrap(statistics: Float64Array) -> Estimate:
    resampled = statistics[1:][~np.isnan(statistics[1:])]
    if np.isnan(statistics[0]) or not len(resampled):
        return Estimate(float(statistics[0]), np.nan, np.nan)
    return Estimate(float(statistics[0]), *np.percentile(resampled, [2.5, 97.5]).tolist())


def _bootstrap_mean_spearman(
    tables: Sequence[pd.DataFrame], methods: Sequence[Sequence[ArrayLike]], seed: int
) -> Float64Array:
    """Return a row of mean ρ per method: column 0 is observed, and the others are resampled."""
    items = pd.Index(pd.concat([table["id"] for table in tables]).unique())
    means = np.zeros((len(methods), RESAMPLES + 1))
    if items.empty:
        return means * np.nan
    rng, batch_size = np.random.default_rng(seed), max(_COUNTS_PER_BATCH // len(items), 1)
    for start in range(0, RESAMPLES + 1, batch_size):
        draws = rng.integers(len(items), size=(min(batch_size, RESAMPLES + 1 - start), len(items)))
        counts = np.array([np.bincount(draw, minlength=len(items)) for draw in draws], float)
        if start == 0:
            counts[0] = 1
        for table, *predictions in zip(tables, *methods, strict=True):
            human = table["score"].to_numpy(float)
            weights = counts[:, items.get_indexer(table["id"])]
            for row, predicted in zip(means, predictions, strict=True):
                row[start : start + batch_size] += _correlate_ranks(human, predicted, weights)
    return means / len(tables)


def _correlate_ranks(
    human: Float64Array, predicted: ArrayLike, counts: Float64Array
) -> Float64Array:
    """Return Spearman's ρ for each row of `counts`, the pairs' multiplicities in a resample."""
    predicted = np.asarray(predicted)
    is_scored = ~np.isnan(human + predicted)
    if is_scored.sum() < MIN_PAIRS:
        return np.full(len(counts), np.nan)
    counts = np.ascontiguousarray(counts.T[is_scored])
    x, y = (_compute_centred_ranks(values[is_scored], counts) for values in (human, predicted))
    xy, xx, yy = (np.einsum("ij,ij,ij->j", counts, a, b) for a, b in [(x, y), (x, x), (y, y)])
    return xy / np.sqrt(np.where(xx * yy > 0, xx * yy, np.nan))


def _compute_centred_ranks(values: Float64Array, counts: Float64Array) -> Float64Array:
    """Return the mean-centred average ranks of `values` for each column of `counts`."""
    order = np.argsort(values)
    cumulative = np.zeros((len(values) + 1, counts.shape[1]))
    np.cumsum(counts[order], axis=0, out=cumulative[1:])
    first = np.searchsorted(values[order], values, "left")
    last = np.searchsorted(values[order], values, "right")
    return (cumulative[first] + cumulative[last] - cumulative[-1]) / 2
