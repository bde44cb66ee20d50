"""Random fields on the globe, interpolated from independent values at the knots of a lattice.

The lattice is body-centred cubic and fills space, so it has no poles or seams. A point lies in one
tetrahedron and depends on its four knots only, which keeps the model's precision matrix sparse.
"""

import numpy as np

EARTH_RADIUS_KM = 6371.0
KNOTS_PER_POINT = 4
# The distance, in lattice units, at which the mean correlation of two points is 1/e.
_UNIT_RANGE = 0.64
_KEY_BASE = 2**20


def locate_knots(points: np.ndarray, range_km: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the keys and weights (each points × 4) of the knots around the unit vectors `points`.

    The weights have unit norm, so the field has the same variance everywhere. Its correlation
    falls to 1/e at `range_km`, on average over positions.
    """
    # The offset keeps the lattices of different ranges from sharing knots.
    scaled = points * (EARTH_RADIUS_KM * _UNIT_RANGE / range_km) + np.array([0.21, 0.47, 0.83])
    skewed = scaled + scaled.sum(axis=1, keepdims=True) / 3
    cells = np.floor(skewed)
    axes = np.argsort(cells - skewed, axis=1)
    fractions = np.take_along_axis(skewed - cells, axes, axis=1)
    weights = -np.diff(fractions, prepend=1, append=0, axis=1)
    strides = _KEY_BASE ** np.arange(3)
    keys = np.cumsum(np.column_stack([cells.astype(np.int64) @ strides, strides[axes]]), axis=1)
    return keys, weights / np.linalg.norm(weights, axis=1, keepdims=True)


def choose_ranges(points: np.ndarray) -> np.ndarray:
    """Return the local, regional and continental range in km for the unit vectors `points`.

    They are 200, 630 and 2,000 km, or proportionally less for a sample of smaller extent.
    """
    spread_km = EARTH_RADIUS_KM * np.sqrt(points.var(axis=0).sum()) if len(points) else 0
    return float(np.clip(spread_km, 50, 2000)) * 10 ** np.array([-1, -0.5, 0])
