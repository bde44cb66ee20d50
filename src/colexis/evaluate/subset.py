"""LSIM of a model trained on a subset of the languages, compared with the full model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from colexis.embed.models.base import Model
from colexis.embed.space import SynsetSpace
from colexis.evaluate.benchmarks import Benchmark, load_simlex
from colexis.evaluate.intervals import compute_spearman, estimate_spearman
from colexis.evaluate.lsim import predict_similarities


def get_evaluated_benchmarks(predictions: pd.DataFrame) -> list[Benchmark]:
    """Rebuild the monolingual benchmarks in stored `predictions`. The default is SimLex-999."""
    if predictions.empty:
        return [load_simlex()]
    groups = predictions.groupby(["dataset", "language"])
    benchmarks = [
        Benchmark(dataset, language, language, pairs.drop_duplicates("id", ignore_index=True))
        for (dataset, language), pairs in groups
        if "-" not in language and pairs["similarity"].notna().any()
    ]
    return benchmarks or [load_simlex()]


def compare_subset_model(
    subset_model: Model, full_model: Model, benchmarks: Sequence[Benchmark]
) -> pd.DataFrame:
    """Return, per benchmark, the ρ of `subset_model` and `full_model` on the pairs both score.

    Words are looked up in the full lexicon, as in the paper's inventory experiment, so the subset
    need not include the benchmark's language.
    """
    space = SynsetSpace(subset_model.synsets, subset_model.matrix, full_model.lexicon)
    rows = []
    for benchmark in benchmarks:
        subset_scores = predict_similarities(space, benchmark)
        full_scores = predict_similarities(full_model, benchmark)
        is_unscored = np.isnan(subset_scores + full_scores)
        subset_scores[is_unscored] = full_scores[is_unscored] = np.nan
        estimate = estimate_spearman([benchmark.pairs], [subset_scores])
        full_spearman = compute_spearman(benchmark.pairs["score"], full_scores)
        counts = int((~is_unscored).sum()), len(is_unscored)
        rows.append((benchmark.dataset, benchmark.label, *estimate, full_spearman, *counts))
    metric_columns = ["spearman", "low", "high", "spearman_whole", "pairs_scored", "pairs_total"]
    return pd.DataFrame(rows, columns=["dataset", "language", *metric_columns])
