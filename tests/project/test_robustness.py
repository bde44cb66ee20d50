"""Projects in other processes, on machines without OpenSSL, and with unusual arguments."""

import os
import pickle
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest

from colexis import ColexisError, InputError, Project
from colexis.store.ladybug import copy_python_openssl

BLOCK_LADYBUG = """import os, signal, sys
class Finder:
    def find_spec(self, name, path=None, target=None):
        if name == "ladybug._lbug":
            {action}
sys.meta_path.insert(0, Finder())
"""


@pytest.fixture
def project(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"puu": [1, 2], "maa": [2, 3]}))
    return project


def create_environment(directory, action):
    (directory / "sitecustomize.py").write_text(BLOCK_LADYBUG.format(action=action))
    return os.environ | {"PYTHONPATH": str(directory)}


def test_used_project_can_be_pickled(project):
    expected = project.neighbours("puu", "fin")
    assert pickle.loads(pickle.dumps(project)).neighbours("puu", "fin").equals(expected)


def test_used_project_works_in_forked_workers(project):
    script = """import multiprocessing, sys, colexis
project = colexis.Project(sys.argv[1])
def count_rows(word):
    tables = project.neighbours(word, "fin"), project.query("hubs"), project.profile("fin")
    return [*map(len, tables), len(project.similar(word, "fin", model="syn2vec"))]
expected = count_rows("puu")
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(count_rows, ["puu"] * 4).get(120) == [expected] * 4
assert count_rows("puu") == expected"""
    subprocess.run([sys.executable, "-c", script, project.path], check=True)


def test_everything_but_cypher_works_without_ladybug(tmp_path, wordnet, cli):
    environment = create_environment(tmp_path, "raise ImportError('DLL load failed')")
    project = Project(tmp_path / "project")

    def run_cli(*arguments):
        return cli(*arguments, "--project", project.path, env=environment)

    assert run_cli("ingest", wordnet("fin", {"puu": [1, 2], "maa": [2, 3]})).returncode == 0
    assert "maa" in run_cli("similar", "puu", "-l", "fin", "--model", "syn2vec").stdout
    assert "OpenSSL 3" in run_cli("store").stdout
    refused = run_cli("query", "--cypher", "RETURN 1")
    assert (refused.returncode, "colexis store neo4j" in refused.stderr) == (1, True)

    without_database = project.neighbours("puu", "fin")
    with pytest.raises(ColexisError, match="colexis rebuild"):
        project.query("sizes")
    sizes = project.store()
    project.rebuild()
    assert project.neighbours("puu", "fin").equals(without_database)
    assert project.query("sizes").equals(sizes[["synsets", "varieties", "edges"]])


def test_ctrl_c_while_ladybug_loads_is_delivered_afterwards(project, tmp_path, cli):
    action = "signal.raise_signal(signal.SIGINT); print('loading continued')"
    environment = create_environment(tmp_path, action)
    # A shell that runs tests in the background has told its children to ignore Ctrl-C.
    enable_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    result = cli(
        "query", "sizes", "--project", project.path, env=environment, preexec_fn=enable_sigint
    )
    assert (result.returncode, result.stdout) == (130, "loading continued\n")


def test_windows_openssl_is_copied_under_the_names_that_ladybug_imports(tmp_path):
    assert not copy_python_openssl(tmp_path, tmp_path / "cache")
    for name in ("libssl", "libcrypto"):
        (tmp_path / f"{name}-3.dll").write_text(name)
    assert copy_python_openssl(tmp_path, tmp_path / "cache")
    copies = {path.name: path.read_text() for path in (tmp_path / "cache").iterdir()}
    assert copies == {"libssl-3-x64.dll": "libssl", "libcrypto-3-x64.dll": "libcrypto"}


def test_numpy_and_pandas_arguments_equal_built_in_ones(project):
    expected = project.neighbours("puu", "fin", varieties=["fin"], min_languages=1)
    actual = project.neighbours(
        np.str_("puu"),
        "fin",
        varieties=np.array(["fin", "fin"]),
        min_languages=np.int64(1),
        datasets=pd.Series([*project.lexicon.datasets["name"]] * 2),
    )
    assert len(actual) > 0 and actual.equals(expected)
    assert project.query(cypher="RETURN $n AS n", n=np.int64(3))["n"].tolist() == [3]
    assert project.embed(dimensions=np.int64(2), seed=np.int32(1))["state"].tolist() == ["trained"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: p.neighbours("puu", "fin", varieties=["nonsense"]), "not a variety id"),
        (lambda p: p.neighbours(5, "fin"), "word takes a string, not 5"),
        (lambda p: p.similar("puu", "fin", limit="3"), "limit takes an integer, not '3'"),
        (lambda p: p.ingest(None), "paths takes"),
        (lambda p: p.states("FIRE", "TREE", datasets=5), "not 5"),
        (lambda p: p.review(edits=["fire"]), "edits takes a dict"),
        (lambda p: Project(3), "path takes a string or a path"),
    ],
)
def test_invalid_argument_is_named(project, call, message):
    with pytest.raises(InputError, match=message):
        call(project)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Pacific-Northwest", "existing 'Pacific Northwest'"),
        ("south_asia", "existing 'South Asia'"),
        ("Uralic", "name of a family"),
        ("Finnish", "or a language"),
    ],
)
def test_saving_an_area_never_replaces_or_hides_another_name(project, name, message):
    project.save_area("Pacific Northwest", "circle:50,-125,800")
    before = project.areas()
    with pytest.raises(InputError, match=message):
        project.save_area(name, "circle:0,0,100")
    assert project.areas().equals(before)
