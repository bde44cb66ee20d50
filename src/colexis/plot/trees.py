"""A family's tree, with the state of each language at its tip."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from colexis.catalog.tree import TreeNode
from colexis.errors import InputError
from colexis.plot.categories import assign_markers
from colexis.plot.figure import (
    LABEL_BACKGROUND,
    LEGEND_BELOW,
    PAGE_WIDTH,
    StyledFigure,
    create_figure,
)

MAX_TIPS = 1500
#: A larger tree is drawn as a circle, without the languages' names.
MAX_LABELLED_TIPS = 90
_ROW_HEIGHT = 0.135


@dataclass
class _Clade:
    name: str | None = None
    children: dict[object, _Clade] = field(default_factory=dict)
    #: The row of `languages`, for a tip.
    row: int | None = None
    #: The number of branchings between this node and its furthest tip.
    height: int = 0
    tip_count: int = 1
    position: float = 0.0


def draw_tree(
    languages: pd.DataFrame, lineages: Sequence[Sequence[TreeNode]], title: str, caption: str
) -> StyledFigure:
    """Draw the cladogram of `languages` (name, category, forms), whose ancestors are `lineages`."""
    if not 0 < len(languages) <= MAX_TIPS:
        raise InputError(
            f"A tree has 1 to {MAX_TIPS:,} languages with data, not {len(languages):,}. "
            "Select a family, as in `within='family:Uralic'`."
        )
    root = _Clade()
    for row, lineage in enumerate(lineages):
        clade = root
        for node in lineage[:-1]:
            clade = clade.children.setdefault(node.id, _Clade(node.name))
        clade.children[row] = _Clade(row=row)
    clades = _arrange_clades(root, [])
    tips = [clade for clade in clades if clade.row is not None]
    # Unrelated families get no common ancestor.
    branches = [clade for clade in clades if clade.children and clade is not root]
    categories, markers = assign_markers(languages["category"].iloc[[tip.row for tip in tips]])
    is_circular = len(tips) > MAX_LABELLED_TIPS
    depth = max(root.height, 1)

    def to_points(heights: ArrayLike, positions: ArrayLike) -> np.ndarray:
        x, y = np.broadcast_arrays(1 - np.divide(heights, depth), np.asarray(positions, float))
        if not is_circular:
            return np.stack([x, -y], axis=-1)
        angle = 2 * np.pi * y / (len(tips) + 1)
        return x[..., None] * np.stack([np.sin(angle), np.cos(angle)], axis=-1)

    lines = []
    for clade in branches:
        children = list(clade.children.values())
        span = np.linspace(children[0].position, children[-1].position, 40 if is_circular else 2)
        lines.append(to_points(clade.height, span))
        lines += [to_points([clade.height, child.height], child.position) for child in children]

    height = PAGE_WIDTH + 0.6 if is_circular else 1.4 + _ROW_HEIGHT * len(tips)
    with create_figure(PAGE_WIDTH, height, title, caption) as figure:
        axes = figure.add_subplot(aspect=1 if is_circular else "auto")
        axes.add_collection(LineCollection(lines, colors="#777", linewidths=0.5))
        points = to_points(0, [tip.position for tip in tips])
        size = np.clip(9000 / len(tips), 7, 34)
        for name, marker in markers.items():
            x, y = points[categories.eq(name).to_numpy(bool)].T
            axes.scatter(x, y, size, label=f"{name} ({len(x)})", linewidths=0.5, **marker)
        for clade in _select_labelled_clades(branches, len(tips), is_circular):
            x, y = to_points(clade.height, clade.position)
            label = axes.text(x, y, f"{clade.name} ", size=6, bbox=LABEL_BACKGROUND, zorder=9)
            label.set(horizontalalignment="center" if is_circular else "right", va="bottom")
        if not is_circular:
            for tip, (x, y) in zip(tips, points, strict=True):
                name, forms = languages[["name", "forms"]].iloc[tip.row]
                axes.text(
                    x + 0.03, y, name if len(name) <= 26 else f"{name:.25}…", size=7, va="center"
                )
                axes.text(x + 0.6, y, f"{forms:.42}", size=7, va="center", color="#444")
            axes.set(xlim=(-0.15, 2.15), ylim=(-len(tips), 1))
        axes.set_axis_off()
        axes.legend(ncols=3, **LEGEND_BELOW)
    return figure


def _arrange_clades(clade: _Clade, clades: list[_Clade]) -> list[_Clade]:
    """Remove the nodes with one child, position the others, and append them to `clades`."""
    for key, child in clade.children.items():
        while len(child.children) == 1:
            [child] = child.children.values()
        clade.children[key] = child
        _arrange_clades(child, clades)
    if children := list(clade.children.values()):
        clade.height = 1 + max(child.height for child in children)
        clade.tip_count = sum(child.tip_count for child in children)
        clade.position = (children[0].position + children[-1].position) / 2
    else:
        clade.position = sum(other.row is not None for other in clades)
    clades.append(clade)
    return clades


def _select_labelled_clades(
    clades: list[_Clade], tip_count: int, is_circular: bool
) -> list[_Clade]:
    """Return the large named subgroups, omitting any whose label would touch a larger one's."""
    min_size, min_distance = (tip_count / 25, tip_count / 22) if is_circular else (3, 1)
    selected: list[_Clade] = []
    for clade in sorted(clades, key=lambda clade: -clade.tip_count):
        is_clear = all(abs(clade.position - other.position) >= min_distance for other in selected)
        if clade.name and clade.tip_count >= min_size and is_clear:
            selected.append(clade)
    return selected
