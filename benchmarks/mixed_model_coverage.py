"""Coverage of the 95% intervals of `decompose`, on traits with known shares of variance.

    python benchmarks/mixed_model_coverage.py LANGUAGE_COUNT TRAIT_COUNT

Each trait's standard deviations are drawn from their priors, and its log-odds from the model.
"""

import sys

import numpy as np
import pandas as pd
from scipy.sparse.linalg import spsolve

from colexis.catalog.tree import LanguageTree
from colexis.geography.geometry import compute_distances
from colexis.stats.mixed_model import prior, summaries
from colexis.stats.mixed_model.design import FIXED_COUNT, INTERCEPT, ModelDesign, Trait
from colexis.typology.calibration import Simulator
from colexis.typology.model_data import ModelData
from colexis.typology.pair_counts import SampleHierarchy

SHARES = summaries.Decomposition._fields[1:5]


def create_design(language_count: int, rng: np.random.Generator) -> ModelDesign:
    """Return a design in which half of the languages come from 12 regional sources."""
    world = Simulator(language_count, rng)
    regions = compute_distances(world.points, world.points[:12]).argmin(axis=0) + 1
    sources = regions * (rng.random(language_count) < 0.5)
    varieties = {"counts_as": world.languages["language"], "dataset": sources, "richness": 1.0}
    hierarchy = SampleHierarchy(pd.DataFrame(varieties), world.languages)
    return ModelData(hierarchy, LanguageTree({})).design


def simulate_trait(design: ModelDesign, rng: np.random.Generator) -> tuple[Trait, np.ndarray]:
    """Return a trait and its true `SHARES`."""
    count = len(design.points)
    trait = Trait(np.arange(count), np.zeros(count))
    layout, sds = design.restrict_to_trait(trait), rng.exponential(prior.PRIOR_SD_MEANS)
    decay = rng.normal(np.log(prior.PRIOR_DECAY), prior.PRIOR_DECAY_SD)
    precisions = prior.CoefficientPrior(layout, np.append(np.log(sds), decay)).precisions
    coefficients = spsolve(layout.matrix[count:], rng.normal(0, precisions**-0.5))
    coefficients[:FIXED_COUNT] = 0
    coefficients[INTERCEPT] = rng.uniform(-6, -1)
    values = layout.matrix[:count] @ coefficients + rng.logistic(size=count) > 0
    variances = np.append(np.add.reduceat(sds**2, [0, 2, 5]), summaries.RESIDUAL_VARIANCE)
    return trait._replace(values=values.astype(float)), variances / variances.sum()


def main() -> None:
    rng = np.random.default_rng(0)
    design, is_covered = create_design(int(sys.argv[1]), rng), []
    for _ in range(int(sys.argv[2])):
        trait, shares = simulate_trait(design, rng)
        result = summaries.decompose_trait(design, trait)
        if result.status == "ok":
            _, low, high = np.transpose(result[1:5])
            is_covered.append((low <= shares) & (shares <= high))
    print(f"{len(is_covered)} traits decomposed")
    print(pd.DataFrame(is_covered, columns=SHARES).mean().map("{:.1%}".format).to_string())


if __name__ == "__main__":
    main()
