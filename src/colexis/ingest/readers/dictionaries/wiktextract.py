"""Reader for wiktextract's JSON Lines, which are streamed from a plain or gzipped file."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from io import BufferedReader
from pathlib import Path

import msgspec

from colexis.catalog import LanguageTable
from colexis.ingest.archives import ARCHIVE_ERRORS
from colexis.ingest.language_tags import resolve_language_tag
from colexis.ingest.linking.entries import Entry, Sense, parse_homonym_number
from colexis.ingest.reader import ReadOptions
from colexis.ingest.readers.dictionaries.dictionary import VARIANT_REASON, Dictionary
from colexis.ingest.source import Source, slugify, strip_archive_suffixes

MAX_RECORD_BYTES = 2**25
_SNIFFED_BYTES = 2**20
_GZIP_MAGIC = b"\x1f\x8b"
_READ_ERRORS = (*ARCHIVE_ERRORS, gzip.BadGzipFile)
_VARIANT_TAGS = frozenset(["form-of", "alt-of", "misspelling", "romanization"])
_OBSOLETE_TAGS = frozenset(["obsolete", "archaic"])
_ATTRIBUTION = {"title": "Wiktionary, extracted by wiktextract", "licence": "CC BY-SA 4.0"}


class _Sense(msgspec.Struct, gc=False):
    #: The glosses of its parent senses, then its own.
    glosses: list[str] = []
    tags: list[str] = []
    form_of: list[msgspec.Raw] = []
    alt_of: list[msgspec.Raw] = []


class _Record(msgspec.Struct, gc=False):
    word: str = ""
    lang: str = ""
    lang_code: str = ""
    pos: str = ""
    etymology_number: int | str | None = None
    #: Decoded only if the language is selected.
    senses: msgspec.Raw = msgspec.Raw(b"[]")


def has_format(source: Source) -> bool:
    if not source.path.is_file():
        return False
    try:
        with _open_stream(source.path) as stream:
            head = stream.read(_SNIFFED_BYTES)
    except _READ_ERRORS:
        return False
    is_json_lines = re.match(rb'(\xef\xbb\xbf)?\s*\{ *"', head)
    return bool(is_json_lines) and all(key in head for key in (b'"senses"', b'"lang_code"'))


def read_dictionary(source: Source, options: ReadOptions) -> Dictionary:
    name = Path(strip_archive_suffixes(source.path.name)).stem
    # Two languages selected from one dump are two datasets.
    language = options.resolve_overrides(name).language
    name = f"{name}-{slugify(language)}" if language else name
    dictionary = Dictionary(name, [], attribution=_ATTRIBUTION, is_filtered=True)
    dictionary.entries = _read_entries(source, language, dictionary)
    return dictionary


def _open_stream(path: Path) -> BufferedReader:
    with path.open("rb") as stream:
        is_gzipped = stream.read(2) == _GZIP_MAGIC
    return BufferedReader(gzip.open(path), 2**18) if is_gzipped else path.open("rb")


def _read_entries(source: Source, language: str | None, dictionary: Dictionary) -> Iterator[Entry]:
    is_selected = cache(partial(_matches_language, language))
    decode_record = msgspec.json.Decoder(_Record).decode
    decode_senses = msgspec.json.Decoder(list[_Sense]).decode
    row = 0
    try:
        with _open_stream(source.path) as stream:
            for row, line in enumerate(iter(partial(stream.readline, MAX_RECORD_BYTES), b""), 1):
                if len(line) == MAX_RECORD_BYTES:
                    raise ValueError(f"it is longer than {MAX_RECORD_BYTES // 2**20} MiB")
                if line.isspace():
                    continue
                record = decode_record(line.removeprefix(b"\xef\xbb\xbf") if row == 1 else line)
                if record.word and is_selected(record.lang_code, record.lang):
                    senses = _convert_senses(
                        decode_senses(record.senses), record.pos, dictionary.dropped
                    )
                    if senses:
                        dictionary.varieties.setdefault(record.lang_code, {"name": record.lang})
                        homonym = parse_homonym_number(str(record.etymology_number))
                        yield Entry(record.word, record.lang_code, senses, homonym)
    except (EOFError, gzip.BadGzipFile) as error:
        raise source.create_error(f"it cannot be unpacked ({error}). Download it again.") from None
    except (*_READ_ERRORS, msgspec.DecodeError) as error:
        cause = f"this is not a wiktextract record ({error}). Correct or delete this row."
        raise source.create_error(cause, row) from None
    if language and not dictionary.varieties:
        cause = f"it has no entry in `language={language!r}`. Pass Wiktionary's name or code."
        raise source.create_error(cause)


def _matches_language(language: str | None, code: str, name: str) -> bool:
    if language is None or language.casefold() in (code.casefold(), name.casefold()):
        return True
    # Wiktionary's own codes, such as gem-pro, are not tags of the language that they start with.
    return "-" not in code and resolve_language_tag(code) == _resolve_iso_code(language)


@cache
def _resolve_iso_code(language: str) -> str:
    keys = LanguageTable().find(language)
    return (keys and resolve_language_tag(keys[0].iso or "")) or language


def _convert_senses(senses: list[_Sense], pos: str, dropped: Counter[str]) -> list[Sense]:
    converted = []
    for sense in senses:
        if sense.form_of or sense.alt_of or not _VARIANT_TAGS.isdisjoint(sense.tags):
            dropped[VARIANT_REASON] += 1
        elif not _OBSOLETE_TAGS.isdisjoint(sense.tags):
            dropped["obsolete and archaic senses"] += 1
        elif sense.glosses:
            # Wiktionary separates synonyms with semicolons too, and numbers every sense.
            converted.append(Sense({"?": sense.glosses[-1].replace(";", ",")}, pos=pos))
    return converted
