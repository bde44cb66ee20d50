"""Reader for Toolbox and Shoebox lexicons in MDF, and for FLEx's SFM export."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from colexis.ingest.language_tags import resolve_language_tag
from colexis.ingest.linking.entries import (
    Entry,
    Sense,
    append_text,
    number_homonyms,
    parse_homonym_number,
)
from colexis.ingest.reader import ReadOptions
from colexis.ingest.readers.dictionaries.dictionary import VARIANT_REASON, Dictionary
from colexis.ingest.source import Source

type _Field = tuple[str, str]

_RECORD_MARKER = re.compile(r"^[ \t]*\\((?:lx|lex|lexeme|lem|lemma|hw)(?:_\w+)?)\s", re.M | re.I)
_FIELD_MARKER = re.compile(r"^[ \t]*\\(\S+)", re.MULTILINE)
# \ge, \gn and \gr are English, national and regional. FLEx writes \g_Eng and \d_Fre.
_GLOSS_MARKER = re.compile(r"(?:g|gl|gloss)(?:_(\w+))?|g([enrfs])|ge_(\w+)|(eng)")
_DEFINITION_MARKER = re.compile(r"(?:d|df|def)(?:_(\w+))?|d([enr])|de_(\w+)")
_POS_MARKER = re.compile(r"(ps|pos)(_\w+)?")
_LINK_MARKER = re.compile(r"zcom\d?|concepticon\w*|wn|wordnet\w*")
_SENSE_MARKERS = ("sn", "ms", "sense")
# Character formatting: fv:word and |fv{words}.
_FORMATTING = re.compile(r"\bf[a-z]:|\|\w+\{([^{}]*)\}")


def has_format(source: Source) -> bool:
    return source.matches_most_lines(r"\s*\\") and bool(_RECORD_MARKER.search(source.head))


def read_dictionary(source: Source, options: ReadOptions) -> Dictionary:
    entries, dropped = [], Counter[str]()
    encoding = options.resolve_overrides(source.path.stem).encoding
    for record in _split_records(_read_text(source, encoding)):
        markers = {marker for marker, value in record if value}
        # A minor entry refers to its main entry. With a part of speech, it is a word of its own.
        if "mn" in markers and not any(map(_POS_MARKER.fullmatch, markers)):
            dropped[VARIANT_REASON] += 1
        else:
            entries += _parse_record(record)
    number_homonyms(entries)
    return Dictionary(source.path.stem, entries, dropped=dropped)


def _read_text(source: Source, encoding: str | None) -> str:
    source.check_size()
    try:
        return source.path.read_text(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        cause = (
            f"this is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its encoding, "
            "as in `encoding=cp1252`."
        )
        row = error.object.count(b"\n", 0, error.start) + 1
        raise source.create_error(cause, row) from None


def _split_records(text: str) -> Iterator[list[_Field]]:
    first_record = _RECORD_MARKER.search(text)
    if first_record is None:
        return
    _, *parts = _FIELD_MARKER.split(text[first_record.start() :])
    record: list[_Field] = []
    for marker, value in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
        if record and marker == record[0][0]:
            yield record
            record = []
        record.append((marker, " ".join(value.split())))
    yield record


def _parse_record(record: list[_Field]) -> list[Entry]:
    """Return the entry of `record`, followed by its subentries that have senses."""
    entries = [Entry(record[0][1], "", [Sense()])]
    for marker, value in record[1:]:
        entry = entries[-1]
        sense = entry.senses[-1]
        if marker == "se":
            entries.append(Entry(value, "", [Sense()]))
        elif marker in ("hm", "hom"):
            entry.homonym = parse_homonym_number(value)
        elif marker == "lc" and value:
            entry.headword = value
        elif marker in _SENSE_MARKERS:
            entry.senses.append(Sense(pos=sense.pos))
        elif match := _POS_MARKER.fullmatch(marker):
            # \ps precedes \sn in MDF, and follows it in FLEx's order.
            if not sense.is_empty and sense.pos:
                entry.senses.append(Sense(pos=value))
            elif match[2] in (None, "_eng", "_en") or not sense.pos:
                sense.pos = value
        elif _LINK_MARKER.fullmatch(marker):
            sense.links += map(str.strip, value.split(";"))
        elif match := _GLOSS_MARKER.fullmatch(marker):
            append_text(sense.glosses, _parse_language(match), _strip_formatting(value))
        elif match := _DEFINITION_MARKER.fullmatch(marker):
            append_text(sense.definitions, _parse_language(match), _strip_formatting(value))
    for entry in entries:
        entry.senses = [sense for sense in entry.senses if not sense.is_empty]
    return [entries[0], *(entry for entry in entries[1:] if entry.senses)]


def _parse_language(marker: re.Match[str]) -> str:
    """Return the language key of a gloss or definition marker.

    FLEx's suffixes abbreviate names and are no codes: `Mal` is Malay, not Malayalam.
    """
    suffix = next(filter(None, marker.groups()), "")
    if suffix in ("e", "eng") or len(suffix) == 2:
        return resolve_language_tag("en" if suffix == "e" else suffix) or "?"
    return f"?{suffix}"


def _strip_formatting(value: str) -> str:
    return html.unescape(_FORMATTING.sub(lambda match: match[1] or "", value))
