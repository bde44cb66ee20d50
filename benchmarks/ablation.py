"""What each feature of `weighted` and `enriched` adds on Multi-SimLex, as Markdown tables.

    python -m benchmarks.ablation PROJECT DATA/multisimlex

The complete models are the project's, trained if necessary. The ablated models are discarded.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from colexis import Project
from colexis.embed import model_storage
from colexis.embed.models.base import Model, TrainingData
from colexis.embed.registry import MODEL_CLASSES
from colexis.evaluate import Benchmark, predict_pairs, read_benchmarks, select_covered_pairs
from colexis.evaluate.intervals import estimate_difference, estimate_spearman
from colexis.reproduce.published_results import LANGUAGES

#: Features that apply only at query time, so omitting them needs no retraining.
QUERY_TIME_FEATURES = {"sense-weights", "dictionaries", "blending", "spelling", "translation"}
#: Per table: the model, whether to use syn2vec's pairs in the paper's languages, and the omissions.
TABLES = {
    "weighted": ("weighted", True, MODEL_CLASSES["weighted"].features),
    "enriched": (
        "enriched",
        True,
        ("glosses", "antonyms", "relations", "partial", "centring"),
    ),
    "word-vectors": ("enriched", True, ("dictionaries", "blending")),
    "unknown-words": ("enriched", False, ("dictionaries", "blending", "spelling", "translation")),
}

type ModelFactory = Callable[[tuple[str, ...]], Model]


def create_model_factory(project: Project, name: str, temporary_directory: Path) -> ModelFactory:
    """Return a function that builds the model `name` without the specified features."""
    baseline = project.models.get(name)
    data = TrainingData(
        project.lexicon, cache(project.graph.export_edges), baseline.cache_directory
    )

    def build_model(without: tuple[str, ...]) -> Model:
        settings, artifact = replace(baseline.settings, without=without), baseline.artifact
        if not QUERY_TIME_FEATURES.issuperset(without):
            artifact = model_storage.save_model(
                temporary_directory, {}, MODEL_CLASSES[name].train(data, settings)
            )
        return MODEL_CLASSES[name](artifact, settings, data.lexicon, data.cache_directory)

    return build_model


def generate_table_rows(
    build_model: ModelFactory, omissions: Sequence[str], benchmarks: list[Benchmark]
) -> Iterator[str]:
    """Yield rows for the complete model, for `pos=False`, and for each of `omissions`."""
    yield "| Without | Pairs | Spearman | Change on the same pairs |\n|---|--:|---|---|"
    pairs, baseline = [benchmark.pairs for benchmark in benchmarks], None
    for without, pos in [((), True), ((), False), *(((omission,), True) for omission in omissions)]:
        model = build_model(without)
        scores = [
            predict_pairs(model, benchmark, pos)["similarity"].to_numpy()
            for benchmark in benchmarks
        ]
        change = ""
        if baseline:
            change = "{:+.3f} ({:+.3f} to {:+.3f})".format(
                *estimate_difference(pairs, scores, baseline)
            )
        baseline = baseline or scores
        name = ", ".join(f"`{x}`" for x in without) or ("nothing" if pos else "part of speech")
        spearman = "{:.3f} ({:.3f} to {:.3f})".format(*estimate_spearman(pairs, scores))
        yield f"| {name} | {np.isfinite(np.concatenate(scores)).sum():,} | {spearman} | {change} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("multisimlex", type=Path)
    parser.add_argument("--split", default="even")
    parser.add_argument("--table", choices=TABLES, action="append")
    arguments = parser.parse_args()
    project = Project(arguments.project)
    all_benchmarks = [
        b.select_split(arguments.split) for b in read_benchmarks(arguments.multisimlex)
    ]
    # Select the same pairs whether or not the project has dictionaries.
    wordnet_names = project.lexicon.datasets.query("kind != 'dictionary'")["name"].tolist()
    reference = project.models.get("syn2vec", project.lexicon.restrict(wordnet_names))
    paper_benchmarks = [
        select_covered_pairs(reference, b) for b in all_benchmarks if b.language in LANGUAGES
    ]
    for title in arguments.table or TABLES:
        name, use_paper_pairs, omissions = TABLES[title]
        print(f"\n{title}\n")
        with TemporaryDirectory() as temporary_directory:
            build_model = create_model_factory(project, name, Path(temporary_directory))
            for row in generate_table_rows(
                build_model, omissions, paper_benchmarks if use_paper_pairs else all_benchmarks
            ):
                print(row, flush=True)


if __name__ == "__main__":
    main()
