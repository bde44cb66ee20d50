"""Incremental build of a generation's lexicon from its stored datasets."""

import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from colexis import progress
from colexis.catalog import ConceptTable, LanguageTable
from colexis.lexicon import link_corrections, nodes, partition_inputs, partitions
from colexis.lexicon.database import build_parquet_scan, connect
from colexis.lexicon.dataset_storage import StoredDataset, compute_digest, read_merged_table
from colexis.lexicon.decisions import MatchDecisions
from colexis.lexicon.files import PARTITIONS_DIRECTORY, list_dataset_files
from colexis.lexicon.partitions import PartitionRecord
from colexis.workspace import Generation, link_tree, write_json

#: Increment when the same datasets would produce different partitions, to invalidate old ones.
DERIVATION_VERSION = 4
#: Some steps of a partition build are single-threaded, so two partitions are built concurrently.
_WORKER_COUNT = 2


class LexiconBuild(NamedTuple):
    """A lexicon that is complete except for the look-up tables that `futures` are writing."""

    changed_varieties: set[str]
    futures: list[Future[None]]

    def wait_for_lookup_tables(self) -> None:
        for future in self.futures:
            future.result()


@contextmanager
def build_lexicon(
    draft: Generation,
    sources: list[StoredDataset],
    decisions: MatchDecisions,
    previous: Generation | None,
) -> Iterator[LexiconBuild]:
    """Write the lexicon of `sources` to `draft`. It is complete when the block exits.

    The last look-up tables are written during the block, which can load the graph on the other
    core. Partitions of `previous` in which no variety has changed are reused.
    """
    concepts = load_concept_table(draft.path, decisions.synsets)
    signatures = _compute_signatures(sources, concepts, decisions)
    old_records: dict[str, PartitionRecord] = previous.manifest["segments"] if previous else {}
    old_items = {item for record in old_records.values() for item in record["signatures"].items()}
    changed = {variety for variety, _ in old_items ^ signatures.items()}

    records = {}
    for name, record in old_records.items():
        needs_merge = changed and record["rows"] < partitions.SMALL_PARTITION_ROWS
        if previous and changed.isdisjoint(record["signatures"]) and not needs_merge:
            relative_path = Path(PARTITIONS_DIRECTORY, name)
            link_tree(previous.path / relative_path, draft.path / relative_path)
            records[name] = record

    with (
        TemporaryDirectory(dir=draft.path) as scratch,
        connect(Path(scratch, "spill")) as database,
        ThreadPoolExecutor(1) as background,
    ):
        _create_mapping_tables(database, draft.path, concepts, decisions)
        _create_rule_tables(database, sources, concepts, decisions)
        staging_directory = Path(scratch, "staged")
        tasks = _add_partitions(
            database, draft.path, staging_directory, sources, signatures, records
        )
        synsets = background.submit(nodes.write_synsets, database.cursor(), draft.path, concepts)
        futures = [background.submit(task) for task in tasks]
        with progress.track_task("Describing languages and concepts"):
            languages = LanguageTable(read_merged_table(draft.path, "languoids"))
            nodes.write_varieties(database, draft.path, sources, languages, decisions)
            synsets.result()

        checksums = [(source.dataset.name, source.checksums) for source in sources]
        # The manifest keys and the inputs of the stamp are part of the project format.
        stamp = compute_digest(signatures, checksums, decisions.languages)
        manifest = {"stamp": stamp, "segments": records, "overrides": decisions.synsets}
        (draft.path / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
        build = LexiconBuild(changed, futures)
        yield build
        build.wait_for_lookup_tables()


def inherit_stamp(draft: Generation, previous: Generation) -> None:
    """Give `draft` the stamp of `previous`, so that its models and reports stay current."""
    draft.manifest["stamp"] = previous.stamp
    write_json(draft.path / "manifest.json", draft.manifest)


def load_concept_table(generation_path: Path, overrides: dict[int, str | None]) -> ConceptTable:
    """Return the concept table of the generation at `generation_path`, with `overrides` applied."""
    concepticon = read_merged_table(generation_path, "concepticon")
    relations = read_merged_table(generation_path, "concepticon_relations")
    if concepticon is None and relations is None and not overrides:
        return _load_bundled_concept_table()
    return ConceptTable(concepticon, relations, overrides)


@cache
def _load_bundled_concept_table() -> ConceptTable:
    return ConceptTable()


def _add_partitions(
    database: DuckDBPyConnection,
    generation_path: Path,
    staging_directory: Path,
    sources: list[StoredDataset],
    signatures: dict[str, str],
    records: dict[str, PartitionRecord],
) -> list[Callable[[], None]]:
    """Build partitions for the varieties that `records` lacks, and add them to `records`.

    Return the tasks that write the look-up tables of each worker's last partition.
    """
    row_counts: Counter[str] = Counter()
    for source in sources:
        row_counts.update(source.row_counts)
    for record in records.values():
        for variety in record["signatures"]:
            del row_counts[variety]
    if records and not row_counts:
        return []
    tasks: list[Callable[[], None]] = []
    groups = partition_inputs.group_varieties(row_counts)
    edge_counter = partitions.EdgeLimitCounter(sum(record["edges"] for record in records.values()))

    def build_group(index: int, input_query: str | None) -> PartitionRecord:
        group = {variety: signatures[variety] for variety in groups[index]}
        output_path = generation_path / PARTITIONS_DIRECTORY / compute_digest(group)
        cursor = database.cursor()
        record = partitions.build_partition(cursor, input_query, output_path, group, edge_counter)
        staged_directory = partition_inputs.get_staged_directory(staging_directory, index)
        shutil.rmtree(staged_directory, ignore_errors=True)
        task = partial(partitions.write_lookup_tables, cursor, output_path)
        if index < len(groups) - _WORKER_COUNT:
            task()
        else:
            tasks.append(task)
        return record

    with progress.track_task("Finding colexifications", len(groups)) as advance:
        queries = partition_inputs.prepare_input_queries(
            database, sources, groups, staging_directory
        )
        with ThreadPoolExecutor(_WORKER_COUNT) as pool:
            for record in pool.map(build_group, range(len(groups)), queries):
                records[compute_digest(record["signatures"])] = record
                advance(1)
    return tasks


def _compute_signatures(
    sources: Collection[StoredDataset], concepts: ConceptTable, decisions: MatchDecisions
) -> dict[str, str]:
    """Return, for each variety, a hash of all inputs of its senses and edges."""
    mapping_checksums = list(filter(None, (source.checksums.get("mapping") for source in sources)))
    # The parts of broad concepts determine the inferred edges.
    parts = concepts.parts.to_numpy().tolist()
    rules = compute_digest(DERIVATION_VERSION, concepts.get_node_ids(), parts, mapping_checksums)
    digests_by_variety = defaultdict(list)
    for source in sources:
        name, checksum = source.dataset.name, source.checksums.get("senses")
        matches = decisions.concepts.get(name), link_corrections.get_corrections(source)
        options = source.dataset.keep_case, _detects_case(source), source.dataset.kind
        restored_forms = sorted(decisions.restored_forms.get(name, []))
        digest = compute_digest(rules, name, checksum, options, matches, restored_forms)
        for variety in source.row_counts:
            digests_by_variety[variety].append(digest)
    return {variety: compute_digest(digests) for variety, digests in digests_by_variety.items()}


def _create_mapping_tables(
    database: DuckDBPyConnection,
    generation_path: Path,
    concepts: ConceptTable,
    decisions: MatchDecisions,
) -> None:
    """Create the tables `glosses` and `nodes`, which map a source's concepts to synsets."""
    glosses = [
        {"dataset": dataset, "concept": concept, "reference": reference}
        for dataset, matches in decisions.concepts.items()
        for concept, reference in matches.items()
    ]
    schema = pa.schema(dict.fromkeys(("dataset", "concept", "reference"), pa.string()))
    database.from_arrow(pa.Table.from_pylist(glosses, schema)).to_table("glosses")
    node_ids = concepts.get_node_ids()
    node_table = pa.table({"concept": list(node_ids), "synset": list(node_ids.values())})
    database.from_arrow(node_table).to_table("nodes")
    if mapping_files := list_dataset_files(generation_path, "mapping"):
        database.execute(
            f"""INSERT INTO nodes
            SELECT concept, min(synset) FROM {build_parquet_scan(mapping_files)}
            WHERE concept NOT IN (SELECT concept FROM nodes) GROUP BY concept"""
        )


def _create_rule_tables(
    database: DuckDBPyConnection,
    sources: Collection[StoredDataset],
    concepts: ConceptTable,
    decisions: MatchDecisions,
) -> None:
    """Create the tables that the rules for letter case and suspect forms read."""
    database.execute(
        """CREATE TABLE datasets (dataset TEXT, is_wordlist BOOLEAN, detects_case BOOLEAN);
        CREATE TABLE restored_forms (dataset TEXT, language TEXT, form TEXT)"""
    )
    dataset_rows = [
        (source.dataset.name, source.dataset.kind in ("wordlist", "swadesh"), _detects_case(source))
        for source in sources
    ]
    restored_rows = [
        (name, *form)
        for name, *_ in dataset_rows
        for form in decisions.restored_forms.get(name, [])
    ]
    for table, rows in ("datasets", dataset_rows), ("restored_forms", restored_rows):
        if rows:
            database.from_arrow(pa.table(list(zip(*rows, strict=True)), list("abc"))).insert_into(
                table
            )
    fields = concepts.frame[["synset", "semantic_field"]].drop_duplicates("synset")
    database.from_df(fields.rename(columns={"semantic_field": "field"})).to_table("semantic_fields")


def _detects_case(source: StoredDataset) -> bool:
    """Return whether case is decided per variety. It is always folded in wordnets."""
    dataset = source.dataset
    is_explicit = dataset.keep_case or dataset.options.get("keep_case") is False
    return not is_explicit and dataset.kind not in ("wordnet", "babelnet")
