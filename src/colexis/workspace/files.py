"""Atomic file replacement, lock probing and JSON project files."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout
from platformdirs import user_cache_dir

from colexis.errors import FileError

TEMPORARY_PREFIX = ".partial-"


def get_cache_directory() -> Path:
    """Return the user's cache directory, which all projects share."""
    directory = os.environ.get("COLEXIS_CACHE") or user_cache_dir("colexis")
    return Path(directory).expanduser().absolute()


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same file name, and move it to `path` on success."""
    directory = path.with_name(f"{TEMPORARY_PREFIX}{uuid4().hex}")
    for stale in path.parent.glob(f"{TEMPORARY_PREFIX}{'[0-9a-f]' * 32}"):
        if not is_lock_held(stale / ".lock"):
            shutil.rmtree(stale, ignore_errors=True)
    try:
        directory.mkdir(parents=True)
        with FileLock(directory / ".lock"):
            temporary = directory / path.name
            yield temporary
            sync_to_disk(temporary)
            temporary.replace(path)
    finally:
        shutil.rmtree(directory, ignore_errors=True)


def is_lock_held(lock: Path) -> bool:
    """Return whether a running process holds, or is about to acquire, the lock file `lock`."""
    try:
        if lock.exists():
            with FileLock(lock, timeout=0):
                return False
    except Timeout, OSError:
        pass
    return True


def sync_to_disk(path: Path) -> None:
    """Call `fsync` on the file `path`, or on every file under the directory `path`."""
    for file in path.rglob("*") if path.is_dir() else [path]:
        if file.is_file():
            with file.open("ab") as stream:
                os.fsync(stream.fileno())


def link_tree(source: Path, target: Path) -> None:
    """Hard-link the immutable files under `source` into `target`, or copy them if that fails."""

    def link_or_copy(source_file: str, target_file: str) -> None:
        with suppress(OSError):
            return os.link(source_file, target_file)
        shutil.copyfile(source_file, target_file)

    shutil.copytree(source, target, copy_function=link_or_copy)


def write_json(path: Path, content: Any) -> None:
    """Atomically replace `path` with `content` as JSON."""
    with replace_atomically(path) as temporary:
        temporary.write_text(json.dumps(content, indent=1), encoding="utf-8")


def read_json(path: Path, remedy: str = "Restore it from a backup.") -> dict[str, Any]:
    """Return the JSON object in `path`, or raise a `FileError` that ends with `remedy`."""
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError, ValueError:
        content = None
    if not isinstance(content, dict):
        raise FileError(path, f"this project file is missing or damaged. {remedy}")
    return content
