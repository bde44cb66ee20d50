import pandas as pd
import pytest

from colexis import InputError, Project

CONCEPTS = ["TREE", "WOOD", "FIRE"]


def test_each_language_has_its_partition_or_null(toy):
    rows = toy.patterns(CONCEPTS).set_index("name")
    assert rows["pattern"].fillna("").to_dict() == {
        "Aaa1": "TREE=WOOD=FIRE",
        "Bbb1": "TREE=WOOD=FIRE",
        "Aaa2": "TREE=WOOD / FIRE",
        "Ddd2": "TREE=WOOD / FIRE",
        "Ddd1": "TREE / WOOD / FIRE",
        "Eee1": "TREE / WOOD / FIRE",
        "Ccc1": "",
        "Fff1": "",
    }
    assert rows.loc["Aaa2", ["shared", "forms_1", "forms_3"]].tolist() == [["te"], ["te"], ["fe"]]
    assert rows["missing"].dropna().to_dict() == {"Ccc1": "WOOD", "Fff1": "TREE"}


def test_patterns_are_counted_by_area_and_family(toy):
    rows = toy.patterns(CONCEPTS, by="area").query("group == 'Australia'")
    columns = ["pattern", "pattern_languages", "languages", "pattern_families", "family_rate"]
    assert rows[columns].to_numpy().tolist() == [
        ["TREE=WOOD=FIRE", 2, 3, 2, 0.75],
        ["TREE=WOOD / FIRE", 1, 3, 1, 0.25],
    ]
    rows = toy.patterns(CONCEPTS, by="family")
    assert rows.groupby("group")["pattern_languages"].sum().to_dict() == {
        "family:Aic": 2,
        "family:Bic": 1,
        "family:Dic": 2,
        "family:Eic": 1,
    }


@pytest.mark.parametrize("method", ["permutation", "phylogenetic"])
def test_two_concept_pattern_has_the_areal_test_of_the_pair(starter, method):
    columns = ["area", "languages", "colexifying", "p_value", "effect"]
    actual = starter.patterns("FIRE", "TREE", test="tree = fire", method=method)
    expected = starter.areal("FIRE", "TREE", method=method)
    pd.testing.assert_frame_equal(actual[columns], expected[columns])


def test_pattern_may_omit_singletons_and_reorder_members(toy):
    rows = toy.patterns(CONCEPTS, test="WOOD=TREE", areas="Africa")
    assert rows[["pattern", "languages", "colexifying"]].to_numpy().tolist() == [
        ["TREE=WOOD / FIRE", 3, 1]
    ]
    assert len(toy.patterns(CONCEPTS, test="all", areas="Africa")) == 3
    with pytest.raises(InputError, match="names 'SUN'"):
        toy.patterns(CONCEPTS, test="TREE=SUN")


def test_synonyms_do_not_link_concepts_without_a_shared_word(tmp_path):
    words = [("TREE", "ka"), ("WOOD", "ka"), ("WOOD", "mu"), ("FIRE", "mu")]
    pd.DataFrame(words, columns=["concept", "form"]).assign(language="Qa").to_csv(
        tmp_path / "x.csv", index=False
    )
    project = Project(tmp_path / "project")
    project.ingest(tmp_path / "x.csv")
    assert project.patterns(CONCEPTS)["pattern"].item() == "TREE=WOOD / WOOD=FIRE"


def test_union_has_the_words_of_every_member(toy):
    rows = toy.states("TREE|WOOD", "FIRE").set_index("name")
    assert rows["state"].value_counts().to_dict() == {"distinguishes": 6, "colexifies": 2}
    assert rows.loc["Ddd1", "forms_a"] == ["ku", "wu"]
    counts = toy.areal("TREE|WOOD", "FIRE", "Australia")
    assert counts[["languages", "colexifying"]].to_numpy().tolist() == [[4, 2]]
    assert toy.evidence("TREE|WOOD", "FIRE")["name"].tolist() == ["Aaa1", "Bbb1"]
    patterns = toy.patterns("TREE|WOOD", "SUN", "MOON").set_index("name")["pattern"]
    assert patterns["Aaa2"] == "TREE|WOOD / SUN=MOON"


@pytest.mark.parametrize(
    ("concepts", "message"),
    [(["TREE"], "2 to 12"), (["TREE|WOOD", "TREE"], "includes"), (["TREE|", "SUN"], "empty")],
)
def test_invalid_concepts_are_refused(toy, concepts, message):
    with pytest.raises(InputError, match=message):
        toy.patterns(concepts)


def test_hand_arm_and_finger_agree_with_wals(shared, tmp_path):
    project = Project(tmp_path / "project")
    project.ingest(shared / "wordlists/northeuralex.zip")
    actual = project.patterns("HAND", "ARM", "FINGER").set_index("language")["pattern"].dropna()
    wals = pd.read_csv(shared / "wals/hand-arm-finger.csv").query("feature == '129A'")
    expected = wals.groupby("glottocode")["identical"].max().reindex(actual.index).dropna()
    # NorthEuraLex often lists only the specific word, such as Russian kistʲ, where WALS has both.
    table = pd.crosstab(actual.str.contains("HAND=ARM")[expected.index], expected)
    assert table.to_numpy().tolist() == [[26, 9], [2, 12]]


def test_related_pairs_of_a_union_start_from_its_members(starter):
    rows = starter.related_pairs("FIRE|FLAME", "FIREWOOD", "Sahul")
    assert ["fire", "tree"] in rows[["source_label", "target_label"]].to_numpy().tolist()
