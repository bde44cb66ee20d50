"""An index for `difflib.get_close_matches` over many strings and many queries."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

_MIN_SIMILARITY = 0.8
_MAX_LENGTH_DIFFERENCE = 2
#: Characters are counted in this many bins. A collision only lets an extra candidate through.
_BIN_COUNT = 64


class CloseMatchIndex:
    """Finds the strings that resemble a query, among those of its initial and a similar length."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts: defaultdict[str, list[str]] = defaultdict(list)
        for text in texts:
            self._texts[text[0]].append(text)
        self._arrays: dict[str, tuple[NDArray[np.int64], NDArray[np.int32]]] = {}

    def find_matches(self, query: str) -> list[str]:
        """Return up to three close matches of the non-empty `query`, most similar first."""
        if not (texts := self._texts.get(query[0])):
            return []
        if query[0] not in self._arrays:
            texts.sort(key=len)
            self._arrays[query[0]] = np.array(list(map(len, texts))), _count_characters(texts)
        lengths, counts = self._arrays[query[0]]
        bounds = len(query) - _MAX_LENGTH_DIFFERENCE, len(query) + _MAX_LENGTH_DIFFERENCE + 1
        start, stop = lengths.searchsorted(bounds)
        # The shared characters bound difflib's ratio from above, so this discards no match.
        shared_counts = np.minimum(counts[start:stop], _count_characters([query])).sum(axis=1)
        ratios = 2.0 * shared_counts / (lengths[start:stop] + len(query))
        candidates = [texts[start + i] for i in np.flatnonzero(ratios >= _MIN_SIMILARITY)]
        return get_close_matches(query, candidates, cutoff=_MIN_SIMILARITY) if candidates else []


def _count_characters(texts: list[str]) -> NDArray[np.int32]:
    counts = np.zeros((len(texts), _BIN_COUNT), np.int32)
    for row, text in zip(counts, texts, strict=True):
        row[:] = np.bincount([ord(character) % _BIN_COUNT for character in text], None, _BIN_COUNT)
    return counts
