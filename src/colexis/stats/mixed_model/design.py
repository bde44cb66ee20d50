"""The design that all traits of one set of languages share, and the part that one trait uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from colexis.stats.mixed_model.cholesky import compute_variable_order
from colexis.stats.mixed_model.lattice import KNOTS_PER_POINT, choose_ranges, locate_knots


class Term(IntEnum):
    """A group of coefficients. Those before `FIXED` each have an estimated standard deviation."""

    FAMILY = 0
    BRANCH = 1
    LOCAL = 2
    REGIONAL = 3
    CONTINENTAL = 4
    SOURCE = 5
    FIXED = 6


SPATIAL_TERMS = (Term.LOCAL, Term.REGIONAL, Term.CONTINENTAL)
#: The first coefficients are the intercept, the area's effect and the slopes of the covariates.
INTERCEPT, AREA, FIRST_COVARIATE = 0, 1, 2
COVARIATE_COUNT = 2
FIXED_COUNT = FIRST_COVARIATE + COVARIATE_COUNT


class Forest(NamedTuple):
    """Trees over languages. A parent precedes its children, and a root's parent is -1."""

    parents: np.ndarray
    lengths: np.ndarray
    #: The node whose value each language takes. Several languages may share one.
    node_of_language: np.ndarray

    def compute_ancestry(self) -> csr_array:
        """Return the languages × nodes indicator of each language's node and its ancestors."""
        languages, nodes = np.arange(len(self.node_of_language)), self.node_of_language
        cells = []
        while len(nodes):
            cells.append((languages, nodes))
            has_parent = self.parents[nodes] >= 0
            languages, nodes = languages[has_parent], self.parents[nodes[has_parent]]
        rows, columns = np.hstack(cells)
        shape = len(self.node_of_language), len(self.parents)
        return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


class Trait(NamedTuple):
    """A binary trait in some of a design's languages."""

    #: The distinct indices of the languages.
    languages: np.ndarray
    #: 1 or 0 for each of them, or NaN for one that is only to be predicted.
    values: np.ndarray
    #: Their indicator matrix over the design's sources. None uses all the sources of each.
    sources: csr_array | None = None
    #: Their `COVARIATE_COUNT` covariates, on a logarithmic scale. None is all zeros.
    covariates: np.ndarray | None = None

    def select_rows(self, mask: np.ndarray) -> Trait:
        """Return the trait in the languages where `mask` is true."""
        return Trait(*(None if field is None else field[mask] for field in self))  # type: ignore[arg-type]


@dataclass(frozen=True)
class TraitDesign:
    """The coefficients that one trait depends on, in elimination order."""

    #: A row for each language, then a row for each coefficient's prior: itself less its parent.
    matrix: csr_array
    terms: np.ndarray
    #: The coefficients that have a parent, deepest first, with their parents and branch lengths.
    children: np.ndarray
    parents: np.ndarray
    lengths: np.ndarray
    #: The index in `matrix.data` of each child's entry for its parent.
    parent_entries: np.ndarray
    #: The index of each coefficient in the `ModelDesign`.
    columns: np.ndarray


