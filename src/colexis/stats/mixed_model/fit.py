"""Fitting by expectation propagation (EP), with the variance parameters at their posterior mode."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from colexis.stats.mixed_model.cholesky import GramFactor
from colexis.stats.mixed_model.design import AREA, ModelDesign, Term, Trait
from colexis.stats.mixed_model.likelihood import match_moments
from colexis.stats.mixed_model.prior import (
    DECAY,
    PRIOR_PARAMETERS,
    CoefficientPrior,
    differentiate_hyperprior,
)

MAX_ITERATIONS = 150
TOLERANCE = 0.01
_REFIT_ITERATIONS = 3
_MIN_CURVATURE_RATIO = 0.05
_MAX_STEP = 0.5
_HISTORY_LENGTH = 5
# Acceleration is abandoned after this many iterations, for slower steps that cannot oscillate.
_MAX_ACCELERATED_ITERATIONS = 40


@dataclass(frozen=True)
class Fit:
    """An approximate posterior. Its numbers are meaningless unless it `is_converged`."""

    is_converged: bool
    iteration_count: int
    parameters: np.ndarray
    #: The gradient of the log posterior density of `parameters`.
    gradient: np.ndarray
    sites: np.ndarray
    coefficients: np.ndarray
    coefficient_variances: np.ndarray
    #: The log-odds of each language, given all the data.
    means: np.ndarray
    variances: np.ndarray

    def compute_cavities(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean and variance of each language's log-odds given the other languages."""
        return remove_sites(self.means, self.variances, self.sites)


