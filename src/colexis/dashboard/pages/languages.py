"""Languages: a language's profile and comparisons, and the edge counts of all varieties."""

import pandas as pd
import streamlit as st

from colexis.dashboard.components import figures, search_box, table, text
from colexis.dashboard.components.table import FAMILY_COLUMN, LANGUAGE_COLUMN, Column, Link
from colexis.dashboard.components.text import format_count, make_link, make_tag, make_word
from colexis.dashboard.context import PageContext
from colexis.dashboard.query_params import make_page_url, make_view_url
from colexis.typology.analyses.comparison import is_language_code

_VIEWS = {
    "own": "Its colexifications",
    "neighbours": "Among its neighbours",
    "compare": "Compare",
    "expected": "What its area predicts",
    "elicit": "What to ask next",
    "all": "All languages",
}
_METHODS = {
    "all": "A variety has one edge for each pair of concepts that it colexifies. The number says "
    "more about the size of its sources than about the language.",
    "own": "The pairs that the language colexifies, and how many others do, among those with words "
    "for both. Those of the most families come first.",
    "neighbours": "The nearest languages with enough words, compared on the pairs of concepts that "
    "both have words for. Jaccard is the share of their colexifications that they have in common.",
    "compare": "The pairs that either side colexifies and both have words for.",
    "expected": "Pairs that other languages of its macroarea colexify. The expectation is the "
    "mixed model's probability, from the language's relatives and neighbours.",
    "elicit": "Concepts that the language has no word for here, by the number of colexifications "
    "with its known words that its macroarea predicts.",
}
_NO_PAIRS_MESSAGE = "It has no pair to show. A short wordlist often has no word with two meanings."


def render_page(context: PageContext) -> None:
    language_column, other_column, _ = st.columns([3, 3, 3])
    with language_column:
        language = search_box.select_language(context, "Language", "language", all_varieties=True)
    if not language:
        text.render_title(
            "Languages", "Choose one for its profile, its neighbours and comparisons."
        )
        _render_edge_counts(context)
        return
    profile = context.call(context.project.profile, language, **context.filter_options).value
    row = profile.sort_values("concepts").iloc[-1]
    facts = [row[fact] for fact in ("family", "macroarea", "language") if pd.notna(row[fact])]
    sources = ", ".join(sorted({name for names in profile["datasets"] for name in names}))
    name = (
        row["name"] if len(profile) == 1 else search_box.get_language_name(context, row["language"])
    )
    text.render_title(make_word(name), " · ".join([*facts, text.truncate(sources, 90)]))
    sizes = [(row["concepts"], "concept"), (row["colexifications"], "colexification")]
    remark = f"in the largest of {len(profile)} varieties" if len(profile) > 1 else ""
    text.render_tag("p", *(text.make_count(*size) for size in sizes), remark, css="counts")
    _render_varieties(context, row["language"], profile["variety"].tolist())
    view = text.render_tabs("view", _VIEWS)
    with st.spinner("Counting across the languages."):
        match view:
            case "own":
                _render_colexifications(context, language)
            case "neighbours":
                render_neighbours(context, language)
            case "compare":
                with other_column:
                    other = search_box.select_language(
                        context,
                        "Compared with",
                        "other",
                        hint="Its nearest neighbours",
                        all_varieties=True,
                    )
                _render_comparison(context, language, name, other)
            case "expected":
                _render_expected(context, language)
            case "elicit":
                _render_elicitation(context, language)
            case _:
                _render_edge_counts(context)
    text.position_notes()


def _render_varieties(context: PageContext, language: str, selected_ids: list[str]) -> None:
    """Render a link to each variety of `language`, if it has several."""
    varieties = context.call(context.project.profile, language, **context.filter_options).value
    if len(varieties) == 1:
        return
    css = "selected" if len(selected_ids) > 1 else ""
    chips = [make_link(f"All {len(varieties)} varieties", make_view_url(language=language), css)]
    for row in varieties.sort_values("concepts", ascending=False).to_dict("records"):
        label = text.truncate(f"{row['name']} · {', '.join(row['datasets'])}", 44)
        title = f"{row['variety']} · {format_count(row['concepts'], 'concept')}"
        if is_language_code(context.project.lexicon, row["variety"]):
            chips.append(make_tag("span", label, css="unlinked", title=title))
        else:
            css = "selected" if selected_ids == [row["variety"]] else ""
            url = make_view_url(language=row["variety"])
            chips.append(make_tag("a", label, css=css, href=url, title=title))
    text.render_tag("p", *chips, css="chips")


