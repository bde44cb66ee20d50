"""Each node has a label of its own, by which it resolves and is found."""

import duckdb
import pytest

from colexis import Project
from colexis.lexicon import search
from colexis.lexicon.labels import qualify_duplicate_labels

LABELS = {
    "wn:13480848-n": "fire",
    "wn:14842847-n": "fire (element)",
    "wn:09416076-n": "stone",
    "wn:02124748-v": "smell (perceive)",
    "wn:02190166-n": "fly (insect)",
    "wn:13912260-n": "tree (plane figure)",
    "wn:02084071-n": "dog",
}


def test_starter_labels_are_unique_ignoring_case(starter):
    labels = starter.lexicon.sql("SELECT label FROM synsets")["label"]
    assert len(labels) > 117_000
    assert labels.str.lower().is_unique


def test_labels_do_not_depend_on_the_project(starter, tmp_path):
    rows = [f"{synset[3:]}\tlemma\tsana" for synset in LABELS]
    path = tmp_path / "wn-data-fin.tab"
    path.write_text("\n".join(["# Test\tfin\turl\tCC0", *rows]), encoding="utf-8")
    project = Project(tmp_path / "project")
    project.ingest(path)
    assert project.lexicon.get_labels(LABELS) == starter.lexicon.get_labels(LABELS) == LABELS


def test_label_resolves_to_its_own_node(starter):
    rows = starter.lexicon.sql("SELECT id, label FROM synsets").sample(25, random_state=0)
    expected = LABELS | dict(rows.to_numpy())
    assert [starter.lexicon.concept(label).id for label in expected.values()] == list(expected)


@pytest.mark.parametrize(
    ("word", "expected"),
    [("fly", "fly (move through air)"), ("smell", "smell (perceive)"), ("Fire", "fire")],
)
def test_plain_word_resolves_to_its_most_attested_concept(starter, word, expected):
    assert starter.lexicon.concept(word).label == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("SMELL (PERCEIVE)", "smell (perceive)"), ("LOWER ARM", "forearm"), ("shoulderb", "scapula")],
)
def test_search_finds_a_concepticon_gloss(starter, text, expected):
    assert search.search_concepts(starter.lexicon, text, 5)["label"].iloc[0] == expected


def test_other_nodes_are_qualified_by_kind_and_then_by_id():
    with duckdb.connect() as database:
        database.execute(
            """CREATE TABLE nodes AS FROM (VALUES
                ('wn:1', 'fly', 'n', true), ('own:Fly', 'Fly', NULL, false),
                ('bn:1v', 'fly', 'v', false), ('bn:2v', 'fly', 'v', false),
                ('own:sago', 'sago', NULL, false), ('own:x', 'fly (bn:2v)', NULL, false)
            ) rows(id, label, pos, is_bundled)"""
        )
        qualify_duplicate_labels(database, "nodes")
        assert dict(database.sql("SELECT id, label FROM nodes").fetchall()) == {
            "wn:1": "fly",
            "own:Fly": "Fly (own)",
            "bn:1v": "fly (verb)",
            "bn:2v": "fly (bn:2v) (bn:2v)",
            "own:sago": "sago",
            "own:x": "fly (bn:2v)",
        }
