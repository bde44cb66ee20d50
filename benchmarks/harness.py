"""The context that a benchmark job receives, and the results that it yields."""

import json
import math
import os
import pkgutil
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, mkdtemp
from typing import Any

ROOT = Path(__file__).parents[1]

#: The subdirectories of the data directory that each project ingests.
SOURCES = {"omw": ["omw"], "full": ["omw", "panlex", "lexibank", "glottolog", "concepticon"]}

_CALL_SCRIPT = """
import importlib, json, sys
root, module, name, arguments = sys.argv[1:]
sys.path.insert(0, root)
value = getattr(importlib.import_module(module), name)(*json.loads(arguments))
print("\\n" + json.dumps(value))
"""

type Environment = Mapping[str, str | Path]


@dataclass(frozen=True)
class Result:
    """One row of the results table."""

    label: str
    seconds: float
    peak_mib: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Run:
    """The resource usage and output of one process, including interpreter start-up."""

    seconds: float
    cpu_seconds: float
    peak_mib: float
    value: Any

    def to_result(self, label: str, note: str = "") -> Result:
        return Result(label, self.seconds, self.peak_mib, note)


@dataclass(frozen=True)
class JobContext:
    """A job's inputs. `cache_directory` persists across runs, and `scratch` ends with the job."""

    data: Path
    cache_directory: Path
    scratch: Path
    small: bool
    #: The interpreter of the colexis installation that is measured.
    python: Path = Path(sys.executable)
    #: The cache subdirectory for projects, which installations cannot share.
    projects_name: str = "projects"

    def run_command(self, *command: object, env: Environment | None = None) -> Run:
        """Measure `command`, which starts with an absolute path. The run's value is its stdout."""
        with NamedTemporaryFile(dir=self.scratch) as report:
            stopwatch = [sys.executable, "-I", "-S", ROOT / "benchmarks/stopwatch.py", report.name]
            process = subprocess.run(
                list(map(str, [*stopwatch, *command])),
                capture_output=True,
                encoding="utf-8",
                env={**os.environ, **(env or {})},
            )
            if process.returncode:
                raise RuntimeError(f"Exit status {process.returncode}: {process.stderr[-2000:]}")
            seconds, cpu_seconds, peak_mib = json.load(report)
            return Run(seconds, cpu_seconds, peak_mib, process.stdout)

    def run_cli(self, *arguments: object, env: Environment | None = None) -> Run:
        """Measure a colexis command."""
        return self.run_command(self.python, "-m", "colexis", *arguments, env=env)

    def run_function(
        self,
        function: Callable[..., object],
        *arguments: object,
        python: Path | str | None = None,
        env: Environment | None = None,
    ) -> Run:
        """Measure a top-level `function` in a new process. Arguments and result pass as JSON."""
        name = function.__module__, function.__name__
        encoded = json.dumps(arguments, default=str)
        python = python or self.python
        run = self.run_command(python, "-c", _CALL_SCRIPT, ROOT, *name, encoded, env=env)
        return replace(run, value=json.loads(run.value.splitlines()[-1]))

    def collect_results(
        self, generator: Callable[..., Iterable[Result]], *arguments: object
    ) -> list[Result]:
        """Return the results of a top-level `generator`, run on the measured installation."""
        name = f"{generator.__module__}:{generator.__name__}"
        return [Result(*row) for row in self.run_function(list_results, name, *arguments).value]

    def get_or_create(self, name: str, create: Callable[[Path], object]) -> Path:
        """Return the cached file or directory `name`, calling `create` to write it on a miss."""
        path = self.cache_directory / name
        if not path.exists():
            temporary = self.create_directory() / path.name
            create(temporary)
            self.store_in_cache(temporary, name)
        return path

    def store_in_cache(self, source: Path, name: str) -> None:
        """Move `source` into the cache as `name`, replacing any existing entry."""
        path = self.cache_directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        self.discard(path)
        source.rename(path)

    def discard(self, path: Path) -> None:
        """Move `path`, if it exists, to the scratch directory for deletion."""
        if path.exists():
            path.rename(self.create_directory() / "discarded")

    def create_directory(self) -> Path:
        """Create an empty directory that is deleted when the job ends."""
        return Path(mkdtemp(dir=self.scratch))

    def get_ingest_arguments(self, name: str) -> list[object]:
        """Return the `ingest` arguments for the project `name`: starter, omw or full."""
        return ["--starter"] if name == "starter" else [self.data / part for part in SOURCES[name]]

    def ensure_project(self, name: str, trained: bool = True) -> Path:
        """Return a cached, read-only project, with syn2vec and the default model if `trained`."""
        ingest = partial(self.run_cli, "ingest", *self.get_ingest_arguments(name), "--project")
        path = self.get_or_create(f"{self.projects_name}/{name}", ingest)
        if trained:
            self.run_function(train_missing_models, path)
        return path

    def copy_project(self, name: str, trained: bool = True) -> Path:
        """Return a writable copy. Hard links suffice: colexis never edits a file in place."""
        original, copy = self.ensure_project(name, trained), self.create_directory() / name
        return shutil.copytree(original, copy, symlinks=True, copy_function=os.link)


def list_results(generator_name: str, *arguments: object) -> list[tuple[object, ...]]:
    return list(map(astuple, pkgutil.resolve_name(generator_name)(*arguments)))


def train_missing_models(path: str) -> None:
    """Train syn2vec and the default model of the project at `path`, unless they are current."""
    from colexis import Project

    project = Project(path)
    # A model is trained on first use. This documented call also works on a baseline installation.
    for name in ("syn2vec", None):
        project.score([("tree", "wood")], "eng", model=name)


def time_call(function: Callable[..., object], *arguments: object, **keywords: object) -> float:
    """Return the wall-clock seconds of one call of `function`."""
    start_time = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - start_time


def compute_p95(seconds: Iterable[float]) -> float:
    """Return the 95th percentile of `seconds`, by the nearest-rank method."""
    ordered = sorted(seconds)
    return ordered[math.ceil(0.95 * len(ordered)) - 1]


def select_median_run(measure: Callable[[], Run], repetitions: int) -> Run:
    """Call `measure` `repetitions` times, and return the run with the median time."""
    runs = sorted((measure() for _ in range(repetitions)), key=lambda run: run.seconds)
    return runs[repetitions // 2]
