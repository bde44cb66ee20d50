import zipfile

import pandas as pd
import pytest

from colexis import Project
from colexis.catalog import ConceptTable, bundled_tables, get_swadesh_list, load_wordnet_synsets
from colexis.errors import InputError

TABLE = ConceptTable()
NODES = dict(zip(TABLE.frame["gloss"], TABLE.frame["synset"], strict=True))


def test_bundled_mapping_is_one_to_one_and_references_valid_ids():
    table = bundled_tables.read_bundled_tsv("concepts")
    synsets = table["synset"].dropna()
    assert table["concepticon"].is_unique
    assert synsets.is_unique
    assert synsets.isin(load_wordnet_synsets()["id"]).all()
    assert table["gloss"].isin(NODES).all()


@pytest.mark.parametrize(
    ("gloss", "node"),
    [
        ("WATER", "wn:14845743-n"),
        ("STONE", "wn:09416076-n"),
        ("LEAF", "wn:13152742-n"),
        ("MOUNTAIN", "wn:09359803-n"),
        ("DOOR", "wn:03221720-n"),
        ("THOU", "concepticon:1215"),
    ],
)
def test_concept_maps_to_primary_synset_or_concepticon_id(gloss, node):
    assert NODES[gloss] == node


def test_retired_id_maps_to_replacement():
    assert TABLE.get_node_ids()["concepticon:2275"] == NODES["SHADE"]


def test_override_remaps_concept_and_rejects_collisions():
    assert (
        ConceptTable(overrides={221: None}).get_node_ids()["concepticon:221"] == "concepticon:221"
    )
    with pytest.raises(InputError, match=r"FIRE \(221\) and WATER \(948\) would both be"):
        ConceptTable(overrides={221: NODES["WATER"]})


def test_only_a_disjunction_has_parts():
    parts = TABLE.parts.groupby("broad")["part"].agg(set)
    assert parts[NODES["ARM OR HAND"]] == {NODES["ARM"], NODES["HAND"]}
    assert NODES["MAN"] not in parts


def match_glosses(glosses):
    names = TABLE.frame.set_index("concepticon")["gloss"]
    return [names.get(concept) for concept in TABLE.match(glosses)["concepticon"].fillna(0)]


@pytest.mark.parametrize(
    "expected",
    [
        {"you (sg.)": "THOU", "You (pl.)": "YOU", "the hand": "HAND", "foot/leg": "FOOT OR LEG"},
        {"to fly": "FLY (MOVE THROUGH AIR)", "fly (n.)": "FLY (INSECT)", "qqq": None},
        {"mano": "HAND", "el árbol": "TREE", "fuego": "FIRE"},
        {"水": "WATER", "火": "FIRE", "石头": "STONE"},
    ],
)
def test_glosses_are_matched_as_published_lists_use_them(expected):
    assert match_glosses(list(expected)) == list(expected.values())


def test_ambiguous_gloss_has_suggestions_but_no_match():
    fly, typo, know = TABLE.match(["fly", "watter", "to know"]).itertuples()
    assert pd.isna(fly.concepticon) and pd.isna(typo.concepticon)
    assert set(fly.suggestions) == {"FLY (MOVE THROUGH AIR)", "FLY (INSECT)"}
    assert typo.suggestions[0] == "WATER"
    assert (know.concepticon, know.suggestions) == (3626, ["KNOW (SOMETHING)"])


def test_two_glosses_of_one_list_never_share_a_concept():
    assert match_glosses(["large"]) == ["BIG"]
    assert match_glosses(["large", "big"]) == [None, "BIG"]


def test_swadesh_concepts_map_to_one_node_regardless_of_ingest_order(shared, tmp_path):
    # Spanish from PanLex, the same words from the Spanish wordnet, and a list from Lexibank.
    panlex, omw = tmp_path / "panlex", tmp_path / "wn-data-spa.tab"
    with zipfile.ZipFile(shared / "panlex" / "panlex_swadesh.zip") as archive:
        lists = [name for name in archive.namelist() if name.endswith("/spa-000.txt")]
        archive.extractall(panlex, lists + [n for n in archive.namelist() if "langs" in n])
        words = {word for name in lists for word in archive.read(name).split()}
    with zipfile.ZipFile(shared / "omw" / "omw-1.4.zip") as archive:
        header, *rows = archive.read("omw-1.4/mcr/wn-data-spa.tab").splitlines()
    omw.write_bytes(b"\n".join([header, *(r for r in rows if r.split(b"\t")[-1] in words)]))
    sources = [omw, panlex, shared / "lexibank" / "rutulbasiclexicon.zip"]

    results = []
    for offset in range(3):
        project = Project(tmp_path / str(offset))
        for source in sources[offset:] + sources[:offset]:
            project.ingest(source)
        results.append(project.lexicon.sql("SELECT synset, dataset, form FROM senses ORDER BY ALL"))
    assert results[0].equals(results[1]) and results[0].equals(results[2])

    nodes = {
        TABLE.get_node_ids()[f"concepticon:{concept}"]
        for concept in get_swadesh_list(207) + get_swadesh_list(110)
    }
    forms = results[0].groupby(["dataset", "synset"])["form"].agg(set)
    swadesh_list, wordlist = forms["panlex"], forms["rutulbasiclexicon"]
    wordnet = forms.drop(["panlex", "rutulbasiclexicon"]).droplevel("dataset")
    assert set(swadesh_list.index) <= nodes
    assert len(nodes & set(wordlist.index)) > 160
    for gloss, word in {
        "FIRE": "fuego",
        "WATER": "agua",
        "STONE": "piedra",
        "LEAF": "hoja",
    }.items():
        assert word in wordnet[NODES[gloss]] & swadesh_list[NODES[gloss]]
        assert NODES[gloss] in wordlist
    # The wordnet and PanLex share a word only if the concept maps to the correct synset. The
    # wordnet lacks some of the 188 synsets.
    synsets = [node for node in swadesh_list.index if node.startswith("wn:")]
    confirmed_synsets = [node for node in synsets if wordnet.get(node, set()) & swadesh_list[node]]
    assert len(confirmed_synsets) >= 160
