"""Tell the rows of a header from titles and data, and merge a header of two rows."""

from collections import Counter
from itertools import takewhile
from statistics import median_low

from colexis.ingest.tables import vocabulary
from colexis.ingest.tables.cells import fill_down, is_number
from colexis.ingest.tables.grid import MAX_TITLE_ROWS
from colexis.ingest.tables.headings import get_role, is_english_heading
from colexis.ingest.tables.profiles import Profile
from colexis.ingest.tables.rows import Row
from colexis.ingest.tables.schema import CONCEPT_KEYS, LANGUAGE_KEYS, Role

_KEY_ROLES = (Role.CONCEPT, Role.LANGUAGE, Role.VARIETY)


def count_required_roles(cells: list[str]) -> int:
    """Return how many of language, concept and form the headings `cells` name."""
    roles = set(map(get_role, cells))
    groups = (LANGUAGE_KEYS, CONCEPT_KEYS, (Role.FORM, Role.SEGMENTS))
    return sum(not roles.isdisjoint(group) for group in groups)


def count_cells(row: Row) -> int:
    return sum(map(bool, row.cells))


def names_language(row: Row) -> bool:
    return get_role(row.cells[0]) in LANGUAGE_KEYS and count_cells(row) == 2


def find_key_index(row: Row) -> int | None:
    """Return the index of the first cell that is the heading of glosses or of languages."""
    is_key = (get_role(cell) in _KEY_ROLES or is_english_heading(cell) for cell in row.cells)
    return next((index for index, value in enumerate(is_key) if value), None)


