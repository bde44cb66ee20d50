"""One build of a project, immutable once it is current."""

import weakref
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock

from colexis.workspace.files import is_lock_held, read_json


class Generation:
    """A generation's directory, protected from deletion by a lease while this object exists."""

    def __init__(self, path: Path, lease_directory: Path) -> None:
        self.path = path
        self.name = path.name
        self.graph_path = path / "graph.lbug"
        #: Project files that take effect together with this generation, by relative path.
        self.replacements_path = path / "replacements"
        lease = FileLock(lease_directory / f"{self.name}.{uuid4().hex}.lease", thread_local=False)
        # A read-only project cannot be leased but must remain readable.
        with suppress(OSError):
            lease.acquire()
            weakref.finalize(self, _release_lease, lease)

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """The content of manifest.json: the stamp, partition records and concept overrides."""
        return read_json(self.path / "manifest.json", "Run `colexis rebuild` to recreate it.")

    @property
    def stamp(self) -> str:
        """A hash of the content: two builds of the same data have the same stamp."""
        return str(self.manifest["stamp"])


def _release_lease(lease: FileLock) -> None:
    lease.release()
    with suppress(OSError):
        Path(lease.lock_file).unlink()


def list_leased_generations(lease_directory: Path) -> set[str]:
    """Return the names of the leased generations, deleting the leases of exited processes."""
    names = set()
    for lease in lease_directory.glob("*.lease"):
        if is_lock_held(lease):
            names.add(lease.name.partition(".")[0])
        else:
            lease.unlink(missing_ok=True)
    return names
