"""The state of one concept pair in each variety and each language."""

import numpy as np
import pandas as pd

from colexis.lexicon.resolution import Concept
from colexis.lexicon.unions import split_union
from colexis.typology.sampling import LanguageSample
from colexis.typology.words import group_strings, list_shared_forms, list_words

COLEXIFIES, DISTINGUISHES, MIXED = "colexifies", "distinguishes", "mixed"
UNDERSPECIFIED, NO_DATA = "underspecified", "no data"


def get_variety_states(sample: LanguageSample, a: Concept, b: Concept) -> pd.DataFrame:
    """Return each variety's state for concepts `a` and `b`, with the supporting forms."""
    varieties = sample.hierarchy.varieties
    columns = ["id", "counts_as", "name", "family", "macroarea", "latitude", "longitude"]
    rows = varieties[columns].rename(columns={"id": "variety", "counts_as": "language"})
    words = _PairWords(sample, a, b)
    return rows.assign(
        state=words.states,
        **words.group_forms(np.arange(len(rows))),
        missing=words.describe_missing(words.has_a, words.has_b),
        datasets=varieties["datasets"],
        flag=varieties["flag"],
    )


def get_language_states(sample: LanguageSample, a: Concept, b: Concept) -> pd.DataFrame:
    """Return a row for each language. It is `mixed` if its varieties with data disagree."""
    hierarchy, words = sample.hierarchy, _PairWords(sample, a, b)
    language = hierarchy.language_of_variety

    def count_by_language(varieties: np.ndarray) -> np.ndarray:
        return np.bincount(language, varieties).astype(int)

    colexifying = count_by_language(words.states == COLEXIFIES)
    distinguishing = count_by_language(words.states == DISTINGUISHES)
    is_underspecified = count_by_language(words.states == UNDERSPECIFIED) > 0
    states = np.select(
        [colexifying * distinguishing > 0, colexifying > 0, distinguishing > 0, is_underspecified],
        [MIXED, COLEXIFIES, DISTINGUISHES, UNDERSPECIFIED],
        NO_DATA,
    )
    has_a, has_b = count_by_language(words.has_a) > 0, count_by_language(words.has_b) > 0
    missing = words.describe_missing(has_a, has_b)
    missing[(colexifying + distinguishing == 0) & pd.isna(missing)] = "no one variety has both"
    has_data = words.states != NO_DATA
    sources = hierarchy.varieties["datasets"][has_data].explode()
    return hierarchy.languages.assign(
        state=states,
        varieties=colexifying + distinguishing,
        colexifying_varieties=colexifying,
        **words.group_forms(language),
        missing=missing,
        datasets=group_strings(language[sources.index], sources, len(states)),
    )


def sort_by_state(rows: pd.DataFrame) -> pd.DataFrame:
    """Sort `rows` by state (colexifying first), family and name."""
    order = pd.Index([COLEXIFIES, MIXED, DISTINGUISHES, UNDERSPECIFIED, NO_DATA])
    rows = rows.sort_values(["family", "name"])
    return rows.sort_values("state", key=order.get_indexer, kind="stable", ignore_index=True)


def summarize_forms(shared: list[str], *form_lists: list[str]) -> str:
    """Return two of the `shared` forms, or else a different form from each of `form_lists`."""
    examples: list[str] = []
    for forms in form_lists:
        examples += [form for form in forms if form not in examples][:1]
    return ", ".join(shared[:2]) or " ≠ ".join(examples)


class _PairWords:
    """The words that the sample's varieties have for two concepts, or for broader ones."""

    def __init__(self, sample: LanguageSample, a: Concept, b: Concept) -> None:
        self._labels = a.label, b.label
        parts = sample.lexicon.concepts.parts
        broad_a, broad_b = (
            parts["broad"][parts["part"].isin(split_union(c.id))].tolist() for c in (a, b)
        )
        words = list_words(sample, [a.id, b.id, *broad_a, *broad_b])
        is_a, is_b, is_broad = words["concept"] == 0, words["concept"] == 1, words["concept"] > 1
        is_broad_b = words["concept"] >= 2 + len(broad_a)
        shared = list_shared_forms(sample, [a.id, b.id], is_ordered=True)
        self._forms = {
            "shared": shared,
            "forms_a": words[is_a],
            "forms_b": words[is_b],
            "broad_forms": words[is_broad],
        }

        def any_per_variety(rows: pd.DataFrame) -> np.ndarray:
            return np.bincount(rows["variety"], minlength=len(sample.hierarchy.varieties)) > 0

        self.has_a, self.has_b = any_per_variety(words[is_a]), any_per_variety(words[is_b])
        covers_a = self.has_a | any_per_variety(words[is_broad & ~is_broad_b])
        covers_b = self.has_b | any_per_variety(words[is_broad_b])
        self.states = np.select(
            [any_per_variety(shared), self.has_a & self.has_b, covers_a & covers_b],
            [COLEXIFIES, DISTINGUISHES, UNDERSPECIFIED],
            NO_DATA,
        )

    def group_forms(self, row_of_variety: np.ndarray) -> dict[str, list[list[str]]]:
        row_count = row_of_variety.max() + 1
        return {
            name: group_strings(row_of_variety[rows["variety"]], rows["form"].tolist(), row_count)
            for name, rows in self._forms.items()
        }

    def describe_missing(self, has_a: np.ndarray, has_b: np.ndarray) -> np.ndarray:
        a, b = self._labels
        return np.array([f"{a} and {b}", b, a, None], object)[has_a + 2 * has_b]
