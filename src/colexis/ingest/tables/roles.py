"""Infer the role of each column and row of a table whose layout is known."""

from collections.abc import Sequence

from colexis.errors import FileError
from colexis.ingest.tables import headings, vocabulary
from colexis.ingest.tables.blocks import Block
from colexis.ingest.tables.cells import is_missing
from colexis.ingest.tables.profiles import Profile
from colexis.ingest.tables.schema import (
    LANGUAGE_FIELDS,
    LANGUAGE_KEYS,
    ColumnSchema,
    Role,
    TableSchema,
    format_column_letter,
)

#: The `reason` of a role that the user gave, and of one that a heading names.
BY_OPTION, BY_HEADING = "option", "heading"
#: The least share of Concepticon's glosses in a column of glosses.
MIN_GLOSS_RATE = 0.5


def is_unassigned(column: ColumnSchema) -> bool:
    return not column.reason


def find_concept_column(block: Block, columns: list[ColumnSchema]) -> ColumnSchema | None:
    """Return the column of glosses: the best headed one, unless its contents say otherwise."""
    if overridden := [c for c in columns if c.role in (Role.CONCEPT, Role.SENSES)]:
        return overridden[0]
    profiles = block.profiles
    candidates = [c for c in columns if is_unassigned(c) and profiles[c.index].values]
    headed = [c for c in candidates if headings.get_role(c.heading) is Role.CONCEPT]
    headed.sort(key=lambda column: headings.get_rank(column.heading))
    headed += [c for c in candidates if headings.split_qualifier(c.heading)[1] is Role.CONCEPT]

    def holds_glosses(column: ColumnSchema) -> bool:
        profile = profiles[column.index]
        rate, language = profile.gloss_match
        is_annotation = headings.get_role(column.heading) in (Role.POS, Role.IGNORE, Role.FAMILY)
        if headings.is_english_heading(column.heading):
            return rate >= 0.2 and language == "en"
        # One or two words of any language may equal glosses by chance.
        has_evidence = profile.distinct_count > (1 if (rate, language) == (1, "en") else 2)
        return rate >= MIN_GLOSS_RATE and has_evidence and not is_annotation

    def is_complete(column: ColumnSchema) -> bool:
        """Concepticon's gloss is blank for a concept that is not linked, unlike the source's."""
        is_link = "concepticon" in column.heading.casefold()
        return not is_link or all(profiles[column.index].cells)

    usable = [c for c in headed if not profiles[c.index].is_identifier and is_complete(c)]
    if usable and profiles[usable[0].index].gloss_rate >= 0.2:
        return usable[0]
    matching = [c for c in candidates if is_complete(c) and holds_glosses(c)]
    # Semantic fields are glosses too, but take few values.
    max_count = max((profiles[c.index].distinct_count for c in matching), default=0)
    matching = [c for c in matching if 2 * profiles[c.index].distinct_count >= max_count]
    # Glosses that Concepticon lacks are still glosses, unless another column is headed as such.
    if usable:
        matching = [c for c in matching if c in headed or headings.is_english_heading(c.heading)]
    matching.sort(key=lambda c: (c not in headed, profiles[c.index].gloss_match[1] != "en"))
    return next(iter([*matching, *usable, *headed]), None)


def assign_headed_roles(block: Block, columns: list[ColumnSchema], roles: Sequence[Role]) -> None:
    """Give each of `roles` that no column has yet to the column with its preferred heading."""
    for column in sorted(
        filter(is_unassigned, columns), key=lambda c: headings.get_rank(c.heading)
    ):
        role = headings.get_role(column.heading)
        is_free = role in roles and all(other.role is not role for other in columns)
        if role and is_free and _fits_role(block.profiles[column.index], role):
            column.assign_role(role, BY_HEADING)


def check_unique_heading(block: Block, columns: list[ColumnSchema], column: ColumnSchema) -> None:
    """Raise `FileError` if an unassigned column has the heading of `column` and other cells."""
    for other in filter(is_unassigned, columns):
        profile = block.profiles[other.index]
        is_different = profile.values and profile.cells != block.profiles[column.index].cells
        if (
            column.heading
            and other.heading.casefold() == column.heading.casefold()
            and is_different
        ):
            letter = format_column_letter(other.index)
            cause = (
                f"two columns are headed {column.heading!r}. Put tables below each other, "
                f"or leave one column out with `columns={{{letter!r}: 'ignore'}}`."
            )
            raise FileError(block.path, cause, block.header_number)


def _fits_role(profile: Profile, role: Role) -> bool:
    """Return whether the cells of `profile` may have `role`: `lat` is also Latin's code."""
    if role in (Role.LATITUDE, Role.LONGITUDE):
        return profile.compute_share(lambda cell: any(map(str.isdigit, cell))) > 0
    if role is Role.CONCEPTICON:  # Some columns headed `Concepticon` hold its glosses.
        return profile.compute_share(lambda cell: cell.isupper() and not is_missing(cell)) < 0.5
    return bool(profile.values)


