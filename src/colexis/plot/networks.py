"""Colexification networks and semantic maps."""

from html import escape
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from colexis.plot.figure import (
    COLOURS,
    GREY,
    LABEL_BACKGROUND,
    LEGEND_BELOW,
    PAGE_WIDTH,
    StyledFigure,
    create_figure,
)
from colexis.plot.layout import compute_positions, separate_labels
from colexis.typology.analyses.semantic_map import (
    SemanticMap,
    compute_outline,
    compute_packed_layout,
)

_EDGE_COLOUR = "#b5b5b5"
_MAX_LABEL_FORMS = 2
#: The approximate width of a character, and the height of a node with its label, in inches.
_CHARACTER_WIDTH, _NODE_HEIGHT = 0.068, 0.3
#: A larger network has its components laid out separately, with edges of this many inches.
_MAX_SMALL_NETWORK_SIZE, _EDGE_LENGTH = 40, 0.55
#: pyvis's own template loads Bootstrap from the network.
_PAGE_TEMPLATE = """<!doctype html>
<meta charset="utf-8"><title>{{ title|e }}</title><link rel="icon" href="data:,">
<body style="font: 14px system-ui, sans-serif; background: white; color: black">
<h3>{{ title|e }}</h3><div id="network" style="height: 78vh"></div><p>{{ caption|e }}</p>
<script>{% include "lib/vis-9.1.2/vis-network.min.js" %}</script>
<script>const network = new vis.Network(document.getElementById("network"),
  {nodes: {{ nodes|tojson }}, edges: {{ edges|tojson }}},
  {physics: false, edges: {smooth: false}});</script>
"""


class NetworkPage:
    """A self-contained, interactive page, which shows itself in a notebook."""

    def __init__(self, html: str) -> None:
        self.html = html

    def serialize(self, format: str) -> bytes:
        return self.html.encode()

    def _repr_html_(self) -> str:
        size = 'width="100%" height="640" style="border: 0"'
        return f'<iframe sandbox="allow-scripts" {size} srcdoc="{escape(self.html)}"></iframe>'


def draw_network(
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    title: str,
    caption: str,
    directed: bool = False,
    unit: str = "family",
) -> StyledFigure:
    """Draw `nodes` (synset, label, community) and `edges` (source, target, families).

    `unit` is what the column `families` counts: "family" or "language".
    """
    points = _arrange_nodes(nodes, edges)
    width, height = np.maximum(np.ptp(points, axis=0) + np.array([1.2, 1.5]), [4.5, 2.5])
    with create_figure(width, height, title, caption) as figure:
        axes = figure.add_subplot()
        positions = dict(zip(nodes["synset"], points, strict=True))
        _draw_edges(axes, positions, edges, edges["families"].to_numpy(), directed, unit)
        _draw_nodes(axes, points, nodes["label"], _assign_colours(nodes), size=70)
    return figure


def render_network_page(
    nodes: pd.DataFrame, edges: pd.DataFrame, title: str, caption: str, directed: bool = False
) -> NetworkPage:
    """Return the network of `draw_network` as a pyvis page."""
    from pyvis.network import Network

    network = Network(directed=directed)
    pixels = (_arrange_nodes(nodes, edges) * [130, -130]).round().tolist()
    for node, colour, (x, y) in zip(
        nodes.itertuples(), _assign_colours(nodes), pixels, strict=True
    ):
        network.add_node(node.synset, node.label, color=colour, size=9, x=x, y=y, title=node.synset)
    widths = 1.4 * _compute_line_widths(edges["families"].to_numpy())
    for edge, width in zip(edges.itertuples(), widths.tolist(), strict=True):
        tooltip = f"{edge.families} families"
        network.add_edge(edge.source, edge.target, width=width, title=tooltip, color=_EDGE_COLOUR)
    template = network.templateEnv.from_string(_PAGE_TEMPLATE)
    return NetworkPage(
        template.render(title=title, caption=caption, nodes=network.nodes, edges=network.edges)
    )


def draw_semantic_map(semantic_map: SemanticMap, title: str, caption: str) -> StyledFigure:
    """Draw `semantic_map`: a link's width shows its families, and each word is an outline."""
    is_large = len(semantic_map.nodes) > _MAX_SMALL_NETWORK_SIZE
    nodes, edges, words = _spread_semantic_map(semantic_map) if is_large else semantic_map
    points = nodes[["x", "y"]].to_numpy()
    width = np.clip(1.5 * np.sqrt(len(nodes)) + 1.5, 4.5, 2 * PAGE_WIDTH)
    x_range, y_range = np.ptp(points, axis=0) + 0.2 if len(points) else (1, 1)
    height = np.clip(width * y_range / x_range, 1.5, 1.2 * width) + 0.9
    if is_large:
        width, height = 1.2 * x_range, 1.2 * y_range + 0.9
    with create_figure(width, height, title, caption) as figure:
        axes = figure.add_subplot(aspect=1)
        positions = dict(zip(nodes["synset"], points, strict=True))
        _draw_edges(axes, positions, edges, edges["colexifying_families"].to_numpy())
        for index, word in enumerate(words.to_dict("records")):
            colour, ring = COLOURS[index % len(COLOURS)], np.column_stack([word["x"], word["y"]])
            axes.fill(*ring.T, facecolor=f"{colour}1a", edgecolor=colour, linewidth=0.8)
            x, y = np.mean([positions[synset] for synset in word["synsets"]], axis=0)
            y = ring[:, 1].max() if is_large or len(word["synsets"]) == 1 else y
            label = ", ".join(word["forms"][:_MAX_LABEL_FORMS])
            axes.text(x, y, label, color=colour, ha="center", va="bottom", bbox=LABEL_BACKGROUND)
        _draw_nodes(axes, points, nodes["label"].str.upper(), ["#333"] * len(nodes), size=22)
    return figure


