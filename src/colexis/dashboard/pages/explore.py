"""Explore: what a concept is colexified with, and on what evidence."""

import math
from typing import Any, TypedDict

import pandas as pd
import streamlit as st

from colexis.dashboard import query_params
from colexis.dashboard.components import figures, search_box, table, text, widgets
from colexis.dashboard.components.table import Column, Link
from colexis.dashboard.components.text import format_count, make_link, make_tag, make_word
from colexis.dashboard.context import PageContext, TableResult
from colexis.dashboard.query_params import extend_url, make_page_url, make_view_url
from colexis.lexicon import search
from colexis.lexicon.labels import PARTS_OF_SPEECH
from colexis.store.neighbours import resolve_word_senses
from colexis.typology.analyses import ego_network

_NEIGHBOURS_METHOD = (
    "Two concepts are colexified in a variety that has one word for both. Languages are "
    "Glottolog's, and an isolate is a family. Short words also match by accident: a pair exceeds "
    "chance if its q is below .05. The graph draws those of the most families, each with its two "
    "strongest links to the others. Colours are Infomap communities of those links."
)
_CAPTION = "Click a concept, or a link for its evidence. Size shows families, and colour community."
_ARROW_CAPTION = " An arrow leads from a word to one that contains it."
_MAX_SENSES = 5
_EVIDENCE_METHOD = (
    "Each variety with one word for both meanings, in its source's spelling. For a partial "
    "relation, brackets mark the shared part."
)


class _Thresholds(TypedDict):
    min_languages: int
    min_families: int


def render_page(context: PageContext) -> None:
    text.register_controls(include_chance=figures.CHANCE_LABEL, min_families="Min. families")
    search_column, language_column, *limit_columns = st.columns([3.3, 1.9, 1.3, 1.3, 1.3])
    with language_column:
        search_language = search_box.select_language(context, "Words of", "in", hint="Any language")
    with search_column:
        _render_search(context, search_language)
    with limit_columns[0]:
        min_languages = widgets.input_number("Min. languages", "languages", 1, 1, 9999)
    with limit_columns[1]:
        min_families = widgets.input_number("Min. families", "families", 0, 0, 999)
    with limit_columns[2]:
        max_nodes = widgets.input_number("Concepts drawn", "drawn", 25, 5, 100, step=5)
    thresholds = _Thresholds(min_languages=min_languages, min_families=min_families)

    with st.container():
        concept = _render_concept(context)
    synset, label = concept["synset"], concept["label"]
    options = context.filter_options
    result = context.call(context.project.colexified_with, synset, **thresholds, **options)
    if result.value.empty:
        suggestions = [make_link("Start from an example", make_page_url(""))]
        reason = f"No language here has one word for {label} and anything else."
        if min_languages > 1 or min_families:
            reason = f"Nothing is colexified with {label} in so many languages and families."
            url = make_view_url(languages=None, families=None)
            suggestions = [make_link("Drop the thresholds", url)]
        text.render_empty(reason, *suggestions)
        return

    left, right = st.columns([11, 8], gap="medium")
    with left:
        toolbar = st.container(
            horizontal=True, vertical_alignment="center", gap="small", wrap=False
        )
        with toolbar:
            include_chance = widgets.input_flag(
                figures.CHANCE_LABEL, "include_chance", width="stretch"
            )
        rows, nodes, edges = context.get_or_compute(
            (result.code, max_nodes, include_chance),
            lambda: _build_network(
                context, concept, result.value, thresholds, max_nodes, include_chance
            ),
        )
        edge = query_params.get_all("edge")
        if len(edge) != 2:
            first = result.value.iloc[0]
            edge = [synset, first["target"]][:: -1 if first.get("direction") == "backward" else 1]
        if rows.empty:
            text.render_empty(
                f"Chance explains every link of {label} here.",
                make_link("Show them", make_view_url(include_chance="True")),
            )
        else:
            with toolbar:
                plot_options = {"limit": max_nodes, "include_chance": include_chance, **thresholds}
                figures.render_downloads(context, "network", "network", [synset], **plot_options)
            _render_network(context, synset, nodes, edges, edge, rows["target"].nunique())
    with right:
        _render_evidence(context, *edge)
    _render_neighbours(context, label, result, rows)


