"""Infer the layout of a table, and with it the table's schema."""

from collections.abc import Mapping

from colexis.errors import FileError
from colexis.ingest.tables import headings, roles, vocabulary
from colexis.ingest.tables.blocks import Block, NoTableError
from colexis.ingest.tables.cells import normalize_heading
from colexis.ingest.tables.headings import get_role
from colexis.ingest.tables.long_layout import assign_long_roles, find_language_column
from colexis.ingest.tables.profiles import Profile
from colexis.ingest.tables.roles import BY_HEADING, BY_OPTION, is_unassigned
from colexis.ingest.tables.schema import (
    LANGUAGE_KEYS,
    ColumnSchema,
    Role,
    TableSchema,
    format_column_letter,
)
from colexis.ingest.tables.transposed_layout import assign_transposed_roles, find_language_key
from colexis.ingest.tables.wide_layout import assign_wide_roles
from colexis.lexicon.ingest_options import Layout

#: What a heading such as `gloss` adds to a layout's evidence, which is a sum of match rates.
_HEADING_EVIDENCE = 0.4
_MIN_MARGIN = 0.3
LAYOUT_HINT = (
    "Head the columns language, concept and form, or pass `layout='wide'` if each row is a "
    "concept, or `layout='transposed'` if each row is a language."
)


def find_column_indices(block: Block, name: str) -> list[int]:
    """Return the indices of the columns that `name`, a heading, letter or number, selects."""
    indices = range(len(block.headings))
    key = normalize_heading(name)
    return (
        [i for i in indices if block.headings[i] == name]
        or [i for i in indices if key and normalize_heading(block.headings[i]) == key]
        or [i for i in indices if name in (format_column_letter(i), str(i + 1))]
    )


def infer_table_schema(
    block: Block, layout: Layout | None, overrides: Mapping[str, Role], has_language: bool
) -> TableSchema:
    """Infer the schema of `block`. `has_language` is whether the user named its language."""
    if not block.rows:
        raise NoTableError(block.path, "it has a header but no words. Add them below it.")
    columns = [
        ColumnSchema(index, heading, example=next(iter(profile.values), "")[:40])
        for index, (heading, profile) in enumerate(zip(block.headings, block.profiles, strict=True))
    ]
    for name, role in overrides.items():
        for index in find_column_indices(block, name):
            columns[index].assign_role(role, BY_OPTION)
    keys = {normalize_heading(heading) for heading in block.headings}
    if not overrides and not layout and {"word1", "word2"} <= keys and not has_language:
        cause = "it holds word pairs, which are for `colexis score` and `colexis evaluate`."
        raise NoTableError(block.path, cause)
    concept = roles.find_concept_column(block, columns)
    layout = layout or _infer_layout(block, columns, concept, has_language)
    header_rows = [row.number for row in block.header_rows]
    first_row, last_row = block.rows[0].number, block.rows[-1].number
    schema = TableSchema(block.sheet, layout, header_rows, first_row, last_row, columns)
    if layout == "transposed":
        assign_transposed_roles(block, schema)
    else:
        _assign_concept_role(block, columns, concept, layout)
        (assign_long_roles if layout == "long" else assign_wide_roles)(block, schema)
    for column in filter(is_unassigned, columns):
        reason = block.profiles[column.index].find_non_word_reason()
        column.assign_role(Role.IGNORE, reason or "no role")
    if not schema.select_columns(Role.FORM, Role.SEGMENTS):
        cause = "it has no column of words. Name one with `columns={'NAME': 'form'}`."
        raise NoTableError(block.path, cause, block.header_number)
    return schema


def _get_stated_role(column: ColumnSchema) -> Role | None:
    return get_role(column.heading) if is_unassigned(column) else column.role


