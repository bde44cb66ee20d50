"""Syn2Vec's Figure 3, on the number of languages, and its open question on how to sample them."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from colexis import progress
from colexis.evaluate.lsim import predict_similarities
from colexis.reproduce import figures
from colexis.reproduce.context import ExperimentContext, hash_benchmark
from colexis.reproduce.report import Figure, Finding, Report, Skipped, Table
from colexis.reproduce.scores import Scores, evaluate_claim

SAMPLE_SIZES = (9, 20, 50, 100, 200)
#: The paper's plateau is confirmed if this fraction of the gain is reached at this graph size.
PLATEAU_SIZE, PLATEAU_FRACTION = 50, 0.75

GROWTH_METHOD = (
    "cross is trained on the evaluation languages, then with more and more of the others, those "
    "with most colexified pairs first. All graphs are scored on the pairs that all of them cover. "
    f"Gains level off if {PLATEAU_FRACTION:.0%} of the total is reached at {PLATEAU_SIZE}."
)
BALANCE_METHOD = (
    "The paper asks whether a sample balanced across families would do as well as the largest "
    "languages. A balanced sample takes each family's largest language before any family's "
    "second. Both samples are drawn with the evaluation languages, as in Figure 3, and without "
    "them, when their words are looked up but their colexifications are not in the graph."
)
_MEAN_COLUMNS = ["share_of_pairs", "own_test_pairs", "spearman", "low", "high"]
_TOO_FEW_LANGUAGES = Skipped("every sample", "Add more languages' wordnets: `colexis fetch omw`.")
_TOO_FEW_PAIRS = Skipped("every sample", "Give a benchmark with more words that the graph has.")


def run_growth_experiment(context: ExperimentContext) -> Report:
    """Score graphs built from increasing numbers of languages."""
    report = Report("inventory", "How many languages are enough?", GROWTH_METHOD)
    if not context.check_benchmarks(report):
        return report
    evaluated, others = _rank_languages(context)
    order = [*evaluated.index, *others.index]
    intermediate = [size for size in SAMPLE_SIZES if len(evaluated) < size < len(order)]
    sizes = sorted({len(evaluated), len(order), *intermediate} - {0})
    if len(sizes) < 2:
        report.skipped.append(_TOO_FEW_LANGUAGES)
        return report
    steps = {str(size): order[:size] for size in sizes}
    all_scores, shares = _score_samples(context, steps)
    scores = all_scores.select_common(list(steps))
    if not (names := scores.filter_covered(list(steps), context.headline)):
        report.skipped.append(_TOO_FEW_PAIRS)
        return report

    first, *_, last = steps
    total_gain = scores.estimate_difference(last, first, names)
    report.findings = [evaluate_claim(f"more languages help: {last} − {first}", total_gain, "yes")]
    if str(PLATEAU_SIZE) in list(steps)[1:-1]:
        late_gain = scores.estimate_difference(last, str(PLATEAU_SIZE), names)
        threshold = (1 - PLATEAU_FRACTION) * total_gain.value
        subject = f"gains level off near {PLATEAU_SIZE} languages: {last} − {PLATEAU_SIZE}"
        verdict = "held" if total_gain.low > 0 and late_gain.value <= threshold else "not held"
        report.findings.append(Finding(subject, *late_gain[:3], "about 0", verdict))
    rows = []
    for step in steps:
        coverage = shares[step], all_scores.count_pairs(step, *names)
        rows.append((int(step), *coverage, *scores.estimate_spearman(step, names)))
    means = pd.DataFrame(rows, columns=["languages", *_MEAN_COLUMNS])
    gains = pd.DataFrame(
        [(int(step), *scores.estimate_difference(step, first, names)) for step in list(steps)[1:]],
        columns=["languages", "gain", "low", "high", "p_value"],
    )
    grid = product(names, steps)
    by_language = pd.DataFrame(
        [(name, int(step), *scores.summarize_method(step, name)) for name, step in grid],
        columns=["language", "languages", "spearman", "low", "high", "pairs"],
    )
    note = "share of pairs: of all the distinct pairs of synsets that any language colexifies."
    report.tables = [
        Table("means", "Mean ρ by the number of languages", means, note),
        Table("gains", f"Paired tests against {first}", gains),
        Table("each", "Each language", by_language, pivot=["language", "languages", "spearman"]),
    ]
    curves = {"mean": means["spearman"].tolist()}
    for name in names:
        label = f"{name} ({scores.count_pairs(last, name):,})"
        curves[label] = [scores.compute_spearman(step, name) for step in steps]
    render_chart = partial(figures.render_line_chart, list(steps), x_label="languages in the graph")
    pairs_svg = render_chart({"pairs gathered": [*shares.values()]}, y_label="share of all pairs")
    report.figures = [
        Figure("scores", "Figure 3a: LSIM", render_chart(curves, y_label="ρ")),
        Figure("pairs", "Figure 3b: colexified pairs gathered", pairs_svg),
    ]
    return report


def run_balance_experiment(context: ExperimentContext) -> Report:
    """Compare samples balanced across families with as many of the largest languages."""
    report = Report("balance", "Balanced families, or the largest languages?", BALANCE_METHOD)
    if not context.check_benchmarks(report):
        return report
    evaluated, others = _rank_languages(context)
    families = pd.concat([evaluated, others])
    samples, conditions = {}, []
    for setting, included in ("with", evaluated), ("without", evaluated[:0]):
        largest = [*included.index, *others.index]
        balanced = [*included.index, *interleave_families(others, included)]
        for size in SAMPLE_SIZES:
            if len(included) < size < len(largest):
                conditions.append((setting, size))
                samples[f"largest {setting} {size}"] = largest[:size]
                samples[f"balanced {setting} {size}"] = balanced[:size]
    all_scores, shares = _score_samples(context, samples)
    rows, tests = [], []
    for setting, size in conditions:
        pair = [f"{kind} {setting} {size}" for kind in ("balanced", "largest")]
        scores = all_scores.select_common(pair)
        if not (names := scores.filter_covered(pair, context.headline)):
            continue
        for sample in pair:
            coverage = families[samples[sample]].nunique(), shares[sample]
            pairs = all_scores.count_pairs(sample, *names)
            estimate = scores.estimate_spearman(sample, names)
            rows.append((setting, size, sample.split()[0], *coverage, pairs, *estimate))
        gain = scores.estimate_difference(pair[0], pair[1], names)
        tests.append((setting, size, *gain, scores.count_pairs(pair[0], *names)))
        verdict = "better" if gain.low > 0 else "worse" if gain.high < 0 else "no difference shown"
        subject = f"balanced − largest: {size} languages, {setting} the evaluation languages"
        report.findings.append(Finding(subject, *gain[:3], "open", verdict))
    if not rows:
        report.skipped.append(_TOO_FEW_PAIRS if conditions else _TOO_FEW_LANGUAGES)
    keys = ["evaluation_languages", "languages"]
    means = pd.DataFrame(rows, columns=[*keys, "sample", "families", *_MEAN_COLUMNS])
    gains = pd.DataFrame(tests, columns=[*keys, "difference", "low", "high", "p_value", "pairs"])
    report.tables = [
        Table("means", "Mean ρ of each sample", means, "On the pairs that both samples cover."),
        Table("tests", "Paired tests: balanced − largest", gains),
    ]
    return report


def interleave_families(families: pd.Series, selected: pd.Series) -> list[str]:
    """Reorder the languages in `families`, sorted largest first, round-robin by family.

    The languages in `selected` count as earlier rounds. Languages with no family come last.
    """
    combined = pd.concat([selected, families])
    rounds = combined.groupby(combined).cumcount()
    return list(rounds[families.index].sort_values(kind="stable").index)


def _rank_languages(context: ExperimentContext) -> tuple[pd.Series, pd.Series]:
    """Return the families of the evaluation languages and of the others, most pairs first."""
    rows = context.lexicon.sql(
        """SELECT counts_as, min(family) AS family, list(DISTINCT id) AS ids
        FROM edges JOIN (SELECT id, family, counts_as FROM varieties) ON id = language
        GROUP BY counts_as
        ORDER BY count(DISTINCT (source, target)) DESC, counts_as"""
    ).set_index("counts_as")
    languages = [benchmark.language for benchmark in context.headline.values()]
    evaluated_ids = set(map(context.resolve_variety, languages))
    is_evaluated = np.array([not evaluated_ids.isdisjoint(ids) for ids in rows["ids"]], bool)
    return rows["family"][is_evaluated], rows["family"][~is_evaluated]


def _score_samples(
    context: ExperimentContext, samples: Mapping[str, Sequence[str]]
) -> tuple[Scores, dict[str, float]]:
    """Return each sample's similarities, and its share of all colexified pairs."""
    benchmarks, varieties = context.headline, context.lexicon.varieties
    similarities: dict[str, dict[str, np.ndarray]] = {name: {} for name in benchmarks}
    key = [context.graph_key, [hash_benchmark(benchmark) for benchmark in benchmarks.values()]]
    total, shares = context.count_pairs(varieties["id"]), {}

    def predict_sample(ids: list[str], is_complete: bool) -> list[np.ndarray]:
        space = context.cross if is_complete else context.embed_varieties(ids)
        return [predict_similarities(space, benchmark) for benchmark in benchmarks.values()]

    with progress.track_task("Embedding samples of languages", len(samples)) as advance:
        for sample, languages in samples.items():
            ids = varieties.loc[varieties["counts_as"].isin(languages), "id"].tolist()
            shares[sample] = context.count_pairs(ids) / total
            predict = partial(predict_sample, ids, is_complete=shares[sample] == 1)
            rows = context.cache.get_or_compute_arrays([key, ids], predict)
            for name, row in zip(benchmarks, rows, strict=True):
                similarities[name][sample] = row
            advance(1)
    return Scores(benchmarks, similarities, context.settings.seed), shares
