"""Views of a lexicon in which partial colexifications take the place of full ones."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from colexis.filters import ConceptScope, Relation
from colexis.lexicon import Lexicon
from colexis.lexicon.dataset_storage import compute_digest
from colexis.lexicon.edges.match_storage import MatchFiles
from colexis.lexicon.edges.partial import build_marked_form_sql
from colexis.lexicon.unions import expand_unions, split_union
from colexis.typology.comparable import select_concepts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MARKED_FORMS_SQL = f"[{build_marked_form_sql('source')}, {build_marked_form_sql('target')}]"


def apply_relation(
    unfiltered: Lexicon,
    lexicon: Lexicon,
    relation: Relation,
    scope: ConceptScope | None = None,
    named_concepts: Iterable[str] = (),
) -> Lexicon:
    """Return `lexicon`, a view of `unfiltered`, with the edges of `relation`.

    Partial edges join the concepts of `scope` and `named_concepts`.
    """
    if relation == "full":
        return lexicon
    synsets = select_concepts(lexicon, scope)
    if synsets is None:
        rows = lexicon.query_arrow("SELECT DISTINCT synset FROM attestations")
        synsets = frozenset(rows["synset"].to_pylist())
    return PartialLexicon(unfiltered, lexicon, relation, [*synsets, *named_concepts])


def get_relation(lexicon: Lexicon) -> Relation:
    """Return the relation of the edges of `lexicon`."""
    return lexicon.relation if isinstance(lexicon, PartialLexicon) else "full"


class PartialLexicon(Lexicon):
    """`lexicon`, a view of `unfiltered`, whose edges are those of `relation` among `concept_ids`.

    An affix edge leads from the concept of the contained word. Other edges lead from the lower ID.
    """

    def __init__(
        self, unfiltered: Lexicon, lexicon: Lexicon, relation: Relation, concept_ids: Iterable[str]
    ) -> None:
        synsets = frozenset(synset for id in concept_ids for synset in split_union(id))
        super().__init__(lexicon.generation, *lexicon._view_key)
        self.languages, self.concepts = lexicon.languages, lexicon.concepts
        self.relation, self._synsets = relation, synsets
        self._unfiltered, self._full_lexicon = unfiltered, lexicon
        statement = "CREATE TABLE matched_synsets AS SELECT unnest($ids::TEXT[]) AS id"
        self._database.execute(statement, {"ids": list(synsets)})

    @cached_property
    def stamp(self) -> str:
        """A hash of the content, the filters and the relation."""
        return compute_digest(self._full_lexicon.stamp, self.relation, sorted(self._synsets))

    @cached_property
    def _match_files(self) -> MatchFiles:
        unfiltered = self._unfiltered
        return MatchFiles(
            unfiltered,
            self._full_lexicon,
            "overlap" if self.relation == "overlap" else "affix",
            self._synsets,
            lambda: select_concepts(unfiltered, None),
        )

    def restrict(self, *args: Any, **kwargs: Any) -> Lexicon:
        """Return the view that `Lexicon.restrict` does, with this relation."""
        lexicon = self._full_lexicon.restrict(*args, **kwargs)
        if lexicon is self._full_lexicon:
            return self
        return PartialLexicon(self._unfiltered, lexicon, self.relation, self._synsets)

    def build_matches_query(self) -> str:
        """Return SQL for this view's partial matches, with the columns of `MATCH_SCHEMA`."""
        conditions = [self._build_variety_condition("language")]
        for side in ("source", "target"):
            conditions.append(f"{side} IN (FROM matched_synsets)")
            if self._dataset_filter is not None:
                conditions.append(f"list_contains({self._datasets_sql}, {side}_dataset)")
        return f"FROM {self._match_files.scan} WHERE {' AND '.join(conditions)}"

    def query_concept_matches(
        self, concept_ids: Sequence[str], sql: str, **frames: Any
    ) -> pa.Table:
        """Run `sql` on `matches`, whose `first` and `second` are indices in `concept_ids`.

        The column `forms` has both words, with the shared part in square brackets. If the relation
        is undirected, each match appears in both orders.
        """
        orders = [("a", "b")] if self.relation == "affix" else [("a", "b"), ("b", "a")]
        lengths = {"a": "source_length", "b": "target_length"}
        selects = (
            f"""SELECT {first}.concept AS first, {second}.concept AS second, m.*,
                   {lengths[first]} AS first_length, {lengths[second]} AS second_length,
                   {_MARKED_FORMS_SQL} AS forms
            FROM ({self.build_matches_query()}) m
            JOIN concept_members a ON a.synset = source JOIN concept_members b ON b.synset = target
            WHERE a.concept <> b.concept"""
            for first, second in orders
        )
        return self.query_arrow(
            f"WITH matches AS NOT MATERIALIZED ({' UNION ALL '.join(selects)}) {sql}",
            concept_members=expand_unions(concept_ids),
            **frames,
        )

    def count_matches(
        self, concept_ids: Sequence[str], first: np.ndarray, second: np.ndarray, members: pa.Table
    ) -> csr_array:
        """Return the pairs × `members` counts of partial matches. Pairs index `concept_ids`."""
        from scipy.sparse import csr_array

        rows = self.query_concept_matches(
            concept_ids,
            """SELECT pair, variety
            FROM matches JOIN pairs USING (first, second) JOIN members USING (language)""",
            pairs=pa.table({"pair": np.arange(len(first)), "first": first, "second": second}),
            members=members,
        )
        cells = tuple(column.to_numpy().astype(np.int32) for column in rows.columns)
        return csr_array((np.ones(len(rows), np.float32), cells), shape=(len(first), len(members)))

    def evidence(self, source: str, target: str) -> pd.DataFrame:
        """Return the varieties that link `source` and `target`, with marked forms and datasets."""
        links = self.query_concept_matches(
            [source, target],
            """SELECT language, forms, [source_dataset, target_dataset] AS datasets
            FROM matches WHERE first = 0""",
        ).to_pylist()
        if self.relation == "loose":
            full_rows = self._full_lexicon.evidence(source, target)
            links += full_rows[["language", "forms", "datasets"]].to_dict("records")
        strings = pa.list_(pa.string())
        schema = pa.schema({"language": pa.string(), "forms": strings, "datasets": strings})
        return self.sql(
            """SELECT language, name, counts_as, family, macroarea,
                   list_sort(list_distinct(flatten(list(forms)))) AS forms,
                   list_sort(list_distinct(flatten(list(links.datasets)))) AS datasets
            FROM links JOIN varieties ON id = language
            GROUP BY ALL ORDER BY family NULLS LAST, name, language""",
            links=pa.Table.from_pylist(links, schema),
        )

    def _build_edges_query(self, cursor: duckdb.DuckDBPyConnection) -> str:
        endpoints = "source, target"
        if self.relation == "loose":
            endpoints = "least(source, target) AS source, greatest(source, target) AS target"
        rows = f"""SELECT {endpoints}, language, {_MARKED_FORMS_SQL} AS forms
            FROM ({self.build_matches_query()})"""
        if self.relation == "loose":
            rows += f""" UNION ALL
                SELECT source, target, language, forms FROM ({super()._build_edges_query(cursor)})
                WHERE source IN (FROM matched_synsets) AND target IN (FROM matched_synsets)"""
        return f"""SELECT source, target, language,
                   list_sort(list_distinct(flatten(list(forms)))) AS forms, 1::DOUBLE AS weight
            FROM ({rows}) GROUP BY source, target, language"""
