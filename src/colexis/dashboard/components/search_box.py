"""Search boxes that suggest concepts, words or languages as the user types."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from colexis.dashboard import query_params
from colexis.dashboard.components import bridge
from colexis.dashboard.components.text import format_count
from colexis.dashboard.context import PageContext
from colexis.errors import ColexisError
from colexis.lexicon import Lexicon, search
from colexis.lexicon.labels import PARTS_OF_SPEECH
from colexis.services.concepts import resolve_concept

#: A suggestion's label, category, description and URL.
type Option = tuple[str, str, str, str]
type Suggest = Callable[[str], list[Option]]

_MAX_QUERY_LENGTH = 200


@st.fragment
def render(
    key: str, label: str, value: str, hint: str, suggest: Suggest, clear_url: str = ""
) -> None:
    """Render a search box. Typing reruns only this fragment. `clear_url` resets the box."""
    query = str(st.session_state.get(f"search-{key}", {}).get("query") or "")[:_MAX_QUERY_LENGTH]
    try:
        options = suggest(query) if query else []
    except ColexisError:
        options = []
    data = {"label": label, "value": value, "placeholder": hint, "clearUrl": clear_url}
    state = {"query": query, "options": options}
    bridge.mount_component("search", f"search-{key}", data | state, on_query_change=lambda: None)


def _run_search[*Ts](
    context: PageContext, function: Callable[[Lexicon, *Ts], pd.DataFrame], *args: *Ts
) -> pd.DataFrame:
    lexicon = context.project.lexicon
    return context.get_or_compute((function, args), lambda: function(lexicon, *args))


def suggest_concepts(
    context: PageContext, make_url: Callable[[str], str], limit: int = 10
) -> Suggest:
    """Return a concept suggester. `make_url` receives a synset ID."""

    def suggest(query: str) -> list[Option]:
        rows = _run_search(context, search.search_concepts, query, limit)
        kinds, glosses = PARTS_OF_SPEECH, _get_concepticon_glosses(context)
        return [
            (
                row.label,
                f"{kinds.get(row.pos, 'concept')} · in {format_count(row.varieties, 'variety')}",
                " · ".join(filter(None, [glosses.get(row.synset), row.gloss])) or row.synset,
                make_url(row.synset),
            )
            for row in rows.itertuples()
        ]

    return suggest


def _get_concepticon_glosses(context: PageContext) -> dict[str, str]:
    concepts = context.project.lexicon.concepts.frame
    return context.get_or_compute(
        "glosses", lambda: concepts.set_index("synset")["gloss"].to_dict()
    )


def suggest_words(
    context: PageContext, make_url: Callable[[str, str], str], language: str = ""
) -> Suggest:
    """Return a word suggester for `language`, or all. `make_url` receives a form and a variety."""

    def suggest(query: str) -> list[Option]:
        rows = _run_search(context, search.search_words, query, language, 12)
        return [
            (row.form, row.name, ", ".join(row.meanings), make_url(row.form, row.language))
            for row in rows.itertuples()
        ]

    return suggest


def select_concept(context: PageContext, label: str, name: str, value: str) -> None:
    """Render a search box that sets the parameter `name` to a concept."""
    suggest = suggest_concepts(context, lambda id: query_params.make_view_url(**{name: id}))
    render(name, label, value, "A concept", suggest)


def describe_concept(context: PageContext, concept: str) -> dict[str, Any]:
    """Resolve `concept`, and return its synset, label, pos and gloss."""
    lexicon = context.project.lexicon
    if rows := search.describe_synsets(lexicon, [concept]):
        return rows[0]
    resolved = context.get_or_compute(
        ("concept", concept), lambda: resolve_concept(lexicon, concept)
    )
    # A concept without words in the project has only its Concepticon label, as has a union.
    fallback = {"synset": resolved.id, "label": resolved.label, "pos": "", "gloss": ""}
    return next(iter(search.describe_synsets(lexicon, [resolved.id])), fallback)


def select_language(
    context: PageContext,
    label: str,
    name: str,
    hint: str = "A name or a code",
    resets: str = "",
    all_varieties: bool = False,
) -> str:
    """Render a search box for the parameter `name`. Selecting removes the parameter `resets`.

    A suggestion is a language's largest variety, or with `all_varieties` the whole language.
    """

    def make_url(language: str | None) -> str:
        return query_params.make_view_url(**{name: language, resets: None})

    def make_option(row: Any) -> Option:
        size = format_count(row.concepts, "concept")
        variety_count = (context.project.lexicon.varieties["counts_as"] == row.counts_as).sum()
        if not all_varieties or variety_count == 1:
            return row.name, row.family, f"{row.language} · {size}", make_url(row.language)
        details = f"{row.counts_as} · {variety_count} varieties, such as {row.name} ({size})"
        return (
            get_language_name(context, row.counts_as),
            row.family,
            details,
            make_url(row.counts_as),
        )

    def suggest(query: str) -> list[Option]:
        rows = _run_search(context, search.search_languages, query, 10).fillna({"family": ""})
        return [make_option(row) for row in rows.itertuples()]

    value = query_params.get(name)
    render(name, label, get_language_name(context, value), hint, suggest, value and make_url(None))
    return value


def get_language_name(context: PageContext, language: str) -> str:
    """Return the name of the variety or language with ID `language`, or else `language`."""

    def read_names() -> dict[Any, str]:
        languages = context.project.context.language_index.languages.dropna(subset="name")
        variety_names = context.project.lexicon.varieties.set_index("id")["name"].to_dict()
        return variety_names | languages.set_index("language")["name"].to_dict()

    return language and context.get_or_compute("names", read_names).get(language, language)


def list_families(context: PageContext) -> list[str]:
    """Return every family of the project, by descending language count."""

    def count_families() -> list[str]:
        languages = context.project.lexicon.varieties.drop_duplicates("counts_as")
        return languages["family"].value_counts().index.tolist()

    return context.get_or_compute("families", count_families)
