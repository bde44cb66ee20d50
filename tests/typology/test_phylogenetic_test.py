import numpy as np
import pandas as pd
import pytest

from colexis import ColexisError, Project
from colexis.catalog.tree import LanguageTree
from colexis.stats.tree_simulation import resolve_polytomies, simulate_markov_traits
from colexis.typology.analyses.decomposition import compare_matched_pairs
from colexis.typology.analyses.discovery import discover_pairs
from colexis.typology.areal_test import AreaMembership
from colexis.typology.calibration import Simulator
from colexis.typology.model_data import ModelData
from colexis.typology.pair_counts import SampleHierarchy, create_pair_counts
from colexis.typology.phylogenetic_test import create_test_type


@pytest.fixture(scope="module")
def austronesian():
    languages = Simulator(1500, np.random.default_rng(0)).languages.query(
        "family == 'Austronesian'"
    )
    varieties = pd.DataFrame({"counts_as": languages["language"], "dataset": "one", "richness": 1})
    return ModelData(SampleHierarchy(varieties, languages), LanguageTree({}))


def simulate_traits(data, count, change_rate, rng):
    forest = resolve_polytomies(data.forest, data.points)
    return simulate_markov_traits(forest, np.full(count, 0.15), np.full(count, change_rate), rng)


def count_traits(traits):
    return create_pair_counts(np.ones_like(traits), traits)


def test_contact_within_one_family_is_discovered_and_inheritance_is_not(austronesian):
    rng, hierarchy = np.random.default_rng(1), austronesian.hierarchy
    inside = hierarchy.languages["longitude"].between(122, 150).to_numpy()
    traits = simulate_traits(austronesian, 105, 0.1, rng)
    # Borrowing shows only in a trait that is not already common.
    traits = traits[traits.mean(axis=1) < 0.3]
    traits[:5] |= inside & (rng.random((5, len(inside))) < 0.7)
    areas, test_type = [AreaMembership("band", inside.astype(int))], create_test_type(austronesian)
    rows = discover_pairs(hierarchy, count_traits(traits), areas, False, test_type, 1)
    assert set(rows.query("q_value < 0.05")["pair"]) == {0, 1, 2, 3, 4}
    assert (rows.query("pair >= 5")["p_value"] < 0.05).mean() <= 0.06


def test_stability_is_higher_for_the_vocabulary_that_changes_slowly(austronesian):
    rng = np.random.default_rng(2)
    slow, fast = (count_traits(simulate_traits(austronesian, 20, rate, rng)) for rate in (0.1, 2))
    core, peripheral, difference = compare_matched_pairs(austronesian, slow, fast, 0).itertuples()
    assert difference.stability == pytest.approx(core.stability - peripheral.stability)
    assert difference.low > 0.1 and difference.p_value < 0.05


def test_eat_and_drink_are_areal_in_sahul_by_the_model(starter):
    row = starter.areal("EAT", "DRINK", "Sahul").iloc[0]
    assert row.p_value < 1e-4 and 0 < row.effect_low < row.effect < row.effect_high
    rows = starter.predict("EAT", "DRINK").query("state == 'no data'")
    means = rows.groupby("macroarea")["probability"].mean()
    assert means["Australia"] > 5 * means["Africa"]
    tropics = starter.surface("EAT", "DRINK").query("-15 < latitude < 0")
    assert tropics.query("135 < longitude < 147")["log_odds"].mean() > 1
    assert tropics.query("15 < longitude < 35")["log_odds"].mean() < 0


def test_contact_within_one_family_is_tested_by_default(starter):
    row = starter.areal("EAT", "DRINK", "South Asia", within="family:Indo-European").iloc[0]
    assert (row.method, row.status) == ("phylogenetic", "ok") and row.p_value < 0.5
    rows = starter.discover("South Asia", within="family:Indo-European", datasets="panlex")
    assert set(rows["method"]) == {"phylogenetic"} and rows["p_value"].min() < 0.05


