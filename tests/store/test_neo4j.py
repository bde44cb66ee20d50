"""Loading a real Neo4j server, and falling back to the embedded graph when it fails."""

import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from neo4j import exceptions as neo4j_exceptions

from colexis import Project
from colexis.errors import ColexisError, InputError
from colexis.store import selection
from colexis.store.neo4j import writes
from colexis.store.neo4j.connection import Neo4jConnection
from colexis.store.neo4j.store import Neo4jGraph

DUMP_QUERY = """MATCH (n) OPTIONAL MATCH (n)-[e]->(m)
    RETURN elementId(n) AS n, labels(n), properties(n), elementId(e) AS e, properties(e)
    ORDER BY n, e"""

#: Loads the project argv[1] in small batches, and kills itself after argv[2] progress updates.
KILLED_LOAD_SCRIPT = """
import contextlib, itertools, os, signal, sys
from colexis import Project, progress
from colexis.store.neo4j import writes

writes.BATCH_ROWS = 100
steps = itertools.count(1)

def count_step(amount=0):
    if next(steps) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

@contextlib.contextmanager
def track_task(description, total):
    count_step()
    yield count_step

with progress.use_display(track_task):
    Project(sys.argv[1]).store("neo4j")
"""


@pytest.fixture(autouse=True)
def disable_retry_delay(monkeypatch):
    monkeypatch.setattr(selection, "RETRY_DELAY_SECONDS", 0)


@pytest.fixture
def loaded_project(connection, sample_copy):
    sample_copy.store("neo4j")
    return sample_copy


@pytest.fixture
def assert_synced(read_contents):
    def assert_project_synced(project):
        assert project.graph.name == "neo4j"
        actual, expected = read_contents(project)
        assert actual == expected

    return assert_project_synced


@pytest.fixture
def small_project(tmp_path, wordnet):
    project = Project(tmp_path / "small")
    project.ingest(wordnet("fin", {"puu": [13104059, 15098161]}))
    return project


def test_marker_uses_the_released_storage_keys(connection, small_project):
    small_project.store("neo4j")
    [[marker]] = connection.read("MATCH (s:ColexisLoad) RETURN properties(s)")
    assert marker.keys() == {
        "id",
        "load",
        "project",
        "generation",
        "counts",
        "varieties",
        "digests",
    }
    assert (marker["project"], marker["counts"]) == (small_project.workspace.id, [1, 0, 0, 0, 0])


def test_graph_with_a_format_1_marker_is_adopted(connection, small_project):
    small_project.store("neo4j")
    edge_query = "MATCH ()-[e]->() RETURN elementId(e), properties(e)"
    [edge] = connection.read(edge_query)
    # Format 1 counts four edge types.
    connection.write("MATCH (s:ColexisLoad) SET s.counts = s.counts[..4], s.generation = 'old'")
    assert small_project.store("neo4j").store.tolist() == ["neo4j"]
    assert connection.read(edge_query) == [edge]


def test_loading_twice_changes_nothing(loaded_project, connection):
    before = connection.read(DUMP_QUERY)
    loaded_project.store("neo4j")
    assert connection.read(DUMP_QUERY) == before
    [[index_names]] = connection.read("SHOW INDEXES YIELD name RETURN collect(name)")
    assert {"colexis_synset_id", "colexis_language_id", "colexis_synset_label"} <= set(index_names)


def test_both_stores_give_the_same_lsim(loaded_project, monkeypatch):
    exports = []
    export = Neo4jGraph.export_edges
    monkeypatch.setattr(Neo4jGraph, "export_edges", lambda g: exports.append(g) or export(g))
    scores = []
    for store in "neo4j", "embedded":
        loaded_project.store(store)
        loaded_project.embed("syn2vec", dimensions=32)
        scores.append(loaded_project.evaluate(model="syn2vec")[["spearman", "pairs_scored"]])
    assert len(exports) == 1
    assert scores[0].pairs_scored[0] >= 20
    assert scores[0].equals(scores[1])


def test_py2neo_reads_the_graph(loaded_project, neo4j):
    from py2neo import Graph

    graph = Graph(neo4j["NEO4J_URI"], auth=(neo4j["NEO4J_USERNAME"], neo4j["NEO4J_PASSWORD"]))
    tree = graph.nodes.match("Synset", concepticon=906).first()
    edge = graph.relationships.match({tree}, "COLEXIFIES", language="field-Nowhere").first()
    assert (tree["label"], edge["forms"], edge["weight"]) == ("tree", ["𐌰𐌱"], 1.0)


