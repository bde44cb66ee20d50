import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.decomposition import PCA

from colexis import InputError

PAIRS_CSV = """ID,word1,word2,score
1,tree,wood,5
2,tree,dog,0
3,heat,fire,4
4,goose,bird,4.5
5,fire,bird,1
6,moon,tree,0.5
7,geese,bird,4.4
"""


@pytest.fixture
def pairs_path(tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS_CSV)
    return tmp_path / "pairs.csv"


def test_lsim_is_the_papers_centring_pca_and_spearman(project_copy, pairs_path):
    table = pd.read_csv(pairs_path)[:5]
    words = sorted({*table["word1"], *table["word2"]})
    components = PCA().fit_transform(project_copy.models.get("syn2vec").vectors(words, "eng"))
    vectors = dict(
        zip(words, components / np.linalg.norm(components, axis=1)[:, None], strict=True)
    )
    cosines = [vectors[row.word1] @ vectors[row.word2] for row in table.itertuples()]
    (row,) = project_copy.evaluate(pairs_path, language="English").itertuples()
    assert (row.language, row.model, row.pairs_scored, row.pairs_total) == ("eng", "syn2vec", 5, 7)
    assert row.spearman == pytest.approx(spearmanr(cosines, table["score"]).statistic)
    assert project_copy.evaluations(pairs=True)["similarity"][:5].tolist() == pytest.approx(
        cosines, 1e-4
    )


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({}, [6, 7, 1]),
        ({"split": "odd"}, [4, 4, 1]),
        ({"split": "even"}, [2, 3, 0]),
        ({"covered_by": "syn2vec"}, [5, 5, 0]),
    ],
)
def test_evaluation_reports_coverage_and_estimated_pairs(project_copy, pairs_path, options, counts):
    rows = project_copy.evaluate(pairs_path, language="eng", model="enriched", **options)
    assert rows[["pairs_scored", "pairs_total", "pairs_guessed"]].to_numpy().tolist() == [counts]


def test_pos_false_ignores_part_of_speech(project_copy, tmp_path):
    path = tmp_path / "tagged.csv"
    path.write_text("word1,word2,pos,score\ndog,follow,V,6\ndog,follow,N,1\ntree,bird,N,0\n")
    with_pos, without_pos = (
        project_copy.evaluate(path, language="eng", model="weighted", pos=pos).iloc[0]
        for pos in (True, False)
    )
    assert (with_pos["used_pos"], without_pos["used_pos"]) == (True, False)
    assert with_pos["spearman"] == pytest.approx(1) and without_pos["spearman"] < 0.9


def test_retraining_discards_saved_evaluations(project_copy, pairs_path):
    for _ in range(2):
        project_copy.evaluate(pairs_path, language="eng")
    assert len(project_copy.evaluations()) == 1
    project_copy.embed(dimensions=4)
    assert project_copy.evaluations().empty


def test_language_without_words_scores_zero_pairs(project_copy, shared):
    rows = project_copy.evaluate(shared / "multisimlex", split="odd").set_index("language")
    assert len(rows) == 13 and rows.loc["cym", "pairs_scored"] == 0


def test_benchmark_without_language_is_rejected(project_copy, pairs_path):
    with pytest.raises(InputError, match=r"--language|`language="):
        project_copy.evaluate(pairs_path)
