"""The batched write statements of one load into Neo4j."""

import threading
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any
from uuid import uuid4

import duckdb
import neo4j
import pyarrow as pa
import pyarrow.compute as pc

from colexis import progress
from colexis.errors import ColexisError
from colexis.lexicon import GraphFiles
from colexis.store import schema
from colexis.store.neo4j.connection import Neo4jConnection
from colexis.store.neo4j.store import COUNT_EDGES, EDGE_COUNT_LIST, read_edge_counts
from colexis.store.neo4j.sync_marker import MARKER_LABEL, SyncMarker
from colexis.store.values import MANAGED_LABEL

BATCH_ROWS = 25_000
#: Concurrent batches: one commits while the server executes the other.
MAX_WORKERS = 2
_LOCK_TIMEOUT_SECONDS = 10
EDGE_TYPES = "|".join(schema.EDGE_PROPERTIES)
#: Locks the marker until the commit. Matches no row if another load has started since this one.
_LOCK_MARKER = f"""MATCH (marker:{MARKER_LABEL}) SET marker.load = marker.load
    WITH marker WHERE marker.load = $load_id"""

type Batch = dict[str, list[Any]]


class GraphWriter:
    """Writes the graph of `files`, and raises if another client writes to it concurrently."""

    def __init__(
        self, connection: Neo4jConnection, database: duckdb.DuckDBPyConnection, files: GraphFiles
    ) -> None:
        self.connection = connection
        self._database = database
        self._files = files
        self._load_id = uuid4().hex
        self._commit_lock = threading.Lock()
        #: Neo4j's internal IDs by label and `id`. Matching by them is faster than by an index.
        self._node_ids: dict[str, dict[str, int]] = {}

    def begin_load(self, marker: SyncMarker) -> None:
        self.connection.write(
            f"MERGE (s:{MARKER_LABEL} {{id: '1'}}) SET s += $marker, s.load = $load_id",
            marker=marker.to_properties(),
            load_id=self._load_id,
        )

    def delete_edges(self, varieties: list[str]) -> None:
        if not varieties or not any(read_edge_counts(self.connection)):
            return
        with progress.track_task("Removing outdated edges from Neo4j"):
            self.connection.write(
                f"""MATCH (:{MARKER_LABEL} {{load: $load_id}})
                MATCH (:{MANAGED_LABEL})-[e:{EDGE_TYPES}]->(:{MANAGED_LABEL})
                WHERE e.language IN $varieties
                CALL {{ WITH e DELETE e }} IN TRANSACTIONS OF {BATCH_ROWS} ROWS""",
                varieties=varieties,
                load_id=self._load_id,
            )

    def write_nodes(self) -> None:
        """Create missing nodes, update changed ones and remove obsolete ones."""
        for label, properties in schema.NODE_PROPERTIES.items():
            expected = schema.select_nodes(self._database, self._files, label)
            stored, node_ids = self._read_nodes(label, expected.limit(0).to_arrow_table().schema)
            removed_ids, changed = schema.diff_nodes(self._database.from_arrow(stored), expected)
            self._remove_nodes(label, removed_ids)
            row = ", ".join(f"{p}: ${p}[i]" for p in properties)
            exists = pc.is_in(changed["id"], stored["id"])
            # A single MERGE statement is several times slower.
            clauses = {
                f"MATCH (n:{label} {{id: $id[i]}}) SET n += {{{row}}}": changed.filter(exists),
                f"CREATE (n:{label}:{MANAGED_LABEL} {{{row}}})": changed.filter(pc.invert(exists)),
            }
            with progress.track_task(f"Loading {label} nodes into Neo4j", len(changed)) as advance:
                for clause, rows in clauses.items():
                    statement = f"""UNWIND range(0, size($id) - 1) AS i {clause}
                        RETURN count(*), collect([$id[i], id(n)])"""
                    for row_count, id_pairs in self._write_batches(statement, _split_batches(rows)):
                        node_ids.update(id_pairs)
                        advance(row_count)
            self._node_ids[label] = node_ids

    def _read_nodes(self, label: str, columns: pa.Schema) -> tuple[pa.Table, dict[str, int]]:
        """Return the managed nodes with `label`, and their internal IDs by `id`."""
        # Values are cast, because a user may have stored one of another type.
        casts = {"string": "toStringOrNull", "int64": "toIntegerOrNull", "double": "toFloatOrNull"}
        casts["bool"] = "toBooleanOrNull"
        projection = ", ".join(f"{casts[str(field.type)]}(n.{field.name})" for field in columns)
        # One record per page, because the driver's overhead is mostly per record.
        page_query = f"""MATCH (n:{label}:{MANAGED_LABEL}) WHERE n.id > $after
            WITH n ORDER BY n.id LIMIT {BATCH_ROWS} RETURN collect([id(n), {projection}])"""
        rows: list[list[Any]] = []
        while page := self.connection.read(page_query, after=rows[-1][1] if rows else "")[0][0]:
            rows += page
        if not rows:
            return columns.empty_table(), {}
        node_ids, *values = zip(*rows, strict=True)
        return pa.table(values, schema=columns), dict(zip(values[0], node_ids, strict=True))

    def _remove_nodes(self, label: str, ids: pa.Table) -> None:
        """Delete the nodes `ids`. A node with user-added relationships only loses `label`."""
        statement = f"""UNWIND $id AS id MATCH (n:{label}:{MANAGED_LABEL} {{id: id}})
            REMOVE n:{label} WITH n
            CALL {{ WITH n WITH n WHERE NOT EXISTS {{ (n)--() }} DELETE n }} RETURN count(*)"""
        list(self._write_batches(statement, _split_batches(ids)))

    def write_edges(self, varieties: Collection[str], total: int) -> None:
        with progress.track_task("Loading edges into Neo4j", total) as advance:
            for edge_type, paths in schema.get_edge_paths(self._files).items():
                properties = ", ".join(f"{p}: ${p}[i]" for p in schema.EDGE_PROPERTIES[edge_type])
                statement = f"""UNWIND range(0, size($source) - 1) AS i
                    MATCH (s) WHERE id(s) = $source[i]
                    MATCH (t) WHERE id(t) = $target[i]
                    CREATE (s)-[:{edge_type} {{{properties}}}]->(t) RETURN count(*)"""
                rows = schema.select_edges(self._database, edge_type, paths, varieties)
                resolve = partial(self._resolve_endpoints, schema.get_source_label(edge_type))
                batches = map(resolve, rows.to_arrow_reader(BATCH_ROWS))
                for [row_count] in self._write_batches(statement, batches):
                    advance(row_count)

    def _resolve_endpoints(self, source_label: str, edges: pa.RecordBatch) -> Batch:
        columns: Batch = edges.to_pydict()
        for endpoint, label in ("source", source_label), ("target", "Synset"):
            columns[endpoint] = list(map(self._node_ids[label].__getitem__, columns[endpoint]))
        return columns

    def _write_batches(self, statement: str, batches: Iterable[Batch]) -> Iterator[Any]:
        """Run `statement` per batch, and yield its record, whose first value is the row count."""
        pending: deque[Future[Any]] = deque()
        with ThreadPoolExecutor(MAX_WORKERS) as executor:
            for columns in batches:
                if len(pending) == MAX_WORKERS:
                    yield pending.popleft().result()
                pending.append(executor.submit(self._write_batch, statement, columns))
            while pending:
                yield pending.popleft().result()

    def _write_batch(self, statement: str, columns: Batch) -> Any:
        """Commit one batch. The driver retries it after a deadlock."""

        def run_transaction(transaction: neo4j.ManagedTransaction) -> Any:
            lock_stack.close()
            [record] = transaction.run(statement, columns)
            self._check_write(record[0] == len(next(iter(columns.values()))))
            # The marker's lock serializes commits, including the last one of a killed client.
            # Neo4j polls for locks, so wait locally first; time out, as only it detects deadlocks.
            if self._commit_lock.acquire(timeout=_LOCK_TIMEOUT_SECONDS):
                lock_stack.callback(self._commit_lock.release)
            markers = list(transaction.run(f"{_LOCK_MARKER} RETURN 1", load_id=self._load_id))
            self._check_write(bool(markers))
            return record

        with self.connection.open_session(write=True) as session, ExitStack() as lock_stack:
            return session.execute_write(run_transaction)

    def finish_load(self, marker: SyncMarker) -> None:
        records = self.connection.write(
            f"""{_LOCK_MARKER} {COUNT_EDGES} WITH marker WHERE {EDGE_COUNT_LIST} = $marker.counts
            SET marker += $marker RETURN 1""",
            marker=marker.to_properties(),
            load_id=self._load_id,
        )
        self._check_write(bool(records))

    def _check_write(self, succeeded: bool) -> None:
        if not succeeded:
            raise ColexisError(
                f"Another client wrote to the graph at {self.connection.uri} during the load. "
                "Run `colexis store neo4j` again."
            )


def _split_batches(rows: pa.Table) -> Iterator[Batch]:
    return (rows.slice(start, BATCH_ROWS).to_pydict() for start in range(0, len(rows), BATCH_ROWS))
