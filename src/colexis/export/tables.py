"""Export of rows as CSV, TSV, Parquet or xlsx, with spreadsheet formulas escaped."""

import io
import math
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from colexis.csv_escaping import FORMULA_PATTERN, escape_formula
from colexis.errors import InputError
from colexis.export.files import get_file_format
from colexis.lexicon import Lexicon
from colexis.lexicon.database import quote_literal
from colexis.table_format import format_json, replace_control_characters
from colexis.workspace import replace_atomically

#: Excel's row limit, minus the header.
MAX_XLSX_ROWS = 1_048_575
_COPY_OPTIONS = {
    "csv": "FORMAT csv",
    "tsv": "FORMAT csv, DELIMITER '\t'",
    "parquet": "FORMAT parquet, COMPRESSION zstd",
}
FORMATS = (*_COPY_OPTIONS, "xlsx")


def write_query(lexicon: Lexicon, query: str, path: Path, **frames: pa.Table) -> int:
    """Write the result of `query` in the format of `path`, and return the row count."""
    format = get_file_format(path, FORMATS)
    with replace_atomically(path) as temporary:
        if format == "xlsx":
            rows = lexicon.sql(f"{query} LIMIT {MAX_XLSX_ROWS + 1}", **frames)
            temporary.write_bytes(serialize_xlsx(rows))
            return len(rows)
        if format != "parquet":
            schema = lexicon.query_arrow(f"{query} LIMIT 0", **frames).schema
            query = f"SELECT {', '.join(map(_build_csv_expression, schema))} FROM ({query})"
        statement = f"COPY ({query}) TO {quote_literal(temporary)} ({_COPY_OPTIONS[format]})"
        return int(lexicon.sql(statement, **frames).iloc[0, 0])


def _build_csv_expression(column: pa.Field) -> str:
    """Return SQL that formats `column` as `format_csv` does, so that DuckDB can stream the rows."""
    name = f'"{column.name}"'
    if pa.types.is_list(column.type):
        return f"to_json({name}) AS {name}"
    if pa.types.is_string(column.type):
        formula = quote_literal(f"^{FORMULA_PATTERN.pattern}")
        return f"if(regexp_matches({name}, {formula}), '''' || {name}, {name}) AS {name}"
    return name


def serialize_xlsx(rows: pd.DataFrame) -> bytes:
    """Return an xlsx workbook with `rows` on a single sheet."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(rows) > MAX_XLSX_ROWS:
        raise InputError(
            f"The export exceeds the xlsx limit of {MAX_XLSX_ROWS:,} rows. Choose CSV or Parquet, "
            "or select fewer rows with `language=`, `datasets=` or `min_families=`."
        )
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("colexis")
    sheet.freeze_panes = "A2"

    def to_cell(value: Any) -> Any:
        if not isinstance(value, str) and pd.api.types.is_scalar(value):
            return None if pd.isna(value) or value in (math.inf, -math.inf) else value
        text = replace_control_characters(value if isinstance(value, str) else format_json(value))
        if escape_formula(text) == text and not text.startswith("#"):
            return text
        # By default, openpyxl stores =x as a formula and #N/A as an error.
        text_cell = WriteOnlyCell(sheet, text)
        text_cell.data_type, text_cell.quotePrefix = "s", True
        return text_cell

    sheet.append([to_cell(str(name)) for name in rows.columns])
    for row in rows.astype(object).itertuples(index=False, name=None):
        sheet.append([to_cell(value) for value in row])
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()
