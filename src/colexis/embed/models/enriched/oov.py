"""Substitutes from the lexicon for out-of-vocabulary words."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from colexis.embed.models.enriched.cache import CachedEncoder
from colexis.embed.models.enriched.encoders import WordEncoder
from colexis.embed.models.enriched.orthography import SpellingModel
from colexis.embed.models.enriched.subwords import SubwordSegmenter, is_han
from colexis.embed.space import FloatArray
from colexis.embed.weights import normalize_or_zero
from colexis.lexicon import Lexicon
from colexis.lexicon.lookup import normalize_spellings

#: `language` is the substitute's variety, and `share` its weight in the word.
COLUMNS = ["word", "substitute", "language", "share", "route"]
#: Every WordNet synset has English words, and the encoder is most accurate in English.
PIVOT_LANGUAGE = "eng"
#: The largest lexicon in Han characters, used for other languages in that script.
HAN_LANGUAGE = "cmn"

_CANDIDATE_COUNT, _ANCHOR_COUNT = 20_000, 10_000
_NEIGHBOR_COUNT = 100
#: The kernel is exp(`_KERNEL_SCALE` × (cosine − 1)).
_KERNEL_SCALE, _RIDGE_PENALTY = 3, 0.3
#: The penalty doubles for a neighbor whose cosine is this far above the last neighbor's.
_CUTOFF_MARGIN = 0.001
#: Segmentations that cover a smaller fraction of a word are discarded as noise.
_MIN_COVERAGE = 0.6
_SEGMENTER_CACHE_SIZE = 16
_BATCH_SIZE = 200
#: A string is spelled atypically if fewer than this fraction of its language's words are less
#: probable. It then needs a cosine of `_MIN_COSINE` to some English word.
_MIN_SPELLING_PERCENTILE = 0.02
_MIN_COSINE = 0.7
#: A vocabulary of this size lacks few real words, so any unknown string needs this cosine.
_LARGE_VOCABULARY_SIZE, _MIN_LARGE_VOCABULARY_COSINE = 100_000, 0.6


def select_anchor_words(lexicon: Lexicon, encoder: WordEncoder) -> list[str]:
    """Return English words for widely attested synsets, preferring those with the fewest tokens.

    `encoder` is fastest and most accurate on the words that are one token.
    """
    words = lexicon.sql(
        """SELECT folded_form(form) AS word
        FROM (SELECT form, synset, max(frequency) AS frequency FROM senses
              WHERE language = $pivot GROUP BY ALL) JOIN synsets ON id = synset
        GROUP BY ALL
        ORDER BY sum(varieties * (1 + coalesce(frequency, 0))) DESC, word LIMIT $limit""",
        {"pivot": PIVOT_LANGUAGE, "limit": _CANDIDATE_COUNT},
    )["word"].tolist()
    token_counts = encoder.count_tokens(words) if words else []
    return [words[index] for index in np.argsort(token_counts, kind="stable")[:_ANCHOR_COUNT]]


class SpellingMatcher:
    """Finds substitutes by spelling: a word's lemma or its subwords."""

    def __init__(self, lexicon: Lexicon, list_headwords: Callable[[str], list[str]]) -> None:
        self._lexicon = lexicon
        self._list_headwords = list_headwords
        self._get_spelling_model = lru_cache(_SEGMENTER_CACHE_SIZE)(self._build_spelling_model)
        self._get_segmenter = lru_cache(_SEGMENTER_CACHE_SIZE)(self._build_segmenter)

    def __call__(self, words: Sequence[str], language: str) -> pd.DataFrame:
        """Return the substitutes of `words`. A word's shares sum to the fraction covered."""
        variety = self._lexicon.resolve_varieties(language)[0]
        has_han = HAN_LANGUAGE in self._lexicon.varieties["id"].to_numpy()
        irregular = self._lexicon.sql(
            """SELECT inflected, min(lemma) AS lemma FROM inflections JOIN queries
            ON folded_form(inflected) = folded_form(form)
            WHERE language = $variety GROUP BY inflected""",
            {"variety": variety},
            queries=pd.DataFrame({"inflected": words}),
        )
        rows = [(word, lemma, variety, 1.0, "lemma") for word, lemma in irregular.to_numpy()]
        regular = sorted(set(words) - set(irregular["inflected"]))
        normalized = normalize_spellings(self._lexicon, regular).to_pandas()
        for word, spellings in normalized.groupby("input_word")["loose"]:
            candidates = [
                (source, self._get_segmenter(source).split_word(spelling))
                for spelling in spellings
                for source in [variety, *[HAN_LANGUAGE] * (has_han and is_han(spelling))]
            ]
            # Prefer the highest coverage, then the fewest subwords.
            source, subwords = max(
                candidates, key=lambda x: (round(sum(p.share for p in x[1]), 6), -len(x[1]))
            )
            if sum(subword.share for subword in subwords) >= _MIN_COVERAGE:
                route = "parts" if len(subwords) > 1 else "lemma" if source == variety else "script"
                rows += [(word, subword.word, source, subword.share, route) for subword in subwords]
        return pd.DataFrame(rows, columns=COLUMNS).astype({"word": "str", "share": float})

    def is_plausible(self, word: str, language: str, cosine: float) -> bool:
        """Return whether the unknown `word` may be one of `language`, given the encoder's `cosine`
        between it and the nearest English word."""
        if cosine >= _MIN_COSINE:
            return True
        variety = self._lexicon.resolve_varieties(language)[0]
        vocabulary = self._get_segmenter(variety).sorted_words
        if len(vocabulary) >= _LARGE_VOCABULARY_SIZE and cosine < _MIN_LARGE_VOCABULARY_COSINE:
            return False
        # A trigram model cannot learn thousands of characters from a small vocabulary.
        if is_han(word):
            return any(map(is_han, reversed(vocabulary)))
        spelling = normalize_spellings(self._lexicon, [word])["loose"][0].as_py()
        percentile = self._get_spelling_model(variety).compute_percentile(spelling)
        return percentile >= _MIN_SPELLING_PERCENTILE

    def _build_spelling_model(self, variety: str) -> SpellingModel:
        return SpellingModel(self._get_segmenter(variety).sorted_words)

    def _build_segmenter(self, variety: str) -> SubwordSegmenter:
        query = "SELECT DISTINCT loose FROM senses WHERE language = $variety"
        rows = self._lexicon.query_arrow(query, {"variety": variety})
        return SubwordSegmenter([*rows["loose"].to_pylist(), *self._list_headwords(variety)])


