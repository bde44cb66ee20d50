"""Detection of grammatical affixes: parts that start or end many of a variety's words."""

import numpy as np
from numba import njit

from colexis.lexicon.edges.segmentation import SegmentedWords

#: An affix starts or ends at least this many senses' words, in a variety of at least this many.
MIN_AFFIX_COUNT, MIN_VOCABULARY = 10, 100
#: Its minimum share of the senses: at a length of 2, which any frequent syllable has, and above.
MIN_SHORT_AFFIX_SHARE, MIN_AFFIX_SHARE = 0.1, 0.04

_COUNTER_BITS = 20
_HASH_FACTOR = np.uint64(0xD6E8FEB86659FD93)


def mask_grammatical_affixes(words: SegmentedWords, variety_offsets: np.ndarray) -> SegmentedWords:
    """Return `words` with a unique hash for each segment of a grammatical prefix or suffix."""
    hashes = words.hashes.copy()
    for step in (1, -1):
        indices = np.flatnonzero(_find_affix_segments(words, variety_offsets, step, MIN_VOCABULARY))
        hashes[indices] = (indices.astype(np.uint64) + np.uint64(1)) * _HASH_FACTOR
    return words._replace(hashes=hashes)


@njit(cache=True, nogil=True)
def _find_affix_segments(
    words: SegmentedWords, variety_offsets: np.ndarray, step: int, min_vocabulary: int
) -> np.ndarray:
    """Return the mask of the segments in prefixes if `step` is 1, or in suffixes if it is -1."""
    is_masked, counts = np.zeros(len(words.hashes), np.bool_), np.zeros(2**_COUNTER_BITS, np.int32)
    word_count = len(words.has_morphemes)
    hashes, lengths = np.zeros(word_count, np.uint64), np.zeros(word_count, np.int64)
    shift = np.uint64(64 - _COUNTER_BITS)
    for variety in range(len(variety_offsets) - 1):
        candidates = np.arange(variety_offsets[variety], variety_offsets[variety + 1])
        vocabulary, size = len(candidates), 0
        min_count = max(MIN_AFFIX_COUNT, MIN_AFFIX_SHARE * vocabulary)
        # Each iteration extends the parts that are still frequent by one segment.
        while len(candidates) and vocabulary >= min_vocabulary:
            size, count = size + 1, 0
            for word in candidates:
                start, end = words.offsets[word], words.offsets[word + 1]
                if end - start > size:
                    index = start + size - 1 if step == 1 else end - size
                    hashes[word] = (hashes[word] ^ words.hashes[index]) * _HASH_FACTOR + np.uint64(
                        1
                    )
                    lengths[word] += words.lengths[index]
                    counts[hashes[word] >> shift] += 1
                    candidates[count] = word
                    count += 1
            candidates, is_frequent = candidates[:count], np.zeros(count, np.bool_)
            for i in range(count):
                word = candidates[i]
                frequency = counts[hashes[word] >> shift]
                is_frequent[i] = frequency >= min_count
                is_short = lengths[word] == 2 and frequency < MIN_SHORT_AFFIX_SHARE * vocabulary
                if is_frequent[i] and lengths[word] >= 2 and not is_short:
                    start = words.offsets[word] if step == 1 else words.offsets[word + 1] - size
                    boundary = start + size if step == 1 else start
                    if words.is_initial[boundary] or not words.has_morphemes[word]:
                        is_masked[start : start + size] = True
            for word in candidates:
                counts[hashes[word] >> shift] = 0
            candidates = candidates[is_frequent]
    return is_masked
