"""The readers on the published OMW and PanLex, and the starter that is cut from them."""

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from colexis import ingest
from colexis.ingest.starter_data import STARTER_DIRECTORY

# Counted by an independent script that leaves out only gap markers.
EDGES = {"eng": 212411, "fin": 239981, "fra": 244057, "ita": 69961, "jpn": 112858, "rus": 12041}


@pytest.fixture(scope="module")
def full_result(read_sources, shared):
    return read_sources(shared / "omw", shared / "panlex")


@pytest.fixture(scope="module")
def database(full_result):
    wordnets = [d.tables["senses"] for d in full_result.datasets.values() if d.kind == "wordnet"]
    with duckdb.connect() as connection:
        connection.register("senses", pa.concat_tables(wordnets))
        yield connection


def test_omw_gives_the_known_numbers_of_edges(database):
    edges = database.execute(
        """WITH words AS (
            SELECT DISTINCT language, lower(replace(nfc_normalize(form), '_', ' ')) word, concept
            FROM senses WHERE language IN $1
        )
        SELECT language, count(DISTINCT (a.concept, b.concept))
        FROM words a JOIN words b USING (language, word) WHERE a.concept < b.concept GROUP BY 1""",
        [list(EDGES)],
    )
    assert dict(edges.fetchall()) == pytest.approx(EDGES, rel=0.02)


@pytest.mark.parametrize(
    "condition",
    [
        "form LIKE '%GAP!'",
        "language = 'arn' AND regexp_matches(form, '\\p{Arabic}')",
        "language = 'cmn' AND form LIKE '%+的'",
        "language = 'heb' AND form LIKE '!%'",
        "language = 'yor' AND form ILIKE 'orílẹ́ède%' AND concept LIKE 'wn:09%'",
        "language = 'arb' AND form = 'قدر' AND concept = 'wn:00001740-a'",
        "language IN ('ara', 'est', 'fas', 'swa', 'aze') OR length(language) <> 3",
        "concept LIKE '%-s'",
    ],
)
def test_known_omw_defects_are_filtered(database, condition):
    assert database.sql(f"SELECT * FROM senses WHERE {condition} LIMIT 3").fetchall() == []


def test_wordnet_has_its_published_size(full_result):
    tables = full_result.datasets["wordnet"].tables
    assert (len(tables["concepts"]), len(tables["senses"])) == (117_659, 206_978)
    assert tables["senses"]["frequency"].null_count == 0


def test_every_skipped_file_has_specific_reason(full_result):
    assert len(full_result.skipped) == 2
    assert "not in a format that colexis reads" not in full_result.skipped.values()


def test_starter_matches_current_reader_output(full_result):
    for dataset in ingest.load_starter_datasets():
        with duckdb.connect() as database:
            database.register("bundled", pq.read_table(dataset.tables["senses"]))
            database.register("fresh", full_result.datasets[dataset.name].tables["senses"])
            row = "SELECT DISTINCT hash(language, form, concept, frequency) AS row FROM"
            [(stale,)] = database.sql(
                f"""SELECT count(*) FROM ({row} bundled) a FULL JOIN ({row} fresh) b USING (row)
                WHERE a.row IS NULL OR b.row IS NULL"""
            ).fetchall()
        assert stale == 0, f"{dataset.name} is stale: run scripts/make_starter.py"


def test_starter_is_small_credited_and_without_definitions():
    assert (
        sum(file.stat().st_size for file in STARTER_DIRECTORY.rglob("*") if file.is_file()) < 10**7
    )
    datasets = ingest.load_starter_datasets()
    assert [dataset.name for dataset in datasets] == ["omw-wikt", "panlex", "wordnet"]
    for dataset in datasets:
        assert dataset.licence and dataset.citation
        assert "concepts" not in dataset.tables
    assert len(ingest.get_starter_pairs_path().read_text("utf-8").splitlines()) == 1 + 999
