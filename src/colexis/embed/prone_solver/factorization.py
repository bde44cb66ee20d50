"""ProNE (Zhang et al. 2019): factorise a proximity matrix, then smooth it over the graph."""

from concurrent.futures import Executor
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.polynomial import Chebyshev, chebyshev
from numpy.typing import NDArray
from scipy import sparse

from colexis import progress
from colexis.embed.prone_solver import panels
from colexis.embed.prone_solver.kernel import FloatArray
from colexis.embed.prone_solver.threads import create_thread_pool
from colexis.errors import InputError

type Adjacency = sparse.sparray | sparse.spmatrix

# Each step decomposes a dense matrix of dimensions × dimensions, in cubic time.
MAX_DIMENSIONS = 4096
# A sharper filter needs a polynomial too long to evaluate in float32.
MAX_THETA = 4
# The smallest rows of a graph with larger weights would underflow float32.
MAX_WEIGHT = 1e20
OVERSAMPLING = 10
# Below this condition number, the columns stay linearly independent in float32 for two power
# iterations.
MAX_CONDITION_NUMBER = 1000
# The maximum error of the filter polynomial, relative to the filter's largest value.
FILTER_TOLERANCE = 0.005


@dataclass(frozen=True)
class ProNESettings:
    """Validated ProNE parameters. The defaults are those of nodevectors."""

    dimensions: int
    seed: int | None
    iterations: int = 5
    exponent: float = 0.75
    mu: float = 0.2
    theta: float = 0.5

    def __post_init__(self) -> None:
        _validate_range("number of dimensions", self.dimensions, Integral, 1, MAX_DIMENSIONS)
        _validate_range("number of power iterations", self.iterations, Integral, 1, np.inf)
        _validate_range("exponent", self.exponent, Real, 0, 1)
        _validate_range("mu", self.mu, Real, 0, 2)
        _validate_range("theta", self.theta, Real, 0.01, MAX_THETA)
        if self.seed is not None:
            _validate_range("seed", self.seed, Integral, 0, np.inf)


def prone(adjacency: Adjacency, dimensions: int = 300, seed: int | None = 0) -> FloatArray:
    """Return a float32 unit vector for each node of a weighted graph.

    `adjacency` is a square SciPy sparse matrix, symmetric if the graph is undirected. A node
    without edges gets zeros. The result depends on `seed`, but not on the thread count.

    >>> prone(sparse.csr_array([[0, 1, 0], [1, 0, 2], [0, 2, 0]]), dimensions=8).shape
    (3, 8)
    """
    return compute_embedding(adjacency, ProNESettings(dimensions, seed))


def compute_embedding(adjacency: Adjacency, settings: ProNESettings) -> FloatArray:
    graph = _validate_adjacency(adjacency)
    node_count, dimensions = graph.shape[0], settings.dimensions
    if graph.nnz == 0:
        return np.zeros((node_count, dimensions), np.float32)
    with (
        progress.track_task("Embedding the graph", settings.iterations + 2) as advance,
        create_thread_pool() as pool,
    ):
        column_count = dimensions + OVERSAMPLING
        matrix = panels.create_random_panels(pool, node_count, column_count, settings.seed)
        proximity = _build_proximity_matrix(graph, settings.exponent)
        _factorize(pool, proximity, matrix, settings.iterations, advance)
        del proximity
        panels.reduce_to_unit_rows(pool, matrix, dimensions)
        advance(1)
        features = matrix[: panels.count_panels(dimensions)]
        _propagate(pool, graph, features, fit_filter_polynomial(settings.mu, settings.theta))
        panels.reduce_to_unit_rows(pool, features, dimensions)
        advance(1)
        return panels.to_array(pool, features, dimensions)


def fit_filter_polynomial(mu: float, theta: float) -> NDArray[np.float64]:
    """Return ProNE's band-pass filter as a polynomial in the random walk, highest power first.

    The paper expands the filter in the squared Laplacian, at two sparse products a term. Fitted
    directly to the walk's eigenvalues, which lie in [-1, 1], it needs four products, not eighteen.
    """

    def compute_response(walk: NDArray[np.float64]) -> NDArray[np.float64]:
        return 1 - np.exp(-theta * ((1 - walk - mu) ** 2 / 2 - 1))

    series = np.asarray(Chebyshev.interpolate(compute_response, 32).coef, np.float64)
    tolerance = FILTER_TOLERANCE * abs(compute_response(np.linspace(-1, 1, 101))).max()
    truncation_error = np.cumsum(abs(series[::-1]))[::-1]
    return chebyshev.cheb2poly(series[truncation_error > tolerance])[::-1].astype(np.float64)


