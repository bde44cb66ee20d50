"""The semantic map of a domain, with the words of one language."""

from itertools import pairwise
from typing import Any

import pandas as pd
import streamlit as st

from colexis.arguments import ensure_list
from colexis.dashboard.components import figures, search_box, table, text, widgets
from colexis.dashboard.components.table import Column
from colexis.dashboard.components.text import format_count
from colexis.dashboard.context import PageContext, Result
from colexis.dashboard.pages.domain_networks import MUTED_RATE, make_concept_node, make_pair_edge
from colexis.filters import omit_concept_scope
from colexis.typology.analyses.semantic_map import compute_packed_layout

_MAP_METHOD = (
    "A semantic map has few links, yet keeps the meanings of each word connected. Each link is the "
    "one that joins parts of some word in the most families. A band is one word of the language."
)


def render_semantic_map(context: PageContext, domain: str | list[str]) -> None:
    cells = st.columns([2.6, 1.5, 3.1, 2.4], vertical_alignment="bottom")
    with cells[0]:
        language = search_box.select_language(
            context, "Draw the words of", "language", all_varieties=True
        )
    with cells[1]:
        min_families = widgets.input_number("Min. families", "families", 2, 1, 999)
    options: Any = {"language": language or None, "min_families": min_families}
    with cells[2]:
        options["include_chance"] = widgets.input_flag(figures.CHANCE_LABEL, "include_chance")
    filters = omit_concept_scope(context.filter_options)
    result = context.call(context.project.semantic_map, domain, **options, **filters)
    nodes, edges, words = result.value
    if edges.empty:
        reason = "No two of these concepts share a word in so many families"
        reason += "." if options["include_chance"] else ", beyond what chance explains."
        text.render_empty(reason)
        return
    with cells[3], st.container(horizontal=True, horizontal_alignment="right", gap="small"):
        figures.render_downloads(
            context, "semantic-map", "semantic-map", ensure_list(domain), **options
        )
    polysemous = words[words["synsets"].map(len) > 1]

    def arrange_nodes() -> list[figures.Element]:
        # Unlike in the exported figure, a word's concepts are placed together even if unlinked.
        index = {synset: i for i, synset in enumerate(nodes["synset"])}
        strong_edges = edges[_select_strong_edges(edges)]
        pairs = {*zip(strong_edges["source"], strong_edges["target"], strict=True)}
        pairs |= {pair for synsets in polysemous["synsets"] for pair in pairwise(synsets)}
        points, _ = compute_packed_layout(
            len(index), sorted((index[a], index[b]) for a, b in pairs), 0
        )
        return [
            make_concept_node(node.synset, node.label, x=x, y=y)
            for node, (x, y) in zip(nodes.itertuples(), points.tolist(), strict=True)
        ]

    def list_edges() -> list[figures.Element]:
        rows = zip(edges.itertuples(), _select_strong_edges(edges).tolist(), strict=True)
        return [make_pair_edge(row, "full") | {"muted": not is_strong} for row, is_strong in rows]

    caption = "Width is the share of families, and rare links are faded. A band is one word."
    if language and polysemous.empty:
        caption = "The language chosen has no word for two of these concepts."
    figures.render_network(
        "semantic",
        f"semantic map {language}",
        context.get_or_compute((result.code, context.data_filter, "nodes"), arrange_nodes),
        context.get_or_compute((result.code, context.data_filter, "edges"), list_edges),
        bands=[
            {"label": ", ".join(w.forms[:2]), "members": w.synsets} for w in polysemous.itertuples()
        ],
        caption=f"{format_count(len(nodes), 'concept')}. {caption}",
        height=min(max(8 * len(nodes), 400), 1000),
    )
    text.position_notes()
    left, right = st.columns([11, 8], gap="medium")
    with left:
        title, edge_result = format_count(len(edges), "link"), Result(edges, f"{result.code}.edges")
        table.render_heading(title, "semantic-map-links", edge_result, _MAP_METHOD)
        table.render_pairs("links", edges, [table.FAMILY_COLUMN, table.LANGUAGE_COLUMN])
    if len(words):
        with right:
            table.render_heading(
                "Its words", "words", Result(words, f"{result.code}.words"), _MAP_METHOD
            )
            table.render(
                "words", words, [Column("forms", kind="form"), Column("labels", "meanings")]
            )


def _select_strong_edges(edges: pd.DataFrame) -> pd.Series:
    """Return the mask of frequent `edges` and each concept's first, which determine the layout."""
    is_first = ~edges[["source", "target"]].stack().duplicated()
    return is_first.groupby(level=0).any() | (edges["family_rate"] >= MUTED_RATE)
