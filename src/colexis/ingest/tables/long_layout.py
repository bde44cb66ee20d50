"""Infer the roles of a table with a row for each word."""

import re
from collections import Counter

from colexis.errors import FileError
from colexis.ingest.tables import headings, roles, vocabulary
from colexis.ingest.tables.blocks import Block
from colexis.ingest.tables.cells import fill_down, normalize_heading
from colexis.ingest.tables.profiles import forms_parallel_lists
from colexis.ingest.tables.roles import BY_HEADING, BY_OPTION, is_unassigned
from colexis.ingest.tables.schema import (
    LANGUAGE_FIELDS,
    LANGUAGE_KEYS,
    ColumnSchema,
    Role,
    TableSchema,
    join_names,
)

_HEADED_ROLES = (*LANGUAGE_KEYS, *LANGUAGE_FIELDS, Role.SEGMENTS, Role.LOAN, Role.SOURCE, Role.POS)
_SYNONYM_HEADING = re.compile(r"(?i)(alt(ernative)?|variant|synonym|sin[oó]nimo|синоним|вариант)")


def find_language_column(
    block: Block, columns: list[ColumnSchema], concept: ColumnSchema | None
) -> ColumnSchema | None:
    """Return a column without a role whose values each have a wordlist of their own."""
    if concept is None:
        return None
    # A gloss may be written only on the first of its rows.
    glosses = fill_down(block.profiles[concept.index].cells)
    for column in filter(is_unassigned, columns):
        profile = block.profiles[column.index]
        is_location = headings.is_location_heading(column.heading)
        if column is concept or headings.get_role(column.heading) or not profile.values:
            continue
        is_repeated = 2 * profile.distinct_count <= len(profile.values)
        # Many short words are also language codes, so codes must recur more often than names.
        min_count = 2 if profile.values[0][0].isupper() else 4
        is_recurrent = min_count * profile.distinct_count <= len(profile.values)
        has_names = is_recurrent and profile.language_rate >= 0.7
        # Cognate classes and ticks divide the rows of a concept too, and so do its words.
        is_grouping = is_repeated and (
            is_location
            or (len(profile.words) > 20 and profile.is_repetitive)
            or (profile.compute_share(lambda cell: cell[0].isupper()) >= 0.8)
        )
        if has_names or (
            is_grouping
            and (is_location or not (profile.is_code or profile.is_numeric))
            and forms_parallel_lists(profile.cells, glosses)
        ):
            return column
    return None


def assign_long_roles(block: Block, schema: TableSchema) -> None:
    """Assign every role but the concept's, which `schema` already has."""
    columns = schema.columns
    concept = next(iter(schema.select_columns(Role.CONCEPT, Role.SENSES)), None)
    roles.assign_headed_roles(block, columns, _HEADED_ROLES)
    for column in schema.select_columns(*LANGUAGE_KEYS):
        roles.check_unique_heading(block, columns, column)
    if concept:
        _assign_varieties(block, schema, concept)
    _assign_forms(block, schema, concept)
    if concept and concept.reason != BY_OPTION and _lists_senses(block, schema, concept):
        concept.assign_role(Role.SENSES, "lists several meanings of a word")


def _assign_varieties(block: Block, schema: TableSchema, concept: ColumnSchema) -> None:
    """Find the column that names the languages, or that divides each one into varieties."""
    keys = schema.select_columns(*LANGUAGE_KEYS)
    if not keys:
        if column := find_language_column(block, schema.columns, concept):
            column.assign_role(Role.LANGUAGE, "divides the rows into wordlists")
        return
    languages = list(zip(*(block.profiles[key.index].cells for key in keys), strict=True))
    glosses = block.profiles[concept.index].cells
    for column in filter(is_unassigned, schema.columns):
        profile = block.profiles[column.index]
        is_location = headings.is_location_heading(column.heading)
        has_names = is_location or profile.compute_share(lambda cell: cell[0].isupper()) >= 0.8
        is_word = headings.get_role(column.heading) in (Role.FORM, Role.CONCEPT)
        if is_word or not has_names or not 0 < 2 * profile.distinct_count <= len(profile.values):
            continue
        groups = {(language, cell) for language, cell in zip(languages, profile.cells, strict=True)}
        divided = {key for key, count in Counter(key for key, _ in groups).items() if count > 1}
        rows = [i for i, language in enumerate(languages) if language in divided]
        entries = [(languages[i], glosses[i]) for i in rows]
        is_parallel = forms_parallel_lists([profile.cells[i] for i in rows], entries)
        has_name = bool(schema.select_columns(Role.LANGUAGE, Role.VARIETY))
        if (
            is_location
            and (is_parallel or not has_name)
            and not schema.select_columns(Role.VARIETY)
        ):
            column.assign_role(Role.VARIETY, "divides the rows into wordlists")
        elif is_parallel and not profile.is_code:
            column.assign_role(Role.IGNORE, "may name varieties", is_uncertain=True)


