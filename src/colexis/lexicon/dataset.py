"""The dataset schema that readers produce and projects store."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

import pyarrow as pa
import pyarrow.parquet as pq

_TEXT, _FLOAT = pa.string(), pa.float64()

SCHEMAS: dict[str, pa.Schema] = {
    # One row per word sense. `language` is a variety ID. `concept` is the source's reference:
    # wn:02084071-n, bn:00015267n, concepticon:1277 or own:<gloss>. `form` is the source's
    # orthography, `segments` is space-separated, and `frequency` is the sense's corpus count.
    # `value` is the cell as typed, before it was split and cleaned. `homonym` is the number
    # by which a dictionary tells apart two words of one form.
    "senses": pa.schema(
        {
            "language": _TEXT,
            "form": _TEXT,
            "concept": _TEXT,
            "segments": _TEXT,
            "loan": pa.bool_(),
            "source": _TEXT,
            "frequency": pa.int32(),
            "value": _TEXT,
            "homonym": pa.int32(),
        }
    ),
    # Variety metadata from the source. The catalog supplies missing values. `source` is the
    # original dataset of a variety in an aggregate, such as Lexibank 2.
    "varieties": pa.schema(
        {
            "id": _TEXT,
            "name": _TEXT,
            "iso": _TEXT,
            "glottocode": _TEXT,
            "family": _TEXT,
            "macroarea": _TEXT,
            "latitude": _FLOAT,
            "longitude": _FLOAT,
            "source": _TEXT,
        }
    ),
    # Concept metadata from the source, keyed by the references in `senses`.
    "concepts": pa.schema({"id": _TEXT, "label": _TEXT, "pos": _TEXT, "gloss": _TEXT}),
    # Relations between concepts, by WN-LMF name: hypernym, antonym, similar, derivation…
    "relations": pa.schema({"source": _TEXT, "relation": _TEXT, "target": _TEXT}),
    # Irregular inflections and their lemmas.
    "inflections": pa.schema({"language": _TEXT, "form": _TEXT, "lemma": _TEXT}),
    # Each meaning of a dictionary with its best concept, from which `senses` is derived. `sense`
    # is 1-based within the entry. `status` is dictionary or gloss for an accepted link, and else
    # ambiguous, synonym or unknown. `label` and `suggestions` are for the review table.
    "links": pa.schema(
        {
            "language": _TEXT,
            "form": _TEXT,
            "homonym": pa.int32(),
            "sense": pa.int32(),
            "pos": _TEXT,
            "gloss": _TEXT,
            "concept": _TEXT,
            "label": _TEXT,
            "confidence": _FLOAT,
            "status": _TEXT,
            "suggestions": _TEXT,
        }
    ),
    # A dictionary's word-for-word translations, which make no edges. Both languages are ISO 639-3
    # codes where known. `rank` is 1-based within the sense. If `reversed`, `gloss` was the
    # headword, and `sense` and `rank` refer to its entry.
    "translations": pa.schema(
        {
            "language": _TEXT,
            "form": _TEXT,
            "gloss_language": _TEXT,
            "gloss": _TEXT,
            "pos": _TEXT,
            "sense": pa.int32(),
            "rank": pa.int32(),
            "reversed": pa.bool_(),
        }
    ),
    # Equivalent concept references, such as BabelNet to WordNet.
    "mapping": pa.schema({"concept": _TEXT, "synset": _TEXT}),
    # Glottolog's rows. `family` and `language` are the Glottocodes of the top-level family and,
    # for a dialect, of its language.
    "languoids": pa.schema(
        {
            "glottocode": _TEXT,
            "name": _TEXT,
            "level": _TEXT,
            "iso": _TEXT,
            "family": _TEXT,
            "language": _TEXT,
            "macroarea": _TEXT,
            "latitude": _FLOAT,
            "longitude": _FLOAT,
        }
    ),
    # A language tree. `node` is the row's index, and a parent precedes its children.
    "tree": pa.schema({"node": pa.int32(), "parent": pa.int32(), "label": _TEXT, "length": _FLOAT}),
    "concepticon": pa.schema(
        {
            "concepticon": pa.int64(),
            "gloss": _TEXT,
            "semantic_field": _TEXT,
            "definition": _TEXT,
            "category": _TEXT,
            "replacement": pa.int64(),
        }
    ),
    "concepticon_relations": pa.schema(
        {"source": pa.int64(), "relation": _TEXT, "target": pa.int64()}
    ),
}

type DatasetKind = Literal["wordnet", "swadesh", "wordlist", "dictionary", "babelnet", "reference"]

#: The `Dataset` field for each key of dataset.json. The keys are part of the project format.
_FIELDS_BY_STORAGE_KEY = {
    "name": "name",
    "kind": "kind",
    "title": "title",
    "licence": "licence",
    "citation": "citation",
    "url": "url",
    "origin": "origin",
    "dropped": "dropped",
    "needs_matching": "needs_matching",
    "keep_case": "keep_case",
    "options": "options",
    "table_schema": "table_schema",
}


def create_table(name: str, columns: Mapping[str, Any]) -> pa.Table:
    """Build a table with schema `SCHEMAS[name]` from `columns`. Omitted columns are null."""
    schema = SCHEMAS[name]
    row_count = len(next(iter(columns.values())))
    arrays = [
        pa.array(columns[column.name], from_pandas=True).cast(column.type)
        if column.name in columns
        else pa.nulls(row_count, column.type)
        for column in schema
    ]
    return pa.Table.from_arrays(arrays, schema=schema)


def conform_table(name: str, table: pa.Table) -> pa.Table:
    """Cast `table` to `SCHEMAS[name]`. Columns that it was stored without are null."""
    schema = SCHEMAS[name]
    arrays = [
        table[column.name].cast(column.type)
        if column.name in table.column_names
        else pa.nulls(len(table), column.type)
        for column in schema
    ]
    return pa.Table.from_arrays(arrays, schema=schema)


@dataclass
class Dataset:
    """The tables and attribution of one source. A large table is the path of a Parquet file."""

    name: str
    kind: DatasetKind
    tables: dict[str, pa.Table | Path]
    title: str = ""
    licence: str = ""
    citation: str = ""
    url: str = ""
    #: The input file or directory.
    origin: str = ""
    #: The number of rows that the reader dropped, by reason.
    dropped: dict[str, int] = field(default_factory=dict)
    #: Whether its `own:` glosses and language names must be matched against the catalog.
    needs_matching: bool = False
    #: Whether forms are compared case-sensitively.
    keep_case: bool = False
    #: The user's `IngestOptions`, as JSON. The next ingest of the dataset reuses them.
    options: dict[str, Any] = field(default_factory=dict)
    #: How a user's table was read: its `WordlistSchema`, as JSON. Empty for other formats.
    table_schema: dict[str, Any] = field(default_factory=dict)

    def save(self, directory: Path) -> None:
        """Create `directory` and write the tables and dataset.json to it."""
        directory.mkdir(parents=True)
        for name, rows in self.tables.items():
            if isinstance(rows, Path):
                shutil.copyfile(rows, directory / f"{name}.parquet")
            else:
                pq.write_table(rows, directory / f"{name}.parquet", compression="zstd")
        metadata = {key: getattr(self, name) for key, name in _FIELDS_BY_STORAGE_KEY.items()}
        (directory / "dataset.json").write_text(json.dumps(metadata, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, directory: Path) -> Self:
        """Read the metadata in `directory`. Tables are returned as paths."""
        metadata = json.loads((directory / "dataset.json").read_text(encoding="utf-8"))
        tables = {path.stem: path for path in sorted(directory.glob("*.parquet"))}
        return cls(
            tables=tables, **{_FIELDS_BY_STORAGE_KEY[key]: metadata[key] for key in metadata}
        )
