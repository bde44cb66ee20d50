"""The steps of a build: read, match, derive the lexicon, load the graph, switch generations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa

from colexis import progress
from colexis.build.migration_steps import has_same_content, migrate_user_files
from colexis.errors import ColexisError
from colexis.lexicon import Dataset, GraphFiles
from colexis.lexicon.build import build_lexicon, inherit_stamp
from colexis.lexicon.dataset_storage import (
    StoredDataset,
    check_replacement,
    load_stored_datasets,
    store_datasets,
)
from colexis.lexicon.edges import optional
from colexis.lexicon.ingest_options import IngestOptions
from colexis.lexicon.resolution import resolve_dataset_name
from colexis.store.selection import build_embedded_graph
from colexis.workspace import FORMAT_VERSION, Generation, Workspace


@dataclass(frozen=True)
class BuildRequest:
    """How a build differs from the previous one."""

    paths: Sequence[Path] = ()
    starter: bool = False
    dataset_name: str | None = None
    options: IngestOptions = field(default_factory=IngestOptions)
    #: Whether to discard the options stored with the datasets that `paths` replace.
    reset_options: bool = False
    removed_datasets: Sequence[str] = ()
    edits: Mapping[tuple[str, str, str], str] = field(default_factory=dict)
    #: Optional edge types to switch on or off. None keeps the current setting.
    edge_options: Mapping[str, bool | None] = field(default_factory=dict)
    #: Whether to reuse nothing but the stored datasets.
    full_rebuild: bool = False
    #: Whether the user has agreed that a dataset replaces a different one of the same name.
    confirms_replacement: bool = False


def build_generation(workspace: Workspace, request: BuildRequest) -> list[str]:
    """Make a new generation the current one, and return the names of the datasets added."""
    try:
        with workspace.create_generation() as draft:
            return _populate_generation(draft, workspace, request)
    except (OSError, duckdb.Error, pa.ArrowException) as error:
        cause = str(error).partition("\n")[0]
        raise ColexisError(f"The build failed, and the project is unchanged. {cause}") from error


def _populate_generation(
    draft: Generation, workspace: Workspace, request: BuildRequest
) -> list[str]:
    from colexis.ingest.form_review import update_form_rows
    from colexis.ingest.linking.corrections import apply_sense_edits
    from colexis.ingest.matching import resolve_matches
    from colexis.ingest.review import ReviewTable

    previous = workspace.get_stored_generation() if workspace.is_built else None
    if is_migration := workspace.needs_migration:
        progress.log.info("Migrating the project to format %d, which happens once.", FORMAT_VERSION)
    stored = load_stored_datasets(previous.path) if previous else {}
    for name in {resolve_dataset_name(name, list(stored)) for name in request.removed_datasets}:
        del stored[name]
    review = ReviewTable.read(workspace.path)
    if is_migration:
        review = migrate_user_files(workspace, draft, review)
    review = review.apply_edits(request.edits)
    with TemporaryDirectory(dir=draft.path) as scratch_directory:
        added = _read_datasets(request, stored, Path(scratch_directory))
        datasets = store_datasets(draft.path, stored, added, verify=request.full_rebuild)
    added_names = [dataset.name for dataset in added]
    # The tables are on disk now, so their memory is returned before DuckDB needs its own.
    del added
    pa.default_memory_pool().release_unused()
    if not (request.dataset_name or request.confirms_replacement):
        for source in datasets:
            if source.dataset.name in stored:
                check_replacement(stored[source.dataset.name], source)
    review, decisions = resolve_matches(
        review, draft.path, datasets, set(added_names), is_migration
    )
    datasets = [
        apply_sense_edits(source, decisions.senses.get(source.dataset.name, {}), draft.path)
        for source in datasets
    ]

    switches = dict.fromkeys(optional.get_edge_options(previous) if previous else (), True)
    switches |= {name: value for name, value in request.edge_options.items() if value is not None}
    edge_options = {name for name, is_enabled in switches.items() if is_enabled}
    reused = None if request.full_rebuild or is_migration else previous
    with build_lexicon(draft, datasets, decisions, reused) as build:
        review = update_form_rows(review, draft)
        if is_migration or edge_options:
            build.wait_for_lookup_tables()
        if previous and is_migration and not added_names and has_same_content(previous, draft):
            inherit_stamp(draft, previous)
        optional.build_optional_edges(draft, edge_options, reused, build.changed_varieties)
        files, reused_graph = (
            GraphFiles.from_generation(draft),
            reused.graph_path if reused else None,
        )
        build_embedded_graph(draft.graph_path, files, reused_graph, build.changed_varieties)
    review.write(draft.replacements_path if is_migration else workspace.path)
    for old in (stored[name].dataset for name in added_names if name in stored):
        progress.log.info("Replaced the dataset %s, which came from %s.", old.name, old.origin)
    return added_names


def preview_datasets(workspace: Workspace, request: BuildRequest) -> list[Dataset]:
    """Read the datasets of `request` without storing them. Their Parquet files are deleted."""
    previous = workspace.get_current_generation() if workspace.is_built else None
    stored = load_stored_datasets(previous.path) if previous else {}
    with TemporaryDirectory() as scratch_directory:
        return _read_datasets(request, stored, Path(scratch_directory))


def get_stored_options(stored: Mapping[str, StoredDataset]) -> dict[str, dict[str, Any]]:
    """Return the ingest options of each of the `stored` datasets."""
    # Format 1 stored `keep_case` and no options.
    return {
        name: source.dataset.options or ({"keep_case": True} if source.dataset.keep_case else {})
        for name, source in stored.items()
    }


def _read_datasets(
    request: BuildRequest, stored: Mapping[str, StoredDataset], scratch_directory: Path
) -> list[Dataset]:
    from colexis import ingest

    datasets = []
    if request.paths:
        stored_options = {} if request.reset_options else get_stored_options(stored)
        result = ingest.read_datasets(
            request.paths, scratch_directory, request.dataset_name, request.options, stored_options
        )
        for path, reason in result.skipped:
            progress.log.info("Skipped %s: %s", path, reason)
        datasets = result.datasets
    for dataset in datasets:
        # An absolute origin tells apart two files of one name in different working directories.
        dataset.origin = str(Path(dataset.origin).resolve())
    if request.starter:
        # The starter is a subset of the full sources, so it never replaces them.
        present_names = stored.keys() | {dataset.name for dataset in datasets}
        starter_datasets = ingest.load_starter_datasets()
        datasets += [dataset for dataset in starter_datasets if dataset.name not in present_names]
    return datasets
