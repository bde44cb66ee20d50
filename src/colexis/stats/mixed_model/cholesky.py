"""Multifrontal factorization of A = Zᵀ diag(w) Z for a sparse Z, with its selected inverse.

Variables are eliminated from the highest index to 0. A front is a packed dense lower triangle over
ascending variables, so its pivots come last and every inner loop is contiguous from 0. Offsets are
unsigned because numba's handling of negative indices prevents vectorization.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, uint64
from scipy.sparse import csr_array, eye_array

# Passing one entry between two fronts costs about as much as this many dense multiplications.
_TRANSFER_COST = 6


class _Fronts(NamedTuple):
    """The symbolic factorization. Children precede their parents."""

    starts: np.ndarray
    variables: np.ndarray
    #: The number of leading variables of each front that belong to its ancestors.
    boundary_sizes: np.ndarray
    parents: np.ndarray
    value_starts: np.ndarray
    #: Aligned with `variables`: the index of each boundary variable in the parent's front.
    parent_indices: np.ndarray
    #: The offset of the values of the front that contains each row of Z.
    row_value_starts: np.ndarray
    #: Aligned with the entries of Z: the index of each one's variable in that front.
    entry_indices: np.ndarray


def compute_variable_order(pattern: csr_array) -> np.ndarray:
    """Return the columns of `pattern` in a fill-reducing order, the first to eliminate last."""
    from scipy.sparse.linalg import splu

    gram = abs(pattern).T @ abs(pattern) + eye_array(pattern.shape[1])
    options = {"SymmetricMode": True}
    factor = splu(gram.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=options)
    return np.argsort(factor.perm_c)[::-1]


class GramFactor:
    """Factorizes Zᵀ diag(w) Z for `matrix` Z, whose values may change but not its pattern.

    Z has sorted indices and no empty row, and its columns follow `compute_variable_order`.
    """

    def __init__(self, matrix: csr_array) -> None:
        self.matrix = matrix
        self._indptr = matrix.indptr.astype(np.int64)
        arrays = _analyze_pattern(self._indptr, matrix.indices.astype(np.int64), matrix.shape[1])
        self._fronts = _Fronts(*(array.astype(np.uint64) for array in arrays))
        self._factor, self._inverse = np.empty((2, self._fronts.value_starts[-1]))

    def factorize(self, weights: np.ndarray) -> None:
        """Factorize the matrix for the row `weights`."""
        _factorize(self._fronts, self._indptr, self.matrix.data, weights, self._factor)

    def solve(self, vector: np.ndarray) -> np.ndarray:
        """Return A⁻¹ `vector`."""
        result = vector.astype(float)
        _substitute_forward(self._fronts, self._factor, result[None])
        return _substitute_backward(self._fronts, self._factor, result)

    def compute_inner_products(self, vectors: np.ndarray) -> np.ndarray:
        """Return V A⁻¹ Vᵀ for the matrix V of the row `vectors`."""
        result = vectors.astype(float, order="C")
        pivots = _substitute_forward(self._fronts, self._factor, result)
        return result * pivots @ result.T

    def compute_variances(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the diagonals of Z A⁻¹ Zᵀ and of A⁻¹."""
        diagonal = np.empty(self.matrix.shape[1])
        _invert(self._fronts, self._factor, self._inverse, diagonal)
        rows = _compute_row_variances(self._fronts, self._indptr, self.matrix.data, self._inverse)
        return rows, diagonal


