"""Escaped HTML. Streamlit parses most strings as Markdown, so user data is rendered here."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from colexis.dashboard import messages, query_params
from colexis.dashboard.query_params import make_view_url
from colexis.errors import ColexisError

_MAX_VISIBLE_NOTES = 3


@dataclass
class _NoteArea:
    """The container of a page's notes, and the labels of its controls by Python parameter."""

    container: DeltaGenerator
    control_labels: dict[str, str] = field(default_factory=dict)


_note_area: ContextVar[_NoteArea | None] = ContextVar("note_area", default=None)


class Html(str):
    """Markup from `make_tag`. Any other string is escaped."""


def make_tag(name: str, /, *children: object, css: str = "", **attributes: str) -> Html:
    """Return a `name` element with classes `css`, escaping `children` that are not `Html`."""
    all_attributes = {"class": css, **attributes}
    opening = "".join(f' {key}="{escape(value)}"' for key, value in all_attributes.items() if value)
    inner = "".join(c if isinstance(c, Html) else escape(str(c)) for c in children)
    return Html(f"<{name}{opening}>{inner}</{name}>")


def render(*elements: Html) -> None:
    st.html(make_tag("div", *elements, css="colexis"))


def render_tag(name: str, /, *children: object, **attributes: str) -> None:
    render(make_tag(name, *children, **attributes))


def make_link(label: object, href: str, css: str = "") -> Html:
    return make_tag("a", label, css=css, href=href)


def make_word(form: object) -> Html:
    """Isolate the text direction of `form` from the surrounding sentence."""
    return make_tag("bdi", form)


def make_pair(first: str, second: str, sign: str = "=") -> Html:
    return make_tag("span", make_word(first), make_tag("span", sign, css="sign"), make_word(second))


def make_count(number: int, noun: str) -> Html:
    """Return `number` in bold, followed by the singular or plural of `noun`."""
    digits, _, unit = format_count(number, noun).partition(" ")
    return make_tag("span", make_tag("b", digits), unit)


def render_note(*content: object) -> None:
    render(make_tag("p", *content, css="muted"))


def format_count(number: int, noun: str) -> str:
    """Return `1 family` or `1,200 families`."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def format_coverage(language_count: int, family_count: int) -> str:
    return f"{format_count(language_count, 'language')} in {format_count(family_count, 'family')}"


def truncate(string: str, max_length: int) -> str:
    return string if len(string) <= max_length else f"{string[: max_length - 1].rstrip()}…"


def format_p_value(value: float) -> str:
    return f"{value:.2g}" if value >= 1e-4 else f"{value:.1e}"


def render_title(heading: Html | str, *subtitle: object) -> None:
    render(make_tag("header", make_tag("h1", heading), make_tag("p", *subtitle)))
    position_notes()


def render_tabs(name: str, titles: Mapping[str, str]) -> str:
    """Render tabs, and return the key of `titles` in the parameter `name`, or the first key."""
    selected = query_params.get(name) if query_params.get(name) in titles else next(iter(titles))
    links = [
        make_link(label, make_view_url(**{name: key}), "selected" if key == selected else "")
        for key, label in titles.items()
    ]
    render(make_tag("nav", *links, css="tabs"))
    return selected


def render_notice(*content: object, warning: bool = False) -> None:
    render(make_tag("p", *content, css="notice warning" if warning else "notice", role="status"))


@contextmanager
def catch_errors() -> Iterator[None]:
    """Render a `ColexisError` raised in the block as a warning, and continue with the page."""
    try:
        yield
    except ColexisError as error:
        render_error(str(error))


def render_error(message: str) -> None:
    render_notice(reword_message(message), warning=True)


@contextmanager
def show_notes() -> Iterator[None]:
    """Render what the library logs in the block: here, or where `position_notes` last was."""
    area = _NoteArea(st.container())
    token = _note_area.set(area)
    try:
        with messages.collect_notes() as notes:
            yield
        with area.container:
            render_notes(notes)
    except ColexisError as error:
        # The caller renders the error once this page's `control_labels` are gone.
        raise ColexisError(reword_message(str(error))) from error
    finally:
        _note_area.reset(token)


def position_notes() -> None:
    """Move the page's notes to the current position."""
    if area := _note_area.get():
        area.container = st.container()


def register_controls(**labels: str) -> None:
    """Make messages name the page's controls, whose `labels` are keyed by Python parameter."""
    if area := _note_area.get():
        area.control_labels |= labels


def reword_message(message: str) -> str:
    """Return the library's `message` in terms of this page's controls."""
    area = _note_area.get()
    return messages.reword_message(message, area.control_labels if area else {})


def render_notes(notes: Iterable[messages.Note]) -> None:
    """Render `notes`, warnings first. The end of a long list is collapsed."""
    warnings: list[Html] = []
    remarks: list[Html] = []
    for message, is_warning in notes:
        css = "notice warning" if is_warning else "muted"
        tag = make_tag("p", reword_message(message), css=css, role="note")
        (warnings if is_warning else remarks).append(tag)
    for tags, noun in (warnings, "more warning"), (remarks, "more note"):
        if len(hidden := tags[_MAX_VISIBLE_NOTES:]) > 1:
            summary = make_tag("summary", format_count(len(hidden), noun), css="muted")
            tags[_MAX_VISIBLE_NOTES:] = [make_tag("details", summary, *hidden)]
    if warnings or remarks:
        render_tag("div", *warnings, *remarks, css="notes")


def render_empty(reason: str, *suggestions: Html) -> None:
    """Render the `reason` for an empty result, with `suggestions` as links."""
    if any(map(query_params.get_all, query_params.FILTER_PARAMETERS)):
        suggestions += (make_link("Clear the filters", query_params.make_unfiltered_url()),)
    links = make_tag("p", *suggestions, css="suggestions")
    render_tag("div", make_tag("p", reword_message(reason)), links, css="empty", role="status")
