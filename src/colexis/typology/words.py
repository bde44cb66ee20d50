"""The forms behind the counts of a sample."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from colexis.lexicon.unions import expand_unions, split_union
from colexis.typology.sampling import LanguageSample


def list_words(sample: LanguageSample, concept_ids: Sequence[str]) -> pd.DataFrame:
    """Return concept (an index in `concept_ids`), variety (an index), key and form of each word.

    A dictionary's homonym has its number, as in bank².
    """
    return sample.query(
        """SELECT DISTINCT concept, variety, key,
               if(homonym IS NULL, form, coalesce(value, form)) AS form
        FROM attestations JOIN members USING (language) JOIN concept_members USING (synset)
        WHERE list_contains($synsets::TEXT[], synset)""",
        {"synsets": [synset for id in concept_ids for synset in split_union(id)]},
        concept_members=expand_unions(concept_ids).to_pandas(),
    )


def list_shared_forms(
    sample: LanguageSample, concept_ids: Sequence[str], is_ordered: bool = False
) -> pd.DataFrame:
    """Return the variety index and the form of each word that links two of `concept_ids`.

    A partial match has the shared part in square brackets. With `is_ordered`, a directed relation
    must lead from an earlier concept to a later one.
    """
    relation, tables = sample.data_filter.relation, []
    if relation in ("full", "loose"):
        words = list_words(sample, concept_ids)
        is_shared = words.groupby(["variety", "key"])["concept"].transform("nunique") > 1
        tables.append(words.loc[is_shared, ["variety", "form"]])
    if relation != "full":
        matches = sample.select_partial_lexicon(concept_ids).query_concept_matches(
            concept_ids,
            f"""SELECT variety, unnest(forms) AS form FROM matches JOIN members USING (language)
            WHERE first < second OR {not is_ordered}""",
            members=sample.members,
        )
        tables.append(matches.to_pandas())
    return pd.concat(tables, ignore_index=True)


def group_strings(
    row_indices: np.ndarray | pd.Series, strings: Iterable[str], row_count: int
) -> list[list[str]]:
    """Return, for each of `row_count` rows, its distinct `strings` in sorted order."""
    groups: list[set[str]] = [set() for _ in range(row_count)]
    for row_index, string in zip(row_indices.tolist(), strings, strict=True):
        groups[row_index].add(string)
    return [sorted(group) for group in groups]
