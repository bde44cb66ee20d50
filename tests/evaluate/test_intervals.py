import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from colexis.evaluate.intervals import compute_spearman, estimate_difference, estimate_spearman


@pytest.fixture
def ratings():
    human, noise = np.random.default_rng(0).standard_normal((2, 300))
    return pd.DataFrame({"id": range(300), "score": human}), human + noise, human + noise / 2


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=3))
def test_spearman_averages_ties_as_scipy_does(pairs):
    human, predicted = zip(*pairs, strict=True)
    assume(len(set(human)) > 1 and len(set(predicted)) > 1)
    expected = stats.spearmanr(human, predicted).statistic
    assert compute_spearman([*human, 9], [*predicted, np.nan]) == pytest.approx(expected)


def test_too_few_pairs_or_equal_scores_have_no_correlation():
    assert np.isnan(
        [compute_spearman([1, 2], [1, 2]), compute_spearman([1, 2, 3], [1, 1, 1])]
    ).all()


def test_interval_matches_scipy_bootstrap(ratings):
    table, predicted, _ = ratings
    expected = stats.bootstrap(
        (table["score"], predicted),
        lambda a, b: stats.spearmanr(a, b).statistic,
        paired=True,
        n_resamples=1000,
        method="percentile",
        rng=1,
    ).confidence_interval
    assert estimate_spearman([table], [predicted])[1:] == pytest.approx(tuple(expected), abs=0.015)


def test_languages_that_share_items_do_not_narrow_the_interval(ratings):
    table, predicted, _ = ratings
    assert estimate_spearman([table] * 3, [predicted] * 3) == pytest.approx(
        estimate_spearman([table], [predicted])
    )


def test_a_difference_is_tested_on_the_pairs_that_both_methods_score(ratings):
    table, worse, better = ratings
    gain = estimate_difference([table], [better], [worse])
    assert 0 < gain.low < gain.value < gain.high and gain.p_value < 0.01
    partial = np.where(table["id"] < 100, np.nan, better)
    assert estimate_difference([table], [better], [partial]) == (0, 0, 0, 1)
