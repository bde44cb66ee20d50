"""The vector files that colexis reads and writes, compared with gensim's readers."""

import numpy as np
import pytest

from colexis import Project
from colexis.embed.baselines.static import read_vectors
from colexis.errors import FileError

pytestmark = pytest.mark.oracle

LOAD_WORD2VEC = """
import json, sys
from gensim.models import KeyedVectors
vectors = KeyedVectors.load_word2vec_format(sys.argv[1], binary=sys.argv[1].endswith(".bin"))
print(json.dumps([vectors.index_to_key, vectors.vectors.tolist()]))
"""
TRAIN_FASTTEXT = """
import json, sys
from gensim.models.fasttext import FastText, load_facebook_vectors, save_facebook_model
path, *words = sys.argv[1:]
sentences = [["fire", "burns", "wood", "ёлка", "木头", "a"]] * 5
model = FastText(sentences, vector_size=8, min_count=1, bucket=500, min_n=1, max_n=4, workers=1)
save_facebook_model(model, path)
vectors = load_facebook_vectors(path)
print(json.dumps([vectors.index_to_key, vectors[words].tolist()]))
"""
QUERY_WORDS = ["fire", "ёлка", "木头", "a", "firewood", "ёлочка", "木"]


@pytest.fixture(scope="module")
def fasttext_model(run_oracle, tmp_path_factory):
    """The path of a binary model, its vocabulary, and gensim's vectors for `QUERY_WORDS`."""
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    return path, *run_oracle(TRAIN_FASTTEXT, path, *QUERY_WORDS)


@pytest.fixture
def project(tmp_path, wordnet):
    """A project with the synsets 1 to 3 in Finnish, and 3 and 4 in Danish."""
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"puu": [1, 2], "iso metsä": [2, 3]}))
    project.ingest(wordnet("dan", {"høj skov": [3, 4]}), name="danish")
    return project


def test_text_reader_matches_gensim(run_oracle, shared):
    path = shared / "vectors/fasttext-subset.ru.vec"
    expected_words, expected_matrix = run_oracle(LOAD_WORD2VEC, path)
    actual = read_vectors(path, frequent=10_000)
    assert actual.words == expected_words
    np.testing.assert_array_equal(actual.matrix, expected_matrix)


def test_binary_reader_matches_gensim_for_known_and_unknown_words(fasttext_model):
    path, _, expected = fasttext_model
    actual = read_vectors(path, QUERY_WORDS).vectors(QUERY_WORDS)
    np.testing.assert_allclose(actual, expected, atol=1e-6)


def test_binary_reader_keeps_vocabulary_order(fasttext_model):
    path, vocabulary, _ = fasttext_model
    assert read_vectors(path, ["oak"], frequent=3).words == [*vocabulary[:3], "oak"]


@pytest.mark.parametrize("byte_count", [30, 100, 2000])
def test_truncated_binary_model_is_rejected(fasttext_model, tmp_path, byte_count):
    path = tmp_path / "model.bin"
    path.write_bytes(fasttext_model[0].read_bytes()[:byte_count])
    with pytest.raises(FileError, match="is truncated"):
        read_vectors(path, ["fire"])


@pytest.mark.parametrize("suffix", ["txt", "bin"])
def test_gensim_loads_exported_synset_and_word_vectors(run_oracle, project, tmp_path, suffix):
    def export_and_load(**options):
        project.export("vectors", tmp_path / f"vectors.{suffix}", **options)
        return run_oracle(LOAD_WORD2VEC, tmp_path / f"vectors.{suffix}")

    (synsets, matrix), model = export_and_load(), project.models.get()
    assert synsets == list(model.synsets)
    np.testing.assert_array_equal(matrix, model.matrix)
    assert export_and_load(datasets=["danish"])[0] == ["wn:00000003-n", "wn:00000004-n"]
    words, matrix = export_and_load(language="Danish")
    assert words == ["høj_skov"]
    np.testing.assert_array_equal(matrix, model.vectors(["høj skov"], "Danish"))


def test_gensim_loads_mapped_vectors(run_oracle, project, tmp_path):
    path = tmp_path / "static.fi.vec"
    path.write_text("2 2\npuu 1 0\nkoivu 2 0\n", encoding="utf-8")
    project.universal(path, synsets=True, output=tmp_path / "output")
    words, matrix = run_oracle(LOAD_WORD2VEC, tmp_path / "output/mapped.fin.vec")
    assert words == ["puu", "koivu"]
    expected = project.models.get("syn2vec").vectors(["puu", "puu"], "fin")
    np.testing.assert_allclose(
        matrix / np.linalg.norm(matrix, axis=1)[:, None], expected, atol=1e-4
    )
