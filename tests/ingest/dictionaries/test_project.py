import pytest

import colexis
from colexis.filters import DataFilter
from colexis.typology import chance_table

LEXICON = r"""
\lx pelu
\hm 1
\ps n
\sn 1
\ge hand
\sn 2
\ge arm
\sn 3
\ge bank

\lx pelu
\hm 2
\ps n
\ge moon
"""
BANK_ROW = ("sense", "field", "pelu¹ n 3: bank")


@pytest.fixture
def project(tmp_path):
    (tmp_path / "field.sfm").write_text(LEXICON, encoding="utf-8")
    project = colexis.Project(tmp_path / "project")
    project.ingest(tmp_path / "field.sfm", language="Kalamang")
    return project


def test_evidence_shows_homonym_numbers(project):
    [row] = project.evidence("HAND", "MOON").itertuples()
    assert (row.name, list(row.source_values)) == ("Kalamang", ["pelu²", "pelu¹"])
    assert project.lexicon.read_translations("kgv")["gloss"].tolist() == [
        "arm",
        "bank",
        "hand",
        "moon",
    ]


def test_exclude_homonyms_keeps_only_the_senses_of_one_entry(project):
    assert project.evidence("HAND", "MOON", exclude_homonyms=True).empty
    assert len(project.evidence("HAND", "ARM", exclude_homonyms=True)) == 1
    assert len(project.colexifications("Kalamang")) == 3
    assert len(project.colexifications("Kalamang", exclude_homonyms=True)) == 1


def test_review_corrects_links_and_keeps_the_edits_on_a_new_ingest(project, tmp_path):
    rows = project.review().set_index("name")
    assert rows.loc[BANK_ROW[2], "status"] == "unmatched"
    assert rows.loc[BANK_ROW[2], "confidence"] < 0.7 < rows.loc["pelu² n 1: moon", "confidence"]
    project.review({BANK_ROW: "RIVERBANK", ("sense", "field", "pelu² n 1: moon"): ""})
    project.ingest(tmp_path / "field.sfm")
    expected = {project.lexicon.concept(gloss).id for gloss in ("HAND", "ARM", "RIVERBANK")}
    assert set(project.lexicon.sql("FROM senses")["synset"]) == expected
    project.review({BANK_ROW: ""})
    assert len(project.lexicon.sql("FROM edges")) == 1


def test_exclude_homonyms_applies_to_neighbours(project):
    hand = project.lexicon.concept("HAND").id
    assert len(project.concept_neighbours(hand)) == 2
    assert len(project.concept_neighbours(hand, exclude_homonyms=True)) == 1


@pytest.mark.parametrize(
    ("what", "name"), [("edges", "edges.csv"), ("pairs", "pairs.csv"), ("graph", "graph.gexf")]
)
def test_exclude_homonyms_applies_to_exports(project, tmp_path, what, name):
    assert project.export(what, tmp_path / name, exclude_homonyms=True)["rows"].item() == 1


def test_homonym_number_does_not_lengthen_a_word_in_the_chance_model(project):
    sample = project.select_sample(DataFilter(exclude_homonyms=True))
    words, _ = chance_table.read_words(sample, sample.list_concepts())
    assert set(words.length) == {len("pelu")}


def test_states_show_homonym_numbers(project):
    [row] = project.states("HAND", "MOON").itertuples()
    assert (list(row.forms_a), list(row.forms_b)) == (["pelu¹"], ["pelu²"])
