"""Printing rows. A table is truncated to fit a terminal; CSV and JSON keep everything."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from colexis.progress import log

if TYPE_CHECKING:
    from pandas import DataFrame

DEFAULT_ROW_LIMIT = 50
LABEL_COLUMNS = ("source_label", "target_label")


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def is_wide(wide: bool | None, format: Format) -> bool:
    """Return `wide`, which defaults to true for a table."""
    return format is Format.table if wide is None else wide


def print_rows(rows: DataFrame, format: Format) -> None:
    """Print all of `rows` on standard output."""
    from colexis.table_format import format_rows

    sys.stdout.write(format_rows(rows, format.value))
    # Later log messages follow the table even when both streams go to one file.
    sys.stdout.flush()


def print_summary(
    rows: DataFrame,
    format: Format,
    columns: Iterable[str],
    limit: int | None = None,
    width: int = 28,
) -> None:
    """Print the first `limit` rows. A table has only `columns`, with cells cut to `width`."""
    if format is not Format.table:
        return print_rows(rows.iloc[:limit], format)
    table = rows.iloc[: limit or DEFAULT_ROW_LIMIT][[name for name in columns if name in rows]]
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table = table.assign(**{name: [_truncate_cell(cell, width) for cell in table[name]]})
    print_rows(table, format)
    if len(table) < len(rows):
        log.info("%d of %d rows: see --limit, or --format csv for all.", len(table), len(rows))


def _truncate_cell(cell: Any, width: int) -> Any:
    text = ", ".join(cell) if isinstance(cell, list) else cell
    if not isinstance(text, str) or len(text) <= width:
        return text
    # Both of two differing words are shown, however long the first one's list of synonyms.
    parts = text.split(" ≠ ")
    part_width = width // len(parts)
    return " ≠ ".join(p if len(p) <= part_width else f"{p[: part_width - 1]}…" for p in parts)