@njit(cache=True, nogil=True)
def _analyze_pattern(indptr: np.ndarray, indices: np.ndarray, size: int) -> tuple:
    row_count = len(indptr) - 1
    # Linked lists of the rows whose last variable is j, and of j's children in the etree.
    first_row, next_row = np.full(size, -1), np.full(row_count, -1)
    first_child, next_child = np.full(size, -1), np.full(size, -1)
    for row in range(row_count):
        j = indices[indptr[row + 1] - 1]
        next_row[row], first_row[j] = first_row[j], row
    # `pool` holds each variable's boundary: the lower variables that its elimination connects.
    pool, pool_starts, sizes = np.full(64 * size, 0), np.full(size, 0), np.full(size, 0)
    marks, parent, pivot_counts = np.full(size, -1), np.full(size, -1), np.full(size, 1)
    is_merged, end = np.full(size, 0), 0
    for j in range(size - 1, -1, -1):
        if end + size > len(pool):
            pool = np.concatenate((pool, pool))
        pool_starts[j], marks[j] = end, j
        row, child = first_row[j], first_child[j]
        while row >= 0 or child >= 0:
            if row >= 0:
                members, row = indices[indptr[row] : indptr[row + 1]], next_row[row]
            else:
                members = pool[pool_starts[child] : pool_starts[child] + sizes[child]]
                child = next_child[child]
            for variable in members:
                if marks[variable] != j:
                    marks[variable], pool[end] = j, variable
                    parent[j] = max(parent[j], variable)
                    end += 1
        sizes[j], child = end - pool_starts[j], first_child[j]
        while child >= 0:
            count, boundary = pivot_counts[child], sizes[child]
            padding = (count + pivot_counts[j] + sizes[j]) ** 2 - (count + boundary) ** 2
            if count * padding <= _TRANSFER_COST * boundary**2:
                is_merged[child] = 1
                pivot_counts[j] += count
            child = next_child[child]
        if parent[j] >= 0:
            next_child[j], first_child[parent[j]] = first_child[parent[j]], j

    front_count = size - is_merged.sum()
    front_of, heads, front = np.full(size, 0), np.full(front_count, 0), front_count
    for j in range(size):
        if is_merged[j]:
            front_of[j] = front_of[parent[j]]
        else:
            front -= 1
            front_of[j], heads[front] = front, j
    starts, value_starts = np.full(front_count + 1, 0), np.full(front_count + 1, 0)
    boundary_sizes, parents = np.full(front_count, 0), np.full(front_count, 0)
    for front in range(front_count):
        j = heads[front]
        width = sizes[j] + pivot_counts[j]
        starts[front + 1] = starts[front] + width
        value_starts[front + 1] = value_starts[front] + width * (width + 1) // 2
        boundary_sizes[front], parents[front] = sizes[j], front_of[max(parent[j], 0)]
    # A counting sort by variable leaves each front's variables in ascending order.
    first_use, next_use = np.full(size, -1), np.full(end, -1)
    front_of_use = np.full(end, 0)
    for front in range(front_count):
        for use in range(
            pool_starts[heads[front]], pool_starts[heads[front]] + sizes[heads[front]]
        ):
            next_use[use], first_use[pool[use]] = first_use[pool[use]], use
            front_of_use[use] = front
    variables, cursors = np.full(starts[-1], 0), starts.copy()
    parent_indices, local_indices = np.full(starts[-1], 0), np.full(front_count, 0)
    for j in range(size):
        variables[cursors[front_of[j]]] = j
        local_indices[front_of[j]] = cursors[front_of[j]] - starts[front_of[j]]
        cursors[front_of[j]] += 1
        use = first_use[j]
        while use >= 0:
            front = front_of_use[use]
            variables[cursors[front]] = j
            local_indices[front] = cursors[front] - starts[front]
            cursors[front] += 1
            use = next_use[use]
        use = first_use[j]
        while use >= 0:
            front = front_of_use[use]
            parent_indices[cursors[front] - 1] = local_indices[parents[front]]
            use = next_use[use]
    row_value_starts, entry_indices = np.full(row_count, 0), np.full(len(indices), 0)
    for row in range(row_count):
        front, index = front_of[indices[indptr[row + 1] - 1]], 0
        row_value_starts[row] = value_starts[front]
        for entry in range(indptr[row], indptr[row + 1]):
            while variables[starts[front] + index] != indices[entry]:
                index += 1
            entry_indices[entry] = index
    return (
        starts,
        variables,
        boundary_sizes,
        parents,
        value_starts,
        parent_indices,
        row_value_starts,
        entry_indices,
    )


