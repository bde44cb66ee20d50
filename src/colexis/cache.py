"""A thread-safe cache for expensive computations."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    result: Any = None


class SingleFlightCache:
    """An LRU cache of `max_size` entries. Concurrent requests for a key share one computation."""

    def __init__(self, max_size: int = 32) -> None:
        self._max_size = max_size
        self._entries: dict[Hashable, _Entry] = {}
        self._lock = threading.Lock()

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the cached value for `key`, calling `compute` on a miss. None is not cached."""
        with self._lock:
            entry = self._entries[key] = self._entries.pop(key, _Entry())
            if len(self._entries) > self._max_size:
                del self._entries[next(iter(self._entries))]
        with entry.lock:
            if entry.result is None:
                entry.result = compute()
            return entry.result
