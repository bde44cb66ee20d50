"""Fusion of several methods' word vectors: concatenation, then PCA."""

from collections.abc import Sequence

import numpy as np

from colexis.embed.space import normalize_rows


def fuse_vectors(matrices: Sequence[np.ndarray], dimensions: int | None = None) -> np.ndarray:
    """Return the first `dimensions` principal components of the concatenated unit vectors.

    Each of `matrices` has one row per word. A row that is NaN in any of them is NaN in the result.
    """
    concatenated = np.hstack([normalize_rows(matrix) for matrix in matrices])
    complete = ~np.isnan(concatenated).any(axis=1)
    if complete.any():
        concatenated -= concatenated[complete].mean(axis=0)
    _, axes = np.linalg.eigh(concatenated[complete].T @ concatenated[complete])
    return concatenated @ axes[:, ::-1][:, :dimensions]
