from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from colexis.typology.areal_test import (
    ArealTest,
    AreaMembership,
    report_by_dataset,
    run_trait_tests,
)
from colexis.typology.pair_counts import SampleHierarchy, create_pair_counts


def create_test(
    family,
    inside,
    state,
    *,
    controls_descent=True,
    language=None,
    across_datasets=False,
    **varieties,
):
    """Return the `ArealTest` of one pair. Each column argument has one value per variety."""
    rows = pd.DataFrame({"family": family, "inside": inside})
    rows["language"] = rows["counts_as"] = rows.index if language is None else language
    rows = rows.assign(**{"dataset": "one", "richness": 1.0} | varieties)
    hierarchy = SampleHierarchy(rows, rows.drop_duplicates("language"))
    area = AreaMembership("area", hierarchy.languages["inside"].to_numpy(int), controls_descent)
    states = np.array(state, bool)
    return ArealTest(
        hierarchy, create_pair_counts(np.ones_like(states), states), [area], across_datasets
    )


def run_test(*columns, **options):
    areal_test = create_test(*columns, **options)
    return areal_test.create_report(areal_test.list_tests()).iloc[0]


@pytest.mark.parametrize("table", [(4, 1, 1, 6), (0, 5, 3, 4), (40, 10, 5, 195), (60, 0, 0, 90)])
def test_p_value_equals_fisher_exact_test_on_isolates(table):
    inside, state = np.repeat([1, 1, 0, 0], table), np.repeat([1, 0, 1, 0], table)
    fisher = stats.fisher_exact(np.reshape(table, (2, 2)), alternative="greater").pvalue
    assert run_test(range(len(state)), inside, state)["p_value"] == pytest.approx(fisher, rel=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_p_value_matches_enumeration_of_permutations_within_strata(seed):
    rng = np.random.default_rng(seed)
    # Dataset, richness, languages in a family, the score of a family that colexifies throughout.
    strata = [("a", 1.0, 1, 16), ("a", 1.0, 2, 24), ("a", 2.5, 8, 32), ("b", 1.0, 4, 24)]
    rows, scores = [], np.zeros((4, 5))
    for (s, (dataset, richness, size, max_score)), f in product(enumerate(strata), range(5)):
        states = rng.random(size) < (0.7 if f < 2 else 0.3)
        scores[s, f] = max_score * states.mean()
        rows += [(f"{s}{f}", f < 2, state, dataset, richness) for state in states]
    totals = [
        sum(x)
        for x in product(
            *([*map(sum, combinations(stratum_scores, 2))] for stratum_scores in scores)
        )
    ]
    observed = scores[:, :2].sum()
    family, inside, state, dataset, richness = zip(*rows, strict=True)
    result = run_test(family, inside, state, dataset=dataset, richness=richness)
    assert result["p_value"] == pytest.approx(np.mean(np.array(totals) >= observed - 1e-9))
    assert result["p_floor"] == pytest.approx(np.mean(np.array(totals) >= max(totals) - 1e-9))
    # The effect is the same statistic, less its mean, over the weights 2 × 3 / 5 × the full score.
    assert result["effect"] == pytest.approx((observed - np.mean(totals)) / (1.2 * 96))


def test_richer_lists_inside_lower_the_effect_and_poorer_ones_do_not_raise_it():
    inside = np.repeat([1, 0], 100)
    state = np.tile(np.arange(100), 2) < np.where(inside, 40, 25)
    same, richer, poorer = (
        run_test(range(200), inside, state, richness=np.where(inside, *richness_by_side))
        for richness_by_side in ((1.7, 1.7), (1.9, 1.5), (1.5, 1.9))
    )
    assert richer["effect"] == pytest.approx(0.15 - 0.325 * 0.4 / 1.7)
    assert same["p_value"] < 0.05 < richer["p_value"]
    assert (poorer["effect"], poorer["p_value"]) == pytest.approx((0.15, same["p_value"]))


def test_a_large_family_is_one_observation():
    family, inside = ["big"] * 100 + list("abcdefghi"), [1] * 100 + [0] * 9
    result = run_test(family, inside, inside)
    assert (result["rate_inside"], result["rate_outside"]) == (1, 0)
    assert result["p_value"] == pytest.approx(1 / 10)


def test_a_family_test_counts_languages():
    family, inside = ["big"] * 5 + list("abcde"), [1] * 5 + [0] * 5
    assert run_test(family, inside, inside, controls_descent=False)["p_value"] == pytest.approx(
        1 / 252
    )


def test_family_divided_by_an_area_counts_on_both_sides():
    result = run_test(list("aabcde"), [1, 0, 1, 1, 0, 0], [1, 1, 0, 0, 0, 0])
    assert result["effect"] == 0
    assert result["p_value"] == pytest.approx(1 - 3 / 15)


def test_unclassified_languages_in_one_dataset_count_as_one_family():
    inside = [1] * 10 + [0] * 4
    assert run_test([None] * 10 + list("abcd"), inside, inside)["p_value"] == pytest.approx(1 / 5)


def test_unclassified_languages_join_the_majority_family_of_their_dataset():
    datasets = ["mixtec"] * 4 + ["other"]
    areal_test = create_test(["m", "m", None, None, "x"], [1] * 5, [1] * 5, dataset=datasets)
    assert areal_test.hierarchy.family_of_language.tolist() == [0, 0, 0, 0, 1]


def test_area_confounded_with_dataset_has_p_value_one():
    inside = [1] * 10 + [0] * 10
    result = run_test(range(20), inside, inside, dataset=inside)
    assert (result["p_value"], result["compared"]) == (1, 0)
    assert np.isnan(result["effect"])
    assert (
        run_test(range(20), inside, inside, dataset=inside, across_datasets=True)["p_value"] < 1e-5
    )


def test_a_language_in_two_datasets_counts_once():
    inside = [1, 1, 0, 0] * 2
    options = {"language": [0, 1, 2, 3] * 2, "dataset": list("aaaabbbb")}
    result = run_test(list("abcd") * 2, inside, inside, **options)
    assert (result["languages"], result["p_value"]) == (2, pytest.approx(1 / 6))


def test_result_from_a_minority_of_varieties_is_not_robust():
    language = np.repeat(range(10), 3)
    inside = language < 5
    result = run_test(language, inside, inside & np.tile([1, 0, 0], 10), language=language)
    assert (result["languages"], result["colexifying"], result["mixed"]) == (5, 5, 5)
    assert (result["p_any"], result["p_most"]) == (pytest.approx(1 / 252), 1)
    assert not result["robust"]


def test_any_binary_trait_can_be_tested():
    areal_test = create_test(range(7), [1, 1, 1, 0, 0, 0, 0], [0] * 7)
    attested = np.array([[1, 1, 1, 1, 1, 1, 1], [1, 1, 0, 1, 1, 0, 0]], bool)
    present = np.array([[1, 1, 1, 0, 0, 0, 0]] * 2, bool)
    rows = run_trait_tests(areal_test.hierarchy, attested, present, areal_test.areas)
    assert rows["trait"].tolist() == [0, 1]
    assert rows["p_value"].tolist() == pytest.approx([1 / 35, 1 / 6])


def test_screening_changes_only_p_values_that_cannot_be_discoveries(simulator):
    traits = np.random.default_rng(0).random((50, len(simulator.languages))) < 0.02
    areal_test = simulator.create_test(traits, simulator.parse_areas())
    tests = areal_test.list_tests()
    exact, screened = (
        areal_test.compute_statistics(tests, screen=screen) for screen in (False, True)
    )
    is_skipped = screened["p_value"] != exact["p_value"]
    assert 0.3 < is_skipped.mean() < 0.9
    assert (exact["p_value"][is_skipped] > 0.001).all()
    assert (screened["p_value"][is_skipped] == 1).all()


def test_report_by_dataset_tests_each_dataset_separately():
    inside, state = [1, 1, 0, 0, 1, 0, 0], [1, 1, 0, 0, 0, 1, 0]
    areal_test = create_test(range(7), inside, state, dataset=list("aaaabbc"))
    rows = report_by_dataset(
        areal_test.hierarchy, areal_test.variety_counts, areal_test.areas, areal_test.list_tests()
    )
    assert rows[["dataset", "languages", "colexifying"]].values.tolist() == [
        ["a", 2, 2],
        ["b", 1, 0],
    ]
    assert rows["p_value"].tolist() == pytest.approx([1 / 6, 1])
