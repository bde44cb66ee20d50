import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import binomtest, false_discovery_control, hypergeom
from sklearn.metrics import adjusted_rand_score

from colexis.stats.fdr import compute_q_values
from colexis.stats.hypergeometric import compute_hypergeometric_tails
from colexis.stats.intersection_kernel import count_shared_units
from colexis.stats.intervals import compute_newcombe_interval, compute_wilson_interval
from colexis.stats.rand_index import compute_adjusted_rand_index


@pytest.mark.parametrize(("successes", "size"), [(0, 7), (3, 10), (56, 70), (9, 9)])
def test_wilson_interval_matches_scipy(successes, size):
    expected = binomtest(successes, size).proportion_ci(method="wilson")
    actual = compute_wilson_interval(np.array(successes / size), np.array(size))
    assert actual == pytest.approx(tuple(expected))


def test_newcombe_interval_combines_two_wilson_intervals():
    first, second = (binomtest(*x).proportion_ci(method="wilson") for x in ((56, 70), (48, 80)))
    low = 0.2 - np.hypot(0.8 - first.low, second.high - 0.6)
    high = 0.2 + np.hypot(first.high - 0.8, 0.6 - second.low)
    assert compute_newcombe_interval(*np.array([0.8, 70, 0.6, 80])) == pytest.approx((low, high))


@pytest.mark.parametrize(
    ("p_values", "test_count", "expected"),
    [
        ([0.04, 0.01, 0.03], None, [0.04, 0.03, 0.04]),
        ([0.04, 0.01, 0.03], 6, [0.08, 0.06, 0.08]),
        ([0.6], 2, [1]),
        ([0.6], None, [0.6]),
        ([], None, []),
    ],
)
def test_q_values_count_omitted_tests_as_p_one(p_values, test_count, expected):
    assert compute_q_values(np.array(p_values), test_count) == pytest.approx(expected)


@settings(max_examples=40, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30), st.integers(0, 5))
def test_q_values_match_scipy(p_values, omitted_count):
    expected = false_discovery_control(p_values + [1.0] * omitted_count)[: len(p_values)]
    actual = compute_q_values(np.array(p_values), len(p_values) + omitted_count)
    assert actual == pytest.approx(expected)


@settings(max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=12))
def test_adjusted_rand_index_matches_scikit_learn(labels):
    first, second = np.array(labels).T
    expected = adjusted_rand_score(first, second)
    assert compute_adjusted_rand_index(first, second) == pytest.approx(expected)


def test_hypergeometric_tails_match_scipy():
    rng = np.random.default_rng(0)
    total = rng.integers(1, 3000, (20, 10))
    draws, successes = rng.integers(0, total + 1), rng.integers(0, total + 1)
    observed = rng.hypergeometric(successes, total - successes, draws)
    expected = hypergeom.sf(observed - 1, total, successes, draws)
    actual = compute_hypergeometric_tails(total, draws, successes, observed)
    np.testing.assert_allclose(actual, expected, rtol=1e-8)


def test_shared_units_match_dense_arrays():
    rng = np.random.default_rng(0)
    is_present = rng.random((12, 200)) < rng.random((12, 1))
    first, second = rng.integers(12, size=(2, 50))
    units, groups = rng.integers(60, size=200), np.arange(60) % 7
    has_unit = (is_present[first] & is_present[second]) @ np.eye(60, dtype=bool)[units]
    actual = count_shared_units(csr_array(is_present), first, second, units, groups).toarray()
    np.testing.assert_array_equal(actual, has_unit @ np.eye(7)[groups])
