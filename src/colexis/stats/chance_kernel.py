"""The kernel of the chance model: each pair's exact tail of a sum of scores over families."""

import numpy as np
from numba import njit

from colexis.stats.chance_data import LENGTH_CLASSES, SCORE_COUNT, WordCells

#: No family is certain to have an accidental match, however many varieties it has.
_MAX_PROBABILITY = 0.99
# Reference counting of the array arguments would take most of these functions' time.
_compile_helper = njit(  # type: ignore[call-overload]
    nogil=True,
    _nrt=False,
    forceinline=True,
    fastmath={"reassoc", "contract", "nnan"},
    error_model="numpy",
)


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def compute_tails(
    words: WordCells,
    rates: np.ndarray,
    rate_columns: np.ndarray,
    score_shares: np.ndarray,
    pairs: np.ndarray,
    factors: np.ndarray,
) -> np.ndarray:
    """Return a row for each of `pairs`: its expected family count, and the tail at its score.

    A row of `pairs` has two concepts, whether they are reversed, and the observed score. Its cost
    is proportional to the second concept's words, if the rows of one first concept are adjacent.
    Each pair's rates are multiplied by its entry in `factors`.

    Words of lengths i and j match at `rates[variety, rate_columns[i, j]]`: the variety's own rate,
    and its share of its family's. `score_shares[variety, LENGTH_CLASSES[i, j]]` is the distribution
    of such a match's score, which is at least 1.
    """
    # The rates at which the first concept's words match one word of each cell: the variety's own
    # in column 0, and its share of its family's in the column of each score.
    cell_rates = np.zeros((len(words.length_of_cell), SCORE_COUNT), np.float32)
    results, family_rates = np.zeros((len(pairs), 2)), np.zeros(SCORE_COUNT)
    # distribution[SCORE_COUNT + k] is the probability of the score k, for k below the observed.
    distribution = np.zeros(SCORE_COUNT + (pairs[:, 3].max() if len(pairs) else 0) + 1)
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        is_reversed, observed = pairs[pair, 2], pairs[pair, 3]
        if pair == 0 or first != pairs[pair - 1, 0] or is_reversed != pairs[pair - 1, 2]:
            if pair:
                _clear_cell_rates(cell_rates, words, pairs[pair - 1, 0])
            _add_cell_rates(
                cell_rates, words, first, is_reversed, rates, rate_columns, score_shares
            )
        distribution[SCORE_COUNT : SCORE_COUNT + observed] = 0
        distribution[SCORE_COUNT] = 1
        expected, tail = 0.0, 0.0 if observed else 1.0
        word = words.offsets[second]
        while word < words.offsets[second + 1]:
            word = _sum_family_rates(family_rates, cell_rates, words, word)
            if family_rates[0] > 0:
                expected += _convert_to_probabilities(family_rates, factors[pair])
                tail += _convolve(distribution, family_rates, observed)
        results[pair, 0], results[pair, 1] = expected, tail
    return results


@_compile_helper
def _add_cell_rates(
    cell_rates: np.ndarray,
    words: WordCells,
    concept: int,
    is_reversed: bool,
    rates: np.ndarray,
    rate_columns: np.ndarray,
    score_shares: np.ndarray,
) -> None:
    for word in range(words.offsets[concept], words.offsets[concept + 1]):
        variety, i = (
            words.variety_of_cell[words.cells[word]],
            words.length_of_cell[words.cells[word]],
        )
        for cell in range(words.cell_offsets[variety], words.cell_offsets[variety + 1]):
            j = words.length_of_cell[cell]
            column = rate_columns[j, i] if is_reversed else rate_columns[i, j]
            if column < rates.shape[1]:
                cell_rates[cell, 0] += rates[variety, column, 0]
                rate, length_class = rates[variety, column, 1], LENGTH_CLASSES[i, j]
                for score in range(1, SCORE_COUNT):
                    cell_rates[cell, score] += rate * score_shares[variety, length_class, score]


@_compile_helper
def _clear_cell_rates(cell_rates: np.ndarray, words: WordCells, concept: int) -> None:
    for word in range(words.offsets[concept], words.offsets[concept + 1]):
        variety = words.variety_of_cell[words.cells[word]]
        for cell in range(words.cell_offsets[variety], words.cell_offsets[variety + 1]):
            for score in range(SCORE_COUNT):
                cell_rates[cell, score] = 0


@_compile_helper
def _sum_family_rates(sums: np.ndarray, rates: np.ndarray, words: WordCells, word: int) -> np.int64:
    """Set `sums` from the `rates` of the family that starts at `word`, and return its end.

    Column 0 gets the largest sum of one variety.
    """
    # Scalars stay in registers, which makes this loop twice as fast as one over `sums`.
    total = largest = s1 = s2 = s3 = s4 = s5 = s6 = s7 = np.float32(0)
    index, has_next = np.uint64(word), True
    while has_next:
        row = rates[words.cells[index]]
        total += row[0]
        largest = total if total > largest else largest
        total *= np.float32(words.is_same_variety[index])
        s1, s2, s3, s4 = s1 + row[1], s2 + row[2], s3 + row[3], s4 + row[4]
        s5, s6, s7 = s5 + row[5], s6 + row[6], s7 + row[7]
        has_next, index = words.is_same_family[index], index + np.uint64(1)
    sums[0], sums[1], sums[2], sums[3] = largest, s1, s2, s3
    sums[4], sums[5], sums[6], sums[7] = s4, s5, s6, s7
    return np.int64(index)


@_compile_helper
def _convert_to_probabilities(rates: np.ndarray, factor: float) -> float:
    """Replace a family's `rates` with the distribution of its score. Return P(score > 0).

    The sum of the scores' rates is raised to `rates[0]`, the largest rate of one variety, and
    multiplied by `factor`.
    """
    total = 0.0
    for score in range(1, SCORE_COUNT):
        total += rates[score]
    scale = factor * (rates[0] / total if rates[0] > total else 1.0)
    probability = total * scale
    for score in range(1, SCORE_COUNT):
        rates[score] *= scale
    if probability > _MAX_PROBABILITY:
        probability = 0.0
        for score in range(SCORE_COUNT - 1, 0, -1):
            rates[score] = min(rates[score], max(_MAX_PROBABILITY - probability, 0.0))
            probability += rates[score]
    rates[0] = 1 - probability
    return probability


@_compile_helper
def _convolve(distribution: np.ndarray, probabilities: np.ndarray, observed: int) -> float:
    """Add a family's score to `distribution`, and return the mass that reaches `observed`."""
    tail = upper_probability = 0.0
    for score in range(SCORE_COUNT - 1, 0, -1):
        upper_probability += probabilities[score]
        tail += distribution[np.uint64(SCORE_COUNT + observed - score)] * upper_probability
    for total in range(SCORE_COUNT + observed - 1, SCORE_COUNT - 1, -1):
        mass = 0.0
        for score in range(SCORE_COUNT):
            mass += distribution[np.uint64(total - score)] * probabilities[score]
        distribution[np.uint64(total)] = mass
    return tail
