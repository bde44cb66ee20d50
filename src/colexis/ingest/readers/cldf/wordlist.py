"""Convert a CLDF wordlist to senses, varieties and concepts."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colexis.errors import FileError
from colexis.ingest.lemmas import filter_rows
from colexis.ingest.readers.cldf.columns import CldfTable, read_table
from colexis.ingest.readers.cldf.metadata import TableSpec, load_metadata
from colexis.ingest.tables import cells
from colexis.ingest.tables.grid import parse_coordinate
from colexis.lexicon.dataset import SCHEMAS, Dataset, conform_table

# CLDF terms and their default column names. Lexibank's Loan, Family and Dataset have no term.
_FORMS = {
    "languageReference": "Language_ID",
    "parameterReference": "Parameter_ID",
    "form": "Form",
    "id": "ID",
    "value": "Value",
    "segments": "Segments",
    "source": "Source",
    "loan": "Loan",
    "language": "Language",
    "concept": "Concept",
    "concepticonReference": "Concepticon_ID",
    "glottocode": "Glottocode",
    "iso639P3code": "ISO639P3code",
}
LANGUAGE_COLUMNS = {
    "id": "ID",
    "name": "Name",
    "iso639P3code": "ISO639P3code",
    "glottocode": "Glottocode",
    "family": "Family",
    "macroarea": "Macroarea",
    "latitude": "Latitude",
    "longitude": "Longitude",
    "dataset": "Dataset",
}
_PARAMETERS = {"id": "ID", "name": "Name", "concepticonReference": "Concepticon_ID"}


def read_cldf(path: Path, name: str | None = None) -> Dataset:
    """Read the CLDF wordlist at `path`: its directory, metadata file or forms.csv."""
    spec = load_metadata(path)
    name, components = name or cells.clean_cell(spec.name), spec.components
    forms = read_table(components["FormTable"], _FORMS, required_count=3)
    rows, dropped = _extract_forms(forms, components.get("BorrowingTable"))
    if not len(rows):
        raise FileError(forms.path, "it holds no form with a language and a concept.")
    varieties = _build_varieties(name, rows, forms, components.get("LanguageTable"))
    concepts = _build_concepts(rows, forms, components.get("ParameterTable"))
    senses = {
        "language": _map_ids(rows["language"], varieties),
        "concept": _map_ids(rows["parameter"], concepts),
        **{column: rows[column] for column in ("form", "segments", "loan", "source", "value")},
    }
    unique_concepts = list({concept["id"]: concept for concept in concepts.values()}.values())
    return Dataset(
        name,
        "wordlist",
        {
            "senses": conform_table("senses", pa.table(senses)),
            "varieties": pa.Table.from_pylist(list(varieties.values()), SCHEMAS["varieties"]),
            "concepts": pa.Table.from_pylist(unique_concepts, SCHEMAS["concepts"]),
        },
        origin=str(path),
        dropped=dropped,
        needs_matching=all(concept["id"].startswith("own:") for concept in unique_concepts),
        **spec.attribution,  # type: ignore[arg-type]
    )


def _extract_forms(
    forms: CldfTable, borrowing_spec: TableSpec | None
) -> tuple[pa.Table, dict[str, int]]:
    """Return a row for each word and concept, and the number of rows left out by reason."""
    segments = forms["segments"]
    separator = forms.specs["segments"].separator if "segments" in forms.specs else ""
    if separator and " " not in separator:
        segments = pc.replace_substring(segments, separator, " ")
    # Some sources give ? as the form of a word that they have only in transcription.
    is_blank = pc.match_substring_regex(forms["form"], f"^({cells.PLACEHOLDER})$")
    written_forms = pc.if_else(is_blank, pc.replace_substring(segments, " ", ""), forms["form"])
    rows = pa.table(
        {
            "row": forms.rows,
            "language": forms["languageReference"],
            "parameter": forms["parameterReference"],
            "form": written_forms,
            "segments": _replace_empty(segments),
            "loan": _detect_loans(forms, borrowing_spec),
            "source": _replace_empty(forms["source"]),
            "value": _replace_empty(forms["value"]),
            "language_name": forms["language"],
            "gloss": forms["concept"],
            "concepticon": forms["concepticonReference"],
            **{code: forms[code] for code in ("glottocode", "iso639P3code")},
        }
    )
    dropped: Counter[str] = Counter()
    has_word = pc.or_(pc.invert(is_blank), pc.match_substring(segments, " "))
    rows = filter_rows(rows, has_word, dropped, "no word")
    if separator := forms.specs["parameterReference"].separator:
        id_lists = pc.split_pattern(rows["parameter"].combine_chunks(), separator)
        ids = pc.utf8_trim_whitespace(pc.list_flatten(id_lists))
        rows = rows.take(pc.list_parent_indices(id_lists)).set_column(2, "parameter", ids)
    is_complete = pc.and_(*(pc.not_equal(rows[column], "") for column in ("language", "parameter")))
    return filter_rows(rows, is_complete, dropped, "no language or concept"), dict(dropped)


def _replace_empty(values: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(values, ""), None, values)


def _detect_loans(forms: CldfTable, borrowings: TableSpec | None) -> pa.ChunkedArray:
    literals = [forms.specs["loan"].true_literal.lower()] if "loan" in forms.specs else []
    loans = pc.is_in(pc.utf8_lower(forms["loan"]), pa.array([*cells.TRUE_VALUES, *literals]))
    loans = pc.if_else(pc.equal(forms["loan"], ""), None, loans)
    if borrowings is None:
        return loans
    borrowed = read_table(borrowings, {"targetFormReference": "Target_Form_ID"}, required_count=1)
    targets = borrowed["targetFormReference"].combine_chunks()
    # A BorrowingTable also lists doubtful and rejected etymologies, so an explicit `Loan` wins.
    return pc.coalesce(loans, pc.if_else(pc.is_in(forms["id"], targets), True, loans))


def _get_first_rows(rows: pa.Table, column: str) -> list[dict[str, Any]]:
    indices = pc.index_in(rows[column].unique(), rows[column]).to_numpy()
    # `take` would first concatenate the chunks of every column.
    is_first = np.zeros(len(rows), bool)
    is_first[indices] = True
    return rows.filter(is_first).to_pylist()


def _join_records(
    first_rows: list[dict[str, Any]], column: str, forms: CldfTable, table: CldfTable
) -> dict[str, dict[str, Any]]:
    """Return the record in `table` for each ID in the `column` of `first_rows`."""
    records = zip(table.rows.tolist(), table.cells.to_pylist(), strict=True)
    by_id = {record["id"]: record | {"row": row} for row, record in records}
    for form_row in first_rows:
        if form_row[column] not in by_id:
            cause = (
                f"{column} {form_row[column]!r} is not in {table.path.name}. "
                "Add it there, or correct this row."
            )
            raise FileError(forms.path, cause, form_row["row"])
    return {form_row[column]: by_id[form_row[column]] for form_row in first_rows}


def _build_varieties(
    dataset: str, rows: pa.Table, forms: CldfTable, languages: TableSpec | None
) -> dict[str, dict[str, Any]]:
    first_rows = _get_first_rows(rows, "language")
    if languages is None:
        path, records = forms.path, {row["language"]: _infer_language(row) for row in first_rows}
    else:
        table = read_table(languages, LANGUAGE_COLUMNS, required_count=1)
        path, records = table.path, _join_records(first_rows, "language", forms, table)
    # In an aggregate, Dataset names each variety's one source. Elsewhere it is blank or a remark.
    sources = {key: record.get("dataset", "") for key, record in records.items()}
    is_aggregate = all(len(source.split()) <= 1 for source in sources.values())
    return {
        key: {
            "id": f"{dataset}-{key}",
            "source": (is_aggregate and sources[key]) or None,
            **parse_language_record(key, record, path),
        }
        for key, record in records.items()
    }


def parse_language_record(key: str, record: dict[str, Any], path: Path) -> dict[str, Any]:
    """Return the `varieties` columns, except the ID, of the language `key` in the table `path`."""
    return {
        "name": record.get("name") or key,
        "iso": record.get("iso639P3code") or None,
        **{field: record.get(field) or None for field in ("glottocode", "family", "macroarea")},
        **{
            axis: parse_coordinate(record.get(axis, ""), axis, path, record["row"])
            for axis in ("latitude", "longitude")
        },
    }


def _infer_language(row: dict[str, Any]) -> dict[str, Any]:
    """Return a language record for a dataset with no LanguageTable. The ID may be a Glottocode."""
    glottocode = row["language"] if re.fullmatch(cells.GLOTTOCODE, row["language"]) else None
    return row | {"name": row["language_name"], "glottocode": row["glottocode"] or glottocode}


def _build_concepts(
    rows: pa.Table, forms: CldfTable, parameters: TableSpec | None
) -> dict[str, dict[str, Any]]:
    first_rows = _get_first_rows(rows, "parameter")
    if parameters is None:
        is_linked = "concepticon.clld.org" in forms.specs["parameterReference"].value_url
        column = "parameter" if is_linked else "concepticon"
        parameters_by_id = {row["parameter"]: (row["gloss"], row[column]) for row in first_rows}
    else:
        table = read_table(parameters, _PARAMETERS, required_count=1)
        parameters_by_id = {
            key: (record.get("name", ""), record.get("concepticonReference", ""))
            for key, record in _join_records(first_rows, "parameter", forms, table).items()
        }
    labels = {key: cells.clean_cell(gloss) or key for key, (gloss, _) in parameters_by_id.items()}
    links = {key: cells.parse_concepticon_id(link) for key, (_, link) in parameters_by_id.items()}
    unlinked = Counter(label for key, label in labels.items() if not links[key])
    concepts = {}
    for key, label in labels.items():
        # Two parameters are two concepts, even if they have one name.
        unique_label = f"{label} ({key})" if unlinked[label] > 1 else label
        concepts[key] = {"id": links[key] or f"own:{unique_label}", "label": unique_label}
    return concepts


def _map_ids(keys: pa.ChunkedArray, records: dict[str, dict[str, Any]]) -> pa.ChunkedArray:
    ids = pa.array([record["id"] for record in records.values()])
    return ids.take(pc.index_in(keys, pa.array(list(records))))
