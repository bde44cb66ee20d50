"""Read the columns of a CLDF table by term, in the table's CSV dialect."""

import codecs
import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from colexis.errors import FileError
from colexis.ingest.readers.cldf.metadata import ColumnSpec, TableSpec
from colexis.ingest.source import wrap_utf8
from colexis.ingest.tables.cells import normalize_heading
from colexis.ingest.tables.grid import read_grid
from colexis.ingest.tables.rows import check_size

#: The maximum uncompressed size of a table: about three million of Lexibank's forms.
MAX_CLDF_BYTES = 500_000_000
#: A larger table is parsed in blocks of this size, in parallel.
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class CldfTable:
    """A table's cells as trimmed text, by term. A missing cell or column is empty text."""

    path: Path
    cells: pa.Table
    #: The metadata of the columns that are present, by term.
    specs: dict[str, ColumnSpec]
    #: The file's row number for each row of `cells`.
    rows: NDArray[np.int64]

    def __getitem__(self, term: str) -> pa.ChunkedArray:
        if term in self.specs:
            return self.cells[term]
        return pa.chunked_array([pa.repeat("", len(self.rows))])


def read_table(table: TableSpec, defaults: Mapping[str, str], required_count: int) -> CldfTable:
    """Read the terms in `defaults` (term → column name). The first `required_count` must exist."""
    required_terms = list(defaults)[:required_count]
    if table.columns is None:
        grid = read_grid(table.path, [defaults[term] for term in required_terms])
        indices = grid.find_columns({term: [name] for term, name in defaults.items()})
        cells = pa.table({t: pa.array(grid.get_column(i), pa.string()) for t, i in indices.items()})
        specs = {term: ColumnSpec([defaults[term]], term) for term in indices}
        return CldfTable(
            table.path, cells, specs, np.array([r.number for r in grid.rows], np.int64)
        )

    columns = {term: _find_column_spec(table.columns, term, defaults[term]) for term in defaults}
    names = [column.names[0] for column in table.columns if not column.virtual]
    used_names = {name for column in columns.values() for name in _list_source_names(column)}
    raw, first_row = _parse_csv(table, names, used_names)
    raw = raw.rename_columns([name.strip() for name in raw.column_names])
    specs, arrays = {}, {}
    for term, column in columns.items():
        if (cells := _get_cells(raw, column)) is not None:
            specs[term], arrays[term] = column, _normalize_cells(cells, column)
        elif term in required_terms:
            cause = (
                f"it has no column {column.names[0] or defaults[term]!r}. "
                "Check its header and its separator against the dataset's metadata."
            )
            raise FileError(table.path, cause)
    return CldfTable(table.path, pa.table(arrays), specs, np.arange(len(raw)) + first_row)


def _find_column_spec(columns: list[ColumnSpec], term: str, default: str) -> ColumnSpec:
    by_term = (column for column in columns if column.term == term)
    heading = normalize_heading(default)
    by_name = (c for c in columns if not c.term and heading in map(normalize_heading, c.names))
    return next(by_term, None) or next(by_name, None) or ColumnSpec([default], term)


def _list_source_names(column: ColumnSpec) -> Sequence[str]:
    """Return the headings that may hold the cells of `column`."""
    return [column.value_url.rpartition("/")[2].strip("{}")] if column.virtual else column.names


def _get_cells(raw: pa.Table, column: ColumnSpec) -> pa.ChunkedArray | None:
    """Return a column's cells. A virtual one repeats another column, or holds one value."""
    if column.virtual and "{" not in (value := column.value_url.rpartition("/")[2]):
        return pa.chunked_array([pa.repeat(value, len(raw))])
    header, names = raw.column_names, _list_source_names(column)
    return next((raw.column(header.index(name)) for name in names if name in header), None)


def _normalize_cells(cells: pa.ChunkedArray, column: ColumnSpec) -> pa.ChunkedArray:
    cells = pc.utf8_trim_whitespace(cells)
    if column.default:
        cells = pc.if_else(pc.equal(cells, ""), column.default, cells)
    if column.null_values:
        cells = pc.if_else(pc.is_in(cells, pa.array(column.null_values)), "", cells)
    return cells


