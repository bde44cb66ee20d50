from importlib.resources import files

import duckdb
import pytest

from colexis import Project
from colexis.lexicon.database import connect
from colexis.store import schema
from colexis.store.neo4j.connection import Neo4jConnection
from colexis.workspace import link_tree

LANGUAGES = ["eng", "fra", "deu", "spa", "rus", "fin", "hun", "jpn", "cmn", "arb", "swh", "mri"]

# Concepticon: 906 TREE, 1803 WOOD, 221 FIRE, 10 FIREWOOD, 2121 ARM OR HAND.
FIELD_WORDLIST = """language,glottocode,concepticon_id,concept,form
Wiradjuri,wira1262,221,fire,wii
Wiradjuri,wira1262,1803,wood,wii
Wiradjuri,wira1262,906,tree,wii
Wiradjuri,wira1262,10,firewood,wiimadhan
Wiradjuri,wira1262,2121,arm or hand,marra
Wiradjuri,wira1262,,"it's ""odd"", \\ too","a'b""c\\d"
Wiradjuri,wira1262,,load from create,"a'b""c\\d"
Old Finnish,finn1318,906,tree,puu
Old Finnish,finn1318,1803,wood,puu
Nowhere,,906,tree,𐌰𐌱
Nowhere,,1803,wood,𐌰𐌱
"""


@pytest.fixture(scope="session")
def sample_project(tmp_path_factory):
    """About 500 common synsets in twelve languages, and a wordlist with special characters."""
    directory = tmp_path_factory.mktemp("sample")
    paths = [str(files("colexis.starter") / n / "senses.parquet") for n in ("omw-wikt", "wordnet")]
    tab_files = duckdb.execute(
        """WITH all_senses AS (FROM read_parquet($paths)),
        senses AS (FROM all_senses WHERE language IN $languages),
        seeds AS (FROM senses WHERE concept IN ('wn:13104059-n', 'wn:15098161-n', 'wn:08438533-n')),
        selected AS (
            (SELECT concept FROM all_senses GROUP BY ALL ORDER BY count(*) DESC, concept LIMIT 500)
            UNION SELECT concept FROM senses SEMI JOIN seeds USING (language, form)
        )
        SELECT language, string_agg(concept[4:] || '\t' || language || ':lemma\t' || form, '\n'
                                    ORDER BY concept, form)
        FROM senses SEMI JOIN selected USING (concept) GROUP BY ALL""",
        {"paths": paths, "languages": LANGUAGES},
    ).fetchall()
    (directory / "data").mkdir()
    for language, rows in tab_files:
        text = f"# Test\t{language}\t-\tCC BY-SA\n{rows}\n"
        (directory / "data" / f"wn-data-{language}.tab").write_text(text, encoding="utf-8")
    (directory / "data/field.csv").write_text(FIELD_WORDLIST, encoding="utf-8")
    project = Project(directory / "project")
    project.ingest(sorted((directory / "data").iterdir()))
    project.rebuild(partial=True, inferred=True, has_word=True)
    return project


@pytest.fixture
def sample_copy(sample_project, tmp_path):
    # Ladybug interprets ' as a Cypher quote and [ as a glob, unless they are escaped.
    path = tmp_path / "l'été [1]"
    link_tree(sample_project.path, path)
    return Project(path)


@pytest.fixture
def connection(neo4j):
    """A connection to the test server, with all data deleted."""
    return _clear_database()


def _clear_database():
    connection = Neo4jConnection()
    connection.write("MATCH (n) CALL { WITH n DETACH DELETE n } IN TRANSACTIONS")
    return connection


@pytest.fixture(
    scope="module",
    params=[
        "embedded",
        pytest.param("neo4j", marks=[pytest.mark.neo4j, pytest.mark.xdist_group("neo4j")]),
    ],
)
def store_project(request, sample_project, tmp_path_factory):
    """A copy of `sample_project`, parametrized over both stores."""
    path = tmp_path_factory.mktemp(request.param) / "project"
    link_tree(sample_project.path, path)
    project = Project(path)
    if request.param == "neo4j":
        request.getfixturevalue("neo4j")
        _clear_database()
    project.store(request.param)
    yield project
    # Otherwise the embedded graph may have served as a fallback.
    assert project.store().loc[0, ["store", "note"]].tolist() == [request.param, ""]


@pytest.fixture(scope="session")
def read_contents():
    """Return a function that reads a project's stored rows and its expected rows, sorted."""

    def read_rows(project):
        graph, actual, expected = project.graph, {}, {}
        with connect() as database:
            for label, names in schema.NODE_PROPERTIES.items():
                projection = ", ".join(f"n.{name}" for name in names)
                actual[label] = f"MATCH (n:{label}) RETURN {projection}"
                expected[label] = schema.select_nodes(
                    database, graph.lexicon.files, label
                ).fetchall()
            for edge_type, names in schema.EDGE_PROPERTIES.items():
                projection = ", ".join(f"e.{name}" for name in names)
                actual[edge_type] = (
                    f"MATCH (s)-[e:{edge_type}]->(t) RETURN s.id, t.id, {projection}"
                )
                paths = schema.get_edge_paths(graph.lexicon.files).get(edge_type)
                expected[edge_type] = (
                    schema.select_edges(database, edge_type, paths).fetchall() if paths else []
                )
        for name, text in actual.items():
            rows = graph.run_trusted(text, {}, 60).astype(object)
            actual[name] = list(rows.where(rows.notna(), None).itertuples(index=False, name=None))
        return [
            {k: sorted(rows, key=repr) for k, rows in side.items()} for side in (actual, expected)
        ]

    return read_rows


@pytest.fixture
def assert_neighbours_match_cypher():
    """Return a function that compares `concept_neighbours` with the query `neighbourhood`."""

    def assert_match(project, concepts=("TREE",), **filters):
        params = {"languages" if name == "varieties" else name: v for name, v in filters.items()}
        expected = project.query("neighbourhood", concepts=list(concepts), **params)
        is_mirrored = expected["target"].isin(expected["source"])
        expected = expected[~is_mirrored | (expected["source"] < expected["target"])]
        actual = project.concept_neighbours(
            *concepts, concepts="all", reconstructed=True, **filters
        )
        assert len(expected) > 0
        # Cypher has no family for an unclassified language, and the analyses impute one.
        columns = list(expected.columns.drop("families"))
        assert set(actual[columns].itertuples(index=False)) == set(
            expected[columns].itertuples(index=False)
        )

    return assert_match