def _render_neighbours(
    context: PageContext, label: str, result: TableResult, rows: pd.DataFrame
) -> None:
    """Render `rows`, the part of `result` that the chance toggle selects."""
    title = make_tag("span", "Colexified with ", make_word(label))
    cypher = context.get_cypher("neighbourhood")
    table.render_heading(title, "neighbours", result, _NEIGHBOURS_METHOD, cypher)
    columns = [
        Column("target_label", "concept", link=Link(_make_concept_url(""), {"concept": "target"})),
        Column("families", kind="bar"),
        Column("languages", kind="bar"),
        Column("varieties", kind="count"),
        Column("expected_families", "families by chance", "decimal"),
        Column("q_chance", "q", "p"),
        Column("target", "id", "muted"),
    ]
    if "direction" in rows:
        arrows = {"forward": f"{label} →", "backward": f"→ {label}"}
        rows = rows.assign(direction=rows["direction"].map(arrows))
        columns.insert(1, Column("direction", kind="muted"))
    if len(rows):
        table.render("neighbours", rows, columns, height=300)
    if hidden_count := len(result.value) - len(rows):
        link = make_link("Show all", make_view_url(include_chance="True"))
        text.render_note(f"Chance explains {hidden_count:,} more, which the CSV includes. ", link)


def _make_concept_url(concept: str, **parameters: str) -> str:
    """Return the URL that centres the network on `concept`, keeping the thresholds."""
    cleared = dict.fromkeys(["word", "language", "senses", "edge"])
    return make_view_url(**{"concept": concept, **cleared, **parameters})


def _render_search(context: PageContext, language: str) -> None:
    suggest_concepts = search_box.suggest_concepts(context, _make_concept_url, limit=4)
    suggest_words = search_box.suggest_words(
        context, lambda form, variety: _make_concept_url("", word=form, language=variety), language
    )
    suggest = suggest_words if language else lambda q: suggest_concepts(q) + suggest_words(q)
    label, hint = "A concept, or a word in any language", "fire, puu, рука, 木 …"
    search_box.render("search", label, query_params.get("word"), hint, suggest)


def _render_concept(context: PageContext) -> dict[str, Any]:
    """Render the URL's concept and its word's other senses, and return the concept."""
    lexicon, concept_id = context.project.lexicon, query_params.get("concept")
    word, language = query_params.get("word"), query_params.get("language", "eng")
    if word:
        senses = context.get_or_compute(
            ("senses", word, language),
            lambda: search.describe_synsets(lexicon, resolve_word_senses(word, language, lexicon)),
        )
        concept_id = concept_id or senses[0]["synset"]
    concept_id = concept_id or context.find_example_pair("TREE", "WOOD")[0]
    concept = search_box.describe_concept(context, concept_id)
    part_of_speech = PARTS_OF_SPEECH.get(concept["pos"], "")
    subtitle = " · ".join(filter(None, [part_of_speech, concept["gloss"], concept["synset"]]))
    text.render_title(make_word(concept["label"]), subtitle)
    if word:
        chips = [
            make_tag(
                "a",
                sense["label"],
                css="selected" if sense["synset"] == concept["synset"] else "",
                href=make_view_url(concept=sense["synset"], edge=None),
                title=sense["gloss"],
            )
            for i, sense in enumerate(senses)
            if i < _MAX_SENSES or query_params.get("senses") or sense["synset"] == concept["synset"]
        ]
        if hidden_count := len(senses) - len(chips):
            chips.append(make_link(f"{hidden_count} more …", make_view_url(senses="all")))
        name = search_box.get_language_name(context, language)
        prefix = make_tag("span", make_word(name), " ", make_tag("b", make_word(word)), " means")
        text.render_tag("p", prefix, *chips, css="chips")
    return concept


