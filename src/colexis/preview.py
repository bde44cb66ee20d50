"""An uploaded file, and a private copy of a project in which it is ingested before it is saved."""

import re
import shutil
import weakref
from collections.abc import Mapping
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from colexis.build.pipeline import BuildRequest, get_stored_options
from colexis.errors import ColexisError, InputError
from colexis.ingest.detection import FormatDetector
from colexis.ingest.review import REVIEW_FILE_NAME, ReviewKey
from colexis.ingest.tables import wordlist
from colexis.lexicon.dataset_storage import load_stored_datasets
from colexis.lexicon.ingest_options import IngestOptions
from colexis.project import Project
from colexis.services.data import ingest_datasets, run_build
from colexis.workspace import link_tree
from colexis.workspace.files import is_lock_held

_MAX_FILE_NAME_LENGTH = 60


class Upload:
    """The file `file_name` with the bytes `content`, and the options for reading it.

    `dataset_name` names its dataset. The file is deleted by `close`, or when this object is
    garbage-collected.
    """

    def __init__(
        self, base_project: Project, file_name: str, content: bytes, dataset_name: str | None = None
    ) -> None:
        self.base_project = base_project
        self.dataset_name = dataset_name
        delete_stale_previews(base_project)
        # Inside the project, since a preview's hard links cannot cross file systems.
        self.directory = base_project.workspace.get_directory("cache") / "previews" / uuid4().hex
        lock = FileLock(self.directory / ".lock", thread_local=False)
        try:
            lock.acquire()
        except OSError as error:
            message = f"No file can be previewed in {base_project.path}: {error.strerror}."
            raise ColexisError(message) from error
        self.close = weakref.finalize(self, _delete_upload, self.directory, lock)
        self.path = self.directory / "upload" / _sanitize_file_name(file_name)
        #: The latest cells and roles that could be read. None if the file is not one table.
        self.inspection: wordlist.Inspection | None = None
        #: Why `options` cannot read the file, or an empty string.
        self.error = ""
        try:
            self.path.parent.mkdir()
            self.path.write_bytes(content)
            self._table_path = self._find_table()
            stored = load_stored_datasets(base_project.lexicon.generation.path)
            options = get_stored_options(stored).get(dataset_name or self.path.stem, {})
            self.set_options(IngestOptions(**options))
        except BaseException:
            self.close()
            raise

    @property
    def is_table(self) -> bool:
        return self._table_path is not None

    def set_options(self, options: IngestOptions) -> None:
        """Read the file with `options`, and update `inspection` and `error`. Nothing is built."""
        self.options = options
        if self._table_path is None:
            return
        try:
            inspection = wordlist.inspect_wordlist(self._table_path, options)
        except InputError as error:
            self.error = str(error)
            return
        self.error = str(inspection.error or "")
        # A refused correction keeps the previous roles on display, so that it can be undone.
        if inspection.schema or not (self.inspection and self.inspection.schema):
            self.inspection = inspection

    def create_request(self, edits: Mapping[ReviewKey, str]) -> BuildRequest:
        # The dashboard shows `Preview.replaced_datasets` before the user saves.
        return BuildRequest(
            [self.path],
            dataset_name=self.dataset_name,
            options=self.options,
            reset_options=True,
            edits=edits,
            confirms_replacement=True,
        )

    def _find_table(self) -> Path | None:
        """Return the path of the table, if the file is one or is an archive of one."""
        detector = FormatDetector(self.directory / "extracted")
        detector.add_path(self.path)
        match list(detector.sources_by_reader.items()):
            case [(reader, [source])] if reader is wordlist:
                return source.path
        return None


class Preview:
    """A copy of a project with `upload` ingested.

    The copy, `project`, uses the embedded store and hard-links the files of the original.
    """

    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        self.project = Project(upload.directory / f"project-{uuid4().hex[:8]}")
        #: The corrections that `save` will apply.
        self.edits: dict[ReviewKey, str] = {}
        try:
            self._copy_base_project()
            #: A row for each dataset in the file.
            self.added_datasets = ingest_datasets(self.project.context, upload.create_request({}))
        except BaseException:
            self.close()
            raise

    @property
    def replaced_datasets(self) -> list[str]:
        """The datasets of the original that `save` would replace, since their names recur."""
        existing_names = set(self.upload.base_project.lexicon.datasets["name"])
        return sorted(existing_names.intersection(self.added_datasets["name"]))

    def apply_edits(self, edits: Mapping[ReviewKey, str]) -> None:
        """Change how glosses, senses, forms or languages are matched, as `Project.review` does."""
        self.project.review(edits)
        self.edits |= edits

    def save(self) -> None:
        """Add the file to the original with its edits, in one build."""
        run_build(self.upload.base_project.context, self.upload.create_request(self.edits))

    def close(self) -> None:
        """Delete the copy, and keep the upload."""
        shutil.rmtree(self.project.path, ignore_errors=True)

    def _copy_base_project(self) -> None:
        source, target = self.upload.base_project.workspace, self.project.workspace
        generation = source.get_current_generation()
        with target.create_generation() as draft:
            draft.path.rmdir()
            link_tree(generation.path, draft.path)
        if (source.path / REVIEW_FILE_NAME).exists():
            shutil.copyfile(source.path / REVIEW_FILE_NAME, target.path / REVIEW_FILE_NAME)
        for path in source.get_directory("typology").glob("*.json"):
            shutil.copy(path, target.get_directory("typology"))


def delete_stale_previews(project: Project) -> None:
    """Delete the uploads and copies of `project` that a killed process left behind."""
    for directory in (project.path / "cache" / "previews").glob("*"):
        if not is_lock_held(directory / ".lock"):
            shutil.rmtree(directory, ignore_errors=True)


def _delete_upload(directory: Path, lock: FileLock) -> None:
    lock.release()
    shutil.rmtree(directory, ignore_errors=True)


def _sanitize_file_name(name: str) -> str:
    """Reduce the `name` that a browser sent to a plain file name."""
    base_name = re.split(r"[/\\]", name)[-1]
    return re.sub(r"[^\w .()-]", "_", base_name)[-_MAX_FILE_NAME_LENGTH:].strip(". ") or "upload"
