"""The networks of one domain in two areas or families."""

from itertools import count
from typing import Any

import streamlit as st

from colexis.arguments import ensure_list
from colexis.dashboard import query_params
from colexis.dashboard.components import figures, search_box, table, text, widgets
from colexis.dashboard.components.table import Column
from colexis.dashboard.components.text import format_count, make_link
from colexis.dashboard.context import PageContext
from colexis.dashboard.query_params import make_page_url
from colexis.filters import Relation, omit_concept_scope
from colexis.typology.analyses.networks import select_group_network, select_top_concepts

_NETWORKS_METHOD = (
    "A line joins two concepts that some language of the group colexifies, if they exceed chance "
    "in all the data chosen. Its width is the mean, "
    "over the group's families, of the share of languages that do so among those with words for "
    "both. Colours are Infomap communities, found in each group apart."
)
_AGREEMENT_METHOD = (
    "The adjusted Rand index of the two groups' communities: 1 if they are equal. Its null "
    "permutes the colexifications among the families that have words for each pair. A small "
    "p-value says that the groups differ more than their coverage explains."
)
_CAPTION = "Width is the share of families, and colour the community. Click a line for its map."
_AGREEMENT_COLUMNS = ("ari", "null_mean", "null_low", "null_high")
MUTED_RATE = 0.03


def _get_network_options(context: PageContext) -> dict[str, Any]:
    """Return the keyword arguments of `Project.domain` and `Project.domain_agreement`."""
    options: dict[str, Any] = {**omit_concept_scope(context.filter_options)}
    if query_params.get("include_chance") == "True":
        options["include_chance"] = True
    return options


def make_pair_edge(row: Any, relation: Relation, area: str | None = None) -> figures.Element:
    return {
        "from": row.source,
        "to": row.target,
        "weight": row.family_rate**0.7,
        "muted": row.family_rate < MUTED_RATE,
        "href": make_page_url("map", a=row.source, b=row.target, area=area),
        "tooltip": [
            f"{row.source_label} {table.RELATION_SIGNS[relation]} {row.target_label}",
            f"{row.colexifying:,} of {format_count(row.languages, 'language')}, "
            f"{row.colexifying_families} of {format_count(row.families, 'family')}",
        ],
    }


def make_concept_node(id: str, label: str, **attributes: Any) -> figures.Element:
    return {"id": id, "label": label, "href": make_page_url("", concept=id), **attributes}


def render_comparison(context: PageContext, domain: str | list[str]) -> None:
    project, options = context.project, _get_network_options(context)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        widgets.input_flag(figures.CHANCE_LABEL, "include_chance", width="stretch")
        st.caption("Concepts drawn", width="content")
        max_nodes = widgets.input_number(
            "Concepts drawn", "drawn", 24, 4, 120, step=4, width=140, label_visibility="collapsed"
        )
    with st.spinner("Gathering the domain's words."):
        world = context.call(project.domain, domain, ["world"], **options)
    if world.value.empty:
        example = make_page_url("domains", concepts=context.find_example_pair("TREE", "WOOD"))
        reason = "No two of these concepts share a word in the data chosen"
        reason += "." if "include_chance" in options else ", beyond what chance explains."
        text.render_empty(reason, make_link("Start a set from a colexified pair", example))
        return

    def compute_layout() -> dict[str, figures.Element]:
        labels = select_top_concepts(world.value, max_nodes)
        edges = select_group_network(world.value, labels)[1].query(f"family_rate >= {MUTED_RATE}")
        links = [(a, b, 1.0) for a, b in zip(edges["source"], edges["target"], strict=True)]
        positions = figures.compute_layout(list(labels), links)
        return {id: make_concept_node(id, label, **positions[id]) for id, label in labels.items()}

    def list_groups() -> list[str]:
        languages = project.select_sample(context.data_filter).hierarchy.languages
        macroareas = languages["macroarea"].value_counts().index
        families = [f"family:{family}" for family in search_box.list_families(context)]
        return list(dict.fromkeys([*macroareas, *context.list_areas(), "world", *families]))

    nodes = context.get_or_compute((world.code, max_nodes), compute_layout)
    menu, groups = context.get_or_compute(("groups", context.data_filter), list_groups), []
    colour_by_first_member: dict[str, int] = {}
    for side, default, column in zip(
        ("left", "right"), menu, st.columns(2, gap="medium"), strict=False
    ):
        with column:
            groups.append(
                _render_group(
                    context, domain, side, menu, default, nodes, colour_by_first_member, max_nodes
                )
            )
    text.position_notes()
    _render_pairs(context, domain, list(dict.fromkeys(groups)))


