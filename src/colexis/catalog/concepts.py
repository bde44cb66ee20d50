"""The concept table, which joins Swadesh entries, Concepticon and WordNet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from colexis.catalog import bundled_tables
from colexis.catalog.synset_ids import BABELNET_ID
from colexis.catalog.wordnet import load_wordnet_synsets
from colexis.errors import InputError

#: Concepticon IDs of (ARM, HAND) × (UPPER ARM, LOWER ARM) and (LEG, FOOT) × (UPPER LEG, LOWER LEG).
#: A word for the whole limb, however it is glossed, also fills the entries for its segments.
_LIMB_SEGMENTS = {*product((1673, 1277), (431, 446)), *product((1297, 1301), (471, 447))}


def get_swadesh_list(length: Literal[110, 207]) -> list[int]:
    """Return the Concepticon IDs of the Swadesh list with `length` entries, in PanLex order."""
    entries = bundled_tables.read_bundled_tsv("swadesh")
    return entries.loc[entries["list"] == length, "concepticon"].tolist()


class ConceptTable:
    """A one-to-one mapping from Concepticon concepts to nodes: a synset or `concepticon:<id>`.

    `concepticon` updates the bundled concepts, and `relations` replaces the bundled relations.
    `overrides` maps a Concepticon ID to a different synset, or to None for no synset.
    """

    def __init__(
        self,
        concepticon: pa.Table | None = None,
        relations: pa.Table | None = None,
        overrides: Mapping[int, str | None] = {},
    ) -> None:
        concepts = bundled_tables.read_bundled_table("concepticon").to_pandas()
        if concepticon is not None:
            concepts = pd.concat([concepts, concepticon.to_pandas()])
        concepts = concepts.drop_duplicates("concepticon", keep="last").sort_values("concepticon")
        self._current_ids = _resolve_replacements(concepts)
        if relations is None:
            relations = bundled_tables.read_bundled_table("concept_relations")
        self._relations = relations
        frame = concepts[concepts["concepticon"].isin(self._current_ids.values())]
        self._glosses: dict[int, str] = dict(
            zip(frame["concepticon"].tolist(), frame["gloss"].tolist(), strict=True)
        )
        table = bundled_tables.read_bundled_tsv("concepts").dropna(subset="synset")
        self._synsets = self._assign_nodes(table, overrides)
        frame = frame[["concepticon", "gloss", "semantic_field", "category", "definition"]]
        words = frame["concepticon"].map(table.set_index("concepticon")["label"])
        words = words.fillna(frame["gloss"].str.lower())
        #: Columns: concepticon, gloss, semantic_field, category, definition, synset, word (the
        #: everyday word, which concepts may share) and label (unique).
        self.frame = frame.assign(
            synset=[self._synsets[concept] for concept in self._glosses],
            word=words,
            label=_choose_labels(words, frame["gloss"]),
        ).reset_index(drop=True)

    def get_node_ids(self) -> dict[str, str]:
        """Map each `concepticon:<id>` to its node ID. A retired ID maps to its replacement's."""
        return {f"concepticon:{old}": self._synsets[new] for old, new in self._current_ids.items()}

    @cached_property
    def parts(self) -> pd.DataFrame:
        """Node ID pairs: each `broad` concept, such as ARM OR HAND, with each `part` of it."""
        rows = [(self._synsets[a], self._synsets[b]) for a, b in sorted(self._part_pairs)]
        return pd.DataFrame(rows, columns=["broad", "part"], dtype="str")

    def match(self, glosses: Sequence[str]) -> pd.DataFrame:
        """Match the `glosses` of one wordlist, in any language that Concepticon covers.

        Each row has the `gloss`, its `concepticon` ID if the match is certain, and `suggestions`.
        """
        from colexis.catalog.glosses import GlossMatcher

        return GlossMatcher(self._glosses, self._current_ids, self._part_pairs).match(glosses)

    @cached_property
    def _part_pairs(self) -> set[tuple[int, int]]:
        # Disjunctions only: MAN is also broader than OLD MAN, but its words do not mean both.
        pairs = self._list_related("narrower")
        return _close_transitively({(a, b) for a, b in pairs if is_disjunction(self._glosses[a])})

    @cached_property
    def _nested_nodes(self) -> list[tuple[str, str]]:
        pairs = _close_transitively(self._list_related("narrower", "instanceof") | _LIMB_SEGMENTS)
        return [(self._synsets[a], self._synsets[b]) for a, b in pairs]

    def is_nested(self, sources: Iterable[str], targets: Iterable[str]) -> np.ndarray:
        """Return whether one node of each pair is a broader concept of the other.

        One word for PATH OR ROAD and PATH reflects a questionnaire's wording, and no polysemy.
        """
        return _match_pairs(sources, targets, self._nested_nodes)

    def is_homograph(self, sources: Iterable[str], targets: Iterable[str]) -> np.ndarray:
        """Return whether the nodes of each pair have one English gloss in different categories.

        A source that links the gloss "fly" to both the insect and the verb colexifies them.
        """
        frame = self.frame[["synset", "category"]]
        frame = frame.assign(head=self.frame["gloss"].str.replace(r" \(.*", "", regex=True))
        pairs = frame.merge(frame, on="head")
        pairs = pairs[pairs["category_x"] != pairs["category_y"]]
        return _match_pairs(sources, targets, pairs[["synset_x", "synset_y"]].to_numpy().tolist())

    def _list_related(self, *relations: str) -> set[tuple[int, int]]:
        pairs = {
            (self._current_ids[row["source"]], self._current_ids[row["target"]])
            for row in self._relations.to_pylist()
            if row["relation"] in relations
            and {row["source"], row["target"]} <= self._current_ids.keys()
        }
        return {(a, b) for a, b in pairs if a != b}

    def _assign_nodes(
        self, table: pd.DataFrame, overrides: Mapping[int, str | None]
    ) -> dict[int, str]:
        synsets = dict(zip(table["concepticon"].tolist(), table["synset"].tolist(), strict=True))
        for concept, synset in overrides.items():
            if concept not in self._current_ids:
                raise InputError(f"Concepticon has no concept {concept}. Correct the override.")
            if synset is not None and not _is_synset(synset):
                raise InputError(
                    f"The override {synset!r} for {self._glosses[self._current_ids[concept]]} is "
                    "not a synset of WordNet 3.0 or BabelNet. Use an ID such as wn:02084071-n."
                )
            synsets[self._current_ids[concept]] = synset
        concepts_by_node: dict[str, int] = {}
        for concept in self._glosses:
            node = synsets.get(concept) or f"concepticon:{concept}"
            if (other := concepts_by_node.setdefault(node, concept)) != concept:
                raise InputError(
                    f"{self._glosses[other]} ({other}) and {self._glosses[concept]} ({concept}) "
                    f"would both be {node}, which would hide their colexifications. Assign one "
                    "of them a different synset, or none."
                )
        return {concept: node for node, concept in concepts_by_node.items()}


