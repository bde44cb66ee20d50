import runpy
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import pytest

from colexis import Project
from colexis.errors import FileError
from colexis.ingest import source
from colexis.lexicon import partition_inputs, partitions

DUMP_SCRIPT = Path(__file__).parents[3] / "benchmarks/babelnet_dump.py"
DOG, HOUND, PARIS = "bn:00015267n", "bn:00015268n", "bn:00015540n"
SENSES = f"""EN~{DOG}~domestic_dog
EN~{DOG}~Canis
FR~{DOG}~chien
FR~{HOUND}~chien
FR~{HOUND}~~a~b
FR~{HOUND}~
FR~{PARIS}~Paris
FR~bn:00015267v~suivre
"""
TYPES = f"{DOG}~Concept\n{HOUND}~CONCEPT\n{PARIS}~Named Entity\n"


@pytest.fixture
def dump(write_file):
    write_file("dump/BabelNet_Synset_Types/0.txt", TYPES)
    return write_file("dump/synset_text_files/0.txt", SENSES).parents[1]


@pytest.mark.parametrize("subdirectory", ["", "synset_text_files"])
@pytest.mark.parametrize("block_size", [20, source.BLOCK_SIZE])
def test_only_concepts_are_kept(read_sources, dump, monkeypatch, subdirectory, block_size):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    result = read_sources(dump / subdirectory)
    assert result.get_senses() == {
        ("eng", "domestic_dog", DOG),
        ("eng", "Canis", DOG),
        ("fra", "chien", DOG),
        ("fra", "chien", HOUND),
        ("fra", "~a~b", HOUND),
    }
    assert result.get_rows("concepts", "id label pos") == {(DOG, "domestic dog", "n")}
    assert result.dataset.dropped == {"not a concept": 1, "synset with no type": 1, "no lemma": 1}


def test_dump_without_types_keeps_named_entities_and_warns(read_sources, write_file, caplog):
    assert ("fra", "Paris", PARIS) in read_sources(
        write_file("dump/senses/0.txt", SENSES)
    ).get_senses()
    assert "named entities are kept" in caplog.text


def test_types_alone_are_rejected(read_sources, dump):
    with pytest.raises(FileError, match="Give synset_text_files/ as well"):
        read_sources(dump / "BabelNet_Synset_Types")


def test_wikipedias_codes_are_not_taken_for_iso_codes(read_sources, write_file):
    codes = {"ZH": "cmn", "ZH_MIN_NAN": "nan", "ZH_YUE": "yue", "SIMPLE": "eng", "ALS": "gsw"}
    codes |= {"BAT_SMG": "sgs", "BE_X_OLD": "bel", "ROA_RUP": "rup", "ZH_CLASSICAL": "lzh"}
    result = read_sources(write_file("0.txt", "".join(f"{code}~{DOG}~{code}\n" for code in codes)))
    assert dict(result.get_rows("senses", "form language")) == codes


@pytest.mark.parametrize(
    ("name", "text", "row"),
    [
        ("synset_text_files/1.txt", f"{SENSES}\nFR~bn:152n~chien\n", 10),
        ("BabelNet_Synset_Types/1.txt", f"{TYPES}{DOG}\n", 4),
    ],
)
def test_invalid_line_reports_file_and_row(
    read_sources, write_file, dump, monkeypatch, name, text, row
):
    monkeypatch.setattr(source, "BLOCK_SIZE", 50)
    invalid_path = write_file(f"dump/{name}", text)
    with pytest.raises(FileError, match="expected a line like") as error_info:
        read_sources(dump)
    assert (error_info.value.path, error_info.value.row) == (str(invalid_path), row)


def test_generated_dump_matches_reference_parser(read_sources, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", 2**16)
    script = runpy.run_path(DUMP_SCRIPT)
    script["write_dump"](tmp_path, 20_000)
    types, lines = (
        [
            line.split("~", 2)
            for line in (tmp_path / subdirectory / "0.txt").read_text("utf-8").splitlines()
        ]
        for subdirectory in ("BabelNet_Synset_Types", "synset_text_files")
    )
    concepts = {synset for synset, kind in types if kind == "concept"}
    expected = {(lemma, synset) for _, synset, lemma in lines if synset in concepts}
    assert 4_000 < len(expected) < 10_000
    assert read_sources(tmp_path).get_rows("senses", "form concept") == expected


@pytest.mark.parametrize(
    "text",
    [
        f"{DOG}\twn:02084071n\n",
        f'BabelNet,WordNet\n"{DOG}","02084071-n"\n',
        f"wn:02084071n {DOG}\n",
        f"{DOG}\twn:02099999n\twn:02084071n\n{HOUND}\twn:02084071n\n",
    ],
)
def test_mapping_is_read_in_its_usual_layouts_and_made_one_to_one(read_sources, write_file, text):
    assert read_sources(write_file("map.txt", text)).get_rows("mapping", "concept synset") == {
        (DOG, "wn:02084071-n")
    }


def test_mapping_merges_dump_with_wordnet_and_info_reports_its_absence(dump, write_file, tmp_path):
    def query_edges():
        edges = project.query(cypher="MATCH (a)-[:COLEXIFIES]->(b) RETURN a.id AS a, b.id AS b")
        return edges.to_numpy().tolist()

    project = Project(tmp_path / "project")
    project.ingest(dump)
    assert query_edges() == [[DOG, HOUND]]
    assert "apart" in project.info().to_csv()
    project.ingest(write_file("map.tsv", f"{DOG}\twn:02084071n\n"))
    assert query_edges() == [[HOUND, "wn:02084071-n"]]


def test_dump_with_the_papers_proportions_builds_within_scaled_limits(tmp_path, monkeypatch):
    scale = 0.001
    for module, name in (
        (partition_inputs, "MAX_PARTITION_ROWS"),
        (partitions, "MAX_PAIRS_PER_VARIETY"),
        (partitions, "MAX_PAIRS"),
    ):
        monkeypatch.setattr(module, name, round(scale * getattr(module, name)))
    runpy.run_path(DUMP_SCRIPT)["write_paper_dump"](tmp_path / "dump", scale)
    project = Project(tmp_path / "project")
    project.ingest([tmp_path / "dump"])

    synsets_by_lemma = defaultdict(set)
    for line in (tmp_path / "dump/synset_text_files/1.txt").read_text("utf-8").splitlines():
        _, synset, lemma = line.split("~", 2)
        synsets_by_lemma[lemma].add(synset)
    expected = {pair for ids in synsets_by_lemma.values() for pair in combinations(sorted(ids), 2)}
    assert len(synsets_by_lemma) == 6_100
    assert 900 < len(expected) < 1_700
    edges = project.lexicon.sql("SELECT source, target FROM edges WHERE language = 'eng'")
    assert set(edges.itertuples(index=False, name=None)) == expected
    # Every language exceeds the partition size, and English does so six times over.
    records = project.lexicon.generation.manifest["segments"].values()
    assert [len(record["signatures"]) for record in records] == [1] * 9
    assert max(record["rows"] for record in records) > 6 * partition_inputs.MAX_PARTITION_ROWS
