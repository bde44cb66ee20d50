"""The test of whether a binary trait, such as a colexification, is more frequent inside an area."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array

from colexis.stats.intervals import compute_newcombe_interval
from colexis.stats.permutation_kernel import (
    INSIDE,
    OUTSIDE,
    StratifiedResult,
    run_permutation_tests,
)
from colexis.typology.pair_counts import (
    PairCounts,
    SampleHierarchy,
    compute_rate,
    create_group_matrix,
    create_pair_counts,
)

#: The significance level, and one minus the coverage of confidence intervals.
ALPHA = 0.05
_REPORT_COLUMNS = [
    *("area", "languages", "colexifying", "rate_inside", "rate_outside", "p_value", "effect"),
    *("effect_low", "effect_high", "p_any", "p_most", "robust", "mixed", "families"),
    *("colexifying_families", "compared", "languages_outside", "colexifying_outside", "p_floor"),
    *("compared_outside", "tested", "tested_outside"),
]

#: A language's value: the share of its varieties that colexify, or whether any or most do.
type AggregationRule = Literal["share", "any", "most"]


class AreaMembership(NamedTuple):
    """An area's `name`, and in `sides` INSIDE, OUTSIDE or UNASSIGNED for each sampled language."""

    name: str
    sides: np.ndarray
    controls_descent: bool = True


