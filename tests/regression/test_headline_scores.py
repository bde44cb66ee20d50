"""The published LSIM scores of the models trained on the Open Multilingual Wordnet."""

import pytest

from colexis import Project

PAPER_LANGUAGES = ["ara", "eng", "spa", "fin", "fra", "heb", "pol", "rus", "cmn"]

pytestmark = pytest.mark.xdist_group("omw")


@pytest.fixture(scope="module")
def omw_project(shared, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("omw") / "project")
    project.ingest(shared / "omw")
    return project


def compute_mean_score(project, shared, **options):
    scores = project.evaluate(shared / "multisimlex", **options).set_index("language")
    return scores.loc[PAPER_LANGUAGES, "spearman"].mean()


def test_syn2vec_score_on_all_pairs(omw_project, shared):
    assert compute_mean_score(omw_project, shared) == pytest.approx(0.647, abs=0.002)


def test_weighted_score_on_held_out_pairs(omw_project, shared):
    options = {"model": "weighted", "split": "even", "covered_by": "syn2vec"}
    assert compute_mean_score(omw_project, shared, **options) == pytest.approx(0.737, abs=0.002)
