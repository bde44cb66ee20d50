"""95% confidence intervals for proportions. Sample sizes may be fractional."""

import numpy as np

_Z = 1.959963984540054


def compute_wilson_interval(share: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the bounds of Wilson's score interval for a `share` of `size` observations."""
    size = np.where(size > 0, size, np.nan)
    margin = _Z * np.sqrt(np.maximum(share * (1 - share), 0) / size + (_Z / (2 * size)) ** 2)
    centre, scale = share + _Z**2 / (2 * size), 1 + _Z**2 / size
    return np.maximum((centre - margin) / scale, 0), np.minimum((centre + margin) / scale, 1)


def compute_newcombe_interval(
    share1: np.ndarray, size1: np.ndarray, share2: np.ndarray, size2: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the bounds of Newcombe's interval for `share1 - share2`."""
    low1, high1 = compute_wilson_interval(share1, size1)
    low2, high2 = compute_wilson_interval(share2, size2)
    low = share1 - share2 - np.hypot(share1 - low1, high2 - share2)
    return low, share1 - share2 + np.hypot(high1 - share1, share2 - low2)
