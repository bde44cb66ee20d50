"""Distances, circles and polygons on the globe. A point is a latitude and a longitude."""

import numpy as np

from colexis.catalog.coordinates import compute_distances_km, to_unit_vectors

_KM_PER_RADIAN = float(
    compute_distances_km(to_unit_vectors(0, 0), to_unit_vectors(0, np.degrees(1)))
)


def compute_distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the great-circle kilometres from each of `centres` (rows) to each of `points`."""
    return compute_distances_km(
        to_unit_vectors(*np.atleast_2d(centres).T), to_unit_vectors(*points.T).T
    )


def compute_circle_outline(latitude: float, longitude: float, radius_km: float) -> np.ndarray:
    """Return a closed ring of points at `radius_km` from (`latitude`, `longitude`)."""
    bearing, arc = np.linspace(0, 2 * np.pi, 73), radius_km / _KM_PER_RADIAN
    centre = np.radians(latitude)
    sin_latitude = np.sin(centre) * np.cos(arc) + np.cos(centre) * np.sin(arc) * np.cos(bearing)
    longitude_offset = np.arctan2(
        np.sin(bearing) * np.sin(arc) * np.cos(centre), np.cos(arc) - np.sin(centre) * sin_latitude
    )
    return np.column_stack(
        [np.degrees(np.arcsin(sin_latitude)), longitude + np.degrees(longitude_offset)]
    )


def unwrap_ring(ring: np.ndarray) -> np.ndarray:
    """Close `ring`, and make its longitudes continuous across the antimeridian.

    Each edge takes the shorter direction, unless the ring has a longitude beyond 180°, has an
    edge that spans 360°, or encloses a pole.
    """
    closed_ring = np.vstack([ring, ring[:1]])
    longitudes = closed_ring[:, 1]
    is_explicit = (np.abs(longitudes) > 180).any() or (np.abs(np.diff(longitudes)) == 360).any()
    continuous = np.unwrap(longitudes, period=360)
    if not is_explicit and abs(continuous[-1] - continuous[0]) < 180:
        closed_ring[:, 1] = continuous
    return closed_ring


def is_inside_ring(points: np.ndarray, ring: np.ndarray) -> np.ndarray:
    """Return which `points` lie within `ring`, whose edges are straight in plate carrée."""
    closed_ring = unwrap_ring(ring)
    west = closed_ring[:, 1].min()
    order = np.argsort(points[:, 0])
    latitude, longitude = points[order, 0], west + (points[order, 1] - west) % 360
    # Sorted by latitude, the points that an edge can cross are one slice.
    offsets = np.searchsorted(latitude, closed_ring[:, 0])
    crossing_parity = np.zeros(len(points), bool)
    for i in np.flatnonzero(np.diff(offsets)):
        (lat1, lon1), (lat2, lon2) = closed_ring[i], closed_ring[i + 1]
        band = slice(*sorted(offsets[i : i + 2]))
        crossing_parity[band] ^= longitude[band] < lon1 + (latitude[band] - lat1) * (
            lon2 - lon1
        ) / (lat2 - lat1)
    inside = np.empty_like(crossing_parity)
    inside[order] = crossing_parity
    return inside
