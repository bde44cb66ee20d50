"""The assignment of a unique label to each node of a project."""

import duckdb
import pandas as pd
import pyarrow as pa

from colexis.catalog import ConceptTable, load_wordnet_synsets

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


def build_wordnet_labels(concepts: ConceptTable, ids: pa.ChunkedArray) -> pd.DataFrame:
    """Return the id, label, pos and lemmas of each WordNet synset in `ids`.

    A synset is labelled with its first lemma, followed by its qualifier unless it is that lemma's
    main sense and no Concepticon concept uses the word. Labels do not depend on the project.
    """
    synsets = load_wordnet_synsets(ids)
    reserved = pd.concat([concepts.frame["word"], concepts.frame["gloss"]]).str.lower()
    # `Series.isin` would convert each of `reserved` to an Arrow scalar.
    is_unreserved = pd.Index(reserved.unique()).get_indexer(synsets["lemma"].str.lower()) < 0
    is_plain = synsets["is_main_sense"] & is_unreserved
    qualifiers = synsets["qualifier"].fillna(synsets["pos"].map(PARTS_OF_SPEECH))
    labels = synsets["lemma"].where(is_plain, synsets["lemma"] + " (" + qualifiers + ")")
    return synsets[["id", "pos", "lemmas"]].assign(label=labels)


def qualify_duplicate_labels(database: duckdb.DuckDBPyConnection, table: str) -> None:
    """Make `label` unique, ignoring case, in `table`, which also has id, pos and is_bundled.

    A bundled label is kept. Another node is qualified by its kind or, if that is in use, its ID.
    """
    pos_cases = " ".join(f"WHEN pos = '{key}' THEN '{v}'" for key, v in PARTS_OF_SPEECH.items())
    kind = f"CASE WHEN starts_with(id, 'own:') THEN 'own' {pos_cases} ELSE id END"
    database.execute(f"ALTER TABLE {table} ADD COLUMN plain_label TEXT")
    database.execute(f"ALTER TABLE {table} ADD COLUMN attempt INTEGER DEFAULT 0")
    statement = f"""UPDATE {table} SET
            label = concat(if(attempt = 1, plain_label, label),
                           ' (', if(attempt = 0, {kind}, id), ')'),
            plain_label = coalesce(plain_label, label), attempt = attempt + 1
        WHERE id IN (
            -- Most labels are unique. Filtering by hash avoids sorting them.
            SELECT id FROM {table} WHERE hash(lower(label)) IN (
                SELECT hash(lower(label)) AS word FROM {table} GROUP BY word HAVING count(*) > 1)
            QUALIFY row_number() OVER (
                PARTITION BY lower(label) ORDER BY NOT is_bundled, attempt, id) > 1)"""
    # A qualified label can equal another node's label, so repeat until no row is updated.
    updated_count = 1
    while updated_count:
        [(updated_count,)] = database.execute(statement).fetchall()