def _spread_semantic_map(semantic_map: SemanticMap) -> SemanticMap:
    """Lay out a large map in inches, with each word's concepts together and labels apart.

    Words of one concept are omitted, since their labels would hide the map.
    """
    nodes, edges, words = semantic_map
    words = words[words["synsets"].map(len) > 1]
    pairs = {*zip(edges["source"], edges["target"], strict=True)}
    pairs |= {pair for synsets in words["synsets"] for pair in pairwise(synsets)}
    points = _arrange_nodes(nodes, pd.DataFrame(sorted(pairs), columns=["source", "target"]))
    ids = pd.Index(nodes["synset"])
    rings = [
        compute_outline(points[ids.get_indexer(synsets)], _EDGE_LENGTH)
        for synsets in words["synsets"]
    ]
    return SemanticMap(
        nodes.assign(x=points[:, 0], y=points[:, 1]),
        edges,
        words.assign(x=[ring[:, 0] for ring in rings], y=[ring[:, 1] for ring in rings]),
    )


def _arrange_nodes(nodes: pd.DataFrame, edges: pd.DataFrame) -> np.ndarray:
    """Return positions in inches. Strongly linked concepts are nearer, and no labels overlap."""
    if len(nodes) > _MAX_SMALL_NETWORK_SIZE:
        ends = [pd.Index(nodes["synset"]).get_indexer(edges[end]) for end in ("source", "target")]
        points, edge_length = compute_packed_layout(len(nodes), [*zip(*ends, strict=True)], 0)
        points *= _EDGE_LENGTH / edge_length
    else:
        lengths = 1 + 1 / np.sqrt(edges["families"].clip(lower=1))
        links = zip(edges["source"], edges["target"], lengths, strict=True)
        points = compute_positions(nodes["synset"].tolist(), links)
        width = min(1.3 * np.sqrt(len(nodes)), PAGE_WIDTH - 1.2)
        points *= np.array([width, 0.72 * width]) / max(np.ptp(points, axis=0).max(), 1e-9)
    label_widths = _CHARACTER_WIDTH * (nodes["label"].str.len().to_numpy() + 2)
    return separate_labels(points, np.column_stack([label_widths, [_NODE_HEIGHT] * len(nodes)]))


def _assign_colours(nodes: pd.DataFrame) -> list[str]:
    """Give the first communities a colour each. The others, and concepts in none, are grey."""
    return [COLOURS[n - 1] if 0 < n <= len(COLOURS) else GREY for n in nodes["community"]]


def _compute_line_widths(family_counts: np.ndarray) -> np.ndarray:
    return 0.3 + 4 * np.sqrt(family_counts / max(family_counts.max(initial=0), 10))


def _draw_edges(
    axes: Axes,
    positions: dict[str, np.ndarray],
    edges: pd.DataFrame,
    family_counts: np.ndarray,
    directed: bool = False,
    unit: str = "family",
) -> None:
    ends = zip(edges["source"], edges["target"], strict=True)
    segments = [(positions[source], positions[target]) for source, target in ends]
    widths = _compute_line_widths(family_counts)
    if directed:
        arrow: Any = {"arrowstyle": "-|>", "shrinkA": 6, "shrinkB": 7}
        for (start, end), width in zip(segments, widths, strict=True):
            patch = FancyArrowPatch(
                tuple(start), tuple(end), connectionstyle="arc3,rad=0.1", **arrow
            )
            patch.set(linewidth=width, color=_EDGE_COLOUR, mutation_scale=8 + 3 * width)
            axes.add_patch(patch)
    else:
        axes.add_collection(LineCollection(segments, linewidths=widths, colors=_EDGE_COLOUR))
    if len(edges):
        examples = np.unique(np.percentile(family_counts, [0, 75, 100], method="nearest"))
        lines = [Line2D([], [], lw=w, color=_EDGE_COLOUR) for w in _compute_line_widths(examples)]
        plural = "families" if unit == "family" else "languages"
        labels = [f"{count} {unit if count == 1 else plural}" for count in examples]
        axes.legend(lines, labels, ncols=3, **LEGEND_BELOW)


def _draw_nodes(
    axes: Axes, points: np.ndarray, labels: pd.Series, colours: list[str], size: float
) -> None:
    axes.scatter(points[:, 0], points[:, 1], size, colours, edgecolors="white", zorder=3)
    placement: Any = {"xytext": (0, -6), "textcoords": "offset points", "ha": "center", "va": "top"}
    for label, point in zip(labels, points, strict=True):
        axes.annotate(label, point, bbox=LABEL_BACKGROUND, zorder=4, **placement)
    axes.margins(0.09)
    axes.set_axis_off()
