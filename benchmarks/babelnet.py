"""A generated BabelNet dump, at two sizes a factor of ten apart and at the paper's sizes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import stages
from benchmarks.babelnet_dump import write_dump, write_paper_dump
from benchmarks.harness import JobContext, Result
from benchmarks.table import format_size


def measure_small_dump(context: JobContext) -> Iterator[Result]:
    return _measure_dump(context, 100_000 if context.small else 10_000_000)


def measure_large_dump(context: JobContext) -> Iterator[Result]:
    return _measure_dump(context, 1_000_000 if context.small else 100_000_000)


def measure_paper_dump(context: JobContext) -> Iterator[Result]:
    """Build the nine languages of the paper's Table 2, each at its full size."""
    scale = 0.001 if context.small else 1
    dump = context.get_or_create(f"babelnet/paper-{scale}", partial(write_paper_dump, scale=scale))
    run = stages.measure_ingest(context, context.scratch / "project", dump)
    note = f"{run.senses:,} senses, {run.edges:,} edges; {format_size(run.disk_mib)} on disk"
    yield run.process.to_result("Dump → loaded graph, the paper's nine languages", note=note)


def _measure_dump(context: JobContext, row_count: int) -> Iterator[Result]:
    """Time dump → edges and the whole ingest, and then the commands that read the result."""
    project, size = context.create_directory() / "project", f"{row_count / 1e6:g}M rows"
    run = stages.measure_ingest(context, project, ensure_dump(context, row_count))
    rate = row_count / run.seconds_to_edges
    note = f"{rate / 1e6:.2f}M rows a second; {run.senses:,} senses kept"
    yield Result(f"Dump → edges, {size}", run.seconds_to_edges, run.peak_mib_to_edges, note)
    note = f"{run.edges:,} edges; {format_size(run.disk_mib)} on disk"
    yield run.process.to_result(f"Dump → loaded graph, {size}", note=note)
    word = context.run_function(find_polysemous_word, project).value
    for command in ("neighbours", word, "--language", "eng"), ("embed",):
        yield context.run_cli(*command, "--project", project).to_result(f"`{command[0]}`, {size}")


def ensure_dump(context: JobContext, row_count: int) -> Path:
    """Return the directory of a generated dump with `row_count` rows."""
    return context.get_or_create(f"babelnet/{row_count}", partial(write_dump, row_count=row_count))


def find_polysemous_word(project: str) -> str:
    from colexis import Project

    query = "SELECT min(forms[1]) FROM edges WHERE language = 'eng'"
    return Project(project).lexicon.sql(query).iloc[0, 0]
