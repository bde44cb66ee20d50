"""Fast prediction of many traits in one language, from the languages that covary most with it."""

import numpy as np
from numba import njit, uint64
from scipy.special import logit

from colexis.stats.mixed_model.design import SPATIAL_TERMS, ModelDesign, Term
from colexis.stats.mixed_model.likelihood import differentiate_likelihood, integrate_logistic
from colexis.stats.mixed_model.prior import FIXED_SDS, PRIOR_DECAY, PRIOR_SD_MEANS
from colexis.stats.mixed_model.summaries import RESIDUAL_VARIANCE

NEIGHBOUR_COUNT = 50


def compute_covariance(design: ModelDesign, languages: np.ndarray) -> np.ndarray:
    """Return the covariance of the log-odds of `languages`, with each scale at its prior mean."""
    variances, forest, ancestry = PRIOR_SD_MEANS**2, design.forest, design.ancestry[languages]
    shared = (ancestry * np.where(forest.parents < 0, 1, forest.lengths) @ ancestry.T).toarray()
    distances = shared.diagonal() + shared.diagonal()[:, None] - 2 * shared
    kinship = variances[Term.FAMILY] + variances[Term.BRANCH] * np.exp(-PRIOR_DECAY * distances)
    sources = design.sources[languages].toarray()
    sources /= np.linalg.norm(sources, axis=1, keepdims=True)
    covariance = kinship * (shared > 0) + variances[Term.SOURCE] * sources @ sources.T
    for term in SPATIAL_TERMS:
        weights = design.interpolate(design.points[languages], term)
        covariance += variances[term] * (weights @ weights.T).toarray()
    return covariance


def predict_first_language(
    covariance: np.ndarray, covariate: np.ndarray, signs: np.ndarray, rates: np.ndarray
) -> np.ndarray:
    """Return the probability of each trait in the first language, given the others.

    `signs` is traits × languages: 1 for a language with the trait, -1 without, 0 if unknown.
    `rates` are the traits' overall rates, which centre the prior of the intercept. `covariate` has
    a value for each language.
    """
    order = 1 + np.argsort(-covariance[0, 1:], kind="stable")
    centred = covariate - covariate.mean()
    # The log-odds of a mean rate are attenuated by the variance around it.
    offsets = logit(rates) * np.sqrt(1 + covariance.diagonal().mean() / RESIDUAL_VARIANCE)
    covariance = covariance + 1 + FIXED_SDS[-1] ** 2 * np.outer(centred, centred)
    return integrate_logistic(*_filter_neighbours(covariance, order, signs, offsets))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _filter_neighbours(
    covariance: np.ndarray, order: np.ndarray, signs: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    """Return the mean and variance (2 × traits) of the first language's log-odds.

    Each trait's first languages in `order` that have data are absorbed one at a time, the first
    one last, by matching moments (assumed-density filtering).
    """
    size = NEIGHBOUR_COUNT + 1
    result, posterior = np.empty((2, len(signs))), np.empty((size, size))
    languages, means = np.full(size, 0), np.empty(size)
    for trait in range(len(signs)):
        count = 1
        for language in order:
            if signs[trait, language] != 0:
                languages[count] = language
                count += 1
                if count == size:
                    break
        for i in range(count):
            means[i] = offsets[trait]
            for j in range(i + 1):
                posterior[i, j] = covariance[languages[i], languages[j]]
        for last in range(count - 1, 0, -1):
            sign = float(signs[trait, languages[last]])
            slope, information = differentiate_likelihood(sign, means[last], posterior[last, last])
            for i in range(uint64(last)):
                means[i] += slope * posterior[last, i]
                scale = information * posterior[last, i]
                for j in range(i + uint64(1)):
                    posterior[i, j] -= scale * posterior[uint64(last), j]
        result[0, trait], result[1, trait] = means[0], posterior[0, 0]
    return result
