"""Summary statistics and data quality warnings for a lexicon."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from colexis.lexicon.dataset_storage import load_stored_datasets
from colexis.lexicon.edges.full import MAX_SYNSETS_PER_WORD
from colexis.lexicon.lexicon import Lexicon

#: The section, name, count and remark of one row of `colexis info`.
type SummaryRow = tuple[str, str, int | None, str]


def summarize_lexicon(lexicon: Lexicon) -> Iterator[SummaryRow]:
    """Yield the sizes, datasets, dropped row counts and warnings of `lexicon`."""
    yield from _summarize_sizes(lexicon)
    for row in lexicon.datasets.itertuples():
        varieties = f"{row.varieties:,} varieties" if row.varieties > 1 else ""
        yield "dataset", row.name, row.senses, "; ".join(filter(None, [varieties, row.licence]))
    for reason, row_count in count_dropped_rows(lexicon).most_common():
        yield "dropped", reason, row_count, ""
    yield from list_warnings(lexicon)


def count_dropped_rows(lexicon: Lexicon, datasets: list[str] | None = None) -> Counter[str]:
    """Count the rows dropped from `datasets` (default: all), by reason."""
    counts: Counter[str] = Counter()
    for name, source in load_stored_datasets(lexicon.generation.path).items():
        if datasets is None or name in datasets:
            counts.update(source.dataset.dropped)
    partitions = lexicon.generation.manifest["segments"].values()
    counts["truncated or implausible form, listed in `colexis review`"] = sum(
        sense_count
        for partition in partitions
        for name, sense_count in partition.get("set_aside", {}).items()
        if datasets is None or name in datasets
    )
    oversized = sum(partition["oversized"] for partition in partitions)
    counts[f"senses of words with more than {MAX_SYNSETS_PER_WORD:,} synsets"] = oversized
    return +counts


def list_warnings(lexicon: Lexicon, datasets: list[str] | None = None) -> Iterator[SummaryRow]:
    """Yield warnings about the matches and letter case of `datasets`, and about BabelNet."""
    for row in lexicon.varieties.dropna(subset="flag").itertuples():
        if datasets is None or set(row.datasets) & set(datasets):
            if row.misidentified:
                remedy = "It is left out of the statistics until review.csv gives its Glottocode."
            elif pd.isna(row.glottocode):
                remedy = "It is left unmatched. Give its Glottocode in review.csv."
            else:
                remedy = f"If its Glottocode, {row.glottocode}, is wrong, correct it in review.csv."
            yield "check", row.id, None, f"{row.flag}. {remedy}"
    yield from _list_case_notes(lexicon, datasets)
    query = "SELECT count(*) FROM synsets WHERE starts_with(id, 'bn:')"
    if unmapped_count := lexicon.sql(query).iat[0, 0]:
        remark = "stand apart from the rest; ingest a BabelNet–WordNet mapping to join them"
        yield "check", "BabelNet synsets", int(unmapped_count), remark


def _list_case_notes(lexicon: Lexicon, datasets: list[str] | None) -> Iterator[SummaryRow]:
    """Yield, for each wordlist, the number of edges that exist only because case is folded."""
    names = lexicon.datasets.loc[lexicon.datasets["kind"] == "wordlist", "name"]
    rows = lexicon.sql(
        """WITH words AS (
            SELECT dataset, language, key, synset, cased_form(form) AS form FROM senses
            WHERE list_contains($names::TEXT[], dataset) AND coalesce(segments, '') = ''
        ), pairs AS (
            SELECT a.dataset, min(a.form || ' = ' || b.form) AS example
            FROM words a JOIN words b USING (language, key) WHERE a.synset < b.synset
            GROUP BY a.dataset, language, a.synset, b.synset
            HAVING bool_and(a.form <> b.form AND lower(a.form) = lower(b.form))
        )
        SELECT dataset, count(*), min(example) FROM pairs GROUP BY dataset ORDER BY dataset""",
        {"names": [name for name in names if datasets is None or name in datasets]},
    )
    for dataset, pair_count, example in rows.itertuples(index=False):
        remark = (
            f"pairs that depend on ignoring letter case, as in {example}: {pair_count:,}. "
            "To separate them, ingest it with `keep_case=True`."
        )
        yield "check", dataset, pair_count, remark


def _summarize_sizes(lexicon: Lexicon) -> Iterator[SummaryRow]:
    varieties = lexicon.varieties
    partitions = pd.DataFrame(list(lexicon.generation.manifest["segments"].values()))
    located_count = int((varieties["family"].notna() & varieties["latitude"].notna()).sum())
    pairs, connected, synsets = lexicon.sql(
        """WITH pairs AS (SELECT DISTINCT source, target FROM edges)
        SELECT (SELECT count(*) FROM pairs),
               (SELECT count(*) FROM (SELECT source FROM pairs UNION SELECT target FROM pairs)),
               (SELECT count(*) FROM synsets)"""
    ).iloc[0]
    share = f"{located_count / max(len(varieties), 1):.1%} of the varieties"
    yield "size", "varieties", len(varieties), ""
    yield "size", "varieties with a family and a place", located_count, share
    is_analysed = ~(varieties["reconstructed"] | varieties["misidentified"])
    language_count = varieties["counts_as"].nunique()
    omitted_count = language_count - varieties["counts_as"][is_analysed].nunique()
    omitted = f"; analyses omit {omitted_count:,} reconstructed or misidentified"
    remark = "Glottolog's, where it has them" + (omitted if omitted_count else "")
    yield "size", "languages", language_count, remark
    unclassified = "; analyses add up to one per dataset for unclassified languages"
    remark = "an isolate is its own" + (unclassified if varieties["family"].hasnans else "")
    yield "size", "families", varieties["family"].nunique(), remark
    yield "size", "senses", int(partitions["rows"].sum()), ""
    yield "size", "synsets", int(synsets), ""
    yield "size", "connected synsets", int(connected), ""
    yield "size", "pairs", int(pairs), "colexified in at least one variety"
    yield "size", "edges", int(partitions["edges"].sum()), "one for each pair and variety"
