"""Reports as a self-contained HTML page, plus CSV, LaTeX and SVG files."""

import glob
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from itertools import starmap
from pathlib import Path

from colexis.reproduce.latex import render_latex
from colexis.reproduce.report import Figure, Report, Table, build_explore_url
from colexis.table_format import format_csv
from colexis.workspace import replace_atomically

#: The default URL of `colexis dashboard`.
DASHBOARD_URL = "http://127.0.0.1:8501"

_TITLE = "The papers' experiments"
_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 86rem; margin: 2rem auto; padding: 0 1.5rem }
p, ul, dl { max-width: 52rem }
h2 { margin-top: 3rem; border-bottom: 2px solid }
h3 { margin: 2rem 0 .3rem }
nav a, .files a { display: inline-block; margin-right: 1rem }
.scroll { overflow: auto; max-height: 46rem }
table { border-collapse: collapse; font-size: .87rem; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .5rem; border-bottom: 1px solid #8884; text-align: left }
td { vertical-align: top }
th { position: sticky; top: 0; background: Canvas }
small { display: block; white-space: nowrap; font-size: .68rem }
small, .note { opacity: .75 }
.note { margin: 0 0 .5rem }
.files { font-size: .8rem }
img { max-width: 100% }
dt { font-weight: bold }
"""


def render_report_files(reports: Sequence[Report]) -> dict[str, str]:
    """Return the text of report.html and of each table and figure file, by relative path."""
    return {
        f"{'tables' if isinstance(item, Table) else 'figures'}/{name}": text
        for report in reports
        for item in _list_items(report)
        for name, text in _render_files(report, item).items()
    } | {"report.html": render_html(reports)}


def write_reports(reports: Sequence[Report], directory: Path) -> Path:
    """Replace the files of `reports` in the project's `directory`, and return the page's path."""
    files = {directory / name: text for name, text in render_report_files(reports).items()}
    for path, text in files.items():
        with replace_atomically(path) as temporary_path:
            temporary_path.write_text(text, encoding="utf-8")
    for report in reports:
        for pattern in ("tables/{}.*.csv", "tables/{}.*.tex", "figures/{}.*.svg"):
            for stale in set(directory.glob(pattern.format(glob.escape(report.name)))) - set(files):
                stale.unlink()
    return directory / "report.html"


def render_html(reports: Sequence[Report]) -> str:
    """Return `reports` as one self-contained HTML page."""
    links = (f'<a href="#{escape(report.name)}">{escape(report.title)}</a>' for report in reports)
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<title>{_TITLE}</title>\n<link rel="icon" href="data:,">\n<style>{_STYLE}</style>',
        f"<h1>{_TITLE}</h1>\n<nav>{' '.join(links)}</nav>",
        *(part for report in reports for part in _render_section(report)),
        "</html>\n",
    ]
    return "\n".join(parts)


def _render_section(report: Report) -> Iterator[str]:
    yield f'<h2 id="{escape(report.name)}">{escape(report.title)}</h2>'
    yield f"<p>{escape(report.method)}</p>"
    if report.skipped:
        rows = (f"<li><b>{escape(name)}</b>: {escape(text)}</li>" for name, text in report.skipped)
        yield f"<h3>Not run</h3>\n<ul>{''.join(rows)}</ul>"
    for item in _list_items(report):
        yield f'<h3>{escape(item.title)}</h3>\n<p class="note">{escape(item.note)}</p>'
        if isinstance(item, Table):
            yield f'<div class="scroll">{_render_table(item)}</div>'
        else:
            source = _to_data_url(item.svg, "image/svg+xml")
            yield f'<img alt="{escape(item.title)}" src="{source}">'
        downloads = (
            f'<a download="{escape(name)}" href="{_to_data_url(text)}">{escape(name)}</a>'
            for name, text in _render_files(report, item).items()
        )
        yield f'<p class="files">{"".join(downloads)}</p>'
    record = report.record.items()
    terms = (f"<dt>{escape(key)}</dt><dd>{escape(text)}</dd>" for key, text in record)
    yield f"<details><summary>Data, settings and seed</summary><dl>{''.join(terms)}</dl></details>"


def _render_table(table: Table) -> str:
    text_table = table.format_for_display()
    cells = text_table.map(_render_cell)
    for word_column, language_column in table.links.items():
        urls = starmap(build_explore_url, text_table[[word_column, language_column]].to_numpy())
        opening_tags = [f'<a href="{escape(DASHBOARD_URL + url)}">' for url in urls]
        cells[word_column] = opening_tags + cells[word_column] + "</a>"
    header = "".join(f"<th>{escape(name.replace('_', ' '))}</th>" for name in text_table.columns)
    body = "\n".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in cells.to_numpy())
    return f"<table>\n<tr>{header}</tr>\n{body}\n</table>"


def _render_cell(text: str) -> str:
    value, _, interval = escape(text).partition("\n")
    return f"{value}<small>{interval}</small>" if interval else f"<bdi>{value}</bdi>"


def _list_items(report: Report) -> list[Table | Figure]:
    tables = (table for table in (report.summary(), *report.tables) if len(table.rows))
    return [*tables, *report.figures]


def _render_files(report: Report, item: Table | Figure) -> dict[str, str]:
    stem = f"{report.name}.{item.name}"
    if isinstance(item, Figure):
        return {f"{stem}.svg": item.svg}
    return {f"{stem}.csv": format_csv(item.rows), f"{stem}.tex": render_latex(item)}


def _to_data_url(text: str, media_type: str = "application/octet-stream") -> str:
    return f"data:{media_type};base64,{b64encode(text.encode()).decode()}"