def test_area_defined_as_a_family_is_permuted_by_default_only(toy):
    rows = toy.areal("TREE", "WOOD", ["Australia", "family:Aic"])
    assert rows["method"].tolist() == ["phylogenetic", "permutation"]
    assert rows["p_value"][1] == pytest.approx(6 / 15)
    row = toy.areal("TREE", "WOOD", "family:Aic", method="phylogenetic").iloc[0]
    assert row.status == "descent and geography not separable" and np.isnan(row.p_value)


def test_screening_keeps_the_findings_of_a_complete_search(austronesian, monkeypatch):
    rng, hierarchy = np.random.default_rng(3), austronesian.hierarchy
    inside = hierarchy.languages["longitude"].between(122, 150).to_numpy()
    traits = simulate_traits(austronesian, 20, 0.1, rng)
    traits[:4] |= inside & (rng.random((4, len(inside))) < 0.7)
    areas, test_type = [AreaMembership("band", inside.astype(int))], create_test_type(austronesian)
    complete = discover_pairs(hierarchy, count_traits(traits), areas, False, test_type, 1)
    monkeypatch.setattr("colexis.typology.phylogenetic_test.MIN_SCREENED_COUNT", 0)
    screened = discover_pairs(hierarchy, count_traits(traits), areas, False, test_type, 1)
    findings = [rows.query("q_value < 0.05")["p_value"].tolist() for rows in (complete, screened)]
    assert findings[0] == findings[1] != []
    assert (screened["status"] == "screened out").sum() >= 10


def test_language_without_data_has_the_varieties_that_would_attest_the_pair():
    languages = pd.DataFrame(
        {"language": list("abc"), "family": "F", "latitude": 0, "longitude": 0}
    )
    varieties = {"counts_as": list("aaabbbc"), "dataset": list("xyzxyzz"), "richness": 1}
    data = ModelData(SampleHierarchy(pd.DataFrame(varieties), languages), LanguageTree({}))
    counts = create_pair_counts(np.arange(7) < 2, np.arange(7) < 1)
    trait = data.create_trait(counts, 0, np.arange(3))
    assert trait.values == pytest.approx([1, np.nan, np.nan], nan_ok=True)
    assert trait.sources.toarray().tolist() == [[1, 1, 0], [1, 1, 0], [0, 0, 1]]
    assert np.exp(trait.covariates[:, 1]) == pytest.approx([2, 2, 1])


def test_expected_gap_with_one_spelling_in_two_varieties_comes_last(tmp_path):
    words = {
        "Finnish,finn1318": "puu puu kuu kuu",
        "Basque,basq1248": "egur egur ilar ilar",
        "Turkish,nucl1301": "odun odun gun ay",
        "North,stan1295": "holz stamm sonne mond",
        "South,stan1295": "baum holz sunn mand",
    }
    rows = [
        f"{variety},{concept},{form}"
        for variety, forms in words.items()
        for concept, form in zip(["TREE", "WOOD", "SUN", "MOON"], forms.split(), strict=True)
    ]
    (tmp_path / "field.csv").write_text("\n".join(["language,glottocode,concept,form", *rows]))
    project = Project(tmp_path / "project")
    project.ingest(tmp_path / "field.csv")
    rows = project.expected("German", min_rate=0)
    assert rows["state"].tolist() == ["distinguishes"] * 2
    assert (
        rows["same_spelling"].tolist() == [False, True] and rows["expected"].is_monotonic_increasing
    )


def test_invalid_model_arguments_are_refused(toy):
    with pytest.raises(ColexisError, match="Choose permutation or phylogenetic"):
        toy.areal("FIRE", "TREE", method="bayes")
    with pytest.raises(ColexisError, match="two concepts, or none"):
        toy.decompose("FIRE")


def test_small_project_reports_a_status_instead_of_shares(toy):
    row = toy.decompose("FIRE", "TREE").iloc[0]
    assert row.status == "too few languages" and np.isnan(row.descent_share)
    assert toy.decompose().empty and toy.discover(method="phylogenetic").empty
    assert len(toy.areal("FIRE", "TREE", by_dataset=True, method="phylogenetic"))
    assert toy.predict("FIRE", "TREE")["probability"].between(0, 1).all()
