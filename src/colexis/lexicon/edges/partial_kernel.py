"""The search for words that contain another word or share a part, compiled with numba.

Words are joined on hashes of their parts, so the cost grows with the number of matching pairs and
not with the square of the vocabulary. Each function returns one row per matching word pair: the two
word indices, then the first and past-the-last segment index of the shared part in each word.
One word of each pair is in the mask `is_required`.
"""

import numpy as np
from numba import njit

from colexis.lexicon.edges.segmentation import SegmentedWords

#: In segments: the minimum length of an affix, of its host word, and of the host's remainder.
MIN_AFFIX, MIN_HOST, MIN_HOST_REST = 2, 5, 2
#: In segments: the minimum length of an overlap, and of each word outside its longest overlap.
MIN_OVERLAP, MIN_REST = 4, 3
#: The minimum length of an overlap that both words delimit with boundaries.
MIN_SHARED_MORPHEME = 3

_HASH_FACTOR = np.uint64(0xD6E8FEB86659FD93)


@njit(cache=True, nogil=True)
def find_affixes(
    words: SegmentedWords, variety_offsets: np.ndarray, is_required: np.ndarray, limit: int
) -> np.ndarray:
    """Return (part, host) rows within each range of `variety_offsets`, at most `limit` of them."""
    rows, count = np.empty((1024, 6), np.int32), 0
    last_host = np.full(len(words.has_morphemes), -1)
    for variety in range(len(variety_offsets) - 1):
        first, last = variety_offsets[variety], variety_offsets[variety + 1]
        hashes = np.empty(last - first, np.uint64)
        for word in range(first, last):
            hashes[word - first] = _hash_span(words, words.offsets[word], words.offsets[word + 1])
        order = np.argsort(hashes)
        hashes = hashes[order]
        for host in range(first, last):
            start, end = words.offsets[host], words.offsets[host + 1]
            host_length = words.lengths[start:end].sum()
            allows_unmarked = not words.has_morphemes[host] and host_length >= MIN_HOST
            for left in range(start, end):
                value, length = np.uint64(0), 0
                if not (allows_unmarked or words.is_initial[left]):
                    continue
                for right in range(left + 1, end + 1):
                    value = _extend_hash(value, words.hashes[right - 1])
                    length += words.lengths[right - 1]
                    is_delimited = words.is_initial[left] and _is_boundary(words, right, end)
                    is_peripheral = (
                        allows_unmarked
                        and (left == start or right == end)
                        and host_length - length >= MIN_HOST_REST
                    )
                    if not (MIN_AFFIX <= length < host_length and (is_delimited or is_peripheral)):
                        continue
                    index = np.searchsorted(hashes, value)
                    while index < len(hashes) and hashes[index] == value:
                        part, index = first + order[index], index + 1
                        if last_host[part] != host and (is_required[part] or is_required[host]):
                            last_host[part] = host
                            span = words.offsets[part], words.offsets[part + 1]
                            rows = _append_row(rows, count, (part, host, *span, left, right))
                            count += 1
                            if count == limit:
                                return rows[:count]
    return rows[:count]


@njit(cache=True, nogil=True)
def find_overlaps(
    words: SegmentedWords, variety_offsets: np.ndarray, is_required: np.ndarray, limit: int
) -> np.ndarray:
    """Return each overlapping pair once within each range of `variety_offsets`, up to `limit`."""
    rows, count = np.empty((1024, 6), np.int32), 0
    last_partner = np.full(len(words.has_morphemes), -1)
    for variety in range(len(variety_offsets) - 1):
        hashes, owners = _hash_seeds(words, variety_offsets[variety], variety_offsets[variety + 1])
        order = np.argsort(hashes, kind="mergesort")
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order))
        for seed in range(len(hashes)):
            first, rank = owners[seed], ranks[seed] + 1
            while rank < len(order) and hashes[order[rank]] == hashes[seed]:
                second, rank = owners[order[rank]], rank + 1
                if second == first or last_partner[second] == first:
                    continue
                last_partner[second] = first
                if not (is_required[first] or is_required[second]):
                    continue
                a, b, size = _find_overlap(words, first, second)
                if size:
                    rows = _append_row(rows, count, (first, second, a, a + size, b, b + size))
                    count += 1
                    if count == limit:
                        return rows[:count]
    return rows[:count]


