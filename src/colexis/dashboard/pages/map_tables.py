"""The tests and tables of the Map page."""

from typing import Any

import pandas as pd

from colexis.dashboard import messages, query_params
from colexis.dashboard.components import areal_method, table, text
from colexis.dashboard.components.table import FAMILY_COLUMN, LANGUAGE_COLUMN, Column, Link
from colexis.dashboard.components.text import format_count, make_link, make_tag, make_word
from colexis.dashboard.context import PageContext, TableResult
from colexis.dashboard.pages.map_figures import list_form_columns
from colexis.dashboard.pages.map_selection import MapSelection, format_area, list_languages
from colexis.dashboard.query_params import make_page_url, make_view_url
from colexis.filters import omit_concept_scope
from colexis.typology.analyses.ego_network import select_drawn_neighbours
from colexis.typology.areal_test import ALPHA

_TEST_METHOD = (
    "Only languages with words for both concepts count, and the rates are plain shares of them. "
    "A language whose varieties disagree (mixed) counts as colexifying. "
    "The p-value is one-sided: it asks whether more colexify inside the area than outside. "
    f"{areal_method.DESCRIPTION} The effect, with its 95% interval, is what the area adds to "
    "the model's probabilities, or the permutation test's difference between the two sides."
)
_STATES_METHOD = (
    "A language colexifies if one word has both meanings, and distinguishes if it has words for "
    "both but none in common. It is mixed if its varieties disagree, and underspecified if it has "
    "only a word for a broader concept."
)
_PATTERNS_METHOD = (
    "In a pattern, = joins the concepts that share a word, and / separates the others. Only "
    "languages with a word for every concept count. Each pattern is tested as a pair is, and the "
    "q-value allows for the number of tests."
)
_PREDICTION_METHOD = (
    "A mixed model over the family tree, geography and the source gives each language's "
    "probability from the other languages, with a 95% interval. Surprise is in bits, and needs "
    "data. The surface is the probability from location alone."
)
_RATE_COLUMNS = [
    LANGUAGE_COLUMN,
    Column("rate_inside", "inside", "rate"),
    Column("rate_outside", "outside", "rate"),
    Column("p_value", "p", "p"),
]
_PATTERN_COUNT_COLUMNS = [
    Column("pattern"),
    Column("pattern_languages", "languages", "ratio", total="languages"),
    Column("pattern_families", "families", "count"),
]


def render_pair_test(context: PageContext, selection: MapSelection) -> None:
    if not selection.area:
        result = _call_areal(context, selection)
        _render_area_table(result, "macroareas", "Is it areal?", _RATE_COLUMNS[1:])
        text.render_note("Click an area, or draw your own with the lasso, to test it alone.")
        return
    _render_test_result(_call_areal(context, selection, [selection.area]), selection.area)
    if len(list_languages(context, selection, selection.area).value):
        _render_neighbours(context, selection.concepts[0], selection.area)


def render_pair_tables(context: PageContext, selection: MapSelection, layer: str) -> None:
    project, options, (a, b) = context.project, context.filter_options, selection.ids
    area = selection.area
    views = {"languages": "Languages and forms", "areas": "Every area"}
    views |= {"datasets": "By dataset", "related": "Pairs with more data"}
    match text.render_tabs("view", views):
        case "languages" if layer == "predictions":
            with text.catch_errors():
                _render_predictions(context.call(project.predict, a, b, **options))
        case "languages":
            _render_languages(context, selection)
        case "areas":
            result = _call_areal(context, selection, context.list_areas())
            columns = [*_RATE_COLUMNS, FAMILY_COLUMN, Column("note", kind="muted")]
            _render_area_table(result, "areas", "Every area", columns)
        case "datasets":
            result = _call_areal(context, selection, [area] if area else None, by_dataset=True)
            title = "Does one source make the pattern?"
            table.render_heading(title, "by-dataset", result, _TEST_METHOD)
            rows = result.value.assign(area=result.value["area"].map(format_area))
            table.render("by-dataset", rows, [Column("area"), Column("dataset"), *_RATE_COLUMNS])
        case _:
            result = context.call(project.related_pairs, a, b, area or None, **options)
            _render_related_pairs(context, result, area)


