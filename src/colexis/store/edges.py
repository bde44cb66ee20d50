"""The graph's edges as arrays, the input of the embedding models."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from colexis.lexicon import Lexicon


@dataclass(frozen=True)
class EdgeList:
    """One entry for each COLEXIFIES relationship, sorted by source, target and language.

    `source` and `target` are indices into `synsets`, the sorted IDs of the synsets that have an
    edge. `language` indexes `languages`, the sorted IDs of the varieties that have one.
    """

    synsets: list[str]
    languages: list[str]
    source: NDArray[np.int32]
    target: NDArray[np.int32]
    language: NDArray[np.int32]
    weight: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.source)

    @classmethod
    def from_lexicon(cls, lexicon: Lexicon) -> EdgeList:
        """Return the edges of `lexicon`, which may be restricted, without a graph database."""
        nodes = lexicon.query_arrow("SELECT id, id AS key FROM synsets")
        edges = lexicon.query_arrow("SELECT source, target, language, weight FROM edges")
        return cls.from_tables(nodes, edges)

    @classmethod
    def from_tables(cls, nodes: pa.Table, edges: pa.Table) -> EdgeList:
        """Sort and index `edges`, whose endpoints refer to the `key` column of `nodes`."""
        keys = pa.chunked_array([pc.unique(edges[column]) for column in ("source", "target")])
        nodes = nodes.filter(pc.is_in(nodes["key"], pc.unique(keys))).sort_by("id")
        languages = pc.unique(edges["language"]).sort()
        source, target, language = (
            pc.index_in(edges[column], value_set).to_numpy()
            for column, value_set in (
                ("source", nodes["key"]),
                ("target", nodes["key"]),
                ("language", languages),
            )
        )
        order = np.lexsort((language, source.astype(np.int64) * len(nodes) + target))
        return cls(
            nodes["id"].to_pylist(),
            languages.to_pylist(),
            source[order],
            target[order],
            language[order],
            edges["weight"].to_numpy()[order],
        )
