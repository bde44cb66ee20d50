"""Reader for Glottolog's and Concepticon's tables, which override the bundled ones."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa

from colexis.ingest.reader import FormatMatch, ReadOptions
from colexis.ingest.source import Source
from colexis.ingest.tables.cells import normalize_heading
from colexis.ingest.tables.grid import Grid, parse_coordinate, read_grid
from colexis.lexicon.dataset import SCHEMAS, Dataset, create_table

# For each table of a dataset, the heading in the published file of each of its columns.
_HEADINGS = {
    "languoids": {
        "glottocode": "Glottocode",
        "name": "Name",
        "level": "Level",
        "iso": "ISO639P3code",
        "family": "Family_ID",
        "language": "Language_ID",
        "macroarea": "Macroarea",
        "latitude": "Latitude",
        "longitude": "Longitude",
    },
    "concepticon": {
        "concepticon": "ID",
        "gloss": "GLOSS",
        "semantic_field": "SEMANTICFIELD",
        "definition": "DEFINITION",
        "category": "ONTOLOGICAL_CATEGORY",
        "replacement": "REPLACEMENT_ID",
    },
    "concepticon_relations": {"source": "SOURCE", "relation": "RELATION", "target": "TARGET"},
}
_KEY_HEADINGS = {"languoids": "Glottocode", "concepticon": "ID"}
_LEVELS = ("family", "language", "dialect")
_REQUIRED_COLUMNS = {"glottocode", "name", "level", "concepticon", "gloss", "source", "target"}
_GLOTTOLOG = {
    "title": "Glottolog",
    "citation": "Harald Hammarström, Robert Forkel, Martin Haspelmath and Sebastian Bank. "
    "Glottolog. Leipzig: Max Planck Institute for Evolutionary Anthropology.",
    "url": "https://glottolog.org/",
}
_CONCEPTICON = {
    "title": "Concepticon",
    "citation": "Johann-Mattis List and others (editors). CLLD Concepticon. "
    "Leipzig: Max Planck Institute for Evolutionary Anthropology.",
    "url": "https://concepticon.clld.org/",
}
# A dataset a table, so that ingesting one of Concepticon's files never discards the other.
_DATASETS: dict[str, dict[str, Any]] = {
    "languoids": {"name": "glottolog", **_GLOTTOLOG},
    "concepticon": {"name": "concepticon", **_CONCEPTICON},
    "concepticon_relations": {"name": "concepticon-relations", **_CONCEPTICON},
}


def detect_format(source: Source) -> FormatMatch | None:
    return FormatMatch() if _detect_table(source) else None


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    for source in sources:
        if name := _detect_table(source):
            with source.translate_error_paths():
                grid = read_grid(source.path, list(_HEADINGS[name].values()))
                grid = _deduplicate_rows(source, grid, name)
                columns = {c: _parse_column(source, grid, name, c) for c in _HEADINGS[name]}
                rows = create_table(name, columns)
            yield Dataset(
                kind="reference",
                tables={name: rows},
                licence="CC BY 4.0",
                origin=str(source.display_path),
                **_DATASETS[name],
            )


def _detect_table(source: Source) -> str | None:
    # A title may stand above the header.
    rows = (re.split(r"[,;\t]", line[:500]) for line in source.first_lines[:4])
    headers = [set(map(normalize_heading, cells)) for cells in rows]
    for name, headings in _HEADINGS.items():
        required = set(map(normalize_heading, headings.values()))
        # Any network has a source, a relation and a target.
        if name == "concepticon_relations":
            required.add(normalize_heading("SOURCE_GLOSS"))
        if any(required <= header for header in headers):
            return name
    return None


def _deduplicate_rows(source: Source, grid: Grid, name: str) -> Grid:
    """Remove identical rows from `grid`, and reject differing rows with the same key."""
    rows = list({tuple(row.cells): row for row in grid.rows}.values())
    if key := _KEY_HEADINGS.get(name):
        index, seen = grid.find_column([key]) or 0, set()
        for row in rows:
            if row.cells[index] and row.cells[index] in seen:
                cause = f"two rows have the {key} {row.cells[index]}. Keep one."
                raise source.create_error(cause, row.number)
            seen.add(row.cells[index])
    return replace(grid, rows=rows)


def _parse_column(source: Source, grid: Grid, name: str, column: str) -> list[Any]:
    title = _HEADINGS[name][column]
    index = grid.find_column([title]) or 0
    if column in ("latitude", "longitude"):
        return [parse_coordinate(r.cells[index], column, grid.path, r.number) for r in grid.rows]
    is_id_column = SCHEMAS[name].field(column).type == pa.int64()
    cells = grid.get_column(index)
    if column in ("level", "relation"):
        cells = [cell.lower() for cell in cells]
    elif is_id_column:
        # pandas saves a column of whole numbers that has gaps as 123.0.
        cells = [cell.removesuffix(".0") for cell in cells]
    for row, cell in zip(grid.rows, cells, strict=True):
        if not cell and column in _REQUIRED_COLUMNS:
            cause = "is empty. Fill it in, or delete the row."
        elif column == "level" and cell not in _LEVELS:
            cause = f"is {cell!r}. Write family, language or dialect."
        elif cell and is_id_column and not re.fullmatch(r"[0-9]{1,9}", cell):
            cause = f"is {cell!r}. Put a Concepticon ID there."
        else:
            continue
        raise source.create_error(f"{title} {cause}", row.number)
    return [cell or None for cell in cells]
