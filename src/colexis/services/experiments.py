"""The experiments and methods of the Syn2Vec and universal-embedding papers."""

from pathlib import Path
from urllib.parse import quote

import pandas as pd

from colexis.arguments import PathArgument
from colexis.embed.baselines.files import LanguageFiles, resolve_vector_files
from colexis.embed.baselines.universal import parse_mapping_form
from colexis.embed.space import Pairs, to_pair_table
from colexis.errors import FileError, InputError
from colexis.evaluate import mapping
from colexis.evaluate.benchmarks import Benchmark
from colexis.export.files import OutputGuard
from colexis.export.vectors import write_word2vec
from colexis.progress import log
from colexis.reproduce import inputs, run
from colexis.reproduce.cache import ArrayCache
from colexis.reproduce.context import ExperimentContext
from colexis.reproduce.html import render_report_files, write_reports
from colexis.reproduce.methods import MethodSuite
from colexis.reproduce.report import Report, load_reports, select_report_directory
from colexis.services.benchmarks import BenchmarkRegistry
from colexis.services.context import ProjectContext
from colexis.services.models import load_pairs
from colexis.workspace import replace_atomically

#: The arguments `bert`, `encoder`, `corpus` and `ares` of `Project.reproduce`.
type BaselineOptions = tuple[bool, LanguageFiles, LanguageFiles, PathArgument | None]


def run_experiments(
    context: ProjectContext,
    paths: list[PathArgument],
    language: str | None,
    vectors: LanguageFiles,
    options: BaselineOptions,
    only: list[str],
    output: PathArgument | None,
    force: bool,
) -> pd.DataFrame:
    lexicon, report_directory = context.lexicon, context.workspace.get_directory("reports")
    names, output_directory = run.select_experiments(only), _resolve_output_directory(output)
    benchmark_paths, vector_paths = inputs.split_input_paths(paths)
    baselines = inputs.resolve_baseline_inputs(lexicon, vectors or vector_paths, *options, language)
    experiment = _create_context(
        context, inputs.load_benchmarks(benchmark_paths, language), baselines
    )
    with context.workspace.lock("reports"):
        benchmark = run.get_benchmark_name(experiment)
        if benchmark:
            arguments = {"paths": benchmark_paths, "language": language, **baselines.to_arguments()}
            BenchmarkRegistry(context).record_arguments(benchmark, arguments)
        report_directory = select_report_directory(report_directory, benchmark)
        rows = run.run_experiments(experiment, names, report_directory)
        reports = [item for item in load_reports(report_directory) if item.stamp == lexicon.stamp]
        page_path = write_reports(reports, report_directory)
    if output_directory:
        page_path = _export_reports(reports, output_directory, OutputGuard(lexicon, force))
    log.info("The reports are in %s.", page_path)
    return rows


def score_with_baselines(
    context: ProjectContext,
    pairs: PathArgument | Pairs,
    language: str,
    vectors: LanguageFiles,
    options: BaselineOptions,
) -> pd.DataFrame:
    baselines = inputs.resolve_baseline_inputs(context.lexicon, vectors, *options, language)
    words = to_pair_table(load_pairs(pairs))[["word1", "word2"]]
    benchmark = Benchmark("pairs", language, language, words)
    return MethodSuite(_create_context(context, [benchmark], baselines)).score_pairs(benchmark)


def map_vectors(
    context: ProjectContext,
    vectors: LanguageFiles,
    word_count: int,
    output: PathArgument | None,
    force: bool,
    form: str | None = None,
    synsets: bool = False,
) -> pd.DataFrame:
    """Map `vectors` into one space: by the universal embedding of `form`, or else by VecMap."""
    if word_count < 1:
        raise InputError(f"`words={word_count}` is out of range: it must be 1 or more.")
    lexicon, mapping_form = context.lexicon, None if form is None else parse_mapping_form(form)
    files, output_directory = (
        resolve_vector_files(vectors, lexicon),
        _resolve_output_directory(output),
    )
    if mapping_form is None:
        result = mapping.map_by_vecmap(files, lexicon, word_count)
    elif synsets:
        model = context.models.get("syn2vec")
        result = mapping.map_into_synsets(files, model, mapping_form, word_count)
    else:
        result = mapping.map_by_swadesh(files, lexicon, mapping_form, word_count)
    if output_directory:
        for language, space in result.spaces.items():
            path = output_directory / f"mapped.{quote(language, safe='')}.vec"
            with OutputGuard(lexicon, force).protect_file(path):
                write_word2vec([(space.words, space.matrix)], path)
            log.info("Wrote %s.", path)
    return result.scores


def _export_reports(reports: list[Report], directory: Path, guard: OutputGuard) -> Path:
    """Write the files of `reports` to `directory`, and return the path of their page."""
    files = {directory / name: text for name, text in render_report_files(reports).items()}
    for path in files:
        guard.verify_replaceable(path)
    for path, text in files.items():
        with guard.protect_file(path), replace_atomically(path) as temporary_path:
            temporary_path.write_text(text, encoding="utf-8")
    return directory / "report.html"


def _create_context(
    context: ProjectContext, benchmarks: list[Benchmark], baselines: inputs.BaselineInputs
) -> ExperimentContext:
    cache = ArrayCache(context.workspace.get_directory("cache") / "reproduce")
    return ExperimentContext(context.lexicon, context.models, benchmarks, baselines, cache)


def _resolve_output_directory(output: PathArgument | None) -> Path | None:
    """Return `output` as a path, refusing a file before any result is computed."""
    if output is None:
        return None
    path = Path(output).expanduser().resolve()
    if path.suffix.lower() == ".html" or any(part.is_file() for part in (path, *path.parents)):
        raise FileError(path, "several files are written, so `output=` needs a directory.")
    return path
