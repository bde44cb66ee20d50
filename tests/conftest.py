import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from colexis import Project
from colexis.workspace import link_tree

ROOT = Path(__file__).parents[1]
NEO4J_IMAGE = "neo4j:2026.10.2-community"

# Tests overwrite graphs, so they must never connect to the user's server.
for variable in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD"):
    os.environ.pop(variable, None)

# Exports record their checksums in the state directory, which must not be the user's own.
_STATE_DIRECTORY = tempfile.TemporaryDirectory()
os.environ["XDG_STATE_HOME"] = _STATE_DIRECTORY.name

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_on_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_on_skip((yield))


def _fail_on_skip(report):
    """Fail a skipped test if COLEXIS_NO_SKIPS is set, as in CI, which has all dependencies."""
    if report.skipped and os.environ.get("COLEXIS_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def shared():
    """The directory of public test data next to the checkout."""
    path = ROOT.parent / "shared" / "data"
    if not path.is_dir():
        pytest.skip("needs ../shared/data")
    return path


@pytest.fixture(scope="session")
def chromium():
    """A running browser. It is shared because a process can run only one Playwright."""
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("needs Chromium")
    # Disables DNS, so that the browser's background services cannot reach the network.
    resolver_rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[resolver_rules, "--disable-gpu"]
        )


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """A project of the starter data, shared by all tests: do not modify it."""
    project = Project(tmp_path_factory.mktemp("starter") / "project")
    project.ingest(starter=True)
    return project


@pytest.fixture
def starter_copy(starter, tmp_path):
    """A project of the starter data that the test may change."""
    link_tree(starter.path, tmp_path / "project")
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def cli():
    """Return a function that runs the command line in a subprocess."""

    def run_cli(*arguments, **options):
        command = [sys.executable, "-m", "colexis", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run_cli


@pytest.fixture
def wordnet(tmp_path):
    """Return a function that writes an OMW tab file from `words`: noun synset offsets by word."""

    def write_wordnet(language, words, name=None):
        path = tmp_path / f"wn-{name or 'data'}-{language}.tab"
        rows = [
            f"{offset:08}-n\t{language}:lemma\t{word}\n"
            for word, offsets in words.items()
            for offset in offsets
        ]
        path.write_text(f"# Test\t{language}\t-\tCC0\n{''.join(rows)}", encoding="utf-8")
        return path

    return write_wordnet


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that need a server. With `--dist loadgroup` one worker starts it for all."""
    for item in items:
        if {"neo4j", "neo4j_script"} & set(item.fixturenames):
            item.add_marker(pytest.mark.neo4j)
            item.add_marker(pytest.mark.xdist_group("neo4j"))


@pytest.fixture(scope="session")
def neo4j(request, tmp_path_factory):
    """Start a Neo4j server for the tests, and set and yield its NEO4J_* variables.

    All tests share it, so load a project with `project.store("neo4j", replace=True)`.
    """
    if _is_docker_available():
        server = _run_neo4j_container()
    else:
        script = request.getfixturevalue("neo4j_script")
        server = script.run_server(tmp_path_factory.mktemp("neo4j"))
    with server as variables, pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        yield variables


@pytest.fixture(scope="session")
def neo4j_script():
    """Run `scripts/neo4j`. `run_server(directory)` starts a server and yields its variables."""

    class Neo4jScript:
        def __call__(self, *arguments, **options):
            # The optimizing JIT compiler is a net loss for a short-lived JVM.
            overrides = {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1", "NEO4J_PAGECACHE": "256m"}
            command = [sys.executable, ROOT / "scripts/neo4j", *arguments]
            result = subprocess.run(
                command,
                env=os.environ | overrides,
                capture_output=True,
                encoding="utf-8",
                **options,
            )
            if result.returncode == os.EX_UNAVAILABLE:
                pytest.skip(f"needs Neo4j: {result.stderr.splitlines()[-1]}")
            return result

        @contextmanager
        def run_server(self, directory):
            try:
                result = self("start", directory)
                assert result.returncode == 0, result.stderr
                yield dict(line.split("=", 1) for line in result.stdout.splitlines())
            finally:
                self("stop", directory)

    return Neo4jScript()


def _is_docker_available():
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except docker.errors.DockerException, OSError:
        return False


@contextmanager
def _run_neo4j_container():
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    container = Neo4jContainer(NEO4J_IMAGE, username="neo4j", password=password)
    container.with_envs(
        NEO4J_server_fleet__discovery_enabled="false",
        NEO4J_dbms_fleet__manager_enabled="false",
        NEO4J_dbms_usage__report_enabled="false",
        NEO4J_db_memory_transaction_max="1g",
        NEO4J_server_memory_heap_max__size="2g",
    )
    with container:
        uri = container.get_connection_url()
        yield {"NEO4J_URI": uri, "NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": password}
