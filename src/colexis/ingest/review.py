"""The user-editable table of gloss matches, language matches and suspect forms."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import pandas as pd

from colexis.csv_escaping import escape_formula, unescape_formula
from colexis.errors import FileError, InputError
from colexis.ingest.tables.grid import read_grid
from colexis.progress import log
from colexis.workspace import Generation, replace_atomically

REVIEW_FILE_NAME = "review.csv"
_APPLIED_FILE_NAME = "applied_edits.json"
_COLUMNS = (
    "kind",
    "dataset",
    "name",
    "match",
    "proposed",
    "suggestions",
    "confidence",
    "flagged_for",
)
ReviewKey = tuple[str, str, str]
#: A column that the user added: its heading, and how many earlier columns have that heading.
type _UserColumn = tuple[str, int]


@dataclass(frozen=True)
class ReviewRow:
    """A gloss (`concept`), dictionary `sense`, variety ID (`language`), `synset` or `form`.

    `match` is what builds use, and starts as what colexis `proposed`.
    """

    kind: str
    dataset: str
    name: str
    match: str = ""
    proposed: str = ""
    suggestions: str = ""
    #: Of a `sense` row's best concept, from 0 to 1.
    confidence: str = ""
    #: Why a form is set aside, or what contradicts a language's match.
    flagged_for: str = ""
    line: int | None = field(default=None, compare=False)
    #: The non-empty cells in the columns that the user added.
    user_cells: Mapping[_UserColumn, str] = field(default_factory=dict)

    @property
    def key(self) -> ReviewKey:
        return self.kind, self.dataset, self.name

    @property
    def edited(self) -> bool:
        return self.match != self.proposed or self.kind == "synset"

    @property
    def status(self) -> str:
        if self.edited:
            return "edited"
        return "matched" if self.match else "set aside" if self.kind == "form" else "unmatched"


@dataclass(frozen=True)
class ReviewTable:
    path: Path
    rows: dict[ReviewKey, ReviewRow]
    #: The rows as last saved.
    saved: dict[ReviewKey, ReviewRow]
    user_columns: tuple[_UserColumn, ...] = ()

    @classmethod
    def read(cls, project: Path) -> Self:
        path = project / REVIEW_FILE_NAME
        rows: dict[ReviewKey, ReviewRow] = {}
        file_rows, user_columns = _read_rows(path) if path.exists() else ([], ())
        for row in file_rows:
            if rows.setdefault(row.key, row).match != row.match:
                cause = f"{row.name!r} already has another match in row {rows[row.key].line}."
                raise FileError(path, f"{cause} Delete one of the two.", row.line)
        return cls(path, rows, rows, user_columns)

    def apply_edits(self, edits: Mapping[ReviewKey, str]) -> Self:
        """Return a copy in which each row keyed in `edits` has the new match."""
        for key in edits:
            if not isinstance(key, tuple) or len(key) != 3:
                raise InputError(f"An edit's key is a row's (kind, dataset, name), not {key!r}.")
        rows = {
            k: replace(self.rows.get(k, ReviewRow(*k)), match=m, line=None)
            for k, m in edits.items()
        }
        return replace(self, rows=self.rows | rows)

    def write(self, directory: Path) -> None:
        """Write review.csv to `directory`, keeping what the user has saved since it was read."""
        if self.rows == self.saved:
            return
        try:
            current = self.read(self.path.parent)
        except FileError as error:
            log.warning(f"{error} It was saved during the build, and is left as it is.")
            return
        rows = self._merge_rows(current.rows)
        # Without a BOM, Excel decodes the file in the local code page.
        with (
            replace_atomically(directory / REVIEW_FILE_NAME) as path,
            path.open("w", encoding="utf-8-sig", newline="") as file,
        ):
            writer = csv.writer(file)
            writer.writerow([*_COLUMNS, *(heading for heading, _ in current.user_columns)])
            writer.writerows(
                [escape_formula(getattr(row, column)) for column in _COLUMNS]
                + [row.user_cells.get(column, "") for column in current.user_columns]
                for row in rows
            )

    def to_frame(self, generation: Generation) -> pd.DataFrame:
        """Return the rows with their status, which is `pending` if `generation` lacks the edit."""
        path = generation.path / _APPLIED_FILE_NAME
        edits = json.loads(path.read_bytes()) if path.exists() else []
        applied = {tuple(key): match for *key, match in edits}
        cells = []
        for key, row in self.rows.items():
            is_applied = applied.get(key) == (row.match if row.edited else None)
            status = row.status if is_applied else "pending"
            cells.append([*key, row.match, status, row.suggestions, row.flagged_for])
        columns = ["kind", "dataset", "name", "match", "status", "suggestions", "flagged_for"]
        confidences = pd.to_numeric([row.confidence for row in self.rows.values()], errors="coerce")
        return pd.DataFrame(cells, columns=columns).assign(confidence=confidences)

    def _merge_rows(self, current: Mapping[ReviewKey, ReviewRow]) -> list[ReviewRow]:
        """Return `rows`, with the changes from `saved` to `current` applied over them."""
        rows = dict(self.rows)
        for key in self.saved.keys() - current.keys():
            if key in rows and rows[key].edited:
                del rows[key]
        for key, row in current.items():
            if row == (saved := self.saved.get(key)):
                continue
            built = rows.get(key, row)
            match = built.match if saved and saved.match == row.match else row.match
            rows[key] = replace(built, match=match, user_cells=row.user_cells)
        return list(rows.values())


def save_applied_edits(generation_path: Path, rows: Iterable[ReviewRow]) -> None:
    """Record the edits among `rows` as those that the generation at `generation_path` applies."""
    edits = sorted([*row.key, row.match] for row in rows if row.edited)
    (generation_path / _APPLIED_FILE_NAME).write_text(json.dumps(edits), encoding="utf-8")


def _read_rows(path: Path) -> tuple[list[ReviewRow], tuple[_UserColumn, ...]]:
    grid = read_grid(path, _COLUMNS[:4])
    indices = grid.find_columns({column: [column] for column in _COLUMNS})
    user_indices: dict[_UserColumn, int] = {}
    heading_counts: Counter[str] = Counter()
    for index, heading in enumerate(grid.header.cells):
        if index not in indices.values() and (heading or any(grid.get_column(index))):
            user_indices[heading, heading_counts[heading]] = index
            heading_counts[heading] += 1
    rows = []
    for row in grid.rows:
        texts = {column: unescape_formula(row.cells[index]) for column, index in indices.items()}
        texts["kind"] = texts["kind"].lower()
        user_cells = {column: row.cells[i] for column, i in user_indices.items() if row.cells[i]}
        rows.append(ReviewRow(**texts, line=row.number, user_cells=user_cells))
    return rows, tuple(user_indices)
