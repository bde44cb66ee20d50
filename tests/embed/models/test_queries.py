import json

import numpy as np
import pandas as pd
import pytest

from colexis import InputError

MODELS = ["syn2vec", "weighted", "enriched"]


def test_a_syn2vec_word_is_the_sum_of_its_synsets(trained_project):
    model = trained_project.models.get("syn2vec")
    rows = model.synsets.get_indexer(["wn:00000001-n", "wn:00000002-n", "wn:00000005-n"])
    total = model.matrix[rows].sum(axis=0)
    assert model.vectors(["Puu"], "fi")[0] == pytest.approx(total / np.linalg.norm(total), abs=1e-6)


@pytest.mark.parametrize("model", MODELS)
def test_score_is_independent_of_other_pairs(trained_project, model):
    pairs = [("tree", "wood"), ("qqq", "tree"), ("heat", "fire"), ("trees", "dog"), ("", "")]
    batched = trained_project.score(pairs, "eng", model=model)
    individual = pd.concat([trained_project.score([pair], "eng", model=model) for pair in pairs])
    assert list(zip(batched["word1"], batched["word2"], strict=True)) == pairs
    np.testing.assert_array_equal(batched["similarity"], individual["similarity"])
    assert list(batched["similarity"].isna()) == [False, True, False, model != "enriched", True]


@pytest.mark.parametrize("model", MODELS)
def test_similar_ranks_words_by_their_scores(trained_project, model):
    neighbors = trained_project.similar("WOOD", "eng", model=model, limit=100)
    scores = trained_project.score(
        [("wood", word) for word in neighbors["word"]], "eng", model=model
    )
    assert neighbors["similarity"].tolist() == pytest.approx(
        scores["similarity"].tolist(), abs=1e-5
    )
    assert neighbors["similarity"].is_monotonic_decreasing
    assert "timber" in set(neighbors["word"]) and "wood" not in set(neighbors["word"])


def test_similar_finds_words_of_another_language(trained_project):
    neighbors = trained_project.similar("træ", "Danish", to="sv", limit=1)
    assert neighbors.to_numpy().tolist() == [["trä", "swe", pytest.approx(1, abs=1e-5)]]


def test_an_unvowelled_word_has_the_senses_of_its_vowelled_forms(project_copy, wordnet):
    project_copy.ingest(wordnet("arb", {"شجر": [1], "شَجَر": [3], "خشب": [2]}))
    model = project_copy.models.get("syn2vec")
    assert [len(model.senses([word], "ara")) for word in ("شجر", "شَجَر")] == [2, 1]
    neighbors = model.similar("خشب", "ara").set_index("word")["similarity"]
    score = model.score([("خشب", "شجر")], "ara")["similarity"][0]
    assert neighbors["شجر"] == pytest.approx(score, abs=1e-5)


@pytest.mark.parametrize("tag", ["verbs", "V", "VB"])
def test_a_part_of_speech_favours_its_senses_except_in_syn2vec(trained_project, tag):
    pairs = pd.DataFrame({"word1": "dog", "word2": "follow", "pos": [tag, "?", None, "nouns"]})
    verb, unrecognized, untagged, noun = trained_project.score(pairs, "eng", model="weighted")[
        "similarity"
    ]
    assert verb > unrecognized == untagged > noun
    assert trained_project.score(pairs, "eng", model="syn2vec")["similarity"].nunique() == 1


def test_a_projection_keeps_the_distances_of_three_words(trained_project):
    points = trained_project.projection("tree", "eng", to="dan", limit=2)
    assert points["language"].tolist() == ["eng", "dan", "dan"]
    coordinates = points[["x", "y"]].to_numpy()
    squares = ((coordinates - coordinates[0]) ** 2).sum(axis=1)
    assert squares == pytest.approx(2 - 2 * points["similarity"].to_numpy(), abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"word": "treq", "model": "syn2vec"}, "Did you mean tree"),
        ({"word": "moon", "model": "syn2vec"}, "no language colexifies"),
        ({"word": "tree", "model": "best"}, "Choose from syn2vec, weighted, enriched"),
        ({"word": "tree", "to": "Finish"}, "Did you mean Finnish"),
        ({"word": "tree", "limit": 0}, "limit"),
    ],
)
def test_invalid_query_error_suggests_a_remedy(trained_project, arguments, message):
    with pytest.raises(InputError, match=message):
        trained_project.similar(language="eng", **arguments)


def test_explain_lists_attesting_languages(trained_project):
    (row,) = trained_project.explain("tree", "timber", "eng").itertuples()
    assert (row.source, row.target, row.link) == (
        "wn:00000001-n",
        "wn:00000002-n",
        "colexification",
    )
    assert (row.languages, row.families) == (4, 3)
    assert sorted(name.partition(": ")[2] for name in row.attested_by) == [
        "puu",
        "trä",
        "træ",
        "木",
    ]


@pytest.mark.parametrize("model", MODELS)
def test_the_contributions_of_all_senses_add_up_to_the_score(trained_project, model):
    steps = trained_project.explain("wood", "puu", "eng", "fin", model=model, limit=100)
    contributions = steps.groupby("rank")["contribution"].first()
    assert len(contributions) == 2 * 3 and contributions.is_monotonic_decreasing
    assert contributions.sum() == pytest.approx(steps["similarity"][0], abs=1e-4)


@pytest.mark.parametrize(
    ("words", "model", "path"),
    [
        (("timber", "timber"), "syn2vec", [(2, 2, "same sense")]),
        (("tree", "forest"), "syn2vec", [(1, 2, "colexification"), (2, 3, "colexification")]),
        (("heat", "tree"), "syn2vec", [(*s, "colexification") for s in [(7, 4), (4, 5), (5, 1)]]),
        (("tree", "bird"), "syn2vec", [(1, 14, "no path")]),
        (("tree", "plant"), "enriched", [(1, 9, "hypernym")]),
        (("heat", "cold"), "enriched", [(7, 8, "antonym")]),
        (("apple tree", "tree"), "weighted", [(6, 1, "partial colexification")]),
    ],
)
def test_explain_follows_the_shortest_path(trained_project, words, model, path):
    steps = trained_project.explain(*words, "eng", model=model, limit=1)
    assert [(int(s.source[3:-2]), int(s.target[3:-2]), s.link) for s in steps.itertuples()] == path


def test_the_command_line_scores_a_file_and_explains_a_pair(trained_project, cli, tmp_path):
    (tmp_path / "pairs.csv").write_text("tree,puu\ntree,zzzz\n")
    options = [
        "-l",
        "en",
        "--language2",
        "fi",
        "--format",
        "json",
        "--project",
        trained_project.path,
    ]
    known, unknown = json.loads(cli("score", tmp_path / "pairs.csv", *options).stdout)
    explained = json.loads(cli("explain", "tree", "puu", *options).stdout)
    assert unknown["similarity"] is None
    assert explained[0]["similarity"] == known["similarity"] > 0.5
