"""Counts of the columns that two rows of a sparse matrix share, compiled with numba."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array


def count_shared_units(
    matrix: csr_array,
    first: np.ndarray,
    second: np.ndarray,
    unit_of_column: np.ndarray,
    group_of_unit: np.ndarray,
) -> csr_array:
    """Count by group the units with a column in both rows of each pair `zip(first, second)`.

    The result is pairs × groups, with sorted indices.
    """
    offsets, group_count = matrix.indptr.astype(np.int64), int(group_of_unit.max(initial=0)) + 1
    sizes = np.diff(offsets)
    is_swapped = sizes[first] < sizes[second]
    longer, shorter = np.where(is_swapped, second, first), np.where(is_swapped, first, second)
    # Unsigned indices spare the kernel a test for negative ones.
    rows = offsets.astype(np.uint64), matrix.indices.astype(np.uint32)
    groups = unit_of_column.astype(np.uint32), group_of_unit.astype(np.uint32)
    capacity = int(np.minimum(sizes[shorter], group_count).sum())
    pairs = np.column_stack([longer, shorter]).astype(np.int64)
    arrays = _count_units(rows, pairs, *groups, group_count, capacity)
    return csr_array(arrays, shape=(len(first), group_count))


@njit(cache=True, nogil=True)
def _count_units(
    rows: tuple[np.ndarray, np.ndarray],
    pairs: np.ndarray,
    unit_of_column: np.ndarray,
    group_of_unit: np.ndarray,
    group_count: int,
    capacity: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the CSR arrays of `count_shared_units`, which has at most `capacity` entries."""
    offsets, columns = rows
    # A bit set of the columns of each first row, filled on first use.
    bit_row, bit_row_count = np.full(len(offsets), -1), 0
    bits = np.zeros((min(len(offsets), len(pairs)), len(unit_of_column) // 64 + 1), np.int64)
    last_pair, counts = np.full(len(group_of_unit), -1), np.zeros(group_count, np.int32)
    data, indices = np.empty(capacity + 1, np.float32), np.empty(capacity + 1, np.int32)
    indptr, size = np.zeros(len(pairs) + 1, np.int32), 0
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        if bit_row[first] < 0:
            bit_row[first], bit_row_count = bit_row_count, bit_row_count + 1
            for entry in range(offsets[first], offsets[first + 1]):
                column = columns[entry]
                bits[np.uint64(bit_row[first]), np.uint32(column >> 6)] |= 1 << (column & 63)
        row = np.uint64(bit_row[first])
        for entry in range(offsets[second], offsets[second + 1]):
            column = columns[entry]
            if bits[row, np.uint32(column >> 6)] >> (column & 63) & 1:
                unit = unit_of_column[column]
                counts[group_of_unit[unit]] += last_pair[unit] != pair
                last_pair[unit] = pair
        for group in range(group_count):
            data[size], indices[size] = counts[group], group
            size += counts[group] > 0
            counts[group] = 0
        indptr[pair + 1] = size
    return data[:size], indices[:size], indptr
