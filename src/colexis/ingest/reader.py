"""The protocol that each input format implements."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from colexis import progress
from colexis.ingest.source import Source
from colexis.lexicon.dataset import Dataset
from colexis.lexicon.ingest_options import IngestOptions


class FormatMatch(NamedTuple):
    #: Regex for the names of the format's auxiliary files, which are not reported as skipped.
    companion_pattern: str = ""
    #: The (entry, reason) of each data file in a matched directory that will not be read.
    skipped: Sequence[tuple[Source, str]] = ()


class ReadOptions(NamedTuple):
    scratch_directory: Path
    dataset_name: str | None = None
    #: The options of this ingest. Readers call `resolve_overrides`, which adds the stored ones.
    overrides: IngestOptions = IngestOptions()
    #: `Dataset.options` of each dataset in the project, by name.
    stored_overrides: Mapping[str, Mapping[str, Any]] = {}

    def resolve_overrides(self, default_name: str) -> IngestOptions:
        """Return the options for the dataset named `dataset_name`, or else `default_name`."""
        stored = self.stored_overrides.get(self.dataset_name or default_name, {})
        return self.overrides.merge_with_stored(stored)


class Reader(Protocol):
    """A module that reads one format. To add one, list it in `readers.READERS`."""

    def detect_format(self, source: Source, /) -> FormatMatch | None:
        """Return a match if `source` has this format. A matched directory is not traversed."""

    def read_sources(self, sources: list[Source], options: ReadOptions, /) -> Iterable[Dataset]:
        """Read all the `sources` that matched. Several may form one dataset."""


def read_wordlists(
    read_path: Callable[[Path, str | None], Dataset],
    sources: list[Source],
    options: ReadOptions,
    is_parallel: bool = False,
) -> Iterator[Dataset]:
    """Call `read_path(path, dataset_name)` for each of `sources`, reporting display paths.

    If `is_parallel`, `read_path` runs in two threads, and so must not log or report progress.
    """

    def read_source(source: Source) -> Dataset:
        with source.translate_error_paths():
            dataset = read_path(source.path, options.dataset_name)
        dataset.origin = str(source.display_path)
        return dataset

    with (
        progress.track_task("Reading wordlists", len(sources)) as advance,
        ThreadPoolExecutor(2) as pool,
    ):
        for dataset in (pool.map if is_parallel else map)(read_source, sources):
            yield dataset
            advance(1)
