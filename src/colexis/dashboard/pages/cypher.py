"""Cypher: the library of named queries, and a console that can only read the graph."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from colexis.dashboard import messages, query_params
from colexis.dashboard.components import figures, table, text, widgets
from colexis.dashboard.context import PageContext, TableResult
from colexis.dashboard.query_params import make_page_url
from colexis.errors import InputError
from colexis.store.named_queries import NamedQuery
from colexis.store.selection import FALLBACK_MESSAGE
from colexis.store.values import extract_graph_elements

#: Limits per query, in seconds and rows. The command line allows more.
TIMEOUT, MAX_ROWS = 15, 100_000
_MAX_NODES = 150
_EXAMPLE_QUERY = """MATCH (a:Synset {label: 'fire'})-[e:COLEXIFIES]-(b:Synset)
WITH a, b, count(*) AS varieties, min(e.language) AS one
WHERE varieties >= 3
MATCH (a)-[e:COLEXIFIES]-(b) WHERE e.language = one
RETURN a, e, b, varieties ORDER BY varieties DESC LIMIT 20"""
_CONSOLE_DEFAULTS = {"cypher": _EXAMPLE_QUERY, "parameters": ""}
_SCHEMA = """(:Synset {id, label, pos, gloss, concepticon})
(:Language {id, name, iso, glottocode,
   family, macroarea, latitude, longitude})
