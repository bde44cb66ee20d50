"""The open parts of a project, each reopened when a build replaces the generation behind it."""

import os
import weakref
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from colexis.build.migration import migrate_project
from colexis.errors import InputError
from colexis.filters import DataFilter, EvidenceOptions, FilterOptions
from colexis.geography.areas import load_bundled_areas, match_name, verify_same_spelling
from colexis.lexicon import Lexicon
from colexis.store.graph import GraphStore
from colexis.store.selection import StoreSelector
from colexis.typology.comparable import select_concepts
from colexis.typology.relations import apply_relation
from colexis.workspace import Workspace, read_json, write_json

if TYPE_CHECKING:
    from colexis.embed.registry import ModelRegistry
    from colexis.typology.language_index import LanguageIndex
    from colexis.typology.sampling import LanguageSample


class ProjectContext:
    """The workspace in `path`, with its current lexicon, stores, language index and models."""

    def __init__(self, path: Path) -> None:
        self.workspace = Workspace(path, migrate_project)
        self.release()
        _CONTEXTS.add(self)

    def release(self) -> None:
        """Drop the open parts, so that a build can delete the generation that they lease."""
        self._lexicon: Lexicon | None = None
        self._stores: StoreSelector | None = None
        self._language_index: LanguageIndex | None = None

    def close_stores(self) -> None:
        """Drop the open stores, so that the next read uses the current NEO4J_* variables."""
        self._stores = None

    @property
    def lexicon(self) -> Lexicon:
        generation, lexicon = self.workspace.get_current_generation(), self._lexicon
        if lexicon is None or lexicon.generation is not generation:
            lexicon = self._lexicon = Lexicon(generation)
        return lexicon

    @property
    def stores(self) -> StoreSelector:
        lexicon, stores = self.lexicon, self._stores
        if stores is None or stores.lexicon is not lexicon:
            stores = self._stores = StoreSelector(lexicon, self.workspace.id)
        return stores

    @property
    def graph(self) -> GraphStore:
        return self.stores.select_store(self.workspace.get_setting("store"))

    @property
    def language_index(self) -> LanguageIndex:
        from colexis.typology.language_index import LanguageIndex

        lexicon, index = self.lexicon, self._language_index
        named_areas = load_bundled_areas() | self.read_definitions("areas")
        if index is None or index.lexicon is not lexicon or index.named_areas != named_areas:
            index = self._language_index = LanguageIndex(lexicon, named_areas)
        return index

    @cached_property
    def models(self) -> ModelRegistry:
        from colexis.embed.registry import ModelRegistry

        return ModelRegistry(
            self.workspace, lambda: self.lexicon, lambda: self.graph.export_edges()
        )

    def read_graph(self, read: Callable[[GraphStore], Any]) -> Any:
        """Call `read` on the project's store, or on the embedded one if Neo4j fails meanwhile."""
        return self.stores.run_with_fallback(self.workspace.get_setting("store"), read)

    def select_sample(self, filters: EvidenceOptions) -> LanguageSample:
        """Return the languages that `filters` select."""
        return self.language_index.select_sample(DataFilter.from_options(**filters))

    def select_variety_ids(self, data_filter: DataFilter) -> list[str] | None:
        """Return the ids of the varieties in `data_filter.within`, or None if it names no area."""
        return self.language_index.select_variety_ids(data_filter) if data_filter.within else None

    def restrict_lexicon(self, filters: FilterOptions) -> Lexicon:
        """Return the part of the lexicon that `filters` select, by default with all concepts.

        Partial colexifications are by default among the comparable concepts.
        """
        data_filter = DataFilter.from_options(**filters)
        variety_ids = self.select_variety_ids(data_filter)
        lexicon = self.lexicon.select_evidence(data_filter)
        synsets = select_concepts(lexicon, data_filter.concepts or "all")
        lexicon = lexicon.restrict(varieties=variety_ids, synsets=synsets)
        return apply_relation(self.lexicon, lexicon, data_filter.relation, data_filter.concepts)

    def read_definitions(self, kind: str) -> dict[str, Any]:
        """Return the saved definitions of `kind`, "areas" or "domains", by name."""
        path = self._get_definitions_path(kind)
        return read_json(path, f"Repair it, or delete it and its {kind}.") if path.exists() else {}

    def write_definition(self, kind: str, name: str, definition: Any) -> None:
        """Save `definition` under `name`, or delete `name` if `definition` is None."""
        with self.workspace.lock(kind):
            definitions = self.read_definitions(kind)
            saved_name = match_name(name, definitions)
            if definition is not None:
                verify_same_spelling(name, saved_name)
                definitions[saved_name or name] = definition
            elif saved_name:
                del definitions[saved_name]
            else:
                saved_names = ", ".join(definitions) or "none"
                raise InputError(f"{name!r} is not among the saved {kind} ({saved_names}).")
            write_json(self._get_definitions_path(kind), definitions)

    def _get_definitions_path(self, kind: str) -> Path:
        return self.workspace.get_directory("typology") / f"{kind}.json"


_CONTEXTS: weakref.WeakSet[ProjectContext] = weakref.WeakSet()
#: What a forked process inherited. Its destructors would wait for threads that only the parent has.
_INHERITED_STATE: list[dict[str, Any]] = []


def _reopen_after_fork() -> None:
    for context in list(_CONTEXTS):
        _INHERITED_STATE.append(vars(context).copy())
        path = context.workspace.path
        vars(context).clear()
        ProjectContext.__init__(context, path)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reopen_after_fork)
