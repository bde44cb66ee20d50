"""Load a generation's graph into Neo4j, so that an interrupted load is detected and repaired.

The sync marker is cleared first and written last. In between, only the edges of changed varieties
are replaced. Nodes are updated in place, which preserves user-added relationships and properties.
"""

import duckdb

from colexis.errors import InputError
from colexis.lexicon import GraphFiles
from colexis.lexicon.database import connect
from colexis.store import schema
from colexis.store.named_queries import read_cypher_file
from colexis.store.neo4j.connection import Neo4jConnection
from colexis.store.neo4j.store import Neo4jGraph, read_edge_counts
from colexis.store.neo4j.sync_marker import MARKER_LABEL, EdgeSummary, SyncMarker, summarize_edges
from colexis.store.neo4j.writes import EDGE_TYPES, GraphWriter
from colexis.store.values import MANAGED_LABEL


def load_graph(graph: Neo4jGraph, replace: bool = False) -> None:
    """Load `graph` into its server. Another project's graph is overwritten only if `replace`."""
    connection, files = graph.connection, graph.lexicon.files
    records = connection.read(f"MATCH (marker:{MARKER_LABEL}) RETURN properties(marker)")
    stored = SyncMarker.from_properties(records[0][0]) if records else None
    if stored and stored.project_id != graph.project_id and not replace:
        raise InputError(
            f"Neo4j at {connection.uri} contains the graph of another colexis project. To "
            'overwrite it, switch the store to "neo4j" with `replace=True`.'
        )
    stored_digests = dict(zip(stored.varieties, stored.digests, strict=True)) if stored else {}
    edge_counts = read_edge_counts(connection)
    with connect() as database:
        if edge_counts != (stored and stored.edge_counts):
            _reject_unmanaged_edges(connection, list(stored_digests))
        _reject_conflicting_nodes(connection, database, files)
        _run_script(connection, "schema/neo4j-marker")
        # An update finds nodes by ID. A first load only creates them, which is faster unchecked.
        if stored:
            _run_script(connection, "schema/neo4j-constraints")
        summary = summarize_edges(database, files)
        marker = summary.create_marker(graph.project_id, graph.lexicon.generation.name)
        if stored != marker or edge_counts != marker.edge_counts:
            _sync_graph(GraphWriter(connection, database, files), stored_digests, summary, marker)
    # Building an index afterwards is much faster than maintaining it during the load.
    _run_script(connection, "schema/neo4j-indexes")


def _run_script(connection: Neo4jConnection, stem: str) -> None:
    for statement in read_cypher_file(stem).split(";")[:-1]:
        connection.write(statement)


def _sync_graph(
    writer: GraphWriter, stored_digests: dict[str, str], summary: EdgeSummary, marker: SyncMarker
) -> None:
    """Write the nodes, the edges of varieties whose `stored_digests` differ, and `marker`."""
    unchanged = {v for v, digest in summary.digests.items() if stored_digests.get(v) == digest}
    varieties = sorted(stored_digests.keys() | summary.digests.keys())
    # If the remaining counts are wrong, the graph was edited: the second pass deletes all edges.
    for retained in (unchanged, set()):
        digests = [summary.digests[v] if v in retained else "" for v in varieties]
        writer.begin_load(SyncMarker(marker.project_id, varieties=varieties, digests=digests))
        writer.delete_edges(sorted(stored_digests.keys() - retained))
        if read_edge_counts(writer.connection) == summary.count_edges(retained):
            break
    writer.write_nodes()
    _run_script(writer.connection, "schema/neo4j-constraints")
    missing = summary.digests.keys() - retained
    writer.write_edges(missing, sum(summary.count_edges(missing)))
    writer.finish_load(marker)


def _reject_unmanaged_edges(connection: Neo4jConnection, varieties: list[str]) -> None:
    """Raise if an edge has one of our types but was not loaded for one of `varieties`."""
    for [edge_type] in connection.read(
        f"""MATCH (s)-[e:{EDGE_TYPES}]->(t) WHERE NOT (s:{MANAGED_LABEL} AND t:{MANAGED_LABEL}
            AND coalesce(e.language IN $varieties, false))
        RETURN type(e) LIMIT 1""",
        varieties=varieties,
    ):
        raise _create_conflict_error(connection, f"{edge_type} relationships")


def _reject_conflicting_nodes(
    connection: Neo4jConnection, database: duckdb.DuckDBPyConnection, files: GraphFiles
) -> None:
    """Raise if an unmanaged node has an ID in `files`, or would violate a uniqueness constraint."""
    for label in schema.NODE_PROPERTIES:
        unmanaged = connection.read(
            f"MATCH (n:{label}) WHERE NOT n:{MANAGED_LABEL} AND n.id IS NOT NULL RETURN n.id"
        )
        if ids := {str(record[0]) for record in unmanaged}:
            rows = schema.select_nodes(database, files, label).select("id").fetchall()
            if len(ids) < len(unmanaged) or any(row[0] in ids for row in rows):
                raise _create_conflict_error(connection, f"{label} nodes with conflicting IDs")


def _create_conflict_error(connection: Neo4jConnection, description: str) -> InputError:
    return InputError(
        f"Neo4j at {connection.uri} contains {description} that colexis did not create. "
        "Remove them, or use another server."
    )
