"""The sync marker: a Neo4j node that records which graph is loaded, and whether it is complete."""

from dataclasses import dataclass, field
from typing import Any

import duckdb

from colexis.lexicon import GraphFiles
from colexis.store import schema

MARKER_LABEL = "ColexisLoad"
#: The node property that stores each `SyncMarker` field. Users' servers contain these keys, as
#: well as `id` and `load` (the load ID), so they must not change.
STORAGE_KEYS = {
    "project_id": "project",
    "generation": "generation",
    "edge_counts": "counts",
    "varieties": "varieties",
    "digests": "digests",
}


@dataclass(frozen=True)
class SyncMarker:
    project_id: str
    #: Empty while a load is in progress.
    generation: str = ""
    #: In the order of `schema.EDGE_PROPERTIES`.
    edge_counts: list[int] = field(default_factory=list)
    #: Every variety that may have edges on the server, and a digest of those edges. The digest
    #: is empty while they are being replaced.
    varieties: list[str] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)

    def to_properties(self) -> dict[str, Any]:
        return {key: getattr(self, name) for name, key in STORAGE_KEYS.items()}

    @classmethod
    def from_properties(cls, node: dict[str, Any]) -> SyncMarker:
        # neo4j-admin's importer omits a property whose value is an empty list.
        return cls(**{name: node[key] for name, key in STORAGE_KEYS.items() if key in node})


@dataclass(frozen=True)
class EdgeSummary:
    """A generation's edge digests by variety, and its edge counts by type and variety."""

    digests: dict[str, str]
    counts: dict[str, dict[str, int]]

    def count_edges(self, varieties: set[str]) -> list[int]:
        """Return the edge count of `varieties` for each relationship type."""
        return [sum(counts.get(v, 0) for v in varieties) for counts in self.counts.values()]

    def create_marker(self, project: str, generation: str) -> SyncMarker:
        varieties = sorted(self.digests)
        digests = [self.digests[variety] for variety in varieties]
        return SyncMarker(project, generation, self.count_edges(set(varieties)), varieties, digests)


def summarize_edges(database: duckdb.DuckDBPyConnection, files: GraphFiles) -> EdgeSummary:
    summary = EdgeSummary({}, {edge_type: {} for edge_type in schema.EDGE_PROPERTIES})
    for edge_type, paths in schema.get_edge_paths(files).items():
        rows = schema.select_edges(database, edge_type, paths)
        aggregates = f"language, count(*), bit_xor(hash({', '.join(rows.columns)}))"
        for variety, count, digest in rows.aggregate(aggregates, "language").fetchall():
            summary.counts[edge_type][variety] = count
            summary.digests[variety] = summary.digests.get(variety, "") + f"{digest:016x}"
    return summary
