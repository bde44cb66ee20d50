"""A spatial scan for clusters that follow no predefined area."""

import numpy as np
import pandas as pd

from colexis.geography.geometry import compute_distances
from colexis.stats.permutation_kernel import UNASSIGNED
from colexis.stats.scan import generate_windows
from colexis.typology.analyses.discovery import (
    MIN_FAMILIES,
    iterate_batches,
    report_best_areas,
    screen_tests,
    sort_with_q_values,
)
from colexis.typology.areal_test import ALPHA, ArealTest, AreaMembership
from colexis.typology.pair_counts import PairCounts, SampleHierarchy, create_group_matrix

#: The minimum number of families that attest a scanned pair, so that enough lie outside a circle.
MIN_ATTESTED = 20


def _create_circles(hierarchy: SampleHierarchy) -> list[AreaMembership]:
    """Return the scan windows as areas, without duplicates."""
    points = hierarchy.languages[["latitude", "longitude"]].to_numpy(float)
    has_coordinates, areas_by_sides = np.isfinite(points).all(axis=1), {}
    for centre, radius, inside in generate_windows(
        points, hierarchy.family_of_language, compute_distances
    ):
        sides = np.where(has_coordinates, inside, UNASSIGNED)
        name = f"circle:{centre[0]:.0f},{centre[1]:.0f},{radius:.0f}"
        areas_by_sides[sides.tobytes()] = AreaMembership(name, sides)
    return list(areas_by_sides.values())


def scan_pairs(hierarchy: SampleHierarchy, counts: PairCounts) -> pd.DataFrame:
    """Return each pair's most significant circle. The column `pair` is its row in `counts`.

    `p_circle` is the circle's p-value. `p_value`, `p_any` and `p_most` are corrected for all
    circles (Bonferroni).
    """
    areas = _create_circles(hierarchy)
    families = counts.attested @ create_group_matrix(
        hierarchy.family_of_language[hierarchy.language_of_variety]
    )
    pairs = np.flatnonzero(np.diff(families.indptr) >= MIN_ATTESTED)
    reports = []
    for start, batch in iterate_batches("Scanning circles", counts[pairs]):
        areal_test = ArealTest(hierarchy, batch, areas)
        tests = areal_test.list_tests()
        tests = tests[
            areal_test.count_families(areal_test.language_counts.colexified, tests) >= MIN_FAMILIES
        ]
        reports.append(report_best_areas(areal_test, screen_tests(areal_test, tests), start))
    rows = pd.concat(reports, ignore_index=True)
    rows = rows.assign(pair=pairs[rows["pair"]], p_circle=rows["p_value"])
    p_columns = ["p_value", "p_any", "p_most"]
    rows[p_columns] = (rows[p_columns] * len(areas)).clip(upper=1)
    rows["robust"] = rows[p_columns].max(axis=1) < ALPHA
    return sort_with_q_values(rows, test_count=len(pairs))
