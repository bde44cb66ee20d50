"""An export replaces a previous export, and never the user's own files."""

import shutil

import pytest
from pycldf import StructureDataset

from colexis import InputError, Project


@pytest.mark.parametrize(
    ("what", "name"), [("words", "w.csv"), ("graph", "g.gexf"), ("cldf", "c.zip"), ("cldf", "c")]
)
def test_previous_export_is_replaced_by_any_project(project, tmp_path, what, name):
    project.export(what, tmp_path / name)
    shutil.copytree(project.path, tmp_path / "copy")
    [row_count] = Project(tmp_path / "copy").export(what, tmp_path / name, datasets=["more"])[
        "rows"
    ]
    assert row_count in (1, 2)


@pytest.mark.parametrize(("what", "name"), [("words", "w.csv"), ("cldf", "thesis.zip")])
def test_other_file_is_replaced_only_with_force(project, tmp_path, what, name):
    path = tmp_path / name
    path.write_text("mine")
    with pytest.raises(InputError, match="`force=True`"):
        project.export(what, path)
    assert path.read_text() == "mine"
    project.export(what, path, force=True)
    assert path.read_bytes() != b"mine"


def test_edited_export_is_not_replaced(project, tmp_path):
    path = tmp_path / "words.csv"
    project.export("words", path)
    path.write_text(path.read_text("utf-8") + "my note\n", "utf-8")
    with pytest.raises(InputError, match="changed since"):
        project.export("words", path)


def test_ingested_source_is_not_replaced_even_if_it_was_an_export(project, tmp_path):
    project.export("words", tmp_path / "trip.csv")
    other = Project(tmp_path / "other")
    other.ingest(tmp_path / "trip.csv")
    with pytest.raises(InputError, match="was read from this file"):
        other.export("words", tmp_path / "trip.csv")


def test_review_table_is_not_replaced_even_with_force(project):
    with pytest.raises(InputError, match="belongs to the project"):
        project.export("words", project.path / "review.csv", force=True)


def test_foreign_cldf_directory_is_refused_and_force_keeps_its_other_files(project, tmp_path):
    StructureDataset.in_dir(tmp_path).write(ValueTable=[])
    with pytest.raises(InputError, match="colexis did not export it"):
        project.export("cldf", tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    project.export("cldf", tmp_path, force=True)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert (tmp_path / "languages.csv").exists()


def test_cldf_names_have_no_spreadsheet_apostrophe(project, tmp_path):
    project.export("cldf", tmp_path, pairs=[('own:=qq<&">', "FIRE")])
    dataset = StructureDataset.from_metadata(tmp_path / "StructureDataset-metadata.json")
    assert [row["Name"][:4] for row in dataset["ParameterTable"]] == ["=qq<"]


def test_directory_export_keeps_other_exports(project, tmp_path):
    project.export("words", tmp_path / "words.csv")
    content = (tmp_path / "words.csv").read_bytes()
    project.export("cldf", tmp_path)
    assert (tmp_path / "words.csv").read_bytes() == content
