"""A report of the predictions that `evaluate` stored, which needs no training."""

from collections.abc import Iterable

import pandas as pd

from colexis.errors import InputError
from colexis.evaluate.benchmarks import Benchmark
from colexis.reproduce.figures import render_scatter_plots
from colexis.reproduce.report import Figure, Report, Table
from colexis.reproduce.scores import MIN_COMMON_PAIRS, Scores

_METHOD = (
    "Each point is a word pair, with its mean human rating and the model's cosine. The line joins "
    "the median cosine of each tenth of the pairs, in order of rating."
)


def build_score_report(
    predictions: Iterable[pd.DataFrame], dataset: str, language: str, split: str
) -> Report:
    """Plot and tabulate one test set of `predictions`, which has one table per model."""
    key = {"dataset": dataset, "language": language, "split": split}
    pairs_by_model = {}
    for table in (table for table in predictions if len(table)):
        if len(rows := table.merge(pd.DataFrame([key]))):
            pairs_by_model[rows["model"].iloc[0]] = rows
    if not pairs_by_model:
        raise InputError(f"No model has been evaluated on {dataset} in {language}.")
    # The last model is the most elaborate. An earlier evaluation may have read another file.
    last_model, pairs = list(pairs_by_model.items())[-1]
    pair_columns = ["word1", "word2", "score"]
    similarities = {
        model: rows["similarity"].to_numpy()
        for model, rows in pairs_by_model.items()
        if rows[pair_columns].equals(pairs[pair_columns]) and rows["similarity"].count() > 1
    }
    report = Report("scores", f"{dataset}, {language}", _METHOD)
    if last_model not in similarities:
        return report
    languages = language.split("-")
    benchmark = Benchmark(dataset, languages[0], languages[-1], pairs)
    scores = Scores({language: benchmark}, {language: similarities}, seed=0)
    panels = {}
    for model, values in similarities.items():
        spearman = scores.compute_spearman(model, language)
        pair_count = scores.count_pairs(model, language)
        statistic = f"ρ = {spearman:.3f} on " * (pair_count >= MIN_COMMON_PAIRS)
        panels[f"{model}: {statistic}{pair_count:,} pairs"] = values
    svg = render_scatter_plots(pairs["score"].to_numpy(), panels)
    report.figures = [Figure("pairs", f"Each pair of {report.title}", svg, _METHOD)]
    by_pos = scores.score_by_pos(list(similarities), [language])
    note = f"Each model on its own pairs, for the tags with {MIN_COMMON_PAIRS} pairs or more."
    report.tables = [
        Table("pos", "By part of speech", by_pos, note, ["method", "pos", "spearman"]),
        scores.build_worst_pairs_table(last_model, limit=10),
    ]
    return report
