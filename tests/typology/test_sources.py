"""Aggregates, repeated sources, replication and richness."""

import numpy as np
import pandas as pd
import pytest

from colexis import Project
from colexis.filters import DataFilter
from colexis.typology.analyses.ranking import summarize_distribution
from colexis.typology.pair_counts import ConceptPairs, SampleHierarchy, create_pair_counts

#: (source, macroarea, family count, whether each family colexifies ARM and HAND)
CONFOUNDED = [("north", "Papunesia", 12, True), ("south", "Africa", 12, False)]
REPLICATED = [
    (source, area, 8, area == "Papunesia" and source != "third")
    for source in ("first", "second", "third")
    for area in ("Papunesia", "Africa")
]


def write_cldf(directory, groups, is_aggregate=True, concepts=(1673, 1277)):
    """Write a CLDF wordlist of isolates that have a word for each of the two `concepts`."""
    languages, forms = [], []
    for source, macroarea, family_count, colexifies in groups:
        for index in range(family_count):
            name = f"{macroarea}{source}{index}"
            language_id = f"{source}-{name}" if is_aggregate else name
            languages.append((language_id, name, f"F{name}", macroarea, source))
            words = ("limatoka", "limatoka" if colexifies else "kanusepi")
            forms += [(language_id, *sense) for sense in zip(concepts, words, strict=True)]
    directory.mkdir()
    languages = pd.DataFrame(languages, columns=["ID", "Name", "Family", "Macroarea", "Dataset"])
    languages.iloc[:, : 5 if is_aggregate else 4].to_csv(directory / "languages.csv", index=False)
    forms = pd.DataFrame(forms, columns=["Language_ID", "Parameter_ID", "Form"])
    forms.to_csv(directory / "forms.csv", index_label="ID")
    parameters = pd.DataFrame({"ID": concepts, "Name": concepts, "Concepticon_ID": concepts})
    parameters.to_csv(directory / "parameters.csv", index=False)
    return directory


@pytest.fixture
def ingest(tmp_path):
    def create_project(*paths):
        project = Project(tmp_path / "project")
        project.ingest(list(paths))
        return project

    return create_project


def test_aggregate_is_controlled_by_the_source_of_each_variety(ingest, tmp_path):
    project = ingest(write_cldf(tmp_path / "bank", CONFOUNDED))
    [row] = project.areal("ARM", "HAND", "Papunesia", method="permutation").to_dict("records")
    assert (row["languages"], row["colexifying"], row["tested"], row["p_value"]) == (12, 12, 0, 1)
    assert "Not tested: no dataset has comparable languages" in row["note"]
    [row] = project.areal("ARM", "HAND", "Papunesia").to_dict("records")
    assert pd.isna(row["p_value"]) and "source and geography not separable" in row["note"]
    assert project.discover().empty


def test_finding_counts_its_sources_and_a_repeated_source_once(ingest, tmp_path):
    project = ingest(
        write_cldf(tmp_path / "bank", REPLICATED),
        write_cldf(tmp_path / "first", REPLICATED[:2], is_aggregate=False),
    )
    [row] = project.discover().to_dict("records")
    assert (row["area"], row["languages"], row["tested"]) == ("Papunesia", 24, 24)
    assert (row["replications"], row["testable_sources"], row["attesting_sources"]) == (2, 2, 2)
    by_dataset = project.areal("ARM", "HAND", "Papunesia", by_dataset=True)
    assert dict(by_dataset[["dataset", "languages"]].values) == {
        "first": 8,
        "second": 8,
        "third": 8,
    }
    assert project.areal("ARM", "HAND", "Papunesia", datasets="bank")["languages"][0] == 24


@pytest.mark.parametrize(
    ("filters", "expected_sources"),
    [
        ({"exclude_datasets": "first"}, ["second", "third"]),
        ({"exclude_datasets": "Third"}, ["first", "second"]),
        ({"datasets": "second"}, ["second"]),
        ({"datasets": ["first", "third"]}, ["first", "third"]),
    ],
)
def test_dataset_filters_accept_the_sources_of_an_aggregate(
    ingest, tmp_path, filters, expected_sources
):
    project = ingest(
        write_cldf(tmp_path / "bank", REPLICATED),
        write_cldf(tmp_path / "first", REPLICATED[:2], is_aggregate=False),
    )
    rows = project.areal("ARM", "HAND", "Papunesia", by_dataset=True, **filters)
    assert dict(rows[["dataset", "languages"]].values) == dict.fromkeys(expected_sources, 8)


def test_segmented_ids_is_a_copy_of_ids(ingest, tmp_path):
    groups = [("ids", "Africa", 3, False)]
    project = ingest(
        *(write_cldf(tmp_path / name, groups, False) for name in ("ids", "idssegmented"))
    )
    varieties = project.select_sample(DataFilter()).hierarchy.varieties
    assert varieties["datasets"].tolist() == [["ids"]] * 3


def test_concept_and_its_broader_concept_are_no_finding(ingest, tmp_path):
    path_or_road, path = 2457, 2252
    project = ingest(write_cldf(tmp_path / "bank", REPLICATED, concepts=(path_or_road, path)))
    assert project.areal("PATH OR ROAD", "PATH", "Papunesia")["p_value"][0] < 0.001
    assert project.discover().empty