@njit(cache=True)
def _get_row_offset(index: int | np.int64) -> np.uint64:
    """Return the offset of row `index` in a packed lower triangle."""
    return uint64(index * (index + 1) // 2)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _factorize(
    fronts: _Fronts, indptr: np.ndarray, data: np.ndarray, weights: np.ndarray, values: np.ndarray
) -> None:
    """Store in each pivot's row of `values` its multipliers, and its pivot on the diagonal."""
    values[:] = 0
    local, parent_indices = fronts.entry_indices, fronts.parent_indices
    for row in range(len(weights)):
        for a in range(uint64(indptr[row]), uint64(indptr[row + 1])):
            target = fronts.row_value_starts[row] + _get_row_offset(np.int64(local[a]))
            scale = weights[row] * data[a]
            for b in range(uint64(indptr[row]), a + uint64(1)):
                values[target + local[b]] += scale * data[b]
    pivot_row = np.empty(len(fronts.variables))
    for front in range(len(fronts.parents)):
        start, base = fronts.starts[front], fronts.value_starts[front]
        boundary = np.int64(fronts.boundary_sizes[front])
        for pivot in range(np.int64(fronts.starts[front + 1] - start) - 1, boundary - 1, -1):
            source = base + _get_row_offset(pivot)
            reciprocal = 1 / values[source + uint64(pivot)]
            for i in range(uint64(pivot)):
                pivot_row[i] = values[source + i]
                values[source + i] *= reciprocal
            for k in range(pivot):
                target, scale = base + _get_row_offset(k), pivot_row[uint64(k)] * reciprocal
                if scale != 0:
                    for i in range(uint64(k + 1)):
                        values[target + i] -= scale * pivot_row[i]
        parent_base = fronts.value_starts[fronts.parents[front]]
        for k in range(boundary):
            source = base + _get_row_offset(k)
            target = parent_base + _get_row_offset(np.int64(parent_indices[start + uint64(k)]))
            for i in range(uint64(k + 1)):
                values[target + parent_indices[start + i]] += values[source + i]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _substitute_forward(fronts: _Fronts, values: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Replace each row v of `vectors` with D⁻¹L⁻¹v, where A = LDLᵀ. Return the diagonal of D."""
    variables, pivots = fronts.variables, np.empty(vectors.shape[1])
    for front in range(len(fronts.parents)):
        start, boundary = fronts.starts[front], np.int64(fronts.boundary_sizes[front])
        for pivot in range(np.int64(fronts.starts[front + 1] - start) - 1, boundary - 1, -1):
            source = fronts.value_starts[front] + _get_row_offset(pivot)
            variable = variables[start + uint64(pivot)]
            pivots[variable] = values[source + uint64(pivot)]
            for row in range(uint64(len(vectors))):
                scale = vectors[row, variable]
                if scale != 0:
                    for i in range(uint64(pivot)):
                        vectors[row, variables[start + i]] -= scale * values[source + i]
                    vectors[row, variable] = scale / pivots[variable]
    return pivots


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _substitute_backward(fronts: _Fronts, values: np.ndarray, vector: np.ndarray) -> np.ndarray:
    variables = fronts.variables
    for front in range(len(fronts.parents) - 1, -1, -1):
        start, boundary = fronts.starts[front], np.int64(fronts.boundary_sizes[front])
        for pivot in range(boundary, np.int64(fronts.starts[front + 1] - start)):
            source, total = fronts.value_starts[front] + _get_row_offset(pivot), 0.0
            for i in range(uint64(pivot)):
                total += values[source + i] * vector[variables[start + i]]
            vector[variables[start + uint64(pivot)]] -= total
    return vector


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _invert(fronts: _Fronts, values: np.ndarray, inverse: np.ndarray, diagonal: np.ndarray) -> None:
    """Fill `inverse` with the entries of A⁻¹ in each front, by Takahashi's recurrence."""
    parent_indices, product = fronts.parent_indices, np.empty(len(diagonal))
    for front in range(len(fronts.parents) - 1, -1, -1):
        start, base = fronts.starts[front], fronts.value_starts[front]
        boundary = np.int64(fronts.boundary_sizes[front])
        parent_base = fronts.value_starts[fronts.parents[front]]
        for k in range(boundary):
            target = base + _get_row_offset(k)
            source = parent_base + _get_row_offset(np.int64(parent_indices[start + uint64(k)]))
            for i in range(uint64(k + 1)):
                inverse[target + i] = inverse[source + parent_indices[start + i]]
        for pivot in range(boundary, np.int64(fronts.starts[front + 1] - start)):
            target = base + _get_row_offset(pivot)
            for k in range(pivot):
                source, scale = base + _get_row_offset(k), values[target + uint64(k)]
                total = scale * inverse[source + uint64(k)]
                for i in range(uint64(k)):
                    total += inverse[source + i] * values[target + i]
                    product[i] += inverse[source + i] * scale
                product[uint64(k)] = total
            total = 1 / values[target + uint64(pivot)]
            for i in range(uint64(pivot)):
                inverse[target + i] = -product[i]
                total += product[i] * values[target + i]
            inverse[target + uint64(pivot)] = total
            diagonal[fronts.variables[start + uint64(pivot)]] = total


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _compute_row_variances(
    fronts: _Fronts, indptr: np.ndarray, data: np.ndarray, inverse: np.ndarray
) -> np.ndarray:
    variances, local = np.empty(len(indptr) - 1), fronts.entry_indices
    for row in range(len(variances)):
        variance = 0.0
        for a in range(uint64(indptr[row]), uint64(indptr[row + 1])):
            source = fronts.row_value_starts[row] + _get_row_offset(np.int64(local[a]))
            total = 0.5 * data[a] * inverse[source + local[a]]
            for b in range(uint64(indptr[row]), a):
                total += data[b] * inverse[source + local[b]]
            variance += 2 * data[a] * total
        variances[row] = variance
    return variances
