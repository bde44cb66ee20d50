"""Compare the mixed model's area effects and CPU time with mgcv's and brms's.

    python benchmarks/mixed_model_peers.py PROJECT [mgcv] [brms]

The project needs PanLex, and R needs both packages. R builds its own spatial kernels, exact where
colexis uses lattices. brms's time excludes its compilation. R fits 400 languages only, which is a
lower bound of its time for 2,000.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from colexis import Project
from colexis.services.areas import resolve_memberships
from colexis.services.concepts import resolve_pair
from colexis.stats.mixed_model.area_effect import AreaTester
from colexis.stats.mixed_model.design import Trait
from colexis.typology.model_data import ModelData, get_model_data

CASES = [("EAT", "DRINK", "Sahul"), ("BARK", "SKIN", "Papunesia"), ("EAR", "LEAF", "Africa")]
LANGUAGE_COUNT, LARGE_LANGUAGE_COUNT = 400, 2000


def load_case(
    project: Project, a: str, b: str, area: str, language_count: int
) -> tuple[ModelData, Trait, np.ndarray]:
    """Return the pair's trait in `language_count` random languages, and the area's indicator."""
    filters = {"datasets": ["panlex"]} if language_count == LANGUAGE_COUNT else {}
    sample = project.context.select_sample(filters)
    data, (source, target) = get_model_data(sample), resolve_pair(sample.lexicon, a, b)
    trait = data.create_trait(sample.count_pairs([source.id], [target.id]), 0)
    trait = trait.select_rows(np.isfinite(data.points[trait.languages]).all(axis=1))
    trait = trait.select_rows(
        np.random.default_rng(0).permutation(len(trait.values)) < language_count
    )
    trait.covariates[:, 1] = 0
    return data, trait, (resolve_memberships(sample, area)[0].sides == 1).astype(float)


def write_case(data: ModelData, trait: Trait, inside: np.ndarray, directory: Path) -> None:
    forest, languages = data.forest, trait.languages
    children, nodes = np.flatnonzero(forest.parents >= 0), forest.node_of_language[languages]
    cells, shape = (children, forest.parents[children]), (len(forest.parents),) * 2
    branches = csr_array((forest.lengths[children], cells), shape)
    directory.mkdir()
    distances = shortest_path(branches, directed=False, indices=nodes)[:, nodes]
    np.savetxt(directory / "tree.csv", np.minimum(distances, 1e6), "%g", ",")
    pd.DataFrame(data.points[languages], columns=list("xyz")).assign(
        value=trait.values,
        area=inside[languages],
        richness=trait.covariates[:, 0],
        kin=data.hierarchy.family_of_language[languages],
    ).to_csv(directory / "languages.csv", index=False)


def fit_case(data: ModelData, trait: Trait, inside: np.ndarray) -> list[float]:
    """Return the area's effect, its interval and the CPU time."""
    # The first fit builds the design and loads the compiled kernels.
    for _ in range(2):
        start = time.process_time()
        effect = AreaTester(data.pooled_test_design, trait).estimate_effect(inside)
    return [effect.log_odds, effect.log_odds_low, effect.log_odds_high, time.process_time() - start]


def print_results(peer: str, results: list[list[float]]) -> None:
    for (a, b, area), (effect, low, high, seconds) in zip(CASES, results, strict=True):
        estimate = f"{effect:.2f} ({low:.2f} to {high:.2f})"
        print(f"| {a}–{b}, {area} | {peer} | {estimate} | {seconds:.3f} s |", flush=True)


def main() -> None:
    project, script = Project(sys.argv[1]), Path(__file__).with_suffix(".R")
    cases = [load_case(project, *case, LANGUAGE_COUNT) for case in CASES]
    print_results("colexis", [fit_case(*case) for case in cases])
    large_case = load_case(project, *CASES[0], LARGE_LANGUAGE_COUNT)
    print(f"colexis, {len(large_case[1].values)} languages: {fit_case(*large_case)[-1]:.3f} s")
    with TemporaryDirectory() as directory:
        for index, case in enumerate(cases):
            write_case(*case, Path(directory, str(index)))
        for peer in sys.argv[2:] or ["mgcv", "brms"]:
            output = subprocess.check_output(["Rscript", script, peer, directory], text=True)
            rows = [line.split(",") for line in output.splitlines() if line.startswith("result")]
            print_results(peer, [list(map(float, row[1:])) for row in rows])


if __name__ == "__main__":
    main()