class ModelDesign:
    """The `forest`, unit vectors `points` (NaN if unknown) and `sources` of a set of languages.

    `sources` is a languages × sources indicator matrix. The model has only the given `terms`.
    """

    def __init__(
        self,
        forest: Forest,
        points: np.ndarray,
        sources: csr_array,
        terms: Sequence[Term] = tuple(Term),
    ) -> None:
        self.forest, self.points, self.sources = forest, points, csr_array(sources, dtype=float)
        self.ancestry = forest.compute_ancestry()
        self._is_located = np.isfinite(points).all(axis=1)
        self.ranges_km = choose_ranges(points[self._is_located])
        self._has_sources = Term.SOURCE in terms and sources.shape[1] > 1
        self._knots = {
            term: np.unique(locate_knots(points[self._is_located], range_km)[0])
            for term, range_km in zip(SPATIAL_TERMS, self.ranges_km, strict=True)
            if term in terms
        }
        language_count, node_count = self.ancestry.shape
        roots = self.ancestry[:, forest.parents < 0]
        cells = np.arange(language_count), forest.node_of_language
        blocks = {
            Term.SOURCE: self.sources[:, : sources.shape[1] * self._has_sources],
            Term.BRANCH: csr_array((np.ones(language_count), cells), self.ancestry.shape),
            # In a single family, the intercept is the family's effect.
            Term.FAMILY: roots[:, : roots.shape[1] * (roots.shape[1] > 1)],
        } | {term: self.interpolate(points, term) for term in self._knots}
        widths = [FIXED_COUNT, *(block.shape[1] for block in blocks.values())]
        self.terms = np.repeat([Term.FIXED, *blocks], widths)
        self._random = hstack(list(blocks.values()), format="csr")
        self._source_count, self._first_node = widths[1], widths[0] + widths[1]
        self._shared = self._random[:, self._source_count :]
        self._node_count = node_count

    @cached_property
    def _order(self) -> np.ndarray:
        """The coefficients in a fill-reducing order."""
        forest = self.forest
        children = np.flatnonzero(forest.parents >= 0)
        ends = np.column_stack([children, forest.parents[children]]).ravel() + self._source_count
        branches = csr_array(
            (np.ones(len(ends)), (np.arange(len(ends)) // 2, ends)),
            (len(children), self._random.shape[1]),
        )
        order = compute_variable_order(vstack([self._random, branches], format="csr"))
        return np.concatenate([np.arange(FIXED_COUNT), FIXED_COUNT + order])

    def interpolate(self, points: np.ndarray, term: Term) -> csr_array:
        """Return the points × knots weights of `term`, omitting knots that no language uses."""
        rows, knots = np.flatnonzero(np.isfinite(points).all(axis=1)), self._knots[term]
        keys, weights = locate_knots(points[rows], self.ranges_km[term - Term.LOCAL])
        is_used = np.isin(keys, knots).ravel()
        cells = rows.repeat(KNOTS_PER_POINT)[is_used], knots.searchsorted(keys.ravel()[is_used])
        return csr_array((weights.ravel()[is_used], cells), (len(points), len(knots)))

    def evaluate_surface(self, coefficients: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Return the sum of the spatial terms at `points`, given all the `coefficients`."""
        fields = (self.interpolate(points, t) @ coefficients[self.terms == t] for t in self._knots)
        return sum(fields, np.zeros(len(points)))

    def get_sources(self, trait: Trait) -> csr_array:
        """Return the indicator matrix of the sources of each of `trait`'s languages."""
        return self.sources[trait.languages] if trait.sources is None else trait.sources

    def restrict_to_trait(self, trait: Trait) -> TraitDesign:
        """Return the design of `trait`. Its `AREA` column is a placeholder of ones."""
        row_count, forest = len(trait.languages), self.forest
        fixed = np.ones((row_count, FIXED_COUNT))
        fixed[:, FIRST_COVARIATE:] = 0
        if trait.covariates is not None:
            observed = trait.covariates[np.isfinite(trait.values)]
            fixed[:, FIRST_COVARIATE:] = trait.covariates - observed.mean(axis=0)
        shared = self._shared[trait.languages]
        rows = np.arange(row_count)
        # The rows, design columns and values of the languages' entries, block by block.
        blocks = [
            (rows.repeat(FIXED_COUNT), np.tile(np.arange(FIXED_COUNT), row_count), fixed.ravel()),
            (rows.repeat(np.diff(shared.indptr)), self._first_node + shared.indices, shared.data),
        ]
        if self._has_sources:
            sources = self.get_sources(trait)
            sizes = np.diff(sources.indptr)
            weights = sizes.repeat(sizes) ** -0.5
            blocks.append((rows.repeat(sizes), FIXED_COUNT + sources.indices, weights))
        rows, used_columns, values = map(np.concatenate, zip(*blocks, strict=True))
        is_used = np.zeros(len(self.terms), bool)
        is_used[:FIXED_COUNT] = is_used[used_columns] = True
        is_used[self._first_node + self.ancestry[trait.languages].indices] = True
        columns = self._order[is_used[self._order]]
        index = np.empty(len(self.terms), int)
        index[columns] = np.arange(len(columns))
        node_index = index[self._first_node :]
        is_used_node = is_used[self._first_node : self._first_node + self._node_count]
        nodes = np.flatnonzero(is_used_node & (forest.parents >= 0))[::-1]
        children, parents = node_index[nodes], node_index[forest.parents[nodes]]
        identity = np.arange(len(columns))
        cells = (
            np.concatenate([rows, row_count + identity, row_count + children]),
            np.concatenate([index[used_columns], identity, parents]),
        )
        data = np.concatenate([values, np.ones(len(identity) + len(children))])
        matrix = csr_array((data, cells), (row_count + len(columns), len(columns)))
        matrix.sort_indices()
        parent_entries = matrix.indptr[row_count + children] + (parents > children)
        branches = children, parents, forest.lengths[nodes], parent_entries
        return TraitDesign(matrix, self.terms[columns], *branches, columns)
