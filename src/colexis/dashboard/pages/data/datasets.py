"""The project's datasets with their licences, and the review, replacement or removal of one."""

from functools import partial

import streamlit as st

from colexis.dashboard import query_params
from colexis.dashboard.components import table, text
from colexis.dashboard.components.table import Column, Link
from colexis.dashboard.components.text import make_link, make_tag, make_word
from colexis.dashboard.context import PageContext, Result
from colexis.dashboard.pages.data import review, session
from colexis.dashboard.query_params import make_page_url


def render_datasets(context: PageContext) -> None:
    name = query_params.get("review")
    is_removing = context.jobs.render_status(f"remove {name}")
    if name in set(context.project.lexicon.datasets["name"]):
        _render_dataset(context, name, is_removing)
        return
    if (job := context.jobs.get(f"remove {name}")) and job.has_succeeded:
        text.render_notice("Removed ", make_word(name), ".")
    _render_list(context)


def _render_list(context: PageContext) -> None:
    lexicon = context.project.lexicon
    sizes = [
        text.make_count(len(lexicon.varieties), "variety"),
        text.make_count(lexicon.datasets["senses"].sum(), "sense"),
    ]
    text.render_tag("p", *sizes, css="counts")
    method = "Each dataset with its licence. The download has their citations too."
    result = Result(lexicon.datasets, "project.lexicon.datasets")
    table.render_heading("Datasets", "datasets", result, method)
    link = Link(make_page_url("data", view="sources"), {"review": "name"})
    columns = [
        Column("name", "dataset", link=link),
        Column("varieties", kind="count"),
        Column("senses", kind="bar"),
        Column("licence", kind="muted"),
        Column("title", kind="muted"),
    ]
    table.render("datasets", lexicon.datasets.sort_values("senses", ascending=False), columns, 400)
    text.render_note(
        "Click a dataset to review, replace or remove it. Languages: Glottolog. Concepts: "
        "Concepticon and WordNet. Outlines: Natural Earth."
    )


def _render_dataset(context: PageContext, name: str, is_removing: bool) -> None:
    project, registry, job_name = context.project, context.jobs, f"correct {name}"
    dataset = project.lexicon.datasets.set_index("name").loc[name]
    has_upload = session.get_upload() is not None

    def start_removal() -> None:
        registry.start(f"remove {name}", "Removing a dataset", partial(project.remove, name))
        # The filters and the other pages' views may name the dataset or its languages.
        query_params.update(**dict.fromkeys(query_params.FILTER_PARAMETERS))
        st.session_state.pop("views", None)

    is_busy = has_upload or is_removing or registry.is_running(job_name)
    with st.container(horizontal=True, vertical_alignment="center"):
        sizes = [text.make_count(dataset["varieties"], "variety")]
        sizes += [text.make_count(dataset["senses"], "sense")]
        back = make_link("All datasets", make_page_url("data", view="sources"))
        text.render_tag("p", make_tag("b", make_word(name)), *sizes, back, css="counts")
        if not is_busy:
            with st.popover("Replace"):
                arguments = project, "replacement", name
                st.file_uploader(
                    "The new file",
                    key="replacement",
                    on_change=session.start_upload,
                    args=arguments,
                )
                text.render_note("You preview it first. The corrections are kept.")
            with st.popover("Remove"):
                text.render_note("This deletes ", make_word(name), " for all visitors.")
                st.button("Confirm", key="confirm-removal", type="primary", on_click=start_removal)
    if has_upload:
        text.render_notice("Save or discard your upload to change a dataset of the project.")
    text.position_notes()
    review.render_review(context, [name], registry, job_name, project.review, is_busy)