@dataclass
class ArealTest:
    """Tests of the pairs in `variety_counts` (pairs × varieties) against `areas`.

    `across_datasets` disables stratification by dataset. The methods' `tests` parameter is an
    array of (pair index, area index) rows. A "pair" may be any binary trait of varieties. Another
    method of testing overrides `compute_statistics` and `_report_results`.
    """

    hierarchy: SampleHierarchy
    variety_counts: PairCounts
    areas: Sequence[AreaMembership]
    across_datasets: bool = False

    @cached_property
    def language_counts(self) -> PairCounts:
        """The pairs × languages counts of varieties."""
        return self.variety_counts.sum_by_group(self.hierarchy.language_of_variety)

    @cached_property
    def _lect_counts(self) -> PairCounts:
        if self.across_datasets:
            return self.language_counts
        return self.variety_counts.sum_by_group(self.hierarchy.lect_of_variety)

    @cached_property
    def _sides(self) -> np.ndarray:
        sides = np.array([area.sides for area in self.areas], np.int8)
        return sides.reshape(len(self.areas), len(self.hierarchy.languages))

    def list_tests(self) -> np.ndarray:
        """Return every (pair index, area index) combination."""
        shape = (self.variety_counts.attested.shape[0], len(self.areas))
        return np.argwhere(np.ones(shape, bool))

    def count_languages(self, tests: np.ndarray) -> dict[str, np.ndarray]:
        """Count the attesting and colexifying languages on each side of each of `tests`."""
        binary = self.language_counts.binarize()
        mixed = self.language_counts.shares.copy()
        mixed.data = (mixed.data < 1).astype(float)

        def count_side(languages: csr_array, side: int) -> np.ndarray:
            sums = languages @ (self._sides == side).T.astype(np.float32)
            return sums[tests[:, 0], tests[:, 1]].astype(int)

        return {
            "languages": count_side(binary.attested, INSIDE),
            "colexifying": count_side(binary.colexified, INSIDE),
            "mixed": count_side(mixed, INSIDE),
            "languages_outside": count_side(binary.attested, OUTSIDE),
            "colexifying_outside": count_side(binary.colexified, OUTSIDE),
        }

    def count_families(self, languages: csr_array, tests: np.ndarray) -> np.ndarray:
        """Count, for each of `tests`, the inside families with a nonzero entry in `languages`."""
        members = (languages @ self._families_inside).tocoo()
        area_count, family_count = len(self.areas), self.hierarchy.family_of_language.max() + 1
        cells = members.row.astype(np.int64) * area_count + members.col // family_count
        counts = np.bincount(cells, minlength=languages.shape[0] * area_count)
        return counts[tests[:, 0] * area_count + tests[:, 1]]

    @cached_property
    def _families_inside(self) -> csr_array:
        """The indicator matrix of languages × (area, family)."""
        family = self.hierarchy.family_of_language
        area, language = np.nonzero(self._sides == INSIDE)
        cells = language, area * (family.max() + 1) + family[language]
        shape = len(family), len(self.areas) * (family.max() + 1)
        return csr_array((np.ones(len(area), np.float32), cells), shape=shape)

    def compute_statistics(
        self, tests: np.ndarray, rule: AggregationRule = "share", screen: bool = False
    ) -> dict[str, np.ndarray]:
        """Return the `StratifiedResult` fields of `tests`, aggregating varieties by `rule`.

        `screen` allows a p-value of 1 in place of the exact one for a test that cannot be a
        discovery.
        """
        hierarchy = self.hierarchy
        language, dataset = hierarchy.language_of_lect, hierarchy.dataset_of_lect
        richness = hierarchy.richness_of_lect
        if self.across_datasets:
            richness = np.bincount(language, richness) / np.bincount(language)
            language, dataset = np.arange(len(richness)), np.zeros(len(richness), int)
        attested, shares = self._lect_counts.attested, self._lect_counts.shares
        if rule != "share":
            states = self.language_counts.shares > {"any": 0, "most": 0.5}[rule]
            shares = (states.astype(float) @ create_group_matrix(language).T).tocsr()
            shares = shares.multiply(attested.sign())
        results = np.zeros((len(tests), len(StratifiedResult._fields)))
        by_family = np.array([area.controls_descent for area in self.areas], bool)[tests[:, 1]]
        groupings = (hierarchy.family_of_language[language], language)
        for mask, family in zip((by_family, ~by_family), groupings, strict=True):
            if mask.any():
                lects, sides = (family, dataset, richness), self._sides[:, language]
                results[mask] = run_permutation_tests(
                    tests[mask], attested, shares, lects, sides, screen
                )
        return dict(zip(StratifiedResult._fields, results.T, strict=True))

    def create_report(self, tests: np.ndarray) -> pd.DataFrame:
        """Return the counts, rates, p-values, effect and interval of each of `tests`."""
        counts = self.count_languages(tests)
        rows = self._report_results(tests, counts)
        rows = rows.assign(
            **counts,
            area=np.array([area.name for area in self.areas], object)[tests[:, 1]],
            rate_inside=compute_rate(counts["colexifying"], counts["languages"]),
            rate_outside=compute_rate(counts["colexifying_outside"], counts["languages_outside"]),
            robust=(rows[["p_value", "p_any", "p_most"]] < ALPHA).all(axis=1),
            families=self.count_families(self.language_counts.attested, tests),
            colexifying_families=self.count_families(self.language_counts.colexified, tests),
        )
        return rows[list(dict.fromkeys([*_REPORT_COLUMNS, *rows]))]

    def _report_results(self, tests: np.ndarray, counts: dict[str, np.ndarray]) -> pd.DataFrame:
        """Return the columns of the report that depend on the method of testing."""
        result = self.compute_statistics(tests)
        inside = result["share_inside"], result["effective_size_inside"]
        outside = result["share_outside"], result["effective_size_outside"]
        low, high = compute_newcombe_interval(*inside, *outside)
        return pd.DataFrame(
            {
                "p_value": result["p_value"],
                "effect": result["share_inside"] - result["share_outside"],
                "effect_low": low,
                "effect_high": high,
                "p_any": self.compute_statistics(tests, "any")["p_value"],
                "p_most": self.compute_statistics(tests, "most")["p_value"],
                "compared": result["families_compared"].astype(int),
                "p_floor": result["p_floor"],
                "compared_outside": result["families_compared_outside"].astype(int),
                "tested": result["languages_compared"].astype(int),
                "tested_outside": result["languages_compared_outside"].astype(int),
                "method": "permutation",
            }
        )


