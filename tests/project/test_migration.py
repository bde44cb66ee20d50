"""A project of format 1 is migrated when it is first opened."""

import json
import shutil
from pathlib import Path

import pytest

from colexis import ColexisError, Project
from colexis.build import pipeline
from colexis.workspace import Workspace, write_json


@pytest.fixture
def project_path(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path / "project")
    return tmp_path / "project"


def read_files(directory):
    paths = (path for path in directory.rglob("*") if ".colexis-locks" not in path.parts)
    return {path: path.read_bytes() for path in paths if path.is_file()}


def read_head(project_path):
    return json.loads((project_path / "colexis.json").read_bytes())


def test_first_read_migrates_once_and_keeps_the_project_id(project_path):
    old_head = read_head(project_path)
    evidence = Project(project_path).evidence("TREE", "WOOD")
    assert evidence.set_index("language").loc["fin", "source_values"].tolist() == ["puu"]
    head = read_head(project_path)
    assert (head["format"], head["id"]) == (2, old_head["id"])
    assert Project(project_path).lexicon.generation.name == head["generation"]


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError("No space left on device")])
def test_interrupted_migration_changes_no_file(project_path, monkeypatch, error):
    def raise_error(*arguments):
        raise error

    expected = read_files(project_path)
    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, ColexisError)):
        patch.setattr(pipeline, "build_embedded_graph", raise_error)
        Project(project_path).info()
    assert read_files(project_path) == expected
    assert len(Project(project_path).lexicon.sql("FROM edges")) == 7


def test_replacements_are_installed_after_a_kill_that_follows_the_switch(project_path):
    generation = Project(project_path).lexicon.generation
    write_json(generation.replacements_path / "typology" / "areas.json", {"Coast": "circle:0,0,9"})
    assert "Coast" in set(Project(project_path).areas()["name"])


def test_read_only_project_is_read_from_a_migrated_copy(project_path, tmp_path, monkeypatch):
    monkeypatch.setenv("COLEXIS_CACHE", str(tmp_path / "cache"))
    # Permission bits do not restrict root, which runs the tests in a container.
    monkeypatch.setattr(Workspace, "is_writable", property(lambda self: self.path != project_path))
    expected = read_files(project_path)
    project = Project(project_path)
    assert "source_values" in project.evidence("TREE", "WOOD")
    assert "Highlands" in set(project.areas()["name"])
    assert project.similar("puu", "fin", model="weighted").iloc[0]["word"] == "metsä"
    assert read_files(project_path) == expected
    assert Project(project_path).lexicon.generation.path == project.lexicon.generation.path


def test_invalid_unapplied_edit_does_not_block_the_migration(project_path, caplog):
    path = project_path / "review.csv"
    path.write_bytes(path.read_bytes().replace(b"hot stuff,FIRE", b"hot stuff,FYRE"))
    assert Project(project_path).review().set_index("name").loc["hot stuff", "match"] == "FYRE"
    assert "this edit is not applied" in caplog.text


def test_models_stay_current_if_the_migration_changes_no_sense(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"puu": [13104059, 15098161]}))
    generation = project.lexicon.generation
    write_json(generation.path / "manifest.json", generation.manifest | {"stamp": "old stamp"})
    write_json(project.path / "colexis.json", read_head(project.path) | {"format": 1})
    assert Project(project.path).lexicon.stamp == "old stamp"