def render_pattern_test(context: PageContext, selection: MapSelection) -> None:
    if not selection.area:
        result = _call_patterns(context, selection, areas=["world"])
        table.render_heading("All patterns", "patterns", result, _PATTERNS_METHOD)
        table.render("patterns", result.value, _PATTERN_COUNT_COLUMNS, 370)
        text.render_note("Choose an area, or draw one with the lasso, to test each pattern there.")
        return
    options = {"areas": [selection.area], "test": "all", **selection.test_options}
    result = _call_patterns(context, selection, **options)
    title = make_tag("span", "In ", make_word(format_area(selection.area)))
    table.render_heading(title, "patterns", result, _PATTERNS_METHOD)
    columns = [Column("pattern"), LANGUAGE_COLUMN, Column("q_value", "q", "p")]
    table.render("patterns", result.value, columns, 400)


def render_pattern_tables(context: PageContext, selection: MapSelection) -> None:
    views = {"languages": "Languages and forms", "areas": "Every area"}
    if text.render_tabs("view", views) == "languages":
        _render_languages(context, selection)
        return
    result = _call_patterns(context, selection, areas=context.list_areas())
    table.render_heading("Every area", "areas", result, _PATTERNS_METHOD)
    area = Column("group", "area", link=Link(make_view_url(area=None), {"area": "group"}))
    table.render("areas", result.value, [area, *_PATTERN_COUNT_COLUMNS], 460)


def _call_areal(
    context: PageContext, selection: MapSelection, areas: list[str] | None = None, **options: Any
) -> TableResult:
    (a, b), options = selection.ids, {**options, **selection.test_options, **context.filter_options}
    return context.call(context.project.areal, a, b, areas, **options)


def _call_patterns(context: PageContext, selection: MapSelection, **options: Any) -> TableResult:
    options |= omit_concept_scope(context.filter_options)
    with messages.collect_notes() as notes:
        result = context.call(context.project.patterns, selection.labels, **options)
    messages.add_notes(note for note in notes if note.is_warning)
    return result


def _render_test_result(result: TableResult, area: str) -> None:
    title = make_tag("span", "In ", make_word(format_area(area)))
    table.render_heading(title, "test", result, _TEST_METHOD)
    row = result.value.iloc[0]
    if not row["languages"]:
        reason = "No language of this area has words for both concepts."
        text.render_empty(reason, make_link("Pairs with more data", make_view_url(view="related")))
        return
    verdict = "No evidence that it is commoner here"
    is_tested = row["compared"] and pd.notna(row["p_value"])
    if not is_tested:
        verdict = "It cannot be tested here"
    elif row["p_value"] < ALPHA:
        verdict = "Commoner here than elsewhere"
    elif row["p_floor"] >= ALPHA:
        verdict = "Too few families to tell"
    max_rate = max(row[["rate_inside", "rate_outside"]].fillna(0).max(), 1e-9)
    rates = []
    for side, suffix in (("inside", ""), ("outside", "_outside")):
        if total := row[f"languages{suffix}"]:
            rate = row[f"rate_{side}"]
            bar = make_tag("i", style=f"width: {rate / max_rate:.0%}")
            counts = f" · {row[f'colexifying{suffix}']:,} of {total:,}"
            label = make_tag("span", make_tag("b", f"{rate:.1%}"), counts)
            rates += [make_tag("span", side), make_tag("span", bar), label]
    families = format_count(row["families"], "family")
    details = f"{row['colexifying_families']} of {families} here show it."
    if row["mixed"]:
        details += f" The count includes {format_count(row['mixed'], 'mixed language')}."
    details += f" {areal_method.TITLES[row['method']]}."
    if is_tested:
        verdict += f" (p = {text.format_p_value(row['p_value'])})"
        effect, low, high = 100 * row[["effect", "effect_low", "effect_high"]]
        details += f" Effect: {effect:+.1f} points ({low:+.1f} to {high:+.1f})."
    note = "" if pd.isna(row["note"]) else f" {text.reword_message(row['note'])}"
    parts = make_tag("div", *rates, css="rates"), make_tag("p", details, note, css="muted")
    text.render_tag("div", make_tag("b", verdict), *parts, css="verdict")


