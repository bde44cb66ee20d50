"""The matches of some datasets, and a queue of corrections that one build applies."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from colexis.dashboard import query_params
from colexis.dashboard.components import table, text
from colexis.dashboard.components.table import Column, Link
from colexis.dashboard.components.text import make_tag, make_word
from colexis.dashboard.context import PageContext
from colexis.dashboard.jobs import JobRegistry
from colexis.dashboard.query_params import make_view_url
from colexis.ingest.form_review import KEEP
from colexis.ingest.review import ReviewKey

type Edits = dict[ReviewKey, str]

_METHOD = (
    "Glosses and a dictionary's senses are matched to concepts, and languages to Glottolog. An "
    "unmatched gloss is a separate concept, shared only with the same unmatched gloss in another "
    "dataset. A form that looks truncated or implausible is set aside until you keep it."
)
_KIND_TITLES = {"language": "Languages", "concept": "Glosses", "sense": "Senses", "form": "Forms"}
_KEY_PARAMETERS = {"row_kind": "kind", "row_dataset": "dataset", "row": "name"}


def get_queued_edits(datasets: list[str]) -> Edits:
    """Return the session's corrections to `datasets` that are not applied yet."""
    edits: Edits = st.session_state.setdefault("corrections", {}).setdefault(tuple(datasets), {})
    return edits


def render_review(
    context: PageContext,
    datasets: list[str],
    registry: JobRegistry,
    job_name: str,
    apply_edits: Callable[[Edits], object],
    is_busy: bool,
) -> None:
    """Render the matches of `datasets`. The job `job_name` of `registry` calls `apply_edits`."""
    result = context.call(context.project.matches, datasets)
    queue = get_queued_edits(datasets)

    def apply_queue(edits: Edits) -> int:
        apply_edits(edits)
        for key in edits:
            queue.pop(key, None)
        return len(edits)

    if not registry.render_status(job_name) and (job := registry.get(job_name)) and job.result:
        text.render_notice(f"Applied {text.format_count(job.result, 'correction')}.")
    all_rows = result.value
    names = context.project.lexicon.varieties.set_index("id")["name"]
    labels = all_rows["name"].map(names).where(all_rows["kind"] == "language")
    all_rows = all_rows.assign(label=labels.fillna(all_rows["name"]))
    if all_rows.empty:
        return
    matched_count = (all_rows["match"] != "").sum()
    title = f"{matched_count:,} of {text.format_count(len(all_rows), 'row')} matched"
    left, right = st.columns([13, 6], gap="medium")
    with left:
        table.render_heading(title, "review", result, _METHOD)
        rows = _select_kind(all_rows)
        url = make_view_url(**dict.fromkeys(_KEY_PARAMETERS))
        columns = [
            Column("label", "in the file", link=Link(url, _KEY_PARAMETERS)),
            Column("kind", kind="muted"),
            Column("match", "matched to"),
            Column("status"),
            Column("remark", "suggestions, or flag", "muted"),
        ]
        remarks = rows["flagged_for"].where(rows["flagged_for"] != "", rows["suggestions"])
        table.render("review", rows.assign(remark=remarks), columns, 330)
    with right:
        key = [query_params.get(parameter) for parameter in _KEY_PARAMETERS]
        selected = all_rows[(all_rows[list(_KEY_PARAMETERS.values())] == key).all(axis=1)]
        _render_editor((selected if len(selected) else rows).iloc[0], queue, is_busy)
        if suggested := _list_suggested_edits(rows, queue):
            label = f"Queue the first suggestion for {len(suggested):,} unmatched"
            st.button(label, disabled=is_busy, on_click=queue.update, args=(suggested,))
        if queue and not is_busy:
            start = partial(registry.start, job_name, "Applying the corrections")
            _render_queue(queue, partial(start, partial(apply_queue, dict(queue))))


def _select_kind(rows: pd.DataFrame) -> pd.DataFrame:
    counts = rows["kind"].value_counts()
    titles = {
        kind: f"{name} ({counts[kind]:,})" for kind, name in _KIND_TITLES.items() if kind in counts
    }
    kind = text.render_tabs("show", {"all": "All", **titles})
    return rows if kind == "all" else rows[rows["kind"] == kind]


def _list_suggested_edits(rows: pd.DataFrame, queue: Edits) -> Edits:
    rows = rows[(rows["status"] == "unmatched") & (rows["suggestions"] != "")]
    edits = {(r.kind, r.dataset, r.name): r.suggestions.split(" | ")[0] for r in rows.itertuples()}
    return {key: match for key, match in edits.items() if key not in queue}


def _render_editor(row: pd.Series, queue: Edits, is_busy: bool) -> None:
    key = row["kind"], row["dataset"], row["name"]
    is_form = row["kind"] == "form"
    text.render_tag("h2", "Form " if is_form else "Match ", make_tag("i", make_word(row["label"])))
    match = KEEP
    if not is_form:
        options = dict.fromkeys(filter(None, [row["match"], *row["suggestions"].split(" | ")]))
        is_language = row["kind"] == "language"
        match = (
            st.selectbox(
                "A Glottocode or a name" if is_language else "A Concepticon gloss or a synset id",
                list(options),
                None,
                key=f"match {key}",
                accept_new_options=True,
                placeholder="Choose, or type",
            )
            or ""
        )
    actions = [
        ("Keep" if is_form else "Queue", match, match not in ("", row["match"])),
        ("Set aside" if is_form else "Unmatch", "", bool(row["match"])),
    ]
    with st.container(horizontal=True):
        for label, new_match, is_enabled in actions:
            edits = {key: new_match}
            st.button(
                label, disabled=is_busy or not is_enabled, on_click=queue.update, args=[edits]
            )
        if key in queue and st.button("Unqueue", disabled=is_busy):
            del queue[key]
            st.rerun()
    text.render_note("Click a row of the table to correct another.")


def _render_queue(queue: Edits, start_job: Callable[[], None]) -> None:
    count = text.format_count(len(queue), "correction")
    rows = pd.DataFrame(
        [(name, match or "(none)") for (_, _, name), match in queue.items()],
        columns=["name", "match"],
    )
    table.render("queue", rows, [Column("name", "queued"), Column("match", "new match")], 170)
    with st.container(horizontal=True):
        with st.popover(f"Apply {count}", type="primary"):
            text.render_note(f"This rebuilds the data with the {count} in the queue.")
            st.button("Confirm", key="confirm-corrections", type="primary", on_click=start_job)
        st.button("Clear", on_click=queue.clear)
