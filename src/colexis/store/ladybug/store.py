"""The embedded store: one Ladybug database in each generation."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import ladybug
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from colexis.lexicon import Lexicon
from colexis.store import limits, values
from colexis.store.edges import EdgeList
from colexis.store.graph import GraphStore
from colexis.store.ladybug import checksum
from colexis.store.ladybug import connection as engine
from colexis.store.ladybug.connection import GIB, create_read_error
from colexis.store.neighbours import IncidentEdges

#: The buffer pool limit for cached pages and named queries. It is allocated on demand.
READ_POOL_BYTES = 4 * GIB
_ARROW_CHUNK_ROWS = 1 << 20
_COLUMNS = "offset(id(s)) AS source, offset(id(t)) AS target, e.language AS language"


class EmbeddedGraph(GraphStore):
    name = "embedded"

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self.path: Path = lexicon.generation.graph_path
        if checksum.is_corrupt(self.path):
            raise create_read_error(self.path, "checksum mismatch")
        self._database = engine.open_read_only(self.path, READ_POOL_BYTES)

    def run_trusted(self, text: str, parameters: Mapping[str, Any], timeout: float) -> pd.DataFrame:
        with self._connect(timeout) as connection:
            result = engine.execute_statement(connection, text, parameters)
            table = result.get_as_arrow(_ARROW_CHUNK_ROWS)
        # Sums of integers are 128 bits wide, and arrive as decimals.
        columns = (c.cast(pa.int64()) if pa.types.is_decimal(c.type) else c for c in table.columns)
        return values.join_columns(table.column_names, (column.to_pylist() for column in columns))

    def get_links(self, synsets: Collection[str]) -> IncidentEdges:
        indices, selected = self._indices_by_offset, self.names.search_ids(list(synsets))
        # Ladybug evaluates IN for every node, which is much faster on offsets than on strings.
        offsets = np.unique(self._offsets_by_index[selected[selected >= 0]])
        edges = self._query_arrow(
            f"""MATCH (s:Synset)-[e:COLEXIFIES]-(t:Synset)
            WHERE offset(id(s)) IN {offsets.tolist() or [-1]} RETURN {_COLUMNS}"""
        )
        source, target = (indices[edges[column].to_numpy()] for column in ("source", "target"))
        return IncidentEdges(source, target, edges["language"])

    def export_edges(self) -> EdgeList:
        text = f"MATCH (s:Synset)-[e:COLEXIFIES]->(t:Synset) RETURN {_COLUMNS}, e.weight AS weight"
        return EdgeList.from_tables(self._read_node_keys(), self._query_arrow(text))

    @cached_property
    def _indices_by_offset(self) -> NDArray[np.int32]:
        """The index into `names.synsets` for each node offset in the database."""
        return self.names.map_node_keys(self._read_node_keys())

    @cached_property
    def _offsets_by_index(self) -> NDArray[np.intp]:
        """The inverse of `_indices_by_offset`."""
        is_synset = self._indices_by_offset >= 0
        offsets = np.full(len(self.names.synsets), -1)
        offsets[self._indices_by_offset[is_synset]] = np.flatnonzero(is_synset)
        return offsets

    def _read_node_keys(self) -> pa.Table:
        return self._query_arrow("MATCH (s:Synset) RETURN offset(id(s)) AS key, s.id AS id")

    def _query_arrow(self, text: str) -> pa.Table:
        with self._connect(limits.MAX_TIMEOUT) as connection:
            return connection.query_as_arrow(text, _ARROW_CHUNK_ROWS).get_as_arrow()

    @contextmanager
    def _connect(self, timeout: float) -> Iterator[ladybug.Connection]:
        """Yield a new connection, because a shared one would serialize concurrent queries."""
        try:
            with engine.open_connection(self._database, timeout) as connection:
                yield connection
        except RuntimeError as error:
            limit_error = engine.translate_limit_error(error, timeout)
            raise limit_error or create_read_error(self.path, error) from error
