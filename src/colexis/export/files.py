"""Output paths: validation, protection of the user's files, and atomic replacement."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_state_path

from colexis.errors import FileError
from colexis.lexicon import Lexicon
from colexis.lexicon.dataset_storage import load_stored_datasets
from colexis.workspace import replace_atomically
from colexis.workspace.files import TEMPORARY_PREFIX

_SYSTEM_FILE_NAMES = {".DS_Store", "Thumbs.db"}


class OutputGuard:
    """Lets an export replace only files that colexis exported and nobody has changed since.

    The checksum of each export is recorded in the user's state directory, so that any project
    recognizes it. `force` allows replacing other files, except those of the project of `lexicon`.
    """

    def __init__(self, lexicon: Lexicon, force: bool = False) -> None:
        self._force = force
        self._project_path = lexicon.generation.path.parents[1].resolve()
        stored_datasets = load_stored_datasets(lexicon.generation.path).values()
        self._source_paths = {Path(stored.dataset.origin) for stored in stored_datasets}

    @contextmanager
    def protect_file(self, path: Path) -> Iterator[Path]:
        """Verify that the block may replace the file `path`, and record the file that it writes."""
        if not path.is_dir():
            self.verify_replaceable(path)
        yield path
        _record_export(path)

    @contextmanager
    def replace_directory(self, path: Path) -> Iterator[Path]:
        """Yield an empty directory whose files are moved to `path`, or archived if it is a .zip.

        Only files of the same names are replaced. Without `force`, all files in `path` must be
        exports.
        """
        is_zip = path.suffix.lower() == ".zip"
        if path.is_dir() if is_zip else path.is_file() or path.suffix.lower() in (".csv", ".json"):
            raise FileError(path, "this export is a directory or a .zip file. Choose another path.")
        if is_zip:
            with self.protect_file(path), replace_atomically(path) as archive_path:
                (directory := archive_path.with_suffix("")).mkdir()
                yield directory
                Path(shutil.make_archive(str(directory), "zip", directory)).replace(archive_path)
            return
        for old_path in sorted(path.glob("*")):
            if old_path.name not in _SYSTEM_FILE_NAMES:
                self.verify_replaceable(old_path)
        with TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=_find_existing_parent(path)) as name:
            yield Path(name)
            path.mkdir(parents=True, exist_ok=True)
            for new_path in Path(name).iterdir():
                _record_export(new_path.replace(path / new_path.name))

    def verify_replaceable(self, path: Path) -> None:
        """Raise `FileError` if writing `path` would destroy something that is not an export."""
        if not path.exists():
            return
        if path.is_relative_to(self._project_path) and not _is_export(path):
            raise FileError(path, "this file belongs to the project. Choose another path.")
        if self._force:
            return
        remedy = "Choose another path, or pass `force=True` to replace it."
        if path in self._source_paths:
            raise FileError(path, f"a dataset of the project was read from this file. {remedy}")
        if not _is_export(path) and (path.is_dir() or path.stat().st_size):
            cause = "it exists, and colexis did not export it or it was changed since."
            raise FileError(path, f"{cause} {remedy}")


def resolve_output_path(path: Path) -> Path:
    """Return `path` as an absolute path, or raise `FileError` if it cannot be written."""
    path = path.expanduser().resolve()
    directory = _find_existing_parent(path)
    if not directory.is_dir() or not os.access(directory, os.W_OK):
        raise FileError(path, f"{directory} is not a writable directory. Choose another path.")
    return path


def get_file_format(path: Path, formats: Collection[str]) -> str:
    """Return the extension of `path`, or raise `FileError` if it is not in `formats`."""
    if path.is_dir():
        raise FileError(path, "this is a directory. Pass the path of a file.")
    format = path.suffix.lower().removeprefix(".")
    if format not in formats:
        extensions = " or ".join(f".{name}" for name in formats)
        raise FileError(path, f"unsupported file extension. Use {extensions}.")
    return format


def _find_existing_parent(path: Path) -> Path:
    return next((parent for parent in path.parents if parent.exists()), path)


def _get_record_path(path: Path) -> Path:
    with path.open("rb") as stream:
        checksum = hashlib.file_digest(stream, "sha256").hexdigest()
    return user_state_path("colexis") / "exports" / checksum


def _is_export(path: Path) -> bool:
    return path.is_file() and _get_record_path(path).exists()


def _record_export(path: Path) -> None:
    # Without a record, the next export to this path only needs `force`.
    with suppress(OSError):
        record_path = _get_record_path(path)
        record_path.parent.mkdir(parents=True, exist_ok=True)
        record_path.touch()
