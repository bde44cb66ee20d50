"""Generated wordlists: as many varieties as the shared Lexibank sets have, and ten times that."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import stages
from benchmarks.harness import JobContext, Result
from benchmarks.table import format_size
from colexis.catalog import bundled_tables, get_swadesh_list

VARIETY_COUNTS = 2_000, 20_000
SMALL_VARIETY_COUNTS = 30, 300
CONCEPT_COUNT = 3000
#: The mean share of a variety's concepts that share another concept's form.
COLEXIFICATION_RATE = 0.07
COMMANDS = [
    ("neighbours", "w1", "--language", "generated-0"),
    ("query", "edges-per-language"),
    ("areal", "FIRE", "TREE"),
    ("discover",),
    ("embed",),
]


def run_benchmark(context: JobContext) -> Iterator[Result]:
    """Time the ingest and the main commands at both sizes."""
    for variety_count in SMALL_VARIETY_COUNTS if context.small else VARIETY_COUNTS:
        project, size = context.create_directory() / "project", f"{variety_count:,} varieties"
        run = stages.measure_ingest(context, project, ensure_wordlist(context, variety_count))
        note = f"{run.senses:,} forms, {run.edges:,} edges; {format_size(run.disk_mib)} on disk"
        yield run.process.to_result(f"`ingest`, {size}", note=note)
        for command in COMMANDS:
            yield context.run_cli(*command, "--project", project).to_result(
                f"`{command[0]}`, {size}"
            )


def ensure_wordlist(context: JobContext, variety_count: int) -> Path:
    """Return the directory of a generated CLDF wordlist with `variety_count` varieties."""
    return context.get_or_create(
        f"wordlists/{variety_count}/generated", partial(write_cldf, variety_count=variety_count)
    )


def write_cldf(directory: Path, variety_count: int, seed: int = 0) -> None:
    """Write synthetic words for real languages and concepts.

    Families have Glottolog's sizes. Most lists are short and cover the same basic concepts, a few
    have thousands, and a few pairs of concepts are colexified far more often than the rest.
    """
    rng = np.random.default_rng(seed)
    languoids = (
        bundled_tables.read_bundled_table("languoids").to_pandas().query("level == 'language'")
    )
    codes = rng.choice(languoids["glottocode"], variety_count)
    ids = rng.permutation(
        bundled_tables.read_bundled_table("concepticon")["concepticon"].to_numpy()
    )
    concepts = pd.unique(np.concatenate([get_swadesh_list(207), ids]))[:CONCEPT_COUNT]
    partners = (
        rng.integers(0, 50 + 2 * np.arange(CONCEPT_COUNT)[:, None], (CONCEPT_COUNT, 100))
        % CONCEPT_COUNT
    )
    wordlists = []
    for variety, size in enumerate(rng.lognormal(5.5, 0.8, variety_count).clip(50, CONCEPT_COUNT)):
        elicited = np.argsort(np.arange(CONCEPT_COUNT) * rng.lognormal(0, 0.7, CONCEPT_COUNT))[
            : int(size)
        ]
        partner = partners[elicited, (rng.zipf(1.5, len(elicited)) - 1) % partners.shape[1]]
        is_colexified = (rng.random(len(elicited)) < COLEXIFICATION_RATE) & (elicited != 1)
        forms = np.char.add("w", np.where(is_colexified, partner, elicited).astype(str))
        columns = {"Language_ID": variety, "Parameter_ID": concepts[elicited], "Form": forms}
        wordlists.append(pd.DataFrame(columns))
    tables = {
        "forms": pd.concat(wordlists, ignore_index=True),
        "languages": pd.DataFrame({"Glottocode": codes}),
        "parameters": pd.DataFrame({"Concepticon_ID": concepts}, concepts),
    }
    directory.mkdir()
    for name, table in tables.items():
        table.to_csv(directory / f"{name}.csv", index_label="ID")
    table_metadata = [
        {
            "url": f"{name}.csv",
            "dc:conformsTo": f"http://cldf.clld.org/v1.0/terms.rdf#{name[:-1].title()}Table",
            "tableSchema": {"columns": [{"name": column} for column in ["ID", *table]]},
        }
        for name, table in tables.items()
    ]
    (directory / "metadata.json").write_text(
        json.dumps({"tables": table_metadata}), encoding="utf-8"
    )
