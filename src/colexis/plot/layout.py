"""Node positions for network figures."""

from collections.abc import Iterable, Sequence

import igraph
import numpy as np

from colexis.typology.analyses.communities import seed_igraph


def compute_positions(ids: Sequence[str], edges: Iterable[tuple[str, str, float]]) -> np.ndarray:
    """Return x and y for each of `ids`. `edges` are (source, target, preferred length)."""
    if len(ids) < 2:
        return np.zeros((len(ids), 2))
    index_by_id = {node_id: index for index, node_id in enumerate(ids)}
    links = [(index_by_id[a], index_by_id[b], length) for a, b, length in edges]
    graph = igraph.Graph(len(ids), [link[:2] for link in links])
    lengths = [link[2] for link in links]
    # Link disconnected components to a hidden node, or they would drift apart.
    components = graph.connected_components()
    if len(components) > 1:
        graph.add_vertex()
        graph.add_edges([(len(ids), max(component, key=graph.degree)) for component in components])
        lengths += [1.5] * len(components)
    with seed_igraph(0):
        points = np.array(graph.layout_kamada_kawai(weights=lengths).coords)[: len(ids)]
    # Rotate the layout so that its principal axis is horizontal.
    points -= points.mean(axis=0)
    return points @ np.linalg.svd(points, full_matrices=False)[2].T


def separate_labels(points: np.ndarray, label_sizes: np.ndarray) -> np.ndarray:
    """Move `points` until boxes of `label_sizes` (width, height) around them do not overlap."""
    required = (label_sizes[:, None] + label_sizes) / 2
    tie_breaker = 1e-9 * np.subtract.outer(*[np.arange(len(points))] * 2)[..., None]
    for _ in range(300):
        offsets = points[:, None] - points + tie_breaker
        overlaps = required - abs(offsets)
        collides = (overlaps > 0).all(axis=2) & ~np.eye(len(points), dtype=bool)
        if not collides.any():
            break
        is_nearer_side = overlaps == overlaps.min(axis=2, keepdims=True)
        steps = np.sign(offsets) * (overlaps + 0.01) * is_nearer_side * collides[..., None]
        points = points + 0.3 * steps.sum(axis=1)
    return points
