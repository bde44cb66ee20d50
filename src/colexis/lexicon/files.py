"""Paths of the lexicon files within a generation."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from colexis.workspace import Generation

#: Format 1 calls partitions "segments", both here and in the manifest.
PARTITIONS_DIRECTORY = "segments"


@dataclass(frozen=True)
class GraphFiles:
    """The Parquet files that a graph store is loaded from."""

    synsets: Path
    varieties: Path
    edges: list[Path]
    #: The files of the optional edges, by relationship type.
    extra_edges: dict[str, list[Path]]

    @classmethod
    def from_generation(cls, generation: Generation) -> GraphFiles:
        return cls(
            synsets=generation.path / "synsets.parquet",
            varieties=generation.path / "varieties.parquet",
            edges=list_partition_files(generation, "edges"),
            extra_edges={p.stem: [p] for p in sorted(generation.path.glob("extra/*.parquet"))},
        )


def list_partition_files(
    generation: Generation, table: str, varieties: Collection[str] = ()
) -> list[Path]:
    """Return the file of `table` in the partitions that have `varieties`, or else in all."""
    partitions = generation.manifest["segments"]
    names = [
        name
        for name, partition in partitions.items()
        if not partition["signatures"].keys().isdisjoint(varieties)
    ] or partitions
    return [generation.path / PARTITIONS_DIRECTORY / name / f"{table}.parquet" for name in names]


def list_dataset_files(generation_path: Path, table: str) -> list[Path]:
    """Return the file of `table` in each dataset at `generation_path` that has one."""
    return sorted(generation_path.glob(f"datasets/*/{table}.parquet"))
