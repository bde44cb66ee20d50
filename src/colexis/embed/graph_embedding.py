"""Embedding of an edge list as a synset space."""

import numpy as np
from scipy import sparse

from colexis.embed.space import FloatArray, SynsetSpace
from colexis.errors import InputError
from colexis.lexicon import Lexicon
from colexis.store.edges import EdgeList

DEFAULT_DIMENSIONS = 300


def build_adjacency_matrix(edges: EdgeList) -> sparse.csr_array:
    """Return the symmetric binary adjacency matrix of Syn2Vec's Algorithm 1."""
    shape = len(edges.synsets), len(edges.synsets)
    upper = sparse.csr_array((np.ones(len(edges)), (edges.source, edges.target)), shape)
    return (upper + upper.T).sign()


def embed_matrix(matrix: sparse.csr_array, dimensions: int, seed: int) -> FloatArray:
    """Return the ProNE vectors of `matrix`, or raise `InputError` if it has no edges."""
    from colexis.embed.prone_solver.factorization import prone

    if not matrix.nnz:
        raise InputError(
            "There is nothing to embed: no word in the selected data has two senses. "
            "Ingest more data, or select more languages."
        )
    return prone(matrix, dimensions, seed)


def embed_graph(
    edges: EdgeList, lexicon: Lexicon, dimensions: int = DEFAULT_DIMENSIONS, seed: int = 0
) -> SynsetSpace:
    """Return the Syn2Vec space of `edges`, which looks up words in `lexicon`."""
    vectors = embed_matrix(build_adjacency_matrix(edges), dimensions, seed)
    return SynsetSpace(edges.synsets, vectors, lexicon)