def _render_group(
    context: PageContext,
    domain: str | list[str],
    side: str,
    menu: list[str],
    default: str,
    nodes: dict[str, figures.Element],
    colour_by_first_member: dict[str, int],
    max_nodes: int,
) -> str:
    """Render the menu of groups for `side` and the network of its choice, and return that."""
    project, options = context.project, _get_network_options(context)
    toolbar = st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False)
    with toolbar:
        label = f"Area or family, {side}"
        group = widgets.select_one(
            label, side, menu, default, format_func=_format_group, label_visibility="collapsed"
        )
    filters = omit_concept_scope(context.filter_options)
    coverage = context.call(project.domain_coverage, domain, [group], **filters).value.iloc[0]
    if not coverage["attesting"]:
        reason = f"No language of {_format_group(group)} has words for these pairs."
        if not coverage["languages"]:
            reason = f"The data chosen has no language of {_format_group(group)}."
        text.render_empty(reason)
        return group
    with toolbar:
        figures.render_downloads(
            context,
            f"domain-{side}",
            "domain",
            ensure_list(domain),
            area=group,
            limit=max_nodes,
            include_chance="include_chance" in options,
        )
    result, relation = (
        context.call(project.domain, domain, [group], **options),
        context.data_filter.relation,
    )

    def build_network() -> tuple[list[list[str]], list[figures.Element]]:
        labels = {id: node["label"] for id, node in nodes.items()}
        members, rows = select_group_network(result.value, labels)
        communities = members.query("community > 0").groupby("community")["synset"].agg(list)
        return communities.tolist(), [
            make_pair_edge(row, relation, group) for row in rows.itertuples()
        ]

    communities, edges = context.get_or_compute(
        (result.code, max_nodes, context.data_filter), build_network
    )
    colours = assign_colours(communities, colour_by_first_member)
    caption = _CAPTION if edges else "None has a link among the concepts drawn."
    figures.render_network(
        side,
        group,
        [node | {"group": colours.get(id, 0)} for id, node in nodes.items()],
        edges,
        height=430,
        caption=f"{format_count(coverage['attesting'], 'language')} with data. {caption}",
        isDirected=relation == "affix",
    )
    return group


def assign_colours(
    communities: list[list[str]], colour_by_first_member: dict[str, int]
) -> dict[str, int]:
    """Return a colour index for each member of `communities`, a different one per community.

    A community takes the index in `colour_by_first_member` that another figure recorded for it.
    """
    taken = {colour_by_first_member.get(members[0]) for members in communities}
    unused = (index for index in count(1) if index not in taken)
    for members in communities:
        if members[0] not in colour_by_first_member:
            colour_by_first_member[members[0]] = next(unused)
    return {id: colour_by_first_member[members[0]] for members in communities for id in members}


def _render_pairs(context: PageContext, domain: str | list[str], groups: list[str]) -> None:
    project, options = context.project, _get_network_options(context)
    result = context.call(project.domain, domain, groups, **options)
    table.render_heading("The pairs of both groups", "domain", result, _NETWORKS_METHOD)
    columns = [
        Column("group"),
        table.FAMILY_COLUMN,
        table.LANGUAGE_COLUMN,
        table.FAMILY_RATE_COLUMN,
    ]
    rows = result.value.sort_values("colexifying_families", ascending=False)
    table.render_pairs("domain", rows, columns, relation=context.data_filter.relation, area="group")
    label = "Test whether their communities differ"
    if result.value["group"].nunique() == 2 and widgets.input_flag(label, "test"):
        with st.spinner("Shuffling."):
            result = context.call(project.domain_agreement, domain, groups, **options)
        table.render_heading("Agreement of the communities", "agreement", result, _AGREEMENT_METHOD)
        columns = [Column(name, kind="decimal") for name in _AGREEMENT_COLUMNS]
        columns = [Column("concepts", kind="count"), *columns, Column("p_value", "p", "p")]
        table.render("agreement", result.value, columns)


def _format_group(group: str) -> str:
    return f"{group.removeprefix('family:')} (family)" if group.startswith("family:") else group