def is_disjunction(gloss: str) -> bool:
    """Return whether the Concepticon `gloss` contains OR outside parentheses."""
    return " OR " in re.sub(r"\(.*?\)", "", gloss)


def _choose_labels(words: pd.Series, glosses: pd.Series) -> pd.Series:
    """Return each of `words` that names no other concept, and else the lower-case gloss."""
    keys, glosses = words.str.lower(), glosses.str.lower()
    # "smell" is ambiguous if any other gloss starts with it, as SMELL (PERCEIVE) does.
    heads = glosses.str.replace(r" \(.*", "", regex=True)
    other_head_counts = keys.map(heads.value_counts()).fillna(0) - (keys == heads)
    is_ambiguous = keys.duplicated(keep=False) | (other_head_counts > 0)
    return words.where(~is_ambiguous | (keys == glosses), glosses)


def _close_transitively(pairs: set[tuple[int, int]]) -> set[tuple[int, int]]:
    while implied := {(a, d) for a, b in pairs for c, d in pairs if b == c and a != d} - pairs:
        pairs = pairs | implied
    return pairs


def _is_synset(text: str) -> bool:
    return bool(re.fullmatch(BABELNET_ID, text) or (load_wordnet_synsets()["id"] == text).any())


def _resolve_replacements(concepts: pd.DataFrame) -> dict[int, int]:
    """Map the ID of each of `concepts` to itself, or to its replacement if it is retired."""
    current_ids = {concept: concept for concept in concepts["concepticon"].tolist()}
    retired = concepts[concepts["replacement"].isin(current_ids)]
    for old, new in zip(retired["concepticon"].tolist(), retired["replacement"], strict=True):
        replacement = current_ids[int(new)]
        for concept in [concept for concept, target in current_ids.items() if target == old]:
            current_ids[concept] = replacement
    return current_ids


def _match_pairs(
    sources: Iterable[str], targets: Iterable[str], pairs: Iterable[Iterable[str]]
) -> np.ndarray:
    """Return whether each of `zip(sources, targets)` is in `pairs`, in either order."""
    indices, ids = pd.factorize(pd.Series([id for pair in pairs for id in pair], dtype="str"))
    first, second = indices.reshape(-1, 2).T
    keys = np.concatenate([first << 32 | second, second << 32 | first])
    source, target = (ids.get_indexer(pd.Series(ends, dtype="str")) for ends in (sources, targets))
    return np.isin(source << 32 | target, keys)
