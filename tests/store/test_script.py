"""`scripts/neo4j`, and the files for `neo4j-admin database import`."""

import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from colexis.store.neo4j.connection import Neo4jConnection

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "scripts/neo4j"


def test_bulk_imported_graph_needs_no_load(
    neo4j_script, sample_copy, read_contents, tmp_path, monkeypatch, assert_neighbours_match_cypher
):
    import_directory, home = tmp_path / "files", tmp_path / "the server é"
    sample_copy.export("neo4j-import", import_directory)
    imported = neo4j_script(
        "admin", home, "database", "import", "full", "@import.args", cwd=import_directory
    )
    assert imported.returncode == 0, imported.stdout + imported.stderr

    with neo4j_script.run_server(home) as variables:
        assert list(variables) == ["NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD"]
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        assert sample_copy.store("neo4j").store[0] == "neo4j"
        # A load that writes anything sets the marker's `load` property.
        assert Neo4jConnection().read("MATCH (s:ColexisLoad) RETURN s.load")[0][0] is None
        actual, expected = read_contents(sample_copy)
        assert actual == expected
        assert_neighbours_match_cypher(sample_copy)
        [[enabled]] = Neo4jConnection().read(
            """SHOW SETTINGS 'server.fleet_discovery.enabled', 'dbms.fleet_manager.enabled'
            YIELD value RETURN collect(value)"""
        )
        assert enabled == ["false", "false"]
        second_output = neo4j_script("start", home).stdout.splitlines()
        assert second_output == [f"{name}={value}" for name, value in variables.items()]

    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(variables["NEO4J_URI"]).port))
    assert sample_copy.graph.name == "embedded"


@pytest.mark.parametrize(("command", "status"), [("start", 1), ("stop", 0)])
def test_script_does_not_modify_a_directory_with_other_files(tmp_path, command, status):
    (tmp_path / "pid").write_text("mine", encoding="utf-8")
    result = subprocess.run([sys.executable, SCRIPT, command, tmp_path], capture_output=True)
    assert result.returncode == status
    assert [(f.name, f.read_bytes()) for f in tmp_path.iterdir()] == [("pid", b"mine")]


def test_script_compose_file_tests_and_docs_pin_the_same_version():
    names = ["scripts/neo4j", "docker-compose.yml", "tests/conftest.py", "docs/guide/neo4j.md"]
    texts = [(ROOT / name).read_text(encoding="utf-8") for name in names]
    versions = [set(re.findall(r"\b20\d\d\.\d\d\.\d+", text)) for text in texts]
    assert len(versions[0]) == 1
    assert versions == versions[:1] * len(names)
