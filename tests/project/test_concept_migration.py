"""Saved domains and review edits of format 1 follow the concepts that moved."""

import json
import shutil
from pathlib import Path

import pytest

from colexis import Project

ELEMENT, COMBUSTION, TREE = "wn:14842847-n", "wn:13480848-n", "wn:13104059-n"


def open_format_1_project(path, override_row=""):
    """Open a project whose domain and review edit name FIRE and FLAME by their format-1 synsets."""
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), path)
    (path / "typology/domains.json").write_text(json.dumps({"hearth": [TREE, COMBUSTION, ELEMENT]}))
    review = (path / "review.csv").read_text(encoding="utf-8-sig")
    review = review.replace("hot stuff,FIRE", f"hot stuff,{ELEMENT}") + override_row
    (path / "review.csv").write_text(review, encoding="utf-8-sig")
    return Project(path)


def get_domain(project):
    return set(project.domains().set_index("name").at["hearth", "synsets"])


def get_field_synsets(project):
    return set(project.lexicon.sql("SELECT synset FROM senses WHERE dataset = 'field'")["synset"])


def test_domain_and_edit_follow_the_moved_concepts(tmp_path):
    project = open_format_1_project(tmp_path)
    assert get_domain(project) == {TREE, COMBUSTION, "concepticon:889"}
    assert project.review().set_index("name").at["hot stuff", "match"] == "FIRE"
    assert get_field_synsets(project) & {ELEMENT, COMBUSTION} == {COMBUSTION}


@pytest.mark.parametrize(
    ("override_row", "expected_domain"),
    [
        (f"synset,,fire,{ELEMENT},,\n", {TREE, ELEMENT, "concepticon:889"}),
        (f"synset,,FLAME,{COMBUSTION},,\n", {TREE, ELEMENT, COMBUSTION}),
    ],
)
def test_concept_stays_if_an_override_names_it_or_its_new_synset(
    tmp_path, override_row, expected_domain
):
    project = open_format_1_project(tmp_path, override_row)
    assert get_domain(project) == expected_domain
    assert project.lexicon.concept("FIRE").id == ELEMENT
    assert ELEMENT in get_field_synsets(project)
