"""Evaluation: for one benchmark, the models' latest scores and the papers' experiments."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from colexis.dashboard import messages, query_params, scores
from colexis.dashboard.components import reports, table, text, widgets
from colexis.dashboard.components.table import Column
from colexis.dashboard.context import PageContext, Result
from colexis.errors import ColexisError, InputError
from colexis.reproduce.html import render_html
from colexis.reproduce.report import REPORT_NAMES, Report
from colexis.reproduce.report_status import mark_reports

_SCORES_METHOD = (
    "Spearman's correlation between a model's similarities and people's, on the pairs whose words "
    "it knows, with a 95% bootstrap interval."
)
#: The title of each source that `Project.fetch` downloads human ratings from.
_SOURCE_TITLES = {
    ("multisimlex",): "Multi-SimLex (non-commercial use only)",
    ("multisimlex", "cross-lingual"): "Multi-SimLex with its cross-lingual pairs",
    ("simlex",): "SimLex in Croatian, German, Hebrew, Italian and Russian",
}


def render_page(context: PageContext) -> None:
    text.render_title("Evaluation", "How well do the models match human similarity ratings?")
    if context.preview:
        text.render_notice("The models, benchmarks and reports of a preview are deleted with it.")
    project, evaluations = context.project, scores.load_evaluations(context)
    arguments_by_name, all_reports = project.benchmarks.list_arguments(), project.reports()
    used_names = [report.benchmark for report in all_reports if report.benchmark]
    names = list(dict.fromkeys([*arguments_by_name, *used_names, *evaluations["dataset"]]))
    menu, additions, actions = st.columns([4, 3, 9], vertical_alignment="bottom")
    with menu:
        with_results = {*used_names, *evaluations["dataset"]}
        default = next((each for each in names if each in with_results), names[0])
        name = widgets.select_one("Benchmark", "benchmark", names, default)
    with additions, st.popover("Add a benchmark", key=f"add-benchmark-{len(names)}"):
        _render_additions(context)
    if error := st.session_state.pop("benchmark error", ""):
        text.render_error(error)
    messages.add_notes(st.session_state.pop("benchmark notes", []))
    context.jobs.render_status("fetch")
    if name not in names:
        raise InputError(f"There is no benchmark {name!r}. Choose from {', '.join(names)}.")
    # A report that uses no benchmark belongs to each one that has been run.
    accepted_names = (name, "") if name in used_names else (name,)
    own_reports = {r.name: r for r in all_reports if r.benchmark in accepted_names}
    own_reports = {key: own_reports[key] for key in REPORT_NAMES if key in own_reports}
    arguments = arguments_by_name.get(name)
    with actions:
        _render_experiment_actions(context, name, arguments, own_reports)
    _render_experiment_status(context, name, arguments, own_reports)
    stamp = project.lexicon.stamp
    titles = {
        key: (key.upper() if key.endswith("lsim") else key.title())
        + " (out of date)" * (report.stamp != stamp)
        for key, report in own_reports.items()
    }
    view = text.render_tabs("report", {"scores": "Scores", **titles})
    if report := own_reports.get(view):
        reports.render_report(report, is_stale=report.stamp != stamp)
    else:
        rows = evaluations[evaluations["dataset"].isin([name, *name.split("+")])]
        _render_scores(context, rows, arguments)


def _render_additions(context: PageContext) -> None:
    def add_file() -> None:
        file, language = st.session_state["pairs"], st.session_state["pairs-language"].strip()
        add = partial(context.project.benchmarks.add_file, file.name, file.getvalue())
        try:
            with messages.collect_notes() as st.session_state["benchmark notes"]:
                name = add(language or None)
        except ColexisError as error:
            st.session_state["benchmark error"] = str(error)
        else:
            query_params.update(benchmark=name, report=None, test_set=None)

    text.register_controls(language="Language of the pairs")
    file = st.file_uploader("A table of word pairs with human ratings", key="pairs")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Language of the pairs", key="pairs-language", placeholder="From the file")
        st.button("Add", disabled=file is None, on_click=add_file)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Or download published ratings"
        sources = st.selectbox(label, _SOURCE_TITLES, format_func=_SOURCE_TITLES.__getitem__)
        fetch = partial(context.project.fetch, sources)
        st.button("Fetch", on_click=context.jobs.start, args=("fetch", "Downloading", fetch))


def _render_experiment_actions(
    context: PageContext, name: str, arguments: Mapping[str, Any] | None, own: dict[str, Report]
) -> None:
    stamp, job_name = context.project.lexicon.stamp, f"reproduce {name}"
    current_count = sum(report.stamp == stamp for report in own.values())
    with st.container(horizontal=True, horizontal_alignment="right"):
        if arguments is not None and current_count < len(REPORT_NAMES):
            run = partial(context.project.reproduce, **arguments)
            st.button(
                "Rerun the experiments" if current_count < len(own) else "Run the experiments",
                help="Runs the papers' experiments on this benchmark, training some twenty models. "
                "It continues if you leave the page.",
                disabled=context.jobs.is_running(job_name),
                on_click=context.jobs.start,
                args=(job_name, "Running the experiments", run),
            )
        if own:
            suffix = "" if current_count == len(REPORT_NAMES) else "-incomplete"
            st.download_button(
                "Reports as HTML",
                lambda: render_html(mark_reports(own, stamp)),
                f"report{suffix}.html",
                on_click="ignore",
            )


def _render_experiment_status(
    context: PageContext, name: str, arguments: Mapping[str, Any] | None, own: dict[str, Report]
) -> None:
    job_name = f"reproduce {name}"
    context.jobs.render_status(job_name)
    stamp = context.project.lexicon.stamp
    remarks = []
    if stale_count := sum(report.stamp != stamp for report in own.values()):
        remarks.append(f"The data has changed since {text.format_count(stale_count, 'report')}.")
    if own and (missing := [key for key in REPORT_NAMES if key not in own]):
        count = f"{len(own)} of {len(REPORT_NAMES)}"
        remarks.append(f"Only {count} experiments have a report. Missing: {', '.join(missing)}.")
    if not own and (job := context.jobs.get(job_name)) and job.has_succeeded:
        remarks += map(text.reword_message, job.result["remedy"].dropna()[:1])
    if arguments is None:
        remarks.append("The benchmark's file is not available. Add it to run it again.")
    with st.container():
        if remarks:
            text.render_notice(" ".join(remarks), warning=True)


def _render_scores(
    context: PageContext, rows: pd.DataFrame, arguments: Mapping[str, Any] | None
) -> None:
    with st.container():
        if len(rows):
            _render_score_table(rows)
        for model in rows["model"].unique():
            context.jobs.render_status(scores.get_training_job_name(context, model))
    if arguments is not None:
        paths, language = arguments["paths"], arguments.get("language")
        evaluate = partial(context.project.evaluate, paths, language=language)
        models = scores.get_model_status(context)["model"]
        for model in models[~models.isin(rows["model"])]:
            with st.container(horizontal=True, vertical_alignment="center"):
                scores.offer_training(context, model, f"page-{model}", evaluate)
    if rows.empty:
        return
    test_sets = scores.list_test_sets(rows)
    label = next(iter(test_sets))
    if len(test_sets) > 1:
        selected = widgets.select_one("Test set", "test_set", test_sets, label, width=300)
        label = selected if selected in test_sets else label
    key = "score report", test_sets[label], scores.get_model_mtimes(context)
    build_report = partial(context.project.benchmarks.build_report, *test_sets[label])
    with st.spinner("Drawing the pairs."):
        report = context.get_or_compute(key, build_report)
    reports.render_items(report, [*report.figures, *report.tables])


def _render_score_table(rows: pd.DataFrame) -> None:
    code = "; ".join(f"project.evaluations({model!r})" for model in rows["model"].unique())
    table.render_heading("Similarity scores", "scores", Result(rows, code), _SCORES_METHOD)
    columns = [
        *(Column(name) for name in ("model", "language", "split")),
        Column("spearman", "Spearman's ρ", "decimal"),
        Column("low", "95% CI low", "decimal"),
        Column("high", "95% CI high", "decimal"),
        Column("pairs_scored", "pairs scored", "count"),
        Column("pairs_total", "pairs in all", "count"),
    ]
    table.render("scores", rows, columns, 260)
