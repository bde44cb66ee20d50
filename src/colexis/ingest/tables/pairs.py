"""Tables of word pairs, with or without a header and human similarity scores."""

import re
from os import PathLike
from pathlib import Path

import pandas as pd

from colexis.errors import FileError
from colexis.ingest.tables.cells import is_missing, is_number, normalize_heading
from colexis.ingest.tables.grid import (
    MAX_TITLE_ROWS,
    Grid,
    find_grid,
    is_comment,
    select_single_grid,
)
from colexis.ingest.tables.headings import get_role
from colexis.ingest.tables.rows import Row
from colexis.ingest.tables.schema import Role
from colexis.ingest.tables.sheets import read_sheets
from colexis.progress import log

_WORD1_HEADINGS = ("word1", "worda", "w1", "term1", "lemma1", "firstword", "sourceword")
_WORD2_HEADINGS = ("word2", "wordb", "w2", "term2", "lemma2", "secondword", "targetword")
_SCORE_HEADINGS = (
    *("score", "simlex999", "simlex", "similarity", "sim", "humanmean", "human", "gold"),
    *("mean", "average", "averagescore", "rating", "relatedness"),
)
_OPTIONAL_HEADINGS = {"id": ("id", "pairid"), "pos": ("pos", "partofspeech")}
_POS_SUFFIX = r"[-_./][nvjarNVJAR]$"
_ANNOTATOR = re.compile(r"(annotator|rater)\d+")
_MISTYPED_SCORE = re.compile(r"\d\W\d|^#|^inf$")


def read_pairs(path: str | PathLike[str], scores: bool) -> pd.DataFrame:
    """Return the pairs in `path`, in order: word1, word2, and id and pos if present, as text.

    If `scores` is true, add a score column (the mean, given one column per annotator) and drop
    incomplete rows. `attrs["headings"]` holds the headings of the two word columns.
    """
    grid = _find_pairs(Path(path).expanduser())
    extras = grid.find_columns(_OPTIONAL_HEADINGS)
    first, second = _find_word_columns(grid, set(extras.values()))
    indices = {"word1": first, "word2": second, **extras}
    pairs = pd.DataFrame({name: grid.get_column(i) for name, i in indices.items()}, dtype="str")
    if scores:
        columns = _find_score_columns(grid, set(indices.values()))
        pairs["score"] = pd.DataFrame(map(grid.parse_numbers, columns), dtype=float).mean()
        is_complete = pairs["score"].notna() & pairs["word1"].ne("") & pairs["word2"].ne("")
        if not is_complete.all():
            row_count = (~is_complete).sum()
            log.warning(f"{path}: left out rows that lack a word or a score ({row_count}).")
        pairs = pairs[is_complete]
    pairs = pairs[pairs["word1"].ne("") | pairs["word2"].ne("")].reset_index(drop=True)
    if pairs.empty:
        raise FileError(path, f"it has no {'scored ' * scores}pairs. Put one on each row.")
    _strip_pos_suffixes(pairs, grid.path)
    pairs.attrs["headings"] = (grid.header.cells[first], grid.header.cells[second])
    return pairs


def _strip_pos_suffixes(pairs: pd.DataFrame, path: Path) -> None:
    """Remove the part of speech from words such as `sun-n`, if every word has one."""
    words = pd.concat([pairs["word1"], pairs["word2"]])
    if words.str.contains(_POS_SUFFIX).all():
        log.info(f"{path}: removed part-of-speech suffixes, such as that of {words.iloc[0]!r}.")
        for column in ("word1", "word2"):
            pairs[column] = pairs[column].str.replace(_POS_SUFFIX, "", regex=True)


def _find_pairs(path: Path) -> Grid:
    sheets = {name: _split_at_spaces(rows) for name, rows in read_sheets(path).items()}
    if (grid := find_grid(path, sheets, _has_word_headings)) is None:
        grids = {name: grid for name, rows in sheets.items() if (grid := _infer_grid(path, rows))}
        grid = select_single_grid(path, grids)
    if grid is None:
        raise FileError(path, "it has no pairs. Put two words on each row, in two columns.")
    return grid


def _split_at_spaces(rows: list[Row]) -> list[Row]:
    """Split single-cell rows at whitespace, if at least half of `rows` have one cell."""
    if 2 * sum(len(row.cells) == 1 for row in rows) < len(rows):
        return rows
    return [
        row if len(row.cells) > 1 or is_comment(row) else Row(row.number, row.cells[0].split())
        for row in rows
    ]


