"""Parse and normalize the text of table cells."""

import re
from collections.abc import Iterable
from unicodedata import normalize

#: Matches, whole, the marks that stand for "no word": nothing, ?, dashes, dots, ∅ and #N/A.
PLACEHOLDER = r"[-?？‐‑‒–—―−－.…*∅ ]*|#N/A"
GLOTTOCODE = r"[a-z0-9]{4}[0-9]{4}"
TRUE_VALUES = ["true", "1", "yes", "y", "x"]

# Joiners (U+200C, U+200D) are not among these: they are part of Persian and Indic spelling.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SPACES = re.compile(r"[^\S\n]+")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_MISSING = re.compile(rf"{PLACEHOLDER}|n/?a|nan|null|none|\\N", re.IGNORECASE)


def clean_cell(cell: str) -> str:
    """Return a cell in NFC, without padding, doubled spaces or invisible characters."""
    return normalize("NFC", _SPACES.sub(" ", _INVISIBLE.sub("", cell))).strip()


def fill_down(cells: Iterable[str]) -> list[str]:
    """Return `cells` with each empty one replaced by its predecessor."""
    filled: list[str] = []
    for cell in cells:
        filled.append(cell or "".join(filled[-1:]))
    return filled


def normalize_heading(cell: str) -> str:
    """Return a heading without case, spaces or punctuation: `Word 1` is `word1`."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def normalize_name(name: str) -> str:
    """Return a comparison key for `name`: `German`, `GERMAN` and `German.` are equal."""
    return normalize("NFKC", name).casefold().removesuffix(".")


def parse_number(cell: str) -> float | None:
    """Parse `cell`, with a decimal point or comma: None if missing, ValueError if invalid."""
    if is_missing(cell):
        return None
    text = cell.replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(text):
        raise ValueError(cell)
    return float(text)


def is_number(cell: str) -> bool:
    try:
        return parse_number(cell) is not None
    except ValueError:
        return False


def is_missing(cell: str) -> bool:
    """Return whether `cell`, from a column that holds no forms, marks a missing value."""
    return _MISSING.fullmatch(cell) is not None


def parse_concepticon_id(cell: str) -> str | None:
    """Return `concepticon:ID` for the ID or URL in `cell`, or None."""
    match = re.fullmatch(r"(?:.*/parameters/|concepticon:)?0*([1-9][0-9]{0,5})(?:[.,]0+)?", cell)
    return f"concepticon:{match[1]}" if match else None
