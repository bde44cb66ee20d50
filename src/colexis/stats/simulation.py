"""Simulation of inherited binary traits. Results are traits × languages Boolean arrays."""

import numpy as np
import pandas as pd


def simulate_family_traits(
    families: np.ndarray, rates: np.ndarray, rng: np.random.Generator, correlation: float
) -> np.ndarray:
    """Draw beta-binomial traits with mean `rates` and `correlation` within each of `families`."""
    family_indices, scale = pd.factorize(families)[0], 1 / correlation - 1
    shape = (len(rates), family_indices.max() + 1)
    family_rates = rng.beta(scale * rates[:, None], scale * (1 - rates[:, None]), shape)
    return rng.random((len(rates), len(families))) < family_rates[:, family_indices]


def simulate_branch_traits(
    families: np.ndarray,
    points: np.ndarray,
    rates: np.ndarray,
    rng: np.random.Generator,
    resample_rate: float = 0.1,
) -> np.ndarray:
    """Evolve traits with mean `rates` on trees that recursively bisect each family's `points`.

    Each branch redraws a trait with probability `resample_rate`. Related neighbours are thus the
    most similar, which is the hardest case for an area that divides a family.
    """
    traits = np.zeros((len(rates), len(families)), bool)

    def evolve_branch(members: np.ndarray, state: np.ndarray) -> None:
        if len(members) == 1:
            traits[:, members[0]] = state
            return
        axis = np.ptp(points[members], axis=0).argmax()
        for branch in np.array_split(members[points[members, axis].argsort()], 2):
            redrawn = rng.random(len(rates)) < rates
            evolve_branch(branch, np.where(rng.random(len(rates)) < resample_rate, redrawn, state))

    for family in np.unique(families):
        evolve_branch(np.flatnonzero(families == family), rng.random(len(rates)) < rates)
    return traits