def _has_word_headings(headings: list[str]) -> bool:
    return all(set(headings).intersection(names) for names in (_WORD1_HEADINGS, _WORD2_HEADINGS))


def _infer_grid(path: Path, rows: list[Row]) -> Grid | None:
    """Infer the grid of `rows` whose header is unrecognized or absent."""
    rows = [row for row in rows if not is_comment(row)]
    data_rows = [i for i, row in enumerate(rows) if sum(map(bool, row.cells)) > 1]
    if not data_rows:
        return None
    # The header, if any, directly precedes the first row with a number.
    scored_rows = (i for i in data_rows[:MAX_TITLE_ROWS] if any(map(is_number, rows[i].cells)))
    first_scored = next(scored_rows, 0)
    for i in (max(first_scored - 1, 0), data_rows[0]):
        if _is_header(rows[i].cells, rows[first_scored].cells, rows[-1].cells):
            return Grid.from_rows(path, rows[i], rows[i + 1 :])
    body = rows[data_rows[0] :]
    widths = sorted(len(rows[i].cells) for i in data_rows)
    return Grid.from_rows(path, Row(body[0].number, [""] * widths[len(widths) // 2]), body)


def _names_languages(cells: list[str], last_cells: list[str]) -> bool:
    """Return whether `cells` are language names, as in `English,Finnish`, above other words."""
    from colexis.ingest.tables.vocabulary import is_language

    def is_name(cell: str) -> bool:
        return cell[:1].isupper() and is_language(cell)

    return all(map(is_name, cells[:2])) and not all(map(is_name, last_cells[:2]))


def _is_header(cells: list[str], scored_cells: list[str], last_cells: list[str]) -> bool:
    headings = [name for name in map(normalize_heading, cells) if name]
    if len(headings) < 2 or any(map(is_number, cells)):
        return False
    first, second = headings[:2]
    return (
        (first.endswith("1") and second == f"{first[:-1]}2")
        or (first, second) == ("source", "target")
        or _names_languages(cells, last_cells)
        or (len(headings) > 2 and not {*_SCORE_HEADINGS, "id", "pos"}.isdisjoint(headings))
        or any(
            is_number(value) and not is_missing(name) and not _MISTYPED_SCORE.search(name)
            for name, value in zip(cells[2:], scored_cells[2:], strict=False)
        )
    )


def _is_numeric(grid: Grid, index: int) -> bool:
    cells = [cell for cell in grid.get_column(index) if cell]
    return 2 * sum(map(is_number, cells)) > len(cells)


def _is_annotation(grid: Grid, index: int) -> bool:
    """Return whether the column at `index` classifies or comments on the pairs."""
    heading, cells = grid.header.cells[index], grid.get_column(index)
    if get_role(heading) not in (None, Role.FORM, Role.SOURCE, Role.CONCEPT):
        return True
    is_repetitive = len(set(cells)) <= min(20, len(cells) // 5)
    return is_repetitive or normalize_heading(heading) in ("type", "relation", "group", "label")


def _find_word_columns(grid: Grid, used: set[int]) -> tuple[int, int]:
    first, second = grid.find_column(_WORD1_HEADINGS), grid.find_column(_WORD2_HEADINGS)
    if first is not None and second is not None:
        return first, second
    words = [
        i
        for i in range(len(grid.header.cells))
        if i not in used and any(grid.get_column(i)) and not _is_numeric(grid, i)
    ]
    if len(words) > 2:
        words = [i for i in words if not _is_annotation(grid, i)]
    if len(words) < 2 or (len(words) > 2 and any(grid.header.cells)):
        cause = "it is not clear which two columns hold the words. Head them word1 and word2."
        raise FileError(grid.path, cause)
    return words[0], words[1]


def _find_score_columns(grid: Grid, used: set[int]) -> list[int]:
    if (score_index := grid.find_column(_SCORE_HEADINGS)) is not None:
        return [score_index]
    headings = dict(enumerate(map(normalize_heading, grid.header.cells)))
    if annotators := [i for i, name in headings.items() if _ANNOTATOR.fullmatch(name)]:
        return annotators
    # Numbers to the left of the words are row numbers.
    numeric = [i for i in headings if i > min(used) and i not in used and _is_numeric(grid, i)]
    if len(numeric) != 1:
        problem = "several columns hold numbers" if numeric else "no column holds scores"
        cause = f"{problem}. Give the table a header with word1, word2 and score."
        raise FileError(grid.path, cause)
    return numeric
