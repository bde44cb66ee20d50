"""VecMap's supervised recipe (Artetxe et al. 2018), with a dictionary from shared synsets."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from colexis.embed.baselines.static import WordVectors
from colexis.embed.space import normalize_rows
from colexis.errors import InputError
from colexis.lexicon import Lexicon

#: The size of the training dictionaries that VecMap was published with.
DICTIONARY_WORDS = 5000


def align_with_vecmap(
    source: WordVectors, target: WordVectors, dictionary: pd.DataFrame
) -> tuple[WordVectors, WordVectors]:
    """Map two languages into one space, given translations in the columns `word1` and `word2`.

    The steps: unit length, centring and unit length; whitening; an orthogonal map; re-weighting
    each axis by the square root of its correlation; and de-whitening.
    """
    source, target = _normalize_and_center(source), _normalize_and_center(target)
    x = source.vectors(dictionary["word1"].tolist()).astype(float)
    z = target.vectors(dictionary["word2"].tolist()).astype(float)
    valid = ~(np.isnan(x[:, 0]) | np.isnan(z[:, 0]))
    x, z = x[valid], z[valid]
    (whiten_x, restore_x), (whiten_z, restore_z) = _compute_whitening(x), _compute_whitening(z)
    u, correlations, vt = np.linalg.svd((x @ whiten_x).T @ (z @ whiten_z), full_matrices=False)

    def map_vectors(
        side: WordVectors, whiten: np.ndarray, rotation: np.ndarray, restore: np.ndarray
    ) -> WordVectors:
        transform = whiten @ (rotation * np.sqrt(correlations)) @ (rotation.T @ restore @ rotation)
        return WordVectors(side.words, side.matrix @ transform.astype(np.float32))

    mapped_source = map_vectors(source, whiten_x, u, restore_x)
    return mapped_source, map_vectors(target, whiten_z, vt.T, restore_z)


def lookup_vocabulary_senses(
    vectors: WordVectors, language: str, lexicon: Lexicon, held_out: Collection[str] = ()
) -> pd.DataFrame:
    """Return `word`, `rank` in the file, `key` and `synset` for the words that the lexicon has.

    Words in `held_out`, and their spelling variants, are excluded.
    """
    rows = lexicon.lookup([*vectors.words, *held_out], language)
    rows = rows[~rows["key"].isin(rows.loc[rows["word"].isin(list(held_out)), "key"])]
    rows = rows.assign(rank=pd.Index(vectors.words).get_indexer(rows["word"]))
    # The lexicon treats House and house as one word. Keep the more frequent spelling.
    rows = rows.sort_values(["rank", "synset"]).drop_duplicates(["key", "synset"])
    return rows[["word", "rank", "key", "synset"]]


def build_seed_dictionary(source: pd.DataFrame, target: pd.DataFrame) -> pd.DataFrame:
    """Pair each frequent source word with the target word that shares most synsets with it."""
    pairs = source.merge(target, on="synset", suffixes=("1", "2"))
    overlaps = pairs.groupby(["rank1", "rank2", "word1", "word2"], as_index=False).size()
    best = overlaps.sort_values(["rank1", "size", "rank2"], ascending=[True, False, True])
    return best.drop_duplicates("word1").head(DICTIONARY_WORDS)[["word1", "word2"]]


def _normalize_and_center(vectors: WordVectors) -> WordVectors:
    matrix = normalize_rows(vectors.matrix)
    return WordVectors(vectors.words, normalize_rows(matrix - matrix.mean(axis=0)))


def _compute_whitening(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the matrix that makes the rows' covariance the identity, and its inverse."""
    dimensions = rows.shape[1]
    if len(rows) < dimensions or np.linalg.matrix_rank(rows, rtol=1e-6) < dimensions:
        raise InputError(
            f"VecMap needs a dictionary that spans the vectors' {dimensions} dimensions, and "
            f"these {len(rows)} pairs of words do not. Use larger vector files, or add wordnets."
        )
    _, singular_values, axes = np.linalg.svd(rows, full_matrices=False)
    return axes.T / singular_values @ axes, axes.T * singular_values @ axes
