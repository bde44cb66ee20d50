"""The registry of downloadable files, with their URLs, versions and checksums."""

import csv
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from colexis.errors import InputError
from colexis.lexicon.resolution import format_suggestions

REGISTRY_PATH = Path(__file__).with_name("registry.tsv")

#: The source name that is used when `names` is empty.
DEFAULT_SOURCES = "all"


class RemoteFile(NamedTuple):
    """One file of a GitHub repository, or the CLDF dataset that a whole repository holds."""

    #: The space-separated source names that select it, most specific first.
    names: str
    #: Its relative path in the cache, and in a mirror.
    path: str
    repository: str
    #: A commit or a tag.
    version: str
    #: Its path in the repository. Empty for a CLDF dataset.
    file: str
    #: See `checksums.compute_checksum`. Empty if only the tag pins it.
    sha256: str
    #: The publisher's MD5 of the whole file, or empty.
    md5: str
    licence: str

    @property
    def name(self) -> str:
        return self.names.split()[0]

    @property
    def url(self) -> str:
        if self.file:
            return f"https://raw.githubusercontent.com/{self.repository}/{self.version}/{self.file}"
        return f"https://github.com/{self.repository}/archive/{self.version}.zip"

    @property
    def is_benchmark(self) -> bool:
        """Whether it holds human scores, which are evaluated on and never ingested."""
        return self.path.startswith(("multisimlex/", "similarity/"))


def load_registry() -> list[RemoteFile]:
    with REGISTRY_PATH.open(encoding="utf-8", newline="") as rows:
        return [RemoteFile(**row) for row in csv.DictReader(rows, delimiter="\t")]


def select_remote_files(names: Sequence[str]) -> list[RemoteFile]:
    """Return the files of the sources in `names`, or of the full open data if it is empty."""
    files = load_registry()
    known_names = {name for file in files for name in file.names.split()}
    requested = {name.strip().lower() for name in names} or {DEFAULT_SOURCES}
    if unknown := sorted(requested - known_names):
        suggestions = get_close_matches(unknown[0], sorted(known_names), n=3)
        raise InputError(
            f"There is no source {unknown[0]!r}; `colexis fetch --list` names them all."
            + format_suggestions(suggestions)
        )
    # Of two versions of one dataset, the later row is the newer.
    selected = {(f.repository, f.file): f for f in files if requested.intersection(f.names.split())}
    return list(selected.values())