def _infer_layout(
    block: Block, columns: list[ColumnSchema], concept: ColumnSchema | None, has_language: bool
) -> Layout:
    unknown = [c for c in columns if _get_stated_role(c) is None and c is not concept]
    header = Profile([c.heading for c in unknown if block.profiles[c.index].words])
    # Among many concepts, `word` and `meaning` are concepts too.
    is_concept_headed = concept is not None and _get_stated_role(concept) is not None
    min_count = 10 if is_concept_headed else 3
    has_gloss_header = len(header.values) >= min_count and header.gloss_rate >= 0.6
    is_overridden = any(c.role in (Role.CONCEPT, Role.SENSES) for c in columns)
    if (is_overridden or not has_gloss_header) and _is_long(block, columns, concept, has_language):
        return "long"
    if is_overridden:
        return "wide"
    key = find_language_key(block, columns)
    wide_evidence = header.language_rate
    if concept:
        wide_evidence += block.profiles[concept.index].gloss_rate
    # A few names equal glosses by chance.
    header_rate = header.gloss_rate if header.gloss_rate > 1 / 3 else 0
    transposed_evidence = header_rate * min(1, len(header.values) / 3)
    if key:
        transposed_evidence += block.profiles[key.index].language_rate
    stated: list[Layout] = []
    if {Role.CONCEPT, Role.CONCEPTICON, Role.SYNSET} & {_get_stated_role(c) for c in columns[:10]}:
        stated.append("wide")
    # In the corner, over a column of glosses, `language` labels the header and not the column.
    labels_header = key is concept and not header_rate and wide_evidence > transposed_evidence
    if key and _get_stated_role(key) in LANGUAGE_KEYS and not labels_header:
        stated.append("transposed")
    margin = wide_evidence - transposed_evidence
    margin += _HEADING_EVIDENCE * (("wide" in stated) - ("transposed" in stated))
    is_supported = bool(stated) or max(wide_evidence, transposed_evidence) >= 0.5
    if abs(margin) >= _MIN_MARGIN and is_supported:
        return "wide" if margin > 0 else "transposed"
    if len(stated) == 1:
        return stated[0]
    cause = f"it is not clear where its languages and concepts are. {LAYOUT_HINT}"
    error_type = FileError if min(wide_evidence, transposed_evidence) >= 0.5 else NoTableError
    raise error_type(block.path, cause, block.header_number)


def _is_long(
    block: Block, columns: list[ColumnSchema], concept: ColumnSchema | None, has_language: bool
) -> bool:
    others = [c for c in columns if c is not concept and block.profiles[c.index].values]
    stated = {_get_stated_role(column) for column in others}
    has_form = bool(stated & {Role.FORM, Role.SEGMENTS})
    has_concept = concept is not None or bool(stated & {Role.CONCEPTICON, Role.SYNSET})
    unknown = [
        column
        for column in others
        if _get_stated_role(column) is None
        and headings.split_qualifier(column.heading)[1] in (None, Role.FORM)
        and not headings.is_gloss_language(column.heading)
        and not block.profiles[column.index].find_non_word_reason()
    ]
    if languages := [c for c in others if _get_stated_role(c) in LANGUAGE_KEYS]:
        profile = block.profiles[languages[0].index]
        is_concept_stated = concept is not None and _get_stated_role(concept) is not None
        is_repeated = profile.distinct_count < len(profile.cells)
        if has_concept:
            return has_form or is_concept_stated or (is_repeated and len(unknown) < 3)
        return has_form and not any(vocabulary.is_gloss(column.heading) for column in unknown)
    if not has_concept:
        return has_form and not unknown
    if find_language_column(block, columns, concept) and (has_form or len(unknown) < 4):
        return True
    if not block.header_rows:
        return len(unknown) == 1 or has_form
    if has_language and (has_form or len(unknown) == 1):
        return True
    # `Site One=form` names one of several languages, but `reflex=form` the only column of words.
    is_form_headed = any(get_role(c.heading) in (Role.FORM, Role.SEGMENTS) for c in others)
    has_names = len(unknown) > 1 or any(vocabulary.is_language(c.heading) for c in unknown)
    return has_form and is_form_headed and not has_names


def _assign_concept_role(
    block: Block, columns: list[ColumnSchema], concept: ColumnSchema | None, layout: Layout
) -> None:
    roles.assign_headed_roles(block, columns, [Role.CONCEPTICON, Role.SYNSET])
    has_ids = any(column.role in (Role.CONCEPTICON, Role.SYNSET) for column in columns)
    if concept is None and layout == "wide" and not has_ids:
        if empty := [c.name for c in columns if get_role(c.heading) is Role.CONCEPT]:
            cause = f"the column {empty[0]!r} has no glosses. Add them."
            raise NoTableError(block.path, cause, block.header_number)
        concept = next(
            (c for c in columns if is_unassigned(c) and block.profiles[c.index].words), None
        )
    if concept and is_unassigned(concept):
        is_headed = get_role(concept.heading) is Role.CONCEPT
        concept.assign_role(Role.CONCEPT, BY_HEADING if is_headed else "holds glosses")
        roles.check_unique_heading(block, columns, concept)
