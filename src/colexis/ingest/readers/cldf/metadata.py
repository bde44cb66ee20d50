"""Locate a CLDF dataset's tables and parse their metadata.

pycldf reads the same description, but importing it takes longer than reading a large wordlist,
and it follows URLs onto the network.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from colexis.errors import FileError
from colexis.ingest.tables.grid import MAX_TITLE_ROWS, find_grid
from colexis.ingest.tables.sheets import read_sheets

_DEFAULT_FILES = {
    "FormTable": "forms.csv",
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
    "BorrowingTable": "borrowings.csv",
}
_SNIFFED_BYTES = 1_000_000


@dataclass(frozen=True)
class ColumnSpec:
    #: Its name, then its titles: the header may have any of them.
    names: list[str]
    #: The CLDF term that says what it holds, such as `languageReference`.
    term: str
    separator: str = ""
    null_values: list[str] = field(default_factory=list)
    value_url: str = ""
    #: The text that means true in a boolean column.
    true_literal: str = "true"
    #: The value of an empty cell.
    default: str = ""
    #: Whether it is in the metadata alone, and gets its cells from `value_url` or `default`.
    virtual: bool = False


@dataclass(frozen=True)
class TableSpec:
    """One table of a dataset. Without metadata, `columns` is None."""

    path: Path
    columns: list[ColumnSpec] | None = None
    dialect: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class DatasetSpec:
    name: str
    components: dict[str, TableSpec]
    #: Title, licence, citation and url.
    attribution: dict[str, str] = field(default_factory=dict)


def load_metadata(path: Path) -> DatasetSpec:
    """Parse the metadata of the wordlist at `path`, or use CLDF's defaults if it has none."""
    entry = find_entry_file(path)
    if entry is None:
        cause = "this is not a CLDF wordlist. It needs metadata with a FormTable, or a forms.csv."
        raise FileError(path, cause)
    if entry.name == "forms.csv":
        name = _get_directory_name(entry)
        files = {kind: entry.with_name(file) for kind, file in _DEFAULT_FILES.items()}
        return DatasetSpec(name, {k: TableSpec(file) for k, file in files.items() if file.exists()})
    return parse_metadata(entry, {"FormTable"})


def parse_metadata(entry: Path, required_kinds: set[str]) -> DatasetSpec:
    """Parse the metadata file `entry`, which must describe the components `required_kinds`."""
    try:
        metadata = json.loads(entry.read_bytes())
        tables = {_parse_term(table.get("dc:conformsTo")): table for table in metadata["tables"]}
        kinds = required_kinds | (tables.keys() & _DEFAULT_FILES)
        components = {kind: _parse_table(entry, metadata, tables[kind]) for kind in kinds}
        name = _get_string(metadata.get("rdf:ID")) or _get_directory_name(entry)
        return DatasetSpec(name, components, _parse_attribution(metadata))
    except FileError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"this CLDF metadata is damaged ({error}). Check it with `cldf validate`."
        raise FileError(entry, cause) from None


def _get_directory_name(entry: Path) -> str:
    directory = entry.absolute().parent
    return (directory.parent if directory.name == "cldf" else directory).name


def find_metadata_file(path: Path, kind: str) -> Path | None:
    """Return the metadata file at or in `path` that describes a component of `kind`."""
    files = [*sorted(path.glob("*.json")), *sorted(path.glob("cldf/*.json"))]
    return next((file for file in (path, *files) if _is_metadata(file, kind)), None)


def find_entry_file(path: Path) -> Path | None:
    """Return the metadata file of the wordlist at `path`, or else its forms.csv."""
    if path.is_dir():
        return _search_directory(path) or _search_directory(path / "cldf")
    if path.name == "forms.csv":
        return _search_directory(path.parent)
    return path if _is_metadata(path) else None


def _search_directory(directory: Path) -> Path | None:
    forms = directory / "forms.csv"
    metadata = next(filter(_is_metadata, sorted(directory.glob("*.json"))), None)
    return metadata or (forms if _has_default_columns(forms) else None)


def _is_metadata(path: Path, kind: str = "FormTable") -> bool:
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    with path.open("rb") as stream:
        return f"terms.rdf#{kind}".encode() in stream.read(_SNIFFED_BYTES)


def _has_default_columns(path: Path) -> bool:
    try:
        sheets = read_sheets(path, MAX_TITLE_ROWS)
        return find_grid(path, sheets, {"languageid", "parameterid", "form"}.issubset) is not None
    except FileError:
        return False


def _parse_table(entry: Path, metadata: dict[str, Any], table: dict[str, Any]) -> TableSpec:
    url, schema = table["url"], table["tableSchema"]
    if "://" in url or not (entry.parent / url).resolve().is_relative_to(entry.parent.resolve()):
        cause = f"the table {url!r} is outside the dataset's directory. Move it inside."
        raise FileError(entry, cause)
    # A column inherits these from its schema, its table and the dataset.
    inherited = {
        key: level[key]
        for level in (metadata, table, schema)
        for key in ("default", "null", "separator")
        if key in level
    }
    columns = [_parse_column(inherited | column) for column in schema["columns"]]
    dialect = dict(table.get("dialect") or metadata.get("dialect") or {})
    return TableSpec(entry.parent / url, columns, dialect)


def _parse_column(column: dict[str, Any]) -> ColumnSpec:
    datatype = column.get("datatype")
    boolean_format = _get_string(datatype.get("format")) if isinstance(datatype, dict) else ""
    return ColumnSpec(
        names=_collect_strings(column.get("name")) + _collect_strings(column.get("titles")) or [""],
        term=_parse_term(column.get("propertyUrl")),
        separator=_get_string(column.get("separator")),
        null_values=_collect_strings(column.get("null")),
        value_url=_get_string(column.get("valueUrl")),
        true_literal=boolean_format.partition("|")[0] or "true",
        default=_get_string(column.get("default")),
        virtual=bool(column.get("virtual")),
    )


def _parse_attribution(metadata: dict[str, Any]) -> dict[str, str]:
    licence = _get_string(metadata.get("dc:license"))
    if match := re.search(r"creativecommons\.org/licenses/([a-z-]+)/([\d.]+)", licence):
        licence = f"CC {match[1].upper()} {match[2]}"
    return {
        "title": _get_string(metadata.get("dc:title")),
        "licence": licence,
        "citation": _get_string(metadata.get("dc:bibliographicCitation")),
        "url": _get_string(metadata.get("dcat:accessURL") or metadata.get("dc:identifier")),
    }


def _parse_term(url: object) -> str:
    return _get_string(url).partition("terms.rdf#")[2]


def _collect_strings(value: object) -> list[str]:
    """Return the strings in `value`, a JSON-LD string, list or object."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _collect_strings(item)]
    return [value] if isinstance(value, str) else []


def _get_string(value: object) -> str:
    return next(iter(_collect_strings(value)), "")
