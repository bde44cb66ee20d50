"""The chance columns of a table of pairs, and the selection of the pairs that exceed chance."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from colexis.lexicon.unions import split_union
from colexis.typology.chance_table import CHANCE_COLUMNS, compute_chance_values, get_chance_table
from colexis.typology.sampling import LanguageSample

#: A pair exceeds chance if its q_chance is below this value.
MAX_Q_CHANCE = 0.05
#: With fewer families or concepts than these, the test has too little power to discard a pair.
MIN_FAMILIES, MIN_CONCEPTS = 10, 30


def add_chance(sample: LanguageSample, rows: pd.DataFrame, tests_all: bool = False) -> pd.DataFrame:
    """Return `rows` with `CHANCE_COLUMNS` for each source and target, in either order.

    Without `tests_all`, they may be null for a pair that `sample` does not colexify. An affix pair
    is ordered, and is reversed where the optional column `direction` is "backward".
    """
    indices, ids = pd.factorize(
        pd.concat([rows["source"], rows["target"]], ignore_index=True), sort=True
    )
    concept_ids, ends = ids.tolist(), indices.reshape(2, -1)
    if sample.data_filter.relation != "affix":
        ends = np.sort(ends, axis=0)
    elif "direction" in rows:
        ends = np.where(rows["direction"] == "backward", ends[::-1], ends)
    values, is_pending = np.full((len(rows), len(CHANCE_COLUMNS)), np.nan), np.ones(len(rows), bool)
    # A pair of the sample's own concepts has the same values whatever the other rows are.
    samples = list(dict.fromkeys(cover_concepts(sample, ids) for ids in ((), concept_ids)))
    for covering in samples:
        table = get_chance_table(covering)
        table_ends = table.find_concepts(concept_ids)[ends]
        is_covered = is_pending & (table_ends >= 0).all(axis=0)
        values[is_covered] = table.get_values(*table_ends[:, is_covered])
        is_pending &= ~is_covered
    if (is_pending := np.isnan(values[:, 0]) if tests_all else is_pending).any():
        used, pending_ends = np.unique(ends[:, is_pending], return_inverse=True)
        pending_ids = [concept_ids[index] for index in used]
        values[is_pending] = compute_chance_values(samples[-1], pending_ids, *pending_ends)
    return rows.assign(**dict(zip(CHANCE_COLUMNS, values.T, strict=True)))


def exceeds_chance(sample: LanguageSample, rows: pd.DataFrame) -> np.ndarray:
    """Return the mask of the `rows` to draw: those above chance, or all if there is no test."""
    if not has_power(sample):
        return np.ones(len(rows), bool)
    rows = rows if "q_chance" in rows else add_chance(sample, rows)
    # A pair with a null q_chance was not tested.
    return ~(rows["q_chance"] >= MAX_Q_CHANCE).to_numpy()


def sort_by_chance(rows: pd.DataFrame) -> pd.DataFrame:
    """Return `rows` with those above chance first, and otherwise in their order."""
    order = np.argsort(~(rows["q_chance"].to_numpy() < MAX_Q_CHANCE), kind="stable")
    return rows.take(order).reset_index(drop=True)


def has_power(sample: LanguageSample) -> bool:
    """Return whether `sample` is large enough for a failed test to be evidence of an accident."""
    hierarchy = sample.hierarchy
    return bool(
        hierarchy.family_of_language.max() + 1 >= MIN_FAMILIES
        and hierarchy.varieties["concepts"].max() >= MIN_CONCEPTS
    )


def cover_concepts(sample: LanguageSample, concept_ids: Iterable[str]) -> LanguageSample:
    """Return the sample whose chance table has `concept_ids`: of comparable or of all concepts."""
    covering = sample.select_scope(sample.data_filter.concepts)
    # The partial matches of a whole wordnet are too many to find without a request.
    if covering.concept_ids is None or sample.data_filter.relation != "full":
        return covering
    # A union of concepts is in no table.
    is_covered = all(id in covering.concept_ids or len(split_union(id)) > 1 for id in concept_ids)
    return covering if is_covered else sample.select_scope("all")
