"""ProNE, compared with nodevectors on a real graph, and alone on large generated graphs."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np
from scipy import sparse

from benchmarks.graphs import generate_skewed_graph
from benchmarks.harness import JobContext, Result, Run
from benchmarks.prone_worker import time_embedding
from benchmarks.table import format_duration

#: The nodes and pairs of generated graphs. The paper gives its pairs; 7M is BabelNet's concepts.
OMW_SIZE = 88_000, 1_660_000
PAPER_SIZE = 2_000_000, 8_500_000
BABELNET_SIZE = 7_000_000, 30_000_000
RUN_COUNTS = {"nodevectors": 3, "colexis": 7}


def compare_with_nodevectors(context: JobContext) -> Iterator[Result]:
    """Compare time, memory and LSIM, and compare the time with its lower bound."""
    from benchmarks import prone_floor, prone_quality

    interpreters = {
        "nodevectors": os.environ.get("COLEXIS_ORACLE_PYTHON", ""),
        "colexis": sys.executable,
    }
    if not interpreters["nodevectors"]:
        raise RuntimeError("COLEXIS_ORACLE_PYTHON is not set. See tests/oracles/requirements.txt.")
    project = context.ensure_project("starter" if context.small else "omw", trained=False)
    evaluator = prone_quality.LsimEvaluator(project, context.data / "multisimlex")
    graph_path, vectors_path = context.scratch / "graph.npz", context.scratch / "vectors.npy"
    sparse.save_npz(graph_path, evaluator.graph, compressed=False)
    dimensions = 32 if context.small else 300
    seconds, peaks, scores, notes = {}, {}, {}, {}
    for library, count in RUN_COUNTS.items():
        runs, lsim = [], []
        for seed in range(1 if context.small else count):
            arguments = library, graph_path, dimensions, seed, vectors_path
            runs.append(
                context.run_function(time_embedding, *arguments, python=interpreters[library])
            )
            lsim.append(evaluator.compute_lsim(np.load(vectors_path), "all"))
        seconds[library] = median(run.value for run in runs)
        peaks[library] = max(run.peak_mib for run in runs)
        scores[library] = mean(lsim)
        process_time = format_duration(median(run.seconds for run in runs))
        notes[library] = (
            f"the median of {len(runs)}; {process_time} with "
            f"imports; mean LSIM {mean(lsim):.4f} ({min(lsim):.4f}–{max(lsim):.4f})"
        )
    size = _format_size(evaluator.graph.shape[0], evaluator.graph.nnz // 2)
    label = f"{size}, {dimensions} dimensions"
    peer, candidate = RUN_COUNTS
    yield Result(f"{peer}: {label}", seconds[peer], peaks[peer], note=notes[peer])
    speedup, memory_ratio = seconds[peer] / seconds[candidate], peaks[candidate] / peaks[peer]
    note = f"{speedup:.1f}× as fast, in {memory_ratio:.0%} of the memory; {notes[candidate]}"
    yield Result(f"{candidate}: {label}", seconds[candidate], peaks[candidate], note=note)
    yield from prone_floor.estimate_lower_bounds(evaluator.graph, dimensions, seconds[candidate])


def measure_tenfold_scale(context: JobContext) -> Iterator[Result]:
    """Embed a graph of the OMW graph's size, and one with ten times its nodes and pairs."""
    for factor in (1, 10):
        label, run = _embed_generated(context, factor * OMW_SIZE[0], factor * OMW_SIZE[1], 300)
        yield Result(label, run.value, run.peak_mib)


def measure_paper_scale(context: JobContext) -> Iterator[Result]:
    """Embed as many pairs as the paper did."""
    label, run = _embed_generated(context, *PAPER_SIZE, 300)
    yield Result(label, run.value, run.peak_mib)


def measure_babelnet_scale(context: JobContext) -> Iterator[Result]:
    """Embed as many nodes as BabelNet has concepts."""
    label, run = _embed_generated(context, *BABELNET_SIZE, 128)
    yield Result(label, run.value, run.peak_mib)


def ensure_generated_graph(context: JobContext, node_count: int, pair_count: int) -> Path:
    """Return the file of a generated graph, writing it if this is its first use."""
    return context.get_or_create(
        f"graphs/{node_count}-{pair_count}.npz",
        partial(context.run_function, write_graph, node_count, pair_count),
    )


def write_graph(node_count: int, pair_count: int, path: str) -> None:
    sparse.save_npz(path, generate_skewed_graph(node_count, pair_count), compressed=False)


def _embed_generated(
    context: JobContext, node_count: int, pair_count: int, dimensions: int
) -> tuple[str, Run]:
    if context.small:
        node_count, pair_count = node_count // 100, pair_count // 100
    run = context.run_function(
        time_embedding,
        "colexis",
        ensure_generated_graph(context, node_count, pair_count),
        dimensions,
        0,
    )
    return f"{_format_size(node_count, pair_count)}, {dimensions} dimensions", run


def _format_size(node_count: int, pair_count: int) -> str:
    return f"{node_count:,} nodes, {pair_count:,} pairs"
