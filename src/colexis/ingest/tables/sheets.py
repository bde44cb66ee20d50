"""Read the raw cells of a text table or a workbook."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, takewhile
from pathlib import Path

from colexis.errors import FileError
from colexis.ingest.tables.cells import clean_cell
from colexis.ingest.tables.rows import MAX_TABLE_BYTES, Row, Sheet, check_cell_count, check_size

#: A cell may hold a long note. The `csv` module's limit is global, so it is only ever raised.
MAX_CELL_LENGTH = 10_000_000
csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
_SAMPLE_LINES = 200
_DELIMITERS = "\t;,|"
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class EncodingError(FileError):
    """A text file cannot be decoded."""


def read_sheets(path: Path, limit: int | None = None) -> dict[str, list[Row]]:
    """Return the non-empty rows, by visible sheet. `limit` is as in `load_sheets`."""
    return {sheet.name: sheet.rows for sheet in load_sheets(path, limit) if not sheet.is_hidden}


def load_sheets(path: Path, limit: int | None = None, encoding: str | None = None) -> list[Sheet]:
    """Return the sheets of `path`. A text file is one sheet, named "".

    `limit` samples that many rows for format detection, which tolerates any size and encoding.
    """
    if not path.is_file():
        raise FileError(path, "there is no such file. Name a CSV, TSV, xlsx, xls or ods table.")
    if limit is None:
        check_size(path, path.stat().st_size)
    with path.open("rb") as stream:
        magic = stream.read(4)
    if magic in _WORKBOOK_MAGIC:
        from colexis.ingest.tables.workbooks import read_workbook

        return read_workbook(path, limit)
    if magic.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif magic.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    return [Sheet("", _read_text(path, encoding or "utf-8", limit))]


def _clean_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    cleaned = (Row(number, [clean_cell(cell) for cell in cells]) for number, cells in rows)
    return [row for row in cleaned if any(row.cells)]


def _read_text(path: Path, encoding: str, limit: int | None) -> list[Row]:
    name = encoding.removesuffix("-sig").upper()
    error = EncodingError(path, f"this is not {name} text. Save it as “CSV UTF-8” or as xlsx.")
    try:
        with path.open(encoding=encoding, errors="replace" if limit else "strict") as stream:
            next_line = partial(stream.readline, MAX_TABLE_BYTES // (limit or 1))
            lines = list(islice(iter(next_line, ""), limit))
    except UnicodeError:
        raise error from None
    text_lines = list(takewhile(lambda line: "\0" not in line, lines))
    if len(text_lines) < len(lines) and not limit:
        raise error
    lines = text_lines
    if lines and (declared := re.fullmatch(r'"?sep=([^"])"?\n', lines[0])):
        delimiter, lines[0] = declared[1], ""
    else:
        data_lines = (line for line in lines if not line.startswith(("@", "#")))
        sample = list(islice(data_lines, _SAMPLE_LINES)) or lines[:_SAMPLE_LINES]
        delimiter = max(_DELIMITERS, key=lambda candidate: _score_delimiter(sample, candidate))
    check_cell_count(path, len(lines) + sum(line.count(delimiter) for line in lines))
    try:
        return _clean_rows(_parse_records(path, lines, delimiter, is_truncated=len(lines) == limit))
    except FileError:
        if delimiter != "\t":
            raise
        # Many TSV files have no quoting, and in X-SAMPA a quotation mark is the stress sign.
        records = ([_unquote_cell(cell) for cell in line.split("\t")] for line in lines)
        return _clean_rows(enumerate(records, start=1))


def _unquote_cell(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")+)"', cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _has_swallowed_cells(cells: list[str], lines: list[str], delimiter: str, width: int) -> bool:
    """Return whether stray quotation marks joined several cells or `lines` into one of `cells`."""
    if delimiter == "\t":
        return (len(lines) > 1 or len(cells) < width) and any("\t" in cell for cell in cells)
    is_each_complete = all(line.count(delimiter) == len(cells) - 1 for line in lines)
    return len(lines) > 1 and len(cells) > 2 and is_each_complete


def _score_delimiter(lines: list[str], delimiter: str) -> tuple[int, int]:
    """Return (lines split + lines with the modal count, modal count) for `delimiter`."""
    unquoted = re.sub(r'"[^"\t]*"', "", "".join(lines)).split("\n")
    counts = Counter(line.count(delimiter) for line in unquoted if delimiter in line)
    mode, mode_count = counts.most_common(1)[0] if counts else (0, 0)
    return counts.total() + mode_count, mode


def _parse_records(
    path: Path, lines: list[str], delimiter: str, is_truncated: bool
) -> Iterator[tuple[int, list[str]]]:
    padding = re.compile(f'" +(?={re.escape(delimiter)}|$)')
    reader = csv.reader(
        (padding.sub('"', line) for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=not is_truncated,
    )
    line, width = 1, 0
    try:
        for cells in reader:
            if _has_swallowed_cells(cells, lines[line - 1 : reader.line_num], delimiter, width):
                raise csv.Error
            yield line, cells
            line, width = reader.line_num + 1, max(width, len(cells))
    except csv.Error as error:
        cause = "a quotation mark opens a cell here and does not close it. Close or remove it."
        if reader.line_num == line and "limit" in str(error):
            cause = f"a cell may have at most {csv.field_size_limit():,} characters. Shorten it."
        raise FileError(path, cause, line) from None
