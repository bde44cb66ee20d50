"""SQL queries that select the rows of each export from a lexicon."""

from collections.abc import Iterable


def build_pair_counts_query(min_families: int) -> str:
    """Return SQL for one row per pair that is colexified in at least `min_families` families.

    It counts the varieties in the table `members`, which is `LanguageSample.members`.
    """
    return f"""
        SELECT source, target, count(DISTINCT family_index) AS families,
               count(DISTINCT counts_as) AS languages, count(*) AS varieties,
               -- DECIMAL makes the sum independent of row order.
               sum(weight::DECIMAL(24, 12))::DOUBLE AS weight
        FROM edges JOIN members USING (language)
        GROUP BY ALL HAVING families >= {min_families:d}"""


def _add_labels(query: str, order: str) -> str:
    """Return SQL that adds source and target labels to `query` and sorts it by `order`."""
    return f"""
        SELECT r.*, a.label AS source_label, b.label AS target_label
        FROM ({query}) r JOIN synsets a ON a.id = source JOIN synsets b ON b.id = target
        ORDER BY {order}"""


def build_edges_query(min_families: int) -> str:
    """Return SQL for the labelled edges of the pairs with at least `min_families` families."""
    counts_query = build_pair_counts_query(min_families)
    family_filter = f"SEMI JOIN ({counts_query}) USING (source, target)" if min_families else ""
    query = f"SELECT source, target, language, forms, weight FROM edges {family_filter}"
    return _add_labels(query, "source, target, language")


def build_pairs_query(min_families: int) -> str:
    """Return SQL for the labelled pairs with at least `min_families` families, most first."""
    counts_query = build_pair_counts_query(min_families)
    return _add_labels(counts_query, "families DESC, languages DESC, source, target")


def build_relations_query(tables: Iterable[str]) -> str:
    """Return SQL for the union of the edge `tables`, each named after its relationship type."""
    selects = (f"SELECT *, '{name}' AS relation FROM {name}" for name in tables)
    return _add_labels(" UNION ALL ".join(selects), "relation, source, target, language")


#: Varieties are recounted, because the lexicon may be filtered.
NODES_QUERY = """
    SELECT id, label, pos, gloss, concepticon, semantic_field, n AS varieties
    FROM synsets JOIN (SELECT synset AS id, count(DISTINCT language) AS n
                       FROM attestations GROUP BY id) USING (id)
    ORDER BY id"""

WORDS_QUERY = """
    SELECT language, form, synset, label, concepticon, segments, loan, source, dataset
    FROM senses JOIN synsets ON id = synset ORDER BY ALL"""

LANGUAGES_QUERY = "SELECT * FROM varieties ORDER BY id"
