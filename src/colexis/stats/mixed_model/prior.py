"""The priors of the coefficients and of the variance parameters, with their derivatives.

The parameters are the logarithms of each random `Term`'s standard deviation, then of the rate at
which correlation decays along a branch.
"""

import numpy as np
from numba import njit

from colexis.stats.mixed_model.cholesky import GramFactor
from colexis.stats.mixed_model.design import FIXED_COUNT, Term, TraitDesign

DECAY = int(Term.FIXED)
#: The prior standard deviations of the intercept, the area's effect and the covariates' slopes.
FIXED_SDS = np.array([10.0, 2.0, 2.5, 2.5])
#: The means of the exponential priors of the terms' standard deviations. Descent and geography
#: get the same total variance.
PRIOR_SD_MEANS = np.array([*[1.5 / 2**0.5] * 2, *[1.5 / 3**0.5] * 3, 1.0])
#: The median of the decay rate's log-normal prior, and the standard deviation of its logarithm.
PRIOR_DECAY, PRIOR_DECAY_SD = 0.2, 1.0
PRIOR_PARAMETERS = np.log([*PRIOR_SD_MEANS, PRIOR_DECAY])
#: In a test, the sources' prior counts as this many more sources with this standard deviation.
TEST_SOURCE_COUNT, TEST_SOURCE_SD = 2, 3.0


class CoefficientPrior:
    """The prior of `layout`'s coefficients. It writes its correlations to `layout.matrix`.

    A coefficient's innovation is its value less the part that its parent explains.
    """

    def __init__(self, layout: TraitDesign, parameters: np.ndarray) -> None:
        self._layout = layout
        #: The precision of each innovation.
        self.precisions = np.exp(-2 * parameters)[layout.terms]
        self.precisions[:FIXED_COUNT] = FIXED_SDS**-2
        exponents = np.clip(np.exp(parameters[DECAY]) * layout.lengths, 1e-6, 10)
        self._correlations, unexplained = np.exp(-exponents), -np.expm1(-2 * exponents)
        self.precisions[layout.children] /= unexplained
        layout.matrix.data[layout.parent_entries] = -self._correlations
        # For each branch, the derivatives with respect to the `DECAY` parameter of the correlation
        # of its ends, and of the logarithm of the child's precision.
        self._correlation_slopes = -exponents * self._correlations
        self._precision_slopes = 2 * self._correlations * self._correlation_slopes / unexplained

    def compute_gradient(
        self,
        coefficients: np.ndarray,
        variances: np.ndarray,
        innovations: np.ndarray,
        innovation_variances: np.ndarray,
    ) -> np.ndarray:
        """Return the gradient of the log marginal likelihood, exact at EP's fixed point."""
        children, parents = self._layout.children, self._layout.parents
        excess = self.precisions * (innovations**2 + innovation_variances) - 1
        gradient = np.bincount(self._layout.terms, excess, DECAY + 1)
        explained = self._correlations**2 * variances[parents]
        covariances = variances[children] - innovation_variances[children] - explained
        moments = innovations[children] * coefficients[parents]
        moments += covariances / (2 * self._correlations)
        gradient[DECAY] = (self.precisions[children] * self._correlation_slopes) @ moments
        gradient[DECAY] -= self._precision_slopes @ excess[children] / 2
        return gradient

    def compute_information(self, coefficients: np.ndarray, factor: GramFactor) -> np.ndarray:
        """Return the average information matrix of the parameters, with the sites held fixed.

        With Q the prior precision, A the posterior's (in `factor`) and g = (∂Q/∂θ)u, it is
        gᵀ(Q⁻¹ - A⁻¹)g / 2.
        """
        layout, size = self._layout, len(coefficients)
        children, parents = layout.children, layout.parents
        scaled = self.precisions * (layout.matrix @ coefficients)[-size:]
        vectors = -2 * scaled * (layout.terms == np.arange(DECAY + 1)[:, None])
        vectors[DECAY] = 0
        shifts = self.precisions[children] * self._correlation_slopes * coefficients[parents]
        vectors[DECAY, children] = self._precision_slopes * scaled[children] - shifts
        for term in (Term.BRANCH, DECAY):
            vectors[term] -= np.bincount(
                parents, self._correlations * vectors[term, children], size
            )
        vectors[DECAY] -= np.bincount(parents, self._correlation_slopes * scaled[children], size)
        totals = _accumulate_upwards(vectors.copy(), children, parents, self._correlations)
        return ((totals / self.precisions) @ totals.T - factor.compute_inner_products(vectors)) / 2


def differentiate_hyperprior(
    parameters: np.ndarray, is_test: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the gradient of the parameters' log prior, and their curvature beyond information."""
    ratios = np.exp(parameters[:DECAY]) / PRIOR_SD_MEANS
    decay_gradient = (np.log(PRIOR_DECAY) - parameters[DECAY]) / PRIOR_DECAY_SD**2
    gradient = np.append(1 - ratios, decay_gradient)
    # The likelihood is nearly linear in a small variance, which adds 2 (1 - ratio) at the mode.
    curvature = np.append(np.maximum(2 - ratios, 1), PRIOR_DECAY_SD**-2)
    if is_test:
        ratio = TEST_SOURCE_SD**2 * np.exp(-2 * parameters[Term.SOURCE])
        gradient[Term.SOURCE] = TEST_SOURCE_COUNT * (ratio - 1)
        curvature[Term.SOURCE] = 2 * TEST_SOURCE_COUNT * ratio
    return gradient, curvature


@njit(cache=True, nogil=True)
def _accumulate_upwards(
    vectors: np.ndarray, children: np.ndarray, parents: np.ndarray, correlations: np.ndarray
) -> np.ndarray:
    for vector in vectors:
        for i in range(len(children)):
            vector[parents[i]] += correlations[i] * vector[children[i]]
    return vectors
