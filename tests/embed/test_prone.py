"""ProNE, compared with a dense SciPy reference, and on degenerate input."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from scipy import linalg, sparse
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_info

import colexis
from colexis.embed import ProNE, prone
from colexis.embed.prone_solver import factorization, panels
from colexis.errors import InputError


def symmetrize(half):
    return sparse.csr_array(half + half.T)


def make_random_graph(nodes, density):
    return symmetrize(sparse.random_array((nodes, nodes), density=density, rng=0))


def make_community_graph(count, size):
    """Dense groups of consecutive nodes with a few edges between them, weighted from 1 to 3."""
    generator = np.random.default_rng(0)
    group = np.repeat(np.arange(count), size)
    probability = np.where(group[:, None] == group, 0.6, 0.005)
    edges = np.triu(generator.random(probability.shape) < probability, 1)
    return symmetrize(edges * generator.integers(1, 4, probability.shape).astype(float))


def make_star_graph(leaves):
    half = np.zeros((leaves + 1, leaves + 1))
    half[0, 1:] = 1
    return symmetrize(half)


def compute_unit_svd(matrix, dimensions):
    u, sigma, _ = linalg.svd(matrix, full_matrices=False)
    rows = u[:, :dimensions] * np.sqrt(sigma[:dimensions])
    norms = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(matrix.any(axis=1, keepdims=True), norms, np.inf)


def compute_dense_prone(graph, dimensions, exponent=0.75, mu=0.2, theta=0.5):
    """The method with exact SVDs, and the matrix exponential that its series approximates."""
    weights = graph.toarray().astype(float)
    identity, edges = np.eye(len(weights)), weights > 0
    degrees = weights.sum(axis=1, keepdims=True)
    steps = weights / np.where(degrees > 0, degrees, 1)
    noise = steps.sum(axis=0) ** exponent
    proximity = np.zeros_like(weights)
    proximity[edges] = np.log(steps[edges]) - np.log((weights * noise / noise.sum())[edges])
    features = compute_unit_svd(proximity, dimensions)
    shifted = (1 - mu) * identity - (weights + identity) / (degrees + 1)
    band = linalg.expm(-theta * (shifted @ shifted / 2 - identity))
    return compute_unit_svd((weights + identity) @ (features - band @ features), dimensions)


def compute_cosines(vectors):
    return vectors @ vectors.T


def test_vectors_match_the_dense_reference_up_to_sign():
    graph = make_community_graph(8, 40)
    actual, expected = prone(graph, 8), compute_dense_prone(graph, 8)
    np.testing.assert_allclose(
        actual * np.sign((actual * expected).sum(axis=0)), expected, atol=0.03
    )
    np.testing.assert_allclose(compute_cosines(actual), compute_cosines(expected), atol=0.002)


EDGE_CASE_GRAPHS = {
    "one pair": make_star_graph(1),
    "a path": symmetrize(np.eye(6, k=1)),
    "a star": make_star_graph(500),
    "a clique": sparse.csr_array(1 - np.eye(80)),
    "components": sparse.block_diag(
        [make_star_graph(1), make_star_graph(40), make_star_graph(1), make_community_graph(2, 20)]
    ),
    "isolated nodes": sparse.block_diag([np.zeros((2, 2)), make_star_graph(3), np.zeros((1, 1))]),
    "self-loops": sparse.csr_array(make_star_graph(5) + 2 * sparse.eye_array(6)),
    "only self-loops": sparse.eye_array(4),
    "directed": sparse.random_array((60, 60), density=0.1, rng=0),
    "huge weights": make_random_graph(50, 0.2) * 1e18,
    "tiny weights": make_random_graph(50, 0.2) * 1e-30,
    "as many nodes as columns": make_random_graph(320, 0.02),
}


@pytest.mark.parametrize("name", EDGE_CASE_GRAPHS)
def test_edge_case_graphs_match_dense_reference(name):
    graph = EDGE_CASE_GRAPHS[name]
    vectors = prone(graph)
    assert vectors.shape == (graph.shape[0], 300)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(
        compute_cosines(vectors), compute_cosines(compute_dense_prone(graph, 300)), atol=0.015
    )


@pytest.mark.parametrize("nodes", [0, 1, 5])
def test_a_graph_without_edges_gives_zeros(nodes):
    assert prone(sparse.csr_array((nodes, nodes)), 3).tolist() == [[0, 0, 0]] * nodes


def test_small_components_below_the_rank_cutoff_stay_separated():
    triangle = 1 - np.eye(3)
    graph = sparse.block_diag([make_community_graph(80, 30), triangle, triangle])
    vectors = prone(graph, 64)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[-1] @ vectors[-2] > 0.9
    assert abs(vectors[-1] @ vectors[-4]) < 0.6


def test_node_is_closer_to_the_community_with_heavier_edges():
    weights = linalg.block_diag(1 - np.eye(10), 1 - np.eye(10), 0)
    weights[20, [0, 10]] = weights[[0, 10], 20] = 5, 0.2
    vectors = prone(sparse.csr_array(weights), 2)
    assert vectors[20] @ vectors[1] > vectors[20] @ vectors[11] + 0.5


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32])
def test_every_layout_and_type_gives_the_same_vectors(layout, dtype):
    graph = make_community_graph(2, 10).sign()
    converted = sparse.csr_matrix(graph, dtype=dtype).asformat(layout)
    np.testing.assert_array_equal(prone(converted, 4), prone(graph, 4))


def test_noncanonical_matrix_is_summed_and_not_mutated():
    data, indices = [1, 200, 200, 0, 200, 200, 1], [2, 1, 1, 2, 0, 0, 0]
    noncanonical = sparse.csr_array((np.array(data, np.uint8), indices, [0, 3, 6, 7]))
    canonical = sparse.csr_array([[0, 400, 1], [400, 0, 0], [1, 0, 0]])
    np.testing.assert_array_equal(prone(noncanonical, 3), prone(canonical, 3))
    assert (noncanonical.data.tolist(), noncanonical.indices.tolist()) == (data, indices)


def test_seed_determines_result():
    graph = make_random_graph(500, 0.01)
    np.testing.assert_array_equal(prone(graph, 16, seed=1), prone(graph, 16, seed=1))
    assert not np.allclose(prone(graph, 16, seed=1), prone(graph, 16, seed=2), atol=0.01)


def test_concurrent_calls_agree_and_restore_blas_thread_limit():
    graph, before = make_random_graph(5000, 0.005), threadpool_info()
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: prone(graph, 16).tobytes(), range(3)))
    assert results == [prone(graph, 16).tobytes()] * 3
    assert threadpool_info() == before


def embed_in_subprocess(directory: Path, **environment: str) -> str:
    """Embed graph.npz into vectors.npy, and return the kernel's compilation count."""
    script = """
import numpy, scipy.sparse
from colexis.embed import prone
from colexis.embed.prone_solver import kernel
numpy.save("vectors.npy", prone(scipy.sparse.load_npz("graph.npz"), 70))
print(sum(kernel.multiply_rows.stats.cache_misses.values()), end="")
"""
    return subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=directory,
        env=os.environ | environment,
        encoding="utf-8",
    )


