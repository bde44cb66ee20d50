"""Syn2Vec's Tables 3 and 6: similarity between words of two languages."""

from functools import cache
from itertools import chain, filterfalse

import numpy as np
import pandas as pd

from colexis import progress
from colexis.embed.baselines.vecmap import align_with_vecmap, build_seed_dictionary
from colexis.errors import InputError
from colexis.evaluate.lsim import predict_from_vectors
from colexis.reproduce.context import ExperimentContext
from colexis.reproduce.published_results import CAVEAT, CLSIM, LANGUAGES
from colexis.reproduce.report import Finding, Report, Skipped, Table
from colexis.reproduce.scores import Scores, evaluate_claim

METHOD = (
    "As for LSIM, but the two words of a pair are in different languages. cross needs no "
    "adaptation. Static vectors are first mapped into one space by VecMap's supervised recipe, "
    "with a dictionary of words that share synsets, from which all test words are left out. "
    "Multi-SimLex's sets share their concepts but not their IDs, so the interval of a mean over "
    "several sets is too narrow."
)
_UNPUBLISHED = (None, None, None)

#: The entries of `CLSIM` by benchmark name.
type _Published = dict[str, tuple[float, float, int]]


def run_experiment(context: ExperimentContext) -> Report:
    """Score cross on every pair of languages, and VecMap where both have static vectors."""
    report = Report("clsim", "Similarity across languages (CLSIM)", METHOD)
    if not context.check_benchmarks(report, crosslingual=True):
        return report
    aligned, dictionary_sizes = _score_with_vecmap(context, report)
    benchmarks, baseline = context.crosslingual, f"{context.static_name} + VecMap"
    scores, published = Scores(benchmarks, {}, context.settings.seed), {}
    with progress.track_task("Scoring each pair of languages", len(benchmarks)) as advance:
        for name, benchmark in benchmarks.items():
            spaces = map(context.get_cross_vectors, benchmark.languages)
            scores.similarities[name] = {"cross": predict_from_vectors(benchmark, *spaces)}
            if name in aligned:
                scores.similarities[name][baseline] = aligned[name]
            if results := CLSIM.get(frozenset(benchmark.label.split("-"))):
                published[name] = results
            advance(1)

    scored = scores.filter_covered(["cross"], benchmarks)
    if names := [name for name in scored if name in published]:
        subject = f"cross, mean over {len(names)} of the paper's {len(CLSIM)} language pairs"
        paper = f"{np.mean([published[name][0] for name in names]):.3f}"
        report.findings.append(Finding(subject, *scores.estimate_spearman("cross", names), paper))
    if names != scored:
        subject = f"cross, mean over all {len(scored)} language pairs"
        report.findings.append(Finding(subject, *scores.estimate_spearman("cross", scored)))
    if compared := scores.filter_covered(["cross", baseline], aligned):
        gains = [published[name][0] - published[name][1] for name in compared if name in published]
        paper = f"{np.mean(gains):.2f}" if gains and context.static_name == "fastText" else ""
        subject = f"cross beats {baseline}, mean over {len(compared)} language pairs"
        gain = scores.estimate_difference("cross", baseline, compared)
        report.findings.append(evaluate_claim(subject, gain, paper))

    coverage = _build_coverage_table(scores, published)
    pos_rows = scores.score_by_pos(["cross"], names or scored)
    report.tables = [
        _build_matrix_table(context, coverage.rows),
        _build_vecmap_table(scores, baseline, dictionary_sizes, published),
        coverage,
        Table("pos", "cross by part of speech", pos_rows, "Means over the first finding's pairs."),
        scores.build_worst_pairs_table("cross", limit=1),
    ]
    return report


