"""Reader for language trees in Newick or NEXUS, such as Glottolog's classification.nex."""

import math
import re
from collections.abc import Iterator
from typing import Any

from colexis.ingest.reader import FormatMatch, ReadOptions
from colexis.ingest.source import Source, build_table, derive_dataset_name
from colexis.lexicon.dataset import Dataset

MAX_TREE_BYTES = 2**22
MAX_TREE_DEPTH = 200
_NEXUS_PATTERN = re.compile(r"\s*#NEXUS", re.IGNORECASE)
_NEWICK_PATTERN = re.compile(r"\s*(\[[^]]*\]\s*)?\(")
_NEWICK_SUFFIXES = (".nwk", ".newick", ".tre", ".tree", ".trees", ".phy")
# A label of an internal node that is a number is a support value, not a name.
_SUPPORT_PATTERN = re.compile(r"[\d./eE+-]+")


def detect_format(source: Source) -> FormatMatch | None:
    if _NEXUS_PATTERN.match(source.head):
        # A NEXUS file in a dataset's directory is usually a character matrix.
        has_trees = re.search(r"(?i)\bbegin\s+trees\b", source.head)
        return FormatMatch() if has_trees or source.is_explicit else None
    is_newick = source.path.suffix.lower() in _NEWICK_SUFFIXES or source.head.rstrip()[-1:] == ";"
    return FormatMatch() if is_newick and _NEWICK_PATTERN.match(source.head) else None


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    for source in sources:
        rows = _flatten_trees(source, _parse_trees(source))
        yield Dataset(
            name=derive_dataset_name("tree", source.display_path.with_suffix("")),
            kind="reference",
            tables={"tree": build_table("tree", rows, "node parent label length")},
            title=f"The language tree in {source.display_path.name}",
            origin=str(source.display_path),
        )


def _parse_trees(source: Source) -> list[Any]:
    import newick
    from commonnexus import Nexus

    if source.path.stat().st_size > MAX_TREE_BYTES:
        limit = MAX_TREE_BYTES // 2**20
        raise source.create_error(f"the tree exceeds {limit} MiB. Keep one summary tree.")
    text = "\n".join(source.read_lines().to_pylist())
    try:
        if not _NEXUS_PATTERN.match(text):
            roots = newick.loads(text.strip(), strip_comments=True)
        elif block := Nexus(text).TREES:
            roots = [block.translate(t) if block.TRANSLATE else t.newick for t in block.trees]
        else:
            roots = []
    except RecursionError:
        raise source.create_error(f"the tree has more than {MAX_TREE_DEPTH} levels.") from None
    except (ValueError, AssertionError, IndexError, KeyError, StopIteration) as error:
        cause = f"the tree cannot be parsed ({str(error)[:80]}). Check its brackets and quotes."
        raise source.create_error(cause) from None
    if not roots:
        raise source.create_error("there is no tree in this file. Add a TREES block.")
    return roots


def _flatten_trees(source: Source, roots: list[Any]) -> list[tuple]:
    """Return (node, parent, label, length) for each node under `roots`, parents first."""
    rows: list[tuple] = []
    tip_labels = set()
    stack: list[tuple[Any, int | None, int]] = [(root, None, 1) for root in reversed(roots)]
    while stack:
        node, parent, depth = stack.pop()
        label = node.unquoted_name or None
        if depth > MAX_TREE_DEPTH:
            raise source.create_error(f"the tree has more than {MAX_TREE_DEPTH} levels.")
        if label and node.is_leaf:
            if label in tip_labels:
                cause = f"the tip {label!r} occurs twice. Keep one summary tree, with unique tips."
                raise source.create_error(cause)
            tip_labels.add(label)
        elif label and _SUPPORT_PATTERN.fullmatch(label):
            label = None
        stack += [(child, len(rows), depth + 1) for child in reversed(node.descendants)]
        rows.append((len(rows), parent, label, _parse_length(source, node)))
    if len(tip_labels) < 2:
        raise source.create_error("the tree has fewer than two named tips. Name its languages.")
    return rows


def _parse_length(source: Source, node: Any) -> float | None:
    # `Node.length` is 0 both for a missing length and for a length of 0.
    if node._length is None:
        return None
    try:
        length = float(node._length)
    except ValueError:
        length = math.nan
    if not 0 <= length < math.inf:
        branch = f"the branch above {node.name or 'an unnamed node'}"
        raise source.create_error(f"{branch} has the length {node._length!r}. Use 0 or more.")
    return length
