"""The similarity benchmarks that a project knows, each with the inputs of its latest run."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from colexis.errors import FileError
from colexis.evaluate.benchmarks import BUNDLED_DATASET, MULTISIMLEX_DATASET, read_benchmarks
from colexis.ingest.fetch import load_registry
from colexis.services.context import ProjectContext
from colexis.workspace import get_cache_directory, read_json, replace_atomically, write_json

if TYPE_CHECKING:
    from colexis.reproduce.report import Report

#: Keyword arguments of `Project.reproduce`. `paths` and `language` are also `Project.evaluate`'s.
type Arguments = dict[str, Any]


class BenchmarkRegistry:
    """Benchmarks by name: the bundled one, those fetched, those added, and those run before."""

    def __init__(self, context: ProjectContext) -> None:
        self._context = context

    def list_arguments(self) -> dict[str, Arguments]:
        """Return the arguments that run each benchmark whose files still exist."""
        benchmarks: dict[str, Arguments] = {BUNDLED_DATASET: {"paths": []}}
        for file in (file for file in load_registry() if file.is_benchmark):
            path = get_cache_directory() / file.path
            if path.name == "scores.csv":
                benchmarks[MULTISIMLEX_DATASET] = {"paths": [path]}
            elif path.parent.name == "similarity":
                benchmarks[path.stem] = {"paths": [path]}
        benchmarks = {name: item for name, item in benchmarks.items() if _has_files(item)}
        if MULTISIMLEX_DATASET in benchmarks:
            # The directory, so that a run includes its cross-lingual pairs.
            benchmarks[MULTISIMLEX_DATASET]["paths"] = [get_cache_directory() / "multisimlex"]
        for name, stored in self._read_index().items():
            arguments = stored | {"paths": [self._directory / path for path in stored["paths"]]}
            if _has_files(arguments):
                benchmarks[name] = arguments
        return benchmarks

    def record_arguments(self, name: str, arguments: Mapping[str, Any]) -> None:
        """Store the `arguments` that run the benchmark `name`. Empty values are omitted."""
        paths = [Path(path).expanduser().absolute() for path in arguments["paths"]]
        # Relative inside the project, so that the project can be moved.
        names = [path.name if path.parent == self._directory else str(path) for path in paths]
        entry = {key: value for key, value in arguments.items() if value} | {"paths": names}
        with self._context.workspace.lock("benchmarks"):
            write_json(self._index_path, self._read_index() | {name: entry})

    def add_file(self, file_name: str, content: bytes, language: str | None = None) -> str:
        """Copy the word pair file `content` into the project, and return the benchmark's name."""
        safe_name = re.sub(r"[^\w.-]+", "-", file_name).lstrip(".-")[-60:] or "pairs"
        path = self._directory / safe_name
        if path.stem in self.list_arguments() or path.exists():
            cause = f"the project already has a benchmark {path.stem!r}. Rename the file."
            raise FileError(safe_name, cause)
        with replace_atomically(path) as temporary_path:
            temporary_path.write_bytes(content)
            [benchmark] = read_benchmarks(temporary_path, language)
            for name in benchmark.languages:
                self._context.lexicon.resolve_varieties(name)
        self.record_arguments(path.stem, {"paths": [path], "language": language})
        return path.stem

    def build_report(self, dataset: str, language: str, split: str = "all") -> Report:
        """Return a report of the models' stored predictions on one test set. Nothing is trained."""
        from colexis.reproduce.score_report import build_score_report
        from colexis.services.models import load_evaluations

        names = self._context.models.get_status()["model"]
        tables = [load_evaluations(self._context, name, pairs=True) for name in names]
        return build_score_report(tables, dataset, language, split)

    @property
    def _directory(self) -> Path:
        return self._context.workspace.get_directory("benchmarks")

    @property
    def _index_path(self) -> Path:
        return self._directory / "index.json"

    def _read_index(self) -> dict[str, Arguments]:
        return read_json(self._index_path, "Delete it.") if self._index_path.exists() else {}


def _has_files(arguments: Arguments) -> bool:
    return all(path.exists() for path in arguments["paths"])
