"""The input of the chance model, and its arrangement by family."""

from typing import NamedTuple

import numpy as np

#: Longer words are pooled with those of this length.
MAX_LENGTH = 20
_CLASS_OF_LENGTH = np.array([0, 0, 1, 2, 2] + [3] * (MAX_LENGTH - 5), np.uint8)
#: The length class of a match, by both length indices: up to 2, 3, up to 5, or more characters.
LENGTH_CLASSES = np.minimum.outer(_CLASS_OF_LENGTH, _CLASS_OF_LENGTH)
#: The score of a match by its length class (rows) and its word's sense count (2, 3, 4, more).
#: A long word is more evidence. A word of k senses gives k(k - 1)/2 pairs, mostly indirect ones.
SCORES = np.array([[3, 2, 1, 1], [4, 2, 2, 1], [6, 3, 2, 1], [7, 4, 2, 1]])
#: The kernel has an accumulator for each score below this value.
SCORE_COUNT = 8


class Words(NamedTuple):
    """One entry per distinct word of a concept in a variety. Lengths are at least 1."""

    concept: np.ndarray
    variety: np.ndarray
    length: np.ndarray
    #: For each concept, not each word: a class whose words share affixes, such as verbs, or 0.
    class_of_concept: np.ndarray | None = None


class Matches(NamedTuple):
    """One entry per pair of matching words in a variety, with their concepts and lengths.

    `sense_count` is the number of concepts that have the matching word, at least 2.
    """

    source: np.ndarray
    target: np.ndarray
    variety: np.ndarray
    source_length: np.ndarray
    target_length: np.ndarray
    sense_count: np.ndarray


class WordCells(NamedTuple):
    """Words sorted by concept and cell. A cell is the words of one length in one variety."""

    #: The words of concept c are `offsets[c]:offsets[c + 1]`.
    offsets: np.ndarray
    #: For each word: its cell, and whether the concept's next word has its variety and its family.
    cells: np.ndarray
    is_same_variety: np.ndarray
    is_same_family: np.ndarray
    #: The cells of variety v are `cell_offsets[v]:cell_offsets[v + 1]`.
    cell_offsets: np.ndarray
    variety_of_cell: np.ndarray
    #: The length of each cell's words, minus 1.
    length_of_cell: np.ndarray


