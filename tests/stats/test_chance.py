from functools import reduce

import numpy as np
import pandas as pd
import pytest

from colexis.stats.chance import compare_pairs_with_model, compare_with_chance
from colexis.stats.chance_data import SCORE_COUNT, ChanceData, Matches, Words
from colexis.stats.chance_kernel import compute_tails

CONCEPT_COUNT = 60


def create_forms(variety_count, seed):
    """Return varieties × concepts integer forms. Concepts 0 to 19 have short, colliding ones."""
    rng = np.random.default_rng(seed)
    forms = rng.integers(1000, 10**6, (variety_count, CONCEPT_COUNT))
    forms[:, :20] = rng.integers(30, size=(variety_count, 20))
    return forms


def list_words(forms):
    variety, concept = np.indices(forms.shape).reshape(2, -1)
    lengths, is_equal = np.where(forms < 1000, 2, 6), forms[:, :, None] == forms[:, None, :]
    match_variety, source, target = np.nonzero(np.triu(is_equal, 1))
    length, sense_count = (a[match_variety, source] for a in (lengths, is_equal.sum(axis=2)))
    matches = Matches(source, target, match_variety, length, length, sense_count)
    return Words(concept, variety, lengths.ravel()), matches


def compare_forms(forms, family_of_variety):
    datasets = np.zeros(len(forms), int)
    result, _ = compare_with_chance(*list_words(forms), family_of_variety, datasets)
    return pd.DataFrame(result._asdict()).set_index(["source", "target"])


@pytest.mark.parametrize("observed", [0, 1, 9, 40])
def test_tail_matches_a_product_of_polynomials(observed):
    rng = np.random.default_rng(0)
    probabilities = rng.uniform(0, 0.3, 20).astype(np.float32)
    shares = rng.dirichlet([1] * (SCORE_COUNT - 1), 20)
    distribution = reduce(np.convolve, np.c_[1 - probabilities, probabilities[:, None] * shares])
    words = ChanceData(*list_words(np.full((20, 2), 1)), np.arange(20), 2).words
    [[expected, tail]] = compute_tails(
        words,
        np.tile(probabilities[:, None, None], 2),
        np.zeros((20, 20), np.uint16),
        np.pad(shares, [(0, 0), (1, 0)]).astype(np.float32)[:, None],
        np.array([[0, 1, 0, observed]]),
        np.ones(1),
    )
    assert expected == pytest.approx(probabilities.sum(), rel=1e-5)
    assert tail == pytest.approx(distribution[observed:].sum(), rel=1e-5)


def test_word_of_many_senses_is_weaker_evidence():
    forms = create_forms(150, seed=1)
    forms[:3, 41] = forms[:3, 40]
    forms[3:6, 51:56] = forms[3:6, [50]]
    p_values = compare_forms(forms, np.arange(150))["p_values"]
    assert p_values[40, 41] < p_values[50, 51] / 1000


def test_frequent_matches_within_a_class_do_not_exceed_chance():
    forms, rng = create_forms(150, seed=1), np.random.default_rng(0)
    # Concepts 20 to 29 are verbs, whose long words match each other often.
    forms[:, 20:30] = rng.integers(1000, 1010, (150, 10))
    forms[:3, 41] = forms[:3, 40]
    (words, matches), groups = list_words(forms), (np.arange(150), np.zeros(150, int))
    assert (compare_with_chance(words, matches, *groups)[0].q_values < 0.05).sum() > 40
    words = words._replace(class_of_concept=(np.arange(CONCEPT_COUNT) // 10 == 2).astype(int))
    result, _ = compare_with_chance(words, matches, *groups)
    assert not (result.q_values[result.source // 10 == 2] < 0.05).any()


def test_further_pairs_get_the_values_of_fitted_ones():
    forms, families = create_forms(150, seed=1), np.arange(150) // 2
    forms[:8, 41] = forms[:8, 40]
    words, matches = list_words(forms)
    fitted, model = compare_with_chance(words, matches, families, np.zeros(150, int))
    source, target = np.append(fitted.source, 58), np.append(fitted.target, 59)
    further = compare_pairs_with_model(model, words, matches, families, source, target)
    np.testing.assert_allclose(np.array(further)[:, :-1], np.array(fitted), rtol=1e-6)
    assert [further.families[-1], further.p_values[-1], further.q_values[-1]] == [0, 1, 1]
    assert further.expected_families[-1] > 0


def test_three_long_matches_exceed_chance_and_more_short_ones_do_not():
    forms = create_forms(150, seed=1)
    forms[:3, 41] = forms[:3, 40]
    rows = compare_forms(forms, np.arange(150))
    assert rows.query("q_values < 0.05").index.tolist() == [(40, 41)]
    assert rows["families"].max() > 8
    # Two short words are equal with probability 1/30, in each of 150 families.
    assert rows["expected_families"][0, 1] == pytest.approx(5, rel=0.1)


def test_relatives_that_inherit_an_accident_count_once():
    forms = create_forms(100, seed=2)
    isolates = compare_forms(forms, np.arange(100))
    families = compare_forms(np.tile(forms, (8, 1)), np.tile(np.arange(100), 8))
    assert families["families"].equals(isolates["families"])
    assert families["expected_families"][0, 1] == pytest.approx(100 / 30, rel=0.1)


def test_no_matches_give_no_rows():
    assert compare_forms(np.arange(1000, 1120).reshape(2, -1), np.arange(2)).empty
