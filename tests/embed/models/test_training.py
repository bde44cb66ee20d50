import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from colexis import InputError, Project
from colexis.embed import weights
from colexis.embed.affixes import build_affix_matrix
from colexis.embed.models.enriched import encoders

KILLED_WHILE_SAVING = """
import os, signal, sys
import numpy as np
from colexis import Project

def save(path, *arguments, **options):
    path.write_bytes(b"half an array")
    os.kill(os.getpid(), signal.SIGKILL)

np.save = save
Project(sys.argv[1]).embed(dimensions=4)
"""


def make_synset_ids(*numbers):
    return pd.Index([f"wn:{number:08}-n" for number in numbers])


def get_model_states(project):
    return project.models.get_status().set_index("model")["state"]


def test_killed_training_keeps_previous_model_and_is_cleaned_up(project_copy):
    before, model_directory = (
        project_copy.similar("tree", "eng", model="syn2vec"),
        project_copy.path / "models/syn2vec",
    )
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, project_copy.path])
    assert killed.returncode == -signal.SIGKILL
    assert len(list(model_directory.iterdir())) == 2
    after = Project(project_copy.path).models.load_if_current("syn2vec").similar("tree", "eng")
    pd.testing.assert_frame_equal(after, before)
    project_copy.embed(dimensions=4)
    assert len(list(model_directory.iterdir())) == 1


def test_a_changed_graph_retrains_a_model_with_its_settings(project_copy, wordnet):
    project_copy.ingest(wordnet("nld", {"maan": [15, 4]}))
    assert set(get_model_states(project_copy)) == {"stale"}
    assert project_copy.models.get("syn2vec").vectors(["moon"], "eng").shape == (1, 12)
    assert (
        project_copy.score([("moon", "fire")], "eng", model="syn2vec")["similarity"].notna().all()
    )
    assert get_model_states(project_copy).tolist() == ["trained", "stale", "stale"]


def test_corrupt_model_is_retrained(project_copy):
    before = project_copy.similar("tree", "eng", model="weighted")
    (vectors,) = project_copy.path.glob("models/weighted/*/vectors.npy")
    vectors.unlink()
    vectors.write_bytes(b"")
    after = Project(project_copy.path).similar("tree", "eng", model="weighted")
    pd.testing.assert_frame_equal(after, before)


def test_the_default_is_enriched_only_with_wordnets_relations(trained_project, tmp_path, wordnet):
    plain = Project(tmp_path / "plain")
    plain.ingest(wordnet("fin", {"puu": [1, 2]}))
    assert (plain.models.default_name, trained_project.models.default_name) == (
        "weighted",
        "enriched",
    )
    assert plain.score([("puu", "puu")], "fin")["similarity"].tolist() == [pytest.approx(1)]


def test_enriched_omits_encoders_until_they_are_installed(project_copy, monkeypatch):
    monkeypatch.setattr(encoders, "is_installed", lambda: False)
    assert project_copy.embed("enriched", dimensions=12)["without"][0] == "glosses translation"
    monkeypatch.setattr(encoders, "is_installed", lambda: True)
    assert get_model_states(project_copy)["enriched"] == "stale"


def test_unknown_feature_is_rejected(trained_project):
    with pytest.raises(InputError, match=r"no feature 'glosses'\. Choose from polysemy"):
        trained_project.embed("weighted", without="glosses")


def test_data_without_colexifications_cannot_be_embedded(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"puu": [1], "kuu": [2]}))
    for model in ("syn2vec", "weighted", "enriched"):
        with pytest.raises(InputError, match="nothing to embed"):
            project.embed(model)


def test_edge_weight_sums_log_evidence_over_families(trained_project):
    lexicon, edges = trained_project.lexicon, trained_project.graph.export_edges()
    synsets = pd.Index(edges.synsets)
    tree, wood = synsets.get_indexer(make_synset_ids(1, 2))

    def compute_weight(*without):
        return weights.build_full_graph(edges, lexicon, synsets, without)[wood, tree]

    # Danish with Swedish, Mandarin, and Finnish, whose word has three senses.
    evidence = np.log(1 + 2) + np.log(1 + 1) + np.log(1 + 0.5)
    assert compute_weight("chance") == pytest.approx(evidence)
    assert compute_weight("chance", "families") == 3.5
    assert compute_weight("chance", "families", "polysemy") == 4
    # Five varieties have words for both synsets.
    assert compute_weight() == pytest.approx(evidence**2 / (evidence + 5 * 0.01))


def test_shrinkage_lowers_the_cosines_of_a_synset_with_a_low_degree():
    vectors = weights.normalize_or_zero(np.ones((3, 2000), np.float32))
    graph = sparse.csr_array(np.array([[0, 30, 0.3], [30, 0, 0], [0.3, 0, 0]], np.float32))
    shrunk = weights.shrink_similarities(vectors, graph, seed=0)
    assert shrunk[1:] @ shrunk[0] == pytest.approx([0.99, 0.5**0.5], abs=0.03)


@pytest.mark.parametrize(
    ("word", "other_words", "expected"),
    [
        ("hijacking", [], 0),
        ("elf-king", [], 1),
        ("elfking", ["elf"], 1),
        ("elfsking", ["elf"], 1),
        ("viceking", ["vicechair", "chair", "vicemayor", "mayor"], 1),
    ],
)
def test_the_rest_of_a_partial_match_must_be_a_morpheme(
    tmp_path, wordnet, word, other_words, expected
):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("dan", {"king": [1], word: [2]} | {w: [3, 4] for w in other_words}))
    assert build_affix_matrix(project.lexicon, make_synset_ids(1, 2, 3))[0, 1] == expected


def test_affix_weight_is_divided_among_sense_pairs(trained_project):
    tree, timber, forest, _, firewood, apple_tree = range(6)
    expected = np.zeros((6, 6))
    expected[firewood, [timber, forest]] = 0.5
    # Finnish omenapuu adds nothing: puu is shorter than the minimum part length.
    expected[apple_tree, tree] = 1
    actual = build_affix_matrix(trained_project.lexicon, make_synset_ids(*range(1, 7))).toarray()
    np.testing.assert_array_equal(actual, expected + expected.T)


def test_weighted_has_higher_spearman_than_syn2vec(starter_copy):
    scores = {}
    for model in ("syn2vec", "weighted"):
        starter_copy.embed(model, dimensions=96)
        (scores[model],) = starter_copy.evaluate(model=model, covered_by="syn2vec")["spearman"]
    assert 0.45 < scores["syn2vec"] < scores["weighted"] - 0.01
