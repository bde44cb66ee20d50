"""The uploader, and the grid in which a table's column roles are corrected before any build."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from colexis.dashboard import jobs
from colexis.dashboard.components import text
from colexis.dashboard.components.text import make_tag, make_word
from colexis.dashboard.context import PageContext
from colexis.dashboard.pages.data import session
from colexis.errors import InputError
from colexis.ingest.tables.rows import Row
from colexis.ingest.tables.schema import ColumnSchema, Role, format_column_letter
from colexis.ingest.tables.wordlist import Inspection
from colexis.lexicon.ingest_options import IngestOptions, Layout
from colexis.preview import Preview, Upload

#: The label of the control for each parameter of `Project.ingest`.
CONTROL_LABELS = {
    "columns": "Role",
    "layout": "Layout",
    "sheets": "Sheets",
    "language": "Language",
    "separators": "Separators",
    "missing": "Marks for no word",
    "encoding": "Encoding",
    "keep_case": "Letter case",
    "reset_options": "Reset",
    "name": "Dataset name",
}
_SAMPLE_CSV = """Language,Glottocode,Concept,Form
Finnish,finn1318,tree,puu
Finnish,finn1318,wood,puu
Finnish,finn1318,fire,tuli"""
_VISIBLE_COLUMNS, _VISIBLE_ROWS = 6, 10


def render_start(context: PageContext) -> None:
    if saved := st.session_state.get("saved"):
        text.render_notice("The project now holds ", make_word(saved), ", for all its visitors.")
        text.render_notes(st.session_state["save warnings"])
    if error := st.session_state.get("upload error"):
        text.render_error(error)
    left, right = st.columns([11, 8], gap="large")
    with left:
        st.file_uploader(
            "A wordlist or a dictionary",
            key="file",
            on_change=session.start_upload,
            args=(context.shared_project, "file"),
        )
        text.render_note(
            "You check how it is read, and then preview it in a copy of the project that only you "
            "see. Reloading or closing this tab discards it, until you save it."
        )
    with right:
        text.render_note(
            "A table (CSV, TSV, xlsx, xls or ods) has a row for each word, concept or language. A "
            "dictionary is LIFT, Toolbox, TEI or wiktextract. Zip CLDF and dictd files."
        )
        text.render_tag("pre", _SAMPLE_CSV)


def render_inspection(upload: Upload) -> None:
    text.register_controls(**CONTROL_LABELS)
    registry = jobs.get_session_jobs()
    is_busy = registry.is_running("preview")
    with st.container(horizontal=True, vertical_alignment="center"):
        text.render_tag("h2", "How ", make_word(upload.path.name), " is read")
        st.button(
            "Preview",
            type="primary",
            disabled=is_busy or bool(upload.error),
            on_click=registry.start,
            args=("preview", "Building the preview", partial(Preview, upload)),
        )
        st.button("Reset", disabled=is_busy, on_click=_reset_options, args=(upload,))
        st.button("Discard", disabled=is_busy, on_click=session.discard_upload, args=(upload,))
    if registry.render_status("preview"):
        return
    with st.container():
        if error := st.session_state.pop("option error", upload.error):
            text.render_error(error)
    _render_options(upload)
    if upload.inspection:
        _render_table(upload, upload.inspection)
    elif not upload.is_table:
        text.render_note("This file is not a table, so its format says what each field holds.")


def _reset_options(upload: Upload) -> None:
    upload.inspection = None
    _set_options(upload, **vars(IngestOptions()))


def _set_options(upload: Upload, **changes: Any) -> None:
    jobs.get_session_jobs().discard("preview")
    try:
        upload.set_options(replace(upload.options, **changes))
    except InputError as error:
        st.session_state["option error"] = str(error)


def _render_options(upload: Upload) -> None:
    options = upload.options

    def bind(name: str, value: object) -> dict[str, Any]:
        key = f"option-{name}"

        def apply_option() -> None:
            entered = st.session_state[key]
            if name == "name":
                upload.dataset_name = entered.strip() or None
            else:
                _set_options(upload, **{name: None if entered in ("", []) else entered})

        st.session_state[key] = value
        return {"label": CONTROL_LABELS[name], "key": key, "on_change": apply_option}

    cells = iter(st.columns(4) + st.columns(4))
    next(cells).text_input(**bind("name", upload.dataset_name or ""), placeholder="From the file")
    next(cells).text_input(**bind("language", options.language or ""), placeholder="From the file")
    next(cells).text_input(**bind("encoding", options.encoding or ""), placeholder="utf-8")
    next(cells).selectbox(
        **bind("keep_case", options.keep_case),
        options=[True, False],
        index=None,
        format_func=lambda keeps_case: "Tells words apart" if keeps_case else "Is ignored",
        placeholder="Inferred",
    )
    if not upload.inspection:
        return
    layouts = get_args(Layout.__value__)
    inferred: dict[str, Any] = {"placeholder": "Inferred"}
    next(cells).selectbox(**bind("layout", options.layout), options=layouts, index=None, **inferred)
    next(cells).text_input(**bind("separators", options.separators or ""), **inferred)
    marks = list(options.missing or ())
    next(cells).multiselect(
        **bind("missing", marks), options=marks, accept_new_options=True, **inferred
    )
    if len(names := [sheet.name for sheet in upload.inspection.sheets]) > 1:
        selected = [name for name in options.sheets or () if name in names]
        next(cells).multiselect(**bind("sheets", selected), options=names, **inferred)


def _render_table(upload: Upload, inspection: Inspection) -> None:
    tables = _list_tables(inspection)
    if not tables:
        return
    description, table_menu, column_menu = st.columns([2, 1, 1], vertical_alignment="bottom")
    title = table_menu.selectbox("Table", tables) if len(tables) > 1 else next(iter(tables))
    summary, rows, columns = tables[title]
    with description:
        text.render_note(summary)
    start = 0
    if len(columns) > _VISIBLE_COLUMNS:

        def format_range(first: int) -> str:
            last = min(first + _VISIBLE_COLUMNS, len(columns)) - 1
            letters = map(format_column_letter, (first, last))
            return f"{' to '.join(letters)}, of {len(columns)}"

        starts = range(0, len(columns), _VISIBLE_COLUMNS)
        start = column_menu.selectbox("Columns", starts, format_func=format_range)
    headings = [column.heading for column in columns]
    with st.container(key="grid"):
        numbers, *cells = st.columns([1] + [5] * _VISIBLE_COLUMNS, gap="xxsmall")
        with numbers:
            text.render_tag("div", *(make_tag("p", row.number) for row in rows), css="row-numbers")
        for cell, column in zip(cells, columns[start:], strict=False):
            # A heading also selects the column in the file's other tables.
            is_unique = column.heading and headings.count(column.heading) == 1
            name = column.heading if is_unique else format_column_letter(column.index)
            with cell:
                _render_column(upload, name, column, rows)


def _list_tables(inspection: Inspection) -> dict[str, tuple[str, list[Row], list[ColumnSchema]]]:
    """Return each table's summary, first rows and columns. A refused file has one per sheet."""
    rows_by_sheet = {sheet.name: sheet.rows for sheet in inspection.sheets if sheet.rows}
    tables = {}
    for table in inspection.schema.tables if inspection.schema else ():
        first_number = min([table.first_row, *table.header_rows])
        rows = [r for r in rows_by_sheet[table.sheet] if first_number <= r.number <= table.last_row]
        title = f"{table.sheet} rows {table.first_row:,}–{table.last_row:,}".strip()
        summary = f"Read from {title}: {table.describe().partition('; form:')[0]}."
        tables[title] = summary, rows[:_VISIBLE_ROWS], table.columns
    for name, rows in () if inspection.schema else rows_by_sheet.items():
        width = max(len(row.cells) for row in rows[:_VISIBLE_ROWS])
        columns = [ColumnSchema(index, "") for index in range(width)]
        tables[name] = "Choose the roles that are missing.", rows[:_VISIBLE_ROWS], columns
    return tables


def _render_column(upload: Upload, name: str, column: ColumnSchema, rows: list[Row]) -> None:
    letter = format_column_letter(column.index)
    key, overrides = f"role-{letter}", dict(upload.options.columns)

    def apply_role() -> None:
        columns = {other: role for other, role in overrides.items() if other not in (name, letter)}
        role = st.session_state[key]
        _set_options(upload, columns=columns | ({name: role} if role else {}))

    inferred = str(column.role) if column.reason or column.role is not Role.IGNORE else None
    override = overrides.get(name) or overrides.get(letter)
    role = st.session_state[key] = override if override in Role else inferred
    st.selectbox(
        f"Role of {letter}",
        list(map(str, Role)),
        index=None,
        key=key,
        on_change=apply_role,
        placeholder="Inferred",
    )
    values = [row.cells[column.index] if column.index < len(row.cells) else "" for row in rows]
    cells = [make_tag("p", make_word(text.truncate(value, 60)), title=value) for value in values]
    reason = make_tag("small", "your choice" if override else text.reword_message(column.reason))
    css = "grid-column" + " ignored" * (role == Role.IGNORE) + " uncertain" * column.is_uncertain
    text.render_tag("div", *cells, reason, css=css)
