"""Accuracy and calibration of the model's probabilities for withheld languages.

python benchmarks/mixed_model_prediction.py PROJECT predict|expected
"""

import sys

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score

from colexis import Project
from colexis.stats.mixed_model.fit import TraitModel
from colexis.stats.mixed_model.summaries import predict_probabilities
from colexis.typology.model_data import get_model_data
from colexis.typology.pair_counts import create_pair_counts

PAIR_COUNT, FOLD_COUNT = 45, 5
MIN_LANGUAGES, MIN_COLEXIFYING = 500, 30
LANGUAGES_PER_MACROAREA, MIN_CONCEPTS = 3, 150


def print_calibration(rows: pd.DataFrame) -> None:
    """Print the log loss of the columns model and rate, and the model's calibration."""
    model_loss, rate_loss = (log_loss(rows["value"], rows[name]) for name in ("model", "rate"))
    print(f"{len(rows)} predictions. Log loss {model_loss:.4f}, against {rate_loss:.4f}")
    bins = pd.cut(rows["model"], [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1])
    print(rows.groupby(bins)[["model", "value"]].mean().assign(count=bins.value_counts()))


def evaluate_expected(project: Project, rng: np.random.Generator) -> None:
    """Score `expected` for languages of every macroarea, against the area's rate over families."""
    hierarchy = project.context.select_sample({}).hierarchy
    sizes = hierarchy.varieties["concepts"].groupby(hierarchy.language_of_variety).max()
    candidates = hierarchy.languages[sizes.to_numpy() >= MIN_CONCEPTS].groupby("macroarea")
    languages = candidates.sample(LANGUAGES_PER_MACROAREA, random_state=rng)["language"]
    rows = pd.concat(project.expected(language, min_rate=0) for language in languages)
    rows = rows[rows["state"] != "no data"]
    rates = rows["family_rate"] * rows["families"] / (rows["families"] + 5)
    values = {"value": rows["state"] == "colexifies", "model": rows["expected"], "rate": rates}
    print_calibration(pd.DataFrame({name: column.to_numpy() for name, column in values.items()}))


def evaluate_predict(project: Project, rng: np.random.Generator) -> None:
    """Score `predict` for each fifth of the languages in turn, against the world's rate."""
    sample = project.context.select_sample({})
    data, pairs = get_model_data(sample), sample.find_pairs(3)
    counts = sample.count_pairs(pairs["source"], pairs["target"])
    totals = sample.summarize(counts)
    is_eligible = (totals["languages"] >= MIN_LANGUAGES) & (
        totals["colexifying"] >= MIN_COLEXIFYING
    )
    frames = []
    for pair in rng.permutation(np.flatnonzero(is_eligible))[:PAIR_COUNT]:
        trait = data.create_trait(counts, pair)
        folds = rng.permutation(len(trait.values)) % FOLD_COUNT
        model, world = np.zeros((2, len(folds)))
        for is_withheld in folds == np.arange(FOLD_COUNT)[:, None]:
            # The model is not told which varieties of a withheld language attest the pair.
            withheld = trait.languages[is_withheld]
            mask = ~np.isin(sample.hierarchy.language_of_variety, withheld)
            matrices = (m[[pair]].toarray() * mask for m in (counts.attested, counts.colexified))
            training = data.create_trait(
                create_pair_counts(*(m > 0 for m in matrices)), 0, withheld
            )
            fit = TraitModel(data.design, training).fit()
            model[is_withheld] = predict_probabilities(fit)[0, is_withheld]
            world[is_withheld] = np.nanmean(training.values)
        frames.append(pd.DataFrame({"value": trait.values, "model": model, "rate": world}))
    auc = np.mean([roc_auc_score(frame["value"], frame["model"]) for frame in frames])
    print(f"{len(frames)} of {is_eligible.sum()} pairs, AUC {auc:.3f}")
    print_calibration(pd.concat(frames, ignore_index=True))


def main() -> None:
    evaluate = {"predict": evaluate_predict, "expected": evaluate_expected}[sys.argv[2]]
    evaluate(Project(sys.argv[1]), np.random.default_rng(0))


if __name__ == "__main__":
    main()
