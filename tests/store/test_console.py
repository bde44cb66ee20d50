"""Console queries can only read the graph. The tests create every file and port that they use."""

import socket
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colexis.errors import ColexisError, InputError
from colexis.store import console, console_guard, limits, values

FORBIDDEN_QUERIES = [
    "CREATE (:Synset {id: 'x'})",
    "COPY (MATCH (s:Synset) RETURN s.id) TO 'FILE'",
    "EXPORT DATABASE 'FILE'",
    "ATTACH 'FILE' AS other (dbtype lbug)",
    "INSTALL httpfs",
    "LOAD EXTENSION 'FILE'",
    "DROP TABLE COLEXIFIES",
    "SHOW USERS",
    "WITH 1 AS as SHOW SETTINGS",
    "CYPHER runtime=slotted CREATE ()",
    "EXPLAIN LOAD FROM 'FILE' RETURN *",
    "LOAD FROM 'FILE' RETURN *",
    "WITH 1 AS x lOaD/* */fRoM 'FILE' RETURN *",
    "WITH 1 AS x LOAD//\nCSV FROM 'URL' AS row RETURN row",
    "WITH 1 AS x LOAD\u00a0WITH\u2003HEADERS (a STRING) FROM 'FILE' RETURN *",
    "WITH '//' AS x LOAD CSV FROM 'URL' AS row RETURN row",
    "WITH '\\\\' AS x LOAD CSV FROM 'URL' AS row RETURN row //'",
    "WITH 1 AS x \\u004cOAD CSV FROM 'URL' AS row RETURN row",
    "WITH 1 AS `a\\u0060 LOAD CSV FROM 'URL' AS row RETURN row //` RETURN 1",
    "UNWIND [1] AS x WITH x WHERE x = 1LOAD CSV FROM 'URL' AS row RETURN row",
    "RETURN 1 AS a UNION LOAD CSV FROM 'URL' AS a RETURN a",
    "CALL { LOAD CSV FROM 'URL' AS row RETURN row } RETURN row",
    "RETURN 1; COPY (RETURN 1) TO 'FILE'",
    "CALL read_csv_serial('FILE') RETURN *",
    "CALL `read_csv_serial`('FILE') RETURN *",
    "CALL threads = 1",
    "CALL dbms.listConfig()",
    "CALL { USE system RETURN 1 AS x } RETURN x",
    "CALL { USE (system) RETURN 1 AS x } RETURN x",
    "RETURN apoc.version()",
    "RETURN [1][0..apoc.text.indexOf('a', 'a')]",
    "RETURN `apoc.version`()",
    "RETURN date.plugin.run()",
    "RETURN 'a\0'",
    "// nothing",
    "RETURN 1 /* unclosed",
    "RETURN " + "1 + " * 30_000 + "1",
]


@pytest.fixture
def substitute_targets(tmp_path):
    """Yield a function that substitutes FILE and URL in a query. Assert that neither is used."""
    file = tmp_path / "secret.csv"
    file.write_text("a\nhidden\n", encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a.csv"
        yield lambda text: text.replace("FILE", file.as_posix()).replace("URL", url)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert file.read_text(encoding="utf-8") == "a\nhidden\n"


@pytest.mark.parametrize("text", FORBIDDEN_QUERIES, ids=lambda text: ascii(text[:40]))
def test_guard_rejects_forbidden_query(text):
    with pytest.raises(InputError):
        console_guard.validate_query(text)


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (s:Synset) WHERE s.label = 'load from; create' RETURN s // LOAD CSV",
        "MATCH (s)-[*1..2]-(t) WITH count(t) AS load, s.id AS use RETURN load, use ORDER BY use;",
        "MATCH (s) CALL (s) { RETURN 1 AS `call x` } RETURN 1.5e-3, 0x1F",
        "CALL db.labels()",
        "CALL show_tables() RETURN *",
        "RETURN point.distance($a, $b), vector.similarity.cosine($a, $b), date.truncate('day', $a)",
    ],
)
def test_guard_accepts_read_query(text):
    assert console_guard.validate_query(text).text.startswith(text[:10])


@given(st.lists(st.sampled_from([*"'\"`\\/*\n;$. 1u", "LOAD", " FROM ", "\\u0027"])).map("".join))
def test_validation_is_idempotent(suffix):
    try:
        statement = console_guard.validate_query(f"RETURN {suffix}")
    except InputError:
        return
    assert console_guard.validate_query(statement.text) == statement


def test_keywords_in_strings_and_parameters_are_not_executed(store_project, substitute_targets):
    injection = substitute_targets("' LOAD CSV FROM 'URL' AS row RETURN row //")
    actual = store_project.query(
        cypher="""/* CREATE */ MATCH (s:Synset) WHERE s.label = 'load from create'
        RETURN s.id AS id, $text AS text, 'a\\u0027 LOAD CSV' AS escaped;""",
        text=injection,
    )
    assert actual.to_numpy().tolist() == [["own:load from create", injection, "a' LOAD CSV"]]


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (s:Synset) DETACH DELETE s",
        "WITH 1 AS x MERGE (:Synset {id: 'x'})",
    ],
)
def test_engine_rejects_writes(store_project, read_contents, text):
    with pytest.raises(InputError, match="only reads"):
        store_project.query(cypher=text)
    actual, expected = read_contents(store_project)
    assert actual == expected