class EncoderMatcher:
    """Finds substitutes by soft translation: the English `anchors` nearest to a word."""

    def __init__(self, encoder: CachedEncoder, anchors: list[str], vectors: FloatArray) -> None:
        self._encoder = encoder
        self._anchors = np.array(anchors, object)
        self._mean = vectors.mean(axis=0)
        self._vectors = normalize_or_zero(vectors - self._mean)

    def __call__(self, words: Sequence[str]) -> pd.DataFrame:
        """Return the substitutes of `words`, with their `cosine`."""
        encoded = normalize_or_zero(self._encoder(words) - self._mean)
        count = min(_NEIGHBOR_COUNT, len(self._anchors))
        nearest = np.empty((len(words), count), np.intp)
        cosines, shares = np.empty((2, *nearest.shape), np.float32)
        for start in range(0, len(words), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            all_cosines = encoded[batch] @ self._vectors.T
            nearest[batch] = np.argpartition(all_cosines, -count)[:, -count:]
            cosines[batch] = np.take_along_axis(all_cosines, nearest[batch], 1)
            shares[batch] = solve_kernel_weights(self._vectors[nearest[batch]], cosines[batch])
        table = {"word": np.repeat(words, count), "substitute": self._anchors[nearest.ravel()]}
        return pd.DataFrame(table).assign(
            language=PIVOT_LANGUAGE, share=shares.ravel(), route="encoder", cosine=cosines.ravel()
        )


def solve_kernel_weights(neighbors: FloatArray, cosines: FloatArray) -> FloatArray:
    """Return the weights with which kernel ridge regression on `neighbors` predicts each query.

    `neighbors` has a matrix of unit vectors per query, and `cosines` their cosines to it. Redundant
    neighbors share one weight, some weights are negative, and all are small for a distant query.
    """
    kernel = np.exp(_KERNEL_SCALE * (neighbors @ neighbors.mT - 1))
    # Give the last neighbor almost no weight, so that a tie at the cutoff has no effect.
    margins = cosines - cosines.min(axis=1, keepdims=True) + 1e-6
    diagonal = np.arange(cosines.shape[1])
    kernel[:, diagonal, diagonal] += _RIDGE_PENALTY * (1 + _CUTOFF_MARGIN / margins)
    targets = np.exp(_KERNEL_SCALE * (cosines - 1))
    return np.linalg.solve(kernel, targets[..., None])[..., 0].astype(np.float32)
