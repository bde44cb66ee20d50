"""Domains: choose, save, edit or delete a set of concepts, and see its networks."""

import streamlit as st

from colexis.dashboard import query_params
from colexis.dashboard.components import definitions, figures, search_box, text, widgets
from colexis.dashboard.components.text import make_link
from colexis.dashboard.context import PageContext
from colexis.dashboard.pages.domain_map import render_semantic_map
from colexis.dashboard.pages.domain_networks import render_comparison
from colexis.dashboard.query_params import make_view_url
from colexis.project import Project


def render_page(context: PageContext) -> None:
    text.register_controls(include_chance=figures.CHANCE_LABEL, min_families="Min. families")
    domain = _render_controls(context)
    if not isinstance(domain, str) and len(domain) < 2:
        text.render_empty("Add a second concept to see a network.")
    elif text.render_tabs("view", {"networks": "Side by side", "map": "Semantic map"}) == "map":
        render_semantic_map(context, domain)
    else:
        render_comparison(context, domain)


def _render_controls(context: PageContext) -> str | list[str]:
    """Render the choice and the editing of a domain, and return its name or its concepts."""
    concepts, domains = (
        query_params.get_all("concepts"),
        context.call(context.project.domains).value,
    )
    cells = st.columns([3, 3, 1.5, 1.5], vertical_alignment="bottom")
    with cells[0]:
        name = widgets.select_one(
            "Domain", "domain", domains["name"], "The body", disabled=bool(concepts)
        )
    saved = domains[(domains["origin"] == "saved") & (domains["name"] == name)]
    members = concepts or next(iter(saved["synsets"]), [])
    with cells[1]:
        suggest = search_box.suggest_concepts(
            context, lambda id: make_view_url(concepts=[*members, id])
        )
        label = "Add to this set" if members else "Or make your own set"
        search_box.render("member", label, "", "Add a concept: see, hear, know …", suggest)
    with cells[2]:
        if saved_name := definitions.render_save_form(
            context,
            "set",
            domains["name"],
            lambda project, name: project.save_domain(name, concepts),
            default_name=name if len(saved) else "",
            disabled=len(concepts) < 2,
        ):
            query_params.update(domain=saved_name, concepts=None)
            st.rerun()
    with cells[3]:
        if len(saved) and definitions.render_delete_form(
            context, "set", name, Project.delete_domain
        ):
            query_params.update(domain=None, concepts=None)
            st.rerun()
    title = name if not concepts else f"{name} (edited)" if len(saved) else "Your set"
    text.render_title(
        text.make_word(title), "How do languages divide these meanings among their words?"
    )
    if members:
        labels = context.get_or_compute(
            ("labels", members),
            lambda: [search_box.describe_concept(context, member)["label"] for member in members],
        )
        chips = [
            make_link(f"{label} ×", make_view_url(concepts=[m for m in members if m != member]))
            for member, label in zip(members, labels, strict=True)
        ]
        chips += [make_link("Discard changes", make_view_url(concepts=None), "selected")] * bool(
            concepts
        )
        text.render_tag("p", *chips, css="chips")
    return concepts or name
