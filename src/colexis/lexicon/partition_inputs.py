"""The grouping of varieties into partitions, and the queries that select each one's senses."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path

import duckdb
import pyarrow as pa

from colexis.lexicon import link_corrections
from colexis.lexicon.database import build_parquet_scan, quote_literal
from colexis.lexicon.dataset_storage import StoredDataset

#: A larger variety gets a partition of its own.
MAX_PARTITION_ROWS = 1_000_000
#: Copying a row to a staging file costs about as much as scanning it this many times.
MAX_SCANS_PER_ROW = 6


def group_varieties(row_counts: Mapping[str, int]) -> list[list[str]]:
    """Group the varieties of `row_counts` into partitions. Always returns at least one group.

    The groups have similar sizes, so that the workers that build them finish together.
    """
    groups: list[list[str]] = [[]]
    group_size, total = 0, sum(row_counts.values())
    target_size = total / max(math.ceil(total / MAX_PARTITION_ROWS), 1)
    for variety in sorted(row_counts):
        is_full = group_size >= target_size or group_size + row_counts[variety] > MAX_PARTITION_ROWS
        if groups[-1] and is_full:
            groups.append([])
            group_size = 0
        groups[-1].append(variety)
        group_size += row_counts[variety]
    return groups


def prepare_input_queries(
    database: duckdb.DuckDBPyConnection,
    sources: Collection[StoredDataset],
    groups: list[list[str]],
    staging_directory: Path,
) -> list[str | None]:
    """Return a query for the senses of each of `groups`, or None if it has no variety.

    If the groups would scan `sources` many times over, the senses are first copied to one
    subdirectory of `staging_directory` per group, in one pass.
    """
    if not any(groups):
        return [None]
    assignments = [(variety, index) for index, group in enumerate(groups) for variety in group]
    varieties, indices = zip(*assignments, strict=True)
    table = pa.table({"language": varieties, "partition_index": indices})
    database.from_arrow(table).to_table("assignments")
    all_sources = _select_sources(sources, varieties)
    group_sources = [_select_sources(all_sources, group) for group in groups]
    if sum(map(_count_rows, group_sources)) <= MAX_SCANS_PER_ROW * _count_rows(all_sources):
        return [
            f"{_build_union_query(selected)} WHERE partition_index = {index}"
            for index, selected in enumerate(group_sources)
        ]
    database.execute(
        f"""COPY ({_build_union_query(all_sources)}) TO {quote_literal(staging_directory)}
        (FORMAT parquet, COMPRESSION uncompressed, PARTITION_BY (partition_index))"""
    )
    directories = (get_staged_directory(staging_directory, index) for index in range(len(groups)))
    return [f"FROM {build_parquet_scan(sorted(path.glob('*.parquet')))}" for path in directories]


def get_staged_directory(staging_directory: Path, index: int) -> Path:
    return staging_directory / f"partition_index={index}"


def _select_sources(
    sources: Collection[StoredDataset], varieties: Collection[str]
) -> list[StoredDataset]:
    variety_set = set(varieties)
    return [source for source in sources if not variety_set.isdisjoint(source.row_counts)]


def _count_rows(sources: Collection[StoredDataset]) -> int:
    return sum(sum(source.row_counts.values()) for source in sources)


def _build_union_query(sources: Collection[StoredDataset]) -> str:
    selects = (
        f"SELECT *, {quote_literal(source.dataset.name)} AS dataset, {source.dataset.keep_case} "
        f"AS keep_case FROM {link_corrections.build_senses_scan(source)}"
        for source in sources
    )
    return f"FROM ({' UNION ALL '.join(selects)}) JOIN assignments USING (language)"
