"""Syn2Vec's Tables 1, 4 and 5: similarity within each language."""

from itertools import product

import numpy as np
import pandas as pd

from colexis import progress
from colexis.embed.baselines.bert import LAST_LAYER, PAPER_ENCODERS
from colexis.embed.baselines.contexts import MAX_CONTEXTS
from colexis.evaluate.benchmarks import MULTISIMLEX_DATASET
from colexis.reproduce import published_results
from colexis.reproduce.context import ExperimentContext
from colexis.reproduce.experiments.ranks import build_rank_figures
from colexis.reproduce.methods import COLEX_METHODS, MethodResults, MethodSuite
from colexis.reproduce.published_results import CAVEAT, LANGUAGES, LSIM, LSIM_PAIRS, OOV_COUNTS
from colexis.reproduce.report import Finding, Report, Skipped, Table
from colexis.reproduce.scores import MIN_COMMON_PAIRS, Scores, evaluate_claim

METHOD = (
    "Spearman's ρ between human ratings and the cosines of word vectors, which are L2-normalized "
    "and centred on the words evaluated. cross sums a word's synsets in ProNE's space of all "
    "languages' colexifications, and mono in that of its own language's. maxsim takes the two "
    "words' most similar synsets. Names such as C+B concatenate vectors (C cross, F fastText, S "
    "other static vectors, B BERT) and apply PCA. Brackets hold 95% bootstrap intervals."
)


type _Results = dict[str, MethodResults]


def run_experiment(context: ExperimentContext) -> Report:
    """Compare the colexification methods, the baselines and their fusions."""
    report = Report("lsim", "Similarity within a language (LSIM)", METHOD)
    if not context.check_benchmarks(report):
        return report
    suite, results = MethodSuite(context), {}
    with progress.track_task("Scoring each language", len(context.monolingual)) as advance:
        for name, benchmark in context.monolingual.items():
            results[name] = suite.evaluate_benchmark(benchmark)
            advance(1)
    similarities = {name: result.similarities for name, result in results.items()}
    scores = Scores(context.monolingual, similarities, context.settings.seed)
    scored_methods = [method for method in suite.names if scores.count_pairs(method, *results)]
    report.skipped += [*_list_skipped_baselines(results, context), *suite.skipped]
    if "cross" not in scored_methods:
        remedy = "No pair has both its words in the graph. Check the language, or add a wordnet."
        report.skipped.append(Skipped("every method", remedy))
        return report

    headline = list(context.headline)
    colex_methods = [method for method in scored_methods if method in COLEX_METHODS]
    has_baselines = scored_methods != colex_methods
    methods = suite.names if has_baselines else [*colex_methods, *suite.baselines]
    title = "Table 1: every method"
    main_table, pos_table = _build_comparison_tables(scores, methods, headline, "methods", title)
    if encoders := sorted({result.encoder for result in results.values() if result.encoder}):
        main_table.note += f" BERT is {', '.join(encoders)} (Table 4)."
    report.tables = [main_table, pos_table]
    if _has_published_scores(scores, headline):
        report.tables.insert(1, _build_published_table())
    if has_baselines:
        title = "The colexification methods alone"
        report.tables += _build_comparison_tables(scores, colex_methods, headline, "colex", title)
    tests, claims = _test_claims(scores, suite, headline)
    report.findings = [_build_headline_finding(scores, headline), *claims]
    report.tables += [tests, _build_coverage_table(scores, scored_methods)]
    report.tables += [_build_oov_table(results, context), _build_encoder_table(results, context)]
    report.tables.append(scores.build_worst_pairs_table("cross"))
    report.figures = build_rank_figures(scores, scored_methods, headline)
    return report


