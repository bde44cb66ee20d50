"""The areal test by the phylogenetic and spatial mixed model."""

from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.special import betaln

from colexis.stats.mixed_model.area_effect import AreaEffect, AreaTester, Status
from colexis.stats.permutation_kernel import INSIDE, MAX_P_FLOOR, OUTSIDE
from colexis.typology.areal_test import ALPHA, AggregationRule, ArealTest
from colexis.typology.model_data import ModelData, get_model_data, map_pairs
from colexis.typology.sampling import LanguageSample, cache_per_sample

#: A search scores a test if Fisher's p-value over languages or over families is below this.
MAX_FISHER_P = 0.01
#: It then fits the model if the score exceeds this.
MIN_SCORE = 2.5
#: At least this many tests of a batch pass each stage, so a small search is not screened.
MIN_SCREENED_COUNT = 50


class PhylogeneticTest(ArealTest):
    """Tests by the mixed model. `create_test_type` supplies the class variables."""

    data: ClassVar[ModelData]
    #: Whether an area defined as a family gets the permutation test, instead of no result.
    permutes_families: ClassVar[bool]

    @cached_property
    def _insides(self) -> np.ndarray:
        return np.select([self._sides == INSIDE, self._sides == OUTSIDE], [1.0, 0.0], np.nan)

    @cached_property
    def _controls_descent(self) -> np.ndarray:
        return np.array([area.controls_descent for area in self.areas], bool)

    @cached_property
    def _effects(self) -> dict[tuple[int, int], AreaEffect]:
        return {}

    def _create_tester(self, pair: int, rule: AggregationRule = "any") -> AreaTester:
        trait = self.data.create_trait(self.variety_counts, pair)
        if rule == "most":
            shares = self.language_counts.shares[[pair]].toarray()[0, trait.languages]
            trait = trait._replace(values=(shares > 0.5).astype(float))
        design = self.data.pooled_test_design if self.across_datasets else self.data.test_design
        return AreaTester(design, trait)

    def _estimate_effect(self, tester: AreaTester, area: int) -> AreaEffect:
        if not self.areas[area].controls_descent:
            return AreaEffect(Status.DESCENT_CONFOUNDED)
        return tester.estimate_effect(self._insides[area])

    def compute_statistics(
        self, tests: np.ndarray, rule: AggregationRule = "share", screen: bool = False
    ) -> dict[str, np.ndarray]:
        """Screen `tests` for a search: return `p_value`, `p_floor` and the two sides' shares.

        A test that is screened out has a p-value of 1, and an untestable one a `p_floor` of 1.
        """
        counts = self.count_languages(tests)
        p_floors, p_values = _compute_p_floors(counts), np.ones(len(tests))
        p_floors[~self._controls_descent[tests[:, 1]]] = 1
        rows = np.flatnonzero(p_floors <= MAX_P_FLOOR)
        screened_out = AreaEffect(Status.SCREENED_OUT)
        self._effects.update(dict.fromkeys(map(tuple, tests[rows].tolist()), screened_out))
        rows = rows[_select_lowest(self._compute_fisher_p(tests[rows]), MAX_FISHER_P)]
        rows = rows[_select_lowest(-self._compute_scores(tests[rows]), -MIN_SCORE)]

        def run_test(row: int) -> float:
            pair, area = tests[row].tolist()
            self._effects[pair, area] = self._estimate_effect(self._create_tester(pair), area)
            return self._effects[pair, area].p_value

        p_values[rows] = list(map_pairs("Fitting the model", run_test, rows.tolist()))
        return {
            "p_value": p_values,
            "p_floor": np.where(np.isnan(p_values), 1, p_floors),
            "share_inside": counts["colexifying"] / np.maximum(counts["languages"], 1),
            "share_outside": counts["colexifying_outside"]
            / np.maximum(counts["languages_outside"], 1),
        }

    def _compute_fisher_p(self, tests: np.ndarray) -> np.ndarray:
        """Return the smaller of Fisher's p-values over languages and over families."""
        from scipy.stats import hypergeom

        counts, languages = self.count_languages(tests), self.language_counts
        totals = (counts[name] + counts[f"{name}_outside"] for name in ("languages", "colexifying"))
        language_p = hypergeom.sf(counts["colexifying"] - 1, *totals, counts["languages"])
        families = languages.sum_by_group(self.hierarchy.family_of_language)
        totals = (np.diff(m.indptr)[tests[:, 0]] for m in (families.attested, families.colexified))
        inside = [self.count_families(m, tests) for m in (languages.attested, languages.colexified)]
        return np.minimum(language_p, hypergeom.sf(inside[1] - 1, *totals, inside[0]))

    def _compute_scores(self, tests: np.ndarray) -> np.ndarray:
        """Return the z-score of each of `tests`, from one partial fit for each pair."""
        scores = np.empty(len(tests))

        def score_pair(pair: int) -> None:
            rows = tests[:, 0] == pair
            scores[rows] = self._create_tester(pair).compute_scores(self._insides[tests[rows, 1]])

        list(map_pairs("Screening pairs", score_pair, np.unique(tests[:, 0]).tolist()))
        return scores

    def _report_results(self, tests: np.ndarray, counts: dict[str, np.ndarray]) -> pd.DataFrame:
        has_minority = np.zeros(self.variety_counts.attested.shape[0], bool)
        shares = self.language_counts.shares.tocoo()
        has_minority[shares.row[shares.data <= 0.5]] = True

        def run_test(row: int) -> tuple:
            pair, area = tests[row]
            if not counts["languages"][row]:
                return (*AreaEffect(Status.TOO_FEW), np.nan)
            effect = self._effects.get((pair, area))
            effect = effect or self._estimate_effect(self._create_tester(pair), area)
            if not has_minority[pair]:
                return (*effect, effect.p_value)
            if not effect.p_value < ALPHA:
                return (*effect, np.nan)
            return (*effect, self._estimate_effect(self._create_tester(pair, "most"), area).p_value)

        effects = list(map_pairs("Fitting the model", run_test, range(len(tests))))
        rows = pd.DataFrame(effects, columns=[*AreaEffect._fields, "p_most"])
        rows = rows.astype(dict.fromkeys(rows, "float") | {"status": "str"})
        is_tested = rows["status"] == Status.OK
        rows = rows.assign(
            method="phylogenetic",
            p_any=rows["p_value"],
            p_floor=_compute_p_floors(counts),
            compared=rows["compared"].astype(int),
            compared_outside=rows["compared_outside"].astype(int),
            tested=counts["languages"] * is_tested,
            tested_outside=counts["languages_outside"] * is_tested,
        )
        is_family = ~self._controls_descent[tests[:, 1]]
        if self.permutes_families and is_family.any():
            test = ArealTest(self.hierarchy, self.variety_counts, self.areas, self.across_datasets)
            results = test._report_results(tests[is_family], counts).assign(status=str(Status.OK))
            rows.loc[is_family, list(results)] = results.set_axis(np.flatnonzero(is_family))
        return rows


