"""Every pair against every area, with control of the false-discovery rate over pairs."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from colexis import progress
from colexis.stats.fdr import compute_q_values
from colexis.stats.permutation_kernel import MAX_P_FLOOR
from colexis.typology.areal_test import ALPHA, ArealTest, AreaMembership, count_replications
from colexis.typology.pair_counts import PairCounts, SampleHierarchy

#: The minimum number of colexifying families inside the area of a finding.
MIN_FAMILIES = 3
_BATCH_SIZE = 2000


def iterate_batches(description: str, counts: PairCounts) -> Iterator[tuple[int, PairCounts]]:
    """Yield (offset, batch) over the pairs in `counts`, reporting progress as `description`."""
    pair_count = counts.attested.shape[0]
    with progress.track_task(description, pair_count) as advance:
        for start in range(0, max(pair_count, 1), _BATCH_SIZE):
            batch = counts[start : start + _BATCH_SIZE]
            yield start, batch
            advance(batch.attested.shape[0])


def discover_pairs(
    hierarchy: SampleHierarchy,
    counts: PairCounts,
    areas: Sequence[AreaMembership],
    across_datasets: bool = False,
    test_type: type[ArealTest] = ArealTest,
    min_families: int = MIN_FAMILIES,
) -> pd.DataFrame:
    """Return each testable pair at the best of `areas`, best first. `pair` is its row in `counts`.

    A pair's smallest p-value is corrected for its own number of testable areas (Bonferroni), and
    weighted by that number in Benjamini and Hochberg's procedure over pairs. The two cancel,
    leaving the smallest p-values, ranked over pairs and scaled by the number of all tests.
    An area in which fewer than `min_families` families colexify counts as a test, but is not
    reported, unless it is a family.
    """
    reports, screenings, test_count = [], [], 0
    for start, batch in iterate_batches("Testing pairs", counts):
        areal_test = test_type(hierarchy, batch, areas, across_datasets)
        screened, batch_test_count = _select_tests(areal_test, min_families)
        test_count += batch_test_count
        reports.append(report_best_areas(areal_test, screened, start))
        screenings.append(screened.assign(pair=screened["pair"] + start))
    # A test without a p-value, such as a fit that did not converge, is listed last.
    rows = sort_with_q_values(pd.concat(reports, ignore_index=True), test_count)
    max_p = ALPHA * (rows["q_value"] < ALPHA).sum() / max(test_count, 1)
    other_areas = _list_other_areas(pd.concat(screenings), max_p, areas)
    return rows.assign(other_areas=[other_areas.get(pair, []) for pair in rows["pair"]])


def find_best_areas(
    hierarchy: SampleHierarchy, counts: PairCounts, areas: Sequence[AreaMembership]
) -> pd.DataFrame:
    """Return only the columns `pair`, `area` and `q_value` of `discover_pairs`, unsorted."""
    tables, test_count = [], 0
    for start, batch in iterate_batches("Testing pairs", counts):
        areal_test = ArealTest(hierarchy, batch, areas)
        screened, batch_test_count = _select_tests(areal_test, MIN_FAMILIES)
        test_count += batch_test_count
        tests = screened.drop_duplicates("pair")[["pair", "area"]].to_numpy()
        p_values = areal_test.compute_statistics(tests)["p_value"]
        names = pd.array([area.name for area in areas], "str")[tests[:, 1]]
        tables.append(pd.DataFrame({"pair": start + tests[:, 0], "area": names, "p": p_values}))
    rows = pd.concat(tables, ignore_index=True)
    q_values = compute_q_values(rows.pop("p").to_numpy(), test_count)
    return rows.assign(q_value=q_values)


def _select_tests(areal_test: ArealTest, min_families: int) -> tuple[pd.DataFrame, int]:
    """Return the screened tests that may be reported, best first, and the count of all tests."""
    screened = screen_tests(areal_test, areal_test.list_tests())
    screened = screened[screened["p_floor"] <= MAX_P_FLOOR]
    tests = screened[["pair", "area"]].to_numpy()
    family_counts = areal_test.count_families(areal_test.language_counts.colexified, tests)
    is_family = np.array([not area.controls_descent for area in areal_test.areas], bool)
    return screened[(family_counts >= min_families) | is_family[tests[:, 1]]], len(screened)


def screen_tests(areal_test: ArealTest, tests: np.ndarray) -> pd.DataFrame:
    """Return the `pair`, `area` index, `p_value` and `p_floor` of `tests`, best first."""
    result = areal_test.compute_statistics(tests, screen=True)
    rows = pd.DataFrame(tests, columns=["pair", "area"]).assign(
        p_value=result["p_value"], p_floor=result["p_floor"]
    )
    return rows.iloc[
        np.lexsort((result["share_outside"] - result["share_inside"], rows["p_value"]))
    ]


def report_best_areas(areal_test: ArealTest, screened: pd.DataFrame, offset: int) -> pd.DataFrame:
    """Report each pair's first test in `screened`. `offset` is added to the `pair` column."""
    tests = screened.drop_duplicates("pair")[["pair", "area"]].to_numpy()
    replications = count_replications(
        areal_test.hierarchy, areal_test.variety_counts, areal_test.areas, tests
    )
    return areal_test.create_report(tests).join(replications).assign(pair=offset + tests[:, 0])


def sort_with_q_values(rows: pd.DataFrame, test_count: int) -> pd.DataFrame:
    """Add q-values for `test_count` tests to `rows`, and sort them by ascending p-value.

    A row stays `robust` only if its q-value is below `ALPHA`.
    """
    q_values = compute_q_values(rows["p_value"].fillna(1).to_numpy(), test_count)
    q_values[rows["p_value"].isna()] = np.nan
    rows.insert(list(rows).index("p_value") + 1, "q_value", q_values)
    rows["robust"] &= q_values < ALPHA
    return rows.sort_values(
        ["p_value", "effect", "pair"], ascending=[True, False, True], ignore_index=True
    )


def _list_other_areas(
    screened: pd.DataFrame, max_p: float, areas: Sequence[AreaMembership]
) -> dict[int, list[str]]:
    """Return, by pair, the areas after its best whose p-value is below `max_p`."""
    others = screened[screened["pair"].duplicated() & (screened["p_value"] < max_p)]
    return {
        pair: [areas[index].name for index in indices]
        for pair, indices in others.groupby("pair")["area"]
    }
