"""Algorithm 1 of the Syn2Vec paper: every two synsets of one word are colexified."""

#: Words with more synsets are dropped as noise, as in the paper.
MAX_SYNSETS_PER_WORD = 1000


def build_polysemes_query(senses_table: str) -> str:
    """Return SQL for the senses of polysemous words in `senses_table`. `k` is the sense count."""
    return f"""
        SELECT language, key, synset, max(form) AS form,
               count(*) OVER (PARTITION BY language, key) AS k,
               -- DECIMAL makes sums independent of row order.
               (1 / nullif(k - 1, 0))::DECIMAL(18, 15) AS share
        FROM {senses_table}
        -- Most words have one sense. Filtering by hash avoids grouping their strings.
        WHERE hash(language, key) IN (
            SELECT hash(language, key) AS word FROM {senses_table}
            GROUP BY word HAVING count(*) > 1)
        GROUP BY language, key, synset
        QUALIFY k > 1"""


def build_edges_query(polysemes_table: str) -> str:
    """Return SQL for one edge per synset pair and variety in `polysemes_table`."""
    return f"""
        SELECT a.synset AS source, b.synset AS target, language,
               list_sort(list(greatest(a.form, b.form))) AS forms,
               sum(a.share)::DOUBLE AS weight
        FROM {polysemes_table} a JOIN {polysemes_table} b USING (language, key)
        WHERE a.synset < b.synset
        GROUP BY ALL"""
