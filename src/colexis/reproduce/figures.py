"""Rank heatmaps and line charts, rendered with Matplotlib as reproducible SVG."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, product
from typing import TYPE_CHECKING

import numpy as np
from scipy.stats import rankdata

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def compute_rank_histogram(human: np.ndarray, computed: np.ndarray) -> np.ndarray:
    """Return the fraction of pairs in each decile of `human` (rows) and `computed` (columns)."""
    return _compute_decile_weights(human).T @ _compute_decile_weights(computed) / len(human)


def _compute_decile_weights(scores: np.ndarray) -> np.ndarray:
    """Return each score's weight in each decile. Ties are spread over the ranks they span."""
    lower, upper = rankdata(scores, "min")[:, None] - 1, rankdata(scores, "max")[:, None]
    return np.diff(np.linspace(0, len(scores), 11).clip(lower, upper)) / (upper - lower)


def render_heatmaps(panels: Mapping[str, Mapping[str, np.ndarray]]) -> str:
    """Render `panels`, rank histograms by row label and column title, on one colour scale."""
    titles = list(dict.fromkeys(title for row in panels.values() for title in row))
    maximum = max(histogram.max() for row in panels.values() for histogram in row.values())

    def draw_panels(figure: Figure) -> None:
        grid = figure.add_gridspec(len(panels), len(titles))
        for row_index, (label, row) in enumerate(panels.items()):
            for index, (title, histogram) in enumerate(row.items()):
                axes = figure.add_subplot(grid[row_index, titles.index(title)])
                mesh = axes.pcolormesh(100 * histogram.T, vmin=0, vmax=100 * maximum)
                axes.set(aspect=1, xticks=[], yticks=[], xlabel="human rank →")
                axes.set_title(title, fontsize=9, fontweight="bold")
                axes.set_ylabel("" if index else f"{label}\ncomputed rank →")
        figure.colorbar(mesh, ax=figure.axes, label="% of pairs", aspect=12 * len(panels))

    return _render_svg(draw_panels, 1.6 * len(titles) + 1.1, 1.95 * len(panels))


def render_line_chart(
    ticks: Sequence[str], series: Mapping[str, Sequence[float]], x_label: str, y_label: str
) -> str:
    """Render a line per entry of `series` over evenly spaced `ticks`. The first line is bold."""

    def draw_lines(figure: Figure) -> None:
        from colexis.plot.figure import COLOURS

        axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
        (label, values), *others = series.items()
        axes.plot(ticks, values, "o-", color="black", linewidth=2.5, label=label, zorder=3)
        styles = cycle(product((".-", ".--", ".:"), COLOURS))
        for (label, values), (style, colour) in zip(others, styles, strict=False):
            axes.plot(ticks, values, style, color=colour, label=label)
        axes.grid(axis="y", color="#ddd")
        figure.legend(loc="outside right upper", frameon=False)

    return _render_svg(draw_lines, 7, max(3.4, 0.2 * len(series)))


def render_scatter_plots(ratings: np.ndarray, panels: Mapping[str, np.ndarray]) -> str:
    """Plot the similarities in each of `panels` against `ratings`, with their decile medians."""

    def draw_panels(figure: Figure) -> None:
        from colexis.plot.figure import COLOURS

        all_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        all_axes[0].set_ylabel("cosine similarity")
        for axes, (title, similarities) in zip(all_axes, panels.items(), strict=True):
            points = np.column_stack([ratings, similarities])[np.isfinite(similarities)]
            points = points[np.argsort(points[:, 0], kind="stable")]
            axes.plot(*points.T, ".", color=COLOURS[0], alpha=0.35, markeredgewidth=0)
            deciles = np.array_split(points, min(10, len(points)))
            axes.plot(*np.transpose([np.median(rows, 0) for rows in deciles]), color=COLOURS[1])
            axes.set(title=title, xlabel="human rating")
            axes.spines[["top", "right"]].set_visible(False)

    return _render_svg(draw_panels, min(4.8 * len(panels), 10), 3)


def _render_svg(draw: Callable[[Figure], None], width: float, height: float) -> str:
    """Return the SVG of a figure of `width` × `height` inches."""
    from colexis.plot.figure import create_figure

    with create_figure(width, height) as figure:
        draw(figure)
    return figure.serialize("svg").decode()
