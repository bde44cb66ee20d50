"""Comparisons and domains on the `toy` project of conftest.py."""

from xml.etree import ElementTree

import pandas as pd
import pytest

from colexis import Project
from colexis.typology.analyses.communities import detect_communities
from colexis.typology.analyses.semantic_map import select_edges

FOREST = ["TREE", "WOOD", "FIRE"]


def index_by_pair(rows, *columns):
    pairs = rows[["source_label", "target_label"]].map(str.lower).values
    return dict(
        zip(("-".join(sorted(p)) for p in pairs), rows[[*columns]].values.tolist(), strict=True)
    )


def test_two_languages_are_compared_pair_by_pair_with_their_forms(toy):
    rows = toy.compare("Aaa1", "Aaa2")
    assert index_by_pair(
        rows, "colexified_by", "forms_first", "forms_second", "world_families"
    ) == {
        "tree-wood": ["both", ["ta"], ["te"], 3],
        "fire-tree": ["first", ["ta"], ["te ≠ fe"], 2],
        "fire-wood": ["first", ["ta"], ["fe ≠ te"], 2],
        "moon-sun": ["second", ["mu ≠ so"], ["se"], 2],
    }


def test_pair_with_a_missing_word_is_not_compared(toy):
    assert index_by_pair(toy.compare("Aaa1", "Ccc1"), "colexified_by") == {"fire-tree": ["first"]}


def test_neighbours_are_the_nearest_and_give_denominators(toy):
    rows = index_by_pair(
        toy.compare("Aaa1", neighbours=3), "colexifying_second", "languages_second"
    )
    assert rows == {
        "tree-wood": [2, 2],
        "fire-wood": [1, 2],
        "fire-tree": [1, 3],
        "moon-sun": [2, 3],
    }
    summary = toy.compare("Aaa1", neighbours=3, summary=True)
    assert summary[
        ["name", "km", "concepts", "both", "first_only", "second_only"]
    ].values.tolist() == [
        ["Aaa2", 111, 5, 1, 2, 1],
        ["Bbb1", 222, 5, 3, 0, 1],
        ["Ccc1", 445, 4, 0, 1, 0],
    ]


def test_two_sided_p_value_is_twice_the_smaller_tail(starter):
    best = starter.compare("Africa", "Sahul", limit=1, datasets=["panlex"]).iloc[0]
    tails = starter.areal(
        best["source"],
        best["target"],
        ["Africa", "Sahul"],
        datasets=["panlex"],
        within="Africa + Sahul",
        method="permutation",
    )
    assert best["p_value"] == pytest.approx(2 * tails["p_value"].min())
    assert [best["languages_first"], best["languages_second"]] == tails["languages"].tolist()


def test_a_language_lists_its_colexifications_and_sizes(toy):
    rows = toy.colexifications("Aaa2")
    assert index_by_pair(rows, "forms", "colexifying", "languages") == {
        "tree-wood": [["te"], 4, 6],
        "moon-sun": [["se"], 2, 8],
    }
    assert toy.profile("Aaa2")[["concepts", "colexifications"]].values.tolist() == [[5, 2]]


def test_elicit_sums_the_probabilities_that_expected_lists(toy):
    rows = toy.expected("Ccc1", min_rate=0)
    assert index_by_pair(rows, "state") == {
        "fire-tree": ["distinguishes"],
        "moon-sun": ["distinguishes"],
        "tree-wood": ["no data"],
        "fire-wood": ["no data"],
    }
    assert rows["state"].iloc[0] == "distinguishes"
    expected = index_by_pair(rows, "expected")
    assert 0 < expected["fire-wood"][0] < expected["tree-wood"][0] < 1
    total = pytest.approx(expected["fire-wood"][0] + expected["tree-wood"][0])
    assert toy.elicit("Ccc1")[["label", "expected", "compare_with"]].values.tolist() == [
        ["wood", total, ["tree", "fire"]]
    ]


