"""The datasets stored in a generation, from which all its other files are derived."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from colexis import progress
from colexis.errors import FileError
from colexis.lexicon.database import build_parquet_scan, connect
from colexis.lexicon.dataset import SCHEMAS, Dataset, conform_table
from colexis.lexicon.files import list_dataset_files
from colexis.workspace import link_tree

_RECORD_FILE_NAME = "holding.json"


def compute_digest(*parts: Any) -> str:
    """Return a short hash of the JSON-serializable `parts`. Stored projects depend on its value."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class StoredDataset:
    """A dataset on disk, with a checksum per table and a row count per variety."""

    directory: Path
    dataset: Dataset
    checksums: dict[str, str]
    row_counts: dict[str, int]

    @classmethod
    def store(cls, dataset: Dataset, generation_path: Path) -> StoredDataset:
        """Write `dataset` to the generation at `generation_path`."""
        target = generation_path / "datasets" / compute_digest(dataset.name)
        dataset.save(target)
        row_counts = (
            _count_variety_rows(target / "senses.parquet") if "senses" in dataset.tables else {}
        )
        checksums = {path.stem: _compute_checksum(path) for path in target.glob("*.parquet")}
        record = json.dumps({"checksums": checksums, "rows": row_counts})
        (target / _RECORD_FILE_NAME).write_text(record, encoding="utf-8")
        return cls.open(target)

    @classmethod
    def open(cls, directory: Path) -> StoredDataset:
        try:
            record = json.loads((directory / _RECORD_FILE_NAME).read_bytes())
            return cls(directory, Dataset.load(directory), record["checksums"], record["rows"])
        except FileNotFoundError, KeyError, ValueError, TypeError:
            cause = "this stored dataset is damaged. Restore it, or delete it and ingest it again."
            raise FileError(directory, cause) from None

    def link_into(self, generation_path: Path) -> StoredDataset:
        """Hard-link this dataset into the generation at `generation_path` and return the copy."""
        target = generation_path / "datasets" / self.directory.name
        link_tree(self.directory, target)
        return StoredDataset.open(target)

    def read_table(self, name: str) -> pa.Table:
        """Return the table `name`, which is empty if the dataset lacks it."""
        return read_table_files(self.directory.glob(f"{name}.parquet"), name)

    def verify_checksums(self) -> None:
        """Raise `FileError` if a table file is missing or does not match its checksum."""
        for table, checksum in self.checksums.items():
            path = self.directory / f"{table}.parquet"
            if not path.exists() or _compute_checksum(path) != checksum:
                remedy = f"Restore it, or remove {self.dataset.name} and ingest it again."
                raise FileError(path, f"this project file is missing or damaged. {remedy}")


def load_stored_datasets(generation_path: Path) -> dict[str, StoredDataset]:
    """Return the datasets of the generation at `generation_path`, keyed and sorted by name."""
    directories = filter(Path.is_dir, generation_path.glob("datasets/*"))
    stored = map(StoredDataset.open, directories)
    return dict(sorted({source.dataset.name: source for source in stored}.items()))


def store_datasets(
    generation_path: Path,
    existing: Mapping[str, StoredDataset],
    added: Iterable[Dataset],
    verify: bool,
) -> list[StoredDataset]:
    """Store `added` at `generation_path`, and link the `existing` datasets not replaced by them.

    If `verify` is true, the checksums of the linked datasets are verified first.
    """
    sources = {}
    with progress.track_task("Storing the datasets"), ThreadPoolExecutor(2) as pool:
        for source in pool.map(
            lambda dataset: StoredDataset.store(dataset, generation_path), added
        ):
            sources[source.dataset.name] = source
        for name, stored in existing.items():
            if name in sources:
                _check_name_collision(stored, sources[name])
                continue
            if verify:
                stored.verify_checksums()
            sources[name] = stored.link_into(generation_path)
    return [sources[name] for name in sorted(sources)]


def read_merged_table(generation_path: Path, table: str) -> pa.Table | None:
    """Concatenate `table` from all datasets at `generation_path`, or return None if none has it."""
    files = list_dataset_files(generation_path, table)
    return read_table_files(files, table) if files else None


def read_table_files(files: Iterable[Path], table: str) -> pa.Table:
    """Concatenate `files`, cast to the schema `SCHEMAS[table]`."""
    tables = [conform_table(table, pq.ParquetFile(path).read()) for path in files]
    return pa.concat_tables([SCHEMAS[table].empty_table(), *tables])


def build_dataset_scan(files: Iterable[Path], table: str) -> str:
    """Return an SQL table expression over `files` that has every column of `SCHEMAS[table]`."""
    types = {"string": "TEXT", "bool": "BOOLEAN", "double": "DOUBLE"}
    nulls = ", ".join(
        f'NULL::{types.get(str(column.type), column.type)} AS "{column.name}"'
        for column in SCHEMAS[table]
    )
    selects = [f"SELECT {nulls} WHERE false", *(f"FROM {build_parquet_scan([f])}" for f in files)]
    return f"({' UNION ALL BY NAME '.join(selects)})"


def _count_variety_rows(path: Path) -> dict[str, int]:
    counts: Counter[str] = Counter()
    with pq.ParquetFile(path, read_dictionary=["language"]) as file:
        for batch in file.iter_batches(1 << 20, columns=["language"]):
            counts.update(
                {row["values"]: row["counts"] for row in batch[0].value_counts().tolist()}
            )
    return dict(sorted(counts.items()))


def _compute_checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_replacement(old: StoredDataset, new: StoredDataset) -> None:
    """Raise `FileError` if `new` is another file's wordlist and lacks senses that `old` has."""
    # Two releases of a published dataset have one title, and the later may remove errors.
    is_release = old.dataset.title and old.dataset.title == new.dataset.title
    is_comparable = old.dataset.kind not in ("wordnet", "swadesh", "babelnet") and old.row_counts
    if not is_comparable or is_release or old.dataset.origin == new.dataset.origin:
        return
    old_senses, new_senses = (
        "SELECT language, concept, form FROM "
        + build_dataset_scan(source.directory.glob("senses.parquet"), "senses")
        for source in (old, new)
    )
    with connect() as database:
        query = f"SELECT count(*) FROM ({old_senses} EXCEPT {new_senses})"
        [(lost_count,)] = database.sql(query).fetchall()
    if lost_count:
        name = old.dataset.name
        raise FileError(
            new.dataset.origin,
            f"the project already has a dataset named {name}, from {old.dataset.origin}, and this "
            f"file lacks {lost_count:,} of its senses. Pass a different `name=` to keep both, or "
            f"`name={name!r}` to replace it.",
        )


def _check_name_collision(old: StoredDataset, new: StoredDataset) -> None:
    """Raise `FileError` if `new` would replace `old` but shares no origin or variety with it."""
    is_disjoint = old.row_counts and old.row_counts.keys().isdisjoint(new.row_counts)
    if is_disjoint and old.dataset.origin != new.dataset.origin:
        raise FileError(
            new.dataset.origin,
            f"the project already has a dataset named {new.dataset.name}, with other languages, "
            f"from {old.dataset.origin}. Pass a different `name=`, or remove that dataset first.",
        )
