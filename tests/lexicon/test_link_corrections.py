"""Concepts are on their main synsets, and Wiktionary's misaligned words are relinked to them."""

import zipfile

import pytest

from colexis import Project
from colexis.catalog import bundled_tables, load_wordnet_synsets

COMBUSTION, ELEMENT = "wn:13480848-n", "wn:14842847-n"


def test_corrections_are_unique_and_name_wordnet_synsets():
    table = bundled_tables.read_bundled_tsv("link_corrections")
    assert not table.duplicated(["source", "synset"]).any()
    assert (table["synset"] != table["corrected_synset"]).all()
    assert {*table["synset"], *table["corrected_synset"]} <= set(load_wordnet_synsets()["id"])


@pytest.mark.parametrize(
    ("gloss", "french_word", "min_varieties"),
    [
        ("FIRE", "feu", 190),
        ("TOOTH", "dent", 125),
        ("DIE", "mourir", 100),
        ("RED", "rouge", 150),
        ("BAD", "mauvais", 90),
        ("WING", "aile", 85),
    ],
)
def test_starter_concept_has_its_wiktionary_words(starter, gloss, french_word, min_varieties):
    rows = starter.lexicon.sql(
        "SELECT language, form FROM senses WHERE synset = $synset AND dataset = 'omw-wikt'",
        {"synset": starter.lexicon.concept(gloss).id},
    )
    assert rows["language"].nunique() >= min_varieties
    assert french_word in set(rows.loc[rows["language"] == "fra", "form"])


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Wiktionary", {"tuli": COMBUSTION, "alkuaine": ELEMENT}),
        ("FinnWordNet", {"tuli": ELEMENT, "alkuaine": COMBUSTION}),
    ],
)
def test_only_the_misaligned_source_is_corrected_under_any_name(tmp_path, title, expected):
    path = tmp_path / "wn-wikt-fin.tab"
    rows = [f"# {title}\tfin\turl\tCC0", "14842847-n\tlemma\ttuli", "13480848-n\tlemma\talkuaine"]
    path.write_text("\n".join(rows), encoding="utf-8")
    project = Project(tmp_path / "project")
    project.ingest(path, name="renamed")
    assert dict(project.lexicon.sql("SELECT form, synset FROM senses").to_numpy()) == expected


def test_french_wordnet_colexifies_fire_with_neither_water_nor_flame(shared, tmp_path):
    with zipfile.ZipFile(shared / "omw" / "omw-1.4.zip") as archive:
        header, *rows = archive.read("omw-1.4/fra/wn-data-fra.tab").splitlines()
    path = tmp_path / "wn-data-fra.tab"
    words = (b"\teau", b"\tfeu", b"\tflamme")
    path.write_bytes(b"\n".join([header, *(row for row in rows if row.endswith(words))]))
    project = Project(tmp_path / "project")
    project.ingest(path)
    senses = project.lexicon.sql("SELECT form, label FROM senses JOIN synsets ON id = synset")
    labels = senses.groupby("form")["label"].agg(set)
    assert "fire" in labels["feu"] and "flame" not in labels["feu"]
    assert "water" in labels["eau"] and labels["eau"].isdisjoint({"fire", "fire (element)"})