def test_build_replaces_only_the_edges_of_changed_varieties(
    loaded_project, connection, wordnet, assert_synced, assert_neighbours_match_cypher
):
    french_query = "MATCH ()-[e {language: 'fra'}]->() RETURN elementId(e) ORDER BY elementId(e)"
    before, reader = connection.read(french_query), Project(loaded_project.path)
    reader.neighbours("tree", "eng")
    loaded_project.ingest(wordnet("fin", {"puu": [13104059, 1740]}))
    assert_synced(loaded_project)
    loaded_project.remove("field")
    assert_synced(loaded_project)
    assert connection.read(french_query) == before
    assert_neighbours_match_cypher(reader)


def test_reader_handles_changed_internal_node_ids(loaded_project, connection):
    before = loaded_project.neighbours("tree", "eng")
    connection.write("MATCH (n) DETACH DELETE n")
    connection.write("UNWIND range(1, 50) AS i CREATE (:Padding)")
    Project(loaded_project.path).store("neo4j")
    assert loaded_project.graph.name == "neo4j"
    assert loaded_project.neighbours("tree", "eng").equals(before)


@pytest.mark.parametrize("steps", [1, 4, 12], ids=["at start", "during nodes", "during edges"])
def test_killed_load_is_not_read_and_next_load_repairs_it(
    connection, sample_copy, sample_project, assert_synced, steps
):
    sample_copy.workspace.set_setting("store", "neo4j")
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_LOAD_SCRIPT, sample_copy.path, str(steps)]
    )
    assert killed.returncode == -signal.SIGKILL
    [[edges]] = connection.read("MATCH ()-[e:COLEXIFIES]->() RETURN count(e)")
    assert (0 < edges < sample_project.query("sizes").edges[0]) == (steps == 12)
    [status] = sample_copy.store().itertuples()
    assert (status.store, "an unfinished load" in status.note) == ("embedded", True)
    assert sample_copy.query("hubs").equals(sample_project.query("hubs"))
    sample_copy.store("neo4j")
    assert_synced(sample_copy)


def test_earlier_of_two_concurrent_loads_fails(
    connection, sample_copy, small_project, assert_synced, monkeypatch
):
    write_edges = writes.GraphWriter.write_edges

    def run_after_concurrent_write(writer, *arguments):
        monkeypatch.setattr(writes.GraphWriter, "write_edges", write_edges)
        with ThreadPoolExecutor(1) as executor:
            executor.submit(small_project.store, "neo4j", replace=True).result()
        write_edges(writer, *arguments)

    monkeypatch.setattr(writes.GraphWriter, "write_edges", run_after_concurrent_write)
    with pytest.raises(ColexisError, match="Another client wrote"):
        sample_copy.store("neo4j")
    assert_synced(small_project)


def test_overwriting_another_projects_graph_requires_replace(
    loaded_project, small_project, connection, assert_synced, caplog
):
    before = connection.read(DUMP_QUERY)
    with pytest.raises(InputError, match="`replace=True`"):
        small_project.store("neo4j")
    assert connection.read(DUMP_QUERY) == before
    assert small_project.store().store[0] == "embedded"
    small_project.store("neo4j", replace=True)
    assert_synced(small_project)
    assert loaded_project.graph.name == "embedded"
    assert "the graph of another project" in caplog.text


def test_load_preserves_unmanaged_data(loaded_project, small_project, connection):
    connection.write(
        """MATCH (synset:Synset {id: 'own:load from create'})
        CREATE (:Language {id: 'Python'})<-[:WRITES]-(:Person {name: 'Ada'})-[:LIKES]->(synset)"""
    )
    user_data_query = "MATCH (p:Person)-[e]->(n) RETURN p.name, type(e) AS kind, n.id ORDER BY kind"
    before = connection.read(user_data_query)
    small_project.store("neo4j", replace=True)
    assert connection.read(user_data_query) == before != []
    assert small_project.query("edges-per-language").language.tolist() == ["fin"]
    assert small_project.store().loc[0, ["store", "synsets"]].tolist() == ["neo4j", 2]


@pytest.mark.parametrize("is_first_load", [True, False], ids=["before a load", "after one"])
def test_unmanaged_colexifies_edges_abort_the_load_before_any_write(
    connection, small_project, is_first_load
):
    if not is_first_load:
        small_project.store("neo4j")
    connection.write("CREATE (:Concept)-[:COLEXIFIES {language: 'fin'}]->(:Concept)")
    before = connection.read(DUMP_QUERY)
    with pytest.raises(InputError, match="COLEXIFIES relationships that colexis did not create"):
        small_project.store("neo4j", replace=True)
    assert connection.read(DUMP_QUERY) == before


def test_unmanaged_synset_with_conflicting_id_aborts_the_load(connection, small_project):
    connection.write("CREATE (:Synset {id: 'wn:13104059-n', label: 'mine'})")
    before = connection.read(DUMP_QUERY)
    with pytest.raises(InputError, match="Synset nodes with conflicting IDs"):
        small_project.store("neo4j", replace=True)
    assert connection.read(DUMP_QUERY) == before


