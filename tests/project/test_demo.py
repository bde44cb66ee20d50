import json

import pytest

from colexis import Project


def test_demo_scores_the_starter_on_simlex(starter_copy, cli):
    result = cli("demo", "--no-dashboard", "--project", starter_copy.path, "--format", "json")
    score = json.loads(result.stdout)[0]
    assert (score["model"], score["pairs_total"]) == ("syn2vec", 999)
    assert score["spearman"] == pytest.approx(0.556, abs=0.005)
    assert score["pairs_scored"] > 980


def test_demo_leaves_an_existing_project_unchanged(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"puu": [1, 2]}))
    stamp = project.lexicon.stamp
    assert project.demo().empty
    assert project.lexicon.stamp == stamp
