"""The job registry, and a runner that isolates each job in its own process."""

import json
import os
import pkgutil
import signal
import sys
import traceback
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import JobContext
from benchmarks.table import describe_machine, render_row


class Job(NamedTuple):
    """A generator of results, as `module:function`, and the heading of its table."""

    function: str
    title: str


# The build jobs come first, since later jobs use the projects that they cache.
JOBS = {
    "demo": Job("builds:measure_demo", "From nothing to a dashboard"),
    "ingest": Job("builds:measure_ingest", "Building a project"),
    "lexibank2": Job("builds:measure_lexibank2", "Building a project from Lexibank 2"),
    "glosses": Job("builds:measure_gloss_matching", "Matching glosses"),
    "models": Job("builds:measure_training", "Training"),
    "enriched": Job("builds:measure_enriched_training", "Training with the encoders"),
    "wn": Job("peer_wn:run_benchmark", "Wordnets, beside wn"),
    "cldf": Job("peer_cltoolkit:run_benchmark", "CLDF wordlists, beside cltoolkit"),
    "prone": Job("prone:compare_with_nodevectors", "ProNE on the OMW graph, beside nodevectors"),
    "warm": Job("interactive:run_benchmark", "Questions in a running Python session"),
    "features": Job(
        "features:run_benchmark", "Each feature, from the command line and from Python"
    ),
    "dashboard": Job("dashboard:run_benchmark", "The dashboard in Chromium"),
    "neo4j": Job("neo4j_store:run_benchmark", "Neo4j"),
    "prone-10x": Job("prone:measure_tenfold_scale", "ProNE at ten times the size"),
    "prone-2m": Job("prone:measure_paper_scale", "ProNE at the paper's size"),
    "prone-7m": Job("prone:measure_babelnet_scale", "ProNE at BabelNet's size"),
    "dump-10m": Job("babelnet:measure_small_dump", "A generated BabelNet dump of 10M rows"),
    "dump-100m": Job("babelnet:measure_large_dump", "A generated BabelNet dump of 100M rows"),
    "dump-paper": Job("babelnet:measure_paper_dump", "A dump with the sizes of Syn2Vec's Table 2"),
    "wordlists": Job("wordlists:run_benchmark", "Generated wordlists"),
}


def run_job(name: str, context: JobContext, results_path: Path, timeout_minutes: float) -> bool:
    """Run the job `name` in a new process, writing to `results_path`. Return if it finished."""
    results_path.write_text("", encoding="utf-8")
    _append_entry(results_path, {"machine": describe_machine(), "date": date.today().isoformat()})
    process = get_context("spawn").Process(target=_execute_job, args=(name, context, results_path))
    process.start()
    assert process.pid is not None
    try:
        process.join(60 * timeout_minutes)
    finally:
        # Kill the job's process group, including any commands and servers that it left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    if process.exitcode != 0:
        timed_out = process.exitcode is None
        _append_entry(
            results_path,
            {"failure": f"took over {timeout_minutes:g} minutes" if timed_out else "failed"},
        )
    process.join()
    return process.exitcode == 0


def _execute_job(name: str, context: JobContext, results_path: Path) -> None:
    os.setsid()
    try:
        for result in pkgutil.resolve_name(f"benchmarks.{JOBS[name].function}")(context):
            _append_entry(results_path, {"result": asdict(result)})
            print(render_row(result), file=sys.stderr)
    except Exception:
        traceback.print_exc()
        sys.exit(1)


def _append_entry(results_path: Path, entry: dict[str, object]) -> None:
    with results_path.open("a", encoding="utf-8") as file:
        # NumPy scalars are not JSON-serializable.
        print(json.dumps(entry, default=lambda number: number.item()), file=file)
