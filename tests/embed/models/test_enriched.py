import json
import os
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge

from colexis import InputError, Project
from colexis.embed.models.enriched import encoders
from colexis.embed.models.enriched.cache import CachedEncoder
from colexis.embed.models.enriched.features import compute_polarity_vectors
from colexis.embed.models.enriched.oov import solve_kernel_weights
from colexis.embed.models.enriched.subwords import SubwordSegmenter
from colexis.embed.space import compute_row_cosines, normalize_rows

SEGMENTER = SubwordSegmenter(
    ["חלק", "snow", "shovel", "ice cream", "быстрый", "cat", "电", "电话", "费"]
)


def test_neighbors_of_antonyms_have_opposite_polarity():
    hot, warm, cold, cool, moon = range(5)

    def make_graph(*pairs):
        upper = sparse.csr_array((np.ones(len(pairs)), np.transpose(pairs)), (5, 5))
        return upper + upper.T

    vectors = compute_polarity_vectors(
        make_graph((hot, cold)), make_graph((hot, warm), (cold, cool)), seed=0
    )
    assert vectors[[hot, cool, moon]] @ vectors[warm] == pytest.approx([1, -1, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("word", "language", "route", "synonym"),
    [
        ("geese", "eng", "lemma", "goose"),
        ("Forests", "eng", "lemma", "forest"),
        ("fire-wood", "eng", "lemma", "firewood"),
        ("木", "yue", "script", "tree"),
        ("moonbird", "eng", "parts", "bird"),
    ],
)
def test_an_unknown_word_is_scored_by_a_substitute_and_reports_its_route(
    trained_project, word, language, route, synonym
):
    scores = trained_project.score([(word, synonym), (word, "hound")], language, "eng")
    assert scores[["route1", "route2"]].to_numpy().tolist() == [[route, "exact"]] * 2
    assert scores["similarity"][0] > 0.8 > 0.3 > scores["similarity"][1]


@pytest.mark.parametrize("word", ["moons", "xqzzt", "?", "\0", "') OR true --"])
def test_a_word_without_a_substitute_has_no_score(trained_project, word):
    assert trained_project.score([(word, "tree")], "eng")["similarity"].isna().all()


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("snowshovels", ["snow", "shovel"]),
        ("ice-cream", ["ice cream"]),
        ("быстро", ["быстрый"]),
        ("snow cat", ["snow", "cat"]),
        ("电话费", ["电话", "费"]),
        ("לחלק", ["חלק"]),
        ("concatenate", []),
        ("snow" * 1000, []),
    ],
)
def test_word_is_split_into_known_subwords(word, expected):
    assert [subword.word for subword in SEGMENTER.split_word(word)] == expected


@given(st.lists(st.sampled_from(["snow", "shovel", "s", " ", "-", "电", "x"])).map("".join))
def test_subword_shares_sum_to_at_most_one(word):
    assert sum(subword.share for subword in SEGMENTER.split_word(word)) <= 1 + 1e-9


def test_kernel_weights_agree_with_scikit_learn():
    vectors = normalize_rows(np.random.default_rng(0).normal(1, 1, (31, 8)))
    query, neighbors = vectors[0], vectors[1:]
    cosines = neighbors @ query
    (actual,) = solve_kernel_weights(neighbors[None], cosines[None])
    # For unit vectors, exp(3 (cosine − 1)) is the RBF kernel with gamma 1.5.
    is_kept = cosines > cosines.min()
    reference = KernelRidge(alpha=0.3, kernel="rbf", gamma=1.5)
    reference.fit(neighbors[is_kept], np.eye(30)[is_kept])
    assert actual == pytest.approx(reference.predict([query])[0], abs=0.002)


def test_a_sense_weighs_less_if_its_synset_has_more_words(trained_project):
    senses = trained_project.models.get("enriched").senses(["dog"], "eng")
    # Both synsets are in two varieties. English has one word for 11, and two for 12.
    weights = dict(zip(senses["synset"].str[-4:], senses["weight"], strict=True))
    assert weights["11-n"] / weights["12-n"] == pytest.approx(2**0.5)


class LengthEncoder:
    """Encodes a text as its length, and records the requested texts."""

    cache_key, dimensions = "lengths", 2

    def __init__(self):
        self.requested_texts = []

    def encode_batches(self, texts):
        self.requested_texts += texts
        yield list(range(len(texts))), np.array([[len(text), 0] for text in texts])


