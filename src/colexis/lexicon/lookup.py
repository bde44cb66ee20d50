"""Word look-up by exact and loosely normalized form."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import pandas as pd
import pyarrow as pa

from colexis.lexicon.database import build_in_condition, quote_literal
from colexis.lexicon.tables import Tables

_HAN_PATTERN = re.compile("[\u3400-\u9fff\U00020000-\U0002ffff]")
#: Up to this many forms are inlined in the query, which lets DuckDB skip most row groups.
_MAX_INLINE_FORMS = 20
# A macro repeats its argument's expression, so the inner query names each value once.
_NORMALIZE_SQL = """SELECT input_word, lower(cased) AS exact, cased, loose_form(folded) AS loose
    FROM (SELECT input_word, cased_form(input_word) AS cased, folded_form(variant) AS folded
          FROM {inputs})"""


def lookup_senses(tables: Tables, words: Sequence[str], varieties: Sequence[str]) -> pd.DataFrame:
    """Return the senses of the closest form to each of `words`, in the first matching variety."""
    # A single word is usually in the first variety, and each further one costs a row group.
    if len(words) == 1 < len(varieties) and len(
        rows := lookup_senses(tables, words, varieties[:1])
    ):
        return rows
    variant_pairs = _pair_with_variants(words)
    if 0 < len(variant_pairs) <= _MAX_INLINE_FORMS:
        values = ", ".join(f"({quote_literal(a)}, {quote_literal(b)})" for a, b in variant_pairs)
        input_sql, frames = f"(VALUES {values}) AS inputs(input_word, variant)", {}
        condition = build_loose_condition(variant for _, variant in variant_pairs)
    else:
        input_sql, frames, condition = "inputs", {"inputs": _to_input_table(variant_pairs)}, "true"
    ranking = ", ".join(map(quote_literal, varieties))
    return tables.sql(
        f"""SELECT DISTINCT input_word AS word, language, form, key, synset, dataset, frequency,
               if(folded = exact, 'exact', 'loose') AS match
        FROM (SELECT *, folded_form(form) AS folded FROM ({tables.build_words_query(varieties)})
              WHERE {condition})
        JOIN ({_NORMALIZE_SQL.format(inputs=input_sql)}) USING (loose)
        -- An unmarked word also matches its marked forms, from any dataset. The last sort key
        -- separates keys that differ only in case (`keep_case`).
        QUALIFY rank() OVER (PARTITION BY input_word ORDER BY list_position([{ranking}], language),
                             exact NOT IN (folded, strip_marks(folded)),
                             lower(key) = exact AND key <> cased) = 1
        ORDER BY word, synset, form, dataset""",
        **frames,
    )


def normalize_spellings(tables: Tables, words: Sequence[str]) -> pa.Table:
    """Return each of `words` (column `input_word`) with its `exact`, `cased` and `loose` forms."""
    inputs = _to_input_table(_pair_with_variants(words))
    return tables.query_arrow(_NORMALIZE_SQL.format(inputs="inputs"), inputs=inputs)


def _pair_with_variants(words: Sequence[str]) -> list[tuple[str, str]]:
    # Stored forms never contain NUL, and SQL text cannot.
    valid_words = [word for word in dict.fromkeys(words) if "\0" not in word]
    return [(word, variant) for word in valid_words for variant in _list_script_variants(word)]


def _to_input_table(variant_pairs: list[tuple[str, str]]) -> pa.Table:
    words = pa.array([word for word, _ in variant_pairs], pa.string())
    variants = pa.array([variant for _, variant in variant_pairs], pa.string())
    return pa.table({"input_word": words, "variant": variants})


def suggest_words(
    tables: Tables, prefix: str, varieties: Sequence[str] | None, limit: int
) -> pd.DataFrame:
    """Return up to `limit` words that start with `prefix`: full matches first, then by senses."""
    query = "SELECT loose_form(folded_form(unnest($variants))) AS prefix"
    prefixes = tables.query_arrow(query, {"variants": _list_script_variants(prefix)})[0].to_pylist()
    conditions = [f"starts_with(loose, {quote_literal(text)})" for text in prefixes]
    return tables.sql(
        f"""SELECT max(form) AS form, language, count(DISTINCT synset) AS senses
        FROM (SELECT form, language, synset, key, loose FROM (FROM senses UNION ALL FROM spellings)
              WHERE ({" OR ".join(conditions)})
                AND {build_in_condition("language", varieties) if varieties else "true"})
        GROUP BY language, key
        ORDER BY NOT {build_in_condition("min(loose)", prefixes)}, 3 DESC, 1, 2 LIMIT $limit""",
        {"limit": limit},
    )


def build_loose_condition(forms: Iterable[str]) -> str:
    """Return an SQL condition that matches `forms` loosely. Literals allow row group pruning."""
    values = ", ".join(f"loose_form(folded_form({quote_literal(form)}))" for form in forms)
    return f"loose IN ({values or 'NULL'})"


def _list_script_variants(word: str) -> list[str]:
    """Return `word`, plus its simplified and traditional variants if it has Han characters."""
    word = word.replace("\0", "")
    if not _HAN_PATTERN.search(word):
        return [word]
    variants = [converter.convert(word) for converter in _load_han_converters()]
    return list(dict.fromkeys([word, *variants]))


@cache
def _load_han_converters() -> list[Any]:
    from opencc import OpenCC

    return [OpenCC("t2s"), OpenCC("s2t")]
