"""Apply a table's schema to its rows, giving one entry for each cell of words."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from colexis.ingest.tables.forms import DITTO_MARK
from colexis.ingest.tables.inference import Table
from colexis.ingest.tables.rows import Row
from colexis.ingest.tables.schema import CONCEPT_KEYS, LANGUAGE_KEYS, ColumnSchema, Role

_FORM_ROLES = (Role.FORM, Role.FALLBACK_FORM)


class Entry(NamedTuple):
    sheet: str
    row: int
    #: The cells of words, in order of preference: only the first that has a form is read.
    cells: list[str]
    #: The non-empty cells that describe the word, its concept and its language.
    fields: dict[Role, str]

    @property
    def gloss(self) -> str:
        fields = self.fields
        return (
            fields.get(Role.CONCEPT)
            or fields.get(Role.SENSES)
            or fields.get(Role.FALLBACK_CONCEPT, "")
        )

    @property
    def language_key(self) -> tuple[str | None, ...]:
        return tuple(map(self.fields.get, LANGUAGE_KEYS))


def iterate_entries(table: Table) -> Iterator[Entry]:
    """Yield the entries of `table`, with ditto marks and continued cells filled from above."""
    block, schema = table
    constants = {Role.LANGUAGE: schema.language, Role.CONCEPT: schema.concept}
    label_role = Role.CONCEPT if schema.layout == "transposed" else Role.LANGUAGE
    metadata_rows = [
        row
        for row in block.rows
        if schema.row_roles.get(row.number, Role.IGNORE) is not Role.IGNORE
    ]
    fallbacks = defaultdict(list)
    for column in schema.select_columns(Role.FALLBACK_FORM):
        fallbacks[column.label].append(column.index)
    own_columns = defaultdict(list)
    for column in schema.select_columns(Role.SOURCE, Role.CONCEPT):
        own_columns[column.label or None].append(column)
    form_columns = []
    for column in schema.select_columns(Role.FORM):
        metadata = {schema.row_roles[row.number]: row.cells[column.index] for row in metadata_rows}
        indices = [column.index, *fallbacks.pop(column.label, [])]
        column_fields = _drop_empty(metadata | {label_role: column.label})
        form_columns.append((indices, column_fields, own_columns[column.label]))
    described = [
        c
        for c in reversed(schema.columns)
        if c.role not in (*_FORM_ROLES, Role.IGNORE) and not c.label
    ]
    for row in _fill_rows(table):
        fields = _drop_empty(constants)
        fields |= {column.role: cell for column in described if (cell := row.cells[column.index])}
        for position, (indices, column_fields, columns) in enumerate(
            form_columns or [([], {}, [])]
        ):
            cells = [row.cells[index] for index in indices if row.cells[index]]
            entry_fields = fields | column_fields
            entry_fields |= {c.role: row.cells[c.index] for c in columns if row.cells[c.index]}
            if position:  # The segments are those of the first form.
                entry_fields.pop(Role.SEGMENTS, None)
            if cells or (schema.layout == "long" and not position):
                yield Entry(schema.sheet, row.number, cells, entry_fields)


def _drop_empty(fields: dict[Role, str]) -> dict[Role, str]:
    return {role: cell for role, cell in fields.items() if cell}


def _list_data_rows(table: Table) -> list[Row]:
    """Return the rows of words, without those that LingPy's `#` disables."""
    rows = [row for row in table.block.rows if row.number not in table.schema.row_roles]
    if table.schema.columns[0].role in _FORM_ROLES:
        return rows
    enabled = [row for row in rows if not row.cells[0].startswith("#")]
    # If most rows have it, `#` is part of their numbers.
    return enabled if 2 * len(enabled) >= len(rows) else rows


def _fill_rows(table: Table) -> Iterator[Row]:
    schema, rows = table.schema, _list_data_rows(table)
    indices = [column.index for column in schema.columns if column.role is not Role.IGNORE]
    groups = [schema.select_columns(*LANGUAGE_KEYS), schema.select_columns(*CONCEPT_KEYS)]
    is_grouped = [bool(group) and _is_grouped(rows, group) for group in groups]
    previous = None
    for row in rows:
        cells = list(row.cells)
        for index in indices:
            if 0 < len(cells[index]) < 8 and DITTO_MARK.fullmatch(cells[index]):
                cells[index] = previous.cells[index] if previous else ""
        row = Row(row.number, cells)
        for group, is_written_once in zip(groups, is_grouped, strict=True):
            is_blank = group and not any(cells[column.index] for column in group)
            if (
                previous
                and is_blank
                and _continues_row(table, row, previous, group, is_written_once)
            ):
                extras = schema.select_columns(Role.POS) if group is groups[1] else []
                for column in (*group, *extras):
                    cells[column.index] = cells[column.index] or previous.cells[column.index]
        previous = row
        yield row


def _is_grouped(rows: list[Row], columns: list[ColumnSchema]) -> bool:
    """Return whether `columns` are filled only on the first of the rows that share their values."""
    keys = [tuple(row.cells[column.index] for column in columns) for row in rows]
    is_repeated = any(any(key) and key == other for key, other in pairwise(keys))
    return not is_repeated and 10 * sum(not any(key) for key in keys) >= 3 * len(keys)


def _continues_row(
    table: Table, row: Row, previous: Row, keys: list[ColumnSchema], is_grouped: bool
) -> bool:
    """Return whether `row`, whose `keys` are empty, has the concept or language of `previous`."""
    schema = table.schema

    def has_own_value(column: ColumnSchema) -> bool:
        return row.cells[column.index] not in ("", previous.cells[column.index])

    if keys[0].role in LANGUAGE_KEYS:
        return is_grouped or schema.layout == "transposed"
    if any(map(has_own_value, schema.select_columns(Role.FALLBACK_CONCEPT))):
        return False
    if schema.layout == "long" and is_grouped:
        return all(column.index > keys[0].index for column in schema.select_columns(Role.FORM))
    # A row with its own number or language is an entry that lacks its gloss.
    leading = [*schema.columns[: keys[0].index], *schema.select_columns(*LANGUAGE_KEYS)]
    return not any(map(has_own_value, leading)) and row.number <= previous.number + 1
