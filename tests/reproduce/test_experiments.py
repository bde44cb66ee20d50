"""The experiments' results, checked against SciPy and against the synthetic ground truth."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from colexis.evaluate.intervals import Difference
from colexis.reproduce import figures, published_results
from colexis.reproduce.experiments.inventory import interleave_families
from colexis.reproduce.scores import evaluate_claim


def get_row(full_run, table, **keys):
    rows = full_run.tables[table].rows
    (actual,) = rows[(rows[list(keys)] == pd.Series(keys)).all(axis=1)].itertuples()
    return actual


def get_verdict(full_run, subject):
    return full_run.rows.loc[full_run.rows["subject"].str.startswith(subject), "verdict"].item()


def load_finnish_vectors(synthetic):
    """Return the Finnish words, and their vectors by cross and by the static file."""
    words = sorted({*synthetic.words["FIN 1"], *synthetic.words["FIN 2"]})
    path = synthetic.data / "vectors/planted.fi.vec"
    static = pd.read_csv(path, sep=" ", skiprows=1, header=None, index_col=0).loc[words]
    cross = synthetic.project.models.get("syn2vec").vectors(words, "fin")
    return pd.DataFrame(cross, words), pd.DataFrame(normalize(static), words)


def compute_reference_cosines(synthetic, vectors):
    """Compute cosines by the paper's procedure, with NaN for a pair with an unknown word."""
    vectors = vectors.dropna()
    rotated = pd.DataFrame(normalize(PCA().fit_transform(vectors)), vectors.index)
    first, second = (
        rotated.reindex(synthetic.words[side]).to_numpy() for side in ("FIN 1", "FIN 2")
    )
    return (first * second).sum(axis=1)


def test_methods_are_compared_on_common_pairs_and_reported_with_coverage(synthetic, full_run):
    cosines, human = (
        compute_reference_cosines(synthetic, load_finnish_vectors(synthetic)[1]),
        synthetic.scores["FIN"],
    )
    common = np.isfinite(compute_reference_cosines(synthetic, load_finnish_vectors(synthetic)[0]))
    coverage = get_row(full_run, "lsim.coverage", method="planted", language="fin")
    assert (coverage.pairs_scored, coverage.spearman) == (
        201,
        pytest.approx(spearmanr(cosines, human)[0]),
    )
    compared = full_run.tables["lsim.methods"].rows.query("language == 'fin' and pairs > 0")
    assert set(compared["method"]) == {"cross", "maxsim", "mono", "planted", "ARES", "C+S"}
    mono = get_row(full_run, "lsim.coverage", method="mono", language="fin").pairs_scored
    assert set(compared["pairs"]) == {mono}
    assert mono <= common.sum() < 201


def test_fusion_matches_pca_of_concatenated_vectors(synthetic, full_run):
    cosines = compute_reference_cosines(
        synthetic, pd.concat(load_finnish_vectors(synthetic), axis=1, ignore_index=True)
    )
    expected = spearmanr(cosines, synthetic.scores["FIN"], nan_policy="omit")[0]
    actual = get_row(full_run, "lsim.coverage", method="C+S", language="fin")
    assert actual.spearman == pytest.approx(expected, abs=1e-3)
    assert actual.low < actual.spearman < actual.high


def test_cross_matches_evaluate_on_lsim_and_clsim(synthetic, full_run):
    directory = synthetic.data / "multisimlex"
    rows = full_run.project.evaluate(directory, directory / "cross-lingual").set_index("language")[
        "spearman"
    ]
    assert (
        get_row(full_run, "lsim.coverage", method="cross", language="eng").spearman == rows["eng"]
    )
    assert get_row(full_run, "clsim.coverage", languages="eng-fin").spearman == rows["eng-fin"]


def test_cross_beats_mono_when_each_language_has_a_partial_graph(full_run):
    assert get_verdict(full_run, "cross beats mono") == "held"
    assert get_row(full_run, "lsim.tests", method="cross", against="mono").p_value < 0.01


def test_ground_truth_synset_vectors_correlate_with_ratings(full_run):
    assert get_row(full_run, "lsim.coverage", method="ARES", language="fin").spearman > 0.9


def test_pos_tags_partition_the_pairs(full_run):
    parts = full_run.tables["lsim.colex-pos"].rows.query("method == 'cross'")
    assert parts["pos"].tolist() == ["nouns", "verbs"]
    assert (
        parts["pairs"].sum()
        == get_row(full_run, "lsim.colex", method="cross", language="mean").pairs
    )


