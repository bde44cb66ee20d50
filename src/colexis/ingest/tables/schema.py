"""The schema of a wordlist file: everything that decides how its cells become words."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from colexis.lexicon.ingest_options import Layout

_MAX_LISTED = 8
_LAYOUT_DESCRIPTIONS = {
    "long": "a row for each word",
    "wide": "a row for each concept",
    "transposed": "a row for each language",
}


class Role(StrEnum):
    """What a column, or a row of metadata, holds. The values are user-facing and stored."""

    FORM = "form"
    #: Another transcription, read only where the FORM cell has no word.
    FALLBACK_FORM = "fallback_form"
    SEGMENTS = "segments"
    LOAN = "loan"
    SOURCE = "source"
    CONCEPT = "concept"
    #: A dictionary's gloss, which may list several concepts.
    SENSES = "senses"
    #: Another gloss, read only where the CONCEPT cell is empty.
    FALLBACK_CONCEPT = "fallback_concept"
    CONCEPTICON = "concepticon"
    SYNSET = "synset"
    POS = "pos"
    LANGUAGE = "language"
    VARIETY = "variety"
    LANGUAGE_ID = "language_id"
    GLOTTOCODE = "glottocode"
    ISO = "iso"
    FAMILY = "family"
    MACROAREA = "macroarea"
    LATITUDE = "latitude"
    LONGITUDE = "longitude"
    IGNORE = "ignore"


#: The roles whose values are column names of the "varieties" table.
LANGUAGE_FIELDS = (
    *(Role.GLOTTOCODE, Role.ISO, Role.FAMILY),
    *(Role.MACROAREA, Role.LATITUDE, Role.LONGITUDE),
)
LANGUAGE_KEYS = (Role.LANGUAGE, Role.VARIETY, Role.LANGUAGE_ID, Role.GLOTTOCODE, Role.ISO)
CONCEPT_KEYS = (Role.CONCEPT, Role.SENSES, Role.CONCEPTICON, Role.SYNSET)


def format_column_letter(index: int) -> str:
    """Return the spreadsheet name of the zero-based column `index`: A, B, …, AA."""
    prefix = format_column_letter(index // 26 - 1) if index >= 26 else ""
    return prefix + chr(ord("A") + index % 26)


@dataclass
class ColumnSchema:
    index: int
    heading: str
    role: Role = Role.IGNORE
    #: The evidence for `role`.
    reason: str = ""
    example: str = ""
    #: The language (wide) or the gloss (transposed) that this column's cells belong to.
    label: str = ""
    #: Whether another role is plausible too, which the ingest reports as a warning.
    is_uncertain: bool = False

    @property
    def name(self) -> str:
        """The name that `columns=` accepts: the heading, or else the letter."""
        return self.heading or format_column_letter(self.index)

    def assign_role(self, role: Role, reason: str, is_uncertain: bool = False) -> None:
        self.role, self.reason, self.is_uncertain = role, reason, is_uncertain


@dataclass
class TableSchema:
    """One header and the rows under it. A sheet may have several. Row numbers start at 1."""

    sheet: str
    layout: Layout
    header_rows: list[int]
    first_row: int
    last_row: int
    columns: list[ColumnSchema]
    #: The rows that hold no words, by number: metadata about each column, or annotations.
    row_roles: dict[int, Role] = field(default_factory=dict)
    #: The language or the gloss of every word, if no column gives it.
    language: str = ""
    concept: str = ""

    def select_columns(self, *roles: Role) -> list[ColumnSchema]:
        return [column for column in self.columns if column.role in roles]

    def describe(self) -> str:
        """Return one sentence with the layout, the columns that are read and the ignored ones."""
        parts = [f"{self.layout} ({_LAYOUT_DESCRIPTIONS[self.layout]})"]
        parts += [f"language {self.language!r}"] if self.language else []
        parts += [f"concept {self.concept!r}"] if self.concept else []
        for role in Role:
            columns = [c for c in self.select_columns(role) if c.example]
            if role is Role.IGNORE and columns:
                parts.append(f"ignored: {join_names([f'{c.name} ({c.reason})' for c in columns])}")
            elif columns:
                parts.append(f"{role}: {join_names([column.name for column in columns])}")
        if ignored := [str(row) for row, role in self.row_roles.items() if role is Role.IGNORE]:
            parts.append(f"ignored rows: {join_names(ignored)}")
        return "; ".join(parts)


@dataclass
class WordlistSchema:
    tables: list[TableSchema]
    #: The reason for each sheet that is not read, by name.
    ignored_sheets: dict[str, str]
    #: The characters between the forms of a cell. None selects the built-in rules.
    separators: str | None
    #: The marks for "no word" beyond the built-in ones: the user's, and those inferred.
    missing: list[str]
    encoding: str | None
    #: None leaves the decision to the lexicon, by variety.
    keep_case: bool | None

    def to_json(self) -> dict[str, Any]:
        schema = asdict(self)
        for table in schema["tables"]:
            table["row_roles"] = {str(row): str(role) for row, role in table["row_roles"].items()}
            for column in table["columns"]:
                column.update(
                    role=str(column["role"]), column=format_column_letter(column["index"])
                )
        return schema


def join_names(names: list[str]) -> str:
    """Join `names` with commas, and abbreviate a long list."""
    remainder = len(names) - _MAX_LISTED
    return ", ".join(names[:_MAX_LISTED]) + (f" and {remainder:,} more" if remainder > 0 else "")
