"""SQL views over a generation's Parquet files, filtered by dataset, variety and synset."""

import re
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa

from colexis.errors import ColexisError
from colexis.lexicon.database import build_in_condition, build_parquet_scan, connect, quote_literal
from colexis.lexicon.dataset_storage import build_dataset_scan
from colexis.lexicon.edges import full
from colexis.lexicon.files import list_dataset_files, list_partition_files
from colexis.workspace import Generation

_VIEW_PATTERN = re.compile(
    r"\b(senses|spellings|attestations|edges|varieties|synsets|relations|inflections|translations)\b"
)


class Tables:
    """Runs SQL on the views in `_VIEW_PATTERN`. Views are created lazily, as they open files."""

    def __init__(
        self,
        generation: Generation,
        datasets: frozenset[str] | None = None,
        varieties: frozenset[str] | None = None,
        synsets: frozenset[str] | None = None,
        splits_homonyms: bool = False,
    ) -> None:
        self.generation = generation
        self._dataset_filter = datasets
        self._variety_filter = varieties
        self._synset_filter = synsets
        self._splits_homonyms = splits_homonyms
        self._datasets_sql = f"[{', '.join(map(quote_literal, sorted(datasets or ())))}]::TEXT[]"
        self._database = connect()
        self._created_views: set[str] = set()
        self._view_lock = threading.Lock()
        for table, ids in (("selected", varieties), ("selected_synsets", synsets)):
            if ids is not None:
                statement = f"CREATE TABLE {table} AS SELECT unnest($ids::TEXT[]) AS id"
                self._database.execute(statement, {"ids": list(ids)})

    def sql(
        self, text: str, parameters: Mapping[str, Any] | None = None, **frames: Any
    ) -> pd.DataFrame:
        """Run the DuckDB query `text` with `$name` `parameters` and with `frames` as tables."""
        with self._open_cursor(text, frames) as cursor:
            return cursor.execute(text, parameters).df()

    def query_arrow(
        self, text: str, parameters: Mapping[str, Any] | None = None, **frames: Any
    ) -> pa.Table:
        """Run a query as `sql` does, and return an Arrow table."""
        with self._open_cursor(text, frames) as cursor:
            return cursor.sql(text, params=parameters).to_arrow_table()

    def build_words_query(self, varieties: Collection[str]) -> str:
        """Return a query for the senses and spellings of `varieties`, in their partitions only."""
        tables = (self._build_senses_query(table, varieties) for table in ("senses", "spellings"))
        query = self._filter_synsets(" UNION ALL ".join(tables), "synset")
        return f"FROM ({query}) WHERE {build_in_condition('language', varieties)}"

    @contextmanager
    def _open_cursor(
        self, text: str, frames: Mapping[str, Any]
    ) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with self._database.cursor() as cursor:
                for view in set(_VIEW_PATTERN.findall(text)) - self._created_views:
                    with self._view_lock:
                        if view not in self._created_views:
                            query = self._build_view_query(view, cursor)
                            cursor.execute(f"CREATE VIEW {view} AS {query}")
                            self._created_views.add(view)
                for name, frame in frames.items():
                    cursor.register(name, frame)
                yield cursor
        except duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException:
            raise
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0]
            raise ColexisError(
                f"The lexicon in {self.generation.path} could not be read ({cause}). "
                "If its files are damaged, run `colexis rebuild`."
            ) from error

    def _build_view_query(self, view: str, cursor: duckdb.DuckDBPyConnection) -> str:
        match view:
            case "senses" | "spellings" | "attestations":
                return self._filter_synsets(self._build_senses_query(view), "synset")
            case "edges":
                return self._filter_synsets(self._build_edges_query(cursor), "source", "target")
            case "varieties":
                return self._build_varieties_query()
            case "synsets":
                return f"FROM {build_parquet_scan([self.generation.path / 'synsets.parquet'])}"
        files = list_dataset_files(self.generation.path, view)
        return f"SELECT DISTINCT * FROM {build_dataset_scan(files, view)}"

    def _filter_synsets(self, query: str, *columns: str) -> str:
        if self._synset_filter is None:
            return query
        conditions = (f"{column} IN (FROM selected_synsets)" for column in columns)
        return f"FROM ({query}) WHERE {' AND '.join(conditions)}"

    def _build_variety_condition(self, column: str) -> str:
        return "true" if self._variety_filter is None else f"{column} IN (SELECT id FROM selected)"

    def _build_senses_query(self, table: str, varieties: Collection[str] = ()) -> str:
        files = build_parquet_scan(list_partition_files(self.generation, table, varieties))
        if self._splits_homonyms:
            files = f"(SELECT * REPLACE (concat(key, '#' || homonym) AS key) FROM {files})"
        query = f"SELECT * FROM {files} WHERE {self._build_variety_condition('language')}"
        if self._dataset_filter is None:
            return query
        return f"{query} AND list_contains({self._datasets_sql}, dataset)"

    def _build_varieties_query(self) -> str:
        files = build_parquet_scan([self.generation.path / "varieties.parquet"])
        query = f"SELECT * FROM {files} WHERE {self._build_variety_condition('id')}"
        if self._dataset_filter is None:
            return query
        return f"{query} AND list_has_any(datasets, {self._datasets_sql})"

    def _build_edges_query(self, cursor: duckdb.DuckDBPyConnection) -> str:
        files = build_parquet_scan(list_partition_files(self.generation, "edges"))
        if self._dataset_filter is None and not self._splits_homonyms:
            return f"SELECT * FROM {files} WHERE {self._build_variety_condition('language')}"
        # An edge may combine two datasets, so recompute the varieties that lose one to the filter.
        variety_ids = f"SELECT id FROM ({self._build_varieties_query()})"
        is_complete = f"list_has_all({self._datasets_sql}, datasets)"
        if self._splits_homonyms:
            senses = build_parquet_scan(list_partition_files(self.generation, "senses"))
            is_unsplit = f"id NOT IN (SELECT language FROM {senses} WHERE homonym NOT NULL)"
            is_filtered = self._dataset_filter is not None
            is_complete = f"({is_complete if is_filtered else 'true'} AND {is_unsplit})"
        cursor.execute(
            f"""CREATE OR REPLACE TABLE recomputed_edges AS
            WITH filtered_senses AS (
                SELECT * FROM ({self._build_senses_query("senses")})
                WHERE language IN ({variety_ids} WHERE NOT {is_complete})
            ), polysemes AS ({full.build_polysemes_query("filtered_senses")})
            {full.build_edges_query("polysemes")}"""
        )
        return f"""SELECT * FROM {files} WHERE language IN ({variety_ids} WHERE {is_complete})
            UNION ALL SELECT * FROM recomputed_edges"""
