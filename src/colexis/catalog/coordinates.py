"""Great-circle distances and detection of location outliers."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

MACROAREAS = ("Africa", "Australia", "Eurasia", "North America", "Papunesia", "South America")

_EARTH_RADIUS_KM = 6371.0
# An outlier is farther from its dataset's centre than both `_OUTLIER_MIN_KM` and
# `_OUTLIER_RADIUS_FACTOR` times the 75th percentile of the distances to that centre.
_OUTLIER_MIN_KM = 3000.0
_OUTLIER_RADIUS_FACTOR = 3.0
# Datasets with fewer located varieties are not checked.
_MIN_LOCATED_VARIETIES = 5


def to_unit_vectors(latitude: ArrayLike, longitude: ArrayLike) -> NDArray[np.float64]:
    """Convert `latitude` and `longitude` in degrees to 3D unit vectors."""
    phi = np.radians(np.asarray(latitude, dtype=float))
    theta = np.radians(np.asarray(longitude, dtype=float))
    return np.stack([np.cos(phi) * np.cos(theta), np.cos(phi) * np.sin(theta), np.sin(phi)], -1)


def compute_distances_km(
    points: NDArray[np.float64], point: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Return the great-circle distance from each unit vector in `points` to `point`."""
    return _convert_cosines_to_km(points @ point)


def compute_min_distance_km(points: NDArray[np.float64], point: NDArray[np.float64]) -> float:
    """Return the distance from `point` to the nearest of `points`, or NaN if none is known."""
    max_cosine = np.fmax.reduce(np.atleast_2d(points) @ point, initial=np.nan)
    return float(_convert_cosines_to_km(max_cosine))


def _convert_cosines_to_km(cosines: NDArray[np.float64]) -> NDArray[np.float64]:
    return _EARTH_RADIUS_KM * np.arccos(np.clip(cosines, -1, 1))


def find_location_outliers(varieties: pd.DataFrame) -> pd.Series:
    """Return a mask of the outliers among one dataset's `varieties`, from `LanguageTable.describe`.

    Both the source's and Glottolog's coordinates are checked: either can reveal a wrong Glottocode.
    """
    glottolog_coordinates = varieties["glottolog_latitude"], varieties["glottolog_longitude"]
    points = to_unit_vectors(varieties["latitude"], varieties["longitude"])
    located = points[np.isfinite(points).all(axis=1)]
    if len(located) < _MIN_LOCATED_VARIETIES:
        return pd.Series(False, index=varieties.index)
    # The medoid, because outliers would shift the mean.
    centre = min(located, key=lambda point: compute_distances_km(located, point).sum())
    radius = np.quantile(compute_distances_km(located, centre), 0.75)
    limit = max(_OUTLIER_MIN_KM, _OUTLIER_RADIUS_FACTOR * radius)
    distances = compute_distances_km(points, centre)
    glottolog_distances = compute_distances_km(to_unit_vectors(*glottolog_coordinates), centre)
    return pd.Series((distances > limit) | (glottolog_distances > limit), index=varieties.index)
