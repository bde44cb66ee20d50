"""The read-only interface to a generation's lexicon."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain

import pandas as pd

from colexis.arguments import ensure_list
from colexis.cache import SingleFlightCache
from colexis.catalog import ConceptTable, LanguageTable, normalize_wordnet_language
from colexis.errors import InputError
from colexis.filters import DataFilter
from colexis.lexicon import lookup, resolution
from colexis.lexicon.aggregates import ORIGINAL_SOURCES, get_licence
from colexis.lexicon.build import load_concept_table
from colexis.lexicon.database import build_in_condition
from colexis.lexicon.dataset_storage import compute_digest, load_stored_datasets, read_merged_table
from colexis.lexicon.files import GraphFiles
from colexis.lexicon.resolution import Concept, resolve_dataset_name
from colexis.lexicon.tables import Tables
from colexis.lexicon.unions import UNION_SEPARATOR, split_union
from colexis.workspace import Generation

_MAX_CACHED_VIEWS = 16
_CREDIT_COLUMNS = ("name", "kind", "title", "licence", "citation", "url")
type _Ids = frozenset[str] | None
type _ViewKey = tuple[_Ids, _Ids, _Ids, bool]


class Lexicon(Tables):
    """The senses, varieties and edges of one generation. Immutable and thread-safe."""

    def __init__(
        self,
        generation: Generation,
        datasets: frozenset[str] | None = None,
        varieties: frozenset[str] | None = None,
        synsets: frozenset[str] | None = None,
        splits_homonyms: bool = False,
    ) -> None:
        super().__init__(generation, datasets, varieties, synsets, splits_homonyms)
        self._views = SingleFlightCache(_MAX_CACHED_VIEWS)
        self._derived = SingleFlightCache()
        self._variety_cache: dict[str, list[str]] = {}
        self._concept_cache: dict[str, Concept] = {}

    @cached_property
    def stamp(self) -> str:
        """A hash of the content and the active filters, for use as a cache key."""
        filters = [self._dataset_filter, self._variety_filter, self._synset_filter]
        if filters == [None, None, None] and not self._splits_homonyms:
            return self.generation.stamp
        sorted_filters = [None if values is None else sorted(values) for values in filters]
        return compute_digest(self.generation.stamp, sorted_filters, self._splits_homonyms)

    @property
    def files(self) -> GraphFiles:
        """The node and edge files of the whole generation, regardless of filters."""
        return GraphFiles.from_generation(self.generation)

    @cached_property
    def languages(self) -> LanguageTable:
        """The language catalog, including languages that have no words in this lexicon."""
        return LanguageTable(read_merged_table(self.generation.path, "languoids"))

    @cached_property
    def concepts(self) -> ConceptTable:
        """The concept table, with the project's overrides applied."""
        overrides = self.generation.manifest["overrides"]
        return load_concept_table(self.generation.path, {int(k): v for k, v in overrides.items()})

    @cached_property
    def varieties(self) -> pd.DataFrame:
        """One row per variety, with its Glottolog metadata and concept count."""
        return self.sql("SELECT * FROM varieties ORDER BY id")

    @cached_property
    def datasets(self) -> pd.DataFrame:
        """One row per dataset, with its attribution, variety count and sense count."""
        rows = [
            [
                get_licence(source) if column == "licence" else getattr(source.dataset, column)
                for column in _CREDIT_COLUMNS
            ]
            + [len(source.row_counts), sum(source.row_counts.values())]
            for name, source in load_stored_datasets(self.generation.path).items()
            if self._dataset_filter is None or name in self._dataset_filter
        ]
        return pd.DataFrame(rows, columns=[*_CREDIT_COLUMNS, "varieties", "senses"])

    def restrict(
        self,
        datasets: Iterable[str] | None = None,
        varieties: Iterable[str] | None = None,
        synsets: frozenset[str] | None = None,
    ) -> Lexicon:
        """Return a view of `datasets` (names), `varieties` and `synsets`. None adds no limit."""
        names = self.resolve_dataset_names(ensure_list(datasets or []))
        dataset_filter = frozenset(names) or self._dataset_filter
        variety_filter = self._variety_filter
        if varieties is not None:
            variety_filter = frozenset(varieties) & frozenset(self.varieties["id"])
        synset_filter = self._synset_filter if synsets is None else synsets
        return self._get_view(
            (dataset_filter, variety_filter, synset_filter, self._splits_homonyms)
        )

    def select_evidence(self, data_filter: DataFilter) -> Lexicon:
        """Return a view with the dataset and homonym filters of `data_filter` applied."""
        view = self._select_sources(data_filter.datasets, data_filter.exclude_datasets)
        if data_filter.exclude_homonyms and (view.datasets["kind"] == "dictionary").any():
            return self._get_view((*view._view_key[:3], True))
        return view

    @property
    def _view_key(self) -> _ViewKey:
        return (
            self._dataset_filter,
            self._variety_filter,
            self._synset_filter,
            self._splits_homonyms,
        )

    def _get_view(self, key: _ViewKey) -> Lexicon:
        if key == self._view_key:
            return self
        view = self._views.get_or_compute(key, lambda: Lexicon(self.generation, *key))
        view.languages, view.concepts = self.languages, self.concepts
        return view

    def _select_sources(self, included: Collection[str], excluded: Collection[str]) -> Lexicon:
        """Select as `_select_datasets` does, where a name may also be a source in an aggregate."""
        if not included and not excluded:
            return self
        varieties, stored_names = self.varieties, set(self.datasets["name"].str.lower())
        sources = varieties["source"].astype("str").str.lower()
        origins = sources.replace(ORIGINAL_SOURCES)
        # An excluded dataset's copy in an aggregate is excluded too.
        excluded_names = [name.lower() for name in excluded]
        is_selected = ~sources.isin(excluded_names) & ~origins.isin(excluded_names)
        source_names = {*sources.dropna(), *origins.dropna()} - stored_names
        dataset_names = [name for name in included if name.lower() not in source_names]
        if included_sources := {name.lower() for name in included} & source_names:
            whole = set(self.resolve_dataset_names(dataset_names))
            is_named = sources.isin(included_sources) | origins.isin(included_sources)
            is_selected &= is_named | ~varieties["datasets"].map(whole.isdisjoint)
            dataset_names += varieties["datasets"][is_named].explode().unique().tolist()
        excluded = [name for name in excluded if name.lower() not in source_names]
        view = self._select_datasets(dataset_names, excluded)
        return view if is_selected.all() else view.restrict(varieties=varieties["id"][is_selected])

    def _select_datasets(self, included: Iterable[str], excluded: Iterable[str]) -> Lexicon:
        """Return a view of the datasets `included` (all, if empty) that are not `excluded`."""
        if not (excluded_names := self.resolve_dataset_names(excluded)):
            return self.restrict(included)
        names = self.restrict(included).datasets.query("senses > 0")["name"]
        if not (remaining_names := set(names) - set(excluded_names)):
            raise InputError(f"`exclude_datasets={excluded_names}` leaves no dataset with words.")
        return self.restrict(remaining_names)

    def get_derived[T](self, compute: Callable[[Lexicon], T]) -> T:
        """Return `compute(self)`, cached. A result that references `self` creates a cycle."""
        return self._derived.get_or_compute(compute, lambda: compute(self))

    def resolve_dataset_names(self, names: Iterable[str]) -> list[str]:
        """Return the stored name of each dataset in `names`, matched case-insensitively."""
        return [resolve_dataset_name(name, self.datasets["name"].tolist()) for name in names]

    def resolve_varieties(self, language: str) -> list[str]:
        """Return the variety IDs of `language`, in look-up priority order."""
        if language not in self._variety_cache:
            variety_ids = resolution.resolve_varieties(language, self.varieties, self.languages)
            self._variety_cache[language] = variety_ids
        return list(self._variety_cache[language])

    def concept(self, text: str) -> Concept:
        """Resolve `text`, a synset ID, Concepticon gloss or label, to a concept."""
        if text not in self._concept_cache:
            self._concept_cache[text] = resolution.resolve_concept(text, self, self.concepts)
        return self._concept_cache[text]

    def get_labels(self, ids: Collection[str]) -> dict[str, str]:
        """Return the label of each synset, or union of synsets, in `ids`."""
        unions = {id: split_union(id) for id in ids if UNION_SEPARATOR in id}
        requested = [*ids, *chain.from_iterable(unions.values())]
        rows = self.query_arrow(
            "SELECT id, label FROM synsets SEMI JOIN requested USING (id)",
            requested=pd.DataFrame({"id": pd.array(requested, dtype="string")}),
        )
        labels = dict(zip(rows["id"].to_pylist(), rows["label"].to_pylist(), strict=True))
        for id, members in unions.items():
            if member_labels := [labels[member] for member in members if member in labels]:
                labels[id] = UNION_SEPARATOR.join(member_labels)
        return {id: label for id, label in labels.items() if id in ids} if unions else labels

    def lookup(self, forms: Sequence[str], language: str) -> pd.DataFrame:
        """Return one row per sense of each of `forms` in `language`. Unknown forms have no rows."""
        return lookup.lookup_senses(self, forms, self.resolve_varieties(language))

    def read_translations(self, language: str | None = None) -> pd.DataFrame:
        """Return the dictionaries' translations of the words of `language`, or of all languages.

        `language` is an ISO 639 code. The columns are those of `SCHEMAS["translations"]`.
        """
        return self.sql(
            "FROM translations WHERE $language IS NULL OR language = $language ORDER BY ALL",
            {"language": language and (normalize_wordnet_language(language) or language)},
        )

    def suggest_words(
        self, prefix: str, language: str | None = None, limit: int = 20
    ) -> pd.DataFrame:
        """Return up to `limit` words that start with `prefix`, in `language` or in any language."""
        varieties = self.resolve_varieties(language) if language else None
        return lookup.suggest_words(self, prefix, varieties, limit)

    def evidence(self, source: str, target: str) -> pd.DataFrame:
        """Return the varieties that colexify `source` and `target`, with forms and datasets.

        `source_values` has the cells as typed, before they were split and cleaned.
        """
        a, b = (build_in_condition("synset", split_union(id)) for id in (source, target))
        return self.sql(
            f"""WITH a AS (FROM attestations WHERE {a}), b AS (FROM attestations WHERE {b})
            SELECT language, name, counts_as, family, macroarea,
                   list_sort(list_distinct(flatten(list([a.form, b.form])))) AS forms,
                   list_sort(list_distinct(flatten(list([a.dataset, b.dataset])))) AS datasets,
                   list_sort(list_distinct(flatten(list(
                       [coalesce(a.value, a.form), coalesce(b.value, b.form)])))) AS source_values
            FROM a JOIN b USING (language, key) JOIN varieties ON id = language
            GROUP BY ALL ORDER BY family NULLS LAST, name, language"""
        )
