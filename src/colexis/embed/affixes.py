"""Partial colexification: pairs of words in which one contains the other."""

import numpy as np
import pandas as pd
from scipy import sparse

from colexis import progress
from colexis.lexicon import Lexicon

#: Minimum letters in the contained word and in the remainder. Shorter ones match by chance.
MIN_PART_LENGTH, MIN_REST_LENGTH = 4, 3
#: Matches words in scripts where a single character can be a morpheme.
_SYLLABIC_PATTERN = r"^[\p{Han}\p{Hangul}].*[\p{Han}\p{Hangul}]"
#: A string is a prefix if this many words consist of it and another word.
_MIN_PREFIX_WORDS = 3
#: Word pairs with more sense pairs than this are too ambiguous to count.
_MAX_SENSE_PAIRS = 40
#: Approximate batch size, which bounds memory use.
_SENSES_PER_BATCH = 1_000_000

# Join on a hash: with a language column in the condition, DuckDB may join on it alone first.
_AFFIX_PAIRS_SQL = f"""
    WITH words AS MATERIALIZED (
        SELECT language, loose, hash(language, loose) AS word_hash,
               list(DISTINCT position) AS positions
        FROM senses JOIN nodes ON id = synset
        WHERE language IN (SELECT id FROM batch) GROUP BY language, loose
    ), splits AS (
        SELECT language, loose, word_hash AS whole,
               unnest(if(regexp_matches(loose, '{_SYLLABIC_PATTERN}'), range(2, length(loose) + 1),
                   range({MIN_REST_LENGTH + 1}, length(loose) - {MIN_PART_LENGTH - 2})))
               AS suffix_start
        FROM words
    ), suffixes AS MATERIALIZED (
        -- The longest suffix that is a word.
        SELECT whole, part, language, loose, loose[:suffix_start - 1] AS rest
        FROM (SELECT whole, arg_min(part, suffix_start) AS part, min(suffix_start) AS suffix_start
              FROM (SELECT *, hash(language, loose[suffix_start:]) AS part FROM splits)
              WHERE part IN (SELECT word_hash FROM words) GROUP BY whole)
        JOIN words ON word_hash = whole
    ), parts AS MATERIALIZED (
        -- The rest must be a morpheme: a prefix, or a word with at most one linking letter.
        -- "hijacking" is not built on "king".
        SELECT whole, part FROM suffixes
        QUALIFY count(*) OVER (PARTITION BY hash(language, rest)) >= {_MIN_PREFIX_WORDS}
            OR rest[-1] IN (' ', '-') OR regexp_matches(loose, '{_SYLLABIC_PATTERN}')
            OR hash(language, rest) IN (SELECT word_hash FROM words)
            OR hash(language, rest[:-2]) IN (SELECT word_hash FROM words)
        UNION ALL
        -- The first word of a phrase.
        SELECT word_hash, hash(language, split_part(loose, ' ', 1))
        FROM words WHERE position(' ' IN loose) > {MIN_PART_LENGTH}
    ), pairs AS (
        SELECT unnest(a.positions) AS source, b.positions AS targets,
               len(a.positions) * len(b.positions) AS pair_count
        FROM parts JOIN words a ON a.word_hash = whole JOIN words b ON b.word_hash = part
        WHERE pair_count <= {_MAX_SENSE_PAIRS}
    )
    SELECT source, unnest(targets) AS target, pair_count FROM pairs"""


def build_affix_matrix(lexicon: Lexicon, synsets: pd.Index) -> sparse.csr_array:
    """Return the symmetric matrix of partial colexification evidence between `synsets`.

    Each word pair, such as *apple tree* and *tree*, divides a weight of 1 among its sense pairs.
    """
    nodes = pd.DataFrame({"id": synsets, "position": np.arange(len(synsets), dtype=np.int32)})
    varieties, shape = lexicon.varieties, (len(synsets), len(synsets))
    total = sparse.csr_array(shape, dtype=np.int64)
    # Sum in fixed point, so that the result does not depend on row order.
    fixed_point_scale = 1 << 20
    with progress.track_task("Finding partial colexifications", len(varieties)) as advance:
        batch_ids = varieties["senses"].cumsum() // _SENSES_PER_BATCH
        for _, batch in varieties[["id"]].groupby(batch_ids):
            rows = lexicon.query_arrow(_AFFIX_PAIRS_SQL, nodes=nodes, batch=batch)
            source, target, pair_counts = (column.to_numpy() for column in rows.columns)
            counts = np.where(source != target, fixed_point_scale // pair_counts, 0)
            total += sparse.csr_array((counts, (source, target)), shape)
            advance(len(batch))
    return ((total + total.T) / fixed_point_scale).astype(np.float32)


def find_affix_evidence(lexicon: Lexicon, pairs: pd.DataFrame) -> pd.DataFrame:
    """Return source, target, language and forms for each variety in which a word for one synset of
    a row in `pairs` contains a word for the other."""
    return lexicon.sql(
        f"""WITH words AS MATERIALIZED (
            SELECT DISTINCT synset, language, form, loose_form(folded_form(form)) AS loose
            FROM attestations
            WHERE synset IN (SELECT source FROM pairs UNION SELECT target FROM pairs)
        ), candidates AS (
            SELECT source, target, a.language, a.form || ' ~ ' || b.form AS forms,
                   if(length(a.loose) > length(b.loose), a.loose, b.loose) AS whole,
                   if(length(a.loose) > length(b.loose), b.loose, a.loose) AS part
            FROM pairs JOIN words a ON a.synset = source
            JOIN words b ON b.synset = target AND b.language = a.language AND b.loose <> a.loose
        )
        SELECT source, target, language, min(forms) AS forms FROM candidates
        WHERE (length(part) >= {MIN_PART_LENGTH} AND split_part(whole, ' ', 1) = part)
           OR (ends_with(whole, part) AND (regexp_matches(whole, '{_SYLLABIC_PATTERN}')
               OR length(part) BETWEEN {MIN_PART_LENGTH} AND length(whole) - {MIN_REST_LENGTH}))
        GROUP BY ALL""",
        pairs=pairs,
    )