def _build_proximity_matrix(graph: sparse.csr_array, exponent: float) -> sparse.csr_array:
    """Return each edge's log ratio of transition to negative sampling probability."""
    tiny = np.finfo(float).tiny
    degrees = np.maximum(graph.sum(axis=1), tiny)
    popularity = ((1 / degrees) @ graph) ** exponent
    noise = np.maximum(popularity / popularity.sum(), tiny)
    # log(weight / degree) - log(weight × noise): the edge's own weight cancels.
    values = np.repeat(-np.log(degrees).astype(np.float32), np.diff(graph.indptr))
    values -= np.log(noise).astype(np.float32)[graph.indices]
    return sparse.csr_array((values, graph.indices, graph.indptr), graph.shape)


def _factorize(
    pool: Executor,
    proximity: sparse.csr_array,
    matrix: FloatArray,
    iterations: int,
    advance: progress.Advance,
) -> None:
    """Overwrite the random `matrix` with one that has the leading U and Σ of `proximity`."""
    forward = panels.SparseOperator(pool, proximity)
    backward = panels.SparseOperator(pool, proximity.T.tocsr())
    (buffer,) = panels.allocate_panels(1, proximity.shape[0])
    sigma = None
    for remaining in reversed(range(iterations)):
        for panel in matrix:
            forward.multiply(panel, out=buffer)
            backward.multiply(buffer, out=panel)
        if remaining and sigma is not None and sigma[0] < MAX_CONDITION_NUMBER * sigma[-1]:
            # The columns were nearly singular vectors and have mostly been scaled. Rescaling spans
            # the same space as orthonormalizing, which costs more than both products.
            panels.divide_columns(pool, matrix, sigma)
            sigma = None
        else:
            sigma = panels.orthonormalize(pool, matrix)
        advance(1)
    for panel in matrix:
        forward.multiply(panel, out=buffer)
        panel[:] = buffer


def _propagate(
    pool: Executor, graph: sparse.csr_array, features: FloatArray, polynomial: NDArray[np.float64]
) -> None:
    """Replace the features by (A + I) @ polynomial(walk) @ features, up to a constant factor."""
    with_loops = graph.astype(np.float32) + sparse.eye_array(graph.shape[0], dtype=np.float32)
    degrees = with_loops.sum(axis=1)
    # Scaled so that the squares in the Gram matrix cannot overflow float32.
    aggregation = panels.SparseOperator(pool, with_loops * (1 / degrees.max()))
    with_loops.data /= np.repeat(degrees, np.diff(with_loops.indptr))
    walk = panels.SparseOperator(pool, with_loops)
    buffers = panels.allocate_panels(2, graph.shape[0])
    for panel in features:
        total = panel
        # Horner's rule, on the polynomial divided by its first coefficient.
        for step, coefficient in enumerate(polynomial[1:] / polynomial[0]):
            walk.multiply(total, out=buffers[step % 2], scale=coefficient, addend=panel)
            total = buffers[step % 2]
        aggregation.multiply(total, out=panel)


def _validate_adjacency(adjacency: Adjacency) -> sparse.csr_array:
    """Return a float64 copy of `adjacency`, with duplicates summed and stored zeros removed."""
    if not sparse.issparse(adjacency):
        raise InputError(
            f"The adjacency matrix must be a SciPy sparse matrix, not {type(adjacency).__name__}. "
            "Convert it with scipy.sparse.csr_array or networkx.to_scipy_sparse_array."
        )
    if adjacency.ndim != 2 or adjacency.shape[0] != adjacency.shape[1]:
        raise InputError(
            f"The adjacency matrix must be square, but its shape is {adjacency.shape}. "
            "It needs one row and one column for each node."
        )
    if adjacency.dtype.kind == "c":
        raise InputError("The adjacency matrix has complex entries. Weights must be real.")
    entries = adjacency.tocoo()
    # Convert first: summing duplicate entries could overflow a small integer type.
    graph = sparse.csr_array((entries.data.astype(np.float64), entries.coords), entries.shape)
    graph.eliminate_zeros()
    invalid = np.flatnonzero(~((graph.data > 0) & (graph.data <= MAX_WEIGHT)))
    if invalid.size:
        row = np.searchsorted(graph.indptr, invalid[0], side="right") - 1
        raise InputError(
            f"The adjacency matrix has {graph.data[invalid[0]]} at row {row}, column "
            f"{graph.indices[invalid[0]]}. Weights must be numbers from 0 to {MAX_WEIGHT:g}."
        )
    return graph


def _validate_range(name: str, value: float, expected_type: type, low: float, high: float) -> None:
    if not (isinstance(value, expected_type) and low <= value <= high):
        type_name = "an integer" if expected_type is Integral else "a number"
        bounds = f"of {low} or more" if high == np.inf else f"from {low} to {high}"
        raise InputError(f"ProNE's {name} must be {type_name} {bounds}, not {value!r}.")
