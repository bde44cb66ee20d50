"""Sortable tables, and headings with download buttons and a description of the method."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from colexis.dashboard import query_params
from colexis.dashboard.components import bridge, text
from colexis.dashboard.context import Result
from colexis.filters import Relation
from colexis.table_format import format_csv

#: Display limits; `MAX_ROWS` fits every variety. Downloads are not limited.
MAX_ROWS, MAX_PAIRS = 6000, 1000


class Link(NamedTuple):
    """A per-row link: the URL `base`, plus `columns`, which maps parameters to column names."""

    base: str
    columns: Mapping[str, str]


class Column(NamedTuple):
    """A displayed column. `kind` selects a formatter in assets/table.js.

    A column of kind "ratio" reads `52 of 246`, with the second number from the column `total`.
    """

    name: str
    title: str = ""
    kind: str = "text"
    link: Link | None = None
    total: str = ""


#: How many families or languages colexify a pair, out of those that attest both concepts.
FAMILY_COLUMN = Column("colexifying_families", "families", "ratio", total="families")
LANGUAGE_COLUMN = Column("colexifying", "languages", "ratio", total="languages")
#: Each family contributes the share of its languages, so this is not `FAMILY_COLUMN` as a share.
FAMILY_RATE_COLUMN = Column("family_rate", "mean rate within families", "rate")
RELATION_SIGNS = {"full": "=", "affix": "→", "overlap": "~", "loose": "≈"}


def render_heading(
    title: text.Html | str,
    name: str,
    result: Result[Any],
    method: str,
    cypher: str = "",
    files: Mapping[str, Callable[[], str | bytes]] | None = None,
) -> None:
    """Render `title`, a `method` popover, and downloads: `files` by extension, or else CSV."""
    with st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False):
        text.render_tag("h2", title)
        with st.popover("Method", type="tertiary", key=f"method-{name}"):
            code_blocks = [text.make_tag("pre", code) for code in (result.code, cypher) if code]
            text.render(text.make_tag("p", method), *code_blocks)
        render_downloads(name, files or {"csv": partial(format_csv, result.value)})


def render_downloads(name: str, files: Mapping[str, Callable[[], str | bytes]]) -> None:
    """Render a button for each extension in `files`. A file is serialized on its button's click."""
    for extension, serialize in files.items():
        st.download_button(
            extension.upper(),
            partial(_encode_file, extension, serialize),
            f"{name}.{extension}",
            key=f"{extension}-{name}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def _encode_file(extension: str, serialize: Callable[[], str | bytes]) -> bytes:
    content = serialize()
    # Without a byte order mark, Excel decodes a CSV file in the system's legacy code page.
    encoding = "utf-8-sig" if extension == "csv" else "utf-8"
    return content.encode(encoding) if isinstance(content, str) else content


def render(
    key: str,
    rows: pd.DataFrame,
    columns: Sequence[Column] | None = None,
    height: int = 380,
    total_count: int = 0,
) -> None:
    """Render `columns` of `rows`, by default all. `total_count` is the count before truncation."""
    columns = columns or [Column(name, kind="any") for name in rows.columns]
    linked = [name for column in columns if column.link for name in column.link.columns.values()]
    totals = [column.total for column in columns if column.total]
    names = list(dict.fromkeys([*(column.name for column in columns), *linked, *totals]))
    data = {
        "names": names,
        "columns": [
            column._asdict() | {"title": column.title or column.name.replace("_", " ")}
            for column in columns
        ],
        "total": total_count or len(rows),
        "height": height,
    }
    # Sent as strings: `to_json` rounds to decimal places, which would zero a small p-value.
    dtypes = {column.name: "str" for column in columns if column.kind == "p"}
    rows_json = serialize_rows(rows[names][:MAX_ROWS].astype(dtypes))
    bridge.mount_component("table", f"table-{key}", data, rows_json)


def render_pairs(
    key: str,
    rows: pd.DataFrame,
    columns: Sequence[Column],
    height: int = 380,
    relation: Relation = "full",
    **link_columns: str,
) -> None:
    """Render concept pairs linked to their maps. `link_columns` extends `Link.columns`."""
    pairs = rows[:MAX_PAIRS]
    pairs = pairs.assign(pair=format_pairs(pairs, relation))
    link = Link(query_params.make_page_url("map"), {"a": "source", "b": "target", **link_columns})
    render(key, pairs, [Column("pair", "concepts", link=link), *columns], height, len(rows))


def format_pairs(rows: pd.DataFrame, relation: Relation) -> pd.Series:
    """Return `tree = wood` for each of `rows`, with the sign of `relation`."""
    sign = f" {RELATION_SIGNS[relation]} "
    return rows["source_label"].astype("str") + sign + rows["target_label"].astype("str")


def serialize_rows(rows: pd.DataFrame) -> str:
    """Serialize `rows` as a JSON array of arrays, with null for missing values."""
    return str(rows.to_json(orient="values", double_precision=15, default_handler=str))
