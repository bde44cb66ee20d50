"""The tables and figures of a `Report`, with their downloads."""

import math
from base64 import b64encode
from collections.abc import Iterable
from functools import partial

from colexis.dashboard import messages
from colexis.dashboard.components import table, text
from colexis.dashboard.components.table import Column, Link
from colexis.dashboard.components.text import make_tag
from colexis.dashboard.context import Result
from colexis.dashboard.query_params import make_page_url
from colexis.reproduce.latex import render_latex
from colexis.reproduce.report import Figure, Report, Table
from colexis.reproduce.report_status import mark_stale_figure, mark_stale_table
from colexis.table_format import format_csv

#: The value columns, each with an interval, that fit a window of 1280 px.
_MAX_VALUE_COLUMNS = 9
_COMMAND_LINE_REMEDY = "This needs files or packages that the dashboard does not take."


def render_report(report: Report, is_stale: bool) -> None:
    text.render(make_tag("h2", report.title), make_tag("p", report.method, css="prose"))
    tables = [each for each in (report.summary(), *report.tables) if len(each.rows)]
    render_items(report, [*tables[:2], *report.figures, *tables[2:]], is_stale)
    remedies = [(subject, text.reword_message(remedy)) for subject, remedy in report.skipped]
    _render_definitions(
        "Not run",
        [(s, _COMMAND_LINE_REMEDY if messages.names_option(r) else r) for s, r in remedies],
    )
    _render_definitions("Data, settings and seed", report.record.items())


def render_items(report: Report, items: Iterable[Table | Figure], is_stale: bool = False) -> None:
    """Render `items` of `report`. If `is_stale`, each download and its file name say so."""
    for item in items:
        name = f"{report.name}.{item.name}" + ".stale" * is_stale
        method = text.reword_message(item.note or report.method)
        if isinstance(item, Figure):
            _render_figure(item, name, method, is_stale)
        elif len(item.rows):
            _render_table(item, name, method, is_stale)


def _render_definitions(title: str, entries: Iterable[tuple[str, object]]) -> None:
    tags = [tag for term, value in entries for tag in (make_tag("dt", term), make_tag("dd", value))]
    if tags:
        text.render(make_tag("h2", title), make_tag("dl", *tags))


def _render_table(item: Table, name: str, method: str, is_stale: bool) -> None:
    exported = mark_stale_table(item) if is_stale else item
    files = {"csv": partial(format_csv, exported.rows), "tex": partial(render_latex, exported)}
    table.render_heading(item.title, name, Result(item.rows, ""), method, files=files)
    rows = item.format_for_display()
    links = {
        word_column: Link(make_page_url(""), {"word": word_column, "language": language_column})
        for word_column, language_column in item.links.items()
    }
    first, *others = (Column(each, kind="lines", link=links.get(each)) for each in rows.columns)
    # A wide pivot table is split into blocks that repeat its first column.
    block_count = math.ceil(len(others) / _MAX_VALUE_COLUMNS) if item.pivot else 1
    width = math.ceil(len(others) / block_count)
    for index in range(block_count):
        columns = [first, *others[index * width : (index + 1) * width]]
        table.render(f"{name.replace('.', '-')}-{index}", rows, columns, 560)


def _render_figure(item: Figure, name: str, method: str, is_stale: bool) -> None:
    exported = mark_stale_figure(item) if is_stale else item
    files = {"svg": lambda: exported.svg}
    table.render_heading(item.title, name, Result(None, ""), method, files=files)
    source = f"data:image/svg+xml;base64,{b64encode(item.svg.encode()).decode()}"
    text.render_tag("img", css="report-figure", src=source, alt=item.title)
