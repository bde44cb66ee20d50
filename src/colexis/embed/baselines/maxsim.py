"""COLEX maxsim: two words are as similar as their most similar synsets."""

import numpy as np
import pandas as pd

from colexis.embed.space import SynsetSpace, normalize_rows


def compute_maxsim(space: SynsetSpace, pairs: pd.DataFrame, language: str) -> np.ndarray:
    """Return each pair's greatest cosine between synsets, centred on all the space's synsets."""
    senses = space.senses([*pairs["word1"], *pairs["word2"]], language)
    rows = space.matrix[space.synsets.get_indexer(senses["synset"])]
    vectors = normalize_rows(rows - space.matrix.mean(axis=0))
    indices = senses.groupby("word").indices
    best = [
        (vectors[indices[a]] @ vectors[indices[b]].T).max() if {a, b} <= indices.keys() else None
        for a, b in zip(pairs["word1"], pairs["word2"], strict=True)
    ]
    # All pairs that share a synset score 1. Round, so that float32 error does not break the tie.
    return np.array(best, float).round(5)
