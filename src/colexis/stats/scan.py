"""The circular windows of the spatial scan statistic."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

#: A window contains one of these numbers of families, and has at most this radius.
FAMILIES_PER_WINDOW, MAX_RADIUS_KM = (8, 16, 32), 3000
#: The minimum distance between the centres of two windows, as a fraction of the radius.
_MIN_SEPARATION = 0.75


def generate_windows(
    points: np.ndarray,
    families: np.ndarray,
    metric: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> Iterator[tuple[np.ndarray, float, np.ndarray]]:
    """Yield the centre, the radius and the mask over `points` of overlapping circular windows.

    `families` labels each point. `metric(points, centres)` gives centres × points kilometres.
    """
    has_coordinates = np.isfinite(points).all(axis=1)
    if not has_coordinates.any():
        return
    centres = np.unique(points[has_coordinates].round(), axis=0)
    distances = metric(points, centres)
    by_family = pd.DataFrame(distances[:, has_coordinates].T).groupby(families[has_coordinates])
    family_distances = np.sort(by_family.min().to_numpy(), axis=0)
    for size in (size for size in FAMILIES_PER_WINDOW if size < len(family_distances)):
        radii = (family_distances[size - 1] // 10 + 1) * 10
        is_candidate = radii <= MAX_RADIUS_KM
        # Smaller windows come first, and each suppresses the centres close to its own.
        for i in np.argsort(radii, kind="stable"):
            if is_candidate[i]:
                is_candidate &= metric(centres, centres[i])[0] > _MIN_SEPARATION * radii
                yield centres[i], radii[i], distances[i] <= radii[i]
