"""Arrays derived from a lexicon, cached in the project until its next build."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from colexis.errors import ColexisError
from colexis.lexicon import Lexicon
from colexis.lexicon.dataset_storage import compute_digest
from colexis.workspace import replace_atomically

type Arrays = dict[str, Any]

_MAX_FILES_PER_KIND = 16


def load_or_compute(lexicon: Lexicon, kind: str, key: Any, compute: Callable[[], Arrays]) -> Arrays:
    """Return `compute()`, from `cache/<kind>` if it is there. `key` must determine the result."""
    generation = lexicon.generation
    name = f"{generation.stamp}-{compute_digest(key)}.npz"
    path = generation.path.parents[1] / "cache" / kind / name
    with suppress(OSError, ValueError, EOFError, BadZipFile), path.open("rb") as file:
        return dict(np.load(file))
    arrays = compute()
    # A read-only project is still analysed.
    with suppress(OSError, ColexisError):
        with replace_atomically(path) as temporary_path:
            np.savez(temporary_path, **arrays)
        _delete_stale_files(path.parent, generation.stamp)
    return arrays


def _delete_stale_files(directory: Path, stamp: str) -> None:
    """Delete the files of other builds than `stamp`, and the least recently used of this one."""
    current = sorted(directory.glob(f"{stamp}-*"), key=lambda path: path.stat().st_atime)
    for path in {*directory.glob("[!.]*.npz")} - {*current[-_MAX_FILES_PER_KIND:]}:
        path.unlink(missing_ok=True)
