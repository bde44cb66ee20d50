"""The raw rows of a table, and the limits on their size."""

from pathlib import Path
from typing import NamedTuple

from colexis.errors import FileError

#: The maximum uncompressed size of a table: about two million words.
MAX_TABLE_BYTES = 100_000_000
MAX_CELLS = 20_000_000


class Row(NamedTuple):
    number: int
    cells: list[str]


class Sheet(NamedTuple):
    name: str
    #: The rows that are not empty.
    rows: list[Row]
    is_hidden: bool = False


def check_size(path: Path, size: int, limit: int = MAX_TABLE_BYTES) -> None:
    if size > limit:
        cause = f"a table may hold at most {limit // 10**6} MB. Split it into several files."
        raise FileError(path, cause)


def check_cell_count(path: Path, cell_count: int) -> None:
    if cell_count > MAX_CELLS:
        cause = f"a table may have at most {MAX_CELLS:,} cells. Split it into several files."
        raise FileError(path, cause)
