"""Infer the roles of a table with a row for each concept."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from colexis.errors import FileError
from colexis.ingest.tables import headings, roles, vocabulary
from colexis.ingest.tables.blocks import Block
from colexis.ingest.tables.profiles import Profile
from colexis.ingest.tables.roles import BY_HEADING, BY_OPTION, is_unassigned
from colexis.ingest.tables.rows import Row
from colexis.ingest.tables.schema import (
    CONCEPT_KEYS,
    ColumnSchema,
    Role,
    TableSchema,
    format_column_letter,
)


def assign_wide_roles(block: Block, schema: TableSchema) -> None:
    """Assign every role but the concept's, which `schema` already has."""
    columns = schema.columns
    if not block.header_rows:
        cause = "it has no header that names its languages. Add one above this row."
        raise FileError(block.path, cause, block.header_number)
    roles.assign_headed_roles(block, columns, [Role.POS, Role.SOURCE])
    for column in columns:
        # In a wide table, "this column is a language" means that it holds the language's words.
        if column.reason == BY_OPTION and column.role in (Role.LANGUAGE, Role.VARIETY):
            column.role = Role.FORM
    key = next(iter(schema.select_columns(*CONCEPT_KEYS)), None)
    indices = [column.index for column in filter(is_unassigned, columns)]
    numbers = _find_annotation_rows(block.rows, key.index, indices) if key else set()
    word_rows = [row for row in block.rows if row.number not in numbers]
    word_block = replace(block, rows=word_rows) if numbers else block
    candidates = roles.ignore_annotations(word_block, columns, key)
    candidates = _assign_second_glosses(word_block, candidates, key)
    _ignore_outliers(word_block, candidates, key)
    for column in filter(is_unassigned, candidates):
        if not column.heading:
            column.assign_role(Role.IGNORE, "no heading", is_uncertain=True)
        elif headings.get_role(column.heading) is Role.FORM:
            column.assign_role(Role.IGNORE, "names no language", is_uncertain=True)
        else:
            column.assign_role(Role.FORM, "holds words")
    for column in schema.select_columns(Role.FORM, Role.FALLBACK_FORM):
        name, qualifier = headings.split_qualifier(column.heading)
        column.label = name if qualifier is Role.FORM and name else column.name
    _assign_own_glosses(schema, key)
    _ignore_language_attributes(schema)
    if key and (forms := schema.select_columns(Role.FORM, Role.FALLBACK_FORM)):
        schema.row_roles = _infer_row_roles(block.rows, key.index, [c.index for c in forms])
    roles.assign_transcriptions(schema)
    _separate_parallel_lists(block, schema)
    _assign_sources(schema)


