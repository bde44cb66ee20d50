import random

import pandas as pd
import pytest

from colexis import InputError, Project
from colexis.filters import DataFilter
from colexis.lexicon.edges import match_storage
from colexis.typology.chance_table import get_chance_table

#: Each language's family, and its words for SKIN, BARK and TREE.
WORDS = {
    "Full": ("A", "kulit", "kulit", "kayu"),
    "Host": ("B", "pelo", "moku pelo", "moku"),
    "Reversed": ("C", "nasiwara", "nasi", "tum"),
    "Overlap": ("D", "eti-daro", "wan-daro", "wan"),
    "Distinct": ("E", "haut", "rinde", "baum"),
    "Missing": ("F", "kawa", "", "ki"),
}
LINKED_LANGUAGES = {
    "full": ["Full"],
    "affix": ["Host"],
    "overlap": ["Overlap"],
    "loose": ["Full", "Host", "Reversed"],
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("relations")
    rows = pd.DataFrame.from_dict(WORDS, "index", columns=["family", "SKIN", "BARK", "TREE"])
    rows = rows.reset_index(names="language").assign(macroarea="Africa")
    rows = rows.melt(["language", "family", "macroarea"], var_name="concept", value_name="form")
    rows.to_csv(directory / "words.csv", index=False)
    project = Project(directory / "project")
    project.ingest(directory / "words.csv")
    return project


@pytest.fixture(params=["direct", "cached"])
def reopened(request, project, monkeypatch):
    """`project`, whose partial matches are found directly or through the cache."""
    if request.param == "cached":
        monkeypatch.setattr(match_storage, "_MAX_DIRECT_SYNSETS", 0)
    return Project(project.path)


@pytest.mark.parametrize(("relation", "expected"), LINKED_LANGUAGES.items())
def test_every_analysis_counts_the_same_languages(reopened, relation, expected, tmp_path):
    project, pair = reopened, "source_label == 'skin' and target_label == 'bark'"
    if relation != "affix":
        pair += " or source_label == 'bark' and target_label == 'skin'"
    states = project.states("SKIN", "BARK", relation=relation)
    assert sorted(states.query("state == 'colexifies'")["name"]) == expected
    assert sorted(project.evidence("SKIN", "BARK", relation=relation)["name"]) == expected
    for rows in (
        project.areal("SKIN", "BARK", "Africa", relation=relation),
        project.domain(["SKIN", "BARK"], "Africa", relation=relation).query(pair),
        project.rank(min_attested=1, relation=relation).query(pair),
    ):
        assert rows[["languages", "colexifying"]].to_numpy().tolist() == [[5, len(expected)]]
    project.export("pairs", tmp_path / "pairs.csv", relation=relation)
    assert pd.read_csv(tmp_path / "pairs.csv").query(pair)["languages"].item() == len(expected)
    neighbours = project.neighbours("haut", "Distinct", relation=relation).query(pair)
    assert set(neighbours["languages"]) == {len(expected)}


def test_affix_leads_from_the_contained_word(project):
    states = project.states("BARK", "SKIN", relation="affix")
    assert states.query("state == 'colexifies'")["name"].tolist() == ["Reversed"]
    rows = project.neighbours("rinde", "Distinct", relation="affix")
    assert sorted(rows[["target_label", "direction", "languages"]].to_numpy().tolist()) == [
        ["skin", "backward", 1],
        ["skin", "forward", 1],
        ["tree", "backward", 2],
    ]


def test_evidence_marks_the_shared_part(project):
    shared = project.states("SKIN", "BARK", relation="loose").set_index("name")["shared"]
    assert shared[["Full", "Host", "Reversed"]].tolist() == [
        ["kulit"],
        ["[pelo]", "moku [pelo]"],
        ["[nasi]", "[nasi]wara"],
    ]
    forms = project.evidence("SKIN", "BARK", relation="overlap")["forms"].item()
    assert list(forms) == ["eti-[daro]", "wan-[daro]"]


def test_patterns_and_unions_use_the_relation(project):
    rows = project.patterns("SKIN", "BARK", "TREE", relation="loose").set_index("name")
    assert rows["pattern"]["Host"] == "SKIN=BARK / BARK=TREE"
    rows = project.areal("SKIN|TREE", "BARK", "Africa", relation="affix")
    assert rows[["languages", "colexifying"]].to_numpy().tolist() == [[5, 2]]


def test_cldf_export_keeps_the_direction_of_an_affix(project, tmp_path):
    project.export("cldf", tmp_path / "cldf", pairs=["TREE=BARK"], relation="affix")
    assert pd.read_csv(tmp_path / "cldf/parameters.csv")["Name"].item() == "tree in bark"
    assert (pd.read_csv(tmp_path / "cldf/values.csv")["Value"] == "present").sum() == 2


def test_colexifications_of_a_language_have_the_marked_forms(project):
    rows = project.colexifications("Host", relation="affix").set_index("source_label")
    assert rows["forms"].to_dict() == {
        "tree": ["[moku]", "[moku] pelo"],
        "skin": ["[pelo]", "moku [pelo]"],
    }
    assert project.colexifications("Full")["forms"].tolist() == [["kulit"]]


@pytest.mark.parametrize("suffix", ["graphml", "gexf"])
@pytest.mark.parametrize(
    ("relation", "edge_type"), [("affix", "directed"), ("loose", "undirected")]
)
def test_only_a_graph_of_affixes_is_directed(project, tmp_path, suffix, relation, edge_type):
    path = tmp_path / f"graph.{suffix}"
    project.export("graph", path, relation=relation)
    assert f'="{edge_type}"' in path.read_text(encoding="utf-8")


def test_cached_matches_follow_the_dataset_filter_and_a_new_build(tmp_path, monkeypatch):
    monkeypatch.setattr(match_storage, "_MAX_DIRECT_SYNSETS", 0)
    project = Project(tmp_path / "project")
    for count, name in enumerate(["first", "second"], 1):
        path = tmp_path / f"{name}.csv"
        path.write_text(f"language,concept,form\n{name},HAND,hand\n{name},GLOVE,handschuh\n")
        project.ingest(path)
        assert len(project.evidence("HAND", "GLOVE", relation="affix")) == count
    assert len(project.evidence("HAND", "GLOVE", relation="affix", datasets="first")) == 1


def test_unknown_relation_is_refused(project):
    with pytest.raises(InputError, match="full, affix, overlap, loose"):
        project.states("SKIN", "BARK", relation="partial")


def test_chance_model_separates_a_derivation_from_accidents(tmp_path):
    rng = random.Random(0)
    syllables = [consonant + vowel for consonant in "pkmn" for vowel in "aiu"]
    rows = []
    for family in range(30):
        # The first ten concepts always have one syllable, so they are often inside longer words.
        words = ["".join(rng.choices(syllables, k=1 if n < 10 else 3)) for n in range(40)]
        if family < 10:
            words[39] = words[38] + rng.choice(syllables)
        rows += [(f"Q{family}", f"F{family}", f"qq{n}", word) for n, word in enumerate(words)]
    table = pd.DataFrame(rows, columns=["language", "family", "concept", "form"])
    table.to_csv(tmp_path / "words.csv", index=False)
    project = Project(tmp_path / "project")
    project.ingest(tmp_path / "words.csv")
    chance = get_chance_table(project.select_sample(DataFilter(relation="affix"))).to_frame()
    assert (chance["families"] >= 8).sum() > 10
    significant = chance.query("q_chance < 0.05")
    assert significant[["source", "target"]].to_numpy().tolist() == [["own:qq38", "own:qq39"]]
    directions = project.direction()
    assert (directions["p_sign"] < 0.01).sum() > 10
    assert directions["source"][0] == "own:qq38"
    assert (directions["q_value"][1:] > 0.05).all()
    for base in ("own:qq38|own:qq37", "own:qq0|own:qq1"):
        [row] = project.direction(base, "own:qq39").to_dict("records")
        assert row["p_sign"] < 0.05
        assert (row["p_value"] < 0.05) == (row["q_chance"] < 0.05) == ("qq38" in base)


def test_related_affix_pairs_keep_the_role_of_each_concept(tmp_path):
    rows = [
        (f"Q{index}", f"F{index}", concept, form)
        for index in range(4)
        for concept, form in {"SKIN": "kulit", "BARK": "kulit kayu", "LIP": "kulit mulut"}.items()
        if concept != "BARK" or index == 0
    ]
    rows += [(f"Q{index}", f"F{index}", "HAIR", "kul") for index in range(4)]
    table = pd.DataFrame(rows, columns=["language", "family", "concept", "form"])
    table.to_csv(tmp_path / "words.csv", index=False)
    project = Project(tmp_path / "project")
    project.ingest(tmp_path / "words.csv")
    related = project.related_pairs("SKIN", "BARK", relation="affix")
    columns = ["source_label", "target_label", "direction", "colexifying"]
    assert related[columns].to_numpy().tolist() == [["skin", "lip", "forward", 4]]
