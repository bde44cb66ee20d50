"""Control of the false-discovery rate. Importing scipy.stats for it would slow every search."""

import numpy as np


def compute_q_values(p_values: np.ndarray, test_count: int | None = None) -> np.ndarray:
    """Return Benjamini-Hochberg q-values. Tests up to `test_count` not in `p_values` have p = 1."""
    order = np.argsort(p_values)[::-1]
    scaled = p_values[order] * (test_count or len(order)) / np.arange(len(order), 0, -1)
    return np.clip(np.minimum.accumulate(scaled)[np.argsort(order)], p_values, 1)
