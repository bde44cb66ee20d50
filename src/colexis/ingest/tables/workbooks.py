"""Read the cells of an xlsx, xls or ods workbook."""

import re
import warnings
import zipfile
from datetime import date
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

from python_calamine import (
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from colexis.errors import FileError
from colexis.ingest.tables.cells import clean_cell
from colexis.ingest.tables.rows import Row, Sheet, check_cell_count, check_size

# Excel stores the suffix -ka as the formula =-ka. A real formula has a number, a call or a sheet.
_WORD_AS_FORMULA = r'[^\d(!"<]+'
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

#: The (row, column) indices of the first and the last cell.
type _Range = tuple[tuple[int, int], tuple[int, int]]


def read_workbook(path: Path, limit: int | None) -> list[Sheet]:
    """Return the worksheets of `path`, with at most `limit` rows each."""
    try:
        affixes = _read_affixes(path) if _inspect_archive(path) else {}
        # A stream, so that the format is detected from the content and not from the suffix.
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            return [
                Sheet(
                    sheet.name,
                    _read_rows(path, workbook, sheet.name, affixes.get(sheet.name, {}))[:limit],
                    is_hidden=sheet.visible != SheetVisibleEnum.Visible,
                )
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except FileError, MemoryError, PermissionError:
        raise
    except PasswordError:
        raise FileError(path, "this workbook has a password. Save a copy without one.") from None
    # calamine, zipfile and openpyxl pass on whatever their decompressors and XML parsers raise.
    except Exception as error:
        cause = "this is not a readable xlsx, xls or ods workbook. Save it again as xlsx or CSV."
        raise FileError(path, cause) from error


def _inspect_archive(path: Path) -> bool:
    """Check the size limits of a zipped workbook, and return whether a formula is a word."""
    if not zipfile.is_zipfile(path):
        return False
    has_affixes = False
    with zipfile.ZipFile(path) as archive:
        check_size(path, sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                xml = archive.read(name)
                # calamine allocates the whole rectangle, so one distant cell exhausts memory.
                cells = _FILLED_CELL.findall(xml)
                width = max(map(_parse_column_letters, {cell[0] for cell in cells}), default=0)
                check_cell_count(path, width * max((int(cell[1]) for cell in cells), default=0))
                has_affixes |= bool(re.search(f"<f>{_WORD_AS_FORMULA}</f>".encode(), xml))
    return has_affixes


def _parse_column_letters(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _read_affixes(path: Path) -> dict[str, dict[tuple[int, int], str]]:
    """Return the words that Excel stored as formulas, by sheet and (row, column) index."""
    # calamine gives only the values of formulas.
    import openpyxl

    affixes = {}
    with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(stream, read_only=True).worksheets:
            sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
            affixes[sheet.title] = {
                (row, column): re.sub("^=(?=[-+])", "", value)
                for row, values in enumerate(sheet.values)
                for column, value in enumerate(values)
                if isinstance(value, str) and re.fullmatch(f"={_WORD_AS_FORMULA}", value)
            }
    return affixes


def _read_ods_merged_ranges(path: Path, name: str) -> list[_Range]:
    """Return the merged ranges of the sheet `name`, which calamine does not read from ods."""

    def get_count(element: Element, attribute: str) -> int:
        return int(element.get(f"{_ODS_TABLE}number-{attribute}", 1))

    with zipfile.ZipFile(path) as archive:
        xml = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    if b"-spanned" not in xml:
        return []
    ranges, row, is_selected = [], 0, False
    for event, element in iterparse(BytesIO(xml), ("start", "end")):
        if event == "start" and element.tag == f"{_ODS_TABLE}table":
            row, is_selected = 0, element.get(f"{_ODS_TABLE}name") == name
        elif event == "end" and element.tag == f"{_ODS_TABLE}table-row":
            column = 0
            for cell in element if is_selected else ():
                height, width = get_count(cell, "rows-spanned"), get_count(cell, "columns-spanned")
                if height * width > 1:
                    ranges.append(((row, column), (row + height - 1, column + width - 1)))
                column += get_count(cell, "columns-repeated")
            row += get_count(element, "rows-repeated")
            element.clear()
    return ranges


def _read_rows(
    path: Path, workbook: CalamineWorkbook, name: str, affixes: dict[tuple[int, int], str]
) -> list[Row]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged_ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        merged_ranges = _read_ods_merged_ranges(path, name)
    last_row, last_column = map(max, zip(sheet.end or (0, 0), (0, 0), *affixes, strict=True))
    check_cell_count(path, (last_row + 1) * (last_column + 1))
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = [[_format_value(value) for value in row] for row in values]
    grid += [[] for _ in range(last_row + 1 - len(grid))]
    for cells in grid:
        cells += [""] * (last_column + 1 - len(cells))
    for (row, column), affix in affixes.items():
        if grid[row][column] in ("", "0", "#NAME?"):
            grid[row][column] = clean_cell(affix)
    for (top, left), (bottom, right) in merged_ranges:
        if top <= last_row and left <= last_column:
            # A title or a section heading spans columns without being a value of each.
            is_alone = sum(any(map(str.isalpha, cell)) for cell in grid[top]) <= 1
            end = left + 1 if is_alone else min(right, last_column) + 1
            for cells in grid[top : bottom + 1]:
                cells[left:end] = [grid[top][left]] * (end - left)
    return [Row(number, cells) for number, cells in enumerate(grid, start=1) if any(cells)]


def _format_value(value: object) -> str:
    """Return `value` as text. Excel converts the word `true` to a boolean."""
    match value:
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.15g}"
        case CellError():
            return value.value
        case date():
            return value.isoformat()
        case _:
            return clean_cell(str(value))
