"""The effect of an area on a trait, and the checks that the data can identify it."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from colexis.stats.mixed_model.design import AREA, ModelDesign, Term, Trait
from colexis.stats.mixed_model.fit import TraitModel
from colexis.stats.mixed_model.likelihood import integrate_logistic
from colexis.stats.mixed_model.prior import FIXED_SDS, PRIOR_PARAMETERS

#: Each side of an area needs this many separate clades.
MIN_CLADES = 2
#: If no source has languages on both sides, each side needs this many sources.
MIN_SOURCES = 5
_SCREENING_ITERATIONS = 2
_Z_95 = float(ndtri(0.975))


class Status(StrEnum):
    """Whether a result has numbers, and if not, why."""

    OK = "ok"
    TOO_FEW = "too few languages"
    NO_VARIATION = "no variation"
    DESCENT_CONFOUNDED = "descent and geography not separable"
    SOURCE_CONFOUNDED = "source and geography not separable"
    NOT_CONVERGED = "not converged"
    SCREENED_OUT = "screened out"


class AreaEffect(NamedTuple):
    """An area's effect. All floats are NaN unless `status` is OK."""

    status: Status
    #: The numbers of maximal clades that lie wholly outside the area, and wholly inside.
    compared_outside: int = 0
    compared: int = 0
    #: One-sided: the posterior probability that the area does not raise the odds.
    p_value: float = np.nan
    log_odds: float = np.nan
    log_odds_low: float = np.nan
    log_odds_high: float = np.nan
    #: How much the area raises the mean probability of the languages inside.
    effect: float = np.nan
    effect_low: float = np.nan
    effect_high: float = np.nan


class AreaTester:
    """Tests of `trait` against areas.

    The methods' `inside` is 1, 0 or NaN (on neither side) for each language of `design`.
    """

    def __init__(self, design: ModelDesign, trait: Trait) -> None:
        self.design, self.trait = design, trait.select_rows(np.isfinite(trait.values))
        self._ancestry = design.ancestry[self.trait.languages].T
        self._sources = design.get_sources(self.trait).T
        self._model: TraitModel | None = None

    def check_area(self, inside: np.ndarray) -> AreaEffect:
        """Return the status and clade count of the area, without fitting."""
        inside = inside[self.trait.languages]
        sides = np.column_stack([inside == 0, inside == 1]).astype(float)
        if not sides.any(axis=0).all():
            return AreaEffect(Status.TOO_FEW)
        clade_counts = self._count_clades(sides)
        has_side = self._sources @ sides > 0
        is_source_confounded = (
            Term.SOURCE in self.design.terms
            and not has_side.all(axis=1).any()
            and has_side.sum(axis=0).min() < MIN_SOURCES
        )
        if np.ptp(self.trait.values[np.isfinite(inside)]) == 0:
            return AreaEffect(Status.NO_VARIATION, *clade_counts)
        if min(clade_counts) < MIN_CLADES:
            return AreaEffect(Status.DESCENT_CONFOUNDED, *clade_counts)
        return AreaEffect(
            Status.SOURCE_CONFOUNDED if is_source_confounded else Status.OK, *clade_counts
        )

    def estimate_effect(self, inside: np.ndarray) -> AreaEffect:
        """Fit the model with an effect for the area, estimating all variances with it."""
        result = self.check_area(inside)
        if result.status != Status.OK:
            return result
        inside = inside[self.trait.languages]
        fit = self._get_model().fit(inside, is_test=True)
        if not fit.is_converged:
            return result._replace(status=Status.NOT_CONVERGED)
        mean, variance = fit.coefficients[AREA], fit.coefficient_variances[AREA]
        deviations = np.array([0, -_Z_95, _Z_95]) * variance**0.5
        # The inside languages' log-odds, conditional on each of three values of the area's effect.
        slopes = self._get_model().compute_area_covariances()[inside == 1] / variance
        means = fit.means[inside == 1] + deviations[:, None] * slopes
        variances = fit.variances[inside == 1] - slopes**2 * variance
        log_odds = mean + deviations
        baseline = integrate_logistic(means - log_odds[:, None], variances)
        effects = (integrate_logistic(means, variances) - baseline).mean(axis=1)
        p_value = float(ndtr(-mean / variance**0.5))
        return AreaEffect._make([*result[:3], p_value, *log_odds, *effects])

    def compute_scores(self, areas: np.ndarray) -> np.ndarray:
        """Return the z-score of each row of `areas` from one partial fit without any area.

        The variances stay at their prior means, so a score is valid only for screening.
        """
        model = self._get_model()
        fit = model.fit(parameters=PRIOR_PARAMETERS, max_iterations=_SCREENING_ITERATIONS)
        precisions, shifts = fit.sites
        scores = []
        for inside in areas[:, self.trait.languages] == 1:
            weights = precisions * inside
            information = weights.sum() - weights @ model.compute_covariances(weights)
            score = (shifts - precisions * fit.means) @ inside
            scores.append(score / (information + FIXED_SDS[AREA] ** -2) ** 0.5)
        return np.array(scores)

    def _get_model(self) -> TraitModel:
        self._model = self._model or TraitModel(self.design, self.trait)
        return self._model

    def _count_clades(self, sides: np.ndarray) -> list[int]:
        """Return each side's number of maximal clades that lie wholly on it."""
        forest = self.design.forest
        sizes = self._ancestry @ sides
        is_mixed = (sizes > 0).all(axis=1)
        is_maximal = ~is_mixed & ((forest.parents < 0) | is_mixed[forest.parents])
        # A language that hangs directly from a mixed node is a clade of its own.
        singletons = sides[is_mixed[forest.node_of_language[self.trait.languages]]].sum(axis=0)
        return ((sizes[is_maximal] > 0).sum(axis=0) + singletons).astype(int).tolist()