def run_trait_tests(
    hierarchy: SampleHierarchy,
    attested: np.ndarray,
    present: np.ndarray,
    areas: Sequence[AreaMembership],
    across_datasets: bool = False,
    test_type: type[ArealTest] = ArealTest,
) -> pd.DataFrame:
    """Test binary traits against `areas`. The column `trait` is the row in `attested`.

    `attested` and `present` are traits × varieties Boolean arrays, in the order of
    `hierarchy.varieties`: whether a variety has data on the trait, and whether it has the trait.
    """
    areal_test = test_type(hierarchy, create_pair_counts(attested, present), areas, across_datasets)
    tests = areal_test.list_tests()
    return areal_test.create_report(tests).assign(trait=tests[:, 0])


def report_by_dataset(
    hierarchy: SampleHierarchy,
    counts: PairCounts,
    areas: Sequence[AreaMembership],
    tests: np.ndarray,
    test_type: type[ArealTest] = ArealTest,
) -> pd.DataFrame:
    """Repeat each of `tests` within every dataset that attests its pair inside its area.

    The result is indexed by row of `tests`. Datasets with more inside languages come first.
    """
    dataset = hierarchy.dataset_of_lect[hierarchy.lect_of_variety]
    split_counts, split_tests, test_index, dataset_index = _split_tests(counts, tests, dataset)
    areal_test = test_type(hierarchy, split_counts, areas)
    sizes = areal_test.count_languages(split_tests)["languages"]
    order = np.lexsort((-sizes, test_index, sizes == 0))[: np.count_nonzero(sizes)]
    rows = areal_test.create_report(split_tests[order]).set_axis(test_index[order])
    rows.insert(1, "dataset", hierarchy.datasets[dataset_index[order]])
    return rows


def count_replications(
    hierarchy: SampleHierarchy,
    counts: PairCounts,
    areas: Sequence[AreaMembership],
    tests: np.ndarray,
) -> pd.DataFrame:
    """Count the independent sources that support each of `tests`.

    `attesting_sources` have the colexification inside the area. `testable_sources` have enough
    comparable families to reach `ALPHA` alone, and `replications` do reach it.
    """
    source = hierarchy.source_of_variety
    split_counts, split_tests, test_index, _ = _split_tests(counts, tests, source)
    areal_test = ArealTest(hierarchy, split_counts, areas)
    sizes = areal_test.count_languages(split_tests)
    is_comparable = (sizes["languages"] > 0) & (sizes["languages_outside"] > 0)
    result = areal_test.compute_statistics(split_tests[is_comparable])
    supporting_tests = {
        "replications": test_index[is_comparable][result["p_value"] < ALPHA],
        "testable_sources": test_index[is_comparable][result["p_floor"] < ALPHA],
        "attesting_sources": test_index[sizes["colexifying"] > 0],
    }
    return pd.DataFrame(
        {name: np.bincount(rows, minlength=len(tests)) for name, rows in supporting_tests.items()}
    )


def _split_tests(
    counts: PairCounts, tests: np.ndarray, group_of_variety: np.ndarray
) -> tuple[PairCounts, np.ndarray, np.ndarray, np.ndarray]:
    """Split each of `tests` into one test per group of varieties that attests its pair.

    Returns the counts, with a row per new test, the new tests, and each one's row in `tests` and
    group.
    """
    group_count = group_of_variety.max() + 1
    selected = counts[tests[:, 0]]
    attested, colexified = selected.attested.tocoo(), selected.colexified.tocoo()
    is_attested = np.zeros((len(tests), group_count), bool)
    is_attested[attested.row, group_of_variety[attested.col]] = True
    test_index, group = np.nonzero(is_attested)
    new_rows = is_attested.cumsum().reshape(is_attested.shape) - 1

    def split_rows(cells: coo_array) -> csr_array:
        indices = new_rows[cells.row, group_of_variety[cells.col]], cells.col
        return csr_array((cells.data, indices), shape=(len(group), len(group_of_variety)))

    split_tests = np.column_stack([np.arange(len(group)), tests[test_index, 1]])
    return PairCounts(split_rows(attested), split_rows(colexified)), split_tests, test_index, group
