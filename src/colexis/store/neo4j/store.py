"""The Neo4j store: a copy of one generation's graph on a server."""

from collections.abc import Collection, Mapping
from typing import Any

import neo4j
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from colexis.errors import ColexisError
from colexis.lexicon import Lexicon
from colexis.store import schema, values
from colexis.store.edges import EdgeList
from colexis.store.graph import GraphStore
from colexis.store.neighbours import IncidentEdges
from colexis.store.neo4j import sync_marker
from colexis.store.neo4j.connection import Neo4jConnection, convert_rows, translate_limit_errors

#: Cypher that counts the edges of each type, in constant time from Neo4j's count store.
EDGE_COUNT_LIST = "[" + ", ".join(f"n{i}" for i, _ in enumerate(schema.EDGE_PROPERTIES)) + "]"
COUNT_EDGES = " ".join(
    f"CALL {{ MATCH ()-[e:{edge_type}]->() RETURN count(e) AS n{i} }}"
    for i, edge_type in enumerate(schema.EDGE_PROPERTIES)
)
_BATCH_ROWS = 1 << 18
_NODE_SCHEMA = pa.schema({"key": pa.int64(), "id": pa.string()})
_EDGE_SCHEMA = pa.schema(
    {"source": pa.int64(), "target": pa.int64(), "language": pa.string(), "weight": pa.float64()}
)


def read_edge_counts(connection: Neo4jConnection) -> list[int]:
    """Return the server's edge counts, in the order of `schema.EDGE_PROPERTIES`."""
    return list(connection.read(f"{COUNT_EDGES} RETURN {EDGE_COUNT_LIST}")[0][0])


class Neo4jGraph(GraphStore):
    name = "neo4j"
    path = None

    def __init__(self, lexicon: Lexicon, project_id: str, connection: Neo4jConnection) -> None:
        super().__init__(lexicon)
        self.project_id = project_id
        self.connection = connection
        self._index_cache: tuple[str, NDArray[np.int32]] = ("", np.empty(0, np.int32))

    def verify_sync(self) -> str:
        """Return the server's load ID, or raise unless it has this generation's complete graph."""
        records = self.connection.read_quickly(
            f"""{COUNT_EDGES} MATCH (s:{sync_marker.MARKER_LABEL})
            RETURN s.project, s.generation, s.counts = {EDGE_COUNT_LIST},
                coalesce(s.load, elementId(s))"""
        )
        project_id, generation, counts_match, load_id = records[0] if records else [None] * 4
        if project_id is None:
            state = "no graph"
        elif project_id != self.project_id:
            state = "the graph of another project"
        elif not generation:
            state = "an unfinished load"
        elif generation != self.lexicon.generation.name:
            state = "another build of this project"
        elif not counts_match:
            state = "a graph whose edges were changed after its load"
        else:
            return str(load_id)
        raise ColexisError(
            f"Neo4j at {self.connection.uri} contains {state}. Run `colexis store neo4j`."
        )

    def run_trusted(self, text: str, parameters: Mapping[str, Any], timeout: float) -> pd.DataFrame:
        def read_rows() -> tuple[Any, list[list[Any]]]:
            with self.connection.open_session() as session, translate_limit_errors(timeout):
                result = session.run(neo4j.Query(text, timeout=timeout), dict(parameters))
                return result.keys(), list(convert_rows(self.connection, result))

        columns, rows = self.connection.call_with_deadline(read_rows, timeout)
        # Neo4j has no snapshot isolation, so a concurrent load may have deleted edges.
        self.verify_sync()
        return values.build_dataframe(columns, rows)

    def get_links(self, synsets: Collection[str]) -> IncidentEdges:
        # One record per synset, because the driver's overhead is mostly per record.
        records = self.connection.read_quickly(
            """UNWIND $ids AS id MATCH (s:Synset {id: id})
            CALL { WITH s MATCH (s)-[e:COLEXIFIES]-(t)
                RETURN collect(id(t)) AS targets, collect(e.language) AS languages }
            RETURN id(s), targets, languages""",
            ids=sorted(set(synsets)),
        )
        indices = self._get_node_indices(self.verify_sync())
        types = [pa.int64(), pa.list_(pa.int64()), pa.list_(pa.string())]
        keys, targets, languages = (
            pa.array([record[i] for record in records], type_) for i, type_ in enumerate(types)
        )
        endpoints = keys.take(targets.value_parent_indices()), targets.flatten()
        source, target = (indices[endpoint.to_numpy()] for endpoint in endpoints)
        return IncidentEdges(source, target, pa.chunked_array([languages.flatten()]))

    def _get_node_indices(self, load_id: str) -> NDArray[np.int32]:
        """Return the index into `names.synsets` for each internal node ID, cached by `load_id`."""
        # Reading each neighbour's `id` property instead takes the server over 50% longer.
        cached_load_id, indices = self._index_cache
        if cached_load_id != load_id:
            [[keys, ids]] = self.connection.read(
                f"MATCH (s:Synset:{values.MANAGED_LABEL}) RETURN collect(id(s)), collect(s.id)"
            )
            self.verify_sync()
            indices = self.names.map_node_keys(pa.table([keys, ids], schema=_NODE_SCHEMA))
            self._index_cache = load_id, indices
        return indices

    def export_edges(self) -> EdgeList:
        keys, ids, batches = [], [], []
        columns: list[list[Any]] = [[] for _ in _EDGE_SCHEMA]
        with self.connection.open_session() as session:
            for key, synset, *lists in session.run(
                f"""MATCH (s:Synset:{values.MANAGED_LABEL})
                CALL {{ WITH s MATCH (s)-[e:COLEXIFIES]->(t)
                    RETURN collect(id(t)) AS targets, collect(e.language) AS languages,
                        collect(e.weight) AS weights }}
                RETURN id(s), s.id, targets, languages, weights"""
            ):
                keys.append(key)
                ids.append(synset)
                for column, items in zip(columns, [[key] * len(lists[0]), *lists], strict=True):
                    column += items
                if len(columns[0]) > _BATCH_ROWS:
                    batches.append(pa.record_batch(columns, _EDGE_SCHEMA))
                    columns = [[] for _ in _EDGE_SCHEMA]
        self.verify_sync()
        batches.append(pa.record_batch(columns, _EDGE_SCHEMA))
        nodes = pa.table([keys, ids], schema=_NODE_SCHEMA)
        return EdgeList.from_tables(nodes, pa.Table.from_batches(batches))
