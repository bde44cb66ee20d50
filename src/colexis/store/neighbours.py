"""Compute the neighbourhood of a word or a concept.

A common verb has tens of thousands of rows, so the store returns unaggregated edges and this
module counts them with NumPy.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from colexis.errors import InputError
from colexis.lexicon import Lexicon
from colexis.progress import log


@dataclass(frozen=True)
class IncidentEdges:
    """The edges of the synsets in `source`. Endpoints are indices into `GraphIndex.synsets`."""

    source: NDArray[np.int32]
    target: NDArray[np.int32]
    language: pa.ChunkedArray


class GraphIndex:
    """A generation's synsets sorted by ID."""

    def __init__(self, lexicon: Lexicon) -> None:
        # pandas stores large_string, so these columns convert to a DataFrame without a copy.
        schema = pa.schema({"id": pa.large_string(), "label": pa.large_string()})
        synsets = lexicon.query_arrow("SELECT id, label FROM synsets")
        self.synsets = synsets.cast(schema).combine_chunks()

    def build_mask(self, ids: Collection[str]) -> NDArray[np.bool_]:
        """Return a mask over `self.synsets` that is true for the synsets in `ids`."""
        return pc.is_in(self.synsets["id"], pa.array(list(ids), pa.large_string())).to_numpy()

    def find_indices(self, ids: pa.ChunkedArray) -> NDArray[np.int32]:
        """Return the index of each of `ids` in `self.synsets`, or -1 if it is absent."""
        encoded = ids.cast(pa.large_string()).combine_chunks().dictionary_encode()
        return self.search_ids(encoded.dictionary)[encoded.indices.to_numpy()]

    def search_ids(self, ids: list[str] | pa.Array) -> NDArray[np.int32]:
        """Return the index of each of `ids`, or -1 if it is absent, by binary search."""
        needles, sorted_ids = pa.array(ids, pa.large_string()), self.synsets["id"]
        left, right = (
            pc.search_sorted(sorted_ids, needles, side=side).to_numpy().astype(np.int32)
            for side in ("left", "right")
        )
        return np.where(left < right, left, np.int32(-1))

    def map_node_keys(self, nodes: pa.Table) -> NDArray[np.int32]:
        """Return an array that maps each store-internal `key` of `nodes` to its index, or -1."""
        keys = nodes["key"].to_numpy()
        indices = np.full(keys.max(initial=0) + 1, -1, np.int32)
        order = np.argsort(keys, kind="stable")
        ids = nodes["id"].take(order).cast(pa.large_string())
        # After a full load, key order equals ID order and no hashing is needed.
        is_sorted = ids == self.synsets["id"]
        indices[keys[order]] = np.arange(len(ids)) if is_sorted else self.find_indices(ids)
        return indices


def resolve_word_senses(word: str, language: str, lexicon: Lexicon) -> list[str]:
    """Return the synset IDs of `word` in `language`, or raise InputError with suggestions."""
    senses = lexicon.lookup([word], language)
    if senses.empty:
        hint = _format_suggestions(word, language, lexicon)
        raise InputError(f"{word!r} is not a known word of {language}.{hint}")
    form, variety, match = senses.iloc[0][["form", "language", "match"]]
    if match != "exact":
        log.info("Matched %s to the form %s in %s.", word, form, variety)
    return sorted(set(senses["synset"]))


def _format_suggestions(word: str, language: str, lexicon: Lexicon) -> str:
    for length in dict.fromkeys([len(word), len(word) - 1, len(word) // 2, 2]):
        suggestions = lexicon.suggest_words(word[: max(length, 1)], language, limit=5)
        if not suggestions.empty:
            return f" Words that begin like it: {', '.join(dict.fromkeys(suggestions['form']))}."
    return ""


def get_lexicon_links(
    lexicon: Lexicon, synsets: Collection[str], index: GraphIndex
) -> IncidentEdges:
    """Return the edges of `synsets` from `lexicon`, each with that synset as source."""
    edges = lexicon.query_arrow(
        """SELECT source, target, language FROM edges WHERE source IN (SELECT unnest($ids))
        UNION ALL
        SELECT target, source, language FROM edges WHERE target IN (SELECT unnest($ids))""",
        {"ids": list(synsets)},
    )
    source, target = (index.find_indices(edges[column]) for column in ("source", "target"))
    return IncidentEdges(source, target, edges["language"])


def count_neighbours(
    edges: IncidentEdges, index: GraphIndex, variety_groups: pd.DataFrame
) -> pd.DataFrame:
    """Return one row per synset pair in `edges`, in the varieties that index `variety_groups`.

    Each column of `variety_groups` holds integer codes, and gives a column of distinct counts.
    """
    variety_ids = pa.array(variety_groups.index, pa.string())
    variety_indices = pc.index_in(edges.language, variety_ids).fill_null(-1).to_numpy()
    pair_keys = edges.source.astype(np.int64) * len(index.synsets) + edges.target
    pair_keys, variety_indices = (a[variety_indices >= 0] for a in (pair_keys, variety_indices))
    pairs, rows, variety_counts = np.unique(pair_keys, return_inverse=True, return_counts=True)
    columns = {}
    for name, indices in zip(("source", "target"), divmod(pairs, len(index.synsets)), strict=True):
        columns[name], columns[f"{name}_label"] = index.synsets.take(indices).columns
    for name, codes in variety_groups.items():
        columns[name] = _count_distinct(rows, codes.to_numpy()[variety_indices], len(pairs))
    return pa.table(columns | {"varieties": variety_counts}).to_pandas(use_threads=False)


def _count_distinct(
    rows: NDArray[np.intp], groups: NDArray[np.intp], row_count: int
) -> NDArray[np.intp]:
    """Count the distinct values of `groups` for each row index in `rows`."""
    width = groups.max(initial=0) + 1
    cells = np.sort(rows * width + groups)
    return np.bincount(cells[np.diff(cells, prepend=-1) != 0] // width, minlength=row_count)
