"""A project stored by each released format opens whole. The zips are never regenerated."""

import shutil
from pathlib import Path

import pytest

from colexis import Project
from colexis.workspace import FORMAT_VERSION

EDGES_QUERY = "MATCH (a)-[e:{}]->(b) RETURN a.label AS a, b.label AS b, e.language AS language"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored_project(request, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{request.param}.zip"), tmp_path)
    return Project(tmp_path)


def read_edges(project, kind="COLEXIFIES"):
    return list(project.query(cypher=EDGES_QUERY.format(kind)).itertuples(index=False, name=None))


def assert_complete(project):
    assert len(read_edges(project)) == 7
    assert {("tree", "wood", "fin"), ("tree", "fire", "field-Tauya")} < set(read_edges(project))
    assert ("arm", "hand", "field-Tauya") in read_edges(project, "INFERRED_COLEXIFIES")
    assert project.review().set_index("name").loc["hot stuff", "match"] == "FIRE"
    assert project.areas().set_index("name").loc["Highlands", "definition"] == "circle:-6,145,300"
    assert len(project.domains().set_index("name").loc["timber", "synsets"]) == 2


def test_stored_project_opens_with_its_words_edits_areas_and_models(stored_project):
    is_migrated = stored_project.workspace.needs_migration
    assert_complete(stored_project)
    assert (
        stored_project.lexicon.lookup(["metsä"], "Finnish")["dataset"].tolist()
        == ["wn-data-fin-test"] * 3
    )
    states = stored_project.models.get_status().set_index("model")["state"]
    # The migration moves FIRE to another synset, so the models are retrained with their settings.
    assert {states["syn2vec"], states["weighted"]} == {"stale" if is_migrated else "trained"}
    assert stored_project.models.get_settings("syn2vec").dimensions == 4
    nearest = stored_project.similar("puu", "fin", model="weighted").iloc[0]
    assert (nearest["word"], round(nearest["similarity"], 3)) == ("metsä", 0.768)


def test_a_graph_that_ladybug_cannot_open_is_rebuilt_from_the_parquet_files(stored_project):
    [graph] = stored_project.path.glob("generations/*/graph.lbug")
    graph.write_bytes(b"the file of another release")
    stored_project.rebuild()
    assert_complete(stored_project)


def test_stored_project_accepts_more_data(stored_project, wordnet):
    stored_project.ingest(wordnet("swe", {"trä": [13104059, 15098161]}))
    assert ("tree", "wood", "swe") in read_edges(stored_project)
    assert len(read_edges(stored_project)) == 8