def test_oov_words_are_counted(synthetic, full_run):
    oov_words = [word for word in load_finnish_vectors(synthetic)[0].index if word.endswith("4")]
    assert (
        get_row(full_run, "lsim.unknown", method="lexicon", language="fin").words
        == len(oov_words)
        > 0
    )
    assert get_row(full_run, "lsim.unknown", method="planted", language="fin").words == 0


def test_outlier_rating_has_the_largest_rank_error(synthetic, full_run):
    assert (
        full_run.tables["lsim.worst"].rows.loc[0, ["word1", "word2"]].tolist()
        == synthetic.unsafe_words
    )


def test_vecmap_aligns_rotated_spaces_without_test_words(synthetic, full_run):
    (actual,) = full_run.tables["clsim.vecmap"].rows.to_dict("records")
    test_words = {*synthetic.words["ENG 1"], *synthetic.words["ENG 2"]}
    assert 6 < actual["dictionary"] <= 150 - len(test_words)
    assert actual["planted + VecMap"] > 0.8


def test_the_inventory_runs_from_the_evaluation_languages_to_all(full_run):
    means = full_run.tables["inventory.means"].rows
    assert means["languages"].tolist() == [2, 9, 12]
    assert means["share_of_pairs"].is_monotonic_increasing
    assert means["share_of_pairs"].iloc[-1] == 1
    assert get_verdict(full_run, "more languages help") == "held"


def test_a_balanced_sample_has_more_families_than_the_largest_languages(full_run):
    keys = {"evaluation_languages": "with", "languages": 9}
    assert get_row(full_run, "balance.means", sample="largest", **keys).families == 3
    assert get_row(full_run, "balance.means", sample="balanced", **keys).families == 6


def test_families_are_interleaved_after_the_selected_languages():
    families = pd.Series({"fra": "IE", "spa": "IE", "xxx": None, "jpn": "J", "fin": "U"})
    assert interleave_families(families, pd.Series({"eng": "IE"})) == [
        "jpn",
        "fin",
        "fra",
        "spa",
        "xxx",
    ]


def test_lexicon_statistics_match_the_synthetic_data(full_run):
    english = get_row(full_run, "lexicon.statistics", language="eng")
    assert (english.lexemes, english.polysemous_lexemes, english.synsets) == (150, 130, 150)
    assert english.synsets_per_lexeme == pytest.approx(280 / 150)
    assert get_row(full_run, "lexicon.statistics", language="all").lexemes == 12 * 150 - 15


def test_oov_words_are_scored_through_the_synset_mapping(full_run):
    assert (
        get_row(full_run, "joined.lsim", language="fin", method="cross, else mapped").pairs == 201
    )
    assert (
        get_row(full_run, "joined.lsim", language="fin", method="the pairs gained").spearman > 0.6
    )
    assert full_run.tables["joined.examples"].rows["word"].str.endswith("4").tolist() == [True] * 5


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(0.1, 0.3, "held"), (-0.1, 0.3, "not shown"), (-2, -1, "reversed")],
)
def test_verdict_follows_the_confidence_interval(low, high, expected):
    assert evaluate_claim("", Difference((low + high) / 2, low, high, 0.5), "").verdict == expected


def test_agreement_fills_the_diagonal_of_a_heatmap():
    scores = np.arange(100.0)
    np.testing.assert_allclose(figures.compute_rank_histogram(scores, scores**2), np.eye(10) / 10)


def test_tied_scores_are_spread_over_their_deciles():
    histogram = figures.compute_rank_histogram(np.arange(100.0).clip(29), np.arange(100.0))
    np.testing.assert_allclose(histogram[:3, :3], np.full((3, 3), 0.3 / 9))


def test_published_scores_match_the_published_means():
    for *languages, mean in published_results.LSIM.values():
        assert np.mean(languages) == pytest.approx(mean, abs=0.006)
    assert len(published_results.CLSIM) == 28
    assert np.mean([cross for cross, _, _ in published_results.CLSIM.values()]).round(3) == 0.666
    assert published_results.get_mean_lsim("cross", ["eng", "fin"]) == pytest.approx(0.705)
    assert published_results.get_mean_lsim("cross", ["eng", "swa"]) is None
