"""Threaded algebra on tall matrices that are stored as panels of columns.

A matrix with a row per node has the shape (panels, nodes, PANEL_WIDTH). A sparse product reads rows
at random, so one panel at a time gives far more cache hits, and needs only one panel of buffer.

Task boundaries do not depend on the thread count, so neither do the results.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from colexis.embed.prone_solver.kernel import (
    CACHE_LINE_BYTES,
    PANEL_WIDTH,
    PREFETCH_DISTANCE,
    FloatArray,
    multiply_rows,
)

# The columns that one random stream fills. A seed's vectors depend on this, not on PANEL_WIDTH.
NOISE_WIDTH = 64
ROWS_PER_TASK = 2048
ENTRIES_PER_TASK = 100_000


def count_panels(column_count: int) -> int:
    return -(-column_count // PANEL_WIDTH)


def allocate_panels(panel_count: int, node_count: int) -> FloatArray:
    """Return uninitialised panels whose rows start on cache lines."""
    size = panel_count * node_count * PANEL_WIDTH * np.dtype(np.float32).itemsize
    memory = np.empty(size + CACHE_LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE_BYTES
    aligned = memory[start : start + size].view(np.float32)
    return aligned.reshape(panel_count, node_count, PANEL_WIDTH)


def create_random_panels(
    pool: Executor, node_count: int, column_count: int, seed: int | None
) -> FloatArray:
    """Return noise with a mean of zero, in enough blocks for `column_count` columns."""
    block_count, panels_per_block = -(-column_count // NOISE_WIDTH), count_panels(NOISE_WIDTH)
    matrix = allocate_panels(block_count * panels_per_block, node_count)

    def fill_block(block: FloatArray, generator: np.random.Generator) -> None:
        for rows in _split_rows(block):
            target = block[:, rows].swapaxes(0, 1)
            # A range finder does as well with uniform noise as with normal, which is slower.
            np.subtract(generator.random(target.shape, np.float32), 0.5, out=target)

    generators = np.random.default_rng(seed).spawn(block_count)
    list(pool.map(fill_block, np.split(matrix, block_count), generators))
    return matrix


class SparseOperator:
    """A square sparse matrix, partitioned into tasks for multiplying panels."""

    def __init__(self, pool: Executor, matrix: sparse.csr_array) -> None:
        self._pool = pool
        self._offsets = matrix.indptr.astype(np.int64)
        self._indices = np.pad(matrix.indices.astype(np.int32, copy=False), (0, PREFETCH_DISTANCE))
        self._values = matrix.data.astype(np.float32, copy=False)
        # Balance tasks by entries plus rows: degrees are skewed, and writing a row costs about as
        # much as reading one.
        work = self._offsets + np.arange(len(self._offsets))
        boundaries = np.searchsorted(work, np.arange(0, work[-1], ENTRIES_PER_TASK))
        self._tasks = list(pairwise(np.unique([*boundaries, matrix.shape[0]])))

    def multiply(
        self, panel: FloatArray, out: FloatArray, scale: float = 0, addend: FloatArray | None = None
    ) -> None:
        """Set `out` to `self @ panel + scale * addend`."""
        added = panel if addend is None else addend

        def run_task(task: tuple[int, int]) -> None:
            start, stop = task
            multiply_rows(
                self._offsets[start : stop + 1],
                self._indices,
                self._values,
                panel,
                np.float32(scale),
                added[start:stop],
                out[start:stop],
            )

        list(self._pool.map(run_task, self._tasks))


def orthonormalize(pool: Executor, matrix: FloatArray) -> NDArray[np.float64]:
    """Overwrite `matrix` with its left singular vectors U, and return Σ in descending order."""
    values, vectors = _compute_right_svd(pool, matrix)
    rotation = (vectors / values).astype(np.float32)
    _replace_rows(pool, matrix, lambda block: block @ rotation)
    return values


def divide_columns(pool: Executor, matrix: FloatArray, divisors: NDArray[np.float64]) -> None:
    factors = (1 / divisors).astype(np.float32).reshape(-1, 1, PANEL_WIDTH)

    def scale_rows(rows: slice) -> None:
        matrix[:, rows] *= factors

    list(pool.map(scale_rows, _split_rows(matrix)))


def reduce_to_unit_rows(pool: Executor, matrix: FloatArray, column_count: int) -> None:
    """Overwrite `matrix` with the first `column_count` columns of U √Σ, in unit rows."""
    values, vectors = _compute_right_svd(pool, matrix)
    rotation = (vectors / np.sqrt(values)).astype(np.float32)
    rotation[:, column_count:] = 0

    def project_rows(block: FloatArray) -> FloatArray:
        block = block @ rotation
        # The rows of a small component are so short that their squares underflow in float32.
        norms = np.sqrt(np.einsum("ij,ij->i", block, block, dtype=np.float64))
        block /= np.where(norms > 0, norms, 1).astype(np.float32)[:, None]
        return block

    _replace_rows(pool, matrix, project_rows)


def to_array(pool: Executor, matrix: FloatArray, column_count: int) -> FloatArray:
    """Return the first `column_count` columns of `matrix` as a two-dimensional array."""
    array = np.empty((matrix.shape[1], column_count), np.float32)

    def copy_rows(rows: slice) -> None:
        array[rows] = _gather_rows(matrix, rows)[:, :column_count]

    list(pool.map(copy_rows, _split_rows(matrix)))
    return array


def _compute_right_svd(
    pool: Executor, matrix: FloatArray
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the singular values, largest first and never zero, and the right singular vectors."""

    def compute_partial_gram(rows: slice) -> FloatArray:
        block = _gather_rows(matrix, rows)
        return block.T @ block

    gram = np.zeros((len(matrix) * PANEL_WIDTH,) * 2)
    for part in pool.map(compute_partial_gram, _split_rows(matrix)):
        gram += part
    eigenvalues, vectors = np.linalg.eigh(gram)
    # In a rank-deficient matrix, some eigenvalues are only rounding error. Clamping them to the
    # error bound keeps the later division from amplifying noise.
    error_bound = 1e-6 * (gram.diagonal() @ vectors**2) + 1e-14 * (eigenvalues[-1] or 1)
    return np.sqrt(np.maximum(abs(eigenvalues), error_bound))[::-1], vectors[:, ::-1]


def _replace_rows(
    pool: Executor, matrix: FloatArray, transform: Callable[[FloatArray], FloatArray]
) -> None:
    def replace_block(rows: slice) -> None:
        block = transform(_gather_rows(matrix, rows))
        matrix[:, rows] = block.reshape(-1, len(matrix), PANEL_WIDTH).swapaxes(0, 1)

    list(pool.map(replace_block, _split_rows(matrix)))


def _split_rows(matrix: FloatArray) -> list[slice]:
    starts = range(0, matrix.shape[1], ROWS_PER_TASK)
    return [slice(start, start + ROWS_PER_TASK) for start in starts]


def _gather_rows(matrix: FloatArray, rows: slice) -> FloatArray:
    return matrix[:, rows].swapaxes(0, 1).reshape(-1, len(matrix) * PANEL_WIDTH)
