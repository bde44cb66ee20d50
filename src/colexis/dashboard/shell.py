"""The layout around every page: navigation, filters, score panel and error handling."""

from functools import partial

import streamlit as st

from colexis.dashboard import query_params, scores
from colexis.dashboard.components import bridge, search_box, text, widgets
from colexis.dashboard.context import PageContext
from colexis.dashboard.pages import (
    cypher,
    data,
    discover,
    domains,
    embeddings,
    evaluation,
    explore,
    languages,
    map,
)
from colexis.dashboard.query_params import extend_url, make_page_url
from colexis.errors import ColexisError
from colexis.filters import DataFilter
from colexis.project import Project

#: Each page's title and render function, by URL path.
PAGES = {
    "": ("Explore", explore.render_page),
    "map": ("Map", map.render_page),
    "discover": ("Discover", discover.render_page),
    "domains": ("Domains", domains.render_page),
    "languages": ("Languages", languages.render_page),
    "embeddings": ("Embeddings", embeddings.render_page),
    "cypher": ("Cypher", cypher.render_page),
    "evaluation": ("Evaluation", evaluation.render_page),
    "data": ("Data", data.render_page),
}
_UNFILTERED_PAGES = ("embeddings", "cypher", "evaluation", "data")
_FILTER_CONTROLS = {"relation": "Relation", "exclude_datasets": "Exclude datasets"}
_CONCEPT_SCOPES = {"comparable": "Comparable", "all": "All, with finer senses"}
_RELATIONS = {
    "full": "= Same word",
    "affix": "→ Affix",
    "overlap": "~ Overlap",
    "loose": "≈ Same word or affix",
}


def run_app(project: Project) -> None:
    """Render the view that the URL specifies. Streamlit calls this on every interaction."""
    render = partial(_render_page, project)
    pages = [
        st.Page(partial(render, path), title=title, url_path=path or None, default=not path)
        for path, (title, _) in PAGES.items()
    ]
    st.navigation(pages, position="hidden").run()


def _render_page(project: Project, path: str) -> None:
    title, render_content = PAGES[path]
    st.set_page_config(f"{title} · colexis", bridge.ICON, "wide", initial_sidebar_state=236)
    st.html(bridge.STYLE)
    try:
        context = PageContext(project, data.get_preview(), query_params.read_filter())
    except ColexisError as error:
        _render_navigation(path, PageContext(project, data.get_preview()))
        text.render_empty(str(error))
        return
    _render_navigation(path, context)
    try:
        with st.sidebar:
            _render_filters(context, path in _UNFILTERED_PAGES)
        with st.container(key=f"page-{title}"), text.show_notes():
            text.register_controls(**_FILTER_CONTROLS)
            render_content(context)
    except ColexisError as error:
        text.render_empty(str(error), text.make_link("Reset this page", make_page_url(path)))
    with st.sidebar:
        scores.render_panel(context, query_params.get("area") if path == "map" else "")


def _render_navigation(path: str, context: PageContext) -> None:
    # Each link restores the parameters with which its page was last viewed.
    views = st.session_state.setdefault("views", {})
    views[path] = query_params.to_dict() | {name: [] for name in query_params.FILTER_PARAMETERS}
    filter_query = make_page_url("").removeprefix("/")
    links = [
        {
            "title": title,
            "href": extend_url(f"/{page_path}{filter_query}", **views.get(page_path, {})),
            "current": page_path == path,
        }
        for page_path, (title, _) in PAGES.items()
    ]
    preview_names = context.preview and ", ".join(context.preview.added_datasets["name"])
    bridge.mount_component("navigation", "navigation", {"links": links, "preview": preview_names})


def _render_filters(context: PageContext, is_ignored: bool) -> None:
    lexicon = context.project.lexicon
    datasets = context.get_or_compute(
        "datasets", lambda: sorted(lexicon.datasets.query("senses > 0")["name"])
    )
    families = search_box.list_families(context)
    text.render_tag("h3", "Evidence from", css="overline")
    areas = context.list_areas()
    widgets.select_one("Area", "within", areas, placeholder="Anywhere")
    widgets.select_many("Families", "family", families, placeholder="All")
    widgets.select_many("Datasets", "dataset", datasets, placeholder="All")
    widgets.select_many("Exclude datasets", "exclude_dataset", datasets, placeholder="None")
    for label, name, titles in [
        ("Concepts", "concept_scope", _CONCEPT_SCOPES),
        ("Relation", "relation", _RELATIONS),
    ]:
        widgets.select_one(label, name, titles, next(iter(titles)), format_func=titles.get)

    def describe_selection() -> str:
        families = context.project.select_sample(context.data_filter).hierarchy.family_of_language
        return text.format_coverage(len(families), families.max() + 1)

    remarks = [context.get_or_compute(("count", context.data_filter), describe_selection)]
    if context.data_filter != DataFilter():
        remarks += [" · ", text.make_link("clear", query_params.make_unfiltered_url())]
        remarks += [". This page does not use the filters."] * is_ignored
    text.render_note(*remarks)