def find_header(rows: list[Row]) -> int | None:
    top_rows = rows[: MAX_TITLE_ROWS + 1]
    counts = {i: count for i, row in enumerate(top_rows) if (count := count_cells(row)) > 1}
    if not counts:
        return None
    typical_count = median_low(counts.values())
    # The header of one language may have an empty corner, and so only one cell.
    if (first := min(counts)) and typical_count == 2:
        above, below = rows[first - 1].cells, rows[first].cells
        if len(above) == len(below) == 2 and not above[0] and not any(map(get_role, below)):
            return first - 1
    # A merged heading leaves empty cells, so a row that names a key needs fewer cells.
    candidates = [
        i
        for i, count in counts.items()
        if count >= typical_count - 1
        or (2 * count >= typical_count and find_key_index(rows[i]) is not None)
    ]
    if complete := [i for i in counts if count_required_roles(rows[i].cells) > 1]:
        return max(complete, key=lambda i: count_required_roles(rows[i].cells))
    if (index := _find_gloss_row(top_rows)) is not None:
        return index
    labelled = [i for i in candidates[:6] if _has_key_heading(rows[i], is_first=i == candidates[0])]
    # A title such as `Language:,Kalamang` names a key too, but is narrower than the header.
    if labelled:
        return next(i for i in labelled if 2 * counts[i] > max(counts[j] for j in labelled))
    worded = (i for i in candidates if not Profile(rows[i].cells).is_identifier)
    index = next(worded, candidates[0])
    # A header has few cells if the columns of numbers, glosses and cognate classes have none.
    previous = rows[index - 1]
    is_spread = index and any(previous.cells[(len(rows[index].cells) + 1) // 2 :])
    is_sparse_header = is_spread and count_cells(previous) > 1 and not names_language(previous)
    return index - 1 if is_sparse_header and _has_gloss(rows[index], rows[index + 1 :]) else index


def _is_gloss_row(row: Row) -> bool:
    """Return whether most cells of `row` are glosses, as in the header of a transposed table."""
    profile = Profile([cell for cell in row.cells if not is_number(cell) and not get_role(cell)])
    return profile.distinct_count > 3 and profile.gloss_rate >= 0.6


def _find_gloss_row(rows: list[Row]) -> int | None:
    """Return the index of a header of glosses. Of adjacent ones, that in English is preferred."""
    indices = [i for i, row in enumerate(rows) if _is_gloss_row(row)]
    if not indices or indices[0] > 5 or 2 * len(indices) > len(rows):
        return None
    # Rows of words above the glosses make them a language of the table, such as English.
    if any(
        count_cells(row) > 3 and not Profile(row.cells[2:]).is_identifier
        for row in rows[: indices[0]]
    ):
        return None
    adjacent = takewhile(indices.__contains__, range(indices[0], len(rows)))
    return min(adjacent, key=lambda i: Profile(rows[i].cells).gloss_match[1] != "en")


def _profile_leading_columns(row: Row, rows_below: list[Row]) -> list[tuple[str, Profile]]:
    return [
        (cell, Profile([below.cells[i] for below in rows_below[:200] if i < len(below.cells)]))
        for i, cell in enumerate(row.cells[:6])
    ]


def _has_gloss(row: Row, rows_below: list[Row]) -> bool:
    """Return whether `row` has a gloss, which is no heading, above a column of glosses."""
    return any(
        vocabulary.is_gloss(cell)
        and not get_role(cell)
        and not is_english_heading(cell)
        and column.gloss_rate >= 0.5
        for cell, column in _profile_leading_columns(row, rows_below)
    )


def _has_key_heading(row: Row, is_first: bool) -> bool:
    if (index := find_key_index(row)) is None:
        return False
    # Further down, `English` may be a language and `meaning` a gloss.
    key, others = row.cells[index], Profile(row.cells[index + 1 :])
    is_ambiguous = is_english_heading(key) or vocabulary.is_gloss(key)
    return is_first or not is_ambiguous or others.compute_share(str.istitle) >= 0.5


def is_data_row(row: Row, rows_below: list[Row]) -> bool:
    """Return whether `row`, the best candidate for the header, is the first row of data."""
    if any(map(get_role, row.cells)) or find_key_index(row) is not None or not row.cells[0]:
        return False
    if [below.cells[0] for below in rows_below[:2]] == [row.cells[0]] * 2:
        return True
    pairs = _profile_leading_columns(row, rows_below)[:4]
    glosses = [cell for cell, c in pairs if c.gloss_rate >= 0.5 and vocabulary.is_gloss(cell)]
    others = [cell for cell in row.cells if cell and cell not in glosses[:1]]
    recurs = any(cell in c.values or (is_number(cell) and c.is_numeric) for cell, c in pairs)
    has_names = any(cell[0].isupper() or vocabulary.is_language(cell) for cell in others)
    return bool(glosses) and (recurs or not has_names)


def is_next_header(row: Row, header: Row, follows_gap: bool) -> bool:
    """Return whether `row`, which is below `header`, is a header too."""
    if row.cells == header.cells:
        return True
    index = find_key_index(header)
    key, expected = (cells[index or 0 :][:1] for cells in (row.cells, header.cells))
    is_same_key = [cell.casefold() for cell in key] == [cell.casefold() for cell in expected]
    if not is_same_key and not (follows_gap and find_key_index(row) is not None):
        return False
    others = Profile([cell for cell in row.cells[(index or 0) + 1 :] if cell])
    if not others.values or (key == [""] and not follows_gap):
        return False
    if key == expected != [""] and (follows_gap or not vocabulary.is_gloss(key[0])):
        return True
    has_glosses = Profile(header.cells[(index or 0) + 1 :]).gloss_rate >= 0.5
    return (
        count_required_roles(row.cells) > 1
        or others.compute_share(header.cells.__contains__) >= 0.5
        or (has_glosses and is_same_key and others.gloss_rate >= 0.5)
        or (not has_glosses and others.compute_share(_is_language_name) >= 0.5)
    )


def _is_language_name(cell: str) -> bool:
    return cell[0].isupper() and vocabulary.is_language(cell)


def is_subheader(row: Row, header: Row, rows_below: list[Row]) -> bool:
    index = find_key_index(header) or 0
    if count_required_roles(header.cells) == 3 or row.cells[index] not in ("", header.cells[index]):
        return False
    if count_cells(row) == 1 and any(row.cells[:index]):  # The title of a section.
        return False
    if _has_gloss(row, rows_below) and Profile(row.cells).compute_share(get_role) < 0.3:
        return False
    # If the first column is empty throughout, the row is data.
    return bool(header.cells[index]) or Profile(row.cells).compute_share(get_role) >= 0.5


def merge_headings(upper: Row, lower: Row, primary: Row) -> list[str]:
    """Return one heading for each column of a header with two rows."""
    groups = fill_down(upper.cells)
    upper_counts, lower_counts = Counter(groups), Counter(lower.cells)
    # Where most subheadings recur under each language, a misspelt one is a subheading too.
    has_subheadings = Profile(lower.cells).compute_share(lambda cell: lower_counts[cell] > 1) > 0.5
    has_citations = Profile([cell for cell in lower.cells if not get_role(cell)]).is_citation
    headings = []
    for group, own, cell in zip(groups, upper.cells, lower.cells, strict=True):
        heading = own if primary is upper else cell
        is_repeated = lower_counts[cell] > 1 or (has_subheadings and not get_role(group))
        is_spanning = upper_counts[group] > 1 or is_number(group)
        if not cell or not group or group == cell:
            heading = cell or own
        elif has_citations and not get_role(cell):
            heading = f"{group} ({cell})"
        elif get_role(cell) and not get_role(group) and (is_repeated or primary is upper):
            heading = f"{group} {cell}"
        elif primary is upper and is_spanning:
            heading = f"{group} {cell}" if is_repeated else cell
        elif primary is lower and is_repeated and not get_role(group):
            heading = f"{group} {cell}"
        headings.append(heading)
    return headings
