"""The chance model and the concept filter, on the starter data."""

import runpy
from pathlib import Path

import pandas as pd
import pytest

from colexis import Project
from colexis.errors import InputError
from colexis.filters import DataFilter

ACCIDENTS_OF_TREE = {"louse", "water", "come", "new"}


@pytest.fixture(scope="module")
def validation():
    return runpy.run_path(Path(__file__).parents[2] / "scripts/validate_chance.py")


def get_label_pairs(rows):
    return [frozenset(pair) for pair in rows[["source_label", "target_label"]].to_numpy()]


@pytest.mark.parametrize(("by_length", "seed"), [(True, 0), (True, 1), (True, 2), (False, 0)])
def test_shuffled_meanings_give_no_pair_above_chance(starter, validation, by_length, seed):
    result = validation["run_shuffled"](starter.select_sample(DataFilter()), by_length, seed)
    assert (result.families >= 3).sum() > 500
    assert result.q_values.min() >= 0.05


def test_p_chance_ranks_semantic_shifts_better_than_family_counts(starter, validation, shared):
    path = shared / "norare/Zalizniak-2024-DatSemShift.tsv"
    scores = validation["score_against_shifts"](starter.select_sample(DataFilter()), path).iloc[0]
    assert scores["p_chance"] >= scores["families"] + 0.05


def test_accidents_of_short_words_come_last_and_are_not_drawn(starter):
    rows = starter.neighbours("TREE")
    is_above = rows["q_chance"] < 0.05
    assert is_above.is_monotonic_decreasing
    assert {"wood", "fire", "stick"} <= set(rows["target_label"][is_above])
    assert set(rows["target_label"][~is_above]) >= ACCIDENTS_OF_TREE
    assert starter.surroundings(rows).nodes["synset"].tolist() == rows["target"][is_above].tolist()
    assert len(starter.surroundings(rows, include_chance=True).nodes) == len(rows)


def test_communities_and_domains_omit_accidents_by_default(starter):
    concepts, accident = ["TREE", "WOOD", "LOUSE"], frozenset(["tree", "louse"])
    assert accident not in get_label_pairs(starter.domain(concepts))
    assert accident in get_label_pairs(starter.domain(concepts, include_chance=True))
    assert ACCIDENTS_OF_TREE.isdisjoint(starter.communities("TREE")["label"])
    assert len(starter.communities(include_chance=True)) > len(starter.communities())


def test_rank_calls_exactly_the_pairs_within_chance_homonymy(starter):
    rows = starter.rank()
    kinds = dict(zip(get_label_pairs(rows), rows["kind"], strict=True))
    assert kinds[frozenset(["hear", "ear"])] != "likely homonymy"
    assert kinds[frozenset(["see", "eye"])] != "likely homonymy"
    assert kinds[frozenset(["tree", "louse"])] == "likely homonymy"
    assert (rows["kind"] == "likely homonymy").equals(rows["q_chance"] >= 0.05)


def test_fire_and_firewood_are_not_inherited(shared, tmp_path):
    project = Project(tmp_path / "project")
    project.ingest(shared / "wordlists/huntergatherer.zip")
    rows = project.rank()
    kinds = dict(zip(get_label_pairs(rows), rows["kind"], strict=True))
    assert kinds[frozenset(["fire", "firewood"])] in ("universal", "areal", "recurrent")


def test_neighbours_rank_and_export_agree(starter, tmp_path):
    starter.export("pairs", tmp_path / "pairs.parquet", concepts="comparable")
    columns = ["families", "expected_families", "p_chance", "q_chance"]
    tables = (
        starter.neighbours("FIRE"),
        starter.rank()
        .drop(columns="families")
        .rename(columns={"colexifying_families": "families"}),
        pd.read_parquet(tmp_path / "pairs.parquet"),
    )
    pair = frozenset(["fire", "tree"])
    values = [rows[columns].iloc[get_label_pairs(rows).index(pair)].tolist() for rows in tables]
    assert values[0] == values[1] == values[2]


def test_neighbours_omit_reconstructed_languages_by_default(toy):
    for reconstructed, expected in ((False, [2, 2]), (True, [3, 3])):
        rows = toy.neighbours("TREE", reconstructed=reconstructed).set_index("target_label")
        assert rows.loc["fire", ["languages", "families"]].tolist() == expected
        assert len(toy.evidence("TREE", "FIRE", reconstructed=reconstructed)) == expected[0]


def test_small_sample_draws_every_pair(toy):
    assert len(toy.surroundings(toy.neighbours("TREE")).nodes) == 2


@pytest.mark.parametrize("filters", [{}, {"datasets": "panlex"}])
def test_pair_of_two_sources_is_listed_once(starter, filters):
    pairs = get_label_pairs(starter.concept_neighbours("TREE", "FIRE", **filters))
    assert len(pairs) == len(set(pairs))
    assert frozenset(["tree", "fire"]) in pairs


def test_analyses_default_to_comparable_concepts(starter):
    for rows in (starter.neighbours("tree", "eng"), starter.compare("Indo-European", "Uralic")):
        assert rows[["source_concepticon", "target_concepticon"]].notna().all(axis=None)
    assert starter.neighbours("tree", "eng", concepts="all")["target_concepticon"].isna().any()


def test_named_concept_need_not_be_comparable(starter):
    rows = starter.neighbours("TREE", concepts="all")
    synset = rows["target"][rows["target_concepticon"].isna()].iloc[0]
    neighbours = starter.neighbours(synset)
    assert "tree" in neighbours["target_label"].tolist()
    assert neighbours["q_chance"].notna().all()


def test_project_without_comparable_concepts_uses_all(wordnet, tmp_path):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"olio": [1740, 1930, 2137]}))
    assert len(project.colexifications("fin")) == 3
    assert project.colexifications("fin", concepts="comparable").empty


def test_excluding_the_other_datasets_equals_selecting_one(starter):
    pd.testing.assert_frame_equal(
        starter.neighbours("FIRE", exclude_datasets=["wordnet", "omw-wikt"]),
        starter.neighbours("FIRE", datasets="panlex"),
    )
    with pytest.raises(InputError, match="leaves no dataset"):
        starter.rank(datasets="panlex", exclude_datasets="panlex")


def test_neighbours_of_german_are_living_languages(starter):
    names = starter.compare("German", summary=True)["name"]
    assert "Dutch" in names.tolist()
    assert not names.str.contains("High German|Esperanto").any()


def test_damaged_cache_file_is_computed_again(toy_copy):
    expected = toy_copy.neighbours("TREE")
    paths = list(toy_copy.path.glob("cache/*/*.npz"))
    assert paths
    for path in paths:
        path.unlink()
        path.write_bytes(b"damaged")
    assert Project(toy_copy.path).neighbours("TREE").equals(expected)
