"""The project directory: write locks, settings and the pointer to the current generation."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

from colexis.errors import FileError, InputError
from colexis.progress import log
from colexis.workspace.files import TEMPORARY_PREFIX, read_json, sync_to_disk, write_json
from colexis.workspace.generation import Generation, list_leased_generations

FORMAT_VERSION = 2
_GENERATION_PATTERN = re.compile(r"[0-9a-f]{12}")
_LOCK_DIRECTORY_NAME = ".colexis-locks"
_IGNORED_PREFIXES = (_LOCK_DIRECTORY_NAME, TEMPORARY_PREFIX, ".DS_Store", "Thumbs.db", "lost+found")


class Workspace:
    """The directory of one project. Nothing is created until the first build.

    `migrate` is called before a project of an older format is read. It returns the workspace to
    read from: its argument, migrated in place, or a migrated copy if the project is read-only.
    """

    def __init__(self, path: Path, migrate: Callable[[Workspace], Workspace] | None = None) -> None:
        self.path = path
        self._migrate = migrate
        self._migrated_copy: Workspace | None = None
        self._head_path = path / "colexis.json"
        self._settings_path = path / "settings.json"
        self._generations_path = path / "generations"
        self._locks_path = path / _LOCK_DIRECTORY_NAME
        self._current: Generation | None = None

    @property
    def id(self) -> str:
        """The project's unique ID, which identifies it on a shared server."""
        self.get_current_generation()
        return str(self._read_head()["id"])

    @property
    def is_built(self) -> bool:
        """Whether the project has a completed build."""
        return bool(self._read_head().get("generation"))

    @property
    def needs_migration(self) -> bool:
        """Whether the project's completed build has a format older than `FORMAT_VERSION`."""
        head = self._read_head()
        return bool(head.get("generation")) and head["format"] < FORMAT_VERSION

    @property
    def is_writable(self) -> bool:
        """Whether this process can create files in the project."""
        return os.access(self.path, os.W_OK)

    def get_current_generation(self) -> Generation:
        """Return the latest completed generation in the current format, migrating it if needed."""
        return self.get_readable_workspace().get_stored_generation()

    def get_stored_generation(self) -> Generation:
        """Return the latest completed generation in any format, or raise `InputError`."""
        # Reread after acquiring the lease: a build may have switched generations meanwhile.
        while name := self._read_head().get("generation"):
            current = self._current
            if current is not None and current.name == name:
                return current
            self._current = Generation(self._generations_path / name, self._locks_path)
            # A process may have been killed between switching generations and this step.
            self._install_replacements(self._current)
        raise InputError(
            f"There is no project in {self.path}. Create one with `colexis demo` or "
            "`colexis ingest PATH`, or choose another project directory."
        )

    def get_directory(self, name: str) -> Path:
        """Return the subdirectory `name`, which persists across builds, creating it if possible."""
        self.get_current_generation()
        path = self.get_readable_workspace().path / name
        with suppress(OSError):
            path.mkdir(parents=True, exist_ok=True)
        return path

    def get_setting(self, key: str) -> Any:
        """Return the setting `key`, or None if it is not set."""
        return self._read_settings().get(key)

    def set_setting(self, key: str, value: Any) -> None:
        with self.lock("settings"):
            write_json(self._settings_path, self._read_settings() | {key: value})

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Hold the exclusive inter-process lock `name`, blocking until it is available."""
        # The migrated copy of a read-only project may store models, but none of the user's data.
        owner = self._migrated_copy if self._migrated_copy and name == "models" else self
        lock = FileLock(owner._locks_path / f"{name}.lock")
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            log.info("Waiting for another process that is writing to %s.", self.path)
            lock.acquire()
        except OSError as error:
            cause = f"the project is not writable ({error.strerror})."
            raise FileError(self.path, f"{cause} Copy it to a writable directory.") from None
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def create_generation(self) -> Iterator[Generation]:
        """Yield an empty generation, which becomes current if the block succeeds."""
        self._read_head()
        existed = self.path.exists()
        with self.lock("build"):
            initial_head = {"format": FORMAT_VERSION, "id": uuid4().hex, "generation": None}
            head = self._read_head() or initial_head
            if not head["generation"]:
                write_json(self._head_path, head)
            self._delete_stale_generations()
            path = self._generations_path / uuid4().hex[:12]
            try:
                path.mkdir(parents=True)
                draft = Generation(path, self._locks_path)
                yield draft
                sync_to_disk(path)
                switch = {"format": FORMAT_VERSION, "generation": path.name}
                write_json(self._head_path, head | switch)
                self._install_replacements(draft)
            finally:
                self._current = None
                if self._read_head()["generation"] != path.name:
                    shutil.rmtree(path, ignore_errors=True)
                self._delete_stale_generations()
                if not self.is_built:
                    self._undo_creation(existed)

    def get_readable_workspace(self) -> Workspace:
        """Return this workspace in the current format, or its migrated copy if it is read-only."""
        if not (self._migrate and self.needs_migration):
            self._migrated_copy = None
        elif self._migrated_copy is None and (migrated := self._migrate(self)) is not self:
            self._migrated_copy = migrated
        return self._migrated_copy or self

    def _install_replacements(self, generation: Generation) -> None:
        """Move the files under `generation.replacements_path` to the same paths in the project."""
        for path in filter(Path.is_file, list(generation.replacements_path.rglob("*"))):
            # Another process may move the file first. Otherwise the next opening retries.
            with suppress(OSError):
                path.replace(self.path / path.relative_to(generation.replacements_path))

    def _read_head(self) -> dict[str, Any]:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, and a project requires a directory.")
        # List before reading: a process that is creating the project writes colexis.json first.
        names = sorted(path.name for path in self.path.glob("*"))
        entries = [name for name in names if not name.startswith(_IGNORED_PREFIXES)]
        if self._head_path.name not in entries:
            if entries:
                raise InputError(
                    f"{self.path} contains other files ({entries[0]}) but no colexis.json, so "
                    "it is not a colexis project. Choose a new or empty project directory."
                )
            return {}
        head = read_json(self._head_path)
        version, generation = head.get("format"), head.get("generation", "")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise FileError(
                self._head_path,
                f"the project has format {version}, but this version of colexis supports formats "
                f"up to {FORMAT_VERSION}. Upgrade colexis.",
            )
        has_valid_name = generation is None or _GENERATION_PATTERN.fullmatch(str(generation))
        if version not in range(1, FORMAT_VERSION + 1) or "id" not in head or not has_valid_name:
            raise FileError(
                self._head_path, "this project file is damaged. Restore it from a backup."
            )
        if generation and not (self._generations_path / generation).is_dir():
            if read_json(self._head_path) != head:
                return self._read_head()
            cause = f"it refers to generations/{generation}, which is missing."
            raise FileError(self._head_path, f"{cause} Restore the project from a backup.")
        return head

    def _read_settings(self) -> dict[str, Any]:
        if not self._settings_path.exists():
            return {}
        return read_json(self._settings_path, "Delete it to restore the default settings.")

    def _delete_stale_generations(self) -> None:
        """Delete the generations that are neither current nor leased by a reader."""
        in_use = list_leased_generations(self._locks_path) | {self._read_head()["generation"]}
        for path in self._generations_path.glob("*"):
            if path.name not in in_use and _GENERATION_PATTERN.fullmatch(path.name):
                shutil.rmtree(path, ignore_errors=True)

    def _undo_creation(self, existed: bool) -> None:
        with suppress(OSError):
            self._generations_path.rmdir()
            self._head_path.unlink()
            shutil.rmtree(self._locks_path)
            if not existed:
                self.path.rmdir()
