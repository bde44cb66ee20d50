"""Reader for FreeDict's dictd databases: an .index file beside a .dict or .dict.dz file."""

import gzip
import re
import string

from colexis.ingest.archives import ARCHIVE_ERRORS
from colexis.ingest.linking.entries import Entry, Sense, append_text
from colexis.ingest.reader import ReadOptions
from colexis.ingest.readers.dictionaries.dictionary import Dictionary
from colexis.ingest.readers.dictionaries.freedict import (
    detect_licence,
    merge_translation_lists,
    parse_language_pair,
)
from colexis.ingest.source import MAX_FILE_BYTES, Source

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_SUFFIX = re.compile(r"\.(index|dict|dict\.dz)$")
_INDEX_ROW = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(\t.*)?")
_HEADWORD_END = re.compile(r" [/<(\[]|$")
_GRAMMAR = re.compile(r"<([^<>]*)>")
# "II.  <V> 1.  text": a part-of-speech block, a sense number, or both. Each part is optional.
_SENSE_LINE = re.compile(
    r" ?([IVX]+\.(?: +|$))?(?:<([^<>]*)> *)?(\d+\.(?: +|$))?(?:[a-z]\. +)?(.*)"
)
_SUBENTRY_LABEL = re.compile(r"Comp|Phras|Idiom")
_NOTE_LINE = re.compile(r'\s+(\d+\.$|"|(See also|see|Synonyms?|Antonyms?|Note):)')


def find_index(source: Source) -> Source | None:
    """Return the index file of the FreeDict database that `source` is a file of."""
    stem, suffix_count = _SUFFIX.subn("", source.path.name)
    if not suffix_count or not parse_language_pair(source.path.name):
        return None
    return source.find_sibling(f"{stem}.index")


def has_format(source: Source) -> bool:
    return find_index(source) is not None


def read_dictionary(source: Source, options: ReadOptions) -> Dictionary:
    """Read the database whose index file is `source`."""
    language, gloss_language = parse_language_pair(source.path.name) or ("", "?")
    content = _read_content(source)
    keys_by_range = {}
    for row, line in enumerate(source.read_lines().to_pylist(), 1):
        if match := _INDEX_ROW.fullmatch(line):
            start, length = _decode_number(match[2]), _decode_number(match[3])
            if start + length > len(content):
                cause = "this entry lies past the end of the .dict file. Install both files again."
                raise source.create_error(cause, row)
            keys_by_range[start, start + length] = match[1].replace("-", ""), row
        elif line.strip():
            raise source.create_parse_error("a headword, an offset and a length", line, row)
    entries, headers = [], {}
    for (start, end), (key, row) in sorted(keys_by_range.items()):
        try:
            text = content[start:end].decode()
        except UnicodeDecodeError:
            raise source.create_error("this entry is not UTF-8. Convert the file.", row) from None
        if key.startswith("00database"):
            headers[key.removeprefix("00database")] = text
        else:
            entries.append(_parse_entry(text, language, gloss_language))
    attribution = {
        "title": headers.get("short", "").strip().rpartition("\n")[2].strip(),
        "licence": detect_licence(headers.get("info", "")),
        "url": "https://freedict.org",
    }
    return Dictionary(source.path.stem, merge_translation_lists(entries), attribution=attribution)


def _read_content(index: Source) -> bytes:
    stem = index.path.stem
    data = index.find_sibling(f"{stem}.dict.dz") or index.find_sibling(f"{stem}.dict")
    if data is None:
        raise index.create_error(f"{stem}.dict.dz is missing. Put it beside the index.")
    try:
        with (gzip.open if data.path.suffix == ".dz" else open)(data.path, "rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    except (*ARCHIVE_ERRORS, gzip.BadGzipFile) as error:
        raise data.create_error(f"it cannot be unpacked ({error}). Install it again.") from None
    if len(content) > MAX_FILE_BYTES:
        raise data.create_error(f"it holds more than {MAX_FILE_BYTES // 2**20} MiB. Split it.")
    return content


def _decode_number(text: str) -> int:
    number = 0
    for digit in text:
        number = number * 64 + _DIGITS.index(digit)
    return number


def _parse_entry(text: str, language: str, gloss_language: str) -> Entry:
    """Parse an entry: a headword line, then each sense's translations followed by its notes."""
    heading, *lines = text.strip("\n").split("\n")
    entry = Entry(_HEADWORD_END.split(heading, maxsplit=1)[0], language)
    pos = grammar[1] if (grammar := _GRAMMAR.search(heading)) else ""
    expects_gloss = True
    for line in lines:
        if not line.strip() or _NOTE_LINE.match(line):
            continue
        if line.startswith("; ") and entry.senses:
            append_text(entry.senses[-1].glosses, gloss_language, line[2:])
        elif line.startswith(" - ") and entry.senses:
            # The previous line was a phrase that contains the headword, and this translates it.
            entry.senses[-1].glosses.clear()
        elif match := _SENSE_LINE.fullmatch(line):
            block, label, number, gloss = match.groups()
            pos = label if block and label else pos
            expects_gloss = expects_gloss or bool(block or number)
            if expects_gloss and gloss.strip():
                entry.senses.append(Sense(pos=pos))
                if not _SUBENTRY_LABEL.search(pos):
                    # WikDict ends the line with the number of the next definition.
                    gloss = re.sub(r" \d+\.$", "", _GRAMMAR.sub("", gloss))
                    append_text(entry.senses[-1].glosses, gloss_language, gloss)
                expects_gloss = False
    return entry
