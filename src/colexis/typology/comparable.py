"""Selection of the concepts that can be compared across languages."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from colexis.filters import ConceptScope
from colexis.lexicon import Lexicon
from colexis.lexicon.database import build_in_condition
from colexis.lexicon.dataset_storage import load_stored_datasets

#: Below this count, and below half of a lexicon's concepts, the default selects all concepts.
MIN_COMPARABLE_CONCEPTS = 100


def select_concepts(lexicon: Lexicon, scope: ConceptScope | None) -> frozenset[str] | None:
    """Return the synset IDs that `scope` selects in `lexicon`, or None for all of them.

    If `scope` is None, they are the comparable concepts, unless `lexicon` has too few of those.
    """
    if scope == "all":
        return None
    comparable, concept_count = lexicon.get_derived(_find_comparable_concepts)
    has_too_few = len(comparable) < min(MIN_COMPARABLE_CONCEPTS, concept_count / 2)
    if len(comparable) == concept_count or (scope is None and has_too_few):
        return None
    return comparable


def get_comparable_concepts(lexicon: Lexicon) -> frozenset[str]:
    """Return the attested concepts of Concepticon and of users' wordlists."""
    return lexicon.get_derived(_find_comparable_concepts)[0]


def add_concepticon_ids(lexicon: Lexicon, rows: pd.DataFrame) -> pd.DataFrame:
    """Return `rows` with the Concepticon IDs of source and target, null where there is none."""
    synsets, ids = lexicon.get_derived(_read_concepticon_ids)
    ends = pa.array(pd.concat([rows["source"], rows["target"]], ignore_index=True), synsets.type)
    values = ids.take(pc.index_in(ends, synsets).fill_null(-1).to_numpy(), allow_fill=True)
    return rows.assign(
        source_concepticon=values[: len(rows)], target_concepticon=values[len(rows) :]
    )


def _read_concepticon_ids(lexicon: Lexicon) -> tuple[pa.Array, pd.api.extensions.ExtensionArray]:
    rows = lexicon.query_arrow("SELECT id, concepticon FROM synsets WHERE concepticon NOT NULL")
    synsets = rows["id"].combine_chunks().cast(pa.large_string())
    return synsets, pd.array(rows["concepticon"].to_pylist(), "Int64")


def _find_comparable_concepts(lexicon: Lexicon) -> tuple[frozenset[str], int]:
    """Return the comparable concepts, and the count of all attested concepts."""
    datasets = (source.dataset for source in load_stored_datasets(lexicon.generation.path).values())
    # The editors of a published, linked wordlist left its other glosses unlinked deliberately.
    names = [d.name for d in datasets if d.kind == "wordlist" and (d.needs_matching or not d.url)]
    # Both conditions avoid a scan of all words where they can.
    listed = build_in_condition("dataset", names)
    is_filtered = lexicon.stamp != lexicon.generation.stamp
    attested = "id IN (SELECT synset FROM attestations)" if is_filtered else "varieties > 0"
    rows = lexicon.query_arrow(
        f"""SELECT count(*) AS total, list(id) FILTER (
            concepticon NOT NULL OR id IN (SELECT synset FROM attestations WHERE {listed})) AS ids
        FROM synsets WHERE {attested}"""
    ).to_pylist()[0]
    return frozenset(rows["ids"] or ()), rows["total"]