def test_kernel_is_cached_and_result_is_independent_of_thread_count(tmp_path):
    graph = make_random_graph(5000, 0.005)
    sparse.save_npz(tmp_path / "graph.npz", graph)
    for threads, compilations in [("1", "1"), ("5", "0")]:
        settings = {"NUMBA_NUM_THREADS": threads, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        assert embed_in_subprocess(tmp_path, **settings) == compilations
        np.testing.assert_array_equal(np.load(tmp_path / "vectors.npy"), prone(graph, 70))


def test_read_only_package_caches_kernel_in_user_directory(tmp_path):
    package = tmp_path / "colexis"
    ignored = shutil.ignore_patterns("__pycache__", "*.parquet")
    shutil.copytree(Path(colexis.__file__).parent, package, ignore=ignored)
    # Directory permissions do not apply to root, but a file at the cache path blocks any user.
    (package / "embed/prone_solver/__pycache__").touch()
    sparse.save_npz(tmp_path / "graph.npz", make_star_graph(3))
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home")}
    compilations = [embed_in_subprocess(tmp_path, NUMBA_CACHE_DIR="", **home) for _ in range(2)]
    assert compilations == ["1", "0"]
    assert list((tmp_path / "home").rglob("kernel.multiply_rows*.nbc"))


def test_kernel_runs_without_writable_cache_directory(tmp_path):
    sparse.save_npz(tmp_path / "graph.npz", make_star_graph(3))
    compilations = embed_in_subprocess(
        tmp_path,
        NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator",
        NUMBA_CACHE_DIR=str(tmp_path / "graph.npz" / "not a directory"),
    )
    assert compilations == "1"
    np.testing.assert_array_equal(np.load(tmp_path / "vectors.npy"), prone(make_star_graph(3), 70))


@pytest.mark.parametrize(
    ("adjacency", "message"),
    [
        (np.eye(2), "must be a SciPy sparse matrix, not ndarray"),
        (sparse.csr_array((2, 3)), r"must be square, but its shape is \(2, 3\)"),
        (sparse.coo_array([1, 2]), "must be square"),
        (sparse.csr_array([[0, 1], [-2, 0]]), "-2.0 at row 1, column 0"),
        (sparse.csr_array([[0, 0], [0, np.nan]]), "nan at row 1, column 1"),
        (sparse.csr_array([[0, np.inf], [1, 0]]), "inf at row 0, column 1"),
        (sparse.csr_array([[1e300]]), r"from 0 to 1e\+20"),
        (sparse.csr_array([[1j]]), "complex"),
    ],
)
def test_invalid_matrix_error_names_the_cause(adjacency, message):
    with pytest.raises(InputError, match=message):
        prone(adjacency)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_components": 0}, "dimensions must be an integer from 1 to 4096, not 0"),
        ({"n_components": 10**6}, "dimensions"),
        ({"n_components": 2.5}, "dimensions"),
        ({"random_state": -1}, "seed must be an integer of 0 or more"),
        ({"n_iter": 0}, "power iterations"),
        ({"exponent": 2}, "exponent"),
        ({"mu": np.nan}, "mu"),
        ({"theta": 0}, "theta"),
    ],
)
def test_invalid_setting_error_names_the_setting(settings, message):
    with pytest.raises(InputError, match=message):
        ProNE(**settings).fit(make_star_graph(3))


