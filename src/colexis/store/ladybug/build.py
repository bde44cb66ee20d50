"""Write a generation's Ladybug database, by a full load or an incremental update."""

import glob
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ladybug
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from colexis import progress
from colexis.errors import ColexisError
from colexis.lexicon import GraphFiles
from colexis.lexicon.database import connect
from colexis.store import schema
from colexis.store.ladybug import node_padding
from colexis.store.ladybug.checksum import get_wal_path, is_corrupt, write_checksum
from colexis.store.ladybug.connection import GIB, execute_statement
from colexis.store.named_queries import read_cypher_file

BUILD_POOL_BYTES = 2 * GIB
MAX_FILE_BYTES = 64 * GIB
#: A checkpoint takes as long as a full load, so small updates stay in the write-ahead log, which
#: every reader replays when it opens the database. These limits keep the replay short.
MAX_WAL_ROWS = 10_000
MAX_WAL_BYTES = 1 << 20

#: A statement, and the parameters of each of its executions.
type Update = tuple[str, list[dict[str, Any]]]


def build_graph(
    path: Path, files: GraphFiles, previous: Path | None = None, changed: Collection[str] = ()
) -> None:
    """Write the graph of `files` to `path`.

    `previous` is the previous generation's database, which is not modified. `changed` lists the
    varieties whose edges may differ from those in `previous`.
    """
    with (
        progress.track_task("Loading the graph"),
        TemporaryDirectory(dir=path.parent) as scratch_directory,
        connect(Path(scratch_directory, "spill")) as database,
    ):
        try:
            updated = previous and _update_copy(path, previous, files, sorted(changed), database)
        except RuntimeError, IndexError, FileNotFoundError:
            progress.log.info("The previous graph could not be updated. Rebuilding it.")
            updated = False
        if not updated:
            path.unlink(missing_ok=True)
            get_wal_path(path).unlink(missing_ok=True)
            try:
                _load_full_graph(path, files, database)
            except RuntimeError as error:
                raise ColexisError(
                    f"The graph could not be written, and the project is unchanged. {error}"
                ) from error
        write_checksum(path)


@contextmanager
def _open_for_writing(path: Path) -> Iterator[ladybug.Connection]:
    options: dict[str, Any] = {"buffer_pool_size": BUILD_POOL_BYTES, "max_db_size": MAX_FILE_BYTES}
    with (
        ladybug.Database(path, auto_checkpoint=False, **options) as database,
        ladybug.Connection(database) as connection,
    ):
        connection.execute("CALL force_checkpoint_on_close = false")
        yield connection


def _load_full_graph(path: Path, files: GraphFiles, database: DuckDBPyConnection) -> None:
    with _open_for_writing(path) as graph:
        graph.execute(read_cypher_file("schema/embedded"))
        # A single thread preserves the row order.
        with ladybug.Connection(graph.database, num_threads=1) as connection:
            for label in schema.NODE_PROPERTIES:
                rows = schema.select_nodes(database, files, label).to_arrow_table()
                if label == "Synset":
                    rows = node_padding.pad_synsets(rows)
                connection.execute(f"COPY {label} FROM $rows", {"rows": rows.combine_chunks()})
        graph.execute(node_padding.DELETE_PADDING)
        for edge_type, paths in schema.get_edge_paths(files).items():
            columns = ", ".join(("source", "target", *schema.EDGE_PROPERTIES[edge_type]))
            literals = ", ".join(map(_quote_path, paths))
            graph.execute(f"COPY {edge_type} FROM (LOAD FROM [{literals}] RETURN {columns})")
        graph.execute("CHECKPOINT")


def _quote_path(path: Path) -> str:
    """Return `path` as a Cypher literal. LOAD FROM accepts no parameter, and expands globs."""
    return "'" + glob.escape(str(path)).replace("\\", "\\\\").replace("'", "\\'") + "'"


def _update_copy(
    path: Path, previous: Path, files: GraphFiles, changed: list[str], database: DuckDBPyConnection
) -> bool:
    """Copy `previous` to `path` and update it. Return False if a full load is required."""
    new_edges = {
        edge_type: schema.select_edges(database, edge_type, paths, changed)
        for edge_type, paths in schema.get_edge_paths(files).items()
    }
    if sum(map(len, new_edges.values())) > MAX_WAL_ROWS or is_corrupt(previous):
        return False
    shutil.copyfile(previous, path)
    wal_path = get_wal_path(path)
    if get_wal_path(previous).exists():
        shutil.copyfile(get_wal_path(previous), wal_path)
    with _open_for_writing(path) as graph:
        match_stale, parameters = "MATCH ()-[e]->() WHERE e.language IN $ids", {"ids": changed}
        result = execute_statement(graph, f"{match_stale} RETURN count(*)", parameters)
        [[stale_count]] = result.get_all()
        updates = list(_plan_node_updates(graph, database, files))
        if int(stale_count) + sum(len(rows) for _, rows in updates) > MAX_WAL_ROWS:
            return False
        if stale_count:
            updates.insert(0, (f"{match_stale} DELETE e", [parameters]))
        updates += [_plan_edge_inserts(edge_type, rows) for edge_type, rows in new_edges.items()]
        graph.execute("BEGIN TRANSACTION")
        for statement, rows in updates:
            for row in rows:
                graph.execute(statement, row)
        graph.execute("COMMIT")
    return not wal_path.exists() or wal_path.stat().st_size <= MAX_WAL_BYTES


def _plan_node_updates(
    graph: ladybug.Connection, database: DuckDBPyConnection, files: GraphFiles
) -> Iterator[Update]:
    """Yield the updates that make the nodes in `graph` equal to those of `files`."""
    for label, properties in schema.NODE_PROPERTIES.items():
        columns = ", ".join(f"n.{name} AS {name}" for name in properties)
        stored = execute_statement(graph, f"MATCH (n:{label}) RETURN {columns}").get_as_arrow()
        expected = schema.select_nodes(database, files, label)
        removed_ids, changed_rows = schema.diff_nodes(database.from_arrow(stored), expected)
        assignments = ", ".join(f"n.{name} = ${name}" for name in properties if name != "id")
        yield f"MATCH (n:{label} {{id: $id}}) DELETE n", removed_ids.to_pylist()
        yield f"MERGE (n:{label} {{id: $id}}) SET {assignments}", changed_rows.to_pylist()


def _plan_edge_inserts(edge_type: str, rows: DuckDBPyRelation) -> Update:
    properties = ", ".join(f"{name}: ${name}" for name in schema.EDGE_PROPERTIES[edge_type])
    statement = f"""MATCH (s:{schema.get_source_label(edge_type)} {{id: $source}}),
        (t:Synset {{id: $target}}) CREATE (s)-[:{edge_type} {{{properties}}}]->(t)"""
    return statement, rows.to_arrow_table().to_pylist()