def _list_skipped_baselines(results: _Results, context: ExperimentContext) -> list[Skipped]:
    static, skipped = context.static_name, []
    if missing := [name for name, result in results.items() if static not in result.similarities]:
        subject = f"{static} and its fusions for {', '.join(missing)}"
        skipped.append(Skipped(subject, "Give --vectors LANGUAGE=FILE (.vec, .vec.gz or .bin)."))
    if not context.baselines.bert:
        skipped.append(Skipped("BERT and its fusions", "Install colexis[bert] and give --bert."))
    if not context.baselines.ares:
        skipped.append(Skipped("ARES", "Give --ares ares_bert_base_multilingual.txt."))
    return skipped


def _build_headline_finding(scores: Scores, headline: list[str]) -> Finding:
    names = scores.filter_covered(["cross"], headline)
    subject = f"cross on its own pairs: {', '.join(names) or 'too few are covered'}"
    paper = _get_published_score(scores, "cross", names)
    estimate = scores.estimate_spearman("cross", names)
    return Finding(subject, *estimate, f"{paper:.2f}" if paper else "")


def _get_published_score(scores: Scores, method: str, names: list[str]) -> float | None:
    """Return the published mean ρ of `method` for the languages of the benchmarks `names`."""
    if not _has_published_scores(scores, names):
        return None
    languages = [scores.benchmarks[name].label for name in names]
    return published_results.get_mean_lsim(method, languages)


def _has_published_scores(scores: Scores, names: list[str]) -> bool:
    """Return whether the benchmarks `names` are Multi-SimLex, which the paper's figures are for."""
    return all(scores.benchmarks[name].dataset == MULTISIMLEX_DATASET for name in names)


def _build_comparison_tables(
    scores: Scores, methods: list[str], headline: list[str], name: str, title: str
) -> list[Table]:
    """Tabulate the scores of `methods` on their common pairs, by language and by POS."""
    common = scores.select_common(methods)
    available = set[str]().union(*common.similarities.values())
    scored_methods = [method for method in methods if method in available]
    averaged = common.filter_covered(scored_methods, headline)
    rows = _score_by_language(common, methods, dict.fromkeys(scored_methods, averaged))
    counts = rows.groupby("language")["pairs"].max()[list(scores.benchmarks)]
    note = (
        f"On the pairs that all these methods cover: "
        f"{', '.join(f'{language} {count:,}' for language, count in counts.items() if count)}. "
        f"The mean is over {', '.join(averaged) or 'no language'}."
    )
    pos_scores = common.score_by_pos(scored_methods, averaged)
    pos_pivot = ["method", "pos", "spearman"]
    pos_note = f"Means over those languages with {MIN_COMMON_PAIRS} such pairs or more."
    return [
        Table(name, title, rows, note, ["method", "language", "spearman"], empty_label="not run"),
        Table(f"{name}-pos", f"{title}, by part of speech", pos_scores, pos_note, pos_pivot),
    ]


def _score_by_language(
    scores: Scores, methods: list[str], averaged: dict[str, list[str]]
) -> pd.DataFrame:
    rows = []
    for method in methods:
        for name in scores.benchmarks:
            rows.append((method, name, *scores.summarize_method(method, name)))
        names = averaged.get(method, [])
        if len(scores.benchmarks) > 1:
            correlations = [scores.compute_spearman(method, name) for name in names]
            rows.append((method, "mean", *scores.summarize_method(method, *names)))
            rows.append(
                (method, "std", pd.Series(correlations, dtype=float).std(), np.nan, np.nan, 0)
            )
    return pd.DataFrame(rows, columns=["method", "language", "spearman", "low", "high", "pairs"])


