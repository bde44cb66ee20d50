"""Infer the roles of a table with a row for each language."""

from colexis.ingest.tables import headings, roles, vocabulary
from colexis.ingest.tables.blocks import Block, NoTableError
from colexis.ingest.tables.headings import get_role
from colexis.ingest.tables.profiles import Profile
from colexis.ingest.tables.roles import BY_HEADING, is_unassigned
from colexis.ingest.tables.schema import LANGUAGE_KEYS, ColumnSchema, Role, TableSchema

_METADATA = "describes the languages"


def find_language_key(block: Block, columns: list[ColumnSchema]) -> ColumnSchema | None:
    """Return the column that would name the rows of a transposed table."""
    if overridden := [column for column in columns if column.role in LANGUAGE_KEYS]:
        return overridden[0]
    leading = [c for c in columns[:10] if is_unassigned(c) and block.profiles[c.index].values]
    named = [
        column
        for column in leading
        if block.profiles[column.index].words
        and (column.index == 0 or get_role(column.heading) not in (Role.IGNORE, Role.FAMILY))
    ]
    first = next(iter(named or leading), None)
    headed = [c for c in columns if get_role(c.heading) in LANGUAGE_KEYS[:3]]
    headed = sorted(filter(is_unassigned, headed), key=lambda column: column.index)
    if first is None or not headed:
        return first
    # After a column of language names, `language` is a concept.
    first_rate, rate = (block.profiles[c.index].language_rate for c in (first, headed[0]))
    is_concept = not get_role(first.heading) and first.index < headed[0].index
    has_other_key = first_rate > rate or not vocabulary.is_gloss(first.heading)
    is_after_concepts = any(
        vocabulary.is_gloss(c.heading) for c in columns[first.index + 1 : headed[0].index]
    )
    return first if is_concept and has_other_key and is_after_concepts else headed[0]


def assign_transposed_roles(block: Block, schema: TableSchema) -> None:
    if (key := find_language_key(block, schema.columns)) is None:
        cause = "it has no column of languages. Name one with `columns={'NAME': 'language'}`."
        raise NoTableError(block.path, cause, block.header_number)
    if is_unassigned(key):
        role = get_role(key.heading)
        is_headed = role in LANGUAGE_KEYS
        key.assign_role(role if role and is_headed else Role.LANGUAGE, "names the rows")
    columns = list(filter(is_unassigned, schema.columns))
    profiles = [block.profiles[column.index] for column in columns]
    edge_roles = roles.infer_edge_roles([column.heading for column in columns], profiles)
    for position, (column, profile) in enumerate(zip(columns, profiles, strict=True)):
        is_gloss = vocabulary.is_gloss(column.heading)
        # Related languages share their words, so repetition is no sign of an annotation.
        reason = profile.find_non_word_reason(allow_repetition=True)
        is_annotation = not is_gloss and headings.split_qualifier(column.heading)[1] is Role.IGNORE
        if position in edge_roles:
            column.assign_role(edge_roles[position], _METADATA)
        # A merged heading spans the words and their cognate classes.
        elif reason and not (
            is_gloss and profile.words and block.headings.count(column.heading) == 1
        ):
            column.assign_role(Role.IGNORE, reason)
        elif not column.heading:
            column.assign_role(Role.IGNORE, "no heading", is_uncertain=True)
        elif (
            get_role(column.heading) is Role.IGNORE and block.headings.count(column.heading) > 1
        ) or (is_annotation and headings.split_qualifier(column.heading)[0] in block.headings):
            column.assign_role(Role.IGNORE, BY_HEADING)
        else:
            column.assign_role(Role.FORM, "holds words")
    _assign_variety_column(block, schema, key)
    forms = schema.select_columns(Role.FORM)
    splits = [headings.split_qualifier(column.heading) for column in forms]
    # `hand IPA` is a qualified gloss only among others like it, unlike `first word`.
    is_qualified = 2 * sum(role is Role.FORM for _, role in splits) > len(forms)
    for column, (name, qualifier) in zip(forms, splits, strict=True):
        column.label = name if is_qualified and qualifier is Role.FORM and name else column.name
    roles.assign_transcriptions(schema)
    for row in block.rows:
        name = row.cells[key.index]
        role = get_role(name) or headings.split_qualifier(name)[1]
        profile = Profile([row.cells[column.index] for column in forms])
        # Directly under the header, a row in a common language of glosses translates it.
        if (
            row is block.rows[0]
            and headings.is_gloss_language(name)
            and profile.gloss_rate >= 0.6
            and _are_lesser_known(block, key)
        ):
            role = Role.CONCEPT
        if role in (Role.CONCEPTICON, Role.SYNSET):
            schema.row_roles[row.number] = role
        elif role in (Role.IGNORE, Role.CONCEPT, Role.POS, Role.SOURCE) or (
            len(forms) > 2 and profile.has_only_codes
        ):
            schema.row_roles[row.number] = Role.IGNORE


def _are_lesser_known(block: Block, key: ColumnSchema) -> bool:
    """Return whether the rows after the first are several languages unrelated to the glosses'."""
    names = vocabulary.sample_distinct(block.profiles[key.index].values[1:])
    return len(names) > 2 and not vocabulary.are_indo_european(names)


def _assign_variety_column(block: Block, schema: TableSchema, key: ColumnSchema) -> None:
    """Find the column that tells apart the rows with the same `key`, such as their villages."""
    names = block.profiles[key.index]
    if (
        4 * names.distinct_count > 3 * len(names.values)
        or len(schema.select_columns(*LANGUAGE_KEYS[:3])) > 1
    ):
        return
    for column in schema.select_columns(Role.IGNORE):
        profile = block.profiles[column.index]
        is_name = (
            column.reason == _METADATA
            and not get_role(column.heading)
            and not profile.find_non_word_reason(allow_repetition=True)
        )
        if (
            is_name
            and len(set(zip(names.cells, profile.cells, strict=True))) > names.distinct_count
        ):
            if key.heading or names.language_rate >= 0.5:
                column.assign_role(Role.VARIETY, "divides the rows into wordlists")
            else:
                key.assign_role(Role.IGNORE, "groups the languages")
                column.assign_role(Role.LANGUAGE, "names the rows")
            return
