"""Integrals of the logistic function against a normal distribution."""

import math

import numpy as np
from numba import njit
from scipy.special import ndtr

# The logistic function as a mixture of normal distribution functions (Monahan and Stefanski 1992),
# whose integrals have a closed form. The absolute error is below 5e-5.
_WEIGHTS = np.array([0.252201578098282, 0.585225059235736, 0.162573362665982])
_SLOPES = np.array([0.907930837449693, 0.577787276140136, 0.364037729479770])
_MIN_PRECISION = 1e-9


def integrate_logistic(means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Return the mean of the logistic function under normals with `means` and `variances`."""
    scales = _SLOPES / np.sqrt(1 + _SLOPES**2 * variances[..., None])
    return ndtr(means[..., None] * scales) @ _WEIGHTS


@njit(cache=True, nogil=True, error_model="numpy")
def differentiate_likelihood(sign: float, mean: float, variance: float) -> tuple[float, float]:
    """Return the slope and the negative curvature in `mean` of an observation's log probability.

    `sign` is 1 or -1 for the observed state, whose log-odds are normal with `mean` and `variance`.
    """
    mass, slope, curvature = 0.0, 0.0, 0.0
    for k in range(len(_WEIGHTS)):
        scale = _SLOPES[k] / math.sqrt(1 + _SLOPES[k] ** 2 * variance)
        z = max(sign * mean * scale, -30.0)
        density = _WEIGHTS[k] * scale * math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
        mass += _WEIGHTS[k] * math.erfc(-z / math.sqrt(2)) / 2
        slope += density
        curvature += density * z * scale
    slope /= mass
    return sign * slope, curvature / mass + slope * slope


@njit(cache=True, nogil=True, error_model="numpy")
def match_moments(signs: np.ndarray, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Return the precisions and shifts (2 × n) of the normal sites that stand for observations.

    `signs` is 1 or -1, or 0 for no observation. `means` and `variances` are the cavities'.
    """
    sites = np.zeros((2, len(signs)))
    for i in range(len(signs)):
        if signs[i] == 0:
            continue
        slope, information = differentiate_likelihood(signs[i], means[i], variances[i])
        precision = max(information / (1 - information * variances[i]), _MIN_PRECISION)
        sites[0, i] = precision
        sites[1, i] = slope * (1 + precision * variances[i]) + precision * means[i]
    return sites
