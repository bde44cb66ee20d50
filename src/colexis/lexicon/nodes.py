"""Writers for a generation's variety and synset tables."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import duckdb

from colexis.catalog import ConceptTable, LanguageTable
from colexis.catalog.match_checks import describe_wordlists
from colexis.lexicon import labels
from colexis.lexicon.aggregates import SOURCE_IN_VARIETY_ID
from colexis.lexicon.database import build_parquet_scan, write_parquet
from colexis.lexicon.dataset_storage import StoredDataset, build_dataset_scan, read_table_files
from colexis.lexicon.decisions import MatchDecisions
from colexis.lexicon.files import PARTITIONS_DIRECTORY, list_dataset_files

#: A variety is reconstructed if more than this share of its concepts have only starred forms.
MIN_STARRED_SHARE = 0.5


def write_varieties(
    database: duckdb.DuckDBPyConnection,
    generation_path: Path,
    sources: Collection[StoredDataset],
    languages: LanguageTable,
    decisions: MatchDecisions,
) -> None:
    """Write one row per attested variety, merging the metadata of `sources` with `languages`."""
    datasets = defaultdict(list)
    wordlists: dict[str, str] = {}
    for source in sources:
        for variety in source.row_counts:
            datasets[variety].append(source.dataset.name)
            if source.dataset.kind in ("wordlist", "dictionary"):
                wordlists.setdefault(variety, source.dataset.name)
    files = list_dataset_files(generation_path, "varieties")
    metadata = read_table_files(files, "varieties").to_pandas()
    metadata = metadata.groupby("id").first().reindex(sorted(datasets)).reset_index()
    groups = metadata["id"].map(wordlists)
    described = describe_wordlists(languages, metadata, groups, decisions.languages)
    described["datasets"] = [datasets[variety] for variety in described["id"]]
    source_in_id = metadata["id"].astype("str").str.extract(SOURCE_IN_VARIETY_ID, expand=False)
    described["source"] = metadata["source"].astype("str").fillna(source_in_id)
    database.register("described", described)
    counts = build_parquet_scan(generation_path.glob(f"{PARTITIONS_DIRECTORY}/*/varieties.parquet"))
    query = f"""SELECT id::TEXT AS id, coalesce(name::TEXT, id::TEXT) AS name, iso::TEXT AS iso,
               glottocode::TEXT AS glottocode, counts_as::TEXT AS counts_as, family::TEXT AS family,
               macroarea::TEXT AS macroarea, latitude::DOUBLE AS latitude,
               longitude::DOUBLE AS longitude,
               reconstructed::BOOLEAN OR starred_share > {MIN_STARRED_SHARE} AS reconstructed,
               datasets::TEXT[] AS datasets, concepts, senses, words, source::TEXT AS source,
               flag::TEXT AS flag, misidentified::BOOLEAN AS misidentified
        FROM described JOIN {counts} ON id::TEXT = language
        ORDER BY id"""
    write_parquet(database, query, generation_path / "varieties.parquet")


def write_synsets(
    database: duckdb.DuckDBPyConnection, generation_path: Path, concepts: ConceptTable
) -> None:
    """Write one row per attested synset, uniquely labelled from Concepticon, WordNet or its source.

    The parts of an attested broad concept are included, because inferred edges refer to them.
    """
    database.register("parts", concepts.parts)
    database.register("concepticon", concepts.frame)
    files = list_dataset_files(generation_path, "concepts")
    counts = build_parquet_scan(generation_path.glob(f"{PARTITIONS_DIRECTORY}/*/synsets.parquet"))
    database.execute(
        f"""CREATE TABLE attested AS WITH counted AS (SELECT synset, varieties FROM {counts})
        SELECT synset AS id, sum(varieties)::BIGINT AS varieties
        FROM (FROM counted UNION ALL SELECT part, 0 FROM parts SEMI JOIN counted ON broad = synset)
        GROUP BY id"""
    )
    ids = database.sql("SELECT id FROM attested WHERE starts_with(id, 'wn:')").to_arrow_table()[0]
    database.register("wordnet", labels.build_wordnet_labels(concepts, ids))
    query = f"""WITH declared AS (
            SELECT id, min(label) AS label, min(pos) AS pos, min(gloss) AS gloss
            FROM {build_dataset_scan(files, "concepts")} GROUP BY id
        )
        SELECT attested.id,
               coalesce(concepticon.label, wordnet.label, declared.label,
                        regexp_replace(attested.id, '^own:', '')) AS label,
               coalesce(wordnet.pos, declared.pos,
                   nullif(regexp_extract(attested.id, '^(?:wn|bn):.*([nvar])$', 1), '')) AS pos,
               CASE WHEN wordnet.id IS NULL THEN coalesce(concepticon.definition, declared.gloss)
                    ELSE coalesce(declared.gloss, wordnet.lemmas) END AS gloss,
               concepticon.concepticon::BIGINT AS concepticon,
               concepticon.semantic_field::TEXT AS semantic_field,
               varieties,
               coalesce(concepticon.label, wordnet.label) NOT NULL AS is_bundled
        FROM attested
        LEFT JOIN wordnet ON wordnet.id = attested.id
        LEFT JOIN concepticon ON concepticon.synset = attested.id
        LEFT JOIN declared ON declared.id = attested.id"""
    database.execute(f"CREATE TABLE labelled AS {query}")
    labels.qualify_duplicate_labels(database, "labelled")
    columns = "id, label, pos, gloss, concepticon, semantic_field, varieties"
    query = f"SELECT {columns} FROM labelled ORDER BY id"
    write_parquet(database, query, generation_path / "synsets.parquet", is_lookup_table=True)
