import numpy as np
import pytest
from scipy.integrate import quad
from scipy.sparse import csr_array, eye_array, random_array, vstack
from scipy.special import expit
from scipy.stats import norm

from colexis.catalog.coordinates import to_unit_vectors
from colexis.stats.mixed_model import fit as fit_module
from colexis.stats.mixed_model.area_effect import AreaTester, Status
from colexis.stats.mixed_model.cholesky import GramFactor, compute_variable_order
from colexis.stats.mixed_model.design import AREA, Forest, ModelDesign, Trait
from colexis.stats.mixed_model.fit import TraitModel
from colexis.stats.mixed_model.lattice import locate_knots
from colexis.stats.mixed_model.likelihood import integrate_logistic
from colexis.stats.mixed_model.local_prediction import compute_covariance, predict_first_language
from colexis.stats.mixed_model.prior import FIXED_SDS, PRIOR_PARAMETERS
from colexis.stats.mixed_model.summaries import decompose_trait, predict_probabilities

LANGUAGES = np.arange(400)
FAMILIES = LANGUAGES // 20
LATITUDES, LONGITUDES = np.random.default_rng(0).uniform(-25, 25, (2, 400))


def create_design(points=None, sources=LANGUAGES % 8):
    """Return a design of 20 families of 4 subgroups, which are scattered unless `points` is set."""
    parents = np.concatenate([np.full(20, -1), np.arange(80) // 4])
    points = to_unit_vectors(LATITUDES, LONGITUDES) if points is None else points
    forest = Forest(parents, np.ones(100), 20 + LANGUAGES // 5)
    return ModelDesign(forest, points, csr_array((np.ones(400), (LANGUAGES, sources))))


def draw_trait(condition):
    is_flipped = np.random.default_rng(1).random(400) < 0.05
    return Trait(LANGUAGES, (condition ^ is_flipped).astype(float))


@pytest.mark.parametrize("seed", range(3))
def test_factor_equals_the_dense_inverse(seed):
    rng = np.random.default_rng(seed)
    matrix = vstack([random_array((90, 120), density=0.02, rng=rng), eye_array(120)], format="csr")
    matrix = matrix[np.diff(matrix.indptr) > 0][:, compute_variable_order(matrix)].sorted_indices()
    dense, weights = matrix.toarray(), rng.uniform(0.1, 2, matrix.shape[0])
    inverse, factor = np.linalg.inv(dense.T * weights @ dense), GramFactor(matrix)
    factor.factorize(weights)
    row_variances, diagonal = factor.compute_variances()
    assert diagonal == pytest.approx(inverse.diagonal())
    assert row_variances == pytest.approx((dense @ inverse @ dense.T).diagonal())
    assert factor.solve(np.ones(120)) == pytest.approx(inverse.sum(axis=1))
    assert factor.compute_inner_products(dense[:3]) == pytest.approx(
        dense[:3] @ inverse @ dense[:3].T
    )


@pytest.mark.parametrize(("mean", "sd"), [(-6, 1), (-2, 3), (1, 0.2)])
def test_logistic_integral_equals_quadrature(mean, sd):
    expected = quad(lambda x: expit(mean + sd * x) * norm.pdf(x), -9, 9)[0]
    assert integrate_logistic(np.array(mean), np.array(sd**2)) == pytest.approx(expected, abs=5e-5)


def test_lattice_correlation_falls_to_one_over_e_at_its_range():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(5000, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    steps = np.cross(points, rng.normal(size=points.shape))
    moved = points + steps / np.linalg.norm(steps, axis=1, keepdims=True) * 300 / 6371
    (keys, weights), (moved_keys, moved_weights) = (locate_knots(p, 300) for p in (points, moved))
    is_shared = keys[:, :, None] == moved_keys[:, None]
    correlation = np.einsum("pij,pi,pj->", is_shared, weights, moved_weights) / 5000
    assert correlation == pytest.approx(1 / np.e, abs=0.01)


def test_area_effect_without_random_terms_equals_the_exact_posterior():
    inside, values = LANGUAGES < 40, np.isin(LANGUAGES, [0, 1, 2, 3, 100, 200, 300])
    model = TraitModel(create_design(), Trait(LANGUAGES, values.astype(float)))
    fit = model.fit(inside.astype(float), parameters=np.array([*[-6.0] * 6, 0]))
    intercept, effect = np.meshgrid(np.linspace(-10, 0, 300), np.linspace(-4, 9, 300))
    density = norm.pdf(intercept, 0, FIXED_SDS[0]) * norm.pdf(effect, 0, FIXED_SDS[AREA])
    density *= expit(intercept + effect) ** 4 * expit(-intercept - effect) ** 36
    density *= expit(intercept) ** 3 * expit(-intercept) ** 357
    mean = np.average(effect, weights=density)
    assert fit.coefficients[AREA] == pytest.approx(mean, abs=0.05)
    variance = np.average((effect - mean) ** 2, weights=density)
    assert fit.coefficient_variances[AREA] == pytest.approx(variance, rel=0.1)


@pytest.mark.parametrize(
    ("share", "condition"),
    [
        ("descent_share", FAMILIES % 3 == 0),
        ("geography_share", LATITUDES > 8),
        ("dataset_share", LANGUAGES % 8 < 3),
        ("residual_share", np.random.default_rng(2).random(400) < 0.3),
    ],
)
def test_decomposition_finds_the_cause_of_a_trait(share, condition):
    result = decompose_trait(create_design(), draw_trait(condition))
    estimate, low, high = getattr(result, share)
    assert low < estimate < high and estimate > 0.5
    assert sum(values[0] for values in result[1:5]) == pytest.approx(1)
    assert (result.range_km[0] > 600) == (share == "geography_share")


def test_parameter_precision_matches_differences_of_the_gradient():
    model = TraitModel(create_design(), draw_trait(FAMILIES % 3 == 0))
    fit = model.fit()
    precision = model.estimate_parameter_precision(fit)
    gradients = [
        [model.fit(parameters=fit.parameters + step).gradient for step in sign * np.eye(7) / 4]
        for sign in (-1, 1)
    ]
    expected = np.linalg.inv(2 * np.subtract(*gradients)).diagonal() ** 0.5
    assert np.linalg.inv(precision).diagonal()[:6] ** 0.5 == pytest.approx(expected[:6], rel=0.25)


def test_families_that_are_separate_clusters_are_not_decomposed():
    points = to_unit_vectors(LATITUDES / 100, FAMILIES * 18 + LONGITUDES / 100)
    result = decompose_trait(create_design(points), draw_trait(FAMILIES % 3 == 0))
    assert result.status == Status.DESCENT_CONFOUNDED and np.isnan(result[1:]).all()


def test_unconverged_fit_has_no_numbers(monkeypatch):
    monkeypatch.setattr(fit_module, "MAX_ITERATIONS", 2)
    design, trait = create_design(), draw_trait(LATITUDES > 8)
    result, effect = (
        decompose_trait(design, trait),
        AreaTester(design, trait).estimate_effect(LATITUDES > 8),
    )
    assert result.status == effect.status == Status.NOT_CONVERGED
    assert np.isnan(result[1:]).all() and np.isnan(effect[3:]).all()


def test_area_that_equals_a_clade_or_a_source_is_not_tested():
    inside = LATITUDES > 8
    tester = AreaTester(create_design(sources=inside.astype(int)), draw_trait(inside))
    assert tester.estimate_effect(inside).status == Status.SOURCE_CONFOUNDED
    assert tester.estimate_effect(FAMILIES == 3).status == Status.DESCENT_CONFOUNDED


def test_prediction_does_not_depend_on_the_languages_own_value():
    design, trait = create_design(), draw_trait(FAMILIES % 3 == 0)
    probabilities = []
    for value in (0, 1, np.nan):
        trait.values[0] = value
        probabilities.append(
            predict_probabilities(TraitModel(design, trait).fit(None, PRIOR_PARAMETERS))[0, 0]
        )
    assert probabilities == pytest.approx([probabilities[2]] * 3, abs=0.01)
    covariance = compute_covariance(design, LANGUAGES)
    signs = np.nan_to_num(2 * trait.values[None] - 1).astype(np.int8)
    local = predict_first_language(covariance, np.zeros(400), signs, np.array([0.35]))
    assert local[0] == pytest.approx(probabilities[2], abs=0.15) and local[0] > 0.6
