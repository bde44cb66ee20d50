"""Discover: searches for areal, universal and inherited colexifications."""

from functools import partial
from typing import Any

import streamlit as st

from colexis.dashboard import messages
from colexis.dashboard.components import areal_method, bridge, table, text, widgets
from colexis.dashboard.components.table import Column
from colexis.dashboard.components.text import format_count, make_link
from colexis.dashboard.context import PageContext, TableResult
from colexis.dashboard.query_params import make_page_url, make_view_url
from colexis.typology.analyses.ranking import KINDS
from colexis.typology.areal_test import ALPHA

_AREAS_METHOD = (
    "Every pair that enough families colexify is tested against every named area, "
    "and is listed with its best area. The q-value allows for the number of tests: of the "
    "findings up to a q, about that share is expected to be chance. "
    f"{areal_method.DESCRIPTION}"
)
_CLUSTERS_METHOD = (
    "Every pair is tested against circles of neighbouring families, and keeps its best circle. "
    "The p-value allows for that search, and the q-value for the number of pairs."
)
_RANK_METHOD = (
    "A pair is likely homonymy unless more families have it than chance gives. Of the rest, a "
    "universal pair is common in four macroareas or more. An areal one stands out in a named "
    "area, an inherited one belongs mostly to one family, and any other is recurrent."
)
_SHARES_METHOD = (
    "A mixed model of each pair divides the variance between descent, geography, the source and a "
    "residual, with 95% intervals."
)
_VIEWS = {
    "areas": "In named areas",
    "circles": "Wherever they cluster",
    "kinds": "Universal, areal or inherited",
    "shares": "Descent or geography",
}
_VOCABULARY_MARKERS = {"peripheral": "ring", "mixed": "triangle", "core": "disc"}
_TEST_COLUMNS = [
    Column("rate_inside", "inside", "rate"),
    Column("rate_outside", "outside", "rate"),
    table.LANGUAGE_COLUMN,
    table.FAMILY_COLUMN,
    Column("p_value", "p", "p"),
    Column("q_value", "q", "p"),
]
_HEIGHT = 430
_SPINNER_TEXT = "Testing every pair. This is done once for each choice of data."


def render_page(context: PageContext) -> None:
    text.register_controls(min_families="Min. families", max_q="Max. q", method="Test")
    subtitle = "What stands out, controlling for descent and source? Click a pair for its map."
    text.render_title("Discover", subtitle)
    view = text.render_tabs("view", _VIEWS)
    families_column, q_column, menu_column, method_column = st.columns([1.5, 1.5, 2.4, 3.5])
    with families_column:
        min_families = widgets.input_number("Min. families", "families", 3, 2, 999)
    if view == "shares":
        _render_decomposition(context, min_families)
    elif view == "kinds":
        with q_column:
            kind = widgets.select_one("Kind", "kind", KINDS, KINDS[0])
        _render_ranking(context, kind, min_families)
    else:
        with q_column:
            max_q = widgets.input_number("Max. q", "q", 0.25, 0.0, 1.0, step=0.05, format="%g")
        options: dict[str, Any] = {"min_families": min_families, **context.filter_options}
        if view == "areas":
            with menu_column:
                hint = "Every named area"
                if area := widgets.select_one(
                    "Area to test", "area", context.list_areas(), placeholder=hint
                ):
                    options["areas"] = [area]
            with method_column:
                options |= areal_method.select_method(width=220)
        _render_findings(context, view == "areas", max_q, options)


