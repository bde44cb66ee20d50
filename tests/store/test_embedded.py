"""Incremental updates of the Ladybug database, and detection of corruption."""

import ladybug
import pytest

from colexis import Project
from colexis.errors import ColexisError
from colexis.store.ladybug import build as embedded_build
from colexis.store.ladybug import checksum, node_padding
from colexis.workspace import link_tree


def replace_file(path, content):
    """Replace the file at `path` without modifying its hard links."""
    path.unlink()
    path.write_bytes(content)


def test_small_changes_update_a_copy_of_the_graph(
    sample_copy, wordnet, read_contents, assert_neighbours_match_cypher
):
    def assert_incremental_update():
        assert checksum.get_wal_path(sample_copy.graph.path).exists()
        actual, expected = read_contents(sample_copy)
        assert actual == expected
        assert_neighbours_match_cypher(sample_copy)

    sample_copy.ingest(wordnet("isl", {"tré": [13104059, 15098161, 1740], "a'\\": [1930, 2137]}))
    assert_incremental_update()
    sample_copy.ingest(wordnet("isl", {"viður": [13104059, 2452]}))
    assert_incremental_update()
    graph = sample_copy.graph
    before = graph.query("who-attests")
    sample_copy.remove("field")
    assert_incremental_update()
    assert graph.query("who-attests").equals(before)

    checksum.get_wal_path(sample_copy.graph.path).unlink()
    with pytest.raises(ColexisError, match="colexis rebuild"):
        Project(sample_copy.path).query("sizes")


def test_large_change_triggers_a_full_load(sample_copy, wordnet, read_contents, monkeypatch):
    monkeypatch.setattr(embedded_build, "MAX_WAL_BYTES", 10)
    sample_copy.ingest(wordnet("isl", {"tré": [13104059, 15098161]}))
    assert not checksum.get_wal_path(sample_copy.graph.path).exists()
    actual, expected = read_contents(sample_copy)
    assert actual == expected


def test_node_padding_does_not_affect_results(
    sample_project, sample_copy, wordnet, read_contents, monkeypatch
):
    monkeypatch.setattr(
        node_padding, "PARTITION_DEGREE", len(sample_project.graph.export_edges()) * 3 // 4
    )
    sample_copy.rebuild()
    max_offset = sample_copy.query(cypher="MATCH (s:Synset) RETURN max(offset(id(s)))").iat[0, 0]
    assert max_offset > 2 * node_padding.NODE_GROUP_SIZE
    for name in sample_project.graph.queries:
        assert sample_copy.query(name).equals(sample_project.query(name)), name
    assert sample_copy.concept_neighbours("TREE").equals(sample_project.concept_neighbours("TREE"))
    assert len(sample_copy.graph.export_edges()) == len(sample_project.graph.export_edges())
    sample_copy.ingest(wordnet("isl", {"tré": [13104059, 1740]}))
    actual, expected = read_contents(sample_copy)
    assert actual == expected


def test_project_without_edges_returns_no_rows(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("eng", {"tree": [13104059]}))
    assert project.neighbours("tree", "eng").empty
    assert project.query("hubs").empty
    assert len(project.graph.export_edges()) == 0
    assert project.store().loc[0, ["synsets", "varieties", "edges"]].tolist() == [1, 1, 0]


def corrupt_form(path):
    content = path.read_bytes()
    assert b"wiimadhan" in content
    replace_file(path, content.replace(b"wiimadhan", b"wiimadhun"))


def corrupt_storage_version(path):
    """Set an unknown storage version in the database at `path`, and update its checksum."""
    content = path.read_bytes()
    assert int.from_bytes(content[4:12], "little") == ladybug.Database.get_storage_version()
    replace_file(path, content[:4] + (9999).to_bytes(8, "little") + content[12:])
    path.with_suffix(".lbug.seal").unlink()
    checksum.write_checksum(path)


@pytest.fixture(scope="module")
def minimal_project_path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tiny")
    rows = "".join(f"{number}-n\tfin:lemma\twiimadhan\n" for number in (13104059, 15098161))
    (directory / "wn-data-fin.tab").write_text(f"# Test\tfin\t-\tCC0\n{rows}", encoding="utf-8")
    Project(directory / "project").ingest(directory / "wn-data-fin.tab")
    return directory / "project"


@pytest.mark.parametrize(
    ("corrupt_graph", "repair"),
    [
        (corrupt_form, "ingest"),
        (corrupt_storage_version, "rebuild"),
        (corrupt_storage_version, "ingest"),
    ],
)
def test_corrupt_graph_raises_until_it_is_rebuilt(
    minimal_project_path, tmp_path, wordnet, corrupt_graph, repair
):
    link_tree(minimal_project_path, tmp_path / "project")
    project = Project(tmp_path / "project")
    corrupt_graph(project.workspace.get_current_generation().graph_path)
    for read_graph in project.store, lambda: project.query(cypher="RETURN 1"):
        with pytest.raises(ColexisError, match=r"graph\.lbug could not be read.*colexis rebuild"):
            read_graph()
    if repair == "rebuild":
        project.rebuild()
    else:
        project.ingest(wordnet("isl", {"tré": [13104059]}))
    assert project.query("who-attests").forms.tolist() == [["wiimadhan"]]


def test_missing_graph_fails_only_cypher_until_it_is_rebuilt(minimal_project_path, tmp_path):
    link_tree(minimal_project_path, tmp_path / "project")
    project = Project(tmp_path / "project")
    project.workspace.get_current_generation().graph_path.unlink()
    assert project.neighbours("wiimadhan", "fin").languages.tolist() == [1]
    with pytest.raises(ColexisError, match=r"no graph database.*colexis rebuild"):
        project.query(cypher="RETURN 1")
    project.rebuild()
    assert project.query("who-attests").forms.tolist() == [["wiimadhan"]]
