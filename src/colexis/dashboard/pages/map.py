"""Map: each language's state for a concept pair, or its pattern for more concepts."""

import streamlit as st

from colexis.dashboard import query_params
from colexis.dashboard.components import areal_method, definitions, search_box, table, text, widgets
from colexis.dashboard.components.text import make_link
from colexis.dashboard.context import PageContext
from colexis.dashboard.pages import map_figures, map_tables
from colexis.dashboard.pages.map_selection import MapSelection, format_area
from colexis.dashboard.query_params import make_view_url
from colexis.geography.areas import is_area_expression


def render_page(context: PageContext) -> None:
    text.register_controls(method="Test")
    selection = _render_controls(context)
    _render_title(context, selection)
    left, right = st.columns([13, 7], gap="medium")
    with left:
        layer = map_figures.render_map(context, selection)
    with right:
        if text.render_tabs("side", {"test": "Areal test", "tree": "Family tree"}) == "tree":
            map_figures.render_tree(context, selection)
        elif selection.is_pair:
            map_tables.render_pair_test(context, selection)
        else:
            map_tables.render_pattern_test(context, selection)
    text.position_notes()
    if selection.is_pair:
        map_tables.render_pair_tables(context, selection, layer)
    else:
        map_tables.render_pattern_tables(context, selection)


def _render_controls(context: PageContext) -> MapSelection:
    names = [query_params.get("a"), query_params.get("b")]
    if not all(names):
        example = context.find_example_pair("FIRE", "TREE")
        names = [names[0] or example[0], names[1] or example[1]]
    extra_names = query_params.get_all("also")
    concepts = [search_box.describe_concept(context, name) for name in [*names, *extra_names]]
    cells = st.columns([2.2, 2.2, 2.2, 2.8, 2.6, 1.7], vertical_alignment="bottom")
    with cells[0]:
        search_box.select_concept(context, "Concept", "a", concepts[0]["label"])
    with cells[1]:
        search_box.select_concept(context, "and concept", "b", concepts[1]["label"])
    with cells[2]:
        suggest = search_box.suggest_concepts(
            context, lambda id: make_view_url(also=[*extra_names, id], hide=None)
        )
        search_box.render("also", "Add a concept", "", "For patterns", suggest)
    with cells[3]:
        areas = [*context.list_areas(), *(f"family:{f}" for f in search_box.list_families(context))]
        hint = "Choose or lasso one"
        area = widgets.select_one(
            "Area or family to test", "area", areas, format_func=format_area, placeholder=hint
        )
    with cells[4]:
        test_options = areal_method.select_method()
    with cells[5]:
        if saved_name := definitions.render_save_form(
            context,
            "area",
            context.list_areas(),
            lambda project, name: project.save_area(name, area),
            disabled=not is_area_expression(area),
        ):
            query_params.update(area=saved_name)
            st.rerun()
    return MapSelection(concepts, area, test_options)


def _render_title(context: PageContext, selection: MapSelection) -> None:
    relation = context.data_filter.relation
    if selection.is_pair:
        glosses = [
            f"{concept['label']}: {text.truncate(concept['gloss'], 60)}"
            for concept in selection.concepts
            if concept["gloss"]
        ]
        a, b = selection.labels
        subtitle: list[str] = [" · ".join(glosses)]
        if relation == "affix":
            url = make_view_url(a=selection.ids[1], b=selection.ids[0])
            subtitle = [f"The word for {a} is inside that for {b}. ", make_link("Reverse", url)]
        text.render_title(text.make_pair(a, b, table.RELATION_SIGNS[relation]), *subtitle)
        return
    chips = []
    for index, label in enumerate(selection.labels):
        first, second, *others = selection.ids[:index] + selection.ids[index + 1 :]
        chips.append(
            make_link(f"{label} ×", make_view_url(a=first, b=second, also=others, hide=None))
        )
    text.render_title("Patterns", text.make_tag("span", *chips, css="chips"))
