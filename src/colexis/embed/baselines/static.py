"""Selective loading of static word vectors from a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from colexis.embed.baselines.fasttext import read_fasttext_binary
from colexis.embed.baselines.word2vec import read_word2vec_text
from colexis.errors import FileError

#: The number of leading, hence most frequent, words used to fit mappings between spaces.
FREQUENT_WORDS = 20_000


@dataclass(frozen=True)
class WordVectors:
    """Distinct words of one language, and a row of `matrix` for each."""

    words: list[str]
    matrix: np.ndarray

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """Return a row for each of `words`, or NaN for an unknown word."""
        rows = pd.Index(self.words, dtype=object).get_indexer(pd.Index(words, dtype=object))
        matrix = np.full((len(rows), self.matrix.shape[1]), np.nan, np.float32)
        matrix[rows >= 0] = self.matrix[rows[rows >= 0]]
        return matrix


def read_vectors(path: Path, words: Iterable[str] = (), frequent: int = 0) -> WordVectors:
    """Return the `frequent` first words of a .vec, .vec.gz or .bin file, then those of `words`.

    A word is looked up unchanged, then in lower case. A phrase is looked up with underscores, and
    otherwise is the mean of its words. Unknown words are omitted.
    """
    if not path.is_file():
        raise FileError(path, "there is no such file.")
    if path.name.lower().endswith(".bin.gz"):
        raise FileError(path, "a binary model must be uncompressed. Run gunzip on it.")
    binary = path.suffix.lower() in (".bin", ".ftz")
    # Subwords give any joined phrase a vector, but the mean of its words is more accurate.
    candidates = {word: _list_key_candidates(word, join_phrases=not binary) for word in words}
    keys = sorted({key for options in candidates.values() for parts in options for key in parts})
    entries = (read_fasttext_binary if binary else read_word2vec_text)(path, keys, max(frequent, 1))
    vectors = dict(list(entries.items())[:frequent])
    for word, options in candidates.items():
        complete = (parts for parts in options if parts and all(key in entries for key in parts))
        if parts := next(complete, None):
            vectors[word] = np.mean([entries[key] for key in parts], axis=0)
    vectors = {word: vector for word, vector in vectors.items() if vector.any()}
    matrix = np.array([*vectors.values()], np.float32)
    return WordVectors(list(vectors), matrix.reshape(-1, len(next(iter(entries.values())))))


def _list_key_candidates(word: str, join_phrases: bool) -> list[list[str]]:
    """Return the lists of file keys that can represent `word`, in order of preference."""
    normalized = normalize("NFC", word)
    token_lists = [normalized.split(), normalized.lower().split()]
    return [["_".join(parts)] for parts in token_lists if join_phrases] + token_lists
