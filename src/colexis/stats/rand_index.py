"""The adjusted Rand index, without scikit-learn's per-call validation overhead."""

import numpy as np


def compute_adjusted_rand_index(first: np.ndarray, second: np.ndarray) -> float:
    """Return the adjusted Rand index of the non-negative integer labels `first` and `second`."""
    joint_labels = first * (second.max() + 1) + second
    sizes = (np.bincount(labels) for labels in (joint_labels, first, second))
    joint, a, b = (int(size @ (size - 1)) for size in sizes)
    expected = a * b / (len(first) * (len(first) - 1))
    return 1.0 if joint == a == b else (joint - expected) / ((a + b) / 2 - expected)
