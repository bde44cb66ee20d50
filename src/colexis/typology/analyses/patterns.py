"""Patterns: how each variety groups several concepts by their words."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
import pandas as pd

from colexis.errors import InputError
from colexis.stats.permutation_kernel import INSIDE
from colexis.typology.areal_test import AreaMembership
from colexis.typology.sampling import LanguageSample
from colexis.typology.words import group_strings, list_shared_forms, list_words

#: A variety needs a word for every concept, and few have words for many more than this.
MAX_CONCEPTS = 12
_MEMBER_SEPARATOR, _GROUP_SEPARATOR = "=", " / "
_LANGUAGE_COLUMNS = ["name", "family", "macroarea", "latitude", "longitude"]


def format_pattern(is_linked: np.ndarray, names: Sequence[str]) -> str:
    """Return the maximal cliques of the symmetric adjacency matrix `is_linked` over `names`.

    They form a partition unless synonyms make the relation intransitive. Connected components
    would then claim that two concepts share a word when they do not.

    >>> format_pattern(np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]]), ["TREE", "WOOD", "FIRE"])
    'TREE=WOOD / FIRE'
    """
    # Enumerating the subsets of `MAX_CONCEPTS` takes less time than importing a graph library.
    size = len(names)
    subsets = (np.arange(2**size)[:, None] >> np.arange(size)) & 1 == 1
    is_compatible = ~(subsets @ ((is_linked == 0) & ~np.eye(size, dtype=bool)))
    maximal = subsets[(is_compatible == subsets).all(axis=1)]
    cliques = sorted(np.flatnonzero(subset).tolist() for subset in maximal)
    return _GROUP_SEPARATOR.join(
        _MEMBER_SEPARATOR.join(names[index] for index in clique) for clique in cliques
    )


def parse_pattern(text: str, names: Sequence[str]) -> str:
    """Return the canonical spelling of the pattern `text`. Omitted `names` are singletons."""
    indices = {name.casefold(): index for index, name in enumerate(names)}
    is_linked = np.zeros((len(names), len(names)), bool)
    has_slash = any("/" in name for name in names)
    for group in text.split(_GROUP_SEPARATOR if has_slash else "/"):
        members = [member.strip() for member in group.split(_MEMBER_SEPARATOR)]
        if unknown := [member for member in members if member.casefold() not in indices]:
            example = _GROUP_SEPARATOR.join([_MEMBER_SEPARATOR.join(names[:2]), *names[2:]])
            raise InputError(
                f"The pattern {text!r} names {unknown[0]!r}, which is not one of the concepts "
                f"{', '.join(names)}. Write a pattern like {example!r}."
            )
        clique = [indices[member.casefold()] for member in members]
        is_linked[np.ix_(clique, clique)] = True
    return format_pattern(is_linked, names)


class Patterns:
    """The pattern of each variety of `sample` over `concept_ids`, which are spelled as `names`."""

    def __init__(
        self, sample: LanguageSample, concept_ids: Sequence[str], names: Sequence[str]
    ) -> None:
        self._sample, self._concept_ids, self.names = sample, concept_ids, names
        size = len(concept_ids)
        # Both orders of each pair are counted, because the relation may be directed.
        first, second = np.array(list(permutations(range(size), 2))).T
        ids = np.array(concept_ids, object)
        counts = sample.count_pairs(ids[first], ids[second])
        is_complete = counts.attested.sum(axis=0) == len(first)
        links = counts.colexified.T.toarray()[is_complete] > 0
        distinct_links, link_index = np.unique(links, axis=0, return_inverse=True)
        matrices = np.zeros((len(distinct_links), size, size), bool)
        matrices[:, first, second] = distinct_links
        spellings = [format_pattern(matrix | matrix.T, names) for matrix in matrices]
        #: Each variety's pattern, or None if it lacks a word for a concept.
        self.of_variety = np.full(len(is_complete), None, object)
        self.of_variety[is_complete] = np.array(spellings, object)[link_index]

    def list_varieties(self) -> pd.DataFrame:
        """Return each variety's pattern and forms. `forms_1` belongs to the first concept."""
        sample, names = self._sample, self.names
        varieties = sample.hierarchy.varieties
        words = list_words(sample, self._concept_ids)
        forms = {}
        for index in range(len(names)):
            rows = words[words["concept"] == index]
            forms[f"forms_{index + 1}"] = group_strings(
                rows["variety"], rows["form"], len(varieties)
            )
        shared = list_shared_forms(sample, self._concept_ids)
        missing = [
            " and ".join(name for name, cell in zip(names, cells, strict=True) if not cell) or None
            for cells in zip(*forms.values(), strict=True)
        ]
        return (
            varieties[["id", "counts_as", *_LANGUAGE_COLUMNS]]
            .rename(columns={"id": "variety", "counts_as": "language"})
            .assign(
                pattern=pd.array(self.of_variety, "str"),
                shared=group_strings(shared["variety"], shared["form"], len(varieties)),
                **forms,
                missing=pd.array(missing, "str"),
                datasets=varieties["datasets"],
            )
        )

    def list_languages(self) -> pd.DataFrame:
        """Return each language's pattern, with the forms of one variety that has it."""
        hierarchy, has_data = self._sample.hierarchy, pd.notna(self.of_variety)
        language, selected = hierarchy.language_of_variety, self._select_varieties()
        rows = self.list_varieties().iloc[selected].reset_index(drop=True)
        is_other = has_data & (self.of_variety != self.of_variety[selected][language])
        return hierarchy.languages.join(rows.loc[:, "pattern":]).assign(
            variety=rows["variety"],
            varieties=np.bincount(language, has_data).astype(int),
            other_patterns=group_strings(language[is_other], self.of_variety[is_other], len(rows)),
        )

    def count_by_group(self, groups: Sequence[AreaMembership]) -> pd.DataFrame:
        """Count the languages and families of each pattern that occurs in each of `groups`."""
        languages = pd.DataFrame(
            {
                "pattern": self.of_variety[self._select_varieties()],
                "family": self._sample.hierarchy.family_of_language,
            }
        ).dropna()
        rows = []
        for group in groups:
            members = languages[group.sides[languages.index] == INSIDE]
            weights = 1 / members.groupby("family")["family"].transform("size")
            family_count = members["family"].nunique()
            for pattern, count in members["pattern"].value_counts().items():
                cases = members[members["pattern"] == pattern]
                counts = count, len(members), cases["family"].nunique(), family_count
                rates = count / len(members), weights[cases.index].sum() / family_count
                rows.append((group.name, pattern, *counts, *rates))
        columns = ["group", "pattern", "pattern_languages", "languages", "pattern_families"]
        return pd.DataFrame(rows, columns=[*columns, "families", "rate", "family_rate"])

    def list_spellings(self) -> list[str]:
        """Return the patterns that occur, the most frequent first."""
        return pd.Series(self.of_variety).value_counts().index.tolist()

    def match_varieties(self, patterns: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return two `patterns` × varieties masks: of having any pattern, and that one."""
        matches = np.array(patterns, object)[:, None] == self.of_variety
        return np.broadcast_to(pd.notna(self.of_variety), matches.shape), matches

    def _select_varieties(self) -> np.ndarray:
        """Return for each language the largest variety with its most frequent pattern."""
        hierarchy = self._sample.hierarchy
        language = hierarchy.language_of_variety
        codes = pd.factorize(self.of_variety)[0]
        _, cell, cell_sizes = np.unique(
            language * (codes.max() + 2) + codes + 1, return_inverse=True, return_counts=True
        )
        votes = np.where(codes >= 0, cell_sizes[cell], 0)
        order = np.lexsort((-hierarchy.varieties["concepts"].to_numpy(), -votes, language))
        return order[np.unique(language[order], return_index=True)[1]]


def sort_by_pattern(rows: pd.DataFrame) -> pd.DataFrame:
    """Sort `rows` by pattern (fewest groups first, missing last), family and name."""
    group_count = rows["pattern"].str.count(_GROUP_SEPARATOR)
    rows = rows.assign(group_count=group_count)
    rows = rows.sort_values(["group_count", "pattern", "family", "name"], ignore_index=True)
    return rows.drop(columns="group_count")
