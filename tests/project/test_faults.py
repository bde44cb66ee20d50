"""After any failure, the last finished build stays readable and no file is lost."""

import json
import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from colexis import ColexisError, InputError, Project
from colexis.workspace import FORMAT_VERSION

INITIAL_EDGE_COUNTS = {"fin": 1}


@pytest.fixture
def project(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"puu": [1, 2]}))
    return Project(project.path)


@pytest.fixture
def large_wordnet(wordnet):
    """A wordnet of 30,000 edges: too many for the last graph to be updated incrementally."""
    return wordnet("swe", {f"ord{n}": [3 * n, 3 * n + 1, 3 * n + 2] for n in range(10_000)})


def get_edge_counts(project):
    rows = Project(project.path).query("edges-per-language")
    return dict(zip(rows["language"], rows["edges"], strict=True))


def read_files(directory):
    files = [p for p in directory.rglob("*") if p.is_file() and ".colexis-locks" not in p.parts]
    return {path: path.read_bytes() for path in files}


def find_temporary_files(project):
    generations = {path.name for path in project.path.glob("generations/*")}
    return (generations - {Project(project.path).workspace.get_current_generation().name}) | {
        path.name for path in project.path.rglob(".partial-*")
    }


def start_ingest(project, path):
    command = [sys.executable, "-m", "colexis", "ingest", path, "--project", project.path]
    return subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A shell that runs tests in the background has told its children to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def interrupt_ingest(project, path, stage, signal_number):
    """Signal an ingest as it announces `stage`, and return its status and its remaining stderr."""
    with start_ingest(project, path) as process:
        assert any(line.startswith(stage) for line in process.stderr)
        process.send_signal(signal_number)
        stderr = process.stderr.read()
    return process.returncode, stderr


def test_sigkill_at_any_stage_keeps_the_last_build_and_next_run_cleans_up(project, large_wordnet):
    for stage in ("Reading", "Storing", "Finding colex", "Describing", "Loading"):
        assert interrupt_ingest(project, large_wordnet, stage, signal.SIGKILL)[0] == -signal.SIGKILL
        assert get_edge_counts(project) == INITIAL_EDGE_COUNTS
    assert find_temporary_files(project)
    project.ingest(large_wordnet)
    assert get_edge_counts(project) == {"fin": 1, "swe": 30_000}
    assert not find_temporary_files(project)


def test_sigkill_during_generation_switch_keeps_the_old_generation(project, large_wordnet):
    script = """import os, pathlib, sys, colexis
original_replace = pathlib.Path.replace
def replace(old, new):
    return os.kill(os.getpid(), 9) if new.name == "colexis.json" else original_replace(old, new)
pathlib.Path.replace = replace
colexis.Project(sys.argv[1]).ingest(sys.argv[2])"""
    killed = subprocess.run([sys.executable, "-c", script, project.path, large_wordnet])
    assert (killed.returncode, get_edge_counts(project)) == (-signal.SIGKILL, INITIAL_EDGE_COUNTS)
    project.rebuild()
    assert not find_temporary_files(project)


def test_killed_first_ingest_can_be_rerun(tmp_path, large_wordnet):
    project = Project(tmp_path / "new")
    interrupt_ingest(project, large_wordnet, "Finding colex", signal.SIGKILL)
    with pytest.raises(InputError, match="There is no project"):
        project.info()
    project.ingest(large_wordnet)
    assert not find_temporary_files(project)


@pytest.mark.parametrize("stage", ["Finding colex", "Describing", "Loading"])
def test_ctrl_c_stops_quietly_and_changes_nothing(project, large_wordnet, stage):
    before = read_files(project.path)
    status, stderr = interrupt_ingest(project, large_wordnet, stage, signal.SIGINT)
    assert status == 130
    assert "Traceback" not in stderr
    assert read_files(project.path) == before


@pytest.mark.parametrize(
    "step", ["lexicon.nodes.write_synsets", "store.ladybug.node_padding.pad_synsets"]
)
def test_ctrl_c_during_a_duckdb_statement_exits_without_traceback(project, large_wordnet, step):
    script = """import os, pkgutil, signal, sys, threading, duckdb, colexis.cli
def run_slow_query(*arguments):
    database = duckdb.connect()
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    database.execute("SELECT max(hash(range)) FROM range(2e9::BIGINT)").fetchall()
signal.signal(signal.SIGINT, signal.default_int_handler)
module, _, name = sys.argv.pop(1).rpartition(".")
setattr(pkgutil.resolve_name(f"colexis.{module}"), name, run_slow_query)
colexis.cli.main()"""
    before = read_files(project.path)
    command = [
        sys.executable,
        "-c",
        script,
        step,
        "ingest",
        large_wordnet,
        "--project",
        project.path,
    ]
    stopped = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (stopped.returncode, "Traceback" in stopped.stderr) == (130, False)
    assert read_files(project.path) == before


