"""Corrections of the synsets to which published wordnets link their words.

They apply when the lexicon is built, so stored datasets stay as their sources published them.
"""

from functools import cache

from colexis.catalog import bundled_tables
from colexis.lexicon.database import quote_literal
from colexis.lexicon.dataset_storage import StoredDataset, build_dataset_scan


def get_corrections(source: StoredDataset) -> dict[str, str]:
    """Map each misaligned synset of `source` to the synset that its words mean."""
    # The title is from the file's header, and does not change when the user names the dataset.
    is_wordnet = source.dataset.kind == "wordnet"
    return _load_corrections().get(source.dataset.title, {}) if is_wordnet else {}


def build_senses_scan(source: StoredDataset) -> str:
    """Return an SQL table expression for the senses of `source`, with its links corrected.

    The corrections apply simultaneously, so two of them can swap the words of two synsets.
    """
    scan = build_dataset_scan([source.directory / "senses.parquet"], "senses")
    if not (corrections := get_corrections(source)):
        return scan
    values = ", ".join(f"({quote_literal(a)}, {quote_literal(b)})" for a, b in corrections.items())
    return f"""(SELECT stored.* REPLACE (coalesce(corrected, concept) AS concept) FROM {scan} stored
        LEFT JOIN (VALUES {values}) corrections(published, corrected) ON published = concept)"""


@cache
def _load_corrections() -> dict[str, dict[str, str]]:
    table = bundled_tables.read_bundled_tsv("link_corrections")
    return {
        str(title): dict(zip(rows["synset"], rows["corrected_synset"], strict=True))
        for title, rows in table.groupby("source")
    }
