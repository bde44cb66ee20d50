"""`baselines`, `universal` and `align` on user-supplied pairs and files."""

import csv
import io
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from colexis.embed.baselines.files import infer_vectors_name, resolve_vector_files
from colexis.errors import ColexisError, InputError

PAIRS = [("fin1", "fin7"), ("fin4", "fin1"), ("fin1", "fin60"), ("", "fin1")]


def read_vector_table(path):
    """Return a word2vec text file as a table indexed by word."""
    return pd.read_csv(path, sep=" ", skiprows=1, header=None, index_col=0, quoting=csv.QUOTE_NONE)


def find_nearest_word(vectors, query):
    return vectors.index[cosine_similarity([query], vectors).argmax()]


def lookup_synsets(project, word):
    return project.lexicon.lookup([word], "fin")["synset"].tolist()


def test_each_method_scores_pairs_independently(synthetic):
    project, static = (
        synthetic.project,
        read_vector_table(synthetic.data / "vectors/planted.fi.vec"),
    )
    rows = project.baselines(PAIRS, "Finnish", synthetic.data / "vectors")
    assert list(rows) == ["word1", "word2", "cross", "maxsim", "mono", "planted", "C+S"]
    expected = [cosine_similarity(static.loc[list(pair)])[0, 1] for pair in PAIRS[:3]]
    np.testing.assert_allclose(rows["planted"], [*expected, np.nan], atol=1e-5)
    scored = project.score(PAIRS, "fin", model="syn2vec")["similarity"]
    np.testing.assert_allclose(rows["cross"], scored, atol=1e-5)
    assert rows["C+S"].isna().tolist() == [False, True, False, True]
    single_pair_rows = project.baselines(PAIRS[:1], "fin", synthetic.data / "vectors")
    pd.testing.assert_frame_equal(single_pair_rows, rows[:1], atol=1e-5)


def test_maxsim_is_the_greatest_cosine_of_centred_synsets(synthetic):
    model = synthetic.project.models.get("syn2vec")
    centred = pd.DataFrame(model.matrix - model.matrix.mean(axis=0), model.synsets)
    first, second = (centred.loc[lookup_synsets(synthetic.project, word)] for word in PAIRS[2])
    actual = synthetic.project.baselines(PAIRS, "fin")["maxsim"][2]
    assert len(first) * len(second) > 1
    assert actual == pytest.approx(cosine_similarity(first, second).max(), abs=1e-4)


def test_ares_maps_babelnet_ids_to_wordnet_and_sums_synsets(synthetic, project_copy, tmp_path):
    ares = tmp_path / "ares_bert_base_multilingual.txt"
    ares.write_text(synthetic.ares.read_text().replace("wn:0", "bn:9"))
    with pytest.raises(InputError, match="a mapping from BabelNet to WordNet"):
        project_copy.baselines(PAIRS, "fin", ares=ares)
    mapping = tmp_path / "bn-wn.txt"
    mapping.write_text(
        "".join(f"bn:9{meaning:07}n\twn:{meaning:08}n\n" for meaning in range(1, 151))
    )
    project_copy.ingest(mapping)
    vectors = read_vector_table(synthetic.ares)
    sums = [
        sum(vectors.loc[s.replace("-", "")] for s in lookup_synsets(project_copy, word))
        for word in PAIRS[0]
    ]
    actual = project_copy.baselines(PAIRS, "fin", ares=ares)["ARES"][0]
    assert actual == pytest.approx(cosine_similarity(sums)[0, 1], abs=1e-5)


def test_bert_without_its_libraries_names_the_extra(synthetic, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ColexisError, match=r"colexis\[bert\]"):
        synthetic.project.baselines(PAIRS, "fin", bert=True)


