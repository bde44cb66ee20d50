"""The chance model fitted to a language sample, cached in the project."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from colexis import progress
from colexis.lexicon.unions import split_union
from colexis.stats.chance_data import Matches, Words
from colexis.typology.array_cache import Arrays, load_or_compute
from colexis.typology.sampling import LanguageSample, cache_per_sample

if TYPE_CHECKING:
    from colexis.stats.chance import ChanceResult

CHANCE_COLUMNS = ["expected_families", "p_chance", "q_chance"]
#: The model of all concepts holds every edge in memory, so it has this limit.
MAX_EDGES = 10_000_000
#: Increment when the model changes, to invalidate the cached results.
_MODEL_VERSION = 8
#: The Concepticon categories whose words share inflections and light verbs.
_INFLECTED_CATEGORIES = ["Action/Process", "Property"]


class ChanceTable:
    """The tests of the pairs that a sample colexifies. `arrays` also has the model's fields."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.concept_ids = pd.Index(arrays["concept_ids"], dtype="str")

    @cached_property
    def _index_of_concept(self) -> dict[str, int]:
        return {id: index for index, id in enumerate(self.concept_ids.tolist())}

    def find_concepts(self, ids: Sequence[str]) -> np.ndarray:
        """Return the index of each of `ids` in `concept_ids`, or -1."""
        return np.array([self._index_of_concept.get(id, -1) for id in ids], int)

    def get_values(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Return `CHANCE_COLUMNS` for each pair of indices, or NaN if it is not colexified."""
        keys, values = source << 32 | target, np.full((len(source), len(CHANCE_COLUMNS)), np.nan)
        if len(table_keys := self.arrays["keys"]):
            rows = np.searchsorted(table_keys, keys).clip(max=len(table_keys) - 1)
            is_found = table_keys[rows] == keys
            values[is_found] = self.arrays["values"][rows[is_found]]
        return values

    def to_frame(self) -> pd.DataFrame:
        """Return source, target, families and `CHANCE_COLUMNS` of each pair."""
        source, target = map(self.concept_ids.take, np.divmod(self.arrays["keys"], 1 << 32))
        columns = {"source": source, "target": target, "families": self.arrays["families"]}
        return pd.DataFrame(
            columns | dict(zip(CHANCE_COLUMNS, self.arrays["values"].T, strict=True))
        )


@cache_per_sample
def get_chance_table(sample: LanguageSample) -> ChanceTable:
    """Return the tests of the pairs of `sample`. If there are too many, it has no concepts."""
    partitions = sample.lexicon.generation.manifest["segments"].values()
    if sample.concept_ids is None and sum(p["edges"] for p in partitions) > MAX_EDGES:
        progress.log.warning(
            "Above %s edges, only comparable concepts are compared with chance.", f"{MAX_EDGES:,}"
        )
        return ChanceTable({"concept_ids": [], "keys": []})
    key = _MODEL_VERSION, sample.stamp
    return ChanceTable(load_or_compute(sample.lexicon, "chance", key, lambda: _fit_model(sample)))


def _fit_model(sample: LanguageSample) -> Arrays:
    from colexis.stats.chance import compare_with_chance

    hierarchy, concept_ids = sample.hierarchy, sample.list_concepts()
    with progress.track_task("Comparing pairs with chance"):
        result, model = compare_with_chance(
            *read_words(sample, concept_ids),
            hierarchy.family_of_variety,
            hierarchy.dataset_of_lect[hierarchy.lect_of_variety],
            is_directed=sample.data_filter.relation == "affix",
        )
    return model._asdict() | {
        "concept_ids": np.array(concept_ids, str),
        "keys": result.source << 32 | result.target,
        "families": result.families,
        "values": _stack_values(result),
    }


def compute_chance_values(
    sample: LanguageSample, concept_ids: Sequence[str], source: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """Return a row of `CHANCE_COLUMNS` for each pair of indices in `concept_ids`.

    The model is that of `sample`, but the concepts may be any synsets or unions, and the pairs need
    not be colexified. Unless the relation is directed, each has `source < target`.
    """
    from colexis.stats.chance import ChanceModel, compare_pairs_with_model

    table = get_chance_table(sample)
    if table.concept_ids.empty:
        return np.full((len(source), len(CHANCE_COLUMNS)), np.nan)
    model = ChanceModel(*(table.arrays[name] for name in ChanceModel._fields))
    words, matches = read_words(sample, concept_ids)
    families = sample.hierarchy.family_of_variety
    return _stack_values(compare_pairs_with_model(model, words, matches, families, source, target))


def _stack_values(result: ChanceResult) -> np.ndarray:
    return np.column_stack([result.expected_families, result.p_values, result.q_values])


def read_words(sample: LanguageSample, concept_ids: Sequence[str]) -> tuple[Words, Matches]:
    """Return the words of `concept_ids` in `sample`, and their matches under its relation."""
    relation, matches = sample.data_filter.relation, []
    has_identity = relation in ("full", "loose")
    matrix = sample.get_word_matrix(concept_ids, sample.list_concepts() if has_identity else ())
    if has_identity:
        source, target, word = matrix.list_shared_words()
        length, sense_count = matrix.length[word], matrix.sense_count[word].clip(min=2)
        matches.append(Matches(source, target, matrix.variety[word], length, length, sense_count))
    if relation != "full":
        rows = sample.select_partial_lexicon(concept_ids).query_concept_matches(
            concept_ids,
            f"""SELECT first, second, variety::INT, first_length, second_length, 2::UTINYINT
            FROM matches JOIN members USING (language)
            WHERE first < second OR {relation == "affix"}""",
            members=sample.members,
        )
        matches.append(Matches(*(column.to_numpy() for column in rows.columns)))
    concept = np.repeat(np.arange(len(concept_ids)), np.diff(matrix.words.indptr))
    word = matrix.words.indices
    classes = _classify_concepts(sample, concept_ids) if relation == "overlap" else None
    return (
        Words(concept, matrix.variety[word], matrix.length[word], classes),
        Matches(*map(np.concatenate, zip(*matches, strict=True))),
    )


def _classify_concepts(sample: LanguageSample, concept_ids: Sequence[str]) -> np.ndarray:
    """Return 1 plus each concept's index in `_INFLECTED_CATEGORIES`, or 0 if it is in none."""
    categories = sample.lexicon.concepts.frame.set_index("synset")["category"]
    synsets = [split_union(id)[0] for id in concept_ids]
    return pd.Index(_INFLECTED_CATEGORIES).get_indexer(categories.reindex(synsets)) + 1