def profile_by_concept(block: Block, column: ColumnSchema, concept: ColumnSchema | None) -> Profile:
    """Return the profile of `column` without the cells that recur under one concept."""
    profile = block.profiles[column.index]
    if concept is None:
        return profile
    pairs = enumerate(zip(block.profiles[concept.index].cells, profile.cells, strict=True))
    return Profile(list({(gloss or i, cell): cell for i, (gloss, cell) in pairs}.values()))


def ignore_annotations(
    block: Block, columns: list[ColumnSchema], concept: ColumnSchema | None
) -> list[ColumnSchema]:
    """Assign the columns that hold no words of a language, and return the remaining ones."""
    for column in filter(is_unassigned, columns):
        profile, heading = profile_by_concept(block, column, concept), column.heading
        role = headings.get_role(heading) or headings.split_qualifier(heading)[1]
        reason = profile.find_non_word_reason()
        # A few cells prove little against a heading that names a language.
        is_doubtful = len(profile.words) < 12 and reason in (
            "codes or ticks",
            "few distinct values",
        )
        is_only_column = block.headings.count(heading) == 1
        if role is Role.CONCEPT and not reason:
            column.assign_role(Role.FALLBACK_CONCEPT, BY_HEADING)
        elif role not in (None, Role.FORM, Role.LATITUDE, Role.LONGITUDE):
            column.assign_role(Role.IGNORE, BY_HEADING)
        elif reason and not (is_doubtful and is_only_column and vocabulary.is_language(heading)):
            is_uncertain = (
                bool(profile.words) and is_only_column and vocabulary.is_language(heading)
            )
            column.assign_role(Role.IGNORE, reason, is_uncertain)
    return list(filter(is_unassigned, columns))


def assign_transcriptions(schema: TableSchema) -> None:
    """Of the columns with one label, such as `Aro IPA` and `Aro spelling`, prefer one."""
    preferred: dict[str, ColumnSchema] = {}
    forms = schema.select_columns(Role.FORM)
    for column in sorted(forms, key=lambda column: headings.get_qualifier_rank(column.heading)):
        first = preferred.setdefault(column.label, column)
        is_synonym = headings.split_heading(column.heading) == headings.split_heading(first.heading)
        if not is_synonym and column.reason != BY_OPTION:
            column.assign_role(Role.FALLBACK_FORM, f"another transcription of {first.name}")


def infer_metadata_role(
    heading: str, profile: Profile, words: Sequence[Sequence[str]]
) -> Role | None:
    """Return the role of a series of one cell for each language, or None if it is a concept's.

    `words` has a few cells of each language. `family`, `long` and `source` are concepts too, so
    under such a heading the cells must also be unlike those.
    """
    role = headings.get_role(heading)
    if profile.is_glottocode:
        return Role.GLOTTOCODE
    if role in (Role.LATITUDE, Role.LONGITUDE):
        return role if profile.is_identifier or profile.is_numeric else None
    is_gloss = vocabulary.is_gloss(heading)
    if not role and not is_gloss and len(heading.split()) <= 2:
        role = headings.split_qualifier(heading)[1]
    is_headed = role is not None or headings.is_location_heading(heading)
    if role in (Role.FORM, Role.CONCEPT) or (is_gloss and not is_headed):
        return None
    is_named = [
        cell[0].isupper() or cell[0].isdigit()
        for cell, others in zip(profile.cells, words, strict=True)
        # In a language that capitalizes its nouns, a capital says nothing.
        if cell and not any(other[:1].isupper() for other in others)
    ]
    has_names = bool(is_named) and sum(is_named) >= 0.8 * len(is_named)
    is_note = heading.casefold().startswith(("note", "nota", "comment", "remar"))
    has_own_role = role is not None and headings.get_role(heading) is role
    if (
        has_names
        or (has_own_role and not is_gloss)
        or (is_headed and (is_note or profile.is_prose))
    ):
        return role if has_own_role and role in (*LANGUAGE_FIELDS, *LANGUAGE_KEYS) else Role.IGNORE
    return None


def infer_edge_roles(names: Sequence[str], series: Sequence[Profile]) -> dict[int, Role]:
    """Return the roles of the metadata before and after the concepts in `series`, by index."""
    concepts = [
        profile
        for name, profile in zip(names, series, strict=True)
        if headings.get_role(name) is None and vocabulary.is_gloss(name)
    ] or [p for name, p in zip(names, series, strict=True) if headings.get_role(name) is None]
    width = len(series[0].cells) if series else 0
    words = [[profile.cells[i] for profile in concepts[-5:]] for i in range(width)]
    roles = {}
    for indices in (range(len(series)), reversed(range(len(series)))):
        for index in indices:
            if role := infer_metadata_role(names[index], series[index], words):
                roles[index] = role
            elif series[index].words:
                break
    return roles