def test_vector_language_comes_from_the_file_name_or_else_the_pairs(synthetic, tmp_path):
    unnamed = shutil.copy(synthetic.data / "vectors/planted.fi.vec", tmp_path / "mine.vec")
    assert synthetic.project.baselines(PAIRS, "fin", unnamed)["static"].count() == 3
    with pytest.raises(InputError, match="`vectors=` has no file for fin"):
        synthetic.project.baselines(PAIRS, "fin", synthetic.data / "vectors/planted.en.vec")
    with pytest.raises(InputError, match="LANGUAGE="):
        resolve_vector_files(unnamed, synthetic.project.lexicon)


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ("cc.en.300.vec.gz wiki.fi.bin", "fastText"),
        ("spaCy.en.vec spaCy.fi.vec.gz", "spaCy"),
        ("cc.en.300.vec spaCy.fi.vec", "static"),
        ("english.vec.gz", "static"),
        ("BERT.en.vec", "static"),
    ],
)
def test_vector_label_is_inferred_only_when_unambiguous(files, name):
    assert infer_vectors_name(map(Path, files.split())) == name


def test_align_writes_vectors_in_which_translations_are_neighbours(synthetic, cli, tmp_path):
    options = "--output", tmp_path, "--project", synthetic.project.path, "--format", "csv"
    result = cli("align", synthetic.data / "vectors", *options)
    assert result.returncode == 0, result.stderr
    assert pd.read_csv(io.StringIO(result.stdout))["precision_at_5"].item() > 0.5
    english, finnish = (
        read_vector_table(tmp_path / f"mapped.{language}.vec") for language in ("eng", "fin")
    )
    nearest = [
        find_nearest_word(finnish, english.loc[f"eng{meaning}"]) for meaning in range(20, 70)
    ]
    assert np.median(np.abs([int(word[3:]) for word in nearest] - np.arange(20, 70))) < 5


def test_oov_word_is_mapped_near_its_true_synset(synthetic, tmp_path):
    project, file = synthetic.project, synthetic.data / "vectors/planted.fi.vec"
    rows = project.universal(file, synsets=True, output=tmp_path)
    assert rows[["words_in_graph", "words_gained"]].to_numpy().tolist() == [[135, 15]]
    model, mapped = project.models.get("syn2vec"), read_vector_table(tmp_path / "mapped.fin.vec")
    oov_meanings = np.arange(24, 130, 10)
    nearest = (
        mapped.loc[[f"fin{meaning}" for meaning in oov_meanings]].to_numpy() @ model.matrix.T
    ).argmax(axis=1)
    assert np.median(np.abs(model.synsets[nearest].str[3:11].astype(int) - oov_meanings)) < 8


@pytest.mark.parametrize("command", ["universal", "align"])
def test_mapping_requires_two_languages(synthetic, command):
    with pytest.raises(InputError, match="two languages"):
        getattr(synthetic.project, command)(synthetic.data / "vectors/planted.fi.vec")


def test_universal_embedding_translates_held_out_fasttext_words(starter_copy, shared, tmp_path):
    files = [shared / f"vectors/fasttext-subset.{code}.vec" for code in ("en", "es", "fi")]
    starter_copy.reproduce(vectors=files, only="universal")
    rows = starter_copy.reports()[0].tables[0].rows.set_index("form")
    assert rows.loc["orthogonal", "correlation"].tolist() == pytest.approx([1, 1, 1], abs=1e-5)
    assert rows.loc["linear", "correlation"].between(0.6, 0.99).all()
    # Chance would put a translation among the first five of 800 words once in a hundred tries.
    assert (rows["precision_at_5"] > 0.25).all()
    assert set(rows["lists"]) == {"panlex"}

    actual = starter_copy.universal(files, output=tmp_path)
    assert actual["precision_at_1"].tolist() == rows.loc["linear", "precision_at_1"].tolist()
    english, spanish = (
        read_vector_table(tmp_path / f"mapped.{language}.vec") for language in ("eng", "spa")
    )
    assert find_nearest_word(spanish, english.loc["water"]) == "agua"
