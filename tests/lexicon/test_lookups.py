import pytest

from colexis import InputError, Project


@pytest.mark.parametrize("name", ["en", "ENG", "stan1293", "english", " English "])
def test_language_resolves_by_code_or_name_with_wordnet_first(starter, name):
    assert starter.lexicon.resolve_varieties(name)[:2] == ["eng", "eng-000"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("ara", "arb"), ("est", "ekk"), ("swa", "swh"), ("zh", "cmn"), ("ENG-000", "eng-000")],
)
def test_macrolanguage_code_and_variety_id_resolve_to_variety(starter, name, expected):
    assert starter.lexicon.resolve_varieties(name)[0] == expected


def test_an_unknown_language_gets_a_suggestion(starter):
    with pytest.raises(InputError, match="Did you mean Finnish"):
        starter.lexicon.resolve_varieties("finnsh")


def test_concepticon_gloss_takes_priority_over_label(starter):
    wood = starter.lexicon.concept("wood")
    assert (wood.id, wood.matched_by) == ("wn:15098161-n", "Concepticon gloss")
    assert starter.lexicon.concept("wn:08438533-n").label == "forest"
    assert starter.lexicon.concept("Telescope").matched_by == "label"


@pytest.mark.parametrize(
    ("language", "stored", "query"),
    [
        ("arb", "كِتَاب", "كتاب"),
        ("heb", "סֵפֶר", "ספר"),
        ("rus", "ёлка", "елка"),
        ("cmn", "语言", "語言"),
        ("eng", "ice_cream", " Ice cream\u200b"),
    ],
)
def test_lookup_falls_back_to_loose_match(tmp_path, wordnet, language, stored, query):
    project = Project(tmp_path / "project")
    project.ingest(wordnet(language, {stored: [1740]}))
    rows = project.lexicon.lookup([query], language)
    assert rows[["synset", "match"]].to_numpy().tolist() == [["wn:00001740-n", "loose"]]


def test_exact_match_excludes_loose_matches_which_do_not_colexify(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("rus", {"всё": [1], "все": [2]}))
    assert list(project.lexicon.lookup(["все"], "ru")["synset"]) == ["wn:00000002-n"]
    assert project.lexicon.sql("SELECT * FROM edges").empty


def test_sql_syntax_in_input_is_treated_as_text(starter):
    assert starter.lexicon.lookup(["') OR true --", "$x", "\0"], "eng").empty
    assert starter.lexicon.suggest_words("' OR true --").empty


def test_suggestions_rank_full_match_first(starter):
    assert starter.lexicon.suggest_words("Tree", "en")["form"][0] == "tree"


def test_dataset_filter_recomputes_edges(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("ita", {"legno": [1, 2]}, "one"), wordnet("ita", {"legno": [3]}, "two"))
    name = project.lexicon.datasets["name"][0]
    assert list(project.lexicon.sql("SELECT weight FROM edges")["weight"]) == [0.5] * 3
    assert list(project.lexicon.restrict([name]).sql("SELECT weight FROM edges")["weight"]) == [1]


def test_unattested_concept_resolves_by_id_and_gloss(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"puu": [1, 2]}))
    fire = project.lexicon.concept("FIRE")
    for name in ("concepticon:221", fire.id):
        assert project.lexicon.concept(name) == fire._replace(matched_by="id")
