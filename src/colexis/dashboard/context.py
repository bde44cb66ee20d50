"""The state that a page receives, and the result cache that all sessions share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from colexis.dashboard import jobs, messages
from colexis.errors import InputError
from colexis.filters import DataFilter, FilterOptions
from colexis.lexicon import search
from colexis.preview import Preview
from colexis.project import Project
from colexis.store.named_queries import get_query
from colexis.store.selection import FALLBACK_MESSAGE


class Result[T](NamedTuple):
    """The return value of a `Project` method, and the Python code that reproduces it."""

    value: T
    code: str


type TableResult = Result[pd.DataFrame]


@dataclass(frozen=True)
class PageContext:
    """The state of one run of a page. `cache_namespace` is added to every cache key."""

    shared_project: Project
    preview: Preview | None
    data_filter: DataFilter = field(default_factory=DataFilter)
    cache_namespace: str = ""

    @property
    def project(self) -> Project:
        """The session's private copy while it previews an upload, otherwise `shared_project`."""
        return self.preview.project if self.preview else self.shared_project

    @property
    def filter_options(self) -> FilterOptions:
        return self.data_filter.to_options()

    @property
    def jobs(self) -> jobs.JobRegistry:
        """The background jobs of `project`, which every session that sees `project` shares."""
        return jobs.get_project_jobs(self.project)

    @cached_property
    def version(self) -> str:
        """A string that changes with the project's data, store, and saved areas and domains."""
        workspace = self.project.workspace
        mtimes = [path.stat().st_mtime_ns for path in self.project.path.glob("typology/*.json")]
        generation = workspace.get_current_generation()
        return f"{generation.path} {workspace.get_setting('store')} {mtimes}"

    def get_or_compute[T](self, key: object, compute: Callable[[], T]) -> T:
        """Cache `compute()` under `repr(key)`. Sessions share the value, so do not mutate it.

        What `compute` logs is cached with the value, and added to the page's notes on every call.
        """
        value: T
        value, notes = _get_or_compute(f"{self.version} {self.cache_namespace} {key!r}", compute)
        messages.add_notes(notes)
        return value

    def call[**P, T](
        self, method: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Result[T]:
        """Call `method`, a bound method of `self.project`, through the cache."""
        keywords = [f"{name}={value!r}" for name, value in kwargs.items() if value is not None]
        code = f"project.{method.__name__}({', '.join([*map(repr, args), *keywords])})"
        return Result(self.get_or_compute(code, lambda: method(*args, **kwargs)), code)

    def get_cypher(self, query_name: str) -> str:
        """Return the text of a named query, or "" under a filter. The store is not contacted."""
        store_name = self.project.workspace.get_setting("store") or "embedded"
        return "" if self.filter_options else get_query(query_name, store_name).text

    def list_areas(self) -> list[str]:
        return self.call(self.project.areas).value["name"].tolist()

    def find_example_pair(self, a: str, b: str) -> tuple[str, str]:
        """Return the synsets of concepts `a` and `b` if colexified, otherwise of another pair."""
        lexicon = self.project.lexicon

        def find_pair() -> tuple[str, str]:
            preferred_pair = lexicon.concept(a).id, lexicon.concept(b).id
            if pair := search.find_example_pair(lexicon, [preferred_pair]):
                return pair
            raise InputError(
                "No word of this project has two meanings, so nothing is colexified yet. "
                "Add a longer wordlist on the Data page."
            )

        return self.get_or_compute(("example", a, b), find_pair)


@st.cache_resource(max_entries=400, show_spinner=False)
def _get_or_compute(key: str, _compute: Callable[[], Any]) -> tuple[Any, list[messages.Note]]:
    notes: list[messages.Note] = []
    try:
        with messages.collect_notes() as notes:
            value = _compute()
    finally:
        messages.add_notes(notes)
    # A fallback from Neo4j describes the server at this moment, not the value.
    return value, [note for note in notes if not note.message.startswith(FALLBACK_MESSAGE)]
