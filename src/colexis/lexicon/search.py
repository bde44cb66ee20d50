"""Search-as-you-type queries for concepts, words and languages."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from colexis.lexicon.lexicon import Lexicon
from colexis.lexicon.lookup import build_loose_condition

_COLUMNS_SQL = """id AS synset, label, coalesce(pos, '') AS pos,
    coalesce(nullif(gloss, label), '') AS gloss, varieties"""
_MAX_MEANINGS = 4


def search_concepts(lexicon: Lexicon, text: str, limit: int) -> pd.DataFrame:
    """Return up to `limit` concepts with ID `text`, or whose label or gloss starts with it.

    The concept that `text` names is first, then the other senses of that word, then completions.
    """
    concepts, lower = lexicon.concepts.frame, text.lower()
    glosses = concepts["gloss"].str.lower()
    return lexicon.sql(
        f"""SELECT {_COLUMNS_SQL} FROM synsets
        WHERE id = $text OR starts_with(lower(label), $lower) OR id IN (FROM completions)
        ORDER BY CASE WHEN list_contains($exact::TEXT[], id) THEN 0 WHEN varieties < 10 THEN 3
                      WHEN lower(label) = $lower THEN 1
                      WHEN starts_with(lower(label), $lower || ' (') THEN 2 ELSE 3 END,
                 varieties DESC, id
        LIMIT $limit""",
        {
            "text": text,
            "lower": lower,
            "exact": concepts.loc[glosses == lower, "synset"].tolist(),
            "limit": limit,
        },
        completions=concepts.loc[glosses.str.startswith(lower), ["synset"]].astype("string"),
    )


def describe_synsets(lexicon: Lexicon, synsets: Sequence[str]) -> list[dict[str, Any]]:
    """Return the label, part of speech and gloss of `synsets`, by descending variety count."""
    table = lexicon.get_derived(_read_synsets)
    rows = table.filter(pc.is_in(table["synset"], pa.array(synsets, pa.string()))).to_pylist()
    return sorted(rows, key=lambda row: (-row["varieties"], row["synset"]))


def _read_synsets(lexicon: Lexicon) -> pa.Table:
    return lexicon.query_arrow(f"SELECT {_COLUMNS_SQL} FROM synsets")


def search_words(lexicon: Lexicon, text: str, language: str | None, limit: int) -> pd.DataFrame:
    """Return up to `limit` words that start with `text`, one per language, with main meanings."""
    words = lexicon.suggest_words(text, language, 4 * limit)[["form", "language"]]
    words = words.merge(lexicon.varieties, left_on="language", right_on="id")
    words = words.drop_duplicates(["form", "counts_as"])[["form", "language", "name"]].head(limit)
    meanings = lexicon.sql(
        f"""SELECT form, language,
               list(label ORDER BY variety_count DESC, label)[:{_MAX_MEANINGS}] AS meanings
        FROM (SELECT form, language, label, max(varieties) AS variety_count
              FROM senses SEMI JOIN words USING (form, language) JOIN synsets ON id = synset
              WHERE {build_loose_condition(words["form"])} GROUP BY ALL)
        GROUP BY ALL""",
        words=words.astype("string"),
    )
    return words.merge(meanings)


def search_languages(lexicon: Lexicon, text: str, limit: int) -> pd.DataFrame:
    """Return the largest variety of each language whose name or code matches `text`, best first."""
    return lexicon.sql(
        """SELECT id AS language, name, counts_as, family, concepts FROM (
            SELECT *, list_contains([lower(id), iso, glottocode, lower(name)], $text) AS is_exact
            FROM varieties)
        WHERE is_exact OR contains(strip_accents(lower(name)), strip_accents($text))
        QUALIFY row_number() OVER (PARTITION BY counts_as
                                   ORDER BY lower(id) <> $text, concepts DESC, id) = 1
        ORDER BY NOT starts_with(lower(name), $text) AND NOT is_exact, concepts DESC, id
        LIMIT $limit""",
        {"text": text.lower(), "limit": limit},
    )


def find_example_pair(
    lexicon: Lexicon, preferred: Sequence[tuple[str, str]]
) -> tuple[str, str] | None:
    """Return the first colexified pair in `preferred`, else the most frequent pair, else None."""
    for pair in preferred:
        if len(lexicon.evidence(*pair)):
            return pair
    rows = lexicon.sql(
        "SELECT source, target FROM edges GROUP BY ALL ORDER BY count(*) DESC, 1, 2 LIMIT 1"
    )
    return (rows.iat[0, 0], rows.iat[0, 1]) if len(rows) else None
