"""Language-independent segmentation of an unknown word into known words."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from os.path import commonprefix
from typing import NamedTuple

from colexis.embed.affixes import MIN_PART_LENGTH

_MAX_SUFFIX_LENGTH = 3
#: The number of alphabetical neighbors, on each side, searched for a shared stem.
_SEARCH_RADIUS = 12
_SEPARATORS = re.compile(r"[\s\-‐–'/,;()]+")
_MAX_LETTERS = 100
#: The Hebrew and Arabic scripts omit vowels, so three letters make a stem.
_ABJAD_STEM = re.compile("[\u05d0-\u05ea\u0620-\u06d3]{3}")


class Subword(NamedTuple):
    """A known word, and the fraction of the unknown word's letters that it covers."""

    word: str
    share: float


class SubwordSegmenter:
    """Segments words by the vocabulary `words`, in loose spelling."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = set(words)
        self.sorted_words = sorted(self._words)

    def split_word(self, word: str) -> list[Subword]:
        """Return the words of a phrase, the stems of inflected words and the parts of compounds.

        >>> SubwordSegmenter(["snow", "shovel"]).split_word("snowshovels")
        [Subword(word='snow', share=0.36...), Subword(word='shovel', share=0.54...)]
        """
        tokens = [token for token in _SEPARATORS.split(word) if token]
        letter_count = sum(map(len, tokens))
        if letter_count > _MAX_LETTERS:
            return []
        for joined in ("".join(tokens), " ".join(tokens), "-".join(tokens)):
            if joined in self._words:
                return [Subword(joined, 1.0)]
        matches = [match for token in tokens for match in self._split_token(token)]
        return [Subword(known, length / letter_count) for known, length in matches]

    def _split_token(self, token: str) -> list[tuple[str, int]]:
        if token in self._words:
            return [(token, len(token))]
        if stem := self._find_stem(token):
            return [stem]
        # Take the longest known substring, then recurse on both sides.
        for length in range(len(token) - 1, 0, -1):
            for start in range(len(token) - length, -1, -1):
                part = token[start : start + length]
                if part in self._words and _is_subword(part):
                    sides = token[:start], token[start + length :]
                    left, right = (self._split_token(x) if _is_subword(x) else [] for x in sides)
                    return [*left, (part, length), *right]
        return []

    def _find_stem(self, token: str) -> tuple[str, int] | None:
        """Return the closest word that differs from `token` only in its suffix."""
        index = bisect_left(self.sorted_words, token)
        neighbors = self.sorted_words[max(index - _SEARCH_RADIUS, 0) : index + _SEARCH_RADIUS]
        neighbors += self._words & {token[:-n] for n in range(1, _MAX_SUFFIX_LENGTH + 1)}
        prefix_lengths = {word: len(commonprefix([word, token])) for word in neighbors}  # noqa: RUF071
        candidates = [
            (len(word) - 2 * length, word, length)
            for word, length in prefix_lengths.items()
            if length >= max(MIN_PART_LENGTH, max(len(token), len(word)) - _MAX_SUFFIX_LENGTH)
        ]
        return min(candidates)[1:] if candidates else None


def is_han(word: str) -> bool:
    """Return whether `word` consists of Han characters only."""
    return bool(word) and all(unicodedata.name(c, "").startswith("CJK") for c in word)


def _is_subword(text: str) -> bool:
    return len(text) >= MIN_PART_LENGTH or is_han(text) or bool(_ABJAD_STEM.fullmatch(text))
