"""The figures of the Map page: the map with its layers, and a family's tree."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from colexis.dashboard.components import bridge, figures, table, text, widgets
from colexis.dashboard.context import PageContext
from colexis.dashboard.pages.map_selection import MapSelection, format_area, list_languages
from colexis.dashboard.query_params import make_page_url, make_view_url
from colexis.typology.analyses.states import COLEXIFIES, MIXED, NO_DATA, summarize_forms

_LAYERS = {"states": "Languages", "surface": "Model's surface", "predictions": "Predictions"}
_STATE_MARKERS = {
    "colexifies": "disc",
    "mixed": "diamond",
    "distinguishes": "ring",
    "underspecified": "triangle",
}
#: The shape in assets/map_layers.js for each Matplotlib marker.
_SHAPES = {"o": "disc", "s": "square", "D": "diamond", "^": "triangle", "v": "down"}
_SHAPES |= {"P": "plus", "*": "star", "X": "saltire", "h": "hexagon", "<": "left"}


class _Points(NamedTuple):
    """Serialized languages, with each group's marker and its count in the selected area."""

    json: str
    markers: dict[str, str]
    counts: dict[Any, int]
    tooltip_labels: list[str]
    inside_ids: list[str] | None


def render_map(context: PageContext, selection: MapSelection) -> str:
    """Render the map with its layer tabs and downloads, and return the selected layer."""
    project, area, options = context.project, selection.area, context.filter_options
    toolbar = st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False)
    with toolbar:
        layer = text.render_tabs("layer", _LAYERS if selection.is_pair else {"states": "Languages"})

    def compute_surface() -> dict[str, Any]:
        return figures.serialize_surface(project.surface(*selection.ids[:2], **options))

    key, surface, what = (selection.ids, options), None, "map"
    points = context.get_or_compute(
        ("points", key, area), lambda: _build_points(context, selection, has_predictions=False)
    )
    # If the model cannot be fitted, the map still shows the languages.
    with st.container(), text.catch_errors():
        if layer == "surface":
            surface = context.get_or_compute(("surface", key), compute_surface)
            what = layer
        elif layer == "predictions":
            points = context.get_or_compute(
                ("predictions", key, area),
                lambda: _build_points(context, selection, has_predictions=True),
            )
            what = layer
    if any(n for group, n in points.counts.items() if group != NO_DATA):
        with toolbar:
            figures.render_downloads(context, what, what, selection.names, area=area or None)
    figures.render_map(
        "pair",
        ", ".join(selection.labels) + (f" in {format_area(area)}" if area else ""),
        points.json,
        points.markers,
        points.tooltip_labels,
        _get_outlines(context, area),
        name=f"{'-'.join(selection.labels)}-map",
        subject=f"{area} {context.data_filter}",
        counts=points.counts,
        note=f"Counts are languages{area and f' in {format_area(area)}; others are faded'}.",
        surface=surface,
        inside=points.inside_ids,
        href=make_page_url("languages"),
        areaUrl=make_view_url(area=None),
        height=figures.HEIGHT - 30,
    )
    return layer


def _build_points(context: PageContext, selection: MapSelection, has_predictions: bool) -> _Points:
    rows, area = list_languages(context, selection).value, selection.area
    inside = (
        list_languages(context, selection, area).value["language"] if area else rows["language"]
    )
    groups, markers = _assign_markers(selection, rows, rows["language"].isin(inside))
    rows = rows.assign(group=groups)
    labels = {"family": "family", "shared": "both" if selection.is_pair else "shared"}
    labels |= dict(zip(list_form_columns(selection), selection.labels, strict=True))
    labels |= {"broad_forms": "broader word"} if selection.is_pair else {"pattern": "pattern"}
    labels |= {"missing": "no word for"}
    if has_predictions:
        rows, prediction_markers = _add_predictions(context, selection, rows)
        markers |= prediction_markers
        labels |= {"prediction": "predicted"}
    return _Points(
        figures.serialize_points(rows, "group", list(labels)),
        markers | {NO_DATA: "cross"},
        rows["language"].isin(inside).groupby(rows["group"]).sum().to_dict(),
        list(labels.values()),
        inside.tolist() if area else None,
    )


def list_form_columns(selection: MapSelection) -> list[str]:
    suffixes = "ab" if selection.is_pair else range(1, len(selection.concepts) + 1)
    return [f"forms_{suffix}" for suffix in suffixes]


