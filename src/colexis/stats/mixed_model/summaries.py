"""What a fit says about a trait: shares of variance, and probabilities."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from colexis.stats.mixed_model.area_effect import Status
from colexis.stats.mixed_model.design import SPATIAL_TERMS, ModelDesign, Term, Trait
from colexis.stats.mixed_model.fit import Fit, TraitModel
from colexis.stats.mixed_model.lattice import EARTH_RADIUS_KM
from colexis.stats.mixed_model.likelihood import integrate_logistic
from colexis.stats.mixed_model.prior import DECAY

#: A decomposition needs this many languages, and this many with the rarer value.
MIN_LANGUAGES, MIN_MINORITY = 30, 5
#: Descent and geography are not separable if their covariance matrices correlate this strongly.
MAX_ALIGNMENT = 0.9
#: A range is given only if geography's share is above this with a probability of 97.5%.
MIN_GEOGRAPHY_SHARE = 0.05
#: The variance of the logistic distribution: what is particular to each language.
RESIDUAL_VARIANCE = np.pi**2 / 3
_DRAW_COUNT = 1000
# The posterior has heavier tails than a normal. This factor was calibrated on simulated traits.
_SPREAD_FACTOR = 1.4
_QUANTILES = (0.5, 0.025, 0.975)
_MAX_ALIGNMENT_LANGUAGES = 150


class Decomposition(NamedTuple):
    """Each array holds an estimate and its 95% interval, or NaN unless `status` is OK."""

    status: Status
    descent_share: np.ndarray = np.full(3, np.nan)
    geography_share: np.ndarray = np.full(3, np.nan)
    dataset_share: np.ndarray = np.full(3, np.nan)
    residual_share: np.ndarray = np.full(3, np.nan)
    range_km: np.ndarray = np.full(3, np.nan)


def check_trait(trait: Trait) -> Status:
    """Return whether `trait` has enough languages of each value for a decomposition."""
    counts = (trait.values == 0).sum(), (trait.values == 1).sum()
    return (
        Status.TOO_FEW if sum(counts) < MIN_LANGUAGES or min(counts) < MIN_MINORITY else Status.OK
    )


def decompose_trait(design: ModelDesign, trait: Trait, seed: int = 0) -> Decomposition:
    """Return the shares of the variance of `trait`'s latent log-odds. `seed` fixes the draws."""
    trait = trait.select_rows(np.isfinite(trait.values))
    if (status := check_trait(trait)) != Status.OK:
        return Decomposition(status)
    if not measure_alignment(design, trait.languages) < MAX_ALIGNMENT:
        return Decomposition(Status.DESCENT_CONFOUNDED)
    model = TraitModel(design, trait)
    fit = model.fit()
    if not fit.is_converged:
        return Decomposition(Status.NOT_CONVERGED)
    rng = np.random.default_rng(seed)
    root = np.linalg.cholesky(np.linalg.inv(model.estimate_parameter_precision(fit)))
    deviations = (rng.standard_normal((_DRAW_COUNT, len(root))) @ root.T)[:, :DECAY]
    # Normal on the scale of standard deviations, not their logarithms, so that 0 stays possible.
    ratios = np.maximum(1 + _SPREAD_FACTOR * deviations, 1e-3)
    variances = (np.exp(fit.parameters[:DECAY]) * ratios) ** 2 * model.has_term
    spatial = variances[:, SPATIAL_TERMS]
    parts = np.array(
        [
            variances[:, Term.FAMILY] + variances[:, Term.BRANCH],
            spatial.sum(axis=1),
            variances[:, Term.SOURCE],
            np.full(_DRAW_COUNT, RESIDUAL_VARIANCE),
        ]
    )
    parts /= parts.sum(axis=0)
    # Means, unlike medians, sum to 1.
    shares = np.column_stack([parts.mean(axis=1), *np.quantile(parts, _QUANTILES[1:], axis=1)])
    if shares[1, 1] <= MIN_GEOGRAPHY_SHARE:
        return Decomposition(Status.OK, *shares)
    ranges = np.exp(spatial @ np.log(design.ranges_km) / spatial.sum(axis=1))
    return Decomposition(Status.OK, *shares)._replace(range_km=np.quantile(ranges, _QUANTILES))


def measure_alignment(design: ModelDesign, languages: np.ndarray) -> float:
    """Return the largest correlation of kinship with a spatial term over pairs of `languages`.

    It is NaN if kinship or proximity is the same for all pairs.
    """
    languages = languages[:: -(-len(languages) // _MAX_ALIGNMENT_LANGUAGES)]
    rows, columns = np.triu_indices(len(languages), 1)
    ancestry, points = design.ancestry[languages], design.points[languages]
    shared = (ancestry @ ancestry.T).toarray()
    kinship = (shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal())))[rows, columns]
    squared_km = np.maximum(2 - 2 * points @ points.T, 0)[rows, columns] * EARTH_RADIUS_KM**2
    proximity = np.nan_to_num(np.exp(-squared_km / design.ranges_km[:, None] ** 2))
    if np.isfinite(squared_km).mean() < 0.25 or np.nanmax(squared_km) < 1:
        return np.nan
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = np.corrcoef([kinship, shared[rows, columns] > 0, *proximity])[:2, 2:]
    return float(np.fmax.reduce(correlations, axis=None))


def predict_probabilities(fit: Fit) -> np.ndarray:
    """Return each language's probability and its 95% interval (3 × n), given the others."""
    means, variances = fit.compute_cavities()
    bounds = expit(means + ndtri(_QUANTILES[1:])[:, None] * np.sqrt(variances))
    return np.vstack([integrate_logistic(means, variances), bounds])


def evaluate_surface(model: TraitModel, fit: Fit, points: np.ndarray) -> np.ndarray:
    """Return what geography adds to the log-odds at the unit vectors `points`."""
    coefficients = np.zeros(len(model.design.terms))
    coefficients[model.layout.columns] = fit.coefficients
    return model.design.evaluate_surface(coefficients, points)