def create_test_type(data: ModelData, permutes_families: bool = False) -> type[ArealTest]:
    """Return the test for the languages of `data`, to be passed as `test_type`."""
    variables = {"data": data, "permutes_families": permutes_families}
    return type(PhylogeneticTest.__name__, (PhylogeneticTest,), variables)


@cache_per_sample
def get_test_type(sample: LanguageSample, permutes_families: bool) -> type[ArealTest]:
    """Return the test for `sample`. It is cached, because searches are cached by test type."""
    return create_test_type(get_model_data(sample), permutes_families)


def _select_lowest(values: np.ndarray, threshold: float) -> np.ndarray:
    """Return a mask of `values` below `threshold` or among the `MIN_SCREENED_COUNT` lowest."""
    return (values < threshold) | (values.argsort(kind="stable").argsort() < MIN_SCREENED_COUNT)


def _compute_p_floors(counts: dict[str, np.ndarray]) -> np.ndarray:
    """Return the smallest p-value of Fisher's test for each table's margins in `counts`."""

    def compute_log_binomial(n: np.ndarray, k: np.ndarray) -> np.ndarray:
        return -np.log1p(n) - betaln(n - k + 1, k + 1)

    inside, total = counts["languages"], counts["languages"] + counts["languages_outside"]
    positives = counts["colexifying"] + counts["colexifying_outside"]
    smaller, larger = np.minimum(inside, positives), np.maximum(inside, positives)
    return np.exp(compute_log_binomial(larger, smaller) - compute_log_binomial(total, smaller))
