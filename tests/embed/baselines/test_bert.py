"""The encoder baseline, on a small random BERT and a published one. They need the `bert` extra."""

import numpy as np
import pytest

from colexis import Project
from colexis.embed.baselines.bert import PAPER_ENCODERS, BertEncoder, EncoderError
from colexis.embed.baselines.contexts import Context
from colexis.reproduce import methods

pytestmark = pytest.mark.hub

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "dry", "fire", "##wood", "burns"]


@pytest.fixture(scope="module")
def model_directory(tmp_path_factory):
    import torch
    import transformers

    path = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(VOCABULARY),
        hidden_size=8,
        num_hidden_layers=12,
        num_attention_heads=2,
        intermediate_size=8,
        initializer_range=0.5,
    )
    transformers.BertModel(config).save_pretrained(path)
    (path / "vocab.txt").write_text("\n".join(VOCABULARY), encoding="utf-8")
    return path


def average_lower_layers(model_directory, sentence):
    import torch
    import transformers

    tokens = ["[CLS]", *sentence.split(), "[SEP]"]
    model = transformers.BertModel.from_pretrained(model_directory)
    output = model(torch.tensor([[VOCABULARY.index(p) for p in tokens]]), output_hidden_states=True)
    return (sum(output.hidden_states[:9]) / 9)[0].detach().numpy()


def test_a_word_alone_is_the_mean_of_its_subwords_over_layers_0_to_8(model_directory):
    actual = (
        BertEncoder(str(model_directory))
        .encode(["firewood", "dry", "fire"])
        .vectors(["firewood", "fire"])
    )
    expected = [
        average_lower_layers(model_directory, "fire ##wood")[1:3].mean(0),
        average_lower_layers(model_directory, "fire")[1],
    ]
    np.testing.assert_allclose(actual, expected, atol=1e-4)


def test_word_vector_is_averaged_over_contexts(model_directory):
    contexts = {"fire": [Context("a dry ", "Fire", ""), Context("", "fire", " burns")]}
    actual = BertEncoder(str(model_directory)).encode(["fire"], contexts).matrix[0]
    expected = (
        average_lower_layers(model_directory, "a dry fire")[3]
        + average_lower_layers(model_directory, "fire burns")[1]
    ) / 2
    np.testing.assert_allclose(actual, expected, atol=1e-4)


def test_long_sentence_is_truncated_around_the_word(model_directory):
    contexts = {"fire": [Context("dry " * 900, "fire", " burns" * 900)]}
    assert BertEncoder(str(model_directory)).encode(["fire"], contexts).words == ["fire"]


def test_a_word_of_unknown_characters_has_no_vector(model_directory):
    assert BertEncoder(str(model_directory)).encode(["火", "fire", ""]).words == ["fire"]


def test_pickled_weights_are_not_loaded(model_directory, tmp_path):
    import torch
    import transformers

    for name in ("config.json", "vocab.txt"):
        (tmp_path / name).write_bytes((model_directory / name).read_bytes())
    weights = transformers.BertModel.from_pretrained(model_directory).state_dict()
    torch.save(weights, tmp_path / "pytorch_model.bin")
    with pytest.raises(EncoderError, match="safetensors"):
        BertEncoder(str(tmp_path))


def test_pretrained_encoder_embeds_synonyms_closer():
    encoder = BertEncoder("google-bert/bert-base-uncased")
    sofa, couch, justice = encoder.encode(["sofa", "couch", "justice"]).vectors(
        ["sofa", "couch", "justice"]
    )
    assert np.linalg.norm(sofa - couch) < 0.8 * np.linalg.norm(sofa - justice)


def test_report_lists_encoder_and_context_counts(model_directory, tmp_path, wordnet, monkeypatch):
    (tmp_path / "empty").mkdir()
    monkeypatch.setitem(PAPER_ENCODERS, "eng", str(tmp_path / "empty"))
    monkeypatch.setattr(methods, "MULTILINGUAL_ENCODER", str(model_directory))
    project = Project(tmp_path / "project")
    project.ingest(wordnet("eng", {"fire": [1, 2], "firewood": [2, 3], "dry": [3, 4], "a": [4, 5]}))
    pairs, corpus = tmp_path / "pairs.csv", tmp_path / "sentences.txt"
    pairs.write_text("word1,word2,score\nfire,firewood,3\ndry,firewood,2\nfire,a,1\n")
    corpus.write_text("Dry firewood burns\n")

    rows = project.reproduce(pairs, language="eng", corpus=corpus, only="lsim")
    assert "the paper's encoder for eng" in set(rows["subject"])
    tables = {table.name: table.rows for table in project.reports()[0].tables}
    assert tables["encoders"].iloc[0, :4].tolist() == ["eng", str(model_directory), 2, 2]
    assert {"BERT", "C+B"} <= set(tables["coverage"]["method"])
