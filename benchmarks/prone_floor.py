"""A lower bound on the time of ProNE's arithmetic on this machine.

It assumes peak rates: gathers from a panel that fits in one core's cache, and square matrix
products. Setup, copying and normalization are not counted.
"""

import timeit
from collections.abc import Callable, Iterator
from unittest.mock import patch

import numpy as np
from scipy import sparse

from benchmarks.harness import Result
from colexis.embed.prone_solver import factorization, panels, threads


def estimate_lower_bounds(
    graph: sparse.csr_array, dimensions: int, measured_seconds: float
) -> Iterator[Result]:
    """Yield the floor of the sparse products, of the dense algebra, and of both."""
    gathered_bytes, flops = count_operations(graph, dimensions)
    bandwidth, speed = _measure_gather_rate(), _measure_flop_rate()
    note = f"{gathered_bytes / 1e9:.1f} GB gathered at {bandwidth / 1e9:.0f} GB/s"
    yield Result("Floor of the sparse products", gathered_bytes / bandwidth, note=note)
    note = f"{flops / 1e9:.0f} GFLOP at {speed / 1e9:.0f} GFLOP/s"
    yield Result("Floor of the dense algebra", flops / speed, note=note)
    floor = gathered_bytes / bandwidth + flops / speed
    yield Result(
        "Floor in all", floor, note=f"colexis takes {measured_seconds / floor:.1f}× as long"
    )


def count_operations(graph: sparse.csr_array, dimensions: int) -> tuple[int, int]:
    """Return the bytes that the sparse products gather, and the flops of the dense algebra."""
    settings = factorization.ProNESettings(dimensions, seed=0)
    node_count = graph.shape[0]
    sketch = panels.count_panels(dimensions + factorization.OVERSAMPLING) * panels.PANEL_WIDTH
    features = panels.count_panels(dimensions) * panels.PANEL_WIDTH
    filter_products = len(factorization.fit_filter_polynomial(settings.mu, settings.theta))
    gathered_bytes = (2 * settings.iterations + 1) * graph.nnz * sketch
    gathered_bytes += filter_products * (graph.nnz + node_count) * features
    # How often the columns are orthonormalised depends on the graph's spectrum.
    with patch.object(panels, "orthonormalize", wraps=panels.orthonormalize) as spy:
        factorization.compute_embedding(graph, settings)
    # An SVD of n × k takes n k² flops for its Gram matrix and 2 n k² for its rotation.
    flops = 3 * node_count * ((spy.call_count + 1) * sketch**2 + features**2)
    return 4 * gathered_bytes, flops


def _measure_gather_rate(node_count: int = 2048) -> float:
    with threads.create_thread_pool() as pool:
        operator = panels.SparseOperator(pool, sparse.csr_array(np.ones((node_count, node_count))))
        panel, out = panels.create_random_panels(pool, node_count, panels.NOISE_WIDTH, seed=0)
        return node_count * panel.nbytes / _time_fastest_call(lambda: operator.multiply(panel, out))


def _measure_flop_rate(size: int = 2048) -> float:
    square = np.ones((size, size), np.float32)
    return 2 * size**3 / _time_fastest_call(lambda: square @ square)


def _time_fastest_call(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=10))
