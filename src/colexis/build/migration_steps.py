"""Changes to a format-1 project's user files, which take effect with the migrated generation."""

from typing import TYPE_CHECKING

import duckdb

from colexis.errors import FileError
from colexis.lexicon.database import build_parquet_scan, connect
from colexis.lexicon.files import list_partition_files
from colexis.workspace import Generation, Workspace

if TYPE_CHECKING:
    from colexis.ingest.review import ReviewTable

#: The columns of format 1 that a trained model or a report can depend on.
_COMPARED_COLUMNS = {
    "senses": "language, form, key, synset, dataset, frequency",
    "varieties": "id, counts_as, family",
}


def migrate_user_files(workspace: Workspace, draft: Generation, review: ReviewTable) -> ReviewTable:
    """Return `review` for the current format, and write other changed files for `draft`.

    Files in `workspace` must stay unchanged. Write to `draft.replacements_path` instead.
    """
    from colexis.build.concept_migration import migrate_concept_references

    return migrate_concept_references(workspace, draft, review)


def has_same_content(previous: Generation, draft: Generation) -> bool:
    """Return whether two generations have the same senses and the same variety classification."""

    def build_query(generation: Generation, table: str) -> str:
        files = [generation.path / "varieties.parquet"]
        files = list_partition_files(generation, table) if table == "senses" else files
        checksum = f"count(*), sum(hash({_COMPARED_COLUMNS[table]}))"
        return f"SELECT {checksum} FROM {build_parquet_scan(files)}"

    with connect() as database:
        try:
            return all(
                database.sql(build_query(previous, table)).fetchall()
                == database.sql(build_query(draft, table)).fetchall()
                for table in _COMPARED_COLUMNS
            )
        except duckdb.Error, FileError:
            # The derived files of `previous` are damaged, which the rebuild has just repaired.
            return False
