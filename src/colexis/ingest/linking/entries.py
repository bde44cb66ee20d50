"""The entry and sense model that every dictionary format is read into."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(slots=True)
class Sense:
    """One meaning of a headword.

    `glosses` and `definitions` are keyed by ISO 639-3 code. A key that starts with `?` names a
    field whose language the format does not state.
    """

    glosses: dict[str, str] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    #: The part of speech as the dictionary writes it.
    pos: str = ""
    #: The dictionary's own links: Concepticon IDs, `GLOSS [ID]` labels or WordNet 3.0 IDs.
    links: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.glosses or self.definitions)


@dataclass(slots=True)
class Entry:
    """A headword with its senses. A subentry is an `Entry` of its own."""

    headword: str
    #: A language tag, a name, or the ID of a row in `Dictionary.varieties`.
    language: str
    senses: list[Sense] = field(default_factory=list)
    homonym: int | None = None


def append_text(texts: dict[str, str], language: str, text: str, separator: str = "; ") -> None:
    """Append `text`, with its whitespace collapsed, to `texts[language]` unless it is empty."""
    if text := " ".join(text.split()):
        texts[language] = f"{texts[language]}{separator}{text}" if language in texts else text


def parse_homonym_number(text: str | None) -> int | None:
    text = (text or "").strip()
    return int(text) or None if text.isdecimal() and len(text) < 5 else None


def number_homonyms(entries: Iterable[Entry]) -> None:
    """Give the unnumbered `entries` that share a headword the lowest unused homonym numbers."""
    groups = defaultdict(list)
    for entry in entries:
        if entry.senses:
            groups[entry.language, entry.headword].append(entry)
    for group in (group for group in groups.values() if len(group) > 1):
        used = {entry.homonym for entry in group}
        unused = (number for number in range(1, len(group) + 1) if number not in used)
        for entry in group:
            entry.homonym = entry.homonym or next(unused)