def test_only_broader_and_narrower_concepts_are_nested(toy):
    concepts = toy.lexicon.concepts
    nodes = concepts.frame.set_index("gloss")["synset"]
    sources = nodes[["ROAD", "SIBLING", "LOWER ARM", "ARM", "TREE", "HAND"]]
    targets = nodes[["PATH OR ROAD", "OLDER BROTHER", "HAND", "HAND", "WOOD", "FINGER"]]
    assert concepts.is_nested(sources, targets).tolist() == [True] * 3 + [False] * 3


def test_homographs_have_one_gloss_in_different_categories(toy):
    concepts = toy.lexicon.concepts
    nodes = concepts.frame.set_index("gloss")["synset"]
    sources = [*nodes[["FLY (INSECT)", "WE (INCLUSIVE)", "SEE"]], "own:a"]
    targets = [*nodes[["FLY (MOVE THROUGH AIR)", "WE (EXCLUSIVE)", "EYE"]], "own:b"]
    assert concepts.is_homograph(sources, targets).tolist() == [True, False, False, False]


def test_note_reports_a_test_that_uses_few_of_the_languages(ingest, tmp_path):
    groups = [*CONFOUNDED, ("both", "Papunesia", 3, False), ("both", "Africa", 4, True)]
    project = ingest(write_cldf(tmp_path / "bank", groups))
    [row] = project.areal("ARM", "HAND", "Papunesia", method="permutation").to_dict("records")
    assert (row["languages"], row["tested"], row["tested_outside"]) == (15, 3, 4)
    assert (row["compared"], row["compared_outside"], row["effect"]) == (3, 4, -1)
    assert "use only 3 of the 15 languages inside" in row["note"]


def test_non_commercial_source_of_an_aggregate_is_in_its_licence(ingest, tmp_path):
    project = ingest(write_cldf(tmp_path / "bank", [("vanuatuvoices", "Papunesia", 2, True)]))
    licence = project.lexicon.datasets["licence"][0]
    assert licence == "vanuatuvoices: CC BY-NC 4.0 (non-commercial)"


@pytest.mark.parametrize(
    ("forms", "word_count"),
    [
        (["coːd", "ɟoc", "tuwud", "cuwud", "cuwuṭ", "ɟuwad", "ɟuwud", "ɟuwəd"], 1),
        (["guɲar", "gu5ar", "kuɲar", "punpulu", "puṇpulu"], 2),
        (["sas", "сас", "свах"], 2),
        (["aquí", "hic", "ban", "nan"], 4),
        (["主人", "夫人", "亭主"], 3),
    ],
)
def test_richness_counts_words_and_not_respellings(ingest, tmp_path, forms, word_count):
    rows = pd.DataFrame({"language": "Aaa1", "concept": "EYE", "form": forms})
    rows.to_csv(tmp_path / "eye.csv", index=False)
    varieties = ingest(tmp_path / "eye.csv").select_sample(DataFilter()).hierarchy.varieties
    assert varieties[["senses", "richness"]].values.tolist() == [[len(forms), word_count]]


def test_richness_of_a_merged_variety_omits_an_excluded_dataset(wordnet, tmp_path):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"olio": [1740], "kappale": [1930]}), name="first")
    project.ingest(wordnet("fin", {"entiteetti": [1740], "esine": [1930]}), name="second")
    for datasets, richness in (((), 2), (("first",), 1)):
        varieties = project.select_sample(DataFilter(datasets=datasets)).hierarchy.varieties
        assert varieties["richness"].tolist() == [richness]


def test_cldf_export_omits_a_repeated_variety(ingest, tmp_path):
    project = ingest(
        write_cldf(tmp_path / "bank", REPLICATED),
        write_cldf(tmp_path / "first", REPLICATED[:2], is_aggregate=False),
    )
    project.export("cldf", tmp_path / "cldf", pairs=["ARM=HAND"])
    values = pd.read_csv(tmp_path / "cldf/values.csv")["Value"]
    assert values.value_counts().to_dict() == {"absent": 32, "present": 16}


@pytest.mark.parametrize(("second_count", "is_inherited"), [(1, False), (6, True)])
def test_inherited_pair_must_hold_in_a_second_source(second_count, is_inherited):
    # Each source has 20 languages of the family, and 20 isolates.
    languages = pd.DataFrame({"language": range(80), "macroarea": "Africa"})
    languages["family"] = ["Large" if index % 40 < 20 else f"F{index}" for index in range(80)]
    varieties = pd.DataFrame({"counts_as": range(80), "dataset": np.arange(80) // 40})
    colexified = np.isin(np.arange(80), [*range(20), *range(40, 40 + second_count)])
    counts, rows = create_pair_counts(np.ones(80), colexified), np.zeros(1, int)
    summary = summarize_distribution(
        SampleHierarchy(varieties.assign(richness=1), languages),
        ConceptPairs(counts.attested, rows, rows, counts.colexified),
    )
    assert (summary["p_family"].item() < 0.001) == is_inherited
