"""Monolingual (LSIM) and cross-lingual (CLSIM) evaluation, following the Syn2Vec paper."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
import pandas as pd

from colexis import progress
from colexis.embed.baselines.static import WordVectors
from colexis.embed.models.base import Model
from colexis.embed.space import KNOWN_ROUTES, FloatArray, compute_row_cosines, normalize_rows
from colexis.errors import InputError
from colexis.evaluate.benchmarks import Benchmark
from colexis.evaluate.intervals import Float64Array, estimate_spearman


class WordSpace(Protocol):
    """A source of word vectors, with a NaN row for each out-of-vocabulary word."""

    def vectors(self, words: Sequence[str], language: str) -> FloatArray: ...


def predict_similarities(model: WordSpace, benchmark: Benchmark) -> Float64Array:
    """Return each pair's cosine after centring the unit vectors. NaN if a word is unknown.

    The paper follows the centring with a PCA that keeps every dimension. That is a rotation, and
    changes no cosine.
    """
    matrices = [model.vectors(words, language) for words, language in _get_word_columns(benchmark)]
    return _compute_centred_cosines(benchmark, *matrices)


def predict_from_vectors(benchmark: Benchmark, *spaces: WordVectors) -> Float64Array:
    """Predict as `predict_similarities` does, from one space or from one per word column."""
    (words1, _), (words2, _) = _get_word_columns(benchmark)
    first, second = spaces[0].vectors(words1), spaces[-1].vectors(words2)
    return _compute_centred_cosines(benchmark, first, second)


def predict_pairs(model: Model, benchmark: Benchmark, pos: bool = True) -> pd.DataFrame:
    """Return the pairs of `benchmark` with the columns `similarity` and `guessed`.

    `guessed` marks out-of-vocabulary fallbacks. If `pos` is true, `model` receives the POS tags.
    """
    pos_tags = benchmark.pairs["pos"].tolist() if pos else None
    try:
        (first, route1), (second, route2) = (
            model.embed(words, language, pos_tags)
            for words, language in _get_word_columns(benchmark)
        )
    except InputError as error:
        # A language without words must not abort the evaluation of the others.
        progress.log.warning("%s: %s", benchmark.label, error)
        return benchmark.pairs.assign(similarity=np.nan, guessed=False)
    similarity = _compute_centred_cosines(benchmark, first, second)
    is_known = route1.isin(KNOWN_ROUTES) & route2.isin(KNOWN_ROUTES)
    return benchmark.pairs.assign(similarity=similarity, guessed=~is_known & ~np.isnan(similarity))


def select_covered_pairs(model: Model, benchmark: Benchmark) -> Benchmark:
    """Return `benchmark` restricted to the pairs that `model` scores."""
    is_scored = predict_pairs(model, benchmark)["similarity"].notna()
    return replace(benchmark, pairs=benchmark.pairs[is_scored].reset_index(drop=True))


def evaluate_benchmarks(
    model: Model, benchmarks: Sequence[Benchmark], pos: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return two tables: the score and coverage of `model` per benchmark, and its predictions."""
    rows, predictions = [], []
    with progress.track_task("Evaluating", len(benchmarks)) as advance:
        for benchmark in benchmarks:
            pairs = predict_pairs(model, benchmark, pos)
            value, low, high = estimate_spearman([pairs], [pairs["similarity"]])
            key = {"dataset": benchmark.dataset, "language": benchmark.label, "model": model.name}
            metrics = {
                "spearman": value,
                "pairs_scored": int(pairs["similarity"].count()),
                "pairs_total": len(pairs),
                "low": low,
                "high": high,
                "pairs_guessed": int(pairs["guessed"].sum()),
                "used_pos": pos and model.uses_pos and bool(pairs["pos"].ne("").any()),
            }
            rows.append(key | metrics)
            predictions.append(pd.DataFrame({**key, **pairs}))
            advance(1)
    return pd.DataFrame(rows), pd.concat(predictions, ignore_index=True)


def _get_word_columns(benchmark: Benchmark) -> list[tuple[list[str], str]]:
    words1, words2 = (benchmark.pairs[name].tolist() for name in ("word1", "word2"))
    return [(words1, benchmark.language), (words2, benchmark.language2)]


def _compute_centred_cosines(
    benchmark: Benchmark, first: FloatArray, second: FloatArray
) -> Float64Array:
    pairs, first, second = benchmark.pairs, normalize_rows(first), normalize_rows(second)
    is_scored = ~np.isnan(first[:, 0] + second[:, 0])
    if not is_scored.any():
        return np.full(len(pairs), np.nan)
    words = [(benchmark.language, word) for word in pairs["word1"][is_scored]]
    words += [(benchmark.language2, word) for word in pairs["word2"][is_scored]]
    is_first_occurrence = ~pd.Series(words).duplicated().to_numpy()
    centre = np.vstack([first[is_scored], second[is_scored]])[is_first_occurrence].mean(axis=0)
    return compute_row_cosines(first - centre, second - centre)
