"""Recovery of published areal patterns from real data."""

import numpy as np
import pandas as pd
import pytest

from colexis import Project
from colexis.filters import DataFilter
from colexis.typology.areal_test import ArealTest
from colexis.typology.pair_counts import SampleHierarchy


def test_wals_finger_and_hand_are_one_word_in_australia_and_north_america(shared, tmp_path):
    wals = pd.read_csv(shared / "wals" / "hand-arm-finger.csv", keep_default_na=False)
    wals = wals[wals["feature"] == "130A"].assign(language=lambda rows: "wals " + rows["wals_id"])
    hand = wals.assign(concept="HAND", form="one")
    finger = wals.assign(concept="FINGER", form=wals["identical"].map({1: "one", 0: "two"}))
    columns = ["language", "glottocode", "concept", "form"]
    pd.concat([hand, finger])[columns].to_csv(tmp_path / "wals.csv", index=False)
    project = Project(tmp_path / "project")
    project.ingest(tmp_path / "wals.csv")
    for method, max_p in (("permutation", 0.01), ("phylogenetic", 0.02)):
        p_values = project.areal("FINGER", "HAND", method=method).set_index("area")["p_value"]
        assert p_values.index[p_values < 0.05].tolist() == ["Australia", "North America"]
        assert p_values[["Australia", "North America"]].max() < max_p


@pytest.fixture(scope="module")
def discoveries(starter):
    return starter.discover(datasets=["panlex"])


@pytest.mark.parametrize(
    ("a", "b", "area", "max_q"),
    [
        ("SUN", "MOON", "North America", 0.01),
        ("EAT", "DRINK", "Papunesia", 0.01),
        ("BARK", "SKIN", "Papunesia", 0.05),
        ("EAR", "LEAF", "Africa", 0.01),
        ("MOUNTAIN", "STONE", "Australia", 0.01),
        ("EYE", "SEED", "Australia", 0.01),
        ("CLOUD", "SMOKE (EXHAUST)", "South America", 0.01),
        ("FIRE", "TREE", "Sahul", 0.01),
    ],
)
def test_discover_recovers_known_patterns_in_panlex(starter, discoveries, a, b, area, max_q):
    ids = [starter.lexicon.concept(text).id for text in (a, b)]
    is_pair = discoveries[["source", "target"]].isin(ids).all(axis=1)
    [row] = discoveries.index[is_pair]
    assert area in [discoveries["area"][row], *discoveries["other_areas"][row]]
    assert discoveries["q_value"][row] < max_q
    assert starter.areal(a, b, area, datasets=["panlex"])["p_value"][0] < 0.01
    options = {"datasets": ["panlex"], "method": "permutation"}
    single_test = starter.areal(a, b, discoveries["area"][row], **options).iloc[0]
    columns = ["languages", "colexifying", "rate_outside", "p_value", "effect"]
    assert single_test[columns].tolist() == pytest.approx(discoveries.loc[row, columns].tolist())


def test_richness_control_raises_p_of_bark_skin_in_papunesia(starter, discoveries):
    sample = starter.select_sample(DataFilter(datasets=("panlex",)))
    pair_counts = sample.count_pairs(
        *([starter.lexicon.concept(text).id] for text in ("BARK", "SKIN"))
    )
    area = sample.assign_area_membership(starter.area("Papunesia"))
    uniform_richness = SampleHierarchy(
        sample.hierarchy.varieties.assign(richness=1.0), sample.hierarchy.languages
    )
    controlled, uncontrolled = (
        ArealTest(hierarchy, pair_counts, [area]).compute_statistics(np.array([[0, 0]]))["p_value"][
            0
        ]
        for hierarchy in (sample.hierarchy, uniform_richness)
    )
    threshold = discoveries["p_value"][discoveries["q_value"] < 0.01].max()
    assert uncontrolled < threshold < controlled


def test_discoveries_are_few_and_best_first(discoveries):
    assert discoveries["p_value"].is_monotonic_increasing
    assert 10 < (discoveries["q_value"] < 0.05).sum() < 30
    assert not discoveries.duplicated(["source", "target"]).any()
    assert discoveries["colexifying_families"].min() == 3


@pytest.mark.parametrize("search", ["discover", "clusters"])
def test_robust_rows_are_significant_after_correction(starter, search):
    rows = getattr(starter, search)(datasets=["panlex"])
    p_columns = ["p_value", "q_value", "p_any", "p_most"]
    assert rows["robust"].any()
    assert rows.loc[rows["robust"], p_columns].max(axis=None) < 0.05


def test_discoveries_can_be_split_by_dataset(starter):
    best = starter.discover(limit=2)
    rows = starter.discover(limit=2, by_dataset=True)
    assert rows.drop_duplicates(["source", "target"])["area"].tolist() == best["area"].tolist()
    first = rows.iloc[0]
    single_test = starter.areal(
        first["source"], first["target"], first["area"], datasets=["panlex"], method="permutation"
    )
    assert (first["dataset"], first["p_value"]) == (
        "panlex",
        pytest.approx(single_test["p_value"][0]),
    )


def test_sparse_data_note_names_the_rarer_concept_and_a_related_pair(starter):
    [note] = starter.areal("FIRE", "FIREWOOD", "Sahul", advise=True)["note"]
    assert "have a word for firewood" in note
    assert "fire–tree" in note
    assert "louse" not in note


def test_related_pairs_exceed_chance(starter):
    rows = starter.related_pairs("FIRE", "FIREWOOD", "Sahul")
    assert "tree" in set(rows["target_label"])
    assert set(rows["target_label"]).isdisjoint({"louse", "come", "water"})


def test_rare_gloss_logs_a_better_attested_one(starter, caplog):
    starter.areal("KNOW", "HEAR")
    assert "KNOW (SOMETHING)" in caplog.text


def test_rank_classifies_known_pairs(starter):
    kinds = starter.rank(datasets=["panlex"]).set_index(["source_label", "target_label"])
    pairs = [("skin", "bark"), ("cloud", "smoke (exhaust)"), ("hand", "five")]
    assert kinds.loc[pairs, "kind"].tolist() == ["universal", "areal", "inherited"]
    assert kinds.loc[("hand", "five"), "family"] == "Austronesian"


def test_a_broad_word_leaves_a_language_underspecified(tmp_path):
    rows = ["Aaa1,ARM OR HAND,ruka", "Aaa1,FIRE,ogon", "Aaa2,ARM,ra", "Aaa2,HAND,ra"]
    (tmp_path / "field.csv").write_text("\n".join(["language,concept,form", *rows]))
    project = Project(tmp_path / "small")
    project.ingest(tmp_path / "field.csv")
    states = project.states("ARM", "HAND")
    assert states["state"].tolist() == ["colexifies", "underspecified"]
    assert states["broad_forms"][1] == ["ruka"]
