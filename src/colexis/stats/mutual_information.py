"""Adjusted mutual information, without scikit-learn's import and per-call overhead."""

import numpy as np


def compute_adjusted_mutual_information(first: np.ndarray, second: np.ndarray) -> float:
    """Return the AMI of the integer label arrays `first` and `second`, by their mean entropy."""
    size, joint_labels = len(first), first * (second.max() + 1) + second
    joint, a, b = (np.unique_counts(labels).counts for labels in (joint_labels, first, second))
    if len(joint) == len(a) == len(b):
        return 1.0
    joint_entropy, *entropies = (-(n / size) @ np.log(n / size) for n in (joint, a, b))
    expected = _compute_expected_information(a, b, size)
    return float((sum(entropies) - joint_entropy - expected) / (np.mean(entropies) - expected))


def _compute_expected_information(first: np.ndarray, second: np.ndarray, size: int) -> float:
    """Return the mean mutual information of random partitions with these cluster sizes."""
    first_sizes, second_sizes = np.unique_counts(first), np.unique_counts(second)
    overlaps = np.arange(1, min(first.max(), second.max()) + 1)
    a, b, n = np.meshgrid(first_sizes.values, second_sizes.values, overlaps, indexing="ij")
    weights = np.broadcast_to(np.outer(first_sizes.counts, second_sizes.counts)[..., None], n.shape)
    is_possible = (n <= np.minimum(a, b)) & (n >= a + b - size)
    a, b, n, weights = (values[is_possible] for values in (a, b, n, weights))
    log_factorials = np.concatenate([[0], np.cumsum(np.log(np.arange(1, size + 1)))])
    # The size of two clusters' intersection is hypergeometric.
    log_probabilities = (
        log_factorials[[a, b, size - a, size - b]].sum(axis=0)
        - log_factorials[[n, a - n, b - n, size - a - b + n]].sum(axis=0)
        - log_factorials[size]
    )
    return float(weights @ (np.exp(log_probabilities) * n / size * np.log(size * n / (a * b))))
