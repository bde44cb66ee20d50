"""Find the tables of a sheet: each header, the titles above it and the rows under it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from colexis.errors import FileError
from colexis.ingest.tables.grid import check_row_width, is_comment
from colexis.ingest.tables.header_rows import (
    count_cells,
    count_required_roles,
    find_header,
    find_key_index,
    is_data_row,
    is_next_header,
    is_subheader,
    merge_headings,
    names_language,
)
from colexis.ingest.tables.headings import get_role
from colexis.ingest.tables.profiles import Profile
from colexis.ingest.tables.rows import Row, check_cell_count
from colexis.ingest.tables.schema import LANGUAGE_KEYS, Role

_LINGPY_METADATA = re.compile(r"@\w+ ?:")
#: In other text files, a cell beyond the header is likely a separator that lacks its quotes.
_TAB_SUFFIXES = (".tsv", ".tab", ".qlc")


class NoTableError(FileError):
    """A sheet does not resemble a wordlist, unlike one that has two plausible readings."""


@dataclass
class Block:
    """A table whose roles are not known yet. All its rows have the width of `headings`."""

    path: Path
    sheet: str
    titles: list[Row]
    header_rows: list[Row]
    headings: list[str]
    rows: list[Row]

    @cached_property
    def profiles(self) -> list[Profile]:
        return [Profile([row.cells[i] for row in self.rows]) for i in range(len(self.headings))]

    @property
    def header_number(self) -> int:
        return (self.header_rows or self.rows)[0].number


def find_blocks(path: Path, sheet: str, rows: list[Row]) -> list[Block]:
    """Return the tables in the `rows` of one sheet, top to bottom."""
    rows = [row for row in rows if not _is_preamble(row)]
    if (start := find_header(rows)) is None:
        return []
    header = rows[start]
    if is_data_row(header, rows[start + 1 :]):
        return [_create_block(path, sheet, rows[:start], None, rows[start:])]
    blocks, titles, body = [], rows[:start], list[Row]()
    for previous, row in zip(rows[start:], rows[start + 1 :], strict=False):
        follows_gap = row.number > previous.number + 1
        # A merged corner repeats the key's heading in the second row of one header.
        is_second_row = previous is header and not follows_gap and row.cells != header.cells
        if is_second_row or not is_next_header(row, header, follows_gap):
            body.append(row)
            continue
        has_title = bool(body) and (count_cells(body[-1]) == 1 or names_language(body[-1]))
        # The title is all that tells apart two lists of one language each.
        if row.cells != header.cells or (has_title and _lacks_language(header)):
            next_titles = [body.pop()] if has_title else []
            blocks.append(_create_block(path, sheet, titles, header, body))
            titles, header, body = next_titles, row, []
    blocks.append(_create_block(path, sheet, titles, header, body))
    return [
        part for block in blocks if block.rows for part in _split_side_by_side(block)
    ] or blocks[:1]


def _split_side_by_side(block: Block) -> list[Block]:
    """Split `block` at each further column of glosses with the heading of the first.

    A part has the other parts' columns blank, so that a column keeps its letter.
    """
    if (key := find_key_index(Row(0, block.headings))) is None:
        return [block]
    first = block.profiles[key]
    starts = [0] + [
        index - key
        for index, profile in enumerate(block.profiles)
        if block.headings[index - key : index + 1] == block.headings[: key + 1]
        and profile.cells != first.cells
        and 2 * len(profile.values) > len(first.values)
        and profile.gloss_rate >= 0.5
        and profile.gloss_match[1] == first.gloss_match[1]
    ]
    spans = list(pairwise([*starts, len(block.headings)]))
    if len(spans) == 1 or any(end - start < key + 2 for start, end in spans):
        return [block]

    def mask_rows(rows: list[Row], start: int, end: int) -> list[Row]:
        masked = (
            Row(n, [c if start <= i < end else "" for i, c in enumerate(cells)])
            for n, cells in rows
        )
        return [row for row in masked if any(row.cells)]

    return [
        replace(
            block,
            titles=mask_rows(block.titles, *span),
            headings=mask_rows([Row(0, block.headings)], *span)[0].cells,
            rows=mask_rows(block.rows, *span),
        )
        for span in spans
    ]


def _is_preamble(row: Row) -> bool:
    is_header = count_required_roles(row.cells) > 0 and count_cells(row) > 1
    return bool(_LINGPY_METADATA.match(row.cells[0])) or (is_comment(row) and not is_header)


def _lacks_language(header: Row) -> bool:
    roles = set(map(get_role, header.cells))
    return Role.FORM in roles and roles.isdisjoint(LANGUAGE_KEYS)


def _create_block(
    path: Path, sheet: str, titles: list[Row], header: Row | None, rows: list[Row]
) -> Block:
    if header and rows and all(_has_row_name(row, header) for row in rows):
        header = Row(header.number, ["", *header.cells])
    width = len((header or rows[0]).cells)
    if path.suffix.lower() in _TAB_SUFFIXES:
        width = max([width, *(len(row.cells) for row in rows)])
    check_cell_count(path, width * len(rows))
    _check_line_breaks(path, rows, width)
    for row in rows:
        check_row_width(path, row, width)

    def pad_row(row: Row) -> Row:
        return Row(row.number, row.cells[:width] + [""] * (width - len(row.cells)))

    titles, rows = [*map(pad_row, titles)], [*map(pad_row, rows)]
    if header is None:
        return Block(path, sheet, titles, [], [""] * width, rows)
    header = pad_row(header)
    if len(rows) > 1 and is_subheader(rows[0], header, rows[1:]):
        headings = merge_headings(header, rows[0], primary=header)
        return Block(path, sheet, titles, [header, rows[0]], headings, rows[1:])
    # The headings of the leading columns may be above the languages, with an empty row between.
    is_adjacent = titles and (titles[-1].number == header.number - 1 or not header.cells[0])
    if is_adjacent and count_cells(titles[-1]) > 1:
        headings = merge_headings(titles[-1], header, primary=header)
        if headings != header.cells:
            return Block(path, sheet, titles[:-1], [titles[-1], header], headings, rows)
    return Block(path, sheet, titles, [header], header.cells, rows)


def _check_line_breaks(path: Path, rows: list[Row], width: int) -> None:
    """Raise `FileError` if numbered rows continue on further lines, as when pasted from Word."""
    numbers = [
        above.number
        for above, row in pairwise(rows)
        if 1 < len(row.cells) <= width + 1 - len(above.cells)
        and len(above.cells) > 1
        and Profile(above.cells[:1]).is_identifier
        and Profile(row.cells[:1]).words
        and not Profile(row.cells[:1]).is_identifier
    ]
    if len(numbers) > 1:
        cause = (
            "a cell of this row continues on the next line. Put quotation marks around each "
            "cell with a line break, or paste the table into a spreadsheet and save it as xlsx."
        )
        raise FileError(path, cause, numbers[0])


def _has_row_name(row: Row, header: Row) -> bool:
    """Return whether `row` starts with a number that has no heading, as R's write.table saves."""
    is_shifted = len(row.cells) == len(header.cells) + 1 and row.cells[0].isdecimal()
    return is_shifted and get_role(header.cells[0]) not in (None, Role.IGNORE)