def _render_findings(
    context: PageContext, has_named_areas: bool, max_q: float, options: dict[str, Any]
) -> None:
    search = context.project.discover if has_named_areas else context.project.clusters
    with st.spinner(_SPINNER_TEXT):
        result = context.call(search, max_q=max_q, **options)
        rows = result.value
        is_untestable = rows.empty and context.call(search, **options).value.empty
    if is_untestable:
        text.render_empty("Nothing could be tested. Lower “Min. families”, or use more data.")
        return
    title = f"{format_count(len(rows), 'finding')} with q ≤ {max_q:g}"
    if max_q > ALPHA:
        title += f", {(rows['q_value'] < ALPHA).sum():,} with q < {ALPHA}"
    method = _AREAS_METHOD if has_named_areas else _CLUSTERS_METHOD
    table.render_heading(title, "findings", result, method)
    if rows.empty:
        link = make_link("Show every test", make_view_url(q=1))
        text.render_empty(f"No tested pair has a q of {max_q:g} or less.", link)
        return
    columns = [Column("area"), *_TEST_COLUMNS]
    columns += [Column("other_areas", "also in", "muted")] * ("other_areas" in rows)
    # The map of a finding opens with the test that found it. Circles are found by permutation.
    if not has_named_areas:
        rows = rows.assign(method="permutation")
    relation = context.data_filter.relation
    table.render_pairs("findings", rows, columns, _HEIGHT, relation, area="area", method="method")


def _render_ranking(context: PageContext, kind: str, min_families: int) -> None:
    rank, options = context.project.rank, context.filter_options
    with st.spinner(_SPINNER_TEXT):
        result = context.call(rank, kind=kind, min_families=min_families, **options)
    table.render_heading(format_count(len(result.value), "pair"), "kinds", result, _RANK_METHOD)
    if result.value.empty:
        if context.call(rank, min_families=min_families, **options).value.empty:
            text.render_empty("Nothing could be ranked: too few families attest the same concepts.")
        else:
            text.render_empty("No pair is of this kind. Try another kind, or fewer families.")
        return
    columns = [
        table.FAMILY_COLUMN,
        Column("expected_families", "families by chance", "decimal"),
        table.FAMILY_RATE_COLUMN,
        Column("macroareas", kind="count"),
        Column("area", "best area", "muted"),
        Column("q_area", "q (area)", "p"),
        Column("family", "best family", "muted"),
        Column("q_family", "q (family)", "p"),
    ]
    table.render_pairs("kinds", result.value, columns, _HEIGHT, context.data_filter.relation)


def _render_decomposition(context: PageContext, min_families: int) -> None:
    decompose = partial(
        context.call, context.project.decompose, min_families=min_families, **context.filter_options
    )
    job_name = f"decompose {min_families} {context.data_filter} {context.project.lexicon.stamp}"
    if context.jobs.render_status(job_name):
        return
    job = context.jobs.get(job_name)
    if not job or job.error:
        text.render_note(f"{_SHARES_METHOD} It can take minutes, and continues if you leave.")
        arguments = job_name, "Descent or geography", decompose
        st.button("Fit every pair", type="primary", on_click=context.jobs.start, args=arguments)
        return
    result: TableResult = job.result
    messages.add_notes(job.notes)
    rows, relation = result.value, context.data_filter.relation
    fitted = rows[rows["status"] == "ok"]
    title = f"{len(fitted):,} of {format_count(len(rows), 'pair')} fitted"
    table.render_heading(title, "decomposition", result, _SHARES_METHOD)
    if fitted.empty:
        text.render_empty("Nothing could be fitted. Lower “Min. families”, or use more data.")
        return
    left, right = st.columns([10, 9], gap="medium")
    with left:
        shares = [
            f"{name}_share{end}"
            for name in ("descent", "geography")
            for end in ("", "_low", "_high")
        ]
        points = fitted[[*shares, "vocabulary"]].round(3)
        points = points.assign(label=table.format_pairs(fitted, relation)).join(
            fitted[["source", "target"]]
        )
        data = {"name": "shares", "height": _HEIGHT, "href": make_page_url("map", layer="surface")}
        data |= {"xTitle": "descent", "yTitle": "geography", "groups": _VOCABULARY_MARKERS}
        data |= {"note": "Shares of variance. Swadesh-110 vocabulary:"}
        bridge.mount_component("scatter", "scatter", data, table.serialize_rows(points))
    with right:
        columns = [
            Column(f"{name}_share", name, "rate") for name in ("descent", "geography", "dataset")
        ]
        table.render_pairs("shares", fitted, columns, _HEIGHT, relation)
