"""Semantic maps: a sparse graph in which each word's concepts are connected, and its layout."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from heapq import heappop, heappush
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull

from colexis.errors import InputError
from colexis.lexicon.unions import expand_unions
from colexis.typology.analyses.communities import seed_igraph
from colexis.typology.analyses.comparison import ComparisonGroup
from colexis.typology.analyses.domains import select_domain_pairs
from colexis.typology.sampling import LanguageSample

#: A map with at most this many concepts also shows isolated nodes.
_MAX_FULL_MAP_SIZE = 40
#: The maximum outline margin, and the gap between components, in edge lengths.
_MARGIN, _GAP = 0.3, 1.2


class SemanticMap(NamedTuple):
    """Concepts positioned in the unit square, their edges, and outlines of words."""

    nodes: pd.DataFrame
    edges: pd.DataFrame
    words: pd.DataFrame


def select_edges(
    words: Mapping[tuple[int, ...], set[int]],
    min_families: int,
    candidates: Container[tuple[int, int]] | None = None,
) -> list[tuple[int, int]]:
    """Select edges greedily. `words` maps a concept set to the families that have a word for it.

    Each step adds the edge that connects components of a word in the most families, until fewer
    than `min_families` would gain. Only `candidates` are selected, unless that is None.
    """
    labels = {word: {concept: concept for concept in word} for word in words}
    words_by_edge = defaultdict(list)
    for word in words:
        for edge in combinations(word, 2):
            if candidates is None or edge in candidates:
                words_by_edge[edge].append(word)

    def compute_gain(edge: tuple[int, int]) -> int:
        a, b = edge
        return len(
            {f for w in words_by_edge[edge] if labels[w][a] != labels[w][b] for f in words[w]}
        )

    # A gain never grows, so a stale one is an upper bound.
    queue, selected = sorted((-compute_gain(edge), edge) for edge in words_by_edge), []
    while queue and -queue[0][0] >= min_families:
        priority, edge = heappop(queue)
        if compute_gain(edge) < -priority:
            heappush(queue, (-compute_gain(edge), edge))
            continue
        selected.append(edge)
        for word in words_by_edge[edge]:
            old, new = labels[word][edge[0]], labels[word][edge[1]]
            labels[word] = {c: new if label == old else label for c, label in labels[word].items()}
    return selected


def infer_semantic_map(
    sample: LanguageSample,
    concepts: Sequence[str],
    language: ComparisonGroup | None,
    min_families: int,
    seed: int,
    include_chance: bool,
) -> SemanticMap:
    """Return the map of `concepts` with the words of `language`, which do not affect the layout."""
    if (relation := sample.data_filter.relation) != "full":
        raise InputError(
            f"A semantic map connects the meanings of one word, so `relation={relation!r}` does "
            "not apply. Use `domain` for a network of partial colexifications."
        )
    pairs, pair_counts = select_domain_pairs(sample, concepts, include_chance)
    labels = dict(sorted(sample.lexicon.get_labels(concepts).items()))
    ids = list(labels)
    node_index = {synset: i for i, synset in enumerate(ids)}
    varieties = np.flatnonzero(language.variety_mask).tolist() if language else []
    words = sample.query(
        """SELECT variety, family_index, min(form) AS form,
               list_sort(list(DISTINCT concept)) AS nodes
        FROM attestations JOIN members USING (language) JOIN concept_members USING (synset)
        GROUP BY variety, family_index, key
        HAVING len(nodes) > 1 OR list_contains($varieties::BIGINT[], variety)
        ORDER BY form, variety""",
        {"varieties": varieties},
        concept_members=expand_unions(ids).to_pandas(),
    )
    words["nodes"] = [tuple(nodes.tolist()) for nodes in words["nodes"]]
    families_by_word = words.groupby("nodes")["family_index"].agg(set).to_dict()
    candidates = zip(pairs["source"].map(node_index), pairs["target"].map(node_index), strict=True)
    selected = select_edges(families_by_word, min_families, set(candidates))

    pairs = pairs.join(sample.summarize(pair_counts))
    pairs.index = pd.MultiIndex.from_arrays(
        [pairs[end].map(node_index) for end in ("source", "target")]
    )
    edges = pairs.loc[selected]
    positions, edge_length = compute_packed_layout(len(ids), selected, seed)
    words = words[language.variety_mask[words["variety"]]] if language else words.iloc[:0]
    # If varieties share a form, prefer its largest concept set, then the largest variety.
    size_key = -sample.hierarchy.varieties["concepts"].to_numpy()[words["variety"]]
    words = words.iloc[np.lexsort((size_key, -words["nodes"].map(len).to_numpy(int)))]
    largest_sets = words.groupby("form")["nodes"].transform("first")
    is_maximal = [not set(a) < set(b) for a, b in zip(words["nodes"], largest_sets, strict=True)]
    words = words.loc[is_maximal].drop_duplicates(["form", "nodes"])
    visible = {node for group in (*selected, *words["nodes"]) if len(group) > 1 for node in group}
    if len(ids) <= _MAX_FULL_MAP_SIZE:
        visible = set(range(len(ids)))
    words = words.loc[[visible.issuperset(members) for members in words["nodes"]]]

    nodes = pd.DataFrame(
        {"synset": ids, "label": labels.values(), "x": positions[:, 0], "y": positions[:, 1]}
    )
    forms = words.groupby("nodes", sort=False)["form"].agg(list)
    outlines = [compute_outline(positions[list(members)], edge_length) for members in forms.index]
    return SemanticMap(
        nodes.iloc[sorted(visible)].reset_index(drop=True),
        edges.reset_index(drop=True),
        pd.DataFrame(
            {
                "forms": forms.tolist(),
                "synsets": [[ids[node] for node in members] for members in forms.index],
                "labels": [[labels[ids[node]] for node in members] for members in forms.index],
                "x": [ring[:, 0].tolist() for ring in outlines],
                "y": [ring[:, 1].tolist() for ring in outlines],
            }
        ),
    )


def compute_packed_layout(
    node_count: int, edges: list[tuple[int, int]], seed: int
) -> tuple[np.ndarray, float]:
    """Return node positions in the unit square, and the median edge length.

    Connected components are laid out separately, then packed in rows by descending size.
    """
    import igraph

    graph, positions = igraph.Graph(node_count, edges), np.zeros((node_count, 2))
    components = sorted(graph.connected_components(), key=len, reverse=True)
    for component in (component for component in components if len(component) > 1):
        subgraph = graph.subgraph(component)
        with seed_igraph(seed):
            points = np.array(subgraph.layout_kamada_kawai().coords)
        lengths = np.linalg.norm(np.diff(points[subgraph.get_edgelist()], axis=1), axis=2)
        positions[component] = (points - points.min(axis=0)) / np.median(lengths)
    boxes = [positions[component].max(axis=0) + _GAP for component in components]
    width = sum(box.prod() for box in boxes) ** 0.5
    x = y = bottom = 0.0
    for component, box in zip(components, boxes, strict=True):
        if x >= width:
            x, y = 0.0, bottom
        positions[component] += x, y
        x, bottom = x + box[0], max(bottom, y + box[1])
    scale = max(positions.max(initial=0), 2)
    return positions / scale, 1 / scale


def compute_outline(positions: np.ndarray, edge_length: float) -> np.ndarray:
    """Return a closed ring around `positions`. Larger sets get wider margins, to show nesting."""
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    margin = _MARGIN * edge_length * (1 - 0.7 / len(positions))
    points = positions[:, None] + margin * np.column_stack([np.cos(angles), np.sin(angles)])
    points = points.reshape(-1, 2)
    ring = ConvexHull(points).vertices
    return points[[*ring, ring[0]]].round(4)