def _render_neighbours(context: PageContext, concept: dict[str, Any], area: str) -> None:
    data_filter = context.data_filter.restrict_to_area(area)
    result = context.call(
        context.project.colexified_with, concept["synset"], **data_filter.to_options()
    )
    title = make_tag("span", make_word(concept["label"]), " here is also")
    method = "What the first concept is colexified with, in the varieties of the area alone."
    table.render_heading(title, "neighbours-in-area", result, method)
    include_chance = query_params.get("include_chance") == "True"
    rows = context.get_or_compute(
        (result.code, "listed", include_chance),
        lambda: select_drawn_neighbours(
            context.project.select_sample(data_filter),
            result.value,
            len(result.value),
            include_chance,
        ),
    )
    label = Column("target_label", "concept", link=Link(make_view_url(b=None), {"b": "target"}))
    columns = [label, Column("families", kind="bar"), Column("q_chance", "q (chance)", "p")]
    columns += [Column("direction", kind="muted")] * ("direction" in rows)
    if len(rows):
        table.render("local", rows, columns, 185)
    if hidden_count := len(result.value) - len(rows):
        link = make_link("Show all", make_view_url(include_chance="True"))
        text.render_note(f"Chance explains {hidden_count:,} more, which the CSV includes. ", link)
    elif rows.empty:
        text.render_note("No language here has one word for it and anything else.")


def _render_area_table(result: TableResult, name: str, title: str, columns: list[Column]) -> None:
    table.render_heading(title, name, result, _TEST_METHOD)
    area = Column("area", link=Link(make_view_url(area=None), {"area": "area"}))
    notes = result.value["note"].map(text.reword_message, na_action="ignore")
    table.render(name, result.value.assign(note=notes), [area, *columns], 460)


def _render_languages(context: PageContext, selection: MapSelection) -> None:
    area = selection.area
    result = list_languages(context, selection, area)
    title = make_tag("span", "Languages", area and " of ", make_word(format_area(area)))
    method = _STATES_METHOD if selection.is_pair else _PATTERNS_METHOD
    table.render_heading(title, "languages", result, method)
    form_columns = zip(list_form_columns(selection), selection.labels, strict=True)
    columns = [
        *_make_language_columns(),
        Column("state", kind="state") if selection.is_pair else Column("pattern"),
        Column("shared", "shared form", "form"),
        *(Column(name, label, "form") for name, label in form_columns),
        Column("datasets", kind="muted"),
    ]
    table.render("languages", result.value, columns)


def _render_predictions(result: TableResult) -> None:
    table.render_heading("Predictions for all languages", "predictions", result, _PREDICTION_METHOD)
    columns = [
        *_make_language_columns(),
        Column("state", kind="state"),
        Column("probability", kind="rate"),
        Column("low", "lower bound", "rate"),
        Column("high", "upper bound", "rate"),
        Column("surprise", kind="decimal"),
    ]
    table.render("predictions", result.value, columns)


def _make_language_columns() -> list[Column]:
    link = Link(make_page_url("languages"), {"language": "language"})
    return [Column("name", "language", link=link), Column("family", kind="muted")]


def _render_related_pairs(context: PageContext, result: TableResult, area: str) -> None:
    method = "Colexifications of either concept that more languages of the area have words for."
    table.render_heading("Related pairs with more data", "related", result, method)
    if result.value.empty:
        text.render_empty("No related pair has more data than this one, so it is the best to test.")
        return
    rows, relation = result.value.assign(area=area), context.data_filter.relation
    table.render_pairs("related", rows, [LANGUAGE_COLUMN], relation=relation, area="area")
