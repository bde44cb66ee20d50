import logging
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

from colexis import InputError, Project
from colexis.stats.mantel import run_mantel_test
from colexis.stats.mutual_information import compute_adjusted_mutual_information

CONCEPTS = ["HAND", "ARM", "FOOT", "LEG", "FINGER", "TOE"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Eight families of ten languages along the equator, in two blocks, and one of two."""
    west, east = ["ka", "ka", "mu", "mu", "ti", "ti"], ["ka", "mu", "ti", "mu", "ka", "ti"]
    rows = [
        (f"Q{family}x{index}", f"Family{family}", 0, 5 * family + 40 * (family > 3), concept, form)
        for family in range(9)
        for index in range(10 if family < 8 else 2)
        for concept, form in zip(CONCEPTS, west if family < 4 else east, strict=True)
    ]
    directory = tmp_path_factory.mktemp("families")
    columns = ["language", "family", "latitude", "longitude", "concept", "form"]
    pd.DataFrame(rows, columns=columns).to_csv(directory / "words.csv", index=False)
    project = Project(directory / "project")
    project.ingest(directory / "words.csv")
    return project


def test_every_family_with_enough_languages_is_a_group(project):
    assert project.domain(CONCEPTS, by="family")["group"].nunique() == 8
    assert project.domain(CONCEPTS, by="family", min_languages=2)["group"].nunique() == 9
    with pytest.raises(InputError, match="min_languages=11"):
        project.domain(CONCEPTS, by="family", min_languages=11)


def test_agreement_has_both_measures_and_the_distance(project):
    rows = project.domain_agreement(CONCEPTS, by="family", shuffles=1)
    assert len(rows) == rows["p_value"].count() == 28
    rows = rows.set_index(["first", "second"]).loc["family:Family0", ["ari", "ami", "distance_km"]]
    assert rows.loc["family:Family1"].tolist() == pytest.approx([1, 1, 556], rel=1e-3)
    assert rows.loc["family:Family4"].tolist() == pytest.approx([-0.25, -0.25, 6672], rel=1e-3)


def test_mantel_test_finds_that_neighbouring_families_agree(project):
    rows = project.domain_agreement(CONCEPTS, by="family", mantel=True)
    assert rows[["measure", "groups", "pairs"]].to_numpy().tolist() == [
        ["ari", 8, 28],
        ["ami", 8, 28],
    ]
    # Two of the 70 divisions of eight families into halves are as extreme.
    assert rows["p_value"].tolist() == pytest.approx([2 / 70] * 2, abs=0.005)
    assert (rows["r"] < -0.9).all()


def test_concept_without_data_is_named(project, caplog):
    with caplog.at_level(logging.WARNING, "colexis"):
        project.domain(["HAND", "ARM", "GRIEF"])
    assert "1 of the 3 concepts: GRIEF" in caplog.text


@pytest.mark.parametrize("seed", range(10))
def test_adjusted_mutual_information_equals_that_of_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    first, second = (rng.integers(rng.integers(1, 20), size=25) for _ in range(2))
    expected = adjusted_mutual_info_score(first, second)
    assert compute_adjusted_mutual_information(first, second) == pytest.approx(expected, abs=1e-9)


def test_mantel_test_matches_enumeration_with_a_missing_entry():
    similarities, distances = (m + m.T for m in np.random.default_rng(0).random((2, 5, 5)))
    similarities[0, 1] = similarities[1, 0] = np.nan
    mask = np.triu(~np.isnan(similarities), 1)
    null = np.array(
        [
            np.corrcoef(similarities[mask], distances[np.ix_(order, order)][mask])[0, 1]
            for order in permutations(range(5))
        ]
    )
    r, p_value = run_mantel_test(similarities, distances, 4999, 0)
    assert r == pytest.approx(null[0])
    assert p_value == pytest.approx(np.mean(null <= null[0]), abs=0.02)
