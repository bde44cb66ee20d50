"""Partitions: groups of whole varieties whose senses and edges are stored in separate files.

Algorithm 1 never compares across varieties, so a build processes each partition independently, in
bounded memory, and rebuilds only those in which a variety has changed.
"""

import threading
from pathlib import Path
from typing import TypedDict

import duckdb

from colexis.errors import InputError
from colexis.lexicon.database import write_parquet
from colexis.lexicon.edges import full
from colexis.lexicon.letter_case import apply_case_keys
from colexis.lexicon.respellings import count_respellings
from colexis.lexicon.suspect_forms import set_aside_suspect_forms

#: Smaller partitions are merged into the next new one, so that many small ingests leave few files.
SMALL_PARTITION_ROWS = 50_000
#: Limits on the number of sense pairs. The largest wordnet has 550,000.
MAX_PAIRS_PER_VARIETY = 10_000_000
MAX_PAIRS = 200_000_000
#: Senses again, under their `value` where that is one word in another spelling than `form`.
#: MATERIALIZED stops DuckDB from pushing the last filter down, and normalizing each value twice.
_SPELLINGS_QUERY = r"""
    WITH spellings AS MATERIALIZED (
        SELECT * EXCLUDE (word) REPLACE (loose_form(word) AS loose), loose AS form_loose
        FROM (SELECT *, lower(replace_underscores(form)) AS word
              FROM (SELECT * REPLACE (normalize_form(value) AS form) FROM rows
                    WHERE value NOT NULL AND NOT regexp_matches(value, '[,;/~()\[\]{}\n]'))))
    SELECT * EXCLUDE (form_loose) FROM spellings WHERE loose <> form_loose
    ORDER BY language, loose"""
_LOOKUP_QUERIES = {
    "senses": "FROM rows ORDER BY language, loose",
    "attestations": """SELECT synset, language, key, form, dataset, value, homonym FROM rows
        ORDER BY synset""",
    "spellings": _SPELLINGS_QUERY,
}
#: The senses that wordlists can have, where a variety has several rows for the synset. A wordnet's
#: other synsets have lemmas in one orthography.
_SYNONYMS_QUERY = """FROM rows WHERE hash(language, synset) IN (
    SELECT hash(language, synset) FROM attested_synsets WHERE row_count > 1 AND (synset LIKE 'own:%'
        OR synset IN (SELECT synset FROM nodes WHERE concept LIKE 'concepticon:%')))"""
#: `words` is `senses` without respellings.
_VARIETY_COUNTS_QUERY = """
    SELECT language, concepts, senses, starred_share, senses - coalesce(respellings, 0) AS words
    FROM (SELECT language, count(*) AS concepts, avg(is_starred::INTEGER) AS starred_share
          FROM attested_synsets GROUP BY language)
    JOIN (SELECT language, count(DISTINCT hash(synset, key)) AS senses
          FROM rows GROUP BY language) USING (language)
    LEFT JOIN respellings USING (language)"""


class PartitionRecord(TypedDict):
    """A partition's entry in manifest.json. The keys are part of the project format."""

    #: For each variety, a hash of all inputs of its rows.
    signatures: dict[str, str]
    rows: int
    edges: int
    #: The number of senses dropped because their word exceeds `MAX_SYNSETS_PER_WORD`.
    oversized: int
    #: The number of senses set aside as suspect, by dataset name.
    set_aside: dict[str, int]


class EdgeLimitCounter:
    """A thread-safe count of a project's edges that raises `InputError` above `MAX_PAIRS`."""

    def __init__(self, edge_count: int) -> None:
        self._edge_count = edge_count
        self._lock = threading.Lock()

    def add_edges(self, edge_count: int) -> None:
        with self._lock:
            self._edge_count += edge_count
        if self._edge_count > MAX_PAIRS:
            raise InputError(
                f"The project would have more than {MAX_PAIRS:,} edges, which is the limit. "
                "Divide the languages among several projects."
            )


def build_partition(
    database: duckdb.DuckDBPyConnection,
    input_query: str | None,
    directory: Path,
    signatures: dict[str, str],
    edge_counter: EdgeLimitCounter,
) -> PartitionRecord:
    """Write the edges and counts of the senses that `input_query` selects to `directory`.

    `database` must be a dedicated cursor with access to the tables that `build_lexicon` creates.
    Pass it to `write_lookup_tables` to complete the partition.
    """
    directory.mkdir(parents=True)
    _load_senses(database, input_query)
    database.execute(f"CREATE TEMP TABLE polysemes AS {full.build_polysemes_query('rows')}")
    set_aside = set_aside_suspect_forms(database)
    if set_aside:
        _update_polysemes(database)
    dropped = _drop_oversized_words(database)
    _check_pair_limits(database, edge_counter)

    def write_table(name: str, query: str) -> int:
        return write_parquet(database, query, directory / f"{name}.parquet")

    edges_query = full.build_edges_query("polysemes")
    edge_count = write_table("edges", f"{edges_query} ORDER BY source, target, language")
    write_table("suspects", "FROM suspects ORDER BY dataset, language, form")
    database.execute(
        """CREATE TEMP TABLE attested_synsets AS
        SELECT language, synset, count(*) AS row_count,
               bool_and(starts_with(coalesce(value, form), '*')) AS is_starred
        FROM rows GROUP BY ALL"""
    )
    query = "SELECT synset, count(*) AS varieties FROM attested_synsets GROUP BY synset"
    write_table("synsets", query)
    database.register("respellings", count_respellings(database, _SYNONYMS_QUERY))
    write_table("varieties", _VARIETY_COUNTS_QUERY)
    database.execute("DROP TABLE polysemes; DROP TABLE attested_synsets")
    return {
        "signatures": signatures,
        "rows": len(database.table("rows")),
        "edges": edge_count,
        "oversized": dropped,
        "set_aside": set_aside,
    }


