"""Infer the schema of a whole file: which sheets hold wordlists, and how each table is read."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from colexis.errors import FileError, InputError
from colexis.ingest.tables import headings, vocabulary
from colexis.ingest.tables.blocks import Block, NoTableError, find_blocks
from colexis.ingest.tables.header_rows import count_required_roles
from colexis.ingest.tables.layouts import (
    LAYOUT_HINT,
    find_column_indices,
    infer_table_schema,
)
from colexis.ingest.tables.profiles import Profile, forms_parallel_lists
from colexis.ingest.tables.rows import Sheet
from colexis.ingest.tables.schema import (
    CONCEPT_KEYS,
    LANGUAGE_FIELDS,
    LANGUAGE_KEYS,
    Role,
    TableSchema,
    join_names,
)
from colexis.lexicon.ingest_options import IngestOptions

_DEFAULT_SHEET_NAME = re.compile(r"(?i)(sheet|hoja|feuil(le)?|planilha|folha|лист|tabelle) ?\d*|")
_AUXILIARY_SHEET_NAME = re.compile(
    r"(?i)\W*(read ?me|about|info|notes?|notas|meta ?data|legend|key|sources?|references?"
    r"|bibliograph\w+|abbreviations?|speakers|instructions)\W*"
)
_STORED_HINT = "If an earlier ingest stored the option, discard it with `reset_options=True`."


class Table(NamedTuple):
    block: Block
    schema: TableSchema

    def list_cells(self, *roles: Role) -> list[str]:
        """Return the non-empty cells of the first column that has one of `roles`."""
        columns = self.schema.select_columns(*roles)
        return self.block.profiles[columns[0].index].values if columns else []

    @property
    def labels(self) -> list[str]:
        return [column.label for column in self.schema.select_columns(Role.FORM)]

    def compute_match_rates(self) -> tuple[float, float]:
        """Return the shares of the glosses and of the languages that the catalog has."""
        layout = self.schema.layout
        glosses = self.labels if layout == "transposed" else self.list_cells(*CONCEPT_KEYS[:2])
        names = self.labels if layout == "wide" else self.list_cells(*LANGUAGE_KEYS)
        return Profile(glosses).gloss_rate, Profile(names).language_rate


@contextmanager
def name_sheet_in_errors(sheet: str) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        if not sheet:
            raise
        raise type(error)(error.path, f"in sheet {sheet!r}, {error.cause}", error.row) from None


def infer_tables(
    path: Path, sheets: list[Sheet], options: IngestOptions
) -> tuple[list[Table], dict[str, str]]:
    """Return the tables in `sheets`, and the reason for each sheet that is ignored."""
    overrides = {name: _parse_role(name, role) for name, role in options.columns.items()}
    ignored = _select_sheets(path, sheets, options)
    blocks = []
    for sheet in sheets:
        if sheet.name not in ignored:
            with name_sheet_in_errors(sheet.name):
                blocks += find_blocks(path, sheet.name, sheet.rows)
    _check_column_names(path, blocks, overrides)
    tables, errors = [], []
    for block in blocks:
        try:
            with name_sheet_in_errors(block.sheet):
                schema = infer_table_schema(
                    block, options.layout, overrides, bool(options.language)
                )
            tables.append(Table(block, schema))
        except FileError as error:
            is_auxiliary = _AUXILIARY_SHEET_NAME.fullmatch(block.sheet)
            is_only_block = sum(other.sheet == block.sheet for other in blocks) == 1
            if options.sheets or not is_only_block:
                raise
            if not isinstance(error, NoTableError) and not is_auxiliary:
                hint = " To leave it out, pass `sheets=`." * (len(sheets) > 1)
                raise FileError(path, error.cause + hint, error.row) from None
            errors.append(error)
    if not tables:
        raise next(iter(errors), FileError(path, f"it holds no table of words. {LAYOUT_HINT}"))
    if not options.sheets:
        tables = _drop_auxiliary_tables(tables)
    read_names = {table.block.sheet for table in tables}
    for sheet in sheets:
        if sheet.rows and sheet.name not in read_names:
            ignored.setdefault(sheet.name, "no wordlist")
    _assign_constants(path, tables, options.language)
    return tables, ignored


def _parse_role(name: str, text: str) -> Role:
    if role := Role(text) if text in Role else headings.get_role(str(text)):
        return role
    raise InputError(f"`columns={{{name!r}: {text!r}}}` names no role. Use {', '.join(Role)}.")


def _select_sheets(path: Path, sheets: list[Sheet], options: IngestOptions) -> dict[str, str]:
    """Return the reason for each sheet that `options` excludes."""
    sheets_with_rows = [sheet for sheet in sheets if sheet.rows]
    if not options.sheets:
        return {sheet.name: "hidden" for sheet in sheets_with_rows if sheet.is_hidden}
    keys = {sheet.name.strip().casefold() for sheet in sheets}
    selected = {name.strip().casefold() for name in options.sheets}
    if unknown := [name for name in options.sheets if name.strip().casefold() not in keys]:
        names = join_names([repr(sheet.name) for sheet in sheets if sheet.name]) or "none"
        cause = f"`sheets={unknown[0]!r}` is not among its sheets ({names}). {_STORED_HINT}"
        raise FileError(path, cause)
    names_with_rows = (sheet.name for sheet in sheets_with_rows)
    return {n: "not selected" for n in names_with_rows if n.strip().casefold() not in selected}


def _check_column_names(path: Path, blocks: list[Block], overrides: Mapping[str, Role]) -> None:
    for name in overrides:
        if blocks and not any(find_column_indices(block, name) for block in blocks):
            names = join_names([repr(heading) for heading in blocks[0].headings if heading])
            cause = f"`columns=` names {name!r}, which is not among its columns ({names})."
            raise FileError(path, f"{cause} {_STORED_HINT}", blocks[0].header_number)


def _drop_auxiliary_tables(tables: list[Table]) -> list[Table]:
    """Return `tables` without the sheets that only describe the languages or the concepts."""

    def is_wordlist(table: Table) -> bool:
        if _AUXILIARY_SHEET_NAME.fullmatch(table.block.sheet):
            return False
        if table.schema.layout == "long":
            return (
                count_required_roles(table.block.headings) > 1 or table.compute_match_rates()[0] > 0
            )
        if table.schema.select_columns(*LANGUAGE_FIELDS) and len(table.labels) < 5:
            return False  # Among metadata, `autonym` and `area` are not concepts.
        is_concept_list = all(map(headings.is_gloss_language, table.labels))
        return table.compute_match_rates()[0] >= 1 / 3 and not is_concept_list

    if len({table.block.sheet for table in tables}) == 1:
        return tables
    wordlists = list(filter(is_wordlist, tables))
    labels = {label for table in wordlists for label in table.labels if label}
    # A sheet of rare concepts has the languages of the other sheets.
    sheets = {t.block.sheet for t in tables if t in wordlists or labels.intersection(t.labels)}
    return [table for table in tables if table.block.sheet in sheets] or tables


def _assign_constants(path: Path, tables: list[Table], language: str | None) -> None:
    """Give each long table without a column of languages or of concepts its only one."""
    for block, schema in tables:
        if schema.layout == "long" and not schema.select_columns(*CONCEPT_KEYS):
            if len(tables) == 1 or not vocabulary.is_gloss(block.sheet):
                cause = "it has no column of glosses. Name one with `columns={'NAME': 'concept'}`."
                with name_sheet_in_errors(block.sheet):
                    raise FileError(path, cause, block.header_number)
            schema.concept = block.sheet
    unnamed = [t for t in tables if t.schema.layout == "long"]
    unnamed = [t for t in unnamed if not t.schema.select_columns(*LANGUAGE_KEYS)]
    if language and not unnamed:
        cause = f"it names its languages, so `language={language!r}` does not apply. {_STORED_HINT}"
        raise FileError(path, cause)
    glosses = [(i, cell) for i, t in enumerate(unnamed, 1) for cell in t.list_cells(*CONCEPT_KEYS)]
    # Sheets with the same concepts are different languages. Others may be `Nouns` and `Verbs`.
    is_parallel = forms_parallel_lists([i for i, _ in glosses], [cell for _, cell in glosses])
    for block, schema in unnamed:
        schema.language = language or _find_language_name(block, unnamed, is_parallel)
        if not schema.language:
            cause = (
                "the header has no language column. Pass `language=` if all the words are in one "
                "language, or name the column with `columns={'NAME': 'language'}`."
            )
            with name_sheet_in_errors(block.sheet):
                raise FileError(path, cause, block.header_number)


def _find_language_name(block: Block, tables: list[Table], is_parallel: bool) -> str:
    """Return the language that the title, the sheet's name or the file's name gives `block`."""
    titles = [" ".join(filter(None, row.cells)) for row in block.titles]
    for title in reversed(titles):
        heading, name = (*re.split(r"\s*:\s*|\s+", title, maxsplit=1), "")[:2]
        if name and headings.get_role(heading) in LANGUAGE_KEYS:
            return name
    shares_sheet = sum(table.block.sheet == block.sheet for table in tables) > 1
    sheet = "" if _DEFAULT_SHEET_NAME.fullmatch(block.sheet) else block.sheet.strip()
    if is_parallel:
        return "".join(titles[-1:]) if shares_sheet else sheet
    names = [*titles[-1:], sheet, block.path.stem.title()]
    return next((n for n in names if vocabulary.is_language(n) and not vocabulary.is_gloss(n)), "")
