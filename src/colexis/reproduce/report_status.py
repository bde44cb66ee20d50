"""Marks on the exported copies of reports that are stale or missing."""

import re
from collections.abc import Mapping
from dataclasses import replace

from colexis.reproduce.report import REPORT_NAMES, Figure, Report, Table

_STALE_MARK = "Out of date"
_STALE_NOTE = "The project's data has changed since this was computed."


def mark_stale_table(table: Table) -> Table:
    """Return `table` with a mark in its title, and the column `stale`."""
    title = f"{_STALE_MARK}: {table.title}"
    return replace(table, title=title, rows=table.rows.assign(stale=True))


def mark_stale_figure(figure: Figure) -> Figure:
    """Return `figure` with a mark in its title and in the top left corner of its image."""
    mark = f'<text x="2" y="8" font-size="8" fill="#c00">{_STALE_MARK}</text>'
    svg = re.sub(r"</svg>\s*$", f"{mark}</svg>\n", figure.svg)
    return replace(figure, title=f"{_STALE_MARK}: {figure.title}", svg=svg)


def mark_reports(reports: Mapping[str, Report], stamp: str) -> list[Report]:
    """Return a report for every experiment, marked if `reports` lacks it or its `stamp` differs."""
    marked = []
    for name in REPORT_NAMES:
        report = reports.get(name)
        if report is None:
            report = Report(name, f"Not run: {name}", "This experiment has no report.")
        elif report.stamp != stamp:
            report = replace(
                report,
                title=f"{_STALE_MARK}: {report.title}",
                method=f"{_STALE_NOTE} {report.method}",
                findings=[],
                tables=list(map(mark_stale_table, [report.summary(), *report.tables])),
                figures=list(map(mark_stale_figure, report.figures)),
            )
        marked.append(report)
    return marked
