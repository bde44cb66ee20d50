"""Write the input files of `neo4j-admin database import`."""

from pathlib import Path

import duckdb
import pyarrow as pa

from colexis.lexicon import Lexicon
from colexis.lexicon.database import connect
from colexis.store import schema
from colexis.store.neo4j.sync_marker import MARKER_LABEL, summarize_edges
from colexis.store.values import MANAGED_LABEL

ARGUMENTS_FILE_NAME = "import.args"
_NEO4J_TYPES = {"BIGINT": "long", "INTEGER": "long", "DOUBLE": "double", "VARCHAR": "string"}
_NEO4J_TYPES["BOOLEAN"] = "boolean"
#: The array delimiter. The importer's default, the semicolon, occurs in forms.
_DELIMITER = 0x1F


def write_import_files(lexicon: Lexicon, directory: Path, project_id: str) -> list[Path]:
    """Write the graph and its sync marker to `directory`, and return the paths written.

    To import them, run `neo4j-admin database import full @import.args` in `directory`.
    """
    directory.mkdir(parents=True, exist_ok=True)
    files, written = lexicon.files, []
    arguments = [f"--array-delimiter=U+{_DELIMITER:04X}", "--multiline-fields=true"]

    def write_input(option: str, name: str, rows: duckdb.DuckDBPyRelation) -> None:
        written.append(directory / f"{name}.csv")
        # Current versions of the importer reject a path without a directory.
        arguments.append(f"{option}=./{name}.csv")
        headers = {"id": f"id:ID({name})", "target": ":END_ID(Synset)"}
        headers["source"] = f":START_ID({schema.get_source_label(name)})"
        _write_csv(rows, headers, written[-1])

    with connect() as database:
        marker = summarize_edges(database, files).create_marker(project_id, lexicon.generation.name)
        for label in schema.NODE_PROPERTIES:
            rows = schema.select_nodes(database, files, label)
            write_input(f"--nodes={label}:{MANAGED_LABEL}", label, rows)
        marker_table = pa.Table.from_pylist([{"id": "1"} | marker.to_properties()])
        write_input(f"--nodes={MARKER_LABEL}", MARKER_LABEL, database.from_arrow(marker_table))
        for edge_type, paths in schema.get_edge_paths(files).items():
            rows = schema.select_edges(database, edge_type, paths)
            write_input(f"--relationships={edge_type}", edge_type, rows)
    arguments_path = directory / ARGUMENTS_FILE_NAME
    arguments_path.write_text("\n".join(arguments) + "\n", encoding="utf-8")
    return [*written, arguments_path]


def _write_csv(rows: duckdb.DuckDBPyRelation, id_headers: dict[str, str], path: Path) -> None:
    """Write `rows` with typed headers. `id_headers` overrides the headers of ID columns."""
    columns = []
    for name, sql_type in zip(rows.columns, map(str, rows.types), strict=True):
        value, header = name, f"{name}:{_NEO4J_TYPES.get(sql_type.removesuffix('[]'), 'string')}"
        if sql_type.endswith("[]"):
            value, header = f"nullif(array_to_string({name}, chr({_DELIMITER})), '')", f"{header}[]"
        columns.append(f'{value} AS "{id_headers.get(name, header)}"')
    rows.select(", ".join(columns)).write_csv(str(path))