def _assign_forms(block: Block, schema: TableSchema, concept: ColumnSchema | None) -> None:
    if schema.select_columns(Role.FORM):
        return
    columns = [c for c in schema.columns if is_unassigned(c) and block.profiles[c.index].values]
    headed = [column for column in columns if headings.get_role(column.heading) is Role.FORM]
    # Where a table has both, `value` or `entry` may be a number.
    headed = [column for column in headed if not block.profiles[column.index].is_numeric] or headed
    headed.sort(key=lambda column: headings.get_rank(column.heading))
    for column in headed:
        roles.check_unique_heading(block, schema.columns, column)
        stem = headings.split_heading(column.heading)
        is_synonym = stem == headings.split_heading(headed[0].heading)  # As in `Form 1`, `Form 2`.
        column.assign_role(Role.FORM if is_synonym else Role.FALLBACK_FORM, BY_HEADING)
    for column in filter(is_unassigned, columns):
        if headed and _SYNONYM_HEADING.match(column.heading):
            column.assign_role(Role.IGNORE, "may hold synonyms", is_uncertain=True)
    candidates = roles.ignore_annotations(block, columns, concept)
    for column in candidates:
        is_gloss = block.profiles[column.index].gloss_rate >= 0.6 and len(candidates) > 1
        if headings.is_gloss_language(column.heading) or (is_gloss and not headed):
            column.assign_role(Role.FALLBACK_CONCEPT, "a translation of the glosses")
    candidates = list(filter(is_unassigned, candidates))
    if headed or schema.select_columns(Role.SEGMENTS):
        return
    if len(candidates) > 1:
        names = [column.name for column in candidates]
        cause = (
            f"the words may be in any of the columns {join_names(names)}. "
            f"Name one, as with `columns={{{names[0]!r}: 'form'}}`."
        )
        raise FileError(block.path, cause, block.header_number)
    for column in candidates:
        column.assign_role(Role.FORM, "holds words")


def _lists_senses(block: Block, schema: TableSchema, concept: ColumnSchema) -> bool:
    """Return whether `hand; arm` is two meanings of a word, rather than one elicited concept."""
    glosses = block.profiles[concept.index].cells
    lists = [index for index, gloss in enumerate(glosses) if re.search("[,;]", gloss)]
    is_concept_list = normalize_heading(concept.heading).startswith(("concep", "parameter"))
    if not lists or is_concept_list or schema.select_columns(Role.CONCEPTICON, Role.SYNSET):
        return False
    keys = [block.profiles[column.index].cells for column in schema.select_columns(*LANGUAGE_KEYS)]
    # A gloss that several languages share is an item of the questionnaire.
    users = Counter(gloss for gloss, *_ in {(glosses[i], *(k[i] for k in keys)) for i in lists})
    if 2 * sum(count > 1 for count in users.values()) >= len(users):
        return False
    is_headword_first = any(c.index < concept.index for c in schema.select_columns(Role.FORM))
    separated = [gloss.split(";") for gloss in users if ";" in gloss]
    known_count = sum(all(vocabulary.is_gloss(part, "en") for part in parts) for parts in separated)
    return is_headword_first or 2 * known_count >= len(users)
