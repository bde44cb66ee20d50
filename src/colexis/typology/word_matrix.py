"""The sparse matrix of concepts and their words, cached for the comparable concepts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from colexis.lexicon import Lexicon
from colexis.lexicon.database import build_in_condition
from colexis.lexicon.edges.partial import KEY_LENGTH_SQL
from colexis.lexicon.unions import expand_unions
from colexis.typology.array_cache import Arrays, load_or_compute
from colexis.typology.comparable import get_comparable_concepts
from colexis.typology.pair_counts import create_group_matrix

#: In DuckDB, a list of up to this many literals is faster than a join, and reads few row groups.
_MAX_INLINE_SYNSETS = 20
#: Increment when the cached arrays change.
_CACHE_VERSION = 1


@dataclass(frozen=True)
class WordMatrix:
    """The concepts × words indicator matrix `words`, whose columns are sorted by variety."""

    concept_ids: pd.Index
    words: csr_array
    #: For each word: its variety's index, its length, and its number of concepts among those read.
    variety: np.ndarray
    length: np.ndarray
    sense_count: np.ndarray

    def select(self, concept_ids: Sequence[str], variety_indices: np.ndarray) -> WordMatrix:
        """Return the rows of `concept_ids`, synsets or unions, with renumbered varieties.

        `variety_indices` has each variety's new index, in the same order, or -1 to omit it.
        """
        members = expand_unions(concept_ids)
        words = self.words[self.concept_ids.get_indexer(members["synset"].to_pandas())]
        if len(members) > len(concept_ids):
            words = (create_group_matrix(members["concept"].to_numpy()).T @ words).tocsr().sign()
            words.sort_indices()
        variety = variety_indices.astype(np.int32)[self.variety]
        words.data *= variety[words.indices] >= 0
        words.eliminate_zeros()
        ids = pd.Index(concept_ids, dtype="str")
        return WordMatrix(ids, words, variety, self.length, self.sense_count)

    def find_varieties(self, variety_count: int) -> csr_array:
        """Return the concepts × varieties indicator matrix."""
        return self._sum_by_variety(self.words, variety_count).sign()

    def count_shared_words(
        self, first: np.ndarray, second: np.ndarray, variety_count: int
    ) -> csr_array:
        """Return the pairs × varieties counts of the words of both rows in `zip(first, second)`."""
        words = self._select_polysemes(first[first == second])
        return self._sum_by_variety(words[first].multiply(words[second]), variety_count)

    def list_shared_words(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return two concept indices, the lower first, and a word index for each colexification."""
        senses = self._select_polysemes(np.empty(0, int)).tocsc()
        word = np.repeat(np.arange(senses.shape[1]), np.diff(senses.indptr))
        later_counts = senses.indptr[word + 1] - np.arange(len(word)) - 1
        first = np.repeat(np.arange(len(word)), later_counts)
        steps = np.arange(len(first)) - (np.cumsum(later_counts) - later_counts)[first] + 1
        return senses.indices[first], senses.indices[first + steps], word[first]

    def _select_polysemes(self, whole_rows: np.ndarray) -> csr_array:
        """Return `words` without those that only one row has, unless it is in `whole_rows`."""
        words = self.words.copy()
        is_retained = np.bincount(words.indices, minlength=words.shape[1]) > 1
        is_retained[words[whole_rows].indices] = True
        words.data *= is_retained[words.indices]
        words.eliminate_zeros()
        return words

    def _sum_by_variety(self, words: csr_array, variety_count: int) -> csr_array:
        arrays = words.data.copy(), self.variety[words.indices], words.indptr.copy()
        sums = csr_array(arrays, shape=(words.shape[0], variety_count))
        sums.sum_duplicates()
        return sums


def load_word_matrix(lexicon: Lexicon, synsets: Collection[str]) -> WordMatrix:
    """Return a matrix with a row for at least each of `synsets`, over `lexicon.varieties`."""
    if len(synsets) <= _MAX_INLINE_SYNSETS or not _get_cached_synsets(lexicon).issuperset(synsets):
        return _create_matrix(sorted(synsets), _read_arrays(lexicon, sorted(synsets)))
    return lexicon.get_derived(_load_cached_matrix)


def _get_cached_synsets(lexicon: Lexicon) -> frozenset[str]:
    """Return the comparable concepts, with those of Concepticon that have no words."""
    return get_comparable_concepts(lexicon).union(lexicon.concepts.frame["synset"].tolist())


def _load_cached_matrix(lexicon: Lexicon) -> WordMatrix:
    synsets = sorted(_get_cached_synsets(lexicon))
    key = _CACHE_VERSION, lexicon.stamp, synsets
    arrays = load_or_compute(lexicon, "words", key, lambda: _read_arrays(lexicon, synsets))
    return _create_matrix(synsets, arrays)


def _create_matrix(synsets: list[str], arrays: Arrays) -> WordMatrix:
    indices, variety = arrays["indices"], arrays["variety"]
    words = csr_array(
        (np.ones(len(indices), np.float32), indices, arrays["indptr"]),
        shape=(len(synsets), len(variety)),
    )
    ids = pd.Index(synsets, dtype="str")
    return WordMatrix(ids, words, variety, arrays["length"], arrays["sense_count"])


def _read_arrays(lexicon: Lexicon, synsets: list[str]) -> Arrays:
    is_inline = 0 < len(synsets) <= _MAX_INLINE_SYNSETS
    condition = build_in_condition("synset", synsets) if is_inline else "true"
    variety_ids = lexicon.varieties["id"]
    rows = lexicon.query_arrow(
        f"""SELECT concept, variety, least({KEY_LENGTH_SQL}, 255)::UTINYINT AS length,
               hash(variety, key) AS word
        FROM attestations JOIN concept_indices USING (synset) JOIN variety_indices USING (language)
        WHERE {condition}""",
        concept_indices=_number_ids(synsets, "synset", "concept"),
        variety_indices=_number_ids(variety_ids, "language", "variety"),
    )
    concept, variety, length, hashes = (column.to_numpy() for column in rows.columns)
    word, distinct_hashes = pd.factorize(hashes)
    row_of_word = np.empty(len(distinct_hashes), int)
    row_of_word[word] = np.arange(len(word))
    # A stable sort of 16-bit integers is a radix sort.
    order = np.argsort(
        variety[row_of_word].astype(np.min_scalar_type(len(variety_ids))), kind="stable"
    )
    column_of_word, row_of_word = np.empty(len(order), np.int32), row_of_word[order]
    column_of_word[order] = np.arange(len(order))
    keys = np.sort(concept.astype(np.int64) << 32 | column_of_word[word])
    keys = keys[np.diff(keys, prepend=-1) > 0]
    indices = keys.astype(np.int32)
    return {
        "indices": indices,
        "indptr": np.searchsorted(keys, np.arange(len(synsets) + 1) << 32).astype(np.int32),
        "variety": variety[row_of_word],
        "length": length[row_of_word],
        "sense_count": np.bincount(indices).clip(max=255).astype(np.uint8),
    }


def _number_ids(ids: Collection[str], id_column: str, index_column: str) -> pa.Table:
    indices = np.arange(len(ids), dtype=np.int32)
    return pa.table({id_column: pa.array(ids, pa.string()), index_column: indices})
