"""Tables of concept norms, such as NoRaRe's: a row per concept, with its Concepticon ID."""

import re
from pathlib import Path

import pandas as pd

from colexis.errors import FileError
from colexis.ingest.tables.cells import is_missing, is_number, parse_concepticon_id
from colexis.ingest.tables.grid import Grid, read_grid
from colexis.progress import log

_ID_HEADING, _GLOSS_HEADING = "CONCEPTICON_ID", "CONCEPTICON_GLOSS"
_GROUPED_NUMBER = re.compile(r"-?[1-9]\d{,2}([.,])\d{3}")


def read_norms(path: Path) -> pd.DataFrame:
    """Return the columns of `path` under snake_case names, indexed by `concepticon:ID`.

    Rows without an ID are skipped. For a repeated ID, numbers are averaged and texts are joined.
    """
    grid = read_grid(path, [_ID_HEADING])
    if not grid.rows:
        raise FileError(path, "it has a header but no rows. Add them below it.")
    key_columns = grid.find_columns({"id": [_ID_HEADING], "gloss": [_GLOSS_HEADING]})
    ids = []
    for row, cell in zip(grid.rows, grid.get_column(key_columns["id"]), strict=True):
        ids.append(parse_concepticon_id(cell))
        if ids[-1] is None and not is_missing(cell):
            cause = f"{cell!r} is not a Concepticon ID. Write its number, or leave the cell empty."
            raise FileError(path, cause, row.number)
    columns: dict[str, pd.Series] = {}
    for index, heading in enumerate(grid.header.cells):
        name = re.sub(r"\W+", "_", heading.lower()).strip("_")
        if index in key_columns.values() or not name:
            continue
        if name in columns:
            raise FileError(path, f"two columns are headed {heading!r}. Rename one.")
        cells = grid.get_column(index)
        if _is_numeric(cells):
            _check_digit_grouping(grid, index)
            values = pd.Series(grid.parse_numbers(index), ids, float)
            columns[name] = values.groupby(level=0).mean()
        else:
            texts = pd.Series(cells, ids).groupby(level=0)
            columns[name] = texts.agg(lambda group: "; ".join(dict.fromkeys(filter(None, group))))
    linked_ids = pd.Index(ids).dropna()
    if repeated_count := linked_ids[linked_ids.duplicated()].nunique():
        log.info("%s: averaged the rows of %d repeated Concepticon IDs.", path.name, repeated_count)
    return pd.DataFrame(columns, index=linked_ids.unique())


def _is_numeric(cells: list[str]) -> bool:
    """Return whether most of `cells` are numbers, so that any other cell is a typing error."""
    values = [cell for cell in cells if not is_missing(cell)]
    # A list's own item numbers, such as `12a`, are text.
    has_item_numbers = any(re.fullmatch(r"\d+[a-z]", cell) for cell in values)
    return 2 * sum(map(is_number, values)) >= len(values) and not has_item_numbers


def _check_digit_grouping(grid: Grid, index: int) -> None:
    """Raise `FileError` if the column at `index` may group thousands, as `1,234` may."""
    rows = [row for row in grid.rows if re.search(r"\d[.,]", row.cells[index])]
    if not rows or not all(_GROUPED_NUMBER.fullmatch(row.cells[index]) for row in rows):
        return
    has_decimal_comma = any(
        "," in cell and is_number(cell) and not _GROUPED_NUMBER.fullmatch(cell)
        for row in grid.rows
        for cell in row.cells
    )
    if ("," in (cell := rows[0].cells[index])) != has_decimal_comma:
        cause = (
            f"{grid.header.cells[index]} is {cell!r}, which may be thousands or a decimal. "
            "Write thousands without a separator, and decimals with a point."
        )
        raise FileError(grid.path, cause, rows[0].number)
