"""Calibration and power on traits simulated over Glottolog's families."""

import numpy as np
import pytest

from colexis.geography.geometry import compute_distances
from colexis.stats.simulation import simulate_branch_traits
from colexis.typology.analyses import clusters, ranking
from colexis.typology.analyses.domain_agreement import run_agreement_test
from colexis.typology.calibration import INHERITED_RATE
from colexis.typology.pair_counts import ConceptPairs, create_pair_counts


def test_false_positive_rate_is_at_most_six_percent_in_null_scenarios(simulator):
    rates = {
        name: ((rows["p_value"] < 0.05).mean(), (rows["fisher"] < 0.05).mean())
        for name, rows in simulator.simulate_nulls(600, np.random.default_rng(2))
    }
    assert len(rates) == 8
    assert {
        name: false_positive_rate
        for name, (false_positive_rate, _) in rates.items()
        if false_positive_rate > 0.06
    } == {}
    # Each scenario is confounded: Fisher's test over languages exceeds its nominal level.
    assert min(fisher for _, fisher in rates.values()) > 0.15


@pytest.mark.parametrize("name", ["Africa", "Australia", "Mesoamerica"])
def test_planted_effect_is_detected_and_estimated(simulator, name):
    [area] = simulator.parse_areas([name])
    rows = simulator.simulate_borrowing(area, 0.3, 200, np.random.default_rng(3))
    effect = 0.3 * (1 - INHERITED_RATE)
    assert (rows["p_value"] < 0.05).mean() > 0.9
    assert rows["effect"].mean() == pytest.approx(effect, abs=0.03)
    assert ((rows["effect_low"] <= effect) & (effect <= rows["effect_high"])).mean() >= 0.95


@pytest.mark.parametrize("planted_count", [0, 10])
def test_discover_controls_the_false_discovery_rate_over_pairs(simulator, planted_count):
    runs = [
        simulator.simulate_search("discover", 60, planted_count, np.random.default_rng(seed))
        for seed in range(30)
    ]
    assert all(rows["pair"].is_unique for rows in runs)
    assert np.mean([rows["is_false"].sum() / max(len(rows), 1) for rows in runs]) <= 0.05
    assert np.mean([(~rows["is_false"]).sum() for rows in runs]) >= 0.6 * planted_count


def test_scan_recovers_planted_pairs_with_few_false_discoveries(simulator):
    circles = simulator.simulate_search("clusters", 200, 30, np.random.default_rng(4))
    assert len(circles) >= 5
    assert circles["is_false"].mean() <= 0.1


def test_scan_locates_a_planted_cluster(simulator):
    rng, centre = np.random.default_rng(5), np.array([-5.0, -70.0])
    traits = simulate_branch_traits(simulator.families, simulator.points, np.full(30, 0.05), rng)
    is_near = compute_distances(simulator.points, centre)[0] < 900
    traits[7] |= is_near & (rng.random(len(is_near)) < 0.8)
    areal_test = simulator.create_test(traits, [])
    [best] = (
        clusters.scan_pairs(areal_test.hierarchy, areal_test.variety_counts)
        .query("q_value < 0.05")
        .itertuples()
    )
    cluster_centre = np.array(best.area.removeprefix("circle:").split(",")[:2], float)
    assert best.pair == 7
    assert compute_distances(cluster_centre[None], centre)[0, 0] < 900


def test_pairs_are_classified_by_distribution(simulator):
    languages = simulator.languages
    rng, size = np.random.default_rng(6), len(languages)
    traits = [
        rng.random(size) < 0.4,
        (languages["macroarea"] == "Africa") & (rng.random(size) < 0.5),
        languages["family"] == "Uralic",
        languages["macroarea"].isin(["Papunesia", "South America"]) & (rng.random(size) < 0.1),
        np.arange(size) == 0,
    ]
    areal_test = simulator.create_test(np.array(traits), [])
    counts, indices = areal_test.variety_counts, np.arange(len(traits))
    pairs = ConceptPairs(counts.attested, indices, indices, counts.colexified)
    rows = ranking.summarize_distribution(areal_test.hierarchy, pairs).assign(
        area="Africa", q_area=[1, 1e-6, 1, 1, 1]
    )
    rows.loc[3, "p_family"] = 1
    rows = ranking.classify_pairs(rows, exceeds_chance=np.arange(5) < 4)
    assert rows["kind"].tolist() == list(ranking.KINDS)
    assert rows.index.tolist() == [0, 1, 2, 3, 4]
    assert rows["family"][2] == "Uralic"


def simulate_pair_counts(rng, family_count, draw_partition):
    """Return the pairs of 8 concepts, and counts in which each family colexifies a partition."""
    endpoints = np.column_stack(np.triu_indices(8, 1))
    groups = np.array([draw_partition(rng) for _ in range(family_count)]).T
    is_attested = rng.random(groups.shape) < 0.9
    return endpoints, create_pair_counts(
        is_attested[endpoints].all(axis=1), groups[endpoints[:, 0]] == groups[endpoints[:, 1]]
    )


def test_agreement_test_is_calibrated_under_the_null():
    rng = np.random.default_rng(8)

    def simulate_p_value():
        (endpoints, first), (_, second) = (
            simulate_pair_counts(rng, n, lambda r: r.integers(9, size=8)) for n in (3, 6)
        )
        return run_agreement_test(endpoints, first, second, 19, 0)[-1]

    assert np.mean([simulate_p_value() <= 0.05 for _ in range(100)]) <= 0.08


def test_agreement_test_detects_different_partitions():
    rng = np.random.default_rng(9)
    endpoints, first = simulate_pair_counts(rng, 15, lambda _: [0, 0, 1, 1, 2, 2, 3, 3])
    _, same = simulate_pair_counts(rng, 15, lambda _: [0, 0, 1, 1, 2, 2, 3, 3])
    _, other = simulate_pair_counts(rng, 15, lambda _: [0, 1, 1, 2, 2, 3, 3, 0])
    _, same_index, *_, p_same = run_agreement_test(endpoints, first, same, 99, 0)
    _, other_index, *_, p_other = run_agreement_test(endpoints, first, other, 99, 0)
    assert (same_index, p_same) == (1, 1)
    assert other_index < 0
    assert p_other < 0.05
