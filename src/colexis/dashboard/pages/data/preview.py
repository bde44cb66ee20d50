"""The preview of an upload: its sizes, notes, matches and neighbours, and the button to save it."""

from functools import partial

import streamlit as st

from colexis.dashboard import jobs, messages, query_params
from colexis.dashboard.components import search_box, text, widgets
from colexis.dashboard.components.text import make_link, make_tag, make_word
from colexis.dashboard.context import PageContext
from colexis.dashboard.pages import languages
from colexis.dashboard.pages.data import review, session, upload
from colexis.dashboard.query_params import make_page_url
from colexis.preview import Preview


def render_preview(context: PageContext, preview: Preview) -> None:
    text.register_controls(**upload.CONTROL_LABELS)
    added, registry = preview.added_datasets, jobs.get_session_jobs()
    names = added["name"].tolist()
    is_busy = registry.render_status("save") or registry.is_running("correct")
    with st.container(horizontal=True, vertical_alignment="center"):
        name = make_tag("b", make_word(", ".join(names)))
        variety_count = text.make_count(added["varieties"].sum(), "variety")
        sense_count = text.make_count(added["senses"].sum(), "sense")
        text.render_tag("p", name, variety_count, sense_count, css="counts")
        has_queue = bool(review.get_queued_edits(names))
        st.button(
            "Replace in the project" if preview.replaced_datasets else "Save to the project",
            type="primary",
            disabled=is_busy or has_queue,
            help="Apply or clear the queued corrections first." if has_queue else None,
            on_click=registry.start,
            args=("save", "Saving", preview.save),
        )
        for label, action in [
            ("Change how it is read", session.discard_preview),
            ("Discard", session.discard_upload),
        ]:
            st.button(label, disabled=is_busy, on_click=action, args=(preview.upload,))
    with st.container():
        if preview.replaced_datasets:
            replaced = make_word(", ".join(preview.replaced_datasets))
            advice = ", which saving replaces. To keep both, change the dataset's name."
            text.render_notice("The project has a dataset called ", replaced, advice, warning=True)
        if build_job := registry.get("preview"):
            with st.expander("Notes on the file as uploaded", expanded=not preview.edits):
                text.render_notes(build_job.notes)
    # The build's notes include the warnings that the review logs.
    with messages.collect_notes():
        review.render_review(context, names, registry, "correct", preview.apply_edits, is_busy)
    _render_neighbours(context, preview)


def _render_neighbours(context: PageContext, preview: Preview) -> None:
    added = preview.added_datasets.query("senses > 0")
    if added.empty:
        return
    ids = context.project.lexicon.restrict(added["name"].tolist()).varieties["id"].tolist()
    if query_params.get("variety", ids[0]) not in ids:
        query_params.update(variety=None)
    title, menu = st.columns([13, 6], vertical_alignment="bottom", gap="medium")
    with menu:
        get_name = partial(search_box.get_language_name, context)
        language = widgets.select_one(
            "Variety", "variety", ids, ids[0], format_func=get_name, label_visibility="collapsed"
        )
    with title:
        profile = make_link("Its profile →", make_page_url("languages", language=language))
        heading = make_tag("h2", make_word(get_name(language)), " among its neighbours")
        text.render_tag("div", heading, profile, css="counts")
    with text.catch_errors(), messages.collect_notes() as notes:
        languages.render_neighbours(PageContext(context.shared_project, preview), language)
    text.render_notes(notes)