@njit(cache=True, nogil=True)
def _hash_seeds(words: SegmentedWords, first: int, last: int) -> tuple[np.ndarray, np.ndarray]:
    """Hash the shortest runs with which an overlap can begin, and return them with their words."""
    capacity = 2 * (words.offsets[last] - words.offsets[first])
    hashes, owners, count = np.empty(capacity, np.uint64), np.empty(capacity, np.int64), 0
    for word in range(first, last):
        start, end = words.offsets[word], words.offsets[word + 1]
        has_boundaries = words.is_initial[start:end].sum() > 1
        allows_unmarked = end - start >= MIN_OVERLAP + MIN_REST
        for left in range(start, end):
            if allows_unmarked and left + MIN_OVERLAP <= end:
                hashes[count], owners[count] = _hash_span(words, left, left + MIN_OVERLAP), word
                count += 1
            if has_boundaries and words.is_initial[left]:
                length = 0
                for right in range(left + 1, end + 1):
                    length += words.lengths[right - 1]
                    if length >= MIN_SHARED_MORPHEME:
                        hashes[count], owners[count] = _hash_span(words, left, right), word
                        count += 1
                        break
    return hashes[:count], owners[:count]


# Reference counting of the arrays in `words` would take most of this function's time.
@njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
def _find_overlap(words: SegmentedWords, first: int, second: int) -> tuple[int, int, int]:
    """Return the overlap's first segment index in each word and its size, which is 0 for none."""
    a_start, a_end = words.offsets[first], words.offsets[first + 1]
    b_start, b_end = words.offsets[second], words.offsets[second + 1]
    a_is_free, b_is_free = not words.has_morphemes[first], not words.has_morphemes[second]
    longest, delimited, delimited_length = (0, 0, 0), (0, 0, 0), 0
    for a in range(a_start, a_end):
        for b in range(b_start, b_end):
            if words.hashes[a] != words.hashes[b]:
                continue
            a_begins, b_begins = words.is_initial[a], words.is_initial[b]
            if not ((a_begins or a_is_free) and (b_begins or b_is_free)):
                continue
            length = 0
            for size in range(1, min(a_end - a, b_end - b) + 1):
                if words.hashes[a + size - 1] != words.hashes[b + size - 1]:
                    break
                length += words.lengths[a + size - 1]
                a_ends = _is_boundary(words, a + size, a_end)
                b_ends = _is_boundary(words, b + size, b_end)
                if (a_ends or a_is_free) and (b_ends or b_is_free) and size > longest[2]:
                    longest = (a, b, size)
                if a_begins and b_begins and a_ends and b_ends and length > delimited_length:
                    delimited, delimited_length = (a, b, size), length
    shorter_size = min(a_end - a_start, b_end - b_start)
    if delimited_length >= MIN_SHARED_MORPHEME and longest[2] < shorter_size:
        return delimited
    return longest if MIN_OVERLAP <= longest[2] <= shorter_size - MIN_REST else (0, 0, 0)


@njit(cache=True, nogil=True, inline="always")
def _is_boundary(words: SegmentedWords, index: int, word_end: int) -> bool:
    return index == word_end or words.is_initial[index]


@njit(cache=True, nogil=True, inline="always")
def _extend_hash(value: np.uint64, segment_hash: np.uint64) -> np.uint64:
    value = (value + segment_hash) * _HASH_FACTOR
    return value ^ (value >> np.uint64(32))


@njit(cache=True, nogil=True, inline="always")
def _hash_span(words: SegmentedWords, start: int, end: int) -> np.uint64:
    value = np.uint64(0)
    for index in range(start, end):
        value = _extend_hash(value, words.hashes[index])
    return value


@njit(cache=True, nogil=True)
def _append_row(rows: np.ndarray, count: int, values: tuple[int, ...]) -> np.ndarray:
    if count == len(rows):
        grown = np.empty((2 * count, rows.shape[1]), rows.dtype)
        grown[:count] = rows
        rows = grown
    for column in range(len(values)):
        rows[count, column] = values[column]
    return rows
