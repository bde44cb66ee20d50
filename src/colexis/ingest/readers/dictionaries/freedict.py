"""The conventions that FreeDict's TEI and dictd files share."""

import re

from colexis.ingest.language_tags import resolve_language_tag
from colexis.ingest.linking.entries import Entry, Sense, append_text
from colexis.ingest.linking.parts_of_speech import normalize_pos

# See `merge_translation_lists`.
_MIN_SENSE_COUNT = 200
_MIN_SYNONYM_SHARE = 0.02
_LICENCES = {
    r"Attribution[- ]Share ?Alike|by-sa": "CC BY-SA",
    r"Free Documentation Licen[cs]e": "GNU FDL",
    r"Affero": "GNU AGPL",
    r"General Public Licen[cs]e|\bGPL": "GNU GPL",
}


def parse_language_pair(file_name: str) -> tuple[str, str] | None:
    """Return the headword and gloss languages that a name such as swh-eng.tei states."""
    match = re.match(r"(?:freedict-|fd-)?([a-z]{3})-([a-z]{3})\.", file_name)
    return (match[1], resolve_language_tag(match[2]) or match[2]) if match else None


def merge_translation_lists(entries: list[Entry]) -> list[Entry]:
    """Return `entries`, with one sense per word and part of speech if they only list translations.

    A dictionary that was inverted by a program gives each translation a number or an entry of its
    own. It is recognized by almost never having two translations in one sense.
    """
    texts = [text for entry in entries for sense in entry.senses for text in sense.glosses.values()]
    synonym_count = sum("," in text or ";" in text for text in texts)
    if len(texts) < _MIN_SENSE_COUNT or synonym_count >= _MIN_SYNONYM_SHARE * len(texts):
        return entries
    merged: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        for sense in entry.senses:
            key = entry.headword, normalize_pos(sense.pos)
            target = merged.setdefault(key, Entry(key[0], entry.language, [Sense(pos=sense.pos)]))
            for language, text in sense.glosses.items():
                append_text(target.senses[0].glosses, language, text, ", ")
    return list(merged.values())


def detect_licence(notice: str) -> str:
    """Return the short name of the licence in the copyright `notice`, or an empty string."""
    notice = " ".join(notice.split())
    return next((name for pattern, name in _LICENCES.items() if re.search(pattern, notice)), "")
