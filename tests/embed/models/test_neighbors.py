"""Which words `similar` lists, on the starter data."""

import pytest

from colexis import Project
from colexis.workspace import link_tree


@pytest.fixture(scope="module")
def model(starter, tmp_path_factory):
    path = tmp_path_factory.mktemp("neighbors") / "project"
    link_tree(starter.path, path)
    Project(path).embed("weighted", dimensions=64)
    return Project(path).models.get("weighted")


@pytest.mark.parametrize("target_language", ["English", "German"])
def test_neighbors_of_a_common_noun_exclude_proper_names(model, target_language):
    words = set(model.similar("mountain", "English", target_language, limit=200)["word"])
    assert words & {"mount", "Berg"}
    assert not words & {"Bromberg", "Bydgoszcz", "Nuremberg", "Nürnberg", "Kilimanjaro"}


@pytest.mark.parametrize(
    ("word", "language", "unrelated"),
    [("king", "English", "hijacking"), ("ring", "German", "Laminierung")],
)
def test_neighbors_exclude_words_that_share_an_ending_by_chance(model, word, language, unrelated):
    assert unrelated not in set(model.similar(word, "English", language, limit=100)["word"])


def test_neighbors_of_a_proper_name_include_proper_names(model):
    assert "Kreml" in set(model.similar("Kremlin", "English", "German")["word"])


def test_neighbors_come_from_the_standard_variety(model):
    words = model.similar("tree", "English", "Spanish", limit=50)["word"].tolist()
    assert "árbol" in words[:3] and "arbol" not in words


def test_a_variety_selected_by_id_takes_precedence(model):
    words = model.similar("tree", "English", "spa-002", limit=50)["word"].tolist()
    assert "arbol" in words and "árbol" not in words
