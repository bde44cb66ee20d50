"""CLDF wordlists to a colexification network, in colexis and in cltoolkit.

cltoolkit pins older libraries than colexis's, so it is installed in an environment of its own. It
runs at its fastest, without a transcription system, and neither side's imports are timed.
"""

import subprocess
import time
import venv
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from zipfile import ZipFile

from benchmarks import stages
from benchmarks.harness import JobContext, Result

REQUIREMENT = "cltoolkit==0.3.0"
#: This many Lexibank datasets, in alphabetical order, contain 154,540 forms.
DATASET_COUNT = 13


def run_benchmark(context: JobContext) -> Iterator[Result]:
    """Time both libraries on the same extracted datasets."""
    python = context.get_or_create("cltoolkit", _create_environment) / "bin/python"
    lexibank = sorted(context.data.glob("lexibank/*.zip"))
    directory = context.create_directory()
    for archive in lexibank[: 2 if context.small else DATASET_COUNT]:
        with ZipFile(archive) as files:
            files.extractall(directory)

    peer = context.run_function(build_cltoolkit_network, directory, python=python)
    seconds, form_count, edge_count = peer.value
    note = f"{form_count:,} forms, {edge_count:,} edges; {peer.seconds:.1f} s with its imports"
    yield Result("cltoolkit: CLDF → network in memory", seconds, peer.peak_mib, note=note)

    ingest = stages.measure_ingest(context, context.scratch / "project", directory)
    ratio = seconds / ingest.seconds_to_edges
    yield Result(
        "colexis: CLDF → network on disk",
        ingest.seconds_to_edges,
        ingest.peak_mib_to_edges,
        note=f"{ratio:.1f}× as fast; {ingest.senses:,} forms, {ingest.edges:,} edges",
    )
    note = f"{peer.seconds / ingest.process.seconds:.1f}× as fast as cltoolkit with its imports"
    yield ingest.process.to_result("colexis: the same with imports and a loaded graph", note=note)


def build_cltoolkit_network(directory: str) -> tuple[float, int, int]:
    """Return the seconds, the forms, and the edges: one for each variety and pair of concepts."""
    from cltoolkit import Wordlist
    from pycldf import Dataset

    start_time = time.perf_counter()
    metadata = sorted(Path(directory).glob("*/cldf/cldf-metadata.json"))
    wordlist = Wordlist([Dataset.from_metadata(path) for path in metadata])
    concepts, network = defaultdict(set), defaultdict(set)
    for form in wordlist.forms:
        if form.concept:
            concepts[form.language.id, str(form.graphemes) or form.form].add(form.concept.id)
    for (variety, _), colexified in concepts.items():
        for pair in combinations(sorted(colexified), 2):
            network[pair].add(variety)
    return time.perf_counter() - start_time, len(wordlist), sum(map(len, network.values()))


def _create_environment(environment: Path) -> None:
    venv.create(environment, with_pip=True, symlinks=True)
    subprocess.run(
        [environment / "bin/python", "-m", "pip", "install", "-q", REQUIREMENT], check=True
    )
