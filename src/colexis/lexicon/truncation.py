"""Detection of forms that their source cut short of the `value` that they were parsed from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import normalize

import duckdb

from colexis.lexicon.database import quote_literal

#: A bracket, slash or comma usually ends a form. It is taken to be inside the words of a variety
#: if a form of at most `MAX_FRAGMENT_LETTERS` precedes it in `MIN_CONTINUATIONS` different words.
MAX_FRAGMENT_LETTERS, MIN_CONTINUATIONS = 3, 4
#: Below this share of forms found in their values, the values are another orthography.
_MIN_CONTAINED_SHARE = 0.8

_APOSTROPHES, _DIACRITICS = "'’ʼ", "\u0300-\u036f"
_MARKS = f"[{_DIACRITICS}{_APOSTROPHES}]+"
_LETTER = r"[^\W\d_]"
_INNER_CUT = re.compile(f"{_MARKS}[-:ː]?{_LETTER}")
_APOSTROPHE_CUT = re.compile(f"[{_DIACRITICS}]*[{_APOSTROPHES}][-:ː]?{_LETTER}")
_FINAL_CUT = re.compile(_MARKS)
_DELIMITED_CUT = re.compile(r"([(/,])[/,:]*(\w[^\s(),;]*)")
_WORD_END = re.compile(f"(?:{_LETTER}|[{_DIACRITICS}])[{_APOSTROPHES}]?$")
_LEADING_SYMBOLS = re.compile(r"^[\W\d_]+")

_CANDIDATES_QUERY = f"""
    WITH valued AS (
        SELECT rowid AS row_id, language, key, synset, form, value,
               contains(strip_accents(value), strip_accents(trim(form, '*-_'))) AS is_contained
        FROM rows WHERE value NOT NULL
    ), orthographies AS (
        SELECT language, count(*) FILTER (NOT is_contained) <= {1 - _MIN_CONTAINED_SHARE} * total
                   AS has_one_orthography
        FROM (SELECT language, count(*) AS total FROM rows GROUP BY ALL)
        JOIN valued USING (language) GROUP BY language, total
    )
    SELECT row_id, language, key, synset, form, value, has_one_orthography
    FROM valued JOIN orthographies USING (language) WHERE is_contained"""


class _Sense(NamedTuple):
    row_id: int
    variety: str
    key: str
    synset: str
    form: str
    value: str
    has_one_orthography: bool


def find_truncated_rows(database: duckdb.DuckDBPyConnection) -> list[int]:
    """Return the `rowid` of each sense in the table `rows` whose form is truncated."""
    database.execute(f"CREATE TEMP TABLE contained_forms AS {_CANDIDATES_QUERY}")
    # A cut is at a delimiter, an apostrophe or a diacritic.
    pattern = quote_literal(f"[(/,{_APOSTROPHES}]")
    query = f"""FROM contained_forms WHERE regexp_matches(value, {pattern})
        OR has_one_orthography AND strip_accents(value) <> value ORDER BY row_id"""
    senses = [_Sense(*row) for row in database.sql(query).fetchall()]
    truncated, final_cuts, affected_varieties = [], [], set()
    for sense in senses:
        remainder = get_remainder(sense.form, sense.value)
        # In another orthography a diacritic need not be in the form: French dés is [de].
        if not (sense.has_one_orthography or _APOSTROPHE_CUT.match(remainder)):
            continue
        if _INNER_CUT.match(remainder):
            truncated.append(sense.row_id)
            affected_varieties.add(sense.variety)
        elif match := _FINAL_CUT.match(remainder):
            final_cuts.append((sense, match[0]))
    # Elsewhere, a missing final mark is the editors' normalization.
    final_cuts = [cut for cut in final_cuts if cut[0].variety in affected_varieties]
    truncated += _select_merged_words(database, final_cuts)
    truncated += _find_delimited_cuts(database, senses)
    database.execute("DROP TABLE contained_forms")
    return truncated


def get_remainder(form: str, value: str) -> str:
    """Return what follows `form` inside a word of `value`, or "" if `value` has `form` whole."""
    stem, text = _LEADING_SYMBOLS.sub("", normalize("NFD", form)), normalize("NFD", value)
    remainders, start = [], text.find(stem) if stem else -1
    while start >= 0:
        remainder = text[start + len(stem) :]
        if not (remainder[:1].isalpha() and remainder[0] not in _APOSTROPHES) and not (
            _WORD_END.search(text, max(start - 2, 0), start)
        ):
            remainders.append(remainder)
        start = text.find(stem, start + 1)
    is_cut = all(_FINAL_CUT.match(rest) or _DELIMITED_CUT.match(rest) for rest in remainders)
    return remainders[0] if remainders and is_cut else ""


def _select_merged_words(
    database: duckdb.DuckDBPyConnection, final_cuts: list[tuple[_Sense, str]]
) -> Iterator[int]:
    """Yield the rows that lost only a final mark, if that made them equal to a different word."""
    if not final_cuts:
        return
    query = """SELECT language, key, count(*) FROM rows
        WHERE list_contains($varieties, language) GROUP BY ALL HAVING count(DISTINCT synset) > 1"""
    varieties = list({sense.variety for sense, _ in final_cuts})
    counts = database.execute(query, {"varieties": varieties}).fetchall()
    row_counts = {(variety, key): count for variety, key, count in counts}
    words = defaultdict(list)
    for sense, marks in final_cuts:
        words[sense.variety, sense.key, marks].append(sense.row_id)
    for (variety, key, _), row_ids in words.items():
        if len(row_ids) < row_counts.get((variety, key), 0):
            yield from row_ids


def _find_delimited_cuts(
    database: duckdb.DuckDBPyConnection, senses: Iterable[_Sense]
) -> Iterator[int]:
    """Yield the rows whose form is a fragment such as `ku` in `ku(fila)` or `ma` in `ma/jdy`."""
    cuts: defaultdict[tuple[str, str, str], list[tuple[_Sense, str]]] = defaultdict(list)
    for sense in senses:
        if sum(map(str.isalpha, sense.form)) > MAX_FRAGMENT_LETTERS:
            continue
        if match := _DELIMITED_CUT.match(get_remainder(sense.form, sense.value)):
            cuts[sense.variety, match[1], sense.key].append((sense, match[2]))
    query = (
        "SELECT language, synset, form FROM contained_forms WHERE language IN (FROM unnest($ids))"
    )
    varieties = list(
        {variety for (variety, *_), rows in cuts.items() if len(rows) >= MIN_CONTINUATIONS}
    )
    forms = database.execute(query, {"ids": varieties}).fetchall() if varieties else []
    parsed_forms = {(variety, synset, normalize("NFD", form)) for variety, synset, form in forms}
    inner_delimiters = set()
    for (variety, delimiter, _), rows in cuts.items():
        # A continuation that is a form itself may be a synonym, so it is no evidence.
        continuations = {
            sense.synset: rest
            for sense, rest in rows
            if (variety, sense.synset, rest.partition("/")[0]) not in parsed_forms
        }
        if len(set(continuations.values())) >= MIN_CONTINUATIONS:
            inner_delimiters.add((variety, delimiter))
    for (variety, delimiter, _), rows in cuts.items():
        if (variety, delimiter) in inner_delimiters:
            yield from (sense.row_id for sense, _ in rows)
