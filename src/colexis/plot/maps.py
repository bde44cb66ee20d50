"""Maps in the Equal Earth projection, centred on their languages."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Polygon

from colexis.errors import InputError
from colexis.plot.categories import assign_markers
from colexis.plot.figure import LEGEND_BELOW, PAGE_WIDTH, StyledFigure, create_figure

#: The central meridian of a world map, which then splits the Atlantic and no continent.
_WORLD_MERIDIAN = 150.0
_MIN_EXTENT = 0.12


class MapFrame:
    """The projection and extent that show the points at `latitudes` and `longitudes`."""

    def __init__(self, latitudes: np.ndarray, longitudes: np.ndarray) -> None:
        if not len(latitudes):
            raise InputError("No selected language with data has coordinates, so there is no map.")
        ordered = np.sort(longitudes % 360)
        gaps = np.diff(ordered, append=ordered[0] + 360)
        opposite = ordered[gaps.argmax()] + gaps.max() / 2 + 180
        self.meridian = float(opposite) if gaps.max() > 90 else _WORLD_MERIDIAN
        points = self.project(latitudes, self.wrap(longitudes))
        padding = np.maximum(0.06 * np.ptp(points, axis=0).max(), _MIN_EXTENT / 2)
        self.low, self.high = points.min(axis=0) - padding, points.max(axis=0) + padding
        self.high[1] = min(self.high[1], self.project(np.array(90), np.array(0))[1] + 0.01)
        width, height = self.high - self.low
        widening = max(0, 1.1 * height - width) / 2
        self.low[0], self.high[0] = self.low[0] - widening, self.high[0] + widening
        self.aspect_ratio = height / (width + 2 * widening)

    def wrap(self, longitudes: np.ndarray) -> np.ndarray:
        """Return `longitudes` as degrees east of the central meridian, from -180 to 180."""
        return (longitudes - self.meridian + 180) % 360 - 180

    @staticmethod
    def project(latitudes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Return x and y (Šavrič, Patterson and Jenny 2018) for degrees north and east."""
        theta = np.arcsin(np.sqrt(3) / 2 * np.sin(np.radians(latitudes)))
        y = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
        x = 2 / np.sqrt(3) * np.radians(offsets) * np.cos(theta) / y.deriv()(theta)
        return np.stack([x, y(theta)], axis=-1)

    def project_rings(self, rings: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Project the visible `rings` of latitude and longitude, twice if one crosses the edge."""
        projected = []
        for ring in rings:
            offsets = np.unwrap(self.wrap(ring[:, 1]), period=360)
            for shifted in (offsets - 360, offsets, offsets + 360):
                if shifted.min() < 180 and shifted.max() > -180:
                    projected.append(self.project(ring[:, 0], shifted))
        return [
            p for p in projected if (p.max(0) > self.low).all() and (p.min(0) < self.high).all()
        ]

    def draw_base(self, axes: Axes, outlines: Sequence[np.ndarray]) -> None:
        """Draw the sea, the land and the `outlines` of areas."""
        latitudes = np.linspace(-90, 90, 91)
        edge = self.project(np.r_[latitudes, latitudes[::-1]], np.repeat([-180, 180], 91))
        globe = axes.add_patch(Polygon(edge, facecolor="#f3f7fa", edgecolor="#bbb", linewidth=0.4))
        land, coasts = map(self.project_rings, _load_land())
        layers = [
            PolyCollection(land, facecolor="#e4e2dc", edgecolor="none", zorder=1),
            LineCollection(coasts, colors="#999", linewidths=0.25, zorder=2),
            PolyCollection(self.project_rings(outlines), facecolor="none", edgecolor="k", zorder=2),
        ]
        layers[-1].set(linewidth=0.7, linestyle="--")
        for layer in layers:
            axes.add_collection(layer).set_clip_path(globe)
        axes.set(xlim=(self.low[0], self.high[0]), ylim=(self.low[1], self.high[1]), aspect=1)
        axes.set_axis_off()


def draw_map(
    languages: pd.DataFrame,
    title: str,
    caption: str,
    outlines: Sequence[np.ndarray] = (),
    surface: pd.DataFrame | None = None,
) -> StyledFigure:
    """Draw `languages` (latitude, longitude, category), over the model's `surface` if given.

    `surface` is a regular grid of latitude, longitude and probability. The legend counts every
    language, with or without coordinates.
    """
    categories, markers = assign_markers(languages["category"])
    located = languages.assign(category=categories).dropna(subset=["latitude", "longitude"])
    latitudes, longitudes = located[["latitude", "longitude"]].to_numpy(float).T
    frame = MapFrame(latitudes, longitudes)
    if unlocated_count := len(languages) - len(located):
        caption += f" Counted but not drawn, for lack of coordinates: {unlocated_count}."
    legend_columns = 2 if max(map(len, markers)) > 18 else min(len(markers), 4)
    legend_height = 0.17 * -(-len(markers) // legend_columns)
    height = min(PAGE_WIDTH * frame.aspect_ratio, 6) + 0.75 + legend_height
    with create_figure(PAGE_WIDTH, height, title, caption) as figure:
        axes = figure.add_subplot()
        frame.draw_base(axes, outlines)
        points = frame.project(latitudes, frame.wrap(longitudes))
        size = np.clip(900 / np.sqrt(len(points)) / 3, 7, 36) * (1 if surface is None else 0.5)
        for name, marker in markers.items():
            scale = 0.6 if marker["facecolor"] == "white" else max(1.3, 15 / size)
            x, y = points[located["category"].eq(name).to_numpy(bool)].T
            label = f"{name} ({categories.eq(name).sum():,})"
            axes.scatter(x, y, size * scale, label=label, linewidths=0.4, **marker)
        if surface is not None:
            _draw_surface(axes, frame, surface)
        axes.legend(ncols=legend_columns, markerscale=np.sqrt(24 / size), **LEGEND_BELOW)
    return figure


def _draw_surface(axes: Axes, frame: MapFrame, surface: pd.DataFrame) -> None:
    surface = surface.assign(offset=frame.wrap(surface["longitude"].to_numpy()).round(6))
    grid = surface.pivot_table("probability", "latitude", "offset", dropna=False)
    points = frame.project(*np.meshgrid(grid.index, grid.columns, indexing="ij"))
    bands = axes.contourf(
        points[..., 0], points[..., 1], grid.to_numpy(), 9, cmap="Purples", alpha=0.85, zorder=1.5
    )
    axes.figure.colorbar(bands, ax=axes, label="probability from location", shrink=0.6, pad=0.01)


@cache
def _load_land() -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return the rings of land and the lines of its coasts, as latitudes and longitudes."""
    land = json.loads(files("colexis.geography").joinpath("land.json").read_bytes())
    rings = (np.reshape(deltas, (-1, 2)).cumsum(axis=0) for deltas in land["rings"])
    polygons = [ring[:, ::-1] / land["steps"] for ring in rings]
    coasts = []
    for polygon in polygons:
        # The source cuts land at the 180th meridian, and those edges are not coasts.
        is_on_cut = abs(polygon[:, 1]) == 180
        coasts += np.split(polygon, np.flatnonzero(is_on_cut[:-1] & is_on_cut[1:]) + 1)
    return polygons, coasts
