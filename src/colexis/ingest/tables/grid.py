"""A rectangular table, with its header located below any title rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from colexis.errors import FileError
from colexis.ingest.tables.cells import normalize_heading, parse_number
from colexis.ingest.tables.rows import Row, check_cell_count
from colexis.ingest.tables.sheets import read_sheets

#: How many rows of titles and notes may stand above the header.
MAX_TITLE_ROWS = 50


@dataclass(frozen=True)
class Grid:
    path: Path
    header: Row
    rows: list[Row]

    @classmethod
    def from_rows(cls, path: Path, header: Row, rows: Sequence[Row]) -> Grid:
        """Pad `rows` to the width of `header`, skipping comments and repeated headers."""
        width, padded_rows = len(header.cells), []
        check_cell_count(path, width * len(rows))
        for row in rows:
            if is_comment(row) or row.cells == header.cells:
                continue
            check_row_width(path, row, width)
            padded_rows.append(Row(row.number, row.cells[:width] + [""] * (width - len(row.cells))))
        return cls(path, header, padded_rows)

    def find_column(self, names: Iterable[str]) -> int | None:
        """Return the index of the column headed by the first of `names` that is present."""
        headings = [normalize_heading(cell) for cell in self.header.cells]
        for name in map(normalize_heading, names):
            if name in headings:
                first, *others = (i for i, heading in enumerate(headings) if heading == name)
                if any(self.get_column(i) != self.get_column(first) for i in others):
                    cause = f"two columns are headed {self.header.cells[first]!r}. Rename one."
                    raise FileError(self.path, cause, self.header.number)
                return first
        return None

    def find_columns(self, headings: Mapping[str, Iterable[str]]) -> dict[str, int]:
        """Return the column index for each key of `headings` whose column is present."""
        indices = {key: self.find_column(names) for key, names in headings.items()}
        return {key: index for key, index in indices.items() if index is not None}

    def get_column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.rows]

    def parse_numbers(self, index: int) -> list[float | None]:
        """Return the numbers in the column at `index`, with None for missing values."""
        name = self.header.cells[index] or f"column {index + 1}"
        return [_parse_cell(row.cells[index], name, self.path, row.number) for row in self.rows]

    def to_frame(self) -> pd.DataFrame:
        """Return the headed columns as text, with normalized names, indexed by row number."""
        names = dict.fromkeys(filter(None, map(normalize_heading, self.header.cells)))
        indices = self.find_columns({name: [name] for name in names})
        columns = {name: self.get_column(index) for name, index in indices.items()}
        return pd.DataFrame(columns, index=[row.number for row in self.rows], dtype="str")


def check_row_width(path: Path, row: Row, width: int) -> None:
    if any(row.cells[width:]):
        cause = (
            f"this row has {len(row.cells)} cells where the table has {width}. "
            "Put quotation marks around a cell that contains the separator."
        )
        raise FileError(path, cause, row.number)


def _parse_cell(cell: str, name: str, path: Path, row: int) -> float | None:
    try:
        return parse_number(cell)
    except ValueError:
        cause = f"{name} is {cell!r}, which is not a number. Write it like 4.5, or leave it empty."
        raise FileError(path, cause, row) from None


def parse_coordinate(cell: str, axis: str, path: Path, row: int) -> float | None:
    """Return the "latitude" or "longitude" in a cell. Longitudes may run east to 360."""
    degrees = _parse_cell(cell, axis, path, row)
    if degrees is None:
        return None
    low, high = (-90, 90) if axis == "latitude" else (-180, 360)
    if not low <= degrees <= high:
        cause = f"{axis} {cell} is not on the globe. Check it, and that the two are not swapped."
        raise FileError(path, cause, row)
    return degrees - 360 if degrees > 180 else degrees


def is_comment(row: Row) -> bool:
    """Return whether `row` is a comment, rather than data that starts with a hashtag."""
    first = row.cells[0]
    return first.startswith("# ") or (first.startswith("#") and not any(row.cells[1:]))


def find_grid(
    path: Path, sheets: dict[str, list[Row]], is_header: Callable[[list[str]], bool]
) -> Grid | None:
    """Return the grid under the first row in `sheets` whose headings satisfy `is_header`."""
    grids = {}
    for name, rows in sheets.items():
        for index, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
            if is_header([normalize_heading(cell) for cell in row.cells]):
                grids[name] = Grid.from_rows(path, row, rows[index + 1 :])
                break
    return select_single_grid(path, grids)


def select_single_grid(path: Path, grids: dict[str, Grid]) -> Grid | None:
    """Return the only value of `grids`, or None. Raise `FileError` if there are several."""
    if len(grids) > 1:
        names = ", ".join(map(repr, grids))
        cause = f"the sheets {names} each hold a table. Join them, or save each as its own file."
        raise FileError(path, cause)
    return next(iter(grids.values()), None)


def read_grid(path: Path, required: Sequence[str]) -> Grid:
    """Read the CSV, TSV or xlsx table whose header has the `required` columns, in any case."""
    headings = {normalize_heading(name) for name in required}
    grid = find_grid(path, read_sheets(path), headings.issubset)
    if grid is None:
        raise FileError(path, f"no header has the columns {', '.join(required)}. Add one.")
    return grid
