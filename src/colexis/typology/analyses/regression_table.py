"""A table for regression: every attested pair of a concept set, whether colexified or not."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from colexis.embed.space import SynsetSpace, normalize_rows
from colexis.stats.threads import map_in_threads
from colexis.typology.chance import add_chance
from colexis.typology.pair_counts import ConceptPairs
from colexis.typology.sampling import LanguageSample


def count_attested_pairs(sample: LanguageSample, concept_ids: Sequence[str]) -> pd.DataFrame:
    """Return the counts and the chance test of each pair of `concept_ids` that a language attests.

    Under the affix relation, each order of a pair has a row.
    """
    ids = pd.array(sorted(concept_ids), "str")
    is_pair = ~np.eye(len(ids), dtype=bool)
    first, second = np.nonzero(
        is_pair if sample.data_filter.relation == "affix" else np.triu(is_pair)
    )
    rows = pd.DataFrame({"source": ids.take(first), "target": ids.take(second)})
    hierarchy = sample.hierarchy

    def summarize(pairs: ConceptPairs) -> pd.DataFrame:
        counts = pairs.count_units(hierarchy.language_of_variety, hierarchy.family_of_language)
        return counts.summarize()

    batches = sample.link_pairs(rows["source"], rows["target"]).split()
    rows = rows.join(pd.concat(map_in_threads(summarize, batches), ignore_index=True))
    rows = rows[rows["languages"] > 0]
    rows.insert(4, "rate", rows["colexifying"] / rows["languages"])
    return sample.add_labels(add_chance(sample, rows, tests_all=True))


def add_similarity(rows: pd.DataFrame, space: SynsetSpace) -> pd.DataFrame:
    """Add the cosine of each pair's synset vectors in `space`, null if one has no vector."""
    codes, ids = pd.factorize(pd.concat([rows["source"], rows["target"]]))
    indices = space.synsets.get_indexer(ids)
    vectors = normalize_rows(space.matrix[indices])
    vectors[indices < 0] = np.nan
    return rows.assign(similarity=(vectors @ vectors.T)[*codes.reshape(2, -1)].astype(float))


def add_norms(rows: pd.DataFrame, norms: pd.DataFrame, qualifier: str) -> pd.DataFrame:
    """Add `source_NAME` and `target_NAME` for each column of `norms`, which is indexed by synset.

    A NAME that is in use is prefixed with `qualifier`.
    """
    columns: dict[str, Any] = {}
    for name, values in norms.items():
        unique_name = name
        while f"source_{unique_name}" in {*rows, *columns}:
            unique_name = f"{qualifier}_{unique_name}"
        for end in ("source", "target"):
            columns[f"{end}_{unique_name}"] = rows[end].map(values)
    return rows.join(pd.DataFrame(columns))