def _score_with_vecmap(
    context: ExperimentContext, report: Report
) -> tuple[dict[str, np.ndarray], dict[str, int]]:
    """Return VecMap's similarities and seed dictionary size for each benchmark."""
    load_vectors = cache(context.load_static_vectors)
    lookup_senses = cache(context.lookup_training_senses)
    similarities, sizes, missing, errors = {}, {}, set[str](), {}
    with progress.track_task("Aligning static vectors", len(context.crosslingual)) as advance:
        for name, benchmark in context.crosslingual.items():
            missing.update(filterfalse(context.has_static_vectors, benchmark.languages))
            if missing.isdisjoint(benchmark.languages):
                source, target = map(load_vectors, benchmark.languages)
                dictionary = build_seed_dictionary(*map(lookup_senses, benchmark.languages))
                try:
                    spaces = align_with_vecmap(source, target, dictionary)
                except InputError as error:
                    errors[name] = str(error)
                else:
                    similarities[name] = predict_from_vectors(benchmark, *spaces)
                    sizes[name] = len(dictionary)
            advance(1)
    if errors:
        name, cause = next(iter(errors.items()))
        others = f" and {len(errors) - 1} other pairs of languages" if len(errors) > 1 else ""
        report.skipped.append(Skipped(f"VecMap for {name}{others}", cause))
    if missing:
        subject = f"VecMap for pairs with {', '.join(sorted(missing))}"
        report.skipped.append(Skipped(subject, "Give --vectors for both languages of a pair."))
    return similarities, sizes


def _build_coverage_table(scores: Scores, published: _Published) -> Table:
    rows = []
    for name, benchmark in scores.benchmarks.items():
        paper_spearman, _, paper_pair_count = published.get(name, _UNPUBLISHED)
        summary = scores.summarize_method("cross", name)
        rows.append((name, *summary, len(benchmark.pairs), paper_spearman, paper_pair_count))
    columns = ["languages", "spearman", "low", "high", "pairs_scored", "pairs_total", "paper"]
    table = pd.DataFrame(rows, columns=[*columns, "paper_pairs"]).astype({"paper_pairs": "Int64"})
    return Table("coverage", "Table 6: cross and the pairs it scores", table, CAVEAT)


def _build_matrix_table(context: ExperimentContext, coverage: pd.DataFrame) -> Table:
    """Return the scores in `coverage` as the lower triangle of a language-by-language matrix."""
    language_pairs = [benchmark.languages for benchmark in context.crosslingual.values()]
    order = list(dict.fromkeys([*LANGUAGES, *sorted(chain.from_iterable(language_pairs))]))
    indices = pd.DataFrame([sorted(map(order.index, pair)) for pair in language_pairs])
    rows = coverage[["spearman", "low", "high"]].loc[indices.sort_values([1, 0]).index]
    rows.insert(0, "language", indices[1].map(order.__getitem__))
    rows.insert(1, "language2", indices[0].map(order.__getitem__))
    rows = rows.drop_duplicates(["language", "language2"])
    note = "Each pair of languages on the pairs of words that cross covers."
    return Table("cross", "Table 3: cross", rows, note, ["language", "language2", "spearman"])


def _build_vecmap_table(
    scores: Scores, baseline: str, dictionary_sizes: dict[str, int], published: _Published
) -> Table:
    common, rows = scores.select_common(["cross", baseline]), []
    for name in common.filter_covered(["cross", baseline], dictionary_sizes):
        pair_counts = scores.count_pairs(baseline, name), common.count_pairs(baseline, name)
        correlations = [common.compute_spearman(method, name) for method in ("cross", baseline)]
        gain = common.estimate_difference("cross", baseline, [name])
        paper = published.get(name, _UNPUBLISHED)[:2]
        rows.append((name, dictionary_sizes[name], *pair_counts, *correlations, *gain, *paper))
    columns = ["languages", "dictionary", "own_pairs", "common_pairs", "cross", baseline]
    columns += ["difference", "low", "high", "p_value", "paper_cross", "paper_fastText"]
    note = f"On the pairs that both cover, with a paired bootstrap. {CAVEAT}"
    table = pd.DataFrame(rows, columns=columns)
    return Table("vecmap", f"Table 3: cross against {baseline}", table, note)
