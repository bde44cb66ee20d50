"""The interface that both graph stores implement."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from colexis.errors import InputError
from colexis.lexicon import Lexicon
from colexis.store import console, limits, named_queries
from colexis.store.edges import EdgeList
from colexis.store.neighbours import GraphIndex, IncidentEdges


class GraphStore(ABC):
    """Thread-safe read access to the graph of one generation."""

    #: "embedded" or "neo4j".
    name: str
    #: The database file, or None for a server.
    path: Path | None
    #: Why this store cannot run Cypher, or an empty string if it can.
    cypher_error = ""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @property
    def queries(self) -> dict[str, named_queries.NamedQuery]:
        """The named queries, in this store's Cypher dialect."""
        return named_queries.load_queries(self.name)

    @cached_property
    def names(self) -> GraphIndex:
        return GraphIndex(self.lexicon)

    def query(
        self,
        name: str,
        params: Mapping[str, Any] | None = None,
        timeout: float = limits.NAMED_QUERY_TIMEOUT,
    ) -> pd.DataFrame:
        """Run the named query `name`. `params` may give concepts and languages by name."""
        limits.validate_timeout(timeout)
        query = named_queries.get_query(name, self.name)
        if "HAS_WORD" in query.text and "HAS_WORD" not in self.lexicon.files.extra_edges:
            raise InputError(f"{query.name} needs HAS_WORD. Add it: rebuild with `has_word=True`.")
        return self.run_trusted(
            query.text, query.bind_parameters(params or {}, self.lexicon), timeout
        )

    def cypher(
        self,
        text: str,
        params: Mapping[str, Any] | None = None,
        timeout: float = limits.CONSOLE_TIMEOUT,
        max_rows: int = limits.MAX_ROWS,
    ) -> pd.DataFrame:
        """Run the untrusted Cypher `text`, restricted to reading the graph."""
        return console.run_query(self.path, text, params or {}, timeout, max_rows)

    def count_elements(self) -> pd.DataFrame:
        """Return one row with the numbers of synsets, varieties and edges."""
        return self.query("sizes")

    @abstractmethod
    def run_trusted(self, text: str, parameters: Mapping[str, Any], timeout: float) -> pd.DataFrame:
        """Run `text` without validation. Never pass it user-supplied Cypher."""

    @abstractmethod
    def get_links(self, synsets: Collection[str]) -> IncidentEdges:
        """Return the COLEXIFIES relationships of `synsets`, each with that synset as source."""

    @abstractmethod
    def export_edges(self) -> EdgeList:
        """Return every COLEXIFIES relationship, without its forms."""