def _build_network(
    context: PageContext,
    concept: dict[str, Any],
    neighbours: pd.DataFrame,
    thresholds: _Thresholds,
    max_nodes: int,
    include_chance: bool,
) -> tuple[pd.DataFrame, list[figures.Element], list[figures.Element]]:
    """Return the `neighbours` to list, and the nodes and edges of the first `max_nodes`."""
    project, centre = context.project, concept["synset"]
    sample = project.select_sample(context.data_filter)
    listed = ego_network.select_drawn_neighbours(
        sample, neighbours, len(neighbours), include_chance
    )
    rows = ego_network.select_drawn_neighbours(sample, listed, max_nodes, include_chance)
    if rows.empty:
        return listed, [], []
    network = project.surroundings(
        rows, **thresholds, include_chance=include_chance, **context.filter_options
    )
    network = ego_network.add_centre(network, rows, centre, concept["label"])
    labels = dict(zip(network.nodes["synset"], network.nodes["label"], strict=True))
    glosses = {
        row["synset"]: row["gloss"] for row in search.describe_synsets(project.lexicon, [*labels])
    }
    max_families = max(rows["families"].max(), 1)
    sign = table.RELATION_SIGNS[context.data_filter.relation]

    def make_edge(row: Any) -> figures.Element:
        counts = text.format_coverage(row.languages, row.families)
        return {
            "from": row.source,
            "to": row.target,
            "weight": min(row.families / max_families, 1),
            "muted": centre not in (row.source, row.target),
            "tooltip": [f"{labels[row.source]} {sign} {labels[row.target]}", counts],
        }

    edges = [make_edge(row) for row in network.edges.itertuples()]
    lengths = [(e["from"], e["to"], 0.65 if e["muted"] else 1.3 - e["weight"] / 2) for e in edges]
    positions = figures.compute_layout(list(labels), lengths)
    nodes = [
        {
            "id": node["synset"],
            "label": node["label"],
            "isCentre": node["synset"] == centre,
            "size": math.sqrt(node["families"] / max_families),
            "group": node["community"],
            "tooltip": [node["label"], glosses.get(node["synset"], "")],
            **positions[node["synset"]],
        }
        for node in network.nodes.to_dict("records")
    ]
    return listed, nodes, edges


def _render_network(
    context: PageContext,
    centre: str,
    nodes: list[figures.Element],
    edges: list[figures.Element],
    selected_edge: list[str],
    neighbour_count: int,
) -> None:
    node_url, edge_url = _make_concept_url(""), make_view_url(edge=None)
    nodes = [node | {"href": extend_url(node_url, concept=node["id"])} for node in nodes]
    is_directed = context.data_filter.relation == "affix"

    def add_link(edge: figures.Element) -> figures.Element:
        ends = [edge["from"], edge["to"]]
        is_selected = ends == selected_edge or (ends[::-1] == selected_edge and not is_directed)
        return edge | {"href": extend_url(edge_url, edge=ends), "selected": is_selected}

    caption = f"{len(nodes) - 1} of {format_count(neighbour_count, 'neighbour')}. {_CAPTION}"
    figures.render_network(
        "explore",
        centre,
        nodes,
        [add_link(edge) for edge in edges],
        caption=caption + _ARROW_CAPTION * is_directed,
        isDirected=is_directed,
    )


def _render_evidence(context: PageContext, first: str, second: str) -> None:
    a, b = (search_box.describe_concept(context, concept) for concept in (first, second))
    pair = a["synset"], b["synset"]
    result = context.call(context.project.evidence, *pair, **context.filter_options)
    rows = result.value
    title = text.make_pair(
        a["label"], b["label"], table.RELATION_SIGNS[context.data_filter.relation]
    )
    table.render_heading(title, "evidence", result, _EVIDENCE_METHOD)
    language_count = text.make_count(rows["counts_as"].nunique(), "language")
    family_count = text.make_count(rows["counts_as_family"].nunique(), "family")
    map_link = make_link("Map and test →", make_page_url("map", a=a["synset"], b=b["synset"]))
    text.render_tag("p", language_count, family_count, map_link, css="counts")
    if rows.empty:
        text.render_empty("No language in the data chosen has one word for both.")
        return
    columns = [
        Column("name", "variety", link=Link(make_page_url("languages"), {"language": "language"})),
        Column("forms", kind="form"),
        Column("family", kind="muted"),
        Column("datasets", kind="muted"),
    ]
    table.render("evidence", rows, columns, height=figures.HEIGHT - 44)
