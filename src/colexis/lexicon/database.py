"""DuckDB connections, and the SQL macros that normalize forms for comparison."""

import glob
from collections.abc import Iterable
from pathlib import Path

import duckdb

#: The memory limit of a build. DuckDB spills to disk beyond it.
BUILD_MEMORY_LIMIT = "2GB"
#: Look-ups read whole row groups, so small groups reduce their latency. With version 2's string
#: encoding, zstd is as fast as LZ4. Ladybug reads the edge files, so they keep version 1.
_LOOKUP_TABLE_OPTIONS = (
    "ROW_GROUP_SIZE 16384, PARQUET_VERSION v2, COMPRESSION zstd, COMPRESSION_LEVEL 1"
)

_MACROS = r"""
-- NFC, not ASCII folding: a tone mark alone can distinguish two words.
CREATE MACRO normalize_form(form) AS trim(nfc_normalize(form));
CREATE MACRO replace_underscores(form) AS trim(replace(form, '_', ' '));
CREATE MACRO cased_form(form) AS replace_underscores(normalize_form(form));
CREATE MACRO folded_form(form) AS lower(cased_form(form));

-- As in CLICS4: reduce each a/b to b, and each inner run of boundary markers to one +.
-- Each step is skipped where it would change nothing: a match is much faster than a replacement.
CREATE MACRO reduce_slashes(segments) AS
    if(contains(segments, '/'), regexp_replace(segments, '[^ /]*/', '', 'g'), segments);
CREATE MACRO reduce_boundaries(segments) AS CASE
    WHEN NOT regexp_matches(segments, '_|  |\+ \+|^[ +]|[ +]$|^$') THEN segments
    ELSE nullif(regexp_replace(regexp_replace(' ' || segments || ' ', '( +[+_])+ +', ' + ', 'g'),
                        '^ +(\+ *)?| +(\+ +)?$', '', 'g'), '') END;

-- For look-ups only. Removes optional characters: Arabic and Hebrew vowel marks, Cyrillic stress
-- marks and invisible characters.
CREATE MACRO strip_marks(word) AS trim(regexp_replace(word,
    '(\p{Cyrillic})\x{301}|[\x{64b}-\x{65f}\x{670}\x{640}\x{591}-\x{5bd}\x{5bf}\x{5c1}\x{5c2}'
    || '\x{5c4}\x{5c5}\x{5c7}\x{ad}\x{200b}-\x{200f}\x{202a}-\x{202e}\x{2060}\x{feff}]',
    '\1', 'g'));
-- Also maps ё to е, and the variants of alef to plain alef.
CREATE MACRO loose_form(word) AS CASE
    -- Fast path: most words have none of these characters, and the check is five times faster.
    WHEN NOT regexp_matches(word, '[\x{ad}\x{301}\x{591}-\x{5c7}\x{622}-\x{625}\x{640}'
        || '\x{64b}-\x{671}\x{200b}-\x{2060}\x{feff}ёς]') THEN word
    ELSE translate(strip_marks(word), 'ёςأإآٱ’', 'еσاااا' || chr(39)) END;
"""


def connect(spill_directory: Path | None = None) -> duckdb.DuckDBPyConnection:
    """Open an in-memory database with the macros. Only builds pass `spill_directory`."""
    config: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "temp_directory": str(spill_directory or ""),
    }
    if spill_directory:
        config["memory_limit"] = BUILD_MEMORY_LIMIT
    database = duckdb.connect(config=config)
    database.execute("SET enable_progress_bar = false; SET GLOBAL parquet_metadata_cache = true")
    database.execute(_MACROS)
    return database


def quote_literal(text: str | Path) -> str:
    """Return `text` as an SQL string literal, for statements that cannot bind a parameter."""
    return "'" + str(text).replace("'", "''") + "'"


def build_in_condition(column: str, values: Iterable[str]) -> str:
    """Return an SQL condition that is true where `column` is one of `values`."""
    literals = ", ".join(map(quote_literal, values))
    return f"{column} IN ({literals})" if literals else "false"


def build_parquet_scan(paths: Iterable[Path]) -> str:
    """Return an SQL table expression that reads `paths`, with glob characters escaped."""
    literals = ", ".join(quote_literal(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{literals}], hive_partitioning = false)"


def write_parquet(
    database: duckdb.DuckDBPyConnection, query: str, path: Path, is_lookup_table: bool = False
) -> int:
    """Write the result of `query` to the Parquet file `path` and return the row count."""
    options = _LOOKUP_TABLE_OPTIONS if is_lookup_table else "COMPRESSION lz4"
    statement = f"COPY ({query}) TO {quote_literal(path)} (FORMAT parquet, {options})"
    return int(database.execute(statement).fetchall()[0][0])
