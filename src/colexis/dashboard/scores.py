"""The sidebar's score panel, and the prompt to train a model."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from colexis.dashboard import jobs
from colexis.dashboard.components import text
from colexis.dashboard.components.text import make_tag
from colexis.dashboard.context import PageContext
from colexis.errors import ColexisError
from colexis.filters import DataFilter

#: A correlation over fewer pairs is not shown.
_MIN_PAIRS = 20
_TEST_SET_COLUMNS = ["dataset", "language", "split"]


def render_panel(context: PageContext, area: str) -> None:
    """Show LSIM for the project, and for the languages of the filters and the map's `area`."""
    try:
        rows = load_evaluations(context)
    except ColexisError:
        return
    text.render_tag("h3", "Agreement with people (LSIM)", css="overline separated")
    with st.container():
        for job in context.jobs.list_running():
            jobs.render_progress(job)
    rows = _select_test_set(rows)
    if len(rows):
        text.render(*(_format_score(row["model"], row) for _, row in rows.iterrows()))
    else:
        offer_training(context, "syn2vec", "panel", shows_progress=False)
    data_filter = context.data_filter.restrict_to_area(area)
    if data_filter != DataFilter():
        _render_subset_score(context, data_filter, rows)
    elif len(rows):
        text.render_note("Choose a filter, or an area on the map, to score those languages alone.")


def load_evaluations(context: PageContext) -> pd.DataFrame:
    """Return the latest scores of every up-to-date model."""
    project = context.project

    def read_tables() -> pd.DataFrame:
        tables = [project.evaluations(name) for name in get_model_status(context)["model"]]
        empty_table = pd.DataFrame(columns=["model", *_TEST_SET_COLUMNS])
        return pd.concat([rows for rows in tables if len(rows)] or [empty_table], ignore_index=True)

    return context.get_or_compute(("evaluations", get_model_mtimes(context)), read_tables)


def list_test_sets(rows: pd.DataFrame) -> dict[str, tuple[str, str, str]]:
    """Return each (dataset, language, split) of `rows` by label, monolingual and largest first."""
    rows = rows.assign(is_monolingual=~rows["language"].str.contains("-"))
    rows = rows.sort_values(["is_monolingual", "pairs_scored"], ascending=False)
    return {
        f"{language} · {dataset}" + f", {split} IDs" * (split != "all"): (dataset, language, split)
        for dataset, language, split in rows[_TEST_SET_COLUMNS].to_numpy()
    }


def get_model_status(context: PageContext) -> pd.DataFrame:
    key = ("status", get_model_mtimes(context))
    return context.get_or_compute(key, context.project.models.get_status)


def get_model_mtimes(context: PageContext) -> list[tuple[str, int]]:
    """Return a cache key that changes when a model is trained or evaluated."""
    paths = context.project.path.glob("models/*/[0-9]*")
    return [(str(path), path.lstat().st_mtime_ns) for path in paths]


def get_training_job_name(context: PageContext, model: str) -> str:
    return f"train {model} {context.version}"


def offer_training(
    context: PageContext,
    model: str,
    button_key: str,
    evaluate: Callable[..., object] | None = None,
    shows_progress: bool = True,
) -> None:
    """Explain why `model` has no score, and render a button that calls `evaluate(model=model)`."""
    job_name = get_training_job_name(context, model)
    if not shows_progress and context.jobs.is_running(job_name):
        return
    if context.jobs.render_status(job_name):
        return
    state = get_model_status(context).set_index("model")["state"][model]
    reason, action, verb = {
        "trained": ("has no score yet", "Score it", "Scoring"),
        "stale": ("was trained before the data changed", "Train it again", "Training"),
    }.get(state, ("has not been trained yet", "Train it", "Training"))
    text.render_note(f"The {model} model {reason}.")
    run = partial(evaluate or context.project.evaluate, model=model)
    arguments = job_name, f"{verb} {model}", run
    st.button(action, key=f"train-{button_key}", on_click=context.jobs.start, args=arguments)


def _select_test_set(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the `rows` of one benchmark, language and split, which a menu selects."""
    if rows.empty:
        return rows
    test_sets = list_test_sets(rows)
    label = next(iter(test_sets))
    if len(test_sets) > 1:
        label = st.selectbox("Test set", test_sets, key="test-set", label_visibility="collapsed")
    return rows[(rows[_TEST_SET_COLUMNS] == test_sets[label]).all(axis=1)]


def _render_subset_score(
    context: PageContext, data_filter: DataFilter, test_set: pd.DataFrame
) -> None:
    job_name = f"subset {data_filter} {context.version}"
    if context.jobs.is_running(job_name):
        return
    context.jobs.render_status(job_name)
    if (job := context.jobs.get(job_name)) and job.has_succeeded:
        matching = job.result.merge(test_set[["dataset", "language"]][:1].astype("str"))
        row = (matching if len(matching) else job.result).iloc[0]
        parts = [_format_score("these languages", row)]
        if row["pairs_scored"] >= _MIN_PAIRS:
            remark = f"All the data gives {row['spearman_whole']:.3f} on those pairs."
            parts.append(make_tag("p", remark, css="muted"))
        text.render(*parts)
        return
    evaluate = partial(context.project.evaluate_part, **data_filter.to_options())
    st.button(
        "Train on these languages",
        help="Trains syn2vec on the languages of the filters and of the map's area, and scores it "
        "beside the model of all the data, which is trained too if it is out of date.",
        on_click=context.jobs.start,
        args=(job_name, "Training on selected languages", evaluate),
    )


def _format_score(name: str, row: pd.Series) -> text.Html:
    is_scored = row["pairs_scored"] >= _MIN_PAIRS and pd.notna(row["spearman"])
    interval = f"95% CI {row['low']:.3f} to {row['high']:.3f}" if is_scored else "Too few pairs"
    pairs = f"{row['pairs_scored']:,} of {row['pairs_total']:,} pairs"
    return make_tag(
        "p",
        make_tag("b", f"{row['spearman']:.3f}" if is_scored else "–"),
        make_tag("span", name),
        make_tag("small", interval),
        make_tag("small", f"{pairs} · {row['dataset']}, {row['language']}"),
        css="score",
    )
