"""Parallel calls of functions that release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

_MAX_THREADS = 8


def map_in_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yield `function(item)` for each of `items`, in order, with one pending result per thread."""
    thread_count = min(os.process_cpu_count() or 1, _MAX_THREADS)
    with ThreadPoolExecutor(thread_count) as executor:
        pending: deque[Future[R]] = deque()
        for item in items:
            pending.append(executor.submit(function, item))
            if len(pending) > thread_count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def split_range(length: int, batch_size: int) -> list[slice]:
    """Return the slices of `batch_size` that cover `range(length)`. There is at least one."""
    return [slice(start, start + batch_size) for start in range(0, max(length, 1), batch_size)]
