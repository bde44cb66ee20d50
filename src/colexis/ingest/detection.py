"""Detect the formats of files, directories and archives by content, and read their datasets."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from colexis import progress
from colexis.errors import FileError, InputError
from colexis.ingest.archives import ArchiveExtractor, is_archive
from colexis.ingest.reader import Reader, ReadOptions
from colexis.ingest.readers import READERS, dictionaries
from colexis.ingest.source import Source
from colexis.ingest.tables.cells import clean_cell
from colexis.lexicon.dataset import Dataset
from colexis.lexicon.ingest_options import IngestOptions

# Files that are published with the sources but not ingested: header regex → skip reason.
_IGNORED_HEADERS = {
    r"i\d+\t\d{8}-[nvasr]\b": "the interlingual index is bundled already",
    r"CONCEPTICON_ID\tWORDNET_SYNSET\t": "a draft, which the bundled concept table supersedes",
    r"wncode\tdefkey\t": "how Extended OMW aligned Wiktionary; its words are in the tab files",
}
_TABLE_OPTIONS = ("columns", "layout", "sheets", "separators", "missing")
_UNKNOWN_FORMAT = "not in a format that colexis reads"
_FORMATS_HINT = (
    "It reads wordnets (tab files, WN-LMF, WordNet's database), PanLex lists, CLDF wordlists, "
    "dictionaries (LIFT, Toolbox, CLDF, wiktextract, TEI, dictd), "
    "BabelNet dumps, and tables with the columns language, concept and form."
)


@dataclass
class IngestResult:
    """The datasets read, and the (path, reason) of each skipped file."""

    datasets: list[Dataset] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)


def read_datasets(
    paths: Sequence[Path],
    scratch_directory: Path,
    name: str | None = None,
    overrides: IngestOptions | None = None,
    stored_overrides: Mapping[str, Mapping[str, Any]] = {},
) -> IngestResult:
    """Read every dataset in `paths`. Large tables stay in `scratch`, which must outlive them.

    `name` renames the dataset, and requires that there is exactly one. `overrides` applies to
    every dataset, on top of the `stored_overrides` under its name.
    """
    if name is not None and not (name := clean_cell(name)):
        raise InputError("The dataset's name is empty. Pass a non-empty `name=`, or omit it.")
    scratch_directory.mkdir(parents=True, exist_ok=True)
    detector = FormatDetector(scratch_directory)
    with progress.track_task("Finding the datasets", len(paths)) as advance:
        for path in paths:
            detector.add_path(path)
            advance(1)
    result = IngestResult(skipped=detector.list_skipped())
    options = ReadOptions(scratch_directory, name, overrides or IngestOptions(), stored_overrides)
    for reader, sources in detector.sources_by_reader.items():
        for dataset in reader.read_sources(sources, options):
            resolved = options.resolve_overrides(dataset.name)
            dataset.options = resolved.to_json()
            dataset.keep_case |= bool(resolved.keep_case)
            _warn_of_unused_options(dataset, options.overrides)
            _add_dataset(dataset, result)
    if paths and not result.datasets:
        origin, reason = result.skipped[-1]
        raise FileError(origin, f"there is nothing to ingest ({reason}). Add a dataset with words.")
    if name is not None:
        if len(result.datasets) != 1:
            raise InputError(
                f"`name={name!r}` requires one dataset, but the paths contain "
                f"{len(result.datasets)}. Omit it, or ingest them one at a time."
            )
        result.datasets[0].name = name
    return result


def _warn_of_unused_options(dataset: Dataset, overrides: IngestOptions) -> None:
    for name in overrides.to_json():
        if name in _TABLE_OPTIONS and not dataset.table_schema:
            progress.log.warning(f"`{name}=` has no effect on {dataset.name}, which is no table.")


def _add_dataset(dataset: Dataset, result: IngestResult) -> None:
    senses = dataset.tables.get("senses")
    existing = next((other for other in result.datasets if other.name == dataset.name), None)
    is_empty = senses is not None and not isinstance(senses, Path) and not len(senses)
    # A table of only missing marks is a questionnaire that is not filled in yet, and is kept.
    if is_empty and not dataset.table_schema:
        reasons = "".join(f"; {n} left out: {reason}" for reason, n in dataset.dropped.items())
        result.skipped.append((dataset.origin, f"{dataset.name} holds no words{reasons}"))
    elif existing is None:
        result.datasets.append(dataset)
    elif existing.tables == dataset.tables:
        result.skipped.append((dataset.origin, f"the same data as {existing.origin}"))
    else:
        raise FileError(
            dataset.origin,
            f"this and {existing.origin} would both be the dataset {dataset.name}. "
            "Rename one, or ingest it separately with `name=`.",
        )


class FormatDetector:
    """Traverses paths, extracts archives and groups the sources by `Reader`."""

    def __init__(self, scratch_directory: Path) -> None:
        self.sources_by_reader: defaultdict[Reader, list[Source]] = defaultdict(list)
        self._skipped: list[tuple[Source, str]] = []
        self._companion_patterns: set[str] = set()
        self._visited: dict[str, bool] = {}
        self._extractor = ArchiveExtractor(scratch_directory)

    def add_path(self, path: Path) -> None:
        """Classify everything under `path`. Raise `FileError` if nothing is recognized."""
        if not path.exists():
            raise FileError(path, "there is no such file or directory. Check the path.")
        source = Source(path, path, is_explicit=True)
        if self._visit_source(source, depth=0):
            return
        # The last skipped source is `path` itself, unless that is a directory or an archive.
        last, reason = self._skipped[-1] if self._skipped else (source, "")
        if reason and last.is_explicit:
            raise last.create_error(f"this is {reason}. {_FORMATS_HINT}")
        raise FileError(path, f"nothing in here is in a format that colexis reads. {_FORMATS_HINT}")

    def list_skipped(self) -> list[tuple[str, str]]:
        """Return (path, reason) for skipped files, except a dataset's auxiliary files."""
        parents = {s.display_path.parent for g in self.sources_by_reader.values() for s in g}
        parents = parents.union(*(directory.parents for directory in parents))
        companions = re.compile("|".join(self._companion_patterns), re.IGNORECASE)
        return [
            (str(source.display_path), reason)
            for source, reason in self._skipped
            if source.display_path.parent not in parents
            or not (source.is_documentation or companions.fullmatch(source.path.name))
        ]

    def _visit_source(self, source: Source, depth: int) -> bool:
        """Classify `source` once, and return whether it contains a recognized format."""
        real_path = os.path.realpath(source.path)
        if real_path not in self._visited:
            self._visited[real_path] = False  # Set first, to terminate on a symlink cycle.
            try:
                self._visited[real_path] = self._classify_source(source, depth)
            except PermissionError as error:
                raise source.create_error(f"{error.strerror}. Make it readable.") from None
        return self._visited[real_path]

    def _classify_source(self, source: Source, depth: int) -> bool:
        path = source.path
        if path.is_dir():
            # `colexis ingest .` would otherwise read the project that it is writing.
            if (path / "colexis.json").exists():
                self._skipped.append((source, "a colexis project"))
                return False
        elif not path.is_file():
            self._skipped.append((source, "not a regular file"))
            return False
        elif is_archive(path) and not dictionaries.is_read_compressed(source):
            return self._visit_source(self._extractor.extract_archive(source, depth), depth + 1)
        for pattern, reason in _IGNORED_HEADERS.items():
            if re.match(pattern, source.head):
                self._skipped.append((source, reason))
                return True
        for reader in READERS:
            if (match := reader.detect_format(source)) is not None:
                self.sources_by_reader[reader].append(source)
                self._companion_patterns.add(match.companion_pattern)
                self._skipped += match.skipped
                return True
        if path.is_dir():
            return sum(self._visit_source(entry, depth) for entry in source.list_entries()) > 0
        self._skipped.append((source, _UNKNOWN_FORMAT if path.stat().st_size else "an empty file"))
        return False
