"""Unions of concepts, such as "BARK|BARK OR SHELL". A union has the words of all its members."""

import re
from collections.abc import Iterable, Sequence

import pyarrow as pa

from colexis.lexicon.resolution import Concept

UNION_SEPARATOR = "|"
# An ID made from a user's gloss may contain the separator, but not before a namespace prefix.
_ID_SEPARATOR_PATTERN = re.compile(r"\|(?=\w+:)")


def create_union(members: Iterable[Concept]) -> Concept:
    """Return the union of `members`. Its ID joins their sorted IDs."""
    labels = {member.id: member.label for member in members}
    union_id = UNION_SEPARATOR.join(sorted(labels))
    return Concept(union_id, UNION_SEPARATOR.join(labels.values()), None, "id")


def split_union(concept_id: str) -> list[str]:
    """Return the synset IDs of the members of `concept_id`. A synset is its own only member."""
    return _ID_SEPARATOR_PATTERN.split(concept_id)


def expand_unions(concept_ids: Sequence[str]) -> pa.Table:
    """Return a row (concept, synset) for each member. `concept` is an index in `concept_ids`."""
    rows = [
        {"concept": index, "synset": synset}
        for index, concept_id in enumerate(concept_ids)
        for synset in split_union(concept_id)
    ]
    return pa.Table.from_pylist(rows, pa.schema({"concept": pa.int32(), "synset": pa.string()}))