(:Synset)-[:COLEXIFIES
   {language, forms, weight}]->(:Synset)"""
_CONSOLE_METHOD = (
    f"The console reads the graph and nothing else. A query is stopped after {TIMEOUT} seconds or "
    f"{MAX_ROWS:,} rows. Nodes and relationships that it returns are drawn."
)


def render_page(context: PageContext) -> None:
    with st.spinner("Connecting to the graph store."):
        store = context.project.store().iloc[0]
        graph = context.project.graph
    subtitle = f"Query the graph directly. It is read from the {store['store']} store."
    text.render_title("Cypher", subtitle)
    if store["note"] and store["note"] != graph.cypher_error:
        # The library logs a fallback only once, but every visitor must see it.
        messages.add_notes([messages.Note(f"{FALLBACK_MESSAGE} {store['note']}", is_warning=True)])
    if graph.cypher_error:
        text.render_empty(graph.cypher_error)
        return
    context = replace(context, cache_namespace=graph.name)
    if text.render_tabs("view", {"library": "Library", "console": "Console"}) == "library":
        _render_library(context, graph.queries)
    else:
        _render_console(context)


def _render_library(context: PageContext, queries: Mapping[str, NamedQuery]) -> None:
    requested = query_params.get("query")
    query_name = requested if requested in queries else "neighbourhood"
    query = queries[query_name]
    console_state = {name: query_params.get(name) for name in _CONSOLE_DEFAULTS}
    chips = [
        text.make_tag(
            "a",
            name,
            css="selected" * (name == query_name),
            href=make_page_url("cypher", query=name, **console_state),
            title=named_query.question,
        )
        for name, named_query in queries.items()
    ]
    text.render_tag("p", *chips, css="chips")
    arguments = {p.name: query_params.get(f"_{p.name}", p.default) for p in query.parameters}
    for column, p in zip(st.columns(max(len(arguments), 5)), query.parameters, strict=False):
        with column:
            widgets.input_text(f"`${p.name}`", f"_{p.name}", p.default, help=p.description)
    text.position_notes()
    with text.catch_errors():
        with st.spinner("Running the query."):
            result = context.call(context.project.query, query_name, params=arguments or None)
        table.render_heading(query.question, query_name, result, "The query below made these rows.")
        _render_result(result, 260)
        if st.button("Open in the console"):
            values = query.bind_parameters(arguments, context.project.lexicon)
            st.session_state.pop("console", None)
            parameters = json.dumps(values, ensure_ascii=False) if values else None
            query_params.update(view="console", cypher=query.text, parameters=parameters)
            st.rerun()
    text.render_tag("pre", query.text)


def _render_console(context: PageContext) -> None:
    submitted = {name: query_params.get(name, value) for name, value in _CONSOLE_DEFAULTS.items()}
    left, right = st.columns([12, 8], gap="medium")
    with left:
        _render_editor(submitted)
    with right:
        text.render_tag("pre", _SCHEMA)
    with text.catch_errors():
        with st.spinner("Running the query."):
            result = context.call(
                context.project.query,
                cypher=submitted["cypher"],
                params=_parse_parameters(submitted["parameters"]),
                timeout=TIMEOUT,
                max_rows=MAX_ROWS,
            )
        table.render_heading(
            text.format_count(len(result.value), "row"), "result", result, _CONSOLE_METHOD
        )
        _render_result(result, 400)


@st.fragment
def _render_editor(submitted: dict[str, str]) -> None:
    """Render the console's inputs. Their draft is kept until the URL has another query."""
    if st.session_state.get("console", (None,))[0] != submitted:
        st.session_state["console"] = submitted, dict(submitted)
    _, draft = st.session_state["console"]

    def bind(name: str) -> dict[str, Any]:
        key = f"console-{name}"
        st.session_state[key] = draft[name]
        return {"key": key, "on_change": lambda: draft.update({name: st.session_state[key]})}

    height = min(130 + 20 * max(submitted["cypher"].count("\n") - 4, 0), 330)
    st.text_area("Cypher", height=height, label_visibility="collapsed", **bind("cypher"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Parameters, as JSON", placeholder='{"label": "fire"}', **bind("parameters"))
        if st.button("Run", type="primary"):
            query_params.update(**draft)
            st.rerun()


def _parse_parameters(source: str) -> dict[str, Any] | None:
    try:
        parameters = json.loads(source or "null")
    except (ValueError, RecursionError) as error:
        raise InputError(f"The parameters are not valid JSON: {error}.") from None
    if not isinstance(parameters, dict | None):
        raise InputError('The parameters must be a JSON object, such as {"label": "fire"}.')
    return parameters


def _render_result(result: TableResult, height: int) -> None:
    if result.value.empty:
        text.render_empty("No matches. IDs and labels must be exact; Explore shows a concept's ID.")
        return
    nodes, relationships = extract_graph_elements(result.value[: table.MAX_ROWS])
    if nodes:
        _render_graph(nodes, relationships)
    # Cypher allows two columns of one name.
    names = pd.Series(result.value.columns)
    unique_names = names + names.groupby(names).cumcount().map(lambda repeats: " " * repeats)
    table.render("result", result.value.set_axis(unique_names, axis="columns"), height=height)


def _render_graph(nodes: list[dict], relationships: list[dict]) -> None:
    nodes_by_id = {str(node["id"]): node for node in nodes[:_MAX_NODES]}
    links: dict[tuple[str, str], list[str]] = {}
    for link in relationships:
        ends = str(link["source"]), str(link["target"])
        if set(ends) <= nodes_by_id.keys():
            links.setdefault(ends, []).append(f"{link.get('language')} {link.get('forms', '')}")
    positions = figures.compute_layout(list(nodes_by_id), [(*ends, 1) for ends in links])
    max_count = max(map(len, links.values()), default=1)
    vertices = [_make_node(id, node) | positions[id] for id, node in nodes_by_id.items()]
    edges = [
        {"from": a, "to": b, "weight": (len(tooltip) - 1) / max_count, "tooltip": tooltip[:8]}
        for (a, b), tooltip in links.items()
    ]
    caption = f"The first {_MAX_NODES} nodes." if len(nodes) > _MAX_NODES else ""
    figures.render_network(
        "result", "result", vertices, edges, height=320, file="result", caption=caption
    )


def _make_node(id: str, node: dict) -> figures.Element:
    is_synset = node["node"] == "Synset"
    url = make_page_url("", concept=id) if is_synset else make_page_url("languages", language=id)
    label = str(node.get("label") or node.get("name") or id)
    group = 1 if is_synset else 2
    tooltip = [f"{name}: {value}" for name, value in node.items()]
    return {"id": id, "label": label, "group": group, "tooltip": tooltip, "href": url}
