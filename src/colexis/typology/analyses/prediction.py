"""The mixed model's probabilities: of one pair in every language, and of every pair in one."""

import numpy as np
import pandas as pd

from colexis.catalog.coordinates import to_unit_vectors
from colexis.errors import InputError
from colexis.lexicon.resolution import Concept
from colexis.stats.mixed_model import local_prediction, summaries
from colexis.stats.mixed_model.fit import Fit, TraitModel
from colexis.stats.mixed_model.likelihood import integrate_logistic
from colexis.typology.analyses.states import get_language_states
from colexis.typology.model_data import get_model_data
from colexis.typology.pair_counts import PairCounts
from colexis.typology.sampling import LanguageSample, cache_per_sample

_GRID_CELL_COUNT = 20_000
#: The surface is null where no language with data lies within this share of the largest range.
_MAX_RELATIVE_DISTANCE = 0.5
_LANGUAGE_COLUMNS = ["language", "name", "state"]
_DETAIL_COLUMNS = ["family", "macroarea", "latitude", "longitude", "shared", "forms_a", "forms_b"]


@cache_per_sample
def _fit_pair(sample: LanguageSample, a: str, b: str) -> tuple[TraitModel, Fit]:
    data = get_model_data(sample)
    everyone = np.arange(len(sample.hierarchy.languages))
    trait = data.create_trait(sample.count_pairs([a], [b]), 0, everyone)
    if not np.isfinite(trait.values).any():
        raise InputError("No selected language has words for both concepts. Broaden a filter.")
    model = TraitModel(data.design, trait)
    fit = model.fit()
    if not fit.is_converged:
        raise InputError("The model did not converge for this pair, so it predicts nothing.")
    return model, fit


def predict_languages(sample: LanguageSample, a: Concept, b: Concept) -> pd.DataFrame:
    """Return each language's probability given the other languages, the most surprising first."""
    model, fit = _fit_pair(sample, a.id, b.id)
    probability, low, high = summaries.predict_probabilities(fit)
    states, values = get_language_states(sample, a, b), model.trait.values
    surprise = -np.log2(values * probability + (1 - values) * (1 - probability))
    rows = states[_LANGUAGE_COLUMNS].assign(
        probability=probability, low=low, high=high, surprise=surprise
    )
    return rows.join(states[_DETAIL_COLUMNS]).sort_values(
        ["surprise", "probability"], ascending=False, kind="stable", ignore_index=True
    )


def compute_surface(sample: LanguageSample, a: Concept, b: Concept) -> pd.DataFrame:
    """Return the fitted spatial terms on a regular grid around the languages with data.

    `log_odds` is what geography adds. `probability` is that of a language there whose descent and
    source are drawn from those of the languages with data.
    """
    from scipy.spatial import KDTree

    model, fit = _fit_pair(sample, a.id, b.id)
    design = model.design
    is_used = np.isfinite(model.trait.values) & np.isfinite(design.points).all(axis=1)
    if not is_used.any():
        raise InputError("No language with both concepts has coordinates, so there is no surface.")
    max_chord = _MAX_RELATIVE_DISTANCE * design.ranges_km[-1] / summaries.EARTH_RADIUS_KM
    located = sample.hierarchy.languages.loc[is_used, ["latitude", "longitude"]].to_numpy(float)
    grid = _create_grid(located, np.degrees(max_chord))
    points = to_unit_vectors(grid["latitude"], grid["longitude"])
    is_near = KDTree(design.points[is_used]).query(points)[0] <= max_chord
    log_odds = np.where(is_near, summaries.evaluate_surface(model, fit, points), np.nan)
    others = fit.means[is_used] - summaries.evaluate_surface(model, fit, design.points[is_used])
    variance = others.var() + fit.variances[is_used].mean()
    probability = integrate_logistic(others.mean() + log_odds, np.full(len(grid), variance))
    return grid.assign(probability=probability, log_odds=log_odds)


def _create_grid(locations: np.ndarray, margin: float) -> pd.DataFrame:
    """Return about `_GRID_CELL_COUNT` points over `locations`, plus `margin` degrees around."""
    longitudes = min(locations[:, 1], locations[:, 1] % 360, key=np.ptp)
    south, north = np.clip(
        [locations[:, 0].min() - margin, locations[:, 0].max() + margin], -89, 89
    )
    width = min(np.ptp(longitudes) + 2 * margin, 360)
    # A step that divides 360° keeps the grid regular across the antimeridian.
    step = 360 / np.ceil(360 / np.sqrt(width * (north - south) / _GRID_CELL_COUNT))
    columns = (longitudes.min() - margin + np.arange(0, width - step / 2, step) + 180) % 360 - 180
    axes = [np.arange(south, north, step), np.sort(columns)]
    return pd.MultiIndex.from_product(axes, names=["latitude", "longitude"]).to_frame(index=False)


def predict_pairs(
    sample: LanguageSample,
    language: int,
    variety_mask: np.ndarray,
    counts: PairCounts,
    rates: np.ndarray,
) -> np.ndarray:
    """Return the probability in `language` of each pair, from the varieties in `variety_mask`.

    `counts` is over all varieties of `sample`, and `rates` are the pairs' overall rates.
    """
    hierarchy, language_of_variety = sample.hierarchy, sample.hierarchy.language_of_variety
    languages = np.append(language, np.unique(language_of_variety[variety_mask]))
    columns = pd.Index(languages).get_indexer(language_of_variety)
    selected = counts.sum_selection(np.flatnonzero(variety_mask), columns)
    signs = -selected.attested.sign().astype(np.int8).toarray()
    signs[selected.colexified.nonzero()] = 1
    richness = hierarchy.varieties["richness"].groupby(hierarchy.language_of_variety).mean()
    covariance = local_prediction.compute_covariance(get_model_data(sample).design, languages)
    covariate = np.log(richness.to_numpy(float)[languages])
    return local_prediction.predict_first_language(covariance, covariate, signs, rates)