def _test_claims(
    scores: Scores, suite: MethodSuite, headline: list[str]
) -> tuple[Table, list[Finding]]:
    """Return the paired tests behind the paper's claims, and the claims' verdicts."""
    claims = {("cross", "mono"): "cross beats mono", ("cross", "maxsim"): "sum beats max"}
    claims |= {("cross", other): f"cross beats {other}" for other in suite.baselines}
    for fusion, components in suite.fusions.items():
        # A fusion must beat its stronger component, so test against cross or against each.
        for component in ["cross"] if "cross" in components else components:
            claims[fusion, component] = "fusion helps"
    rows, findings = [], []
    for (first, second), subject in claims.items():
        if names := scores.filter_covered([first, second], headline):
            common = scores.select_common([first, second])
            gain = common.estimate_difference(first, second, names)
            spearman = common.compute_spearman
            wins = sum(spearman(first, name) > spearman(second, name) for name in names)
            rows.append((first, second, *gain, wins, len(names), common.count_pairs(first, *names)))
            first_paper = _get_published_score(scores, first, names)
            second_paper = _get_published_score(scores, second, names)
            paper = f"{first_paper - second_paper:.2f}" if first_paper and second_paper else ""
            findings.append(evaluate_claim(f"{subject}: {first} − {second}", gain, paper))
    columns = ["method", "against", "difference", "low", "high", "p_value"]
    table = pd.DataFrame(rows, columns=[*columns, "ahead_in", "languages", "pairs"])
    note = "The difference of mean ρ on the pairs that both cover, by a paired bootstrap."
    return Table("tests", "Paired tests", table, note), findings


def _build_coverage_table(scores: Scores, scored_methods: list[str]) -> Table:
    rows = []
    for (name, benchmark), method in product(scores.benchmarks.items(), scored_methods):
        if scores.count_pairs(method, name):
            summary = scores.summarize_method(method, name)
            paper = _get_published_score(scores, method, [name])
            rows.append((name, method, *summary, len(benchmark.pairs), paper))
    columns = ["language", "method", "spearman", "low", "high", "pairs_scored", "pairs_total"]
    table = pd.DataFrame(rows, columns=[*columns, "paper"])
    note = "Rows differ in their pairs, so they do not compare methods."
    note += f" {CAVEAT}" if table["paper"].notna().any() else ""
    return Table("coverage", "Each method on its own pairs", table, note)


def _build_published_table() -> Table:
    rows = [[method, *map("{:.2f}".format, values)] for method, values in LSIM.items()]
    rows.append(["pairs", *map(str, LSIM_PAIRS), ""])
    table = pd.DataFrame(rows, columns=["method", *LANGUAGES, "mean"])
    return Table("paper", "Table 1 as published", table, CAVEAT)


def _build_oov_table(results: _Results, context: ExperimentContext) -> Table:
    rows = [("words", name, result.word_count) for name, result in results.items()]
    for name, result in results.items():
        rows += [(method, name, count) for method, count in result.oov_counts.items()]
    rows += [
        (f"{method} (paper)", name, counts[LANGUAGES.index(name)])
        for method, counts in OOV_COUNTS.items()
        for name, benchmark in context.monolingual.items()
        if name in LANGUAGES and benchmark.dataset == MULTISIMLEX_DATASET
    ]
    table = pd.DataFrame(rows, columns=["method", "language", "words"])
    note = "The first row counts all words. maxsim has the same coverage as cross."
    note += f" {CAVEAT}" if table["method"].str.endswith("(paper)").any() else ""
    return Table("unknown", "Table 5: words out of vocabulary", table, note, list(table.columns))


def _build_encoder_table(results: _Results, context: ExperimentContext) -> Table:
    rows = []
    for name, benchmark in context.monolingual.items():
        if (result := results[name]).encoder:
            counts = result.contextual_count, result.word_count - result.contextual_count
            rows.append((name, result.encoder, *counts, PAPER_ENCODERS.get(benchmark.label)))
    columns = ["language", "encoder", "words_in_context", "words_alone", "paper"]
    note = (
        f"Layers 0 to {LAST_LAYER} are averaged. A word is encoded in up to {MAX_CONTEXTS} "
        "sentences of the corpus, or else in isolation."
    )
    return Table("encoders", "Table 4: the encoders", pd.DataFrame(rows, columns=columns), note)