def _ignore_outliers(block: Block, columns: list[ColumnSchema], key: ColumnSchema | None) -> None:
    """Ignore the `columns` that differ from the others as an annotation does from a language."""
    rates = [roles.profile_by_concept(block, column, key).repetition_rate for column in columns]
    max_count = max((len(block.profiles[column.index].values) for column in columns), default=0)
    name_count = sum(column.heading[:1].isupper() for column in columns)
    for column, rate in zip(columns, rates, strict=True):
        if vocabulary.is_language(column.heading):
            continue
        if 15 * len(block.profiles[column.index].values) < max_count:
            column.assign_role(Role.IGNORE, "nearly empty", is_uncertain=True)
        elif max_count >= 30 and rate >= 0.3 + sorted(rates)[(len(rates) - 1) // 2]:
            column.assign_role(Role.IGNORE, "repeats values more than the languages", True)
        elif (
            2 * name_count > len(columns)
            and column.heading.islower()
            and vocabulary.is_english_text(column.heading)
        ):
            column.assign_role(Role.IGNORE, "names no language", is_uncertain=True)


def _assign_own_glosses(schema: TableSchema, key: ColumnSchema | None) -> None:
    """Read each language's own glosses, if `key` is only one language's, as `Aro gloss` is."""
    labels = {column.label for column in schema.select_columns(Role.FORM)}
    if key and key.reason != BY_OPTION and headings.split_qualifier(key.heading)[0] in labels:
        for column in schema.select_columns(Role.FALLBACK_CONCEPT, Role.IGNORE):
            name, role = headings.split_qualifier(column.heading)
            if role is Role.CONCEPT and name in labels and column.reason != BY_OPTION:
                column.assign_role(Role.CONCEPT, f"holds the glosses of {name}")
                column.label = name


def _ignore_language_attributes(schema: TableSchema) -> None:
    """Ignore the columns that each language has beside its words, such as `Aro stem`."""
    labels = {column.label for column in schema.select_columns(Role.FORM)}
    by_attribute = defaultdict(list)
    for column in schema.select_columns(Role.FORM, Role.FALLBACK_CONCEPT):
        if column.reason == BY_OPTION or column.label not in ("", column.heading):
            continue
        for separator in re.finditer(r"[ _.-]+", column.heading):
            name, attribute = column.heading[: separator.start()], column.heading[separator.end() :]
            # `Aro 2` and `Aro (Li 1990)` are lists of their own.
            if name in labels and attribute[:1].isalpha() and len(attribute) > 2:
                by_attribute[attribute].append(column)
    for columns in by_attribute.values():
        for column in columns:
            if len(columns) > 1 or column.role is Role.FALLBACK_CONCEPT:
                column.label = ""
                column.assign_role(
                    Role.IGNORE, "describes a language's words", column.role is Role.FORM
                )


def _separate_parallel_lists(block: Block, schema: TableSchema) -> None:
    """Tell apart the complete lists under one heading, since pooling them invents edges."""
    groups = defaultdict[str, list[ColumnSchema]](list)
    for column in schema.select_columns(Role.FORM):
        group = groups[column.heading]
        count = len(block.profiles[column.index].values)
        # A column of synonyms fills few rows.
        if not group or count > max(5, 0.7 * len(block.profiles[group[0].index].values)):
            group.append(column)
    metadata_rows = [row for row in block.rows if row.number in schema.row_roles]
    is_uniform = len(groups) > 1 and len({len(group) for group in groups.values()}) == 1
    for group in (group for group in groups.values() if len(group) > 1):
        options = ([row.cells[column.index] for column in group] for row in metadata_rows)
        names = next((o for o in options if len(set(filter(None, o))) == len(group)), None)
        if is_uniform and not names:
            for column in group[1:]:
                column.assign_role(Role.FALLBACK_FORM, f"another transcription of {column.name}")
            continue
        for position, column in enumerate(group):
            column.label += f" ({names[position] if names else format_column_letter(column.index)})"


def _assign_sources(schema: TableSchema) -> None:
    """Give each of several columns of sources to the language on its left."""
    sources = [
        column
        for column in schema.select_columns(Role.SOURCE, Role.IGNORE)
        if column.reason == BY_HEADING
        and Role.SOURCE
        in (headings.get_role(column.heading), headings.split_qualifier(column.heading)[1])
    ]
    for column in sources if len(sources) > 1 else ():
        labels = [c.label for c in schema.select_columns(Role.FORM) if c.index < column.index]
        is_adjacent = not any(c.role is Role.SOURCE and labels[-1:] == [c.label] for c in sources)
        column.role = Role.SOURCE if labels and is_adjacent else Role.IGNORE
        column.label = labels[-1] if column.role is Role.SOURCE else ""


def _assign_second_glosses(
    block: Block, candidates: list[ColumnSchema], concept: ColumnSchema | None
) -> list[ColumnSchema]:
    """Assign the `candidates` that translate the glosses, and return the remaining ones."""
    glossing = [c for c in candidates if headings.is_gloss_language(c.heading)]
    matching = [
        column
        for column in candidates
        if block.profiles[column.index].gloss_rate >= 0.6
        and block.profiles[column.index].distinct_count > 2
    ]
    others = [column for column in candidates if column not in glossing + matching]
    # Where most columns are in major languages, those are the languages being compared.
    if len(others) <= len([column for column in matching if column not in glossing]):
        return candidates
    is_comparative = any(c not in glossing and vocabulary.is_language(c.heading) for c in matching)
    is_comparative |= vocabulary.are_indo_european([column.heading for column in others])
    has_context = len(others) > 1 or (concept and headings.is_gloss_language(concept.heading))
    for column in candidates:
        start, end = sorted((column.index, concept.index if concept else 0))
        is_beside_concept = not any(start < other.index < end for other in others)
        is_spelt = len(others) > 2 and block.profiles[column.index].gloss_rate >= 0.5
        if column in glossing and (is_beside_concept or is_spelt):
            if has_context and not is_comparative:
                column.assign_role(Role.FALLBACK_CONCEPT, "a translation of the glosses", True)
        elif column in matching and not vocabulary.is_language(column.heading):
            column.assign_role(Role.FALLBACK_CONCEPT, "a translation of the glosses", True)
    return list(filter(is_unassigned, candidates))


def _find_annotation_rows(rows: list[Row], key: int, indices: list[int]) -> set[int]:
    """Return the numbers of the `rows` that annotate a concept's words in the columns `indices`."""
    series = {row.number: Profile([row.cells[index] for index in indices]) for row in rows}
    numbers = {number for number, profile in series.items() if profile.has_only_codes}
    # Cognate classes are under each concept. A lone row of single letters may be words.
    if len(numbers) < 2 or 5 * len(numbers) < len(rows) or len(indices) < 2:
        numbers = set()
    name_counts = Counter(row.cells[key] for row in rows)
    for number, cells in rows:
        name = cells[key]
        # `date` and `source` are concepts too, which may have a row for each synonym.
        is_headed = headings.get_role(name) in (Role.IGNORE, Role.SOURCE)
        is_recurrent = is_headed and name_counts[name] > max(2, len(rows) // 5)
        if is_recurrent or (not name and series[number].is_citation):
            numbers.add(number)
    return numbers


def _infer_row_roles(rows: list[Row], key: int, indices: list[int]) -> dict[int, Role]:
    """Return the role of each of `rows` that holds no words, by row number."""
    series = [Profile([row.cells[index] for index in indices]) for row in rows]
    edge_roles = roles.infer_edge_roles([row.cells[key] for row in rows], series)
    row_roles = {rows[index].number: role for index, role in edge_roles.items()}
    annotations = dict.fromkeys(_find_annotation_rows(rows, key, indices), Role.IGNORE)
    return dict(sorted((annotations | row_roles).items()))
