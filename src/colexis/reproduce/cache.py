"""A disk cache for intermediate results, keyed by a digest of their inputs."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from colexis.embed.baselines.static import WordVectors
from colexis.lexicon.dataset_storage import compute_digest
from colexis.workspace import replace_atomically

VERSION = version("colexis")


def fingerprint_file(path: Path) -> str:
    """Identify the file at `path` by its name, size and modification time, without reading it."""
    stat = path.stat()
    digest = compute_digest(str(path.resolve()), stat.st_mtime_ns)
    return f"{path.name} ({stat.st_size:,} bytes, {digest})"


def fingerprint_encoder(name: str) -> str:
    """Identify the encoder `name`: a local directory by its files, a hub model by its name."""
    if not Path(name).is_dir():
        return name
    files = sorted(Path(name).iterdir())
    return f"{name} ({compute_digest([fingerprint_file(file) for file in files])})"


class ArrayCache:
    """Arrays cached in `directory`. A missing or corrupt entry is recomputed."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def get_path(self, key: Any, suffix: str) -> Path:
        """Return the path of the entry for `key`, which must be JSON-serializable."""
        return self._directory / f"{compute_digest(VERSION, key)}{suffix}"

    def get_or_compute_arrays(
        self, key: Any, compute: Callable[[], list[np.ndarray]]
    ) -> list[np.ndarray]:
        """Return the arrays cached under `key`, calling `compute` on a miss."""
        path = self.get_path(key, ".npz")
        try:
            with path.open("rb") as stream:
                return list(np.load(stream, allow_pickle=False).values())
        except FileNotFoundError, ValueError, EOFError, BadZipFile:
            arrays = compute()
        with replace_atomically(path) as temporary:
            np.savez(temporary, *arrays)
        return arrays

    def get_or_compute_vectors(self, key: Any, compute: Callable[[], WordVectors]) -> WordVectors:
        """Return the word vectors cached under `key`, calling `compute` on a miss."""

        def compute_arrays() -> list[np.ndarray]:
            vectors = compute()
            # One NUL-delimited buffer, since a string array would pad every word to the longest.
            text = "".join(f"{word}\0" for word in vectors.words)
            return [np.frombuffer(text.encode(), np.uint8), vectors.matrix]

        text, matrix = self.get_or_compute_arrays(key, compute_arrays)
        return WordVectors(text.tobytes().decode().split("\0")[:-1], matrix)
