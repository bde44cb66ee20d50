"""Derive a dictionary's senses from its stored links and the edits in the review table."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from colexis.ingest.review import ReviewRow
from colexis.lexicon.database import connect
from colexis.lexicon.dataset import Dataset, create_table
from colexis.lexicon.dataset_storage import StoredDataset

ACCEPTED_STATUSES = ("dictionary", "gloss")
#: A dictionary with more meanings lists only those of words that could make an edge.
MAX_REVIEW_ROWS = 10_000
_MAX_NAME_GLOSS_LENGTH = 80
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

#: The concept reference for each edited meaning, by its name in the review table. None unlinks it.
type SenseEdits = Mapping[str, str | None]


def derive_senses(links_path: Path, edits: SenseEdits) -> pa.Table:
    """Return the `senses` table for the accepted links at `links_path`, with `edits` applied."""
    tables = [create_table("senses", {"form": []})]
    for batch in pq.ParquetFile(links_path).iter_batches():
        links = batch.to_pandas()
        links["concept"] = links["concept"].where(links["status"].isin(ACCEPTED_STATUSES))
        if edits:
            pairs = zip(_format_names(links), links["concept"], strict=True)
            links["concept"] = [edits.get(name, concept) for name, concept in pairs]
        columns = ["language", "form", "concept", "homonym"]
        links = links.dropna(subset="concept").drop_duplicates(columns)
        senses = {column: links[column].tolist() for column in columns}
        tables.append(create_table("senses", senses | {"value": _format_headwords(links)}))
    return pa.concat_tables(tables)


def read_proposed_matches(source: StoredDataset) -> dict[str, str]:
    """Return the proposed match of every meaning of `source`, by its name in the review table."""
    links = source.read_table("links").to_pandas()
    return dict(zip(_format_names(links), _format_matches(links), strict=True))


def propose_sense_rows(source: StoredDataset) -> Iterator[ReviewRow]:
    """Yield a review row for each meaning of the dictionary `source`."""
    path = source.directory / "links.parquet"
    if pq.ParquetFile(path).metadata.num_rows <= MAX_REVIEW_ROWS:
        links = source.read_table("links").to_pandas()
    else:
        with connect() as database:
            query = f"""FROM read_parquet($path, file_row_number = true) WHERE concept NOT NULL
                QUALIFY count(DISTINCT concept) OVER (PARTITION BY language, form) > 1
                ORDER BY file_row_number LIMIT {MAX_REVIEW_ROWS}"""
            links = database.execute(query, {"path": str(path)}).df()
    rows = zip(_format_names(links), _format_matches(links), links.itertuples(), strict=True)
    for name, match, link in rows:
        others = " | ".join(text for text in link.suggestions.split(" | ") if text != match)
        confidence = f"{link.confidence:.2f}" if link.confidence else ""
        yield ReviewRow("sense", source.dataset.name, name, match, match, others, confidence)


def apply_sense_edits(
    source: StoredDataset, edits: SenseEdits, generation_path: Path
) -> StoredDataset:
    """Return `source`, stored again at `generation_path` if `edits` change its senses."""
    if source.dataset.kind != "dictionary":
        return source
    senses = derive_senses(source.directory / "links.parquet", edits)
    if senses.equals(source.read_table("senses")):
        return source
    # The files are hard links into the previous generation, so none is written in place.
    with TemporaryDirectory(dir=generation_path) as scratch:
        dataset = Dataset.load(source.directory.rename(Path(scratch, "dataset")))
        dataset = replace(dataset, tables=dataset.tables | {"senses": senses})
        return StoredDataset.store(dataset, generation_path)


def _format_matches(links: pd.DataFrame) -> list[str]:
    return list(links["label"].where(links["status"].isin(ACCEPTED_STATUSES), ""))


def _format_headwords(links: pd.DataFrame) -> list[str]:
    """Return each headword with its homonym number, as in bank²."""
    numbers = links["homonym"].astype("Int64").fillna(0).tolist()
    pairs = zip(links["form"].tolist(), numbers, strict=True)
    return [form + str(number or "").translate(_SUPERSCRIPTS) for form, number in pairs]


def _format_names(links: pd.DataFrame) -> list[str]:
    """Return the review table's name for each of `links`, as in `bank² n 1: shore`."""
    columns = [links[column].tolist() for column in ("pos", "sense", "gloss")]
    return [
        " ".join(f"{headword} {pos} {sense}: {gloss[:_MAX_NAME_GLOSS_LENGTH]}".split())
        for headword, pos, sense, gloss in zip(_format_headwords(links), *columns, strict=True)
    ]
