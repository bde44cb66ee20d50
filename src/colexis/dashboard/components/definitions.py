"""Forms that save and delete an area or a set of concepts. Neither loses one unconfirmed."""

from collections.abc import Callable, Iterable

import streamlit as st

from colexis.dashboard.components import text
from colexis.dashboard.context import PageContext
from colexis.geography.areas import match_name
from colexis.project import Project


def render_save_form(
    context: PageContext,
    noun: str,
    existing_names: Iterable[str],
    save: Callable[[Project, str], object],
    *,
    default_name: str = "",
    disabled: bool = False,
) -> str:
    """Render a form that calls `save` with a name. Return that name once saved, otherwise ""."""
    conflict_key = f"conflict-{noun}"
    # A new key closes the popover after a save.
    save_count = st.session_state.get("save-count", 0)
    popover_key = f"save-{noun}-{save_count}"
    with st.popover(f"Save {noun}", disabled=disabled, width="stretch", key=popover_key):
        with st.form(f"save-{noun}", border=False):
            name = st.text_input("Name", default_name, max_chars=80).strip()
            text.render_note("Everyone who uses this project will see it.")
            is_submitted = st.form_submit_button("Save", type="primary")
            existing_name = match_name(name, existing_names)
            if is_submitted:
                st.session_state[conflict_key] = existing_name
            if existing_name and existing_name == st.session_state.get(conflict_key):
                message = f"{existing_name} exists already. Choose another name, or replace it."
                text.render_notice(message, warning=True)
                name, is_submitted = existing_name, st.form_submit_button("Replace it")
            elif existing_name:
                is_submitted = False
        if is_submitted:
            with text.catch_errors():
                for project in {context.shared_project, context.project}:
                    save(project, name)
                st.session_state[conflict_key] = None
                st.session_state["save-count"] = save_count + 1
                return " ".join(name.split())
    return ""


def render_delete_form(
    context: PageContext, noun: str, name: str, delete: Callable[[Project, str], object]
) -> bool:
    """Render a button that calls `delete` after confirmation, and return whether it did."""
    with st.popover(f"Delete {noun}", width="stretch", key=f"delete-{noun}-{context.version}"):
        text.render_note(f"This deletes {name} for everyone who uses this project.")
        if st.button("Delete it", type="primary"):
            with text.catch_errors():
                for project in {context.shared_project, context.project}:
                    delete(project, name)
                return True
    return False
