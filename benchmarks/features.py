"""Each remaining feature, as a command in a new process and as a method in one Python session."""

import shlex
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from itertools import chain
from pathlib import Path

from benchmarks.builds import PROJECT_LABELS
from benchmarks.harness import ROOT, JobContext, Result, select_median_run, time_call
from benchmarks.table import format_duration

#: A command, and the arguments and options that it shares with its `Project` method.
type Feature = tuple[str, list[str], dict[str, object]]

FEATURES: list[Feature] = [
    ("info", [], {}),
    ("neighbours", ["tree"], {"language": "eng"}),
    ("query", ["edges-per-language"], {}),
    ("query", [], {"cypher": "MATCH (s:Synset) RETURN count(*)"}),
    ("areal", ["FIRE", "TREE"], {}),
    ("states", ["HAND", "ARM"], {}),
    ("discover", [], {}),
    ("clusters", [], {}),
    ("rank", [], {}),
    ("communities", [], {}),
    ("compare", ["fin", "est"], {}),
    ("expected", ["fin"], {}),
    ("areal", ["FIRE", "TREE"], {"relation": "affix"}),
    ("decompose", ["FIRE", "TREE"], {}),
    ("predict", ["FIRE", "TREE"], {}),
    ("patterns", ["TREE", "FIREWOOD", "FIRE"], {}),
    ("direction", ["EYE", "TEAR (OF EYE)"], {}),
    ("plot", ["map", "map.pdf", "FIRE", "TREE"], {}),
    ("domain", ["perception"], {}),
    ("semantic-map", ["perception"], {}),
    ("similar", ["tree"], {"language": "eng", "to": "fin"}),
    ("explain", ["tree", "wood"], {"language": "eng"}),
    ("score", ["simlex.tsv"], {"language": "eng"}),
    ("evaluate", ["multisimlex"], {}),
    ("export", ["edges", "edges.csv"], {}),
    ("export", ["graph", "graph.graphml"], {"min_families": 3}),
    ("export", ["vectors", "words.vec"], {"language": "rus"}),
]


def run_benchmark(context: JobContext) -> Iterator[Result]:
    """Time `--help`, and every feature on the starter and on all the data."""
    run = select_median_run(partial(context.run_cli, "--help"), 5)
    yield run.to_result("`colexis --help`", note="the median of 5")
    failures: list[RuntimeError] = []
    for name in ["starter"] if context.small else ["starter", "full"]:
        # Separate copies keep the CLI and Python runs from sharing the project's cache.
        project, runs, succeeded = context.copy_project(name), [], []
        with chdir(_create_working_directory(context)):
            for feature in FEATURES:
                command = partial(context.run_cli, *_build_argv(*feature), "--project", project)
                try:
                    runs.append(select_median_run(command, 5 if feature[0] == "neighbours" else 1))
                    succeeded.append(feature)
                except RuntimeError as failure:
                    failures.append(failure)
        with chdir(_create_working_directory(context)):
            method_timings = context.run_function(
                time_methods, context.copy_project(name), succeeded
            ).value
        for feature, run, method_seconds in zip(succeeded, runs, method_timings, strict=True):
            label = f"`{shlex.join(_build_argv(*feature))}`, {PROJECT_LABELS[name]}"
            yield run.to_result(label, note=f"Python: {format_duration(method_seconds)}")
    if failures:
        raise ExceptionGroup("Some commands failed.", failures)


def time_methods(path: str, features: list[Feature]) -> list[float]:
    """Return the seconds of each feature's first call, one after another in one session."""
    from colexis import Project

    project = Project(path)
    return [
        time_call(getattr(project, command.replace("-", "_")), *arguments, **options)
        for command, arguments, options in features
    ]


def _build_argv(command: str, arguments: list[str], options: dict[str, object]) -> list[str]:
    flags = [(f"--{name.replace('_', '-')}", str(value)) for name, value in options.items()]
    return [command, *arguments, *chain.from_iterable(flags)]


def _create_working_directory(context: JobContext) -> Path:
    directory = context.create_directory()
    (directory / "multisimlex").symlink_to(context.data / "multisimlex")
    (directory / "simlex.tsv").symlink_to(ROOT / "src/colexis/starter/simlex999.tsv")
    return directory