def test_cache_encodes_each_text_once_unless_its_file_is_corrupt(tmp_path):
    texts, encoder = ["x" * length for length in range(40, 0, -1)], LengthEncoder()
    CachedEncoder(encoder, tmp_path)(texts[10:])
    assert CachedEncoder(encoder, tmp_path)(texts)[:, 0].tolist() == list(range(40, 0, -1))
    assert sorted(encoder.requested_texts) == sorted(texts)
    (file,) = tmp_path.rglob("*.arrow")
    file.write_bytes(file.read_bytes()[:100])
    assert CachedEncoder(encoder, tmp_path)(texts)[:, 0].tolist() == list(range(40, 0, -1))
    assert len(encoder.requested_texts) == 80


@pytest.mark.hub
def test_encoders_score_out_of_vocabulary_words(project_copy):
    assert project_copy.embed("enriched", dimensions=12)["without"][0] == ""
    pairs = [("koira", "hound"), ("koira", "forest"), ("metsä", "hound"), ("metsä", "forest")]
    scores = project_copy.score([*pairs, ("?!", "dog")], "fin", "eng")
    dog, not_dog, not_forest, forest, no_word = scores["similarity"]
    assert min(dog, forest) > max(not_dog, not_forest) + 0.3 and np.isnan(no_word)
    assert set(scores["route1"][:4]) == {"encoder"}
    assert project_copy.explain("koira", "hound", "fin", "eng")["similarity"][0] == pytest.approx(
        dog, 1e-3
    )
    (single_score,) = Project(project_copy.path).score(pairs[:1], "fin", "eng")["similarity"]
    assert single_score == pytest.approx(dog, abs=1e-4)
    # This synset has no edges, so its vector comes from its gloss alone.
    project_copy.embed("enriched", dimensions=12, without="blending")
    assert project_copy.score([("moon", "kuu")], "eng", "fin")["similarity"][0] == pytest.approx(1)


@pytest.mark.hub
def test_a_string_that_is_no_word_of_the_language_has_no_score(project_copy, wordnet):
    syllables = [consonant + vowel for consonant in "ptkmn" for vowel in "aiu"]
    project_copy.ingest(wordnet("swh", {"".join(w): [15] for w in product(syllables, repeat=3)}))
    project_copy.embed("enriched", dimensions=12)
    pairs = [(string, "dog") for string in ("xqzzt", "asdfgh", "12345", "кшщзх")]
    assert project_copy.score(pairs, "swh", "eng")["similarity"].isna().all()
    with pytest.raises(InputError, match="'xqzzt' is not in the lexicon"):
        project_copy.similar("xqzzt", "swh")


@pytest.mark.hub
def test_similar_agrees_with_score_when_known_words_use_the_encoder(project_copy):
    project_copy.embed("enriched", dimensions=12)
    neighbors = project_copy.similar("wood", "eng", limit=5)
    scores = project_copy.score([("wood", word) for word in neighbors["word"]], "eng")
    assert neighbors["similarity"].tolist() == pytest.approx(list(scores["similarity"]), abs=1e-5)
    assert neighbors["similarity"].is_monotonic_decreasing and len(neighbors) == 5


def test_a_model_stored_without_a_version_is_retrained(project_copy):
    (path,) = project_copy.path.glob("models/enriched/*/model.json")
    metadata = json.loads(path.read_text())
    del metadata["version"]
    path.unlink()  # The copy shares the file with the original project.
    path.write_text(json.dumps(metadata))
    assert project_copy.models.load_if_current("enriched") is None
    assert project_copy.score([("geese", "goose")], "eng")["similarity"][0] > 0.99
    assert project_copy.models.load_if_current("enriched")


@pytest.mark.hub
def test_failed_download_reports_error_and_keeps_previous_model(project_copy, cli, tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    result = cli("embed", "--model", "enriched", "--project", project_copy.path, env=environment)
    assert result.returncode == 1 and "could not be fetched" in result.stderr
    assert "Traceback" not in result.stderr and project_copy.models.load_if_current("enriched")


@pytest.mark.hub
def test_the_quantized_transformer_agrees_with_torch():
    import torch
    from transformers import BertModel

    encoder = encoders.WordEncoder()
    tokens = np.array([encoder._tokenizer.encode("omenapuun lehti").ids])
    reference = BertModel.from_pretrained(encoder.repository, revision=encoder.revision)
    with torch.no_grad():
        expected = reference(torch.tensor(tokens)).last_hidden_state.numpy()
    assert compute_row_cosines(encoder._network(tokens), expected[:, 0]) > 0.99
