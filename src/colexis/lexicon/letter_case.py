"""Comparison keys for varieties whose transcription uses capitals as separate symbols."""

import re
from collections.abc import Collection
from itertools import groupby
from operator import itemgetter

import duckdb
import pyarrow as pa

#: A variety uses case if at least this number and this share of its forms show it.
MIN_EVIDENCE_FORMS, MIN_EVIDENCE_SHARE = 2, 0.005

_ASJP_CAPITALS = frozenset("CEGLNSTXZ")
_ASJP_FORM = re.compile(r'[a-zCEGLNSTXZ34578!~"$* -]+')
#: ASJP's digits and modifiers. A letter must follow, because a final digit may be a tone.
_ASJP_MARK_PATTERN = '[34578~"$][a-z]'
_ASJP_MARK = re.compile(_ASJP_MARK_PATTERN)
#: Above this number and share of other initial capitals, a variety capitalizes ordinary words.
_MAX_NON_ASJP_INITIALS, _MAX_NON_ASJP_INITIAL_SHARE = 2, 1 / 3
_WORD = re.compile(r"[^\s-]+")


def apply_case_keys(database: duckdb.DuckDBPyConnection) -> None:
    """Restore the significant capitals in `rows.key`, for unsegmented forms."""
    candidates = database.sql(
        f"""SELECT language, form_count, word FROM (
            SELECT language, word, count(*) OVER (PARTITION BY language) AS form_count
            FROM (SELECT DISTINCT language, replace_underscores(form) AS word FROM rows
                  WHERE dataset IN (SELECT dataset FROM datasets WHERE detects_case)
                    AND coalesce(segments, '') = ''))
        WHERE word <> lower(word) OR regexp_matches(word, '{_ASJP_MARK_PATTERN}')
        ORDER BY language"""
    ).fetchall()
    keys = []
    for (variety, form_count), group in groupby(candidates, itemgetter(0, 1)):
        forms = [form for _, _, form in group]
        capitals = find_significant_capitals(forms, form_count)
        keys += [
            {"language": variety, "word": form, "key": key}
            for form in forms
            if (key := build_case_key(form, capitals)) != form.lower()
        ]
    if keys:
        database.register("case_keys", pa.Table.from_pylist(keys))
        database.execute(
            """UPDATE rows SET key = case_keys.key FROM case_keys
            WHERE rows.language = case_keys.language AND replace_underscores(form) = word
              AND dataset IN (SELECT dataset FROM datasets WHERE detects_case)
              AND coalesce(segments, '') = ''"""
        )


def find_significant_capitals(forms: Collection[str], form_count: int) -> frozenset[str]:
    """Return the capitals that are separate symbols at the start of a word too.

    `forms` are those of a variety's `form_count` forms that have a capital or an ASJP mark.
    """
    initials = [form[0] for form in forms if form[0].isupper()]
    if 2 * len(initials) > form_count:
        return frozenset()
    # A capitalized word is no evidence: it may be a name, such as McDonald.
    inner_capitals = {
        form: capitals
        for form in forms
        if (
            capitals := {
                letter
                for word in _WORD.findall(form)
                if not word[0].isupper()
                for letter in filter(str.isupper, word)
            }
        )
    }
    asjp_forms = {
        form
        for form in filter(_ASJP_FORM.fullmatch, forms)
        if form in inner_capitals or _ASJP_MARK.search(form)
    }
    min_count = max(MIN_EVIDENCE_FORMS, MIN_EVIDENCE_SHARE * form_count)
    if len(asjp_forms | inner_capitals.keys()) < min_count:
        return frozenset()
    significant = frozenset[str]().union(*inner_capitals.values())
    non_asjp_count = sum(letter not in _ASJP_CAPITALS for letter in initials)
    max_count = max(_MAX_NON_ASJP_INITIALS, _MAX_NON_ASJP_INITIAL_SHARE * len(initials))
    if len(asjp_forms) >= min_count and non_asjp_count <= max_count:
        return significant | _ASJP_CAPITALS
    return significant


def build_case_key(form: str, significant_capitals: frozenset[str]) -> str:
    """Return `form` in lower case, except for its inner capitals and `significant_capitals`.

    >>> [build_case_key(form, frozenset("S")) for form in ("Saq", "Pelu", "taN", "SOL")]
    ['Saq', 'pelu', 'taN', 'sol']
    """

    def fold_word(match: re.Match[str]) -> str:
        word = match[0]
        if word.isupper():
            is_transcription = all(c in significant_capitals for c in word if c.isupper())
            return word if is_transcription else word.lower()
        # The first letter may follow punctuation, as in *Lei or (Dios).
        start = next((index for index, character in enumerate(word) if character.isalpha()), 0)
        if word[start] in significant_capitals:
            return word
        return word[: start + 1].lower() + word[start + 1 :]

    return _WORD.sub(fold_word, form)
