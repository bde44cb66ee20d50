"""Formatting of data frames as aligned text, CSV or JSON."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd
from rich.cells import cell_len

from colexis.csv_escaping import escape_formula

_CONTROL_PATTERN = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
#: A longer cell is printed in full but does not widen its column.
_MAX_COLUMN_WIDTH = 60


def format_rows(rows: pd.DataFrame, format: str) -> str:
    """Format `rows` as `format`: `table`, `csv` or `json`."""
    return {"table": _format_table, "csv": format_csv, "json": _format_records}[format](rows)


def _format_records(rows: pd.DataFrame) -> str:
    """Format `rows` as a JSON array with one object per line. NaN and infinity become null."""
    # Not `to_json`: it rounds to decimal places, which turns a small p-value into zero.
    is_finite = rows.notna() & ~rows.isin([np.inf, -np.inf])
    records = rows.astype(object).where(is_finite, None).to_dict("records")
    lines = ",\n".join(map(format_json, records))
    return f"[\n{lines}\n]\n" if records else "[]\n"


def format_csv(rows: pd.DataFrame, escape_formulas: bool = True) -> str:
    """Format `rows` as CSV, with lists as JSON. `escape_formulas` protects spreadsheets."""
    format_text = escape_formula if escape_formulas else str

    def format_cell(value: Any) -> Any:
        if isinstance(value, str):
            return format_text(value)
        return value if pd.api.types.is_scalar(value) else format_json(value)

    cells = rows.rename(columns=lambda name: format_text(str(name)))
    for i, dtype in enumerate(cells.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells.isetitem(i, cells.iloc[:, i].map(format_cell, na_action="ignore"))
    return str(cells.to_csv(index=False, lineterminator="\n"))


def _format_table(rows: pd.DataFrame) -> str:
    """Format `rows` as aligned columns for a terminal."""
    columns = []
    for name, values in rows.items():
        cells = [replace_control_characters(_format_cell(value)) for value in [name, *values]]
        width = min(_MAX_COLUMN_WIDTH, max(map(cell_len, cells)))
        cells.insert(1, "-" * width)
        align_right = pd.api.types.is_numeric_dtype(values)
        justify = str.rjust if align_right else str.ljust
        columns.append([justify(cell, width + len(cell) - cell_len(cell)) for cell in cells])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def replace_control_characters(text: str) -> str:
    """Replace the control characters in `text`, which break terminals and XML, with spaces."""
    return _CONTROL_PATTERN.sub(" ", text)


def format_json(value: Any) -> str:
    """Serialize `value`, which may contain NumPy arrays and scalars, as JSON."""

    def to_builtin(item: Any) -> Any:
        return item.tolist() if isinstance(item, np.ndarray | np.generic) else str(item)

    return json.dumps(value, ensure_ascii=False, default=to_builtin)


def _format_cell(value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(map(_format_cell, value))
    if isinstance(value, dict):
        return format_json(value)
    if pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return f"{value:.3g}" if 0 < abs(float(value)) < 0.01 else f"{value:.3f}"
    return str(value)