def _assign_markers(
    selection: MapSelection, rows: pd.DataFrame, is_inside: pd.Series
) -> tuple[pd.Series, dict[str, str]]:
    """Return the group of each of `rows`, and markers as `plot` assigns them to `is_inside`."""
    if selection.is_pair:
        return rows["state"], dict(_STATE_MARKERS)
    from colexis.plot.categories import assign_markers

    _, styles = assign_markers(rows["pattern"][is_inside].dropna())
    markers = {
        name: _format_marker(style) if "=" in name else "ring #8c8c8c"
        for name, style in styles.items()
    } | {"other patterns": "left #777777"}
    groups = rows["pattern"].where(rows["pattern"].isin(markers), "other patterns")
    return groups.where(rows["pattern"].notna(), NO_DATA), markers


def _format_marker(style: dict[str, Any]) -> str:
    return f"{_SHAPES[style['marker']]} {style['facecolor']}"


def _add_predictions(
    context: PageContext, selection: MapSelection, rows: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return `rows` with `prediction`, grouped by its class if without data, and the markers."""
    from colexis.plot.categories import PREDICTION_MARKERS, classify_predictions

    result = context.call(context.project.predict, *selection.ids[:2], **context.filter_options)
    predicted = rows[["language"]].merge(result.value, how="left")
    classes = classify_predictions(predicted["probability"].set_axis(rows.index))
    rows = rows.assign(
        group=rows["group"].mask(rows["state"] == NO_DATA, classes),
        prediction=[
            f"{row.probability:.1%} ({row.low:.1%} to {row.high:.1%})"
            for row in predicted.itertuples()
        ],
    )
    return rows, {name: _format_marker(style) for name, style in PREDICTION_MARKERS.items()}


def _get_outlines(context: PageContext, area: str) -> list[np.ndarray]:
    """Return the outline of `area`, or none for a compound area, which has no single outline."""

    def compute_outlines() -> list[np.ndarray]:
        definitions = dict(context.project.areas()[["name", "definition"]].to_numpy())
        is_compound = re.search(r"\s[-+&]\s", definitions.get(area, area))
        return [] if is_compound else context.project.area(area).outlines()

    return context.get_or_compute(("outlines", area), compute_outlines) if area else []


def render_tree(context: PageContext, selection: MapSelection) -> None:
    """Render the tree of one family's languages with data, by default of the area's main one."""
    key = selection.ids, context.filter_options
    families = context.get_or_compute(
        ("tree families", key, selection.area), lambda: _rank_families(context, selection)
    )
    if not families:
        text.render_empty("No language of a known family has words for all these concepts.")
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False):
        family = widgets.select_one(
            "Family", "tree", families, families[0], label_visibility="collapsed"
        )
        if family in families:
            figures.render_downloads(
                context, "tree", "tree", selection.names, area=f"family:{family}"
            )
    if family not in families:
        text.render_empty(f"No selected language of {family} has words for all these concepts.")
        return
    rows_json, markers = context.get_or_compute(
        ("tree", key, selection.area, family), lambda: _serialize_tree(context, selection, family)
    )
    data = {"name": family, "groups": markers, "href": make_page_url("languages")}
    bridge.mount_component("tree", "tree", data | {"height": figures.HEIGHT - 60}, rows_json)


def _select_attesting(selection: MapSelection, rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows[selection.category_column].fillna(NO_DATA) != NO_DATA]


def _rank_families(context: PageContext, selection: MapSelection) -> list[str]:
    """Return the families with data: the area's first, by colexifying and then by all languages."""
    rows = _select_attesting(selection, list_languages(context, selection).value)
    inside = list_languages(context, selection, selection.area).value["language"]
    is_inside, category = rows["language"].isin(inside), rows[selection.category_column]
    is_colexifying = category.isin([COLEXIFIES, MIXED]) | category.str.contains("=")
    scores = pd.DataFrame({"colexifying": is_colexifying & is_inside, "inside": is_inside})
    totals = scores.groupby(rows["family"]).sum()
    return totals.sort_values(list(totals), ascending=False).index.tolist()


def _serialize_tree(
    context: PageContext, selection: MapSelection, family: str
) -> tuple[str, dict[str, str]]:
    rows = list_languages(context, selection).value
    inside = list_languages(context, selection, selection.area).value["language"]
    groups, markers = _assign_markers(selection, rows, rows["language"].isin(inside))
    rows = _select_attesting(selection, rows.assign(group=groups)[rows["family"] == family])
    lineages = context.call(context.project.lineages, **context.filter_options).value
    rows = rows.merge(lineages[["language", "ancestors", "ancestor_names"]])
    form_lists = rows[["shared", *list_form_columns(selection)]].to_numpy()
    rows["forms"] = [summarize_forms(*lists) for lists in form_lists]
    columns = ["language", "name", "group", "forms", "ancestors", "ancestor_names"]
    return table.serialize_rows(rows[columns]), markers
