"""The genealogical tree: Glottolog's classification, overridden by ingested trees."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from os.path import commonprefix
from statistics import fmean
from typing import NamedTuple

import pyarrow as pa

from colexis.catalog.bundled_tables import read_bundled_table

GLOTTOCODE_PATTERN = re.compile(r"[a-z0-9]{4}\d{4}")


class TreeNode(NamedTuple):
    """A node. `length` is that of the branch above it, or None in a tree without lengths."""

    id: str
    name: str | None
    length: float | None = None


#: The nodes from a family's root down to a language, which is the last.
type Lineage = tuple[TreeNode, ...]


class LanguageTree:
    """Glottolog's tree with the `ingested` tables (node, parent, label, length) applied.

    `names` maps Glottocodes to names. `resolve_label` returns the language id that a tip's label
    denotes, or None.
    """

    def __init__(
        self,
        names: Mapping[str, str],
        ingested: Sequence[pa.Table] = (),
        resolve_label: Callable[[str], str | None] = str,
    ) -> None:
        self._names, self._resolve_label = names, resolve_label
        self._ingested = [table.to_pylist() for table in ingested]
        self._glottolog_lineages: dict[str, Lineage] = {}

    def get_lineage(self, language: str) -> Lineage:
        """Return the lineage of the id `language`. If no tree has it, that is its own node only."""
        return self._user_lineages.get(language) or self.get_glottolog_lineage(language)

    def get_glottolog_lineage(self, code: str) -> Lineage:
        """Return the lineage of `code` in Glottolog's classification, ignoring user trees."""
        if code not in self._glottolog_lineages:
            codes = [code]
            # Two releases that nest the same groups in opposite orders would form a cycle.
            while (parent := self._parents.get(codes[-1])) and parent not in codes:
                codes.append(parent)
            lineage = tuple(TreeNode(c, self._names.get(c)) for c in reversed(codes))
            self._glottolog_lineages[code] = lineage
        return self._glottolog_lineages[code]

    def list_subgroups(self, languages: Sequence[str]) -> dict[str, list[int]]:
        """Return the indices of the `languages` in each subgroup, by name and by Glottocode.

        A label of a user's tree takes precedence over Glottolog's subgroup of that name.
        """
        glottolog: dict[str, list[int]] = {}
        user: dict[str, list[int]] = {}
        for index, language in enumerate(languages):
            for node in self.get_glottolog_lineage(language)[:-1]:
                for key in {node.id, node.name or node.id}:
                    glottolog.setdefault(key, []).append(index)
            lineage = self._user_lineages.get(language, ())[:-1]
            for name in {n.name for n in lineage if n.name and n.id.startswith("tree:")}:
                user.setdefault(name, []).append(index)
        return glottolog | user

    def list_unmatched_tips(self) -> list[str]:
        """Return the tip labels of the user trees that denote no language."""
        labels = (tip["label"] for rows in self._user_trees for tip in _list_tips(rows))
        return [label for label in labels if not self._resolve_label(label)]

    @cached_property
    def _parents(self) -> dict[str, str | None]:
        bundled = read_bundled_table("tree")
        parents = dict(zip(*bundled.to_pydict().values(), strict=True))
        for rows in filter(_is_classification, self._ingested):
            # A single tree may be a subgroup, whose root keeps its parent.
            is_forest = sum(row["parent"] is None for row in rows) > 1
            for row in rows:
                if row["parent"] is not None:
                    parents[row["label"]] = rows[row["parent"]]["label"]
                elif is_forest:
                    parents[row["label"]] = None
        return parents

    @cached_property
    def _user_trees(self) -> list[list[dict]]:
        return [rows for rows in self._ingested if not _is_classification(rows)]

    @cached_property
    def _user_lineages(self) -> dict[str, Lineage]:
        lineages: dict[str, Lineage] = {}
        for number, rows in enumerate(self._user_trees):
            for members in self._trace_lineages(rows, f"tree:{number}").values():
                # The root goes under the members' last common ancestor, so that they stay related
                # to the rest of their family.
                classified = [self.get_glottolog_lineage(language)[:-1] for language in members]
                ancestors = tuple(commonprefix([path for path in classified if path]))  # noqa: RUF071
                lineages = {key: ancestors + path for key, path in members.items()} | lineages
        return lineages

    def _trace_lineages(self, rows: list[dict], prefix: str) -> dict[TreeNode, dict[str, Lineage]]:
        """Return the lineage of each language in `rows` (parents first), grouped by root."""
        lengths = [row["length"] for row in rows if row["parent"] is not None and row["length"]]
        # The mean length becomes 1, the length of a branch of Glottolog.
        unit = fmean(lengths) if lengths else None
        paths: list[Lineage] = []
        for row in rows:
            is_root = row["parent"] is None
            length = row["length"] / unit if unit and row["length"] is not None else None
            name = self._names.get(row["label"], row["label"])
            node = TreeNode(f"{prefix}:{row['node']}", name, 0.0 if is_root else length)
            paths.append((node,) if is_root else (*paths[row["parent"]], node))
        by_root: dict[TreeNode, dict[str, Lineage]] = {}
        for tip in _list_tips(rows):
            if language := self._resolve_label(tip["label"]):
                *ancestors, node = path = paths[tip["node"]]
                lineage = (*ancestors, node._replace(id=language))
                by_root.setdefault(path[0], {}).setdefault(language, lineage)
        return by_root


def _list_tips(rows: list[dict]) -> list[dict]:
    parents = {row["parent"] for row in rows}
    return [row for row in rows if row["node"] not in parents and row["label"]]


def _is_classification(rows: list[dict]) -> bool:
    """Return whether `rows` have Glottolog's form: a Glottocode on every node, and no dates."""
    return all(
        GLOTTOCODE_PATTERN.fullmatch(row["label"] or "") and row["length"] in (None, 1)
        for row in rows
    )
