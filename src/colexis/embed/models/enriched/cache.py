"""A disk cache of encoder outputs, keyed by text."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import numpy as np
import pyarrow as pa

from colexis import progress
from colexis.embed.models.enriched.encoders import WordEncoder
from colexis.embed.space import FloatArray
from colexis.workspace import replace_atomically

#: Bounds the work that an interrupted run loses.
_TEXTS_PER_FILE = 16_384
#: Smaller requests bypass the disk, since encoding them is faster than loading the cache.
_MIN_DISK_TEXTS = 16


class CachedEncoder:
    """An encoder that stores texts and their float16 vectors in Arrow files."""

    def __init__(self, encoder: WordEncoder, cache_directory: Path) -> None:
        self._encoder = encoder
        self._directory = cache_directory / "encoders" / encoder.cache_key
        self._vectors: dict[str, np.ndarray] = {}
        self._loaded_files: set[Path] = set()
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> FloatArray:
        with self._lock:
            if len(self._find_uncached(texts)) >= _MIN_DISK_TEXTS:
                self._load_files()
            if missing := self._find_uncached(texts):
                with progress.track_task("Encoding words", len(missing)) as advance:
                    for start in range(0, len(missing), _TEXTS_PER_FILE):
                        self._encode_and_store(missing[start : start + _TEXTS_PER_FILE], advance)
            rows = [self._vectors[text] for text in texts]
        return np.array(rows, np.float32).reshape(len(texts), self._encoder.dimensions)

    def _find_uncached(self, texts: Sequence[str]) -> list[str]:
        return sorted({text for text in texts if text not in self._vectors})

    def _encode_and_store(self, texts: list[str], advance: progress.Advance) -> None:
        vectors = np.empty((len(texts), self._encoder.dimensions), np.float16)
        for indices, batch in self._encoder.encode_batches(texts):
            vectors[indices] = batch
            advance(len(indices))
        self._vectors.update(zip(texts, vectors, strict=True))
        if len(texts) < _MIN_DISK_TEXTS:
            return
        rows = pa.FixedSizeListArray.from_arrays(vectors.ravel(), self._encoder.dimensions)
        table = pa.table({"text": texts, "vector": rows})
        path = self._directory / f"{uuid4().hex}.arrow"
        # Queries must also work on a read-only project.
        with (
            suppress(OSError),
            replace_atomically(path) as temporary,
            pa.ipc.new_file(str(temporary), table.schema) as writer,
        ):
            writer.write(table)
        self._loaded_files.add(path)

    def _load_files(self) -> None:
        for path in sorted(set(self._directory.glob("*.arrow")) - self._loaded_files):
            self._loaded_files.add(path)
            # Skip a corrupt file: its texts are encoded again.
            with suppress(OSError, pa.ArrowException):
                table = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
                vectors = table["vector"].values.to_numpy().reshape(len(table), -1)
                self._vectors.update(zip(table["text"].to_pylist(), vectors, strict=True))
