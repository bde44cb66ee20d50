"""Word vectors from the translations in dictionaries."""

import numpy as np
import pytest

from colexis.embed.models.enriched.orthography import SpellingModel

ENTRY = "<entry><form><orth>{}</orth></form><sense>{}</sense></entry>"
TRANSLATION = '<cit type="trans"><quote>{}</quote></cit>'


def write_dictionary(path, entries):
    body = "".join(
        ENTRY.format(word, "".join(map(TRANSLATION.format, translations)))
        for word, translations in entries.items()
    )
    path.write_text(
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>',
        encoding="utf-8",
    )
    return path


@pytest.fixture
def project(project_copy, tmp_path):
    # An English-Finnish dictionary has translations only, and no senses linked to concepts.
    entries = {"hound": ["ajokoira"], "forest": ["metsä"], "fire": ["lämpö"]}
    project_copy.ingest(write_dictionary(tmp_path / "eng-fin.tei", entries))
    return project_copy


@pytest.mark.parametrize("model", ["weighted", "enriched"])
def test_a_headword_gets_the_vector_of_its_translation(project, model):
    scores = project.score([("Ajokoira", "hound")], "fin", "eng", model=model)
    assert scores["similarity"][0] == pytest.approx(1, abs=1e-5)
    assert scores["route1"][0] == "dictionary"


def test_translations_add_no_edges_and_do_not_affect_syn2vec(project, trained_project):
    query = "SELECT source, target, language FROM edges ORDER BY ALL"
    assert project.lexicon.sql(query).equals(trained_project.lexicon.sql(query))
    assert np.isnan(project.score([("metsä", "puu")], "fin", model="syn2vec")["similarity"][0])


def test_a_known_word_moves_towards_its_translation(project):
    arguments = [("lämpö", "fire")], "fin", "eng", "weighted"
    project.embed("weighted", dimensions=12, without="dictionaries")
    before = project.score(*arguments)
    project.embed("weighted", dimensions=12)
    after = project.score(*arguments)
    assert after["similarity"][0] > before["similarity"][0] + 0.05
    assert after["route1"][0] == "exact"


def test_similar_lists_headwords_and_agrees_with_score(project):
    neighbors = project.similar("hound", "eng", "fin", model="weighted", limit=100)
    scores = project.score([("hound", w) for w in neighbors["word"]], "eng", "fin", "weighted")
    assert neighbors["word"][0] == "ajokoira" and "lämpö" in set(neighbors["word"])
    assert neighbors["similarity"].tolist() == pytest.approx(list(scores["similarity"]), abs=1e-5)


def test_an_inflected_headword_is_found_by_spelling(project):
    scores = project.score([("ajokoirat", "hound")], "fin", "eng", model="enriched")
    assert scores["similarity"][0] == pytest.approx(1, abs=1e-5)
    assert scores["route1"][0] == "lemma"


def test_an_inflected_translation_is_replaced_by_its_lemma(project_copy, tmp_path):
    entries = {"Forests": ["metsät"], "plan": ["suunnitelma"]}
    project_copy.ingest(write_dictionary(tmp_path / "eng-fin.tei", entries))
    pairs = [("metsät", "forest"), ("suunnitelma", "plant")]
    scores = project_copy.score(pairs, "fin", "eng", model="enriched")
    assert scores["similarity"].tolist() == pytest.approx([1, np.nan], abs=1e-5, nan_ok=True)


def test_a_word_matches_a_headword_cited_with_an_article(project_copy, tmp_path):
    words = [f"al{a}{b}u" for a in "bcdfghjklmnp" for b in "bcdfghjklmnp"]
    entries = {"hound": ["alkoira"]} | {word[2:]: [word] for word in words}
    project_copy.ingest(write_dictionary(tmp_path / "eng-fin.tei", entries))
    scores = project_copy.score([("koira", "hound")], "fin", "eng", model="weighted")
    assert scores["similarity"][0] == pytest.approx(1, abs=1e-5)


def test_spelling_model_ranks_foreign_strings_below_typical_words():
    syllables = [consonant + vowel for consonant in "ptkmn" for vowel in "aiu"]
    model = SpellingModel([a + b + c for a in syllables for b in syllables for c in syllables[:7]])
    assert model.compute_percentile("mitaka") > 0.02
    assert max(map(model.compute_percentile, ["ptkmn", "aaaa", "xyzzy", "кот"])) < 0.02
