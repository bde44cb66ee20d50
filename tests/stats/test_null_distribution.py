from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colexis.stats.null_distribution import convolve_stratum


@settings(max_examples=150, deadline=None)
@given(st.lists(st.integers(0, 6), min_size=1, max_size=9), st.data())
def test_null_distribution_matches_subset_enumeration(scores, data):
    draw_count = data.draw(st.integers(0, len(scores)))
    counts = np.bincount([sum(subset) for subset in combinations(scores, draw_count)], minlength=60)
    actual = convolve_stratum(np.ones(1), np.array(scores), draw_count)
    assert np.pad(actual, (0, 60 - len(actual))) == pytest.approx(counts / counts.sum())
