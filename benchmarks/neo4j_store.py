"""Loading a real Neo4j server, and running the embedded store's queries on it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import ROOT, JobContext, Result, time_call
from benchmarks.interactive import measure_graph_queries
from colexis import Project

SCRIPT: list[str | Path] = [sys.executable, ROOT / "scripts/neo4j"]


def run_benchmark(context: JobContext) -> Iterator[Result]:
    """Time a new server that `scripts/neo4j` starts on this machine."""
    name = "starter" if context.small else "omw"
    path, home = context.copy_project(name, trained=False), context.create_directory()
    try:
        variables = subprocess.check_output([*SCRIPT, "start", home], encoding="utf-8")
        os.environ.update(dict(line.split("=", 1) for line in variables.splitlines()))
        load = context.run_cli("store", "neo4j", "--project", path)
        edge_count = context.run_function(count_server_edges, path).value
        rate = edge_count / load.seconds
        note = f"{edge_count:,} edges, {rate:,.0f} a second; the client's memory only"
        yield load.to_result(f"Loading Neo4j, {name}", note)
        yield from context.collect_results(measure_server_queries, path, f"Neo4j, {name}")
    finally:
        subprocess.run([*SCRIPT, "stop", home], check=True)


def measure_server_queries(path: str, name: str) -> Iterator[Result]:
    project = Project(path)
    yield from measure_graph_queries(project, name)
    yield Result(f"Edge export, {name}", time_call(project.graph.export_edges))
    count_server_edges(path)


def count_server_edges(path: str) -> int:
    """Count the server's edges. Raise if the project fell back to the embedded store."""
    status = Project(path).store().iloc[0]
    if status["store"] != "neo4j":
        raise RuntimeError(status["note"])
    return int(status["edges"])
