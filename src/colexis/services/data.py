"""Changes to a project's datasets, and its description."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from colexis.arguments import PathArgument
from colexis.build.pipeline import BuildRequest, build_generation, preview_datasets
from colexis.errors import ColexisError, InputError
from colexis.lexicon import summary
from colexis.progress import log
from colexis.services.context import ProjectContext
from colexis.services.graph import switch_store, sync_store_after

if TYPE_CHECKING:
    from colexis.ingest.fetch import RemoteFile

_SIZE_COLUMNS = ["name", "kind", "varieties", "senses"]
_PREVIEW_COLUMNS = [
    *("dataset", "kind", "sheet", "layout"),
    *("column", "heading", "role", "reason", "example"),
]


def run_build(
    context: ProjectContext, request: BuildRequest, store: str | None = None
) -> list[str]:
    """Build a new generation, update the store, and return the names of the datasets added."""
    context.release()
    with sync_store_after(context, store):
        return build_generation(context.workspace, request)


def ingest_datasets(
    context: ProjectContext, request: BuildRequest, store: str | None = None
) -> pd.DataFrame:
    _check_has_input(request)
    added_names = run_build(context, request, store)
    lexicon = context.lexicon
    for reason, row_count in summary.count_dropped_rows(lexicon, added_names).most_common():
        log.info("Left out: %s (%s).", reason, f"{row_count:,}")
    for _, subject, _, remark in summary.list_warnings(lexicon, added_names):
        log.warning("%s: %s", subject, remark)
    is_added = lexicon.datasets["name"].isin(added_names)
    return lexicon.datasets.loc[is_added, _SIZE_COLUMNS].reset_index(drop=True)


def preview_ingest(context: ProjectContext, request: BuildRequest) -> pd.DataFrame:
    """Return a row for each column of each table in `request`, and for each other dataset."""
    _check_has_input(request)
    rows = []
    for dataset in preview_datasets(context.workspace, request):
        columns = [
            table | column
            for table in dataset.table_schema.get("tables", [])
            for column in table["columns"]
        ]
        rows += [row | {"dataset": dataset.name, "kind": dataset.kind} for row in columns or [{}]]
    return pd.DataFrame(rows, columns=_PREVIEW_COLUMNS, dtype="str")


def _check_has_input(request: BuildRequest) -> None:
    if not request.paths and not request.starter:
        raise InputError("Name the files or directories to ingest, or pass `starter=True`.")


def update_project(context: ProjectContext, request: BuildRequest) -> pd.DataFrame:
    """Apply `request` to an existing project, and return the sizes of its datasets."""
    context.workspace.get_stored_generation()
    run_build(context, request)
    return context.lexicon.datasets[_SIZE_COLUMNS]


def review_matches(
    context: ProjectContext, edits: Mapping[tuple[str, str, str], str] | None, apply: bool
) -> pd.DataFrame:
    from colexis.ingest.review import ReviewTable

    context.workspace.get_current_generation()
    if apply or edits:
        run_build(context, BuildRequest(edits=edits or {}))
    review = ReviewTable.read(context.workspace.get_readable_workspace().path)
    return review.to_frame(context.workspace.get_current_generation())


def describe_project(context: ProjectContext) -> pd.DataFrame:
    rows = [*summary.summarize_lexicon(context.lexicon), ("store", context.graph.name, None, "")]
    rows += [
        ("model", row.model, None, row.state) for row in context.models.get_status().itertuples()
    ]
    table = pd.DataFrame(rows, columns=["section", "name", "count", "remark"])
    return table.astype({"count": "Int64"})


def prepare_demo(context: ProjectContext, store: str | None) -> list[str]:
    """Ingest the starter unless the project exists, and return the models that the demo scores."""
    if context.workspace.is_built:
        log.info("Using the project that is already in %s.", context.workspace.path)
        if store:
            switch_store(context, store)
    else:
        ingest_datasets(context, BuildRequest(starter=True), store)
    if "eng" not in set(context.lexicon.varieties["iso"]):
        log.info("The project has no English words, so SimLex-999 cannot score it.")
        return []
    return list(dict.fromkeys(["syn2vec", context.models.default_name]))


def fetch_sources(
    context: ProjectContext, names: list[str], mirror: PathArgument | None
) -> pd.DataFrame:
    from colexis.ingest.fetch import fetch_files, select_remote_files

    files = select_remote_files(names)
    # Raises for a directory that cannot be a project, before anything is downloaded.
    _ = context.workspace.is_built
    for licence in dict.fromkeys(file.licence for file in files):
        source_names = dict.fromkeys(file.name for file in files if file.licence == licence)
        log.info("Licence of %s: %s", ", ".join(source_names), licence)
    paths, errors = fetch_files(files, str(mirror) if mirror else None)
    if dataset_paths := [path for file, path in paths.items() if not file.is_benchmark]:
        ingest_datasets(context, BuildRequest(dataset_paths))
    for directory in sorted({path.parent for file, path in paths.items() if file.is_benchmark}):
        log.info('Human scores are not ingested. Use them with: colexis evaluate "%s"', directory)
    if len(files) == 1 and errors:
        raise errors[files[0]]
    if errors:
        failed_names = ", ".join(dict.fromkeys(file.name for file in errors))
        raise ColexisError(
            f"{len(errors)} of {len(files)} files could not be fetched: {failed_names}. "
            + ("The others were fetched, and their datasets ingested. " if paths else "")
            + f"First error: {next(iter(errors.values()))}"
        )
    return _describe_files(files).assign(path=[str(path) for path in paths.values()])


def list_sources() -> pd.DataFrame:
    from colexis.ingest.fetch import load_registry

    files = load_registry()
    return _describe_files(files).assign(
        path=[file.path for file in files], url=[file.url for file in files]
    )


def _describe_files(files: list[RemoteFile]) -> pd.DataFrame:
    rows = [(file.name, file.version, bool(file.sha256), file.licence) for file in files]
    return pd.DataFrame(rows, columns=["name", "version", "checksum", "licence"])