def test_a_domain_shows_each_groups_counts_with_denominators(toy):
    assert index_by_pair(toy.domain(FOREST, wide=True), "Australia", "Africa") == {
        "tree-wood": ["3/3", "1/3"],
        "fire-tree": ["2/4", "0/3"],
        "fire-wood": ["2/3", "0/4"],
    }
    rows = toy.domain(FOREST, by="family")
    assert rows["group"].value_counts().to_dict() == {
        "family:Aic": 3,
        "family:Bic": 3,
        "family:Dic": 1,
    }


def test_a_domain_can_be_saved_or_taken_from_concepticon(toy_copy):
    toy_copy.save_domain("Sky", ["SUN", "MOON"])
    assert index_by_pair(toy_copy.domain("sky"), "group") == {"moon-sun": ["Australia"]}
    assert "moon-sun" in index_by_pair(toy_copy.domain("physical"), "group")
    assert "Sky" not in toy_copy.delete_domain("sky")["name"].tolist()


def test_a_domain_with_no_words_is_empty(toy):
    assert toy.domain("body").empty
    assert toy.domain("body", by="family", wide=True).empty
    assert toy.domain_agreement("body")["ari"].isna().all()
    assert toy.semantic_map("body", "Aaa1").edges.empty


def test_agreement_depends_on_the_seed_alone(starter):
    def compute_agreement(seed):
        return starter.domain_agreement("body", ["Africa", "Sahul"], shuffles=9, seed=seed)

    pd.testing.assert_frame_equal(compute_agreement(1), compute_agreement(1))
    assert compute_agreement(1)["null_mean"][0] != compute_agreement(2)["null_mean"][0]


def test_map_has_only_edges_needed_to_connect_words():
    words = {(0, 1): {1, 2}, (1, 2): {3, 4}, (0, 1, 2): {5}, (2, 3): {6}}
    assert select_edges(words, 1) == [(0, 1), (1, 2), (2, 3)]
    assert select_edges(words, 2) == [(0, 1), (1, 2)]
    assert select_edges(words, 1, candidates={(0, 1), (2, 3)}) == [(0, 1), (2, 3)]


def test_a_map_outlines_each_word_around_its_meanings(toy, tmp_path):
    semantic_map = toy.semantic_map([*FOREST, "SUN", "MOON"], "Aaa2", svg=tmp_path / "map.svg")
    meanings = {word.forms[0]: sorted(word.labels) for word in semantic_map.words.itertuples()}
    assert meanings == {"te": ["tree", "wood"], "se": ["Moon", "sun"], "fe": ["fire"]}
    positions = semantic_map.nodes.set_index("synset")
    for word in semantic_map.words.itertuples():
        assert positions["x"][word.synsets].between(min(word.x), max(word.x)).all()
    svg = ElementTree.parse(tmp_path / "map.svg")
    labels = {text.text for text in svg.iterfind(".//{*}text")}
    assert set(semantic_map.nodes["label"].str.upper()) < labels


@pytest.mark.parametrize(
    ("weights", "expected"),
    [([9, 1, 9, 1], {"ab", "cd"}), ([1, 9, 1, 9], {"bc", "ad"})],
)
def test_communities_follow_the_family_weights(weights, expected):
    pairs = pd.DataFrame({"source": list("abca"), "target": list("bcdd"), "families": weights})
    pairs = pairs.assign(source_label=pairs["source"], target_label=pairs["target"])
    assert set(detect_communities(pairs, seed=0).groupby("community")["synset"].sum()) == expected


def test_community_contains_colexified_concepts(toy):
    assert sorted(toy.communities("WOOD", min_families=2)["label"]) == ["fire", "tree", "wood"]
    assert toy.communities(min_families=2, wide=True)["concepts"].tolist() == [3, 2]


def test_concept_with_its_broader_concept_is_listed_last(tmp_path):
    path = tmp_path / "words.csv"
    rows = "SIBLING,bruder,broer\nBROTHER,bruder,broer\nSKIN,leder,huid\nLEATHER,leder,leer\n"
    path.write_text(f"gloss,German,Dutch\n{rows}")
    project = Project(tmp_path / "project")
    project.ingest(path)
    assert project.compare("German", "Dutch")["colexified_by"].tolist() == ["first", "both"]