class TraitModel:
    """The model of `trait` on `design`. It is not thread-safe: its fits share one factor."""

    def __init__(self, design: ModelDesign, trait: Trait) -> None:
        self.design, self.trait = design, trait
        self.layout = layout = design.restrict_to_trait(trait)
        self._signs = np.nan_to_num(2.0 * trait.values - 1)
        self._row_count = len(trait.values)
        self._factor = GramFactor(layout.matrix)
        self._transpose, self._padding = layout.matrix.T, np.zeros(len(layout.terms))
        self._area_entries = layout.matrix.indptr[: self._row_count] + AREA
        #: Whether the trait's languages have each random term.
        self.has_term = np.bincount(layout.terms, minlength=len(Term))[:DECAY] > 0

    def fit(
        self,
        inside: np.ndarray | None = None,
        parameters: np.ndarray | None = None,
        is_test: bool = False,
        max_iterations: int | None = None,
    ) -> Fit:
        """Fit the model, with an effect for the languages `inside` an area if that is given.

        NaN in `inside` omits a language. `parameters` fixes the variance parameters. `is_test`
        selects the wider prior of the sources, under which a few sources cannot show an area.
        """
        self.layout.matrix.data[self._area_entries] = 0 if inside is None else inside == 1
        signs = self._signs if inside is None else self._signs * np.isfinite(inside)
        sites = _create_initial_sites(signs)
        start = PRIOR_PARAMETERS if parameters is None else parameters
        return self._iterate(
            signs, sites, start, is_test, parameters is None, max_iterations or MAX_ITERATIONS
        )

    def estimate_parameter_precision(self, fit: Fit) -> np.ndarray:
        """Return the posterior precision matrix of the parameters of `fit`, the latest fit.

        The information matrix holds the sites fixed. That overstates the precision several times
        in one direction, in which all variances grow together and the sites grow with them. The
        curvature in that direction is therefore measured by a refit.
        """
        prior = CoefficientPrior(self.layout, fit.parameters)
        information = prior.compute_information(fit.coefficients, self._factor)
        precision = information + np.diag(differentiate_hyperprior(fit.parameters, False)[1])
        loadings = information[:, :DECAY].sum(axis=1)
        step = np.linalg.solve(precision, loadings)
        # A step of one standard deviation, for which step @ loadings is 1.
        loadings, step = np.array([loadings, step]) / np.sqrt(step @ loadings)
        parameters = fit.parameters - 2 * step
        shifted = self._iterate(self._signs, fit.sites, parameters, False, False, _REFIT_ITERATIONS)
        curvature = np.clip(step @ (shifted.gradient - fit.gradient) / 2, _MIN_CURVATURE_RATIO, 1)
        return precision - (1 - curvature) * np.outer(loadings, loadings)

    def _iterate(
        self,
        signs: np.ndarray,
        sites: np.ndarray,
        parameters: np.ndarray,
        is_test: bool,
        is_estimated: bool,
        max_iterations: int,
    ) -> Fit:
        """Update `sites`, and `parameters` if `is_estimated`, until they converge."""
        count, row_count = len(parameters), self._row_count
        states, steps, parameter_steps = [], [], np.zeros(count)
        for iteration in range(1, max_iterations + 1):
            prior = CoefficientPrior(self.layout, parameters)
            self._factor.factorize(np.concatenate([sites[0], prior.precisions]))
            coefficients = self._factor.solve(self._sum_rows(sites[1]))
            row_means = self.layout.matrix @ coefficients
            row_variances, diagonal = self._factor.compute_variances()
            means, variances = row_means[:row_count], row_variances[:row_count]
            site_steps = match_moments(signs, *remove_sites(means, variances, sites)) - sites
            gradient, curvature = differentiate_hyperprior(parameters, is_test)
            gradient += prior.compute_gradient(
                coefficients, diagonal, row_means[row_count:], row_variances[row_count:]
            )
            if is_estimated:
                if iteration in (1, 4) or iteration % 8 == 0:
                    information = prior.compute_information(coefficients, self._factor)
                parameter_steps = np.linalg.solve(information + np.diag(curvature), gradient)
            error = max(np.abs(parameter_steps).max(), np.abs(site_steps[0] * variances).max())
            if error < TOLERANCE:
                # The change that the new sites together make to each mean, in standard deviations.
                shifts = self.compute_covariances(site_steps[1] - site_steps[0] * means)
                error = np.abs(shifts / np.sqrt(variances)).max()
            if not error >= TOLERANCE or iteration == max_iterations:
                break
            parameter_steps /= max(1, np.abs(parameter_steps).max() / _MAX_STEP)
            states.append(np.concatenate([parameters, sites.ravel()]))
            steps.append(np.concatenate([parameter_steps, site_steps.ravel()]))
            if iteration > _MAX_ACCELERATED_ITERATIONS:
                state = states[-1] + steps[-1] / 2
            else:
                state = _extrapolate(states, steps, count)
            del states[:-_HISTORY_LENGTH], steps[:-_HISTORY_LENGTH]
            parameters, sites = state[:count], state[count:].reshape(2, -1)
            sites[0] = np.maximum(sites[0], 0)
        posterior = sites, coefficients, diagonal, means, variances
        return Fit(bool(error < TOLERANCE), iteration, parameters, gradient, *posterior)

    def compute_covariances(self, row_weights: np.ndarray) -> np.ndarray:
        """Return the covariance of each log-odds with their weighted sum, in the latest fit."""
        return self._predict_rows(self._factor.solve(self._sum_rows(row_weights)))

    def compute_area_covariances(self) -> np.ndarray:
        """Return the covariance of each log-odds with the area's effect, in the latest fit."""
        return self._predict_rows(self._factor.solve(np.arange(len(self.layout.terms)) == AREA))

    def _predict_rows(self, coefficients: np.ndarray) -> np.ndarray:
        return (self.layout.matrix @ coefficients)[: self._row_count]

    def _sum_rows(self, row_weights: np.ndarray) -> np.ndarray:
        return self._transpose @ np.concatenate([row_weights, self._padding])


def _create_initial_sites(signs: np.ndarray) -> np.ndarray:
    rate = ((signs > 0).sum() + 0.5) / (np.count_nonzero(signs) + 1)
    # With a variance of 3, the mean log-odds is about 1.4 times the log-odds of the mean.
    return match_moments(signs, np.full(len(signs), 1.4 * logit(rate)), np.full(len(signs), 3.0))


def remove_sites(
    means: np.ndarray, variances: np.ndarray, sites: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    remainders = np.maximum(1 - sites[0] * variances, 1e-6)
    return (means - sites[1] * variances) / remainders, variances / remainders


def _extrapolate(states: list[np.ndarray], steps: list[np.ndarray], count: int) -> np.ndarray:
    """Return the next state by Anderson acceleration. Its first `count` values are parameters."""
    step = steps[-1]
    if len(steps) > 2:
        step_changes, state_changes = np.diff(steps[1:], axis=0), np.diff(states[1:], axis=0)
        gram = step_changes @ step_changes.T
        gram += 0.01 * np.diag(gram.diagonal()) + 1e-14 * np.eye(len(gram))
        step = step - np.linalg.solve(gram, step_changes @ step) @ (step_changes + state_changes)
    return states[-1] + step / max(1, np.abs(step[:count]).max() / _MAX_STEP)
