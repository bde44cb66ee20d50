"""Select the store for a read, falling back from Neo4j to the embedded graph."""

import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from colexis.errors import ColexisError, InputError
from colexis.lexicon import GraphFiles, Lexicon
from colexis.progress import log
from colexis.store.graph import GraphStore
from colexis.store.lexicon_store import LexiconGraph

if TYPE_CHECKING:
    from colexis.store.neo4j.store import Neo4jGraph

#: The delay before a failed server is tried again, so that not every read waits for it.
RETRY_DELAY_SECONDS = 5.0
#: The start of the warning that a read has fallen back from Neo4j.
FALLBACK_MESSAGE = "Reading the embedded graph."


def build_embedded_graph(
    path: Path, files: GraphFiles, previous_path: Path | None, changed_varieties: Collection[str]
) -> None:
    """Write the graph of `files` to `path`, or log why Ladybug cannot."""
    from colexis.store.ladybug import LOAD_ERROR

    if LOAD_ERROR:
        return log.warning("%s", LOAD_ERROR)
    from colexis.store.ladybug.build import build_graph

    build_graph(path, files, previous_path, changed_varieties)


def _open_embedded_graph(lexicon: Lexicon) -> GraphStore:
    from colexis.store.ladybug import LOAD_ERROR

    if LOAD_ERROR or not lexicon.generation.graph_path.exists():
        missing = "This build has no graph database, which Cypher needs. Run `colexis rebuild`."
        return LexiconGraph(lexicon, LOAD_ERROR or missing)
    from colexis.store.ladybug.store import EmbeddedGraph

    return EmbeddedGraph(lexicon)


class StoreSelector:
    """Opens the two stores of one generation lazily, and selects between them."""

    def __init__(self, lexicon: Lexicon, project_id: str) -> None:
        self.lexicon = lexicon
        #: The error that caused the last read to fall back from Neo4j, or an empty string.
        self.fallback_reason = ""
        self._project_id = project_id
        self._embedded: GraphStore | None = None
        self._neo4j: Neo4jGraph | None = None
        self._retry_time = 0.0
        self._open_lock = threading.Lock()

    def open_embedded(self) -> GraphStore:
        with self._open_lock:
            self._embedded = self._embedded or _open_embedded_graph(self.lexicon)
            return self._embedded

    def open_neo4j(self) -> Neo4jGraph:
        from colexis.store.neo4j.connection import Neo4jConnection
        from colexis.store.neo4j.store import Neo4jGraph

        with self._open_lock:
            if self._neo4j is None:
                self._neo4j = Neo4jGraph(self.lexicon, self._project_id, Neo4jConnection())
            return self._neo4j

    def select_store(self, name: str | None) -> GraphStore:
        """Return the store `name`, or the embedded one if Neo4j is unreachable or out of sync."""
        if name == "neo4j" and time.monotonic() >= self._retry_time:
            if self.fallback_reason:
                # Only this thread retries the server. The others fall back without waiting.
                self._retry_time = time.monotonic() + RETRY_DELAY_SECONDS
            try:
                graph = self.open_neo4j()
                graph.verify_sync()
            except ColexisError as error:
                if str(error) != self.fallback_reason:
                    log.warning("%s %s", FALLBACK_MESSAGE, error)
                self.fallback_reason = str(error)
                self._retry_time = time.monotonic() + RETRY_DELAY_SECONDS
            else:
                self.fallback_reason, self._retry_time = "", 0.0
                return graph
        return self.open_embedded()

    def run_with_fallback(
        self, name: str | None, operation: Callable[[GraphStore], pd.DataFrame]
    ) -> pd.DataFrame:
        """Call `operation` on the store `name`. If Neo4j fails, retry on the embedded graph."""
        graph = self.select_store(name)
        try:
            return operation(graph)
        except InputError:
            raise
        except ColexisError:
            if (fallback := self.select_store(graph.name)) is graph:
                raise
            return operation(fallback)

    def describe_store(self, name: str | None) -> pd.DataFrame:
        """Return one row: the active store's name, location, sizes and fallback reason."""
        graph = self.select_store(name)
        sizes = graph.count_elements()
        sizes.insert(0, "store", graph.name)
        sizes.insert(1, "location", str(graph.path or self.open_neo4j().connection.uri))
        return sizes.assign(note=self.fallback_reason if name == "neo4j" else graph.cypher_error)
