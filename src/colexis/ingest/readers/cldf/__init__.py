"""Reader for CLDF wordlists, with or without metadata."""

from functools import partial

from colexis.ingest.reader import FormatMatch, read_wordlists
from colexis.ingest.readers.cldf.metadata import find_entry_file
from colexis.ingest.readers.cldf.wordlist import read_cldf
from colexis.ingest.source import TABLE_SUFFIXES, Source

_SKIP_REASON = "its folder is read as the CLDF dataset in cldf/, so name this too to ingest it"

read_sources = partial(read_wordlists, read_cldf, is_parallel=True)


def detect_format(source: Source) -> FormatMatch | None:
    """Match a CLDF wordlist's directory, metadata file or forms.csv."""
    if find_entry_file(source.path) is None:
        return None
    entries = source.list_entries() if find_entry_file(source.path / "cldf") else []
    return FormatMatch(skipped=[(entry, _SKIP_REASON) for entry in filter(_is_other_data, entries)])


def _is_other_data(entry: Source) -> bool:
    if entry.path.is_dir():
        return entry.path.name not in ("cldf", "raw", "etc")
    return entry.path.suffix.lower() in (*TABLE_SUFFIXES, ".tab", ".xml", ".zip", ".gz", ".xz")
