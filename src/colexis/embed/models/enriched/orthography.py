"""A character trigram model that tells whether a string is spelled like a language's words."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np

_MAX_TRAINING_WORDS = 10_000
#: One word in this many is held out, to calibrate the scores.
_HOLDOUT_INTERVAL = 10
#: The probability of a character that no word has.
_UNSEEN_PROBABILITY = 1e-4
#: The weight of the shorter context's estimate, in observations.
_BACKOFF_PSEUDOCOUNT = 3


class SpellingModel:
    """Interpolated trigram probabilities, estimated from an evenly spaced sample of `words`."""

    def __init__(self, words: Sequence[str]) -> None:
        sample = list(words[:: len(words) // _MAX_TRAINING_WORDS + 1])
        held_out = sample[::_HOLDOUT_INTERVAL]
        del sample[::_HOLDOUT_INTERVAL]
        self._ngram_counts: Counter[str] = Counter()
        self._context_counts: Counter[str] = Counter()
        trigrams = Counter(trigram for word in sample for trigram in _list_trigrams(word))
        for trigram, count in trigrams.items():
            for start in range(3):
                self._ngram_counts[trigram[start:]] += count
                self._context_counts[trigram[start:-1]] += count
        self._held_out_scores = np.sort([self._score_word(word) for word in held_out])

    def compute_percentile(self, word: str) -> float:
        """Return the fraction of held-out words whose spelling is less probable than `word`."""
        rank = np.searchsorted(self._held_out_scores, self._score_word(word))
        return int(rank) / max(len(self._held_out_scores), 1)

    def _score_word(self, word: str) -> float:
        """Return the mean log probability of the characters of `word`."""
        total, trigrams = 0.0, _list_trigrams(word)
        for trigram in trigrams:
            probability = _UNSEEN_PROBABILITY
            for ngram in (trigram[2:], trigram[1:], trigram):
                count = self._ngram_counts[ngram] + _BACKOFF_PSEUDOCOUNT * probability
                probability = count / (self._context_counts[ngram[:-1]] + _BACKOFF_PSEUDOCOUNT)
            total += log(probability)
        return total / len(trigrams)


def _list_trigrams(word: str) -> list[str]:
    padded = f"  {word} "
    return [padded[start : start + 3] for start in range(len(padded) - 2)]
