"""The graph schema, and the node and edge rows that both stores are loaded from."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from colexis.lexicon import GraphFiles
from colexis.lexicon.database import build_in_condition, build_parquet_scan

NODE_PROPERTIES = {
    "Synset": ("id", "label", "pos", "gloss", "concepticon", "neighbours", "edges", "max_families"),
    "Language": (
        *("id", "name", "iso", "glottocode", "counts_as", "family", "macroarea"),
        *("latitude", "longitude", "edges", "reconstructed", "misidentified"),
    ),
}
EDGE_PROPERTIES = {
    "COLEXIFIES": ("language", "forms", "weight"),
    "AFFIX_COLEXIFIES": ("language", "forms"),
    "OVERLAP_COLEXIFIES": ("language", "forms"),
    "INFERRED_COLEXIFIES": ("language", "forms"),
    "HAS_WORD": ("language", "forms"),
}
#: The counts are stored because either store takes seconds to aggregate millions of edges.
_NODE_TABLES = {
    "Synset": """(
        WITH family_counts AS (
            -- Grouping by hashes is faster than by strings.
            SELECT hash(e.source) AS source_key, hash(e.target) AS target_key,
                   if(family IS NULL, NULL, hash(family)) AS family_key, count(*) AS edge_count
            FROM {edges} e JOIN {varieties} v ON v.id = e.language GROUP BY ALL
        ), endpoints AS (
            SELECT unnest([source_key, target_key]) AS node_key, edge_count,
                   unnest([family_count, 0]) AS family_count
            FROM (SELECT source_key, target_key, sum(edge_count)::BIGINT AS edge_count,
                         count(family_key) AS family_count
                  FROM family_counts GROUP BY ALL)
        ), totals AS (
            SELECT node_key, count(*) AS pair_count, sum(edge_count)::BIGINT AS edge_count,
                   max(family_count) AS family_count
            FROM endpoints GROUP BY node_key
        )
        SELECT s.*, coalesce(pair_count, 0) AS neighbours, coalesce(edge_count, 0) AS edges,
               coalesce(family_count, 0) AS max_families
        FROM {synsets} s LEFT JOIN totals ON hash(id) = node_key)""",
    "Language": """(
        SELECT v.*, coalesce(edge_count, 0) AS edges FROM {varieties} v
        LEFT JOIN (SELECT language, count(*) AS edge_count FROM {edges} GROUP BY language)
        ON id = language)""",
}


def get_source_label(edge_type: str) -> str:
    """Return the label of the nodes at which `edge_type` starts. Every edge ends at a Synset."""
    return "Language" if edge_type == "HAS_WORD" else "Synset"


def select_nodes(database: DuckDBPyConnection, files: GraphFiles, label: str) -> DuckDBPyRelation:
    """Return the nodes with `label`, sorted by ID."""
    table = _NODE_TABLES[label].format(
        synsets=build_parquet_scan([files.synsets]),
        varieties=build_parquet_scan([files.varieties]),
        edges=build_parquet_scan(files.edges),
    )
    query = f"SELECT {', '.join(NODE_PROPERTIES[label])} FROM {table} ORDER BY id"
    # A lazy relation would aggregate all edges again at each use.
    return database.from_arrow(database.sql(query).to_arrow_table())


def diff_nodes(stored: DuckDBPyRelation, expected: DuckDBPyRelation) -> tuple[pa.Table, pa.Table]:
    """Return the IDs that are only in `stored`, and the new or changed rows of `expected`."""
    removed_ids = stored.select("id").except_(expected.select("id"))
    return removed_ids.to_arrow_table(), expected.except_(stored).order("id").to_arrow_table()


def get_edge_paths(files: GraphFiles) -> Mapping[str, list[Path]]:
    """Return the Parquet paths by relationship type, omitting types that have none."""
    paths_by_type = {"COLEXIFIES": files.edges} | files.extra_edges
    return {edge_type: paths for edge_type, paths in paths_by_type.items() if paths}


def select_edges(
    database: DuckDBPyConnection,
    edge_type: str,
    paths: Iterable[Path],
    varieties: Iterable[str] | None = None,
) -> DuckDBPyRelation:
    """Return the edges in `paths`, restricted to `varieties` unless that is None."""
    columns = ", ".join(EDGE_PROPERTIES[edge_type])
    rows = database.sql(f"SELECT source, target, {columns} FROM {build_parquet_scan(paths)}")
    if varieties is None:
        return rows
    return rows.filter(build_in_condition("language", varieties))
