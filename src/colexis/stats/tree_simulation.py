"""Simulation of binary traits that evolve on a tree as a Markov chain, not as the mixed model."""

import numpy as np

from colexis.stats.mixed_model.design import Forest


def resolve_polytomies(forest: Forest, points: np.ndarray) -> Forest:
    """Return a binary `forest` with a tip for each language, in which neighbours split last.

    `points` are the languages' unit vectors. A new internal branch is half as long as an old one.
    """
    ancestry, node_count = forest.compute_ancestry(), len(forest.parents)
    points = np.nan_to_num(points)
    centres = np.vstack([ancestry.T @ points / ancestry.sum(axis=0)[:, None], points])
    old_parents = np.concatenate([forest.parents, forest.node_of_language])
    old_lengths = np.concatenate([forest.lengths, np.ones(len(points))])
    parents: list[int] = []
    lengths, tips = [], np.zeros(len(points), int)

    def add_clade(members: np.ndarray, parent: int, length: float) -> None:
        node = len(parents)
        parents.append(parent)
        lengths.append(old_lengths[members[0]] if len(members) == 1 else length)
        if len(members) == 1:
            if members[0] >= node_count:
                tips[members[0] - node_count] = node
                return
            members = np.flatnonzero(old_parents == members[0])
        order = centres[members, np.ptp(centres[members], axis=0).argmax()].argsort()
        for half in np.array_split(members[order], min(len(members), 2)):
            add_clade(half, node, 0.5)

    for root in np.flatnonzero(forest.parents < 0):
        add_clade(np.array([root]), -1, 0)
    return Forest(np.array(parents), np.array(lengths), tips)


def date_forest(forest: Forest) -> Forest:
    """Return `forest` with all tips at one time: a node's age is log₂ of its number of tips."""
    ages = np.log2(forest.compute_ancestry().sum(axis=0))
    return forest._replace(lengths=np.maximum(ages[forest.parents] - ages, 0))


def simulate_markov_traits(
    forest: Forest, rates: np.ndarray, change_rates: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return traits × languages states that evolve on `forest` with the stationary means `rates`.

    Each trait is redrawn at its rate in `change_rates` per unit of branch length.
    """
    states = rng.random((len(forest.parents), len(rates))) < rates
    is_retained = rng.random(states.shape) < np.exp(-np.outer(forest.lengths, change_rates))
    for node in np.flatnonzero(forest.parents >= 0):
        states[node] = np.where(is_retained[node], states[forest.parents[node]], states[node])
    return states[forest.node_of_language].T
