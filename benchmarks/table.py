"""Rendering of recorded results as Markdown."""

import json
import os
import platform
from collections.abc import Mapping
from pathlib import Path

from benchmarks.harness import Result

_HEADER = "| Work | Time | Peak memory | Notes |\n|---|--:|--:|---|"


def render_report(results: Mapping[str, Path]) -> str:
    """Return a table for each result file in `results`, keyed by title, and the machines used."""
    sections, machines = [], dict[str, None]()
    for title, path in results.items():
        metadata, *entries = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        machines[f"Measured on {metadata['date']}: {metadata['machine']}."] = None
        rows = [
            render_row(Result(**entry["result"]))
            if "result" in entry
            else f"| **The job `{path.stem}` {entry['failure']} here** | | | |"
            for entry in entries
        ]
        sections.append("\n".join([f"### {title} (`{path.stem}`)\n", _HEADER, *rows]))
    return "\n\n".join([*machines, *sections])


def render_row(result: Result) -> str:
    peak = "" if result.peak_mib is None else format_size(result.peak_mib)
    return f"| {result.label} | {format_duration(result.seconds)} | {peak} | {result.note} |"


def format_duration(seconds: float) -> str:
    """Format `seconds` to three significant digits."""
    if seconds < 0.9995:
        return f"{1000 * seconds:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def format_size(mib: float) -> str:
    return f"{mib:.0f} MiB" if mib < 1000 else f"{mib / 1024:.3g} GiB"


def describe_machine() -> str:
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{os.cpu_count()} cores, {gib:.0f} GiB, {platform.system()} on {platform.machine()}, "
        f"Python {platform.python_version()}"
    )
