"""Turn the gloss cell of an entry into the names of its concepts."""

import re
from collections import defaultdict
from collections.abc import Iterable

from colexis.ingest.tables.entries import Entry
from colexis.ingest.tables.headings import split_heading
from colexis.ingest.tables.schema import Role
from colexis.ingest.tables.vocabulary import find_concept_id

_SENSE = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|[^,;])+")
_POS_PATTERNS = {
    "noun": r"n[mf]?|nouns?|noms?|s|sust\w*|subst\w*|сущ\w*",
    "verb": r"v[tib]?|vtr|verb\w*|гл\w*",
    "adjective": r"a|adj\w*|прил\w*",
}
#: How Concepticon's glosses mark a part of speech.
_POS_MARKERS = {"noun": "the", "verb": "to"}


def split_senses(gloss: str) -> list[str]:
    """Split a dictionary's `gloss` at commas and semicolons, keeping one of each synonym set."""
    senses: dict[str, str] = {}
    for sense in filter(None, map(str.strip, _SENSE.findall(gloss))):
        senses.setdefault(find_concept_id(sense) or sense, sense)
    return list(senses.values())


def _parse_pos(entry: Entry) -> str | None:
    word = "".join(split_heading(entry.fields.get(Role.POS, ""))[:1])
    return next((pos for pos, names in _POS_PATTERNS.items() if re.fullmatch(names, word)), None)


class GlossResolver:
    """Adds the part of speech to the glosses that are ambiguous without it, such as `bark`."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        pos_by_gloss, pos_by_entry = defaultdict(set), defaultdict(set)
        for entry in entries:
            if Role.POS in entry.fields and (pos := _parse_pos(entry)):
                for gloss in self._split_gloss(entry):
                    pos_by_gloss[gloss.casefold()].add(pos)
                    pos_by_entry[gloss.casefold(), entry.language_key].add(pos)
        # One concept may be a verb in one language and an adjective in another.
        self._ambiguous = {gloss for (gloss, _), pos in pos_by_entry.items() if len(pos) > 1}
        for gloss, pos_set in pos_by_gloss.items():
            marked = [f"{_POS_MARKERS[pos]} {gloss}" for pos in _POS_MARKERS]
            if pos_set <= _POS_MARKERS.keys() and all(map(find_concept_id, marked)):
                self._ambiguous.add(gloss)

    @staticmethod
    def _split_gloss(entry: Entry) -> list[str]:
        gloss = " ".join(entry.gloss.split())
        return (Role.SENSES in entry.fields and split_senses(gloss)) or [gloss]

    def list_glosses(self, entry: Entry) -> list[str]:
        """Return the gloss of each concept of `entry`: one, unless it is a dictionary's."""
        glosses = self._split_gloss(entry)
        if not self._ambiguous or not (pos := _parse_pos(entry)):
            return glosses
        return [
            f"{gloss} ({pos})" if gloss.casefold() in self._ambiguous else gloss
            for gloss in glosses
        ]
