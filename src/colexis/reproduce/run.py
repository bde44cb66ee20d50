"""Running the selected experiments, and reusing cached reports."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from colexis.errors import FileError, InputError
from colexis.evaluate.intervals import RESAMPLES
from colexis.lexicon.dataset_storage import compute_digest
from colexis.progress import log
from colexis.reproduce.cache import VERSION, fingerprint_encoder, fingerprint_file
from colexis.reproduce.context import ExperimentContext, hash_benchmark
from colexis.reproduce.experiments import clsim, inventory, lsim, statistics, universal
from colexis.reproduce.report import REPORT_NAMES, Report, parse_benchmark_name, serialize_fields

#: Raised when an experiment changes its report, so that cached reports are not reused.
_REPORT_VERSION = 2
_COMMON_DEPENDENCIES = ("colexis", "data", "settings", "seed")
_ALL_BENCHMARKS = ("benchmarks", "cross-lingual benchmarks")
#: Each experiment's function, and the provenance keys that its results depend on.
EXPERIMENTS = {
    "lsim": (lsim.run_experiment, ["benchmarks", "vectors", "BERT", "corpora", "ARES"]),
    "clsim": (clsim.run_experiment, [*_ALL_BENCHMARKS, "vectors"]),
    "inventory": (inventory.run_growth_experiment, ["benchmarks"]),
    "balance": (inventory.run_balance_experiment, ["benchmarks"]),
    "lexicon": (statistics.run_experiment, ["benchmarks"]),
    "universal": (universal.run_swadesh_experiment, ["vectors"]),
    "joined": (universal.run_synset_mapping_experiment, [*_ALL_BENCHMARKS, "vectors"]),
}


def select_experiments(only: Iterable[str]) -> list[str]:
    """Return the experiment names in `only` in display order, or all names if it is empty."""
    names = [name.strip().lower() for name in only]
    if unknown := [name for name in names if name not in REPORT_NAMES]:
        choices = ", ".join(REPORT_NAMES)
        raise InputError(f"Unknown experiment `only={unknown[0]!r}`. Choose from {choices}.")
    return [name for name in REPORT_NAMES if name in names or not names]


def run_experiments(
    context: ExperimentContext, names: Iterable[str], directory: Path
) -> pd.DataFrame:
    """Save a report in `directory` for each of `names`. Return the findings and skipped steps."""
    provenance, rows = _describe_inputs(context), []
    for name in names:
        run_experiment, dependencies = EXPERIMENTS[name]
        record = {key: provenance[key] for key in (*_COMMON_DEPENDENCIES, *dependencies)}
        cache_path = context.cache.get_path([name, _REPORT_VERSION, record], ".json")
        try:
            report, status = Report.load(cache_path), "reused"
        except FileError:
            log.info("Running the experiment %s.", name)
            report, status = run_experiment(context), "computed"
            report.tables = [table for table in report.tables if len(table.rows)]
            report.record, report.stamp = record, context.lexicon.stamp
            report.save(cache_path)
        report.save(directory / f"{name}.json")
        for finding in report.findings:
            rows.append({"report": name, "status": status, **serialize_fields(finding)})
        for subject, remedy in report.skipped:
            rows.append({"report": name, "status": "skipped", "subject": subject, "remedy": remedy})
    columns = ["report", "status", "subject", "value", "low", "high", "paper", "verdict", "remedy"]
    return pd.DataFrame(rows, columns=columns)


def get_benchmark_name(context: ExperimentContext) -> str:
    return parse_benchmark_name(_describe_benchmarks(context, crosslingual=False))


def _describe_inputs(context: ExperimentContext) -> dict[str, str]:
    lexicon, baselines = context.lexicon, context.baselines
    encoders = [
        f"{language or 'any'}: {fingerprint_encoder(name)}"
        for language, name in baselines.encoders.items()
    ]
    return {
        "colexis": VERSION,
        "data": f"{', '.join(lexicon.datasets['name'])} (stamp {lexicon.stamp})",
        "settings": f"{context.settings.dimensions} dimensions, {RESAMPLES} bootstrap resamples",
        "seed": str(context.settings.seed),
        "benchmarks": _describe_benchmarks(context, crosslingual=False),
        "cross-lingual benchmarks": _describe_benchmarks(context, crosslingual=True),
        "vectors": _describe_files(baselines.vectors),
        "BERT": "; ".join(encoders) or ("the paper's encoders" if baselines.bert else "none"),
        "corpora": _describe_files(baselines.corpora),
        "ARES": fingerprint_file(baselines.ares) if baselines.ares else "none",
    }


def _describe_benchmarks(context: ExperimentContext, crosslingual: bool) -> str:
    benchmarks = context.crosslingual if crosslingual else context.monolingual
    names = [f"{benchmark.dataset} ({benchmark.label})" for benchmark in benchmarks.values()]
    names += [f"{skipped.subject} (not scored)" for skipped in context.unusable[crosslingual]]
    stamp = compute_digest([hash_benchmark(benchmark) for benchmark in benchmarks.values()])
    return f"{', '.join(names)} (stamp {stamp})" if names else "none"


def _describe_files(files: Mapping[str, Path]) -> str:
    return "; ".join(f"{name}: {fingerprint_file(path)}" for name, path in files.items()) or "none"
