"""An ingest through Python, timed stage by stage."""

import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import JobContext, Run
from benchmarks.stopwatch import get_peak_mib

_EDGE_STAGE = "Finding colexifications"


@dataclass(frozen=True)
class IngestMetrics:
    """Measurements of the whole process, and of `ingest` until the edges are on disk."""

    process: Run
    seconds_to_edges: float
    peak_mib_to_edges: float
    senses: int
    edges: int
    disk_mib: float


def measure_ingest(context: JobContext, project: Path, *paths: Path) -> IngestMetrics:
    """Ingest `paths` into `project` in a new process."""
    run = context.run_function(time_ingest_stages, project, paths)
    seconds, peak_mib, sense_count, edge_count = run.value
    return IngestMetrics(run, seconds, peak_mib, sense_count, edge_count, get_disk_mib(project))


def get_disk_mib(directory: Path) -> float:
    """Return the total size of the files under `directory`."""
    return sum(file.stat().st_size for file in directory.rglob("*") if file.is_file()) / 2**20


def time_ingest_stages(path: str, sources: list[str]) -> tuple[float, float, int, int]:
    """Return the seconds and peak memory until the edges are written, the senses and the edges."""
    from colexis import Project, progress

    stage_metrics: dict[str, tuple[float, float]] = {}

    @contextmanager
    def record_stage(stage: str, total: float | None) -> Iterator[progress.Advance]:
        yield lambda amount: None
        usage = resource.getrusage(resource.RUSAGE_SELF)
        stage_metrics[stage] = time.perf_counter() - start_time, get_peak_mib(usage)

    project, start_time = Project(path), time.perf_counter()
    # A baseline installation may have the function under its earlier name.
    use_display = getattr(progress, "use_display", None) or vars(progress)["shown_by"]
    with use_display(record_stage):
        senses = int(project.ingest(sources)["senses"].sum())
    edges = int(project.lexicon.sql("SELECT count(*) FROM edges").iloc[0, 0])
    return *stage_metrics[_EDGE_STAGE], senses, edges
