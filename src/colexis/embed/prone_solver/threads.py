"""One pool of threads for both the sparse kernel and BLAS."""

import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

import numba
from threadpoolctl import threadpool_limits

# The BLAS thread limit is process-wide, so concurrent embeddings would reset each other's.
_blas_lock = threading.Lock()


@contextmanager
def create_thread_pool() -> Iterator[Executor]:
    """Yield a thread per core, or `NUMBA_NUM_THREADS` of them, with BLAS single-threaded.

    BLAS's own threads spin between calls, taking cores from the sparse products, and its sums
    depend on how many there are. numba's `prange` is avoided too: its fallback threading layer
    aborts the process when two threads enter it.
    """
    with (
        _blas_lock,
        threadpool_limits(1, user_api="blas"),
        ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool,  # type: ignore[attr-defined]
    ):
        yield pool