@pytest.mark.parametrize("size_limit", [1_000, 150_000, 1_500_000])
def test_full_disk_gives_one_error_line_and_changes_nothing(
    project, large_wordnet, cli, size_limit
):
    # Past this limit a write fails as on a full disk. The sizes stop the reader's, the lexicon's
    # and the graph's files.
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit))

    before = read_files(project.path)
    failed = cli("ingest", large_wordnet, "--project", project.path, preexec_fn=limit_file_size)
    assert failed.returncode == 1
    assert "the project is unchanged" in failed.stderr.splitlines()[-1]
    assert "Traceback" not in failed.stderr
    assert read_files(project.path) == before


def test_concurrent_writers_are_serialized(project, wordnet):
    with project.workspace.lock("build"):
        writers = [start_ingest(project, wordnet(code, {"x": [1, 2]})) for code in ("swe", "dan")]
        for writer in writers:
            assert writer.stderr.readline().startswith("Waiting for another process")
    for writer in writers:
        writer.communicate()
    assert get_edge_counts(project) == {"fin": 1, "swe": 1, "dan": 1}


def test_readers_work_during_a_build_and_then_see_the_new_data(project, large_wordnet):
    def read_edge_totals(writer):
        totals = set()
        while writer.poll() is None:
            totals.add(int(project.query("edges-per-language")["edges"].sum()))
            assert len(project.neighbours("puu", "fin")) >= 1
        return totals

    with start_ingest(project, large_wordnet) as writer, ThreadPoolExecutor(3) as pool:
        totals = set().union(*pool.map(read_edge_totals, [writer] * 3))
    assert 1 in totals and totals <= {1, 30_001}
    assert project.query("edges-per-language")["edges"].sum() == 30_001


def test_directory_of_other_files_is_refused_unchanged(tmp_path, wordnet, cli):
    thesis = tmp_path / "thesis"
    (thesis / "generations").mkdir(parents=True)
    (thesis / "generations" / "chapter.tex").write_text("mine")
    failed = cli("ingest", wordnet("fin", {"puu": [1, 2]}), "--project", thesis)
    assert failed.returncode == 2
    assert "not a colexis project" in failed.stderr
    assert sorted(path.name for path in thesis.rglob("*")) == ["chapter.tex", "generations"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": FORMAT_VERSION + 1}, "Upgrade colexis"),
        ({"generation": "../elsewhere"}, "damaged"),
        ({"generation": "0" * 12}, "which is missing"),
        (None, "damaged"),
    ],
)
def test_newer_or_damaged_project_is_refused_unchanged(project, large_wordnet, change, message):
    metadata_path = project.path / "colexis.json"
    metadata_path.write_text(
        json.dumps(json.loads(metadata_path.read_text()) | change) if change else '{"form'
    )
    before = read_files(project.path)
    for command in (project.info, project.rebuild, lambda: project.ingest(large_wordnet)):
        with pytest.raises(InputError, match=rf"colexis\.json.*{message}"):
            command()
    assert read_files(project.path) == before


@pytest.mark.parametrize(
    "name", ["graph.lbug", "manifest.json", "synsets.parquet", "segments/*/senses.parquet"]
)
def test_a_damaged_derived_file_is_named_and_a_rebuild_repairs_it(project, name):
    [path] = project.path.glob(f"generations/*/{name}")
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(ColexisError, match="colexis rebuild"):
        project.neighbours("puu", "fin")
        project.info()
    project.rebuild()
    assert len(project.neighbours("puu", "fin")) == 1


def test_a_damaged_stored_dataset_is_named_and_can_be_ingested_again(project, wordnet):
    [path] = project.path.glob("generations/*/datasets/*/senses.parquet")
    os.truncate(path, 100)
    with pytest.raises(InputError, match=r"senses\.parquet: this project file is .*damaged"):
        project.rebuild()
    project.ingest(wordnet("fin", {"puu": [1, 2]}))
    project.rebuild()
    assert get_edge_counts(project) == INITIAL_EDGE_COUNTS