def test_edited_graph_is_detected_and_repaired(loaded_project, connection, assert_synced):
    connection.write("MATCH ()-[e:COLEXIFIES]->() WITH e LIMIT 1 DELETE e")
    connection.write("MATCH (s:Synset {concepticon: 906}) SET s.label = [1], s.note = 'kept'")
    assert "changed after its load" in loaded_project.store().note[0]
    loaded_project.store("neo4j")
    assert_synced(loaded_project)
    assert connection.read("MATCH (s:Synset {concepticon: 906}) RETURN s.note")[0][0] == "kept"


def test_read_during_a_load_falls_back_to_the_embedded_graph(
    loaded_project, connection, sample_project, monkeypatch
):
    run_trusted = Neo4jGraph.run_trusted

    def run_after_concurrent_write(graph, *arguments):
        connection.write("MATCH ()-[e:COLEXIFIES]->() DELETE e")
        return run_trusted(graph, *arguments)

    monkeypatch.setattr(Neo4jGraph, "run_trusted", run_after_concurrent_write)
    assert loaded_project.query("hubs").equals(sample_project.query("hubs"))


def test_wrong_password_error_is_one_line_without_the_password(
    neo4j, small_project, cli, monkeypatch
):
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong-secret")
    result = cli("store", "neo4j", "--project", small_project.path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "rejected the user name or password" in result.stderr
    assert "wrong-secret" not in result.stderr


def test_ingest_loads_the_server_and_stores_no_password(
    connection, neo4j, tmp_path, wordnet, assert_synced
):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"puu": [13104059, 15098161]}), store="neo4j")
    assert_synced(project)
    file_contents = [file.read_bytes() for file in project.path.rglob("*") if file.is_file()]
    assert not any(neo4j["NEO4J_PASSWORD"].encode() in content for content in file_contents)


@pytest.fixture
def closed_port(monkeypatch):
    with socket.socket() as reserved_socket:
        reserved_socket.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{reserved_socket.getsockname()[1]}")
        yield reserved_socket


@pytest.mark.parametrize("is_listening", [False, True], ids=["closed", "unresponsive"])
def test_unreachable_server_raises_before_the_build(closed_port, tmp_path, wordnet, is_listening):
    if is_listening:
        closed_port.listen()
    with pytest.raises(ColexisError, match="does not respond"):
        Project(tmp_path / "project").ingest(wordnet("fin", {"puu": [1740]}), store="neo4j")
    assert not (tmp_path / "project").exists()


def test_project_works_while_the_server_is_down(closed_port, small_project, wordnet, caplog):
    small_project.workspace.set_setting("store", "neo4j")
    small_project.ingest(wordnet("isl", {"tré": [13104059, 15098161]}))
    assert "Neo4j's copy is out of date" in caplog.text
    assert small_project.neighbours("puu", "fin").languages.tolist() == [2]
    assert "Reading the embedded graph" in caplog.text


@pytest.mark.parametrize("uri", ["", "bolt://neo4j:secret@{}", "http://{}", "bolt://{}/?p=secret"])
def test_malformed_uri_error_omits_the_uri(closed_port, small_project, monkeypatch, uri):
    monkeypatch.setenv("NEO4J_URI", uri.format(f"127.0.0.1:{closed_port.getsockname()[1]}"))
    with pytest.raises(InputError, match="NEO4J_URI") as error:
        small_project.store("neo4j")
    assert "secret" not in str(error.value)


def test_server_that_hangs_after_connecting_falls_back(loaded_project, neo4j, monkeypatch, caplog):
    expected = loaded_project.query("sizes")
    server = urlsplit(neo4j["NEO4J_URI"])
    is_forwarding = threading.Event()
    is_forwarding.set()

    def forward(source, target):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                is_forwarding.wait()
                target.sendall(data)

    def serve_one_client(listener):
        client, upstream = (
            listener.accept()[0],
            socket.create_connection((server.hostname, server.port)),
        )
        threading.Thread(target=forward, args=(client, upstream), daemon=True).start()
        forward(upstream, client)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve_one_client, args=(listener,), daemon=True).start()
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{listener.getsockname()[1]}")
        project = Project(loaded_project.path)
        assert project.graph.name == "neo4j"
        is_forwarding.clear()
        monkeypatch.setattr("colexis.store.neo4j.connection.RESPONSE_TIMEOUT_SECONDS", 0.5)
        assert project.query("sizes").equals(expected)
        is_forwarding.set()
    assert "it hangs" in caplog.text


def test_size_limit_of_a_server_is_explained(closed_port):
    refusal = neo4j_exceptions.Neo4jError._hydrate_neo4j(
        code="Neo.ClientError.Transaction.TransactionHookFailed",
        message="You have exceeded the logical size limit of 400000 relationships.",
    )
    with (
        pytest.raises(ColexisError, match=r"too small for this graph.*fewer datasets"),
        Neo4jConnection().open_session(),
    ):
        raise refusal