def _parse_csv(
    table: TableSpec, names: list[str], used_names: Collection[str]
) -> tuple[pa.Table, int]:
    """Return at least the columns in `used_names` as text, and the number of the first row."""
    dialect, invalid_rows = table.dialect, []

    def handle_invalid_row(row: Any) -> str:
        invalid_rows.append(row)
        return "error" if row.text.strip() else "skip"

    try:
        skip_rows = dialect.get("skipRows", 0)
        header_rows = dialect.get("headerRowCount", int(dialect.get("header", True)))
        content = _strip_comments(_convert_to_utf8(_read_bytes(table.path), dialect), dialect)
        read_options = csv.ReadOptions(
            skip_rows=skip_rows,
            column_names=None if header_rows else [""] * dialect.get("skipColumns", 0) + names,
            skip_rows_after_names=max(header_rows - 1, 0),
        )
        double_quote = dialect.get("doubleQuote", True)
        parse_options = csv.ParseOptions(
            delimiter=dialect.get("delimiter", ","),
            quote_char=dialect.get("quoteChar", '"') or False,
            double_quote=double_quote,
            escape_char=False if double_quote else "\\",
            newlines_in_values=True,
        )
        convert_options = csv.ConvertOptions(default_column_type=pa.string())
        options = read_options, parse_options, convert_options
        buffer, first_row = pa.py_buffer(content), skip_rows + header_rows + 1
        if len(content) > _BLOCK_BYTES:
            with suppress(pa.ArrowInvalid):
                read_options.block_size, read_options.use_threads = _BLOCK_BYTES // 16, False
                with csv.open_csv(buffer, *options) as reader:
                    header = dict.fromkeys(reader.schema.names)
                convert_options.include_columns = [n for n in header if n.strip() in used_names]
                read_options.block_size, read_options.use_threads = _BLOCK_BYTES, True
                return csv.read_csv(buffer, *options), first_row
        # Only a serial parse numbers an invalid row, and only one block fits a cell of any size.
        read_options.block_size, read_options.use_threads = max(len(content) + 1, 1 << 16), False
        parse_options.invalid_row_handler = handle_invalid_row
        return csv.read_csv(buffer, *options), first_row
    except FileError:
        raise
    except UnicodeError:
        encoding = dialect.get("encoding", "UTF-8")
        cause = f"this is not {encoding} text. Convert it, or declare its encoding in the metadata."
        raise FileError(table.path, cause) from None
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        if invalid_rows and (row := invalid_rows[-1]).text.strip():
            cause = (
                f"this row has {row.actual_columns} cells where the header has "
                f"{row.expected_columns}. Check its separators and quotation marks."
            )
            raise FileError(table.path, cause, row.number) from None
        cause = f"it cannot be read as its metadata says ({error}). Check it with `cldf validate`."
        raise FileError(table.path, cause) from None


def _convert_to_utf8(content: bytes, dialect: dict[str, Any]) -> bytes:
    """Return `content` as UTF-8 with a final newline. UTF-8 is only validated, to save memory."""
    encoding = dialect.get("encoding", "utf-8")
    if codecs.lookup(encoding).name != "utf-8":
        content = content.decode(encoding).encode()
    wrap_utf8(content, [0, len(content)])
    content = content.removeprefix(codecs.BOM_UTF8)
    return content if content.endswith(b"\n") else content + b"\n"


def _strip_comments(content: bytes, dialect: dict[str, Any]) -> bytes:
    prefix = str.encode(dialect.get("commentPrefix", "#") or "")
    # The search for one byte is many times faster than the search for two.
    if prefix and prefix in content and (content.startswith(prefix) or b"\n" + prefix in content):
        *preamble, rest = content.split(b"\n", dialect.get("skipRows", 0))
        # Quoted cells are matched first, so that a line inside one is never taken for a comment.
        quoted = rb'(?<![^,;\t\n])"[^"]*(?:""[^"]*)*"'
        rest = re.sub(b"(%b)|^%b.*" % (quoted, re.escape(prefix)), rb"\1", rest, flags=re.MULTILINE)
        return b"\n".join([*preamble, rest])
    return content


def _read_bytes(path: Path) -> bytes:
    """Return the bytes of a table, which CLDF allows to be zipped beside the metadata."""
    zip_path = path.with_name(f"{path.name}.zip")
    if path.is_file():
        check_size(path, path.stat().st_size, MAX_CLDF_BYTES)
        return path.read_bytes()
    if not zip_path.is_file():
        raise FileError(path, "the metadata names this table, but it is missing. Restore the file.")
    try:
        with zipfile.ZipFile(zip_path) as archive:
            member = next(m for m in archive.infolist() if m.filename.endswith(path.name))
            check_size(zip_path, member.file_size, MAX_CLDF_BYTES)
            # `archive.read` would hold the compressed bytes and two copies of the result.
            with archive.open(member) as stream, io.BytesIO() as content:
                shutil.copyfileobj(stream, content)
                return content.getvalue()
    except zipfile.BadZipFile, zlib.error, StopIteration:
        cause = f"it is damaged, or holds no {path.name}. Download it again."
        raise FileError(zip_path, cause) from None
