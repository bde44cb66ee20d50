"""ProNE's kernel and panel algebra, compared with NumPy and SciPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, sparse, special

from colexis.embed.prone_solver import panels
from colexis.embed.prone_solver.factorization import fit_filter_polynomial
from colexis.embed.prone_solver.threads import create_thread_pool


def to_panels(array):
    return np.array(np.hsplit(array, array.shape[1] // panels.PANEL_WIDTH), np.float32)


def make_matrix_with_spectrum(values, rows=5000):
    generator = np.random.default_rng(0)
    left = linalg.orth(generator.normal(size=(rows, len(values))))
    right = linalg.orth(generator.normal(size=(128, len(values))))
    return left, (left * values) @ right.T


@settings(deadline=None, derandomize=True, max_examples=30)
@given(st.integers(1, 900), st.floats(0, 0.5), st.sampled_from([0, -1.5]))
def test_product_matches_scipy(nodes, density, scale):
    matrix = sparse.random_array((nodes, nodes), density=density, format="csr", rng=nodes)
    with create_thread_pool() as pool:
        panel, addend, out = panels.create_random_panels(pool, nodes, 128, seed=0)[:3]
        panels.SparseOperator(pool, matrix).multiply(panel, out, scale, addend)
    np.testing.assert_allclose(out, matrix @ panel + scale * addend, atol=1e-4)


def test_row_larger_than_one_task_is_summed_completely():
    nodes = 2 * panels.ENTRIES_PER_TASK
    hub = sparse.csr_array((np.ones(nodes), (np.full(nodes, 7), np.arange(nodes))), (nodes, nodes))
    panel, out = np.ones((2, nodes, panels.PANEL_WIDTH), np.float32)
    with create_thread_pool() as pool:
        panels.SparseOperator(pool, hub).multiply(panel, out)
    assert out[7].tolist() == [nodes] * panels.PANEL_WIDTH
    assert np.count_nonzero(out) == panels.PANEL_WIDTH


def test_orthonormalising_recovers_the_left_singular_vectors_in_order():
    left, array = make_matrix_with_spectrum(np.linspace(20, 1, 128))
    matrix = to_panels(array)
    with create_thread_pool() as pool:
        panels.orthonormalize(pool, matrix)
    np.testing.assert_allclose(abs(left.T @ np.hstack(matrix)), np.eye(128), atol=1e-3)


def test_orthonormalizing_rank_deficient_matrix_does_not_amplify_noise():
    matrix = to_panels(make_matrix_with_spectrum([100, 10, 1])[1])
    with create_thread_pool() as pool:
        panels.orthonormalize(pool, matrix)
    norms = np.linalg.norm(np.hstack(matrix), axis=0)
    np.testing.assert_allclose(norms, [1] * 3 + [0] * 125, atol=0.01)


def test_unit_rows_match_an_exact_svd_even_where_rows_are_tiny():
    _, array = make_matrix_with_spectrum(np.linspace(20, 1, 128))
    array[0] = array[1] * 1e-25
    u, sigma, _ = linalg.svd(array[1:], full_matrices=False)
    expected = u[:, :70] * np.sqrt(sigma[:70])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    matrix = to_panels(array)
    with create_thread_pool() as pool:
        panels.reduce_to_unit_rows(pool, matrix, 70)
        vectors = panels.to_array(pool, matrix, 70)
    np.testing.assert_allclose(abs(vectors), abs(np.vstack([expected[0], expected])), atol=1e-3)


@pytest.mark.parametrize(("mu", "theta"), [(0.2, 0.5), (0, 4), (1, 0.01), (2, 1)])
def test_filter_polynomial_matches_bessel_series(mu, theta):
    walk = np.linspace(-1, 1, 50)
    terms = [2 * (-1) ** order * special.iv(order, theta) for order in range(20)]
    terms[0] /= 2
    response = 1 - np.polynomial.chebyshev.chebval((1 - walk - mu) ** 2 / 2 - 1, terms)
    polynomial = fit_filter_polynomial(mu, theta)
    assert abs(np.polyval(polynomial, walk) - response).max() < 0.005 * abs(response).max()
