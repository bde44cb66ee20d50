"""A store without a database, for machines on which Ladybug cannot be loaded."""

from collections.abc import Collection
from typing import Any, NoReturn

import pandas as pd

from colexis.errors import ColexisError
from colexis.lexicon import Lexicon
from colexis.store.edges import EdgeList
from colexis.store.graph import GraphStore
from colexis.store.neighbours import IncidentEdges, get_lexicon_links


class LexiconGraph(GraphStore):
    """Reads edges from `lexicon`, and refuses Cypher with the message `reason`."""

    name = "embedded"

    def __init__(self, lexicon: Lexicon, reason: str) -> None:
        super().__init__(lexicon)
        self.path = lexicon.generation.path
        self.cypher_error = reason

    def run_trusted(self, *arguments: Any, **options: Any) -> NoReturn:
        raise ColexisError(self.cypher_error)

    cypher = run_trusted

    def count_elements(self) -> pd.DataFrame:
        return self.lexicon.sql(
            """SELECT (SELECT count(*) FROM synsets) AS synsets,
            (SELECT count(*) FROM varieties) AS varieties, (SELECT count(*) FROM edges) AS edges"""
        )

    def get_links(self, synsets: Collection[str]) -> IncidentEdges:
        return get_lexicon_links(self.lexicon, synsets, self.names)

    def export_edges(self) -> EdgeList:
        return EdgeList.from_lexicon(self.lexicon)
