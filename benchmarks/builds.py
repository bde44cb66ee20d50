"""Building projects and training models from the real data."""

import csv
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from shutil import which

from benchmarks.harness import JobContext, Result
from benchmarks.stages import get_disk_mib
from benchmarks.table import format_duration, format_size

PROJECT_LABELS = {"starter": "starter", "full": "all data"}


def measure_demo(context: JobContext) -> Iterator[Result]:
    """Time `colexis demo` with an empty numba cache."""
    project, cache = context.scratch / "demo", context.scratch / "numba"
    run = context.run_function(time_demo, project, env={"NUMBA_CACHE_DIR": cache})
    serve_seconds, render_seconds = run.value
    note = (
        f"empty numba cache; the server answered after {serve_seconds:.1f} s; "
        f"{format_size(get_disk_mib(project))} on disk"
    )
    yield Result("`demo`, to a graph drawn in Chromium", render_seconds, run.peak_mib, note=note)


def time_demo(project: str) -> tuple[float, float]:
    """Return the seconds until `colexis demo` prints its address, and until its page is drawn."""
    from playwright.sync_api import sync_playwright

    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "colexis", "demo", "--project", project, "--port", str(port)]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=which("chromium")).new_page()
        start_time = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                if not any(url in line for line in server.stdout or ()):
                    raise RuntimeError(f"`colexis demo` exited without printing {url}.")
                serve_seconds = time.perf_counter() - start_time
                page.goto(url)
                page.wait_for_selector(".stMain canvas", timeout=120_000)
                return serve_seconds, time.perf_counter() - start_time
            finally:
                server.terminate()


def measure_ingest(context: JobContext) -> Iterator[Result]:
    """Build and cache each project, then add a short wordlist to the last one."""
    for name in ["starter"] if context.small else PROJECT_LABELS:
        project = context.scratch / name
        sources = context.get_ingest_arguments(name)
        yield _time_ingest(context, PROJECT_LABELS[name], project, *sources)
        # Without the last build's cache, the next job would spend minutes on `enriched`.
        if (cache := context.cache_directory / context.projects_name / name / "cache").exists():
            cache.rename(project / "cache")
        context.store_in_cache(project, f"{context.projects_name}/{name}")
    fieldwork = _write_fieldwork(context.scratch / "fieldwork.csv")
    run = context.run_cli(
        "ingest", fieldwork, "--project", context.copy_project(name, trained=False)
    )
    note = "a new variety, with English glosses to match"
    yield run.to_result(f"Adding a 200-word list, {PROJECT_LABELS[name]}", note=note)


def measure_lexibank2(context: JobContext) -> Iterator[Result]:
    """Build a project from Lexibank 2, the largest single CLDF dataset."""
    source = context.data / ("lexibank/allenbai.zip" if context.small else "lexibank2")
    yield _time_ingest(context, "Lexibank 2", context.scratch / "project", source)


def measure_gloss_matching(context: JobContext) -> Iterator[Result]:
    """Ingest one wordlist with the distinct English glosses of the Lexibank sets."""
    from benchmarks.gloss_matching import read_concept_lists

    concept_lists = read_concept_lists(context.data / "lexibank")
    english = (glosses for language, glosses, _ in concept_lists if language == "English")
    glosses = list(dict.fromkeys(chain.from_iterable(english)))[: 100 if context.small else 10_000]
    path = _write_wordlist(context.scratch / "glosses.csv", glosses, len(glosses) - 20)
    run = context.run_cli("ingest", path, "--project", context.scratch / "project")
    note = f"{format_duration(run.cpu_seconds)} of CPU"
    yield run.to_result(f"`ingest`, {len(glosses):,} distinct glosses", note=note)


def _time_ingest(context: JobContext, label: str, project: Path, *sources: object) -> Result:
    run = context.run_cli("ingest", *sources, "--project", project, "--format", "csv")
    sense_count = sum(int(row["senses"]) for row in csv.DictReader(run.value.splitlines()))
    note = f"{sense_count:,} senses; {format_size(get_disk_mib(project))} on disk"
    return run.to_result(f"`ingest`, {label}", note=note)


def measure_training(context: JobContext) -> Iterator[Result]:
    """Train the graph-only models in the cached projects."""
    for name in ["starter"] if context.small else ["starter", "full"]:
        project = context.ensure_project(name, trained=False)
        for model in ("syn2vec", "weighted"):
            run = context.run_cli("embed", "--model", model, "--project", project)
            yield run.to_result(f"`embed --model {model}`, {PROJECT_LABELS[name]}")


def measure_enriched_training(context: JobContext) -> Iterator[Result]:
    """Train `enriched` with a cold and then a warm encoder cache."""
    name = "starter" if context.small else "full"
    project = context.ensure_project(name, trained=False)
    options = ["--without", "glosses", "--without", "translation"] if context.small else []
    context.discard(project / "cache")
    for cache_state in ("first time", "again"):
        run = context.run_cli("embed", "--model", "enriched", *options, "--project", project)
        yield run.to_result(f"`embed --model enriched`, {cache_state}, {PROJECT_LABELS[name]}")


def _write_fieldwork(path: Path) -> Path:
    from colexis.catalog import bundled_tables, get_swadesh_list

    concepts = bundled_tables.read_bundled_table("concepticon").to_pandas()
    glosses = concepts.set_index("concepticon")["gloss"]
    return _write_wordlist(path, [glosses[id].lower() for id in get_swadesh_list(207)[:200]], 180)


def _write_wordlist(path: Path, glosses: list[str], form_count: int) -> Path:
    """Write one variety's words. They repeat after `form_count` rows, so that they make edges."""
    rows = [("Fieldese", gloss, f"wa{index % form_count}") for index, gloss in enumerate(glosses)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("language", "gloss", "form"), *rows])
    return path
