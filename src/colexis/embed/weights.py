"""Edge weighting, smoothing and centering, shared by the weighted and enriched models."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from colexis.embed.affixes import build_affix_matrix
from colexis.embed.graph_embedding import DEFAULT_DIMENSIONS, embed_matrix
from colexis.embed.space import FloatArray
from colexis.lexicon import Lexicon
from colexis.store.edges import EdgeList

#: The steps of this module that `without` can omit.
GRAPH_FEATURES = ("polysemy", "families", "chance", "partial", "smoothing", "centring")
#: A pair's evidence is halved if it equals this fraction of the varieties that could attest it.
_CHANCE_RATE = 0.01
#: The weight of a partial colexification, relative to a full one.
_PARTIAL_WEIGHT = 0.5
#: Partial colexifications with less evidence are discarded as noise.
_MIN_PARTIAL_EVIDENCE = 0.15
#: The total weight of a synset's neighbors in smoothing, relative to the synset.
_NEIGHBOR_WEIGHT = 2
#: The typical row sum of ProNE's input, to which ProNE adds a self-loop of weight 1.
_TARGET_DEGREE = 5
_CENTERING_PSEUDOCOUNT = 100
#: The weighted degree at which half of a synset's variance is unique to it.
_SHRINKAGE_DEGREE = 0.3


def build_full_graph(
    edges: EdgeList, lexicon: Lexicon, synsets: pd.Index, without: Collection[str]
) -> sparse.csr_array:
    """Return for each pair the sum, over families, of log(1 + the family's evidence).

    A word with k senses gives each of their pairs 1/(k−1). The logarithm keeps one family,
    or one machine-built wordnet, from making a strong edge by itself.
    """
    indices = synsets.get_indexer(pd.Index(edges.synsets))
    source, target = indices[edges.source], indices[edges.target]
    weight = np.ones(len(edges)) if "polysemy" in without else edges.weight
    if "families" not in without:
        varieties = lexicon.varieties.set_index("id").loc[edges.languages]
        family = pd.factorize(varieties["family"].fillna(varieties.index.to_series()))[0]
        pair = source.astype(np.int64) * len(synsets) + target
        _, first, group = np.unique(
            pair * len(family) + family[edges.language], return_index=True, return_inverse=True
        )
        source, target, weight = source[first], target[first], np.log1p(np.bincount(group, weight))
    upper = sparse.csr_array((weight.astype(np.float32), (source, target)), [len(synsets)] * 2)
    if "chance" not in without:
        upper = _discount_chance(upper, lexicon, synsets)
    return upper + upper.T


def _discount_chance(
    graph: sparse.csr_array, lexicon: Lexicon, synsets: pd.Index
) -> sparse.csr_array:
    """Reduce the weights that are small for the number of varieties with words for both synsets.

    In thousands of wordlists, any two concepts with short words are homophones somewhere.
    """
    counts = lexicon.sql("SELECT id, varieties FROM synsets").set_index("id")["varieties"]
    variety_counts, edges = counts.loc[synsets].to_numpy(np.float32), graph.tocoo()
    expected = _CHANCE_RATE * np.minimum(variety_counts[edges.row], variety_counts[edges.col])
    edges.data *= edges.data / (edges.data + expected)
    return edges.tocsr()


def build_partial_graph(lexicon: Lexicon, synsets: pd.Index) -> sparse.csr_array:
    """Return the weights of partial colexifications, on the scale of the full ones."""
    evidence = build_affix_matrix(lexicon, synsets)
    return _PARTIAL_WEIGHT * evidence.multiply(evidence >= _MIN_PARTIAL_EVIDENCE).log1p()


def embed_weighted_graph(graph: sparse.csr_array, dimensions: int, seed: int) -> FloatArray:
    """Return the ProNE vectors of `graph` after symmetric degree normalization."""
    scale = sparse.diags_array(_invert_nonzero(graph.sum(axis=1)) ** 0.5)
    return embed_matrix(_TARGET_DEGREE * (scale @ graph @ scale), dimensions, seed)


def smooth_vectors(vectors: FloatArray, graph: sparse.csr_array, iterations: int = 1) -> FloatArray:
    """Add the weighted mean of its neighbors in `graph` to each vector, `iterations` times."""
    walk = sparse.diags_array(_NEIGHBOR_WEIGHT * _invert_nonzero(graph.sum(axis=1))) @ graph
    step = (walk + sparse.eye_array(len(vectors))).astype(np.float32)
    for _ in range(iterations):
        vectors = step @ vectors
    return vectors


def shrink_similarities(vectors: FloatArray, graph: sparse.csr_array, seed: int) -> FloatArray:
    """Add a random direction to each unit vector, the longer the lower its degree in `graph`.

    A synset with one weak edge would otherwise be an exact synonym of its neighbor. Random
    directions are nearly orthogonal, so this scales all of the synset's cosines towards 0.
    """
    directions = np.random.default_rng(seed).standard_normal(vectors.shape, np.float32)
    # In few dimensions they are far from orthogonal, and would only add noise.
    degree = _SHRINKAGE_DEGREE * min(vectors.shape[1] / DEFAULT_DIMENSIONS, 1) ** 2
    lengths = np.sqrt(degree * _invert_nonzero(graph.sum(axis=1))).astype(np.float32)
    return normalize_or_zero(vectors + lengths[:, None] * normalize_or_zero(directions))


def normalize_or_zero(vectors: FloatArray) -> FloatArray:
    """Return `vectors` with rows of unit length. Zero rows stay zero."""
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors * _invert_nonzero(norms)[:, None], np.float32)


def center_by_pos(vectors: FloatArray, nodes: pa.Table, without: Collection[str]) -> FloatArray:
    """Return unit vectors centered on the mean of their part of speech.

    Without centering, synsets would be similar merely for sharing a part of speech.
    """
    vectors, weights = normalize_or_zero(vectors), get_variety_counts(nodes)
    pos_codes = pd.factorize(nodes["pos"].to_pandas(), use_na_sentinel=False)[0]
    nonzero = vectors.any(axis=1)
    for pos_code in [] if "centring" in without else np.unique(pos_codes[nonzero]):
        rows = np.flatnonzero(nonzero & (pos_codes == pos_code))
        mean = weights[rows] @ vectors[rows] / max(float(weights[rows].sum()), 1)
        # Shrink the mean of a small class, since it reflects meaning more than part of speech.
        vectors[rows] -= mean * (len(rows) / (len(rows) + _CENTERING_PSEUDOCOUNT))
    return normalize_or_zero(vectors)


def get_variety_counts(nodes: pa.Table) -> FloatArray:
    return nodes["varieties"].to_numpy().astype(np.float32)


def _invert_nonzero(degrees: FloatArray) -> FloatArray:
    return np.divide(1, degrees, out=np.zeros_like(degrees), where=degrees > 0)
