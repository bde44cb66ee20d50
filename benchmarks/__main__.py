"""Benchmark colexis against its peers, and print the results as Markdown tables."""

import argparse
import compileall
import sys
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import jobs, table
from benchmarks.harness import ROOT, JobContext
from benchmarks.jobs import JOBS


def main() -> None:
    options = _parse_arguments()
    directory = options.folder.expanduser().resolve()
    results_directory = directory / ("small-measurements" if options.small else "measurements")
    results_directory.mkdir(parents=True, exist_ok=True)
    selected = [name for name in JOBS if name in (options.jobs or JOBS) and not options.report]
    # Precompile, as pip does on install, so that bytecode compilation is not timed.
    compileall.compile_dir(ROOT / "src/colexis", quiet=1)
    installations = {"": Path(sys.executable)}
    if options.baseline:
        # Not `resolve`: a virtual environment's interpreter is a symlink.
        installations["-baseline"] = options.baseline.absolute()
    failed = []
    for name, suffix in product(selected, installations):
        label = name + suffix
        print(f"{label}…", file=sys.stderr)
        start_time = time.perf_counter()
        with TemporaryDirectory(prefix="scratch-", dir=directory) as scratch_directory:
            context = JobContext(
                options.data.resolve(),
                directory,
                Path(scratch_directory),
                options.small,
                python=installations[suffix],
                projects_name=f"projects{suffix}",
            )
            if not jobs.run_job(
                name, context, results_directory / f"{label}.jsonl", options.minutes
            ):
                failed.append(label)
        print(
            f"{label} took {table.format_duration(time.perf_counter() - start_time)}.\n",
            file=sys.stderr,
        )
    files = {
        JOBS[name].title + suffix.replace("-", ", "): results_directory / f"{name}{suffix}.jsonl"
        for name, suffix in product(options.jobs or JOBS, installations)
    }
    print(table.render_report({title: path for title, path in files.items() if path.exists()}))
    if failed:
        sys.exit(f"These jobs did not finish: {' '.join(failed)}")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="jobs:\n" + "\n".join(f"  {name:12}{job.title}" for name, job in JOBS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="the jobs to run (default: all)")
    parser.add_argument("--small", action="store_true", help="smoke-test the jobs on tiny inputs")
    parser.add_argument("--report", action="store_true", help="print the last results; run nothing")
    parser.add_argument(
        "--baseline",
        type=Path,
        metavar="PYTHON",
        help="run each job again on the colexis that this interpreter imports",
    )
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    parser.add_argument(
        "--folder",
        type=Path,
        default="~/.cache/colexis-benchmarks",
        help="for results, projects and generated inputs (default: %(default)s)",
    )
    parser.add_argument(
        "--minutes", type=float, default=20, help="stop a job that takes longer (default: 20)"
    )
    options = parser.parse_args()
    if unknown := [name for name in options.jobs if name not in JOBS]:
        parser.error(f"unknown job {unknown[0]!r}; choose from {', '.join(JOBS)}")
    return options


if __name__ == "__main__":
    main()