@pytest.mark.parametrize(
    "settings", [{"exponent": 0}, {"mu": 1}, {"theta": 0.01}, {"theta": 4, "mu": 0}]
)
def test_estimator_settings_match_dense_reference(settings):
    graph = make_random_graph(60, 0.05)
    vectors = ProNE(60, **settings).fit_transform(graph)
    expected = compute_dense_prone(graph, 60, **settings)
    np.testing.assert_allclose(compute_cosines(vectors), compute_cosines(expected), atol=0.02)


def test_more_iterations_converge_on_a_flat_spectrum():
    graph = make_random_graph(400, 0.05)
    expected = compute_cosines(compute_dense_prone(graph, 32))
    few, many = (compute_cosines(ProNE(32, n_iter=count).fit_transform(graph)) for count in (3, 40))
    assert abs(many - expected).max() < 0.01 < abs(few - expected).max()


@pytest.mark.parametrize(("weight", "orthonormalisations"), [(1, 3), (1e-15, 5)])
def test_orthonormalization_is_skipped_only_when_well_conditioned(
    monkeypatch, weight, orthonormalisations
):
    # The lighter the edges of the clique, the further its singular value is above the rest.
    graph = sparse.block_diag([make_random_graph(300, 0.01), weight * (1 - np.eye(30))])
    with patch.object(panels, "orthonormalize", wraps=panels.orthonormalize) as spy:
        actual = prone(graph, 32)
    assert spy.call_count == orthonormalisations
    monkeypatch.setattr(factorization, "MAX_CONDITION_NUMBER", 0)
    np.testing.assert_allclose(
        compute_cosines(actual), compute_cosines(prone(graph, 32)), atol=1e-3
    )


def test_estimator_defaults_match_function_defaults():
    graph = make_random_graph(400, 0.02)
    np.testing.assert_array_equal(ProNE().fit(graph).embedding_, prone(graph))


def test_a_cloned_estimator_recovers_planted_communities():
    vectors = clone(ProNE(5)).fit_transform(make_community_graph(5, 30))
    labels = KMeans(5, random_state=0).fit_predict(vectors)
    assert adjusted_rand_score(np.repeat(range(5), 30), labels) == 1
