"""Reader for a user's wordlist: a table in CSV, TSV, xlsx, xls or ods, in any layout."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from colexis.errors import FileError
from colexis.ingest.reader import FormatMatch, ReadOptions, read_wordlists
from colexis.ingest.source import TABLE_SUFFIXES, Source
from colexis.ingest.tables.builder import WordlistBuilder
from colexis.ingest.tables.cells import clean_cell
from colexis.ingest.tables.entries import Entry, iterate_entries
from colexis.ingest.tables.forms import FormParser, has_clicks, infer_missing_marks
from colexis.ingest.tables.glosses import GlossResolver
from colexis.ingest.tables.grid import MAX_TITLE_ROWS
from colexis.ingest.tables.header_rows import count_required_roles
from colexis.ingest.tables.headings import get_role, is_english_heading
from colexis.ingest.tables.inference import Table, infer_tables, name_sheet_in_errors
from colexis.ingest.tables.rows import Sheet
from colexis.ingest.tables.schema import Role, WordlistSchema, join_names
from colexis.ingest.tables.sheets import EncodingError, load_sheets
from colexis.lexicon.dataset import Dataset
from colexis.lexicon.ingest_options import IngestOptions
from colexis.progress import log

_SUFFIXES = {*TABLE_SUFFIXES, ".txt", ".tab", ".qlc", ".xlsm"}
_DETECTION_ROWS = 500
_MAX_DESCRIBED_TABLES = 6


class Inspection(NamedTuple):
    """The raw cells of a file and their inferred roles, for a user to correct."""

    sheets: list[Sheet]
    #: None if the file is refused.
    schema: WordlistSchema | None
    error: FileError | None = None


def detect_format(source: Source) -> FormatMatch | None:
    if source.path.is_dir() or (source.is_documentation and not source.is_explicit):
        return None
    # Any explicitly named table matches, so that `read_wordlist` reports what it lacks.
    is_named_table = source.is_explicit and source.path.suffix.lower() in _SUFFIXES
    return FormatMatch() if is_named_table or is_wordlist(source.path) else None


def is_wordlist(path: Path) -> bool:
    """Return whether `path` is unambiguously a wordlist. `read_wordlist` accepts more."""
    if path.suffix.lower() not in _SUFFIXES:
        return False
    try:
        sheets = load_sheets(path, _DETECTION_ROWS)
        rows = (row for sheet in sheets for row in sheet.rows if not row.cells[0].startswith("@"))
        if any(count_required_roles(row.cells) == 3 for row in islice(rows, MAX_TITLE_ROWS + 1)):
            return True
        return any(map(_is_recognized, infer_tables(path, sheets, IngestOptions())[0]))
    except FileError:
        return False


def _is_recognized(table: Table) -> bool:
    forms = table.schema.select_columns(Role.FORM)
    if table.schema.layout == "long" and not any(get_role(column.heading) for column in forms):
        return False
    gloss_rate, language_rate = table.compute_match_rates()
    # Lists of concepts and their norms have a column of English words.
    is_english = table.schema.layout == "wide" and all(map(is_english_heading, table.labels))
    return (
        gloss_rate >= 1 / 3
        and (language_rate >= 1 / 3 or bool(table.schema.language))
        and not is_english
    )


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    def read_path(path: Path, name: str | None) -> Dataset:
        return read_wordlist(path, name, options.resolve_overrides(clean_cell(path.stem)))

    return read_wordlists(read_path, sources, options)


def read_wordlist(
    path: Path, name: str | None = None, options: IngestOptions | None = None
) -> Dataset:
    """Read a wordlist, whose glosses and language names are still to be matched."""
    options = options or IngestOptions()
    schema, entries = _infer_schema(path, _load_sheets(path, options), options)
    builder = WordlistBuilder(path, name or clean_cell(path.stem))
    resolver = GlossResolver(entries)
    parsers = {
        key: FormParser(
            schema.separators, frozenset(schema.missing), has_clicks(c for _, c in cells)
        )
        for key, cells in _group_cells(entries).items()
    }
    for sheet, sheet_entries in groupby(entries, key=lambda entry: entry.sheet):
        with name_sheet_in_errors(sheet):
            for entry in sheet_entries:
                builder.add_entry(entry, resolver.list_glosses(entry), parsers[entry.language_key])
    _log_schema(path, schema, options)
    dataset = builder.build_dataset()
    dataset.table_schema = schema.to_json()
    return dataset


def inspect_wordlist(path: Path, options: IngestOptions | None = None) -> Inspection:
    """Return the cells of `path` with its schema, or with the reason why it has none."""
    options = options or IngestOptions()
    sheets = _load_sheets(path, options)
    try:
        return Inspection(sheets, _infer_schema(path, sheets, options)[0])
    except FileError as error:
        return Inspection(sheets, None, error)


def _load_sheets(path: Path, options: IngestOptions) -> list[Sheet]:
    try:
        return load_sheets(path, encoding=options.encoding)
    except EncodingError as error:
        hint = "Or name its encoding: `encoding='cp1252'` is Excel's in Western Europe."
        raise FileError(path, f"{error.cause} {hint}") from None


def _infer_schema(
    path: Path, sheets: list[Sheet], options: IngestOptions
) -> tuple[WordlistSchema, list[Entry]]:
    tables, ignored_sheets = infer_tables(path, sheets, options)
    entries = [entry for table in tables for entry in iterate_entries(table)]
    missing = [*map(clean_cell, options.missing or ())]
    missing += infer_missing_marks(_group_cells(entries).values())
    schema = WordlistSchema(
        tables=[table.schema for table in tables],
        ignored_sheets=ignored_sheets,
        separators=options.separators,
        missing=list(dict.fromkeys(missing)),
        encoding=options.encoding,
        keep_case=options.keep_case,
    )
    return schema, entries


def _group_cells(entries: list[Entry]) -> dict[object, list[tuple[str, str]]]:
    """Return the (gloss, cell) pairs of each variety."""
    groups = defaultdict[object, list[tuple[str, str]]](list)
    for entry in entries:
        gloss = (
            entry.gloss or entry.fields.get(Role.CONCEPTICON) or entry.fields.get(Role.SYNSET, "")
        )
        groups[entry.language_key] += [(gloss, cell) for cell in entry.cells]
    return groups


def _log_schema(path: Path, schema: WordlistSchema, options: IngestOptions) -> None:
    for table in schema.tables[:_MAX_DESCRIBED_TABLES]:
        location = path.name + (f", sheet {table.sheet!r}" if table.sheet else "")
        log.info(f"{location}, rows {table.first_row}–{table.last_row}: {table.describe()}.")
    if (remainder := len(schema.tables) - _MAX_DESCRIBED_TABLES) > 0:
        log.info(f"{path.name}: {remainder:,} more tables, which `dry_run=True` lists.")
    uncertain = {c.name: c for table in schema.tables for c in table.columns if c.is_uncertain}
    for name, column in uncertain.items():
        role = Role.VARIETY if "varieties" in column.reason else Role.FORM
        log.warning(
            f"{path.name}: column {name!r} is not read as a {role} ({column.reason}). "
            f"If it is one, pass `columns={{{name!r}: '{role}'}}`."
        )
    if sheets := [f"{name!r} ({reason})" for name, reason in schema.ignored_sheets.items()]:
        log.info(f"{path.name}: ignored sheets: {', '.join(sheets)}. `sheets=` selects others.")
    if schema.missing:
        log.info(f"{path.name}: read as no word: {join_names([*map(repr, schema.missing)])}.")
    if settings := [f"`{name}={value!r}`" for name, value in options.to_json().items()]:
        log.info(f"{path.name}: options, stored with the dataset: {', '.join(settings)}.")
