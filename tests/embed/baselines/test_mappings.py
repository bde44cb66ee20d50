"""Fusion, VecMap and the universal embedding, on planted data and against other solvers."""

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import orthogonal_procrustes, subspace_angles
from scipy.stats import ortho_group
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from colexis.embed.baselines.fusion import fuse_vectors
from colexis.embed.baselines.static import WordVectors
from colexis.embed.baselines.universal import RIDGE, UniversalEmbedding, map_into_space
from colexis.embed.baselines.vecmap import align_with_vecmap, build_seed_dictionary
from colexis.errors import InputError

WORDS = [f"w{n}" for n in range(200)]


def make_language_spaces(count=3, noise=0.1):
    """Return `count` noisy random rotations of the same 200 concept vectors."""
    generator = np.random.default_rng(0)
    meanings = generator.normal(size=(200, 12))
    rotations = [ortho_group.rvs(12, random_state=generator) for _ in range(count)]
    return [
        meanings @ rotation + noise * generator.normal(size=meanings.shape)
        for rotation in rotations
    ]


def compute_precision(first, second):
    return np.mean((normalize(first) @ normalize(second).T).argmax(1) == np.arange(len(first)))


def make_dictionary(size):
    return pd.DataFrame({"word1": WORDS[:size], "word2": WORDS[:size]})


def test_fusion_is_pca_of_the_joined_unit_vectors_of_the_words_that_all_parts_have():
    first, second = make_language_spaces(2, noise=1)
    second[0] = np.nan
    fused = fuse_vectors([first, 100 * second], dimensions=5)
    expected = PCA(5).fit_transform(np.hstack([normalize(first[1:]), normalize(second[1:])]))
    assert np.isnan(fused[0]).all()
    np.testing.assert_allclose(np.abs(fused[1:]), np.abs(expected), atol=1e-4)


def test_vecmap_translates_words_outside_its_dictionary_between_spaces_of_two_sizes():
    first, second = make_language_spaces(2)
    second = np.hstack(
        [second * np.linspace(0.5, 2, 12), make_language_spaces(3, noise=9)[2][:, :3] / 50]
    )
    x, z = align_with_vecmap(
        WordVectors(WORDS, first), WordVectors(WORDS, second), make_dictionary(100)
    )
    assert compute_precision(x.matrix[100:], z.matrix[100:]) > 0.95


def test_vecmap_preserves_cosines_between_rotated_spaces():
    first, second = make_language_spaces(2, noise=0)
    x, z = align_with_vecmap(
        WordVectors(WORDS, first), WordVectors(WORDS, second), make_dictionary(50)
    )
    centred = normalize(normalize(first) - normalize(first).mean(axis=0))
    np.testing.assert_allclose(x.matrix @ z.matrix.T, centred @ centred.T, atol=1e-4)


def test_vecmap_refuses_a_dictionary_smaller_than_the_dimensions():
    first, second = make_language_spaces(2)
    with pytest.raises(InputError, match="12 dimensions, and these 5 pairs"):
        align_with_vecmap(WordVectors(WORDS, first), WordVectors(WORDS, second), make_dictionary(5))


def test_the_dictionary_takes_the_word_that_shares_most_synsets_then_the_most_frequent():
    columns = ["word", "rank", "synset"]
    english = pd.DataFrame([("wood", 0, "a"), ("wood", 0, "b"), ("fire", 1, "c")], columns=columns)
    french = pd.DataFrame(
        [("forêt", 0, "a"), ("bois", 1, "a"), ("bois", 1, "b"), ("feu", 2, "c"), ("tir", 3, "c")],
        columns=columns,
    )
    pairs = build_seed_dictionary(english, french)
    assert pairs.to_numpy().tolist() == [["wood", "bois"], ["fire", "feu"]]


@pytest.mark.parametrize("form", ["linear", "orthogonal"])
def test_universal_space_translates_held_out_words_despite_missing_rows(form):
    spaces = dict(zip("abc", make_language_spaces(), strict=True))
    training = {name: matrix[:110].copy() for name, matrix in spaces.items()}
    for n, matrix in enumerate(training.values()):
        matrix[20 * n : 20 * n + 30] = np.nan
    model = UniversalEmbedding(form).fit(training)
    a, _, c = (model.transform(matrix[110:], name) for name, matrix in spaces.items())
    assert compute_precision(a, c) > 0.95


def test_no_other_orthonormal_space_has_a_lower_linear_loss():
    spaces = [normalize(matrix[:40]) for matrix in make_language_spaces(noise=1)]

    def compute_loss(shared):
        fits = [Ridge(RIDGE, fit_intercept=False).fit(w, shared) for w in spaces]
        return sum(
            np.sum((fit.predict(w) - shared) ** 2) + RIDGE * np.sum(fit.coef_**2)
            for fit, w in zip(fits, spaces, strict=True)
        )

    shared = UniversalEmbedding().fit(dict(zip("abc", spaces, strict=True))).shared_ * np.sqrt(3)
    np.testing.assert_allclose(shared.T @ shared, np.eye(12), atol=1e-8)
    generator = np.random.default_rng(0)
    others = [
        np.linalg.qr(shared + 0.01 * generator.normal(size=shared.shape))[0] for _ in range(20)
    ]
    assert compute_loss(shared) < min(map(compute_loss, others))


def test_the_linear_space_is_determined_with_fewer_concepts_than_one_language_has_dimensions():
    wide = np.random.default_rng(1).normal(size=(40, 64))
    narrow = make_language_spaces(1)[0][:40]
    fits = [UniversalEmbedding().fit({"a": wide[o], "b": narrow[o]}) for o in np.s_[:, ::-1]]
    assert subspace_angles(fits[0].shared_, fits[1].shared_[::-1]).max() < 1e-4


def test_the_orthogonal_form_of_two_languages_is_procrustes():
    first, second = map(normalize, make_language_spaces(2, noise=1))
    t = UniversalEmbedding("orthogonal").fit({"a": first, "b": second}).translations_
    np.testing.assert_allclose(
        t["a"] @ t["b"].T, orthogonal_procrustes(first, second)[0], atol=1e-4
    )


def test_word_without_anchor_maps_nearest_to_its_synset():
    static, synsets = make_language_spaces(2)
    anchors = synsets.copy()
    anchors[100:] = np.nan
    assert compute_precision(map_into_space(static, anchors)[100:], synsets[100:]) > 0.95


def test_vectors_without_anchors_are_rejected():
    with pytest.raises(InputError, match="of the specified language"):
        map_into_space(np.ones((3, 2)), np.full((3, 4), np.nan))