def write_lookup_tables(database: duckdb.DuckDBPyConnection, directory: Path) -> None:
    """Write the sorted copies of the senses to `directory`, and close the cursor `database`."""
    with database:
        for name, query in _LOOKUP_QUERIES.items():
            write_parquet(database, query, directory / f"{name}.parquet", is_lookup_table=True)


def _load_senses(database: duckdb.DuckDBPyConnection, input_query: str | None) -> None:
    """Load `input_query` into the table `rows`, resolving synsets and computing comparison keys."""
    database.execute(
        """CREATE TEMP TABLE rows (language TEXT, form TEXT, key TEXT, loose TEXT,
        synset TEXT, dataset TEXT, segments TEXT, loan BOOLEAN, source TEXT, frequency INTEGER,
        value TEXT, homonym INTEGER)"""
    )
    if input_query is None:
        return
    database.execute(
        f"""INSERT INTO rows
        SELECT language, form,
               coalesce(reduce_boundaries(sounds), if(keep_case, replace_underscores(form), word)),
               loose_form(word),
               coalesce(nodes.synset, glosses.reference, s.concept),
               s.dataset, segments, loan, source, frequency, nullif(value, form), homonym
        FROM (SELECT *, lower(replace_underscores(form)) AS word,
                     nfc_normalize(reduce_slashes(segments)) AS sounds
              FROM (SELECT * REPLACE (normalize_form(form) AS form)
                    FROM ({input_query}))) s
        LEFT JOIN glosses ON glosses.dataset = s.dataset AND glosses.concept = s.concept
        LEFT JOIN nodes ON nodes.concept = coalesce(glosses.reference, s.concept)"""
    )
    # Not a WHERE clause above: DuckDB would push it down and normalize every form twice.
    database.execute("DELETE FROM rows WHERE form IS NULL OR key = ''")
    apply_case_keys(database)
    # An unsegmented row takes the key of a segmented row with the same form, if there is one.
    database.execute(
        """UPDATE rows SET key = segmented.key
        FROM (SELECT language, form, min(key) AS key FROM rows WHERE segments <> ''
                AND language IN (SELECT language FROM rows WHERE coalesce(segments, '') = '')
              GROUP BY ALL) segmented
        WHERE coalesce(segments, '') = '' AND rows.language = segmented.language
          AND rows.form = segmented.form"""
    )


def _update_polysemes(database: duckdb.DuckDBPyConnection) -> None:
    """Recompute the rows of `polysemes` for the varieties that had suspect forms."""
    condition = "language IN (SELECT language FROM suspects)"
    database.execute(
        f"""DELETE FROM polysemes WHERE {condition};
        INSERT INTO polysemes {full.build_polysemes_query(f"(FROM rows WHERE {condition})")}"""
    )


def _drop_oversized_words(database: duckdb.DuckDBPyConnection) -> int:
    selection = f"polysemes WHERE k > {full.MAX_SYNSETS_PER_WORD}"
    [(sense_count,)] = database.sql(f"SELECT count(*) FROM {selection}").fetchall()
    if sense_count:
        database.execute(
            f"DELETE FROM rows WHERE (language, key) IN (SELECT (language, key) FROM {selection})"
        )
        database.execute(f"DELETE FROM {selection}")
    return int(sense_count)


def _check_pair_limits(database: duckdb.DuckDBPyConnection, edge_counter: EdgeLimitCounter) -> None:
    pair_counts = database.sql(
        "SELECT sum(k - 1) // 2, language, arg_max(form, k), max(k) FROM polysemes "
        "GROUP BY language ORDER BY 1 DESC"
    ).fetchall()
    if pair_counts and pair_counts[0][0] > MAX_PAIRS_PER_VARIETY:
        count, variety, form, sense_count = pair_counts[0]
        raise InputError(
            f"The words of {variety} would make {count:,} edges; the limit per variety is "
            f"{MAX_PAIRS_PER_VARIETY:,}. The form {form!r} has {sense_count:,} concepts. "
            "Remove such forms if they are placeholders."
        )
    edge_counter.add_edges(sum(row[0] for row in pair_counts))
