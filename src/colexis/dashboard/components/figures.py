"""Interactive networks and maps, and the export of figures through `Project.plot`."""

import threading
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from colexis.dashboard.components import bridge, table
from colexis.dashboard.context import PageContext
from colexis.plot.layout import compute_positions

type Element = dict[str, Any]

#: In pixels. A figure of this height fits a laptop screen below its controls.
HEIGHT = 480
CHANCE_LABEL = "Include links that chance explains"
_EXPORT_FORMATS = ("svg", "pdf", "png")
#: Matplotlib's style is global, so sessions draw one at a time.
_plot_lock = threading.Lock()


def render_downloads(
    context: PageContext, name: str, what: str, concepts: Sequence[str], **options: Any
) -> None:
    """Render buttons that download `Project.plot(what, ...)` with `options` and the filters."""
    project, options = context.project, {**context.filter_options, **options}

    def serialize_figure(format: str) -> bytes:
        with _plot_lock:
            return project.plot(what, None, *concepts, **options).serialize(format)

    table.render_downloads(name, {f: partial(serialize_figure, f) for f in _EXPORT_FORMATS})


def render_network(
    key: str, name: str, nodes: list[Element], edges: list[Element], **options: Any
) -> None:
    """Render a network, identified by `name`. assets/network.js documents the fields."""
    data = {"name": name, "nodes": nodes, "edges": edges, "height": HEIGHT, **options}
    bridge.mount_component("network", f"network-{key}", data)


def compute_layout(
    ids: Sequence[str], edges: Iterable[tuple[str, str, float]]
) -> dict[str, Element]:
    """Return x and y for each of `ids`. `edges` are (source, target, preferred length)."""
    points = compute_positions(ids, edges)
    return {id: {"x": x, "y": y} for id, (x, y) in zip(ids, points.round(3).tolist(), strict=True)}


def serialize_points(rows: pd.DataFrame, group: str, tooltip_columns: Sequence[str]) -> str:
    """Serialize the `rows` that have coordinates for `render_map`, grouped by column `group`."""
    rows = rows.dropna(subset=["latitude", "longitude"]).round({"latitude": 2, "longitude": 2})
    columns = ["latitude", "longitude", group, "language", "name", *tooltip_columns]
    return table.serialize_rows(rows[columns])


def serialize_surface(grid: pd.DataFrame) -> dict[str, Any]:
    """Serialize the rows of `Project.surface` as a raster for `render_map`."""
    latitudes, longitudes = (np.unique(grid[name]) for name in ("latitude", "longitude"))
    step, maximum = latitudes[1] - latitudes[0], grid["probability"].max()
    # The grid may cross the antimeridian, and then starts after its widest gap.
    west = longitudes[np.diff(longitudes, prepend=longitudes[-1] - 360).argmax()]
    rows = np.rint((latitudes[-1] - grid["latitude"]) / step).astype(int)
    columns = np.rint((grid["longitude"] - west) % 360 / step).astype(int)
    levels = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    levels[rows, columns] = np.rint(255 * grid["probability"].fillna(0) / maximum)
    return {
        "levels": b64encode(levels.tobytes()).decode(),
        "rows": levels.shape[0],
        "columns": levels.shape[1],
        "north": latitudes[-1] + step / 2,
        "west": west - step / 2,
        "step": step,
        "maximum": maximum,
    }


def render_map(
    key: str,
    title: str,
    points_json: str,
    groups: Mapping[str, str],
    tooltip_labels: Sequence[str],
    outlines: Sequence[np.ndarray] = (),
    **options: Any,
) -> None:
    """Render a map. `groups` maps each group to a marker. assets/map.js documents `options`."""
    rings = [ring.round(2) for ring in outlines]
    data = {"title": title, "groups": groups, "labels": tooltip_labels, "rings": rings}
    bridge.mount_component("map", f"map-{key}", {**data, "height": HEIGHT, **options}, points_json)
