"""The report data model behind the HTML, CSV and LaTeX output and the dashboard."""

import math
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import quote, urlencode

import pandas as pd

from colexis.errors import FileError
from colexis.progress import log
from colexis.reproduce.published_results import CAVEAT
from colexis.workspace import read_json, write_json

#: The report names, in display order.
REPORT_NAMES = ("lsim", "clsim", "inventory", "balance", "lexicon", "universal", "joined")

_REMEDY = "Run `colexis reproduce` to regenerate it."


@dataclass
class Table:
    """One observation per row. The columns `low` and `high` bound the column before them."""

    name: str
    title: str
    rows: pd.DataFrame
    note: str = ""
    #: The index, header and value columns, if the table is displayed pivoted.
    pivot: list[str] = field(default_factory=list)
    #: The label of a pivoted row that has no values.
    empty_label: str = ""
    #: Maps each word column that links to the dashboard to its language column.
    links: dict[str, str] = field(default_factory=dict)

    def format_for_display(self) -> pd.DataFrame:
        """Return the cells as strings, with each interval on a line below its value."""
        text = self.rows.astype(object).map(_format_value)
        if "low" in text:
            value = text.columns[text.columns.get_loc("low") - 1]
            interval = "\n[" + text.pop("low") + ", " + text.pop("high") + "]"
            text[value] += interval.where(self.rows["low"].notna(), "")
        if not self.pivot:
            return text
        index_column, header_column, value_column = self.pivot
        cells = text.pivot(index=index_column, columns=header_column, values=value_column)
        cells = cells.loc[text[index_column].unique(), text[header_column].unique()].fillna("")
        cells.loc[(cells == "").all(axis=1), cells.columns[0]] = self.empty_label
        if "pairs" in self.rows and value_column != "pairs":
            counts = self.rows[self.rows["pairs"] > 0].groupby(header_column)["pairs"]
            cells.loc["pairs"] = counts.agg(_format_range).reindex(cells.columns).fillna("")
        return cells.rename_axis(columns=None).reset_index()


@dataclass
class Figure:
    """A self-contained SVG image."""

    name: str
    title: str
    svg: str
    note: str = ""


@dataclass
class Finding:
    """A headline result or a test of a published claim, with its 95% interval."""

    subject: str
    value: float
    low: float = math.nan
    high: float = math.nan
    paper: str = ""
    verdict: str = ""


class Skipped(NamedTuple):
    """A step that was not run, and how to enable it."""

    subject: str
    remedy: str


@dataclass
class Report:
    """One experiment's results, and the data, settings and seed behind them."""

    name: str
    title: str
    method: str
    findings: list[Finding] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    record: dict[str, str] = field(default_factory=dict)
    #: The provenance of the findings' `paper` values.
    caveat: str = CAVEAT
    #: The stamp of the lexicon that the report was computed from.
    stamp: str = ""

    @property
    def benchmark(self) -> str:
        """The name of the benchmark that the report was run on, or "" if it uses none."""
        return parse_benchmark_name(self.record.get("benchmarks", ""))

    def summary(self) -> Table:
        """Return the findings as a table."""
        rows = pd.DataFrame(map(serialize_fields, self.findings), columns=[*_STORAGE_KEYS[Finding]])
        return Table("findings", "Findings", rows, self.caveat if rows["paper"].any() else "")

    def save(self, path: Path) -> None:
        """Write the report to `path` as JSON."""
        content = serialize_fields(self)
        content["findings"] = list(map(serialize_fields, self.findings))
        content["figures"] = list(map(serialize_fields, self.figures))
        content["tables"] = list(map(serialize_fields, self.tables))
        for table in content["tables"]:
            rows = table["rows"].astype(object)
            table["rows"] = rows.where(rows.notna(), None).to_dict("list")
        write_json(path, content)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read the report at `path`. Raise `FileError` if it is missing or corrupt."""
        content = read_json(path, _REMEDY)
        try:
            for table in content["tables"]:
                table["rows"] = _to_dataframe(table["rows"])
            for key, item_type in ("findings", Finding), ("figures", Figure), ("tables", Table):
                content[key] = [_deserialize_fields(item_type, item) for item in content[key]]
            content["skipped"] = [Skipped(*skipped) for skipped in content["skipped"]]
            return _deserialize_fields(cls, content)
        except (KeyError, TypeError, ValueError) as error:
            raise FileError(path, f"the report is corrupt. {_REMEDY}") from error


#: Each class's JSON keys, in the order of its fields. They are part of the project format.
_STORAGE_KEYS: dict[type, tuple[str, ...]] = {
    Table: ("name", "title", "rows", "note", "grid", "empty", "links"),
    Figure: ("name", "title", "svg", "note"),
    Finding: ("subject", "value", "low", "high", "paper", "verdict"),
    Report: (
        "name", "title", "method", "findings", "tables", "figures", "skipped", "record", "caveat",
        "stamp",
    ),
}  # fmt: skip


def serialize_fields(item: Report | Table | Figure | Finding) -> dict[str, Any]:
    """Return the field values of `item` by storage key."""
    values = (getattr(item, attribute.name) for attribute in fields(item))
    return dict(zip(_STORAGE_KEYS[type(item)], values, strict=True))


def _deserialize_fields[T](item_type: type[T], content: dict[str, Any]) -> T:
    return item_type(*(content[key] for key in _STORAGE_KEYS[item_type]))


def load_reports(directory: Path) -> list[Report]:
    """Return the reports saved in `directory`. A corrupt one is logged and skipped."""
    reports = []
    for path in filter(Path.exists, (directory / f"{name}.json" for name in REPORT_NAMES)):
        try:
            reports.append(Report.load(path))
        except FileError as error:
            log.warning("%s", error)
    return reports


def load_all_reports(root: Path) -> list[Report]:
    """Return the reports of every benchmark under `root`, those of the latest run last."""
    pages = sorted(root.glob("**/report.html"), key=lambda path: path.stat().st_mtime_ns)
    directories = [page.parent for page in pages]
    if root not in directories:
        directories.insert(0, root)
    return [report for directory in directories for report in load_reports(directory)]


def select_report_directory(root: Path, benchmark: str) -> Path:
    """Return `root`, unless it has another benchmark's reports: then a subdirectory of it."""
    if {report.benchmark for report in load_reports(root)} <= {"", benchmark}:
        return root
    return root / "benchmarks" / quote(benchmark, safe="")[:100]


def parse_benchmark_name(description: str) -> str:
    """Return the dataset names in a record's `description` of benchmarks, joined by "+"."""
    entries = re.findall(r"(?:^|, )(.+?) \((.*?)\)", description)
    # An unscored entry is named after its language, and depends on the project's data.
    scored = [entry for entry in entries if entry[1] != "not scored"]
    return "+".join(sorted({name for name, _ in scored or entries}))


def build_explore_url(word: str, language: str) -> str:
    """Return the relative dashboard URL of the neighbourhood of `word` in `language`."""
    return f"/?{urlencode({'word': word, 'language': language})}"


def _to_dataframe(columns: dict[str, list[Any]]) -> pd.DataFrame:
    # Integer columns with nulls would otherwise load as floats.
    return pd.DataFrame(
        {
            name: pd.array(values, "Int64") if int in map(type, values) else values
            for name, values in columns.items()
        }
    )


def _format_range(counts: pd.Series) -> str:
    return "–".join(dict.fromkeys([f"{counts.min():,}", f"{counts.max():,}"]))


def _format_value(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