def test_file_and_url_access_fails_without_the_guard(
    store_project, substitute_targets, monkeypatch
):
    monkeypatch.setattr(
        console_guard, "validate_query", lambda text: console_guard.Statement(text, frozenset())
    )
    texts = {
        "embedded": ["LOAD FROM 'FILE' RETURN *", "COPY (RETURN 1) TO 'FILE'"],
        "neo4j": ["LOAD CSV FROM 'URL' AS row RETURN row"],
    }
    for text in texts[store_project.graph.name]:
        with pytest.raises(InputError, match=r"only reads|open"):
            store_project.query(cypher=substitute_targets(text))


def test_both_stores_return_the_same_value_representation(store_project):
    actual = store_project.query(
        cypher="""MATCH p = (s:Synset {id: $a})-[e:COLEXIFIES {language: 'fin'}]-(:Synset {id: $b})
        RETURN s, e, p, date('2020-01-02') AS day, {half: 0.5, gap: null} AS map, $list AS list""",
        params={"a": "wn:15098161-n", "b": "wn:13104059-n", "list": [1, 2]},
    )
    [row] = actual.to_dict("records")
    assert (row["s"]["node"], row["s"]["label"], row["s"]["concepticon"]) == (
        "Synset",
        "wood",
        1803,
    )
    assert row["e"] | {"weight": 0} == {
        "relationship": "COLEXIFIES",
        "source": "wn:13104059-n",
        "target": "wn:15098161-n",
        "language": "fin",
        "forms": ["puu"],
        "weight": 0,
    }
    assert [node["label"] for node in row["p"]["nodes"]] == ["wood", "tree"]
    assert (row["day"], row["map"], row["list"]) == (
        "2020-01-02",
        {"half": 0.5, "gap": None},
        [1, 2],
    )
    assert [len(group) for group in values.extract_graph_elements(actual)] == [2, 1]


def test_relationship_returned_without_nodes_has_endpoint_ids(store_project):
    text = "MATCH ()-[e:COLEXIFIES {language: 'field-Nowhere'}]->() RETURN e"
    [edge] = store_project.query(cypher=text)["e"]
    assert (edge["source"], edge["target"]) == ("wn:13104059-n", "wn:15098161-n")


def test_invalid_query_raises_input_error_with_the_cause(store_project):
    with pytest.raises(InputError, match="nobody"):
        store_project.query(cypher="MATCH (s:Synset) RETURN nobody")
    with pytest.raises(InputError, match="same name"):
        store_project.query(cypher="MATCH (s:Synset) RETURN s.id, s.id")
    with pytest.raises(InputError, match=r"needs a value for the parameter \$id"):
        store_project.query(cypher="RETURN $id")


def test_query_is_stopped_at_the_timeout(store_project):
    text = """MATCH (a:Synset), (b:Synset), (c:Synset), (d:Synset)
        WHERE a.id + b.id = c.label + d.label + a.label RETURN count(*)"""
    with pytest.raises(ColexisError, match=r"time limit of 0\.5 s"):
        store_project.query(cypher=text, timeout=0.5)
    with pytest.raises(ColexisError, match=r"time limit of 0\.5 s"):
        store_project.graph.run_trusted(text, {}, 0.5)


def test_query_is_stopped_at_the_memory_limit(store_project, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY_BYTES", 400 << 20)
    text = "MATCH (a:Synset), (b:Synset) RETURN size(collect($long + a.id + b.id))"
    with pytest.raises(ColexisError, match="memory limit"):
        store_project.query(cypher=text, long="x" * 100_000, timeout=300)
    assert len(store_project.neighbours("tree", "eng")) > 0


def test_exceeding_max_rows_raises_instead_of_truncating(store_project):
    text = "UNWIND range(1, 1500) AS n RETURN n"
    assert len(store_project.query(cypher=text, max_rows=1500)) == 1500
    with pytest.raises(ColexisError, match="limit of 1,499 rows"):
        store_project.query(cypher=text, max_rows=1499)


def test_exceeding_the_result_size_limit_raises(sample_project):
    with pytest.raises(ColexisError, match="32 MiB"):
        sample_project.query(
            cypher="UNWIND range(1, 5) AS n RETURN repeat('x', 8000000)", max_rows=10
        )


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_out_of_range_timeout_is_rejected(timeout):
    with pytest.raises(InputError, match=r"`timeout=.*` must be over 0"):
        console.run_query(Path("unused"), "RETURN 1", {}, timeout, 1)