class ChanceData:
    """`words` and `matches`, with the varieties renumbered so that a family's are adjacent."""

    def __init__(
        self, words: Words, matches: Matches, family_of_variety: np.ndarray, concept_count: int
    ) -> None:
        #: The original index of each variety.
        self.variety_order = np.argsort(family_of_variety, kind="stable")
        self.family_of_variety = family_of_variety[self.variety_order].astype(np.uint32)
        self.concept_count, variety_count = concept_count, len(family_of_variety)
        new_index = np.argsort(self.variety_order)
        self.class_of_concept = np.zeros(concept_count, int)
        if words.class_of_concept is not None:
            self.class_of_concept = words.class_of_concept[:concept_count]
        self.words = self._sort_words(words._replace(variety=new_index[words.variety]))

        keys = self.encode_pairs(matches.source, matches.target) * variety_count
        keys += new_index[matches.variety]
        order = np.argsort(keys)
        pair_keys, self.variety = np.divmod(keys[order], variety_count)
        self.pair_of_match, starts = _number_runs(pair_keys)
        #: The sorted keys of the pairs that have a match.
        self.pair_keys = pair_keys[starts]
        lengths = map(_to_length_index, (matches.source_length, matches.target_length))
        #: Each match's index in a flattened lengths × lengths array.
        self.length_cell = (next(lengths) * MAX_LENGTH + next(lengths))[order]
        self.length_class = LENGTH_CLASSES.ravel()[self.length_cell]
        self.sense_class = np.clip(matches.sense_count[order] - 2, 0, SCORES.shape[1] - 1)
        self._score_families()

    def encode_pairs(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Return the key of each pair of concept indices."""
        return source.astype(np.int64) * self.concept_count + target

    def get_shared_classes(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Return the class of each pair of concepts of one class, and 0 for the others."""
        classes = self.class_of_concept
        return classes[source] * (classes[source] == classes[target])

    def _sort_words(self, words: Words) -> WordCells:
        cells = words.variety * MAX_LENGTH + _to_length_index(words.length)
        is_used = np.bincount(cells) > 0
        variety_of_cell, length_of_cell = np.divmod(np.flatnonzero(is_used), MAX_LENGTH)
        keys = np.sort(words.concept.astype(np.int64) << 32 | (np.cumsum(is_used) - 1)[cells])
        offsets = np.searchsorted(keys, np.arange(self.concept_count + 1) << 32)
        cells, has_next = keys.astype(np.uint32), np.ones(len(keys), bool)
        has_next[offsets[1:][offsets[1:] > 0] - 1] = False
        variety_of_cell = variety_of_cell.astype(np.uint32)
        groups = variety_of_cell[cells], self.family_of_variety[variety_of_cell][cells]
        cell_offsets = np.searchsorted(variety_of_cell, np.arange(len(self.family_of_variety) + 1))
        is_same_variety, is_same_family = (has_next & (g == np.roll(g, -1)) for g in groups)
        return WordCells(
            offsets,
            cells,
            is_same_variety,
            is_same_family,
            cell_offsets.astype(np.uint32),
            variety_of_cell,
            length_of_cell.astype(np.uint8),
        )

    def _score_families(self) -> None:
        """Set each pair's family count and total score, and two weights for each match.

        `variety_weights` sum to 1 per pair and variety. `family_weights` sum to 1 over a family's
        highest scoring matches of a pair, so that relatives that inherit an accident count once.
        """
        event, _ = _number_runs(self.pair_of_match, self.variety)
        self.variety_weights = 1 / np.bincount(event)[event]
        event, starts = _number_runs(self.pair_of_match, self.family_of_variety[self.variety])
        scores = SCORES[self.length_class, self.sense_class]
        family_scores = np.maximum.reduceat(scores, starts)
        best_weights = self.variety_weights * (scores == family_scores[event])
        self.family_weights = best_weights / np.bincount(event, best_weights)[event]
        self.family_counts = np.bincount(self.pair_of_match[starts])
        self.scores = np.bincount(self.pair_of_match[starts], family_scores).astype(int)

    def count_word_pairs(self, length_cells: np.ndarray) -> np.ndarray:
        """Count the ordered pairs of words of different concepts, by variety and `length_cells`."""
        words, shape = self.words, (len(self.family_of_variety), MAX_LENGTH)
        is_last = ~words.is_same_variety | (words.cells != np.roll(words.cells, -1))
        synonym_counts = np.diff(np.flatnonzero(is_last), prepend=-1)
        totals, squares = np.zeros(shape), np.zeros(shape)
        cells = words.variety_of_cell, words.length_of_cell
        totals[cells] = np.bincount(words.cells[is_last], synonym_counts)
        squares[cells] = np.bincount(words.cells[is_last], synonym_counts**2)
        i, j = np.divmod(length_cells, MAX_LENGTH)
        return totals[:, i] * totals[:, j] - squares[:, i] * (i == j)

    def count_attesting_families(self) -> np.ndarray:
        """Return the number of families with a word for each concept."""
        return np.diff(
            np.searchsorted(np.flatnonzero(~self.words.is_same_family), self.words.offsets)
        )


def _to_length_index(lengths: np.ndarray) -> np.ndarray:
    return np.clip(lengths, 1, MAX_LENGTH).astype(np.int32) - 1


def _number_runs(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the run index of each row of `columns`, and where each run of equal rows starts."""
    is_first = np.arange(len(columns[0])) == 0
    for column in columns:
        is_first[1:] |= column[1:] != column[:-1]
    return np.cumsum(is_first) - 1, np.flatnonzero(is_first)
