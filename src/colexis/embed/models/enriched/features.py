"""The enriched model's synset features: WordNet relations, antonym polarity and glosses."""

import numpy as np
import pandas as pd
from scipy import sparse

from colexis.catalog import load_wordnet_synsets
from colexis.embed.models.enriched.encoders import GlossEncoder
from colexis.embed.space import FloatArray
from colexis.embed.weights import normalize_or_zero, smooth_vectors
from colexis.lexicon import Lexicon

#: The edge weight of each relation. For scale, a word with two senses gives its pair 0.7.
RELATION_WEIGHTS = {
    **dict.fromkeys(["similar", "also"], 1.5),
    **dict.fromkeys(["hypernym", "hyponym", "instance_hypernym", "instance_hyponym"], 1.0),
    **dict.fromkeys(["derivation", "pertainym", "participle"], 0.7),
}
_BLOCK_DIMENSIONS = 256
_POLARITY_SMOOTHING_STEPS = 4


def build_relation_matrix(
    lexicon: Lexicon, synsets: pd.Index, weights: dict[str, float]
) -> sparse.csr_array:
    """Return the symmetric matrix of the relations in `weights`, with each pair's maximum."""
    rows = lexicon.sql(
        """SELECT least(a.position, b.position) AS low, greatest(a.position, b.position) AS high,
                  max(weight)::FLOAT AS weight
        FROM relations JOIN relation_weights USING (relation)
        JOIN nodes a ON a.id = source JOIN nodes b ON b.id = target
        WHERE source <> target GROUP BY ALL""",
        relation_weights=pd.DataFrame(weights.items(), columns=["relation", "weight"]),
        nodes=pd.DataFrame({"id": synsets, "position": range(len(synsets))}),
    )
    upper = sparse.csr_array((rows["weight"], (rows["low"], rows["high"])), [len(synsets)] * 2)
    return upper + upper.T


def compute_polarity_vectors(
    antonyms: sparse.csr_array, graph: sparse.csr_array, seed: int
) -> FloatArray:
    """Return vectors that are opposed for the neighborhoods of two `antonyms` in `graph`.

    Each antonym pair gets a random direction, added to one synset and subtracted from the other.
    """
    pairs = sparse.triu(antonyms, format="csr").tocoo()
    axes = np.random.default_rng(seed).standard_normal((pairs.nnz, _BLOCK_DIMENSIONS), np.float32)
    poles = np.zeros((graph.shape[0], _BLOCK_DIMENSIONS), np.float32)
    np.add.at(poles, pairs.row, axes)
    np.subtract.at(poles, pairs.col, axes)
    return normalize_or_zero(smooth_vectors(poles, graph, _POLARITY_SMOOTHING_STEPS))


def encode_glosses(lexicon: Lexicon) -> tuple[FloatArray, FloatArray]:
    """Return two vectors per synset, ordered by ID: of its lemmas and definition, and of its
    lemmas alone."""
    texts = lexicon.query_arrow(
        """SELECT concat_ws(': ', coalesce(lemmas, label), nullif(gloss, lemmas)) AS definition,
                  coalesce(lemmas, label, '') AS names
        FROM synsets LEFT JOIN wordnet USING (id) ORDER BY id""",
        wordnet=load_wordnet_synsets()[["id", "lemmas"]],
    )
    encoder = GlossEncoder()
    definitions, lemmas = (_whiten(encoder(column.to_pylist())) for column in texts.columns)
    return definitions, lemmas


def _whiten(vectors: FloatArray) -> FloatArray:
    vectors -= vectors.mean(axis=0)
    variances, axes = compute_principal_axes(vectors, _BLOCK_DIMENSIONS)
    # Partial whitening: the leading axes encode the style of a text more than its meaning.
    scales = (variances / (variances.mean() or 1) + 0.1) ** -0.25
    return vectors @ (axes * scales).astype(np.float32)


def compute_principal_axes(vectors: FloatArray, count: int) -> tuple[FloatArray, FloatArray]:
    """Return the `count` largest second moments of `vectors`, and their axes as columns."""
    moments, axes = np.linalg.eigh(vectors.T @ vectors)
    return moments[::-1][:count], axes[:, ::-1][:, :count]
