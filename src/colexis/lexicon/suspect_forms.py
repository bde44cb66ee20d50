"""Forms that are set aside until the user restores them: truncated ones, and placeholders."""

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from colexis.lexicon.files import list_partition_files
from colexis.lexicon.truncation import find_truncated_rows
from colexis.workspace import Generation

#: A word is implausible if it has `MIN_RATIO` times as many concepts as its variety's baseline,
#: and they belong to at least `MIN_SEMANTIC_FIELDS` of Concepticon's semantic fields.
MIN_RATIO, MIN_SEMANTIC_FIELDS = 4, 4
#: The baseline is the 99th percentile of concepts per word, and at least `MIN_BASELINE`. In a short
#: list it is the word at `MIN_BASELINE_RANK`, so that a few placeholders cannot hide each other.
MIN_BASELINE, MIN_BASELINE_RANK = 2, 4
#: Concepts outside Concepticon may all be related, as kin types are. This many count as one field.
UNLINKED_CONCEPTS_PER_FIELD = 5
#: Wordnets and dictionaries divide senses finely, so that "break" has 75. Their words must also
#: have this share of the concepts of a variety that has at least `MIN_INVENTORY_WORDS` words.
MIN_INVENTORY_SHARE, MIN_INVENTORY_CONCEPTS, MIN_INVENTORY_WORDS = 0.1, 100, 50

_MAX_EXAMPLES = 3
_IS_RESTORED = "(dataset, language, form) IN (SELECT (dataset, language, form) FROM restored_forms)"
#: Few varieties have a word with enough senses to be implausible, so only their rows are read.
_IMPLAUSIBLE_ROWS_QUERY = f"""
    WITH candidates AS MATERIALIZED (
        SELECT rowid AS row_id, language, key, synset, dataset FROM rows WHERE language IN (
            SELECT language FROM polysemes GROUP BY language
            HAVING max(k) >= greatest(
                    {MIN_INVENTORY_CONCEPTS}, {MIN_INVENTORY_SHARE} * count(DISTINCT hash(synset)))
                OR max(k) >= {MIN_RATIO * MIN_BASELINE} AND language IN (
                    SELECT language FROM rows JOIN datasets USING (dataset) WHERE is_wordlist))
    ), words AS (
        SELECT language, hash(key) AS word, count(DISTINCT synset) AS concept_count
        FROM candidates WHERE row_id NOT IN (SELECT row_id FROM suspect_rows) GROUP BY ALL
    ), baselines AS (
        SELECT language, count(*) AS word_count, greatest({MIN_BASELINE}, least(
            quantile_disc(concept_count, 0.99),
            coalesce(max(concept_count, {MIN_BASELINE_RANK})[{MIN_BASELINE_RANK}], 0))) AS baseline
        FROM words GROUP BY language
    ), outliers AS (
        FROM words JOIN baselines USING (language) WHERE concept_count >= {MIN_RATIO} * baseline
    ), variety_sizes AS (
        SELECT language, count(DISTINCT synset) AS variety_size FROM candidates GROUP BY language
    )
    SELECT unnest(list(row_id)), format(
        '{{}} concepts, where other words have up to {{}}', concept_count, baseline)
    FROM candidates c JOIN outliers ON outliers.language = c.language AND word = hash(key)
    JOIN variety_sizes ON variety_sizes.language = c.language
    JOIN datasets USING (dataset) LEFT JOIN semantic_fields USING (synset)
    WHERE row_id NOT IN (SELECT row_id FROM suspect_rows)
    GROUP BY c.language, key, concept_count, baseline, word_count, variety_size
    HAVING count(DISTINCT field) + count(DISTINCT synset) FILTER (field IS NULL)
               / {UNLINKED_CONCEPTS_PER_FIELD} >= {MIN_SEMANTIC_FIELDS}
       AND (bool_and(is_wordlist) OR word_count >= {MIN_INVENTORY_WORDS} AND concept_count
                >= greatest({MIN_INVENTORY_CONCEPTS}, {MIN_INVENTORY_SHARE} * variety_size))"""


def set_aside_suspect_forms(database: duckdb.DuckDBPyConnection) -> dict[str, int]:
    """Delete the suspect senses from `rows`, and describe their forms in the table `suspects`.

    Returns the number of deleted senses by dataset. `database` must have the tables `polysemes`,
    `datasets`, `semantic_fields` and `restored_forms`.
    """
    row_ids = pa.array(find_truncated_rows(database), pa.int64())
    database.register("truncated_rows", pa.table({"row_id": row_ids}))
    database.execute(
        f"""CREATE TEMP TABLE suspect_rows AS
        SELECT row_id, NULL::TEXT AS reason FROM truncated_rows;
        INSERT INTO suspect_rows {_IMPLAUSIBLE_ROWS_QUERY};
        CREATE TEMP TABLE suspects AS
        SELECT dataset, language, form, count(*) AS sense_count, {_IS_RESTORED} AS is_restored,
               coalesce(max(reason), 'truncated from '
                   || array_to_string(list_sort(list(DISTINCT value))[:{_MAX_EXAMPLES}], ' | ')
               ) AS reason
        FROM rows JOIN suspect_rows ON rows.rowid = row_id GROUP BY dataset, language, form;
        DELETE FROM rows WHERE rowid IN (SELECT row_id FROM suspect_rows) AND NOT {_IS_RESTORED}"""
    )
    query = "SELECT dataset, sum(sense_count) FROM suspects WHERE NOT is_restored GROUP BY dataset"
    return dict(sorted(database.sql(query).fetchall()))


def read_suspect_forms(generation: Generation) -> pd.DataFrame:
    """Return dataset, language, form, sense_count, is_restored and reason for each suspect form."""
    files = list_partition_files(generation, "suspects")
    return pa.concat_tables(pq.ParquetFile(path).read() for path in files).to_pandas()
