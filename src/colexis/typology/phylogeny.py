"""A project's language tree, and its conversion to the arrays of the mixed model."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from colexis.catalog.bundled_tables import read_bundled_table
from colexis.catalog.glottolog import fold_name
from colexis.catalog.tree import GLOTTOCODE_PATTERN, LanguageTree, Lineage, TreeNode
from colexis.lexicon import Lexicon
from colexis.lexicon.dataset_storage import read_merged_table, read_table_files
from colexis.lexicon.files import list_dataset_files
from colexis.progress import log

_MAX_LISTED_TIPS = 5


def load_language_tree(lexicon: Lexicon) -> LanguageTree:
    """Return Glottolog's tree with the trees in `lexicon` applied. Warn of unmatched tips."""
    path = lexicon.generation.path
    names: dict[str, str] = {}
    for table in (read_bundled_table("languoids"), read_merged_table(path, "languoids")):
        if table is not None:
            names.update(
                zip(table["glottocode"].to_pylist(), table["name"].to_pylist(), strict=True)
            )
    varieties = lexicon.varieties

    @cache
    def get_languages_by_key() -> dict[str, set[str]]:
        local_ids = varieties["id"].str.rpartition("-")[2]
        columns = [local_ids, *(varieties[c] for c in ("id", "name", "glottocode", "counts_as"))]
        keys = pd.concat(columns).dropna().map(fold_name)
        return varieties["counts_as"][keys.index].groupby(keys.to_numpy()).agg(set).to_dict()

    def resolve_label(label: str) -> str | None:
        if len(matches := get_languages_by_key().get(fold_name(label), set())) == 1:
            return next(iter(matches))
        # Published trees often label a tip with a name and a Glottocode: Fijian_fiji1243.
        codes = [code for code in GLOTTOCODE_PATTERN.findall(label) if code in names]
        keys = lexicon.languages.find(codes[-1] if codes else label.replace("_", " "))
        if not keys:
            return None
        variety = pd.DataFrame({"id": [label], "glottocode": [keys[0].glottocode]})
        return lexicon.languages.describe(variety)["counts_as"].iloc[0]

    ingested = [read_table_files([file], "tree") for file in list_dataset_files(path, "tree")]
    tree = LanguageTree(names, ingested, cache(resolve_label))
    if unmatched := tree.list_unmatched_tips():
        log.warning(
            "%d tips of the ingested trees match no language and are ignored: %s. "
            "Label tips with Glottocodes or variety ids.",
            len(unmatched),
            ", ".join(unmatched[:_MAX_LISTED_TIPS]),
        )
    return tree


def get_lineages(
    tree: LanguageTree, languages: Sequence[str], families: np.ndarray
) -> list[Lineage]:
    """Return the lineage of each of `languages`, whose family indices are `families`.

    A language that is in no tree hangs from the root of its family, which may be an imputed one.
    """
    lineages = [tree.get_lineage(language) for language in languages]
    roots: dict[int, TreeNode] = {}
    for lineage, family in zip(lineages, families, strict=True):
        if len(lineage) > 1:
            roots.setdefault(family, lineage[0])
    sizes = Counter(families)
    return [
        (roots.get(family, TreeNode(f"family:{family}", None)), *lineage)
        if len(lineage) == 1 and sizes[family] > 1
        else lineage
        for lineage, family in zip(lineages, families, strict=True)
    ]


def flatten_lineages(lineages: Sequence[Lineage]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each node's parent and branch length, and each lineage's node, as in a `Forest`.

    A branch without a length has length 1. If it leads to a language, the language takes its
    parent's node instead: the logistic residual already stands for change on a last branch.
    """
    paths = [p[:-1] if len(p) > 1 and p[-1].length is None else p for p in lineages]
    sizes = Counter(node.id for path in paths for node in path)
    indices: dict[str, int] = {}
    parents: list[int] = []
    lengths, language_nodes = [], []
    for path in paths:
        parent, length = -1, 0.0
        for node, child in zip(path, (*path[1:], None), strict=True):
            length += 1 if node.length is None else node.length
            # A node with one child is merged into the child's branch.
            if child is None or sizes[child.id] < sizes[node.id]:
                if node.id not in indices:
                    indices[node.id] = len(parents)
                    parents.append(parent)
                    lengths.append(length)
                parent, length = indices[node.id], 0.0
        language_nodes.append(parent)
    return np.array(parents), np.array(lengths), np.array(language_nodes)
