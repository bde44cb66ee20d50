"""Resolution of the benchmark and baseline paths that the user passes."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from colexis.embed.baselines.files import (
    LanguageFiles,
    resolve_corpus_files,
    resolve_encoder_names,
    resolve_vector_files,
)
from colexis.errors import FileError
from colexis.evaluate.benchmarks import Benchmark, load_simlex, read_benchmarks
from colexis.lexicon import Lexicon


class BaselineInputs(NamedTuple):
    """The baselines' files and encoders, keyed by the ID of each language's first variety."""

    vectors: Mapping[str, Path]
    bert: bool
    #: The key None holds the default encoder.
    encoders: Mapping[str | None, str]
    corpora: Mapping[str, Path]
    ares: Path | None

    def to_arguments(self) -> dict[str, Any]:
        """Return the JSON-serializable arguments of `Project.reproduce` that give these inputs."""
        return {
            "vectors": {name: str(path.absolute()) for name, path in self.vectors.items()},
            "bert": self.bert,
            "encoder": [f"{key}={name}" if key else name for key, name in self.encoders.items()],
            "corpus": {name: str(path.absolute()) for name, path in self.corpora.items()},
            "ares": self.ares and str(self.ares.absolute()),
        }


def resolve_baseline_inputs(
    lexicon: Lexicon,
    vectors: LanguageFiles,
    bert: bool,
    encoders: LanguageFiles,
    corpora: LanguageFiles,
    ares: str | PathLike[str] | None,
    language: str | None,
) -> BaselineInputs:
    """Validate the baselines' paths and resolve their languages, which default to `language`."""
    default_variety = lexicon.resolve_varieties(language)[0] if language else None
    ares_path = None if ares is None else Path(ares).expanduser()
    if ares_path and not ares_path.is_file():
        raise FileError(ares_path, "there is no such file.")
    encoder_names = resolve_encoder_names(encoders, lexicon)
    corpus_files = resolve_corpus_files(corpora, lexicon, default_variety)
    vector_files = resolve_vector_files(vectors, lexicon, default_variety)
    return BaselineInputs(
        vector_files,
        bert or bool(encoder_names or corpus_files),
        encoder_names,
        corpus_files,
        ares_path,
    )


def split_input_paths(paths: Iterable[str | PathLike[str]]) -> tuple[list[Path], list[Path]]:
    """Split `paths` into benchmark paths and vector directories.

    A parent directory of Multi-SimLex expands to it and to its sibling directories of vectors.
    """
    benchmark_paths, vector_directories = [], []
    for path in (Path(path).expanduser() for path in paths):
        multisimlex_directories = [file.parent for file in sorted(path.glob("*/translation.csv"))]
        benchmark_paths += multisimlex_directories or [path]
        if multisimlex_directories:
            vector_directories += sorted({file.parent for file in path.glob("*/*.vec*")})
    return benchmark_paths, vector_directories


def load_benchmarks(paths: Iterable[Path], language: str | None) -> list[Benchmark]:
    """Read `paths` and their cross-lingual subdirectories. The default is SimLex-999."""
    benchmarks = []
    for path in paths:
        benchmarks += read_benchmarks(path, language)
        if (path / "cross-lingual").is_dir():
            crosslingual = read_benchmarks(path / "cross-lingual")
            # Filter after reading: Arabic has no cross-lingual benchmark, which is not an error.
            labels = {benchmark.label for benchmark in benchmarks}
            benchmarks += [
                benchmark
                for benchmark in crosslingual
                if not language or labels & set(benchmark.label.split("-"))
            ]
    return benchmarks or [load_simlex(language)]