def render_neighbours(context: PageContext, language: str) -> None:
    """Render `language` and its nearest neighbours on a map, with their shared pairs."""
    result = context.call(
        context.project.compare, language, summary=True, neighbours=15, **context.filter_options
    )
    profile = context.call(context.project.profile, language, **context.filter_options).value
    language_id = profile["language"].iloc[0]

    def serialize_points() -> str:
        rows = context.project.lexicon.varieties.dropna(subset="latitude")
        rows = rows.drop_duplicates("counts_as").rename(columns={"counts_as": "language"})
        groups = dict.fromkeys(result.value["language"], "compared") | {language_id: "itself"}
        rows["group"] = rows["language"].map(groups).fillna("others")
        return figures.serialize_points(rows, "group", ["family"])

    left, right = st.columns([8, 11], gap="medium")
    with left:
        figures.render_map(
            "neighbours",
            f"{search_box.get_language_name(context, language)} and its neighbours",
            context.get_or_compute((result.code, "points"), serialize_points),
            {"itself": "disc", "compared": "triangle", "others": "ring"},
            ["family"],
            name="neighbours-map",
            file="neighbours-map",
            counts={"itself": 1, "compared": len(result.value)},
            note="",
            subject=language,
            inside=[language_id, *result.value["language"]],
            href=make_page_url("languages", view="neighbours"),
            height=400,
        )
    with right:
        table.render_heading("Shared colexifications", "neighbours", result, _METHODS["neighbours"])
        compare_url = make_page_url("languages", language=language, view="compare")
        columns = [
            Column("name", "neighbour", link=Link(compare_url, {"other": "language"})),
            Column("family", kind="muted"),
            Column("km", kind="count"),
            Column("both", kind="count"),
            Column("first_only", "its own", "count"),
            Column("second_only", "theirs", "count"),
            Column("jaccard", "Jaccard", "score"),
        ]
        table.render("likeness", result.value, columns, 360)


def _render_edge_counts(context: PageContext) -> None:
    result = context.call(context.project.edge_counts, **context.filter_options)
    cypher = context.get_cypher("edges-per-language")
    title = f"Edges of {format_count(len(result.value), 'variety')}"
    table.render_heading(title, "edges-per-language", result, _METHODS["all"], cypher)
    columns = [
        Column("name", "variety", link=Link(make_page_url("languages"), {"language": "language"})),
        Column("edges", kind="bar"),
        Column("family"),
        Column("macroarea"),
        Column("language", "id", "muted"),
    ]
    table.render("edge-counts", result.value, columns, 460)


def _render_colexifications(context: PageContext, language: str) -> None:
    result = context.call(context.project.colexifications, language, **context.filter_options)
    title = format_count(len(result.value), "pair")
    table.render_heading(title, "colexifications", result, _METHODS["own"])
    if result.value.empty:
        link = make_link("See what its area predicts", make_view_url(view="expected"))
        text.render_empty(_NO_PAIRS_MESSAGE, link)
        return
    columns = [Column("forms", kind="form"), FAMILY_COLUMN, LANGUAGE_COLUMN]
    table.render_pairs("own", result.value, columns, relation=context.data_filter.relation)


def _render_comparison(context: PageContext, language: str, name: str, other: str) -> None:
    project, options = context.project, context.filter_options
    result = context.call(project.compare, language, other or None, **options)
    other_name = search_box.get_language_name(context, other) or "its neighbours"
    title = make_tag("span", make_word(name), " and ", make_word(other_name))
    table.render_heading(title, "comparison", result, _METHODS["compare"])
    if result.value.empty:
        text.render_empty("No colexified pair is attested in both. Try a larger language.")
        return
    colexified_by = result.value["colexified_by"].replace({"first": name, "second": other_name})
    columns = [
        Column("colexified_by"),
        Column("forms_first", name, "form"),
        Column("forms_second", other_name, "form"),
    ]
    columns += [] if other else [Column("rate_second", "share of neighbours", "rate")]
    columns.append(Column("q_chance", "q (chance)", "p"))
    rows = result.value.assign(colexified_by=colexified_by)
    table.render_pairs("comparison", rows, columns, relation=context.data_filter.relation)


def _render_expected(context: PageContext, language: str) -> None:
    result = context.call(context.project.expected, language, **context.filter_options)
    table.render_heading(
        "Expected from its relatives and neighbours", "expected", result, _METHODS["expected"]
    )
    if result.value.empty:
        text.render_empty("No pair is common enough in its macroarea, in the data chosen.")
        return
    columns = [
        Column("state", "this language", "state"),
        Column("forms", kind="form"),
        Column("expected", kind="rate"),
        FAMILY_COLUMN,
    ]
    table.render_pairs("expected", result.value, columns, relation=context.data_filter.relation)


def _render_elicitation(context: PageContext, language: str) -> None:
    result = context.call(context.project.elicit, language, **context.filter_options)
    table.render_heading("Words worth asking for", "to-elicit", result, _METHODS["elicit"])
    if result.value.empty:
        text.render_empty("It has a word for every concept that its macroarea predicts.")
        return
    columns = [
        Column("label", "concept", link=Link(make_page_url(""), {"concept": "synset"})),
        Column("expected", "colexifications expected", "score"),
        Column("compare_with", "compare with its words for"),
    ]
    table.render("elicit", result.value, columns)
