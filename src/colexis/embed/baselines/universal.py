"""The universal embedding (Iklódi): a matrix Tᵢ for each language, minimising Σ‖WᵢTᵢ − A‖².

The unconstrained minimum is A = 0. The `linear` form constrains the columns of A to be orthonormal,
and the `orthogonal` form those of each Tᵢ.
"""

from collections.abc import Mapping
from typing import Literal, Self

import numpy as np

from colexis.embed.space import normalize_rows
from colexis.errors import InputError

type MappingForm = Literal["linear", "orthogonal"]
MAPPING_FORMS: tuple[MappingForm, ...] = ("linear", "orthogonal")

#: The linear form's penalty on ‖Tᵢ‖². Without it, any A fits exactly when there are fewer words
#: than dimensions, as in a Swadesh list.
RIDGE = 1.0

_MAX_ITERATIONS = 200
_TOLERANCE = 1e-6


class UniversalEmbedding:
    """One space for any number of languages, learned from their words for the same concepts."""

    def __init__(self, form: MappingForm = "linear") -> None:
        self.form = form

    def fit(self, vectors: Mapping[str, np.ndarray]) -> Self:
        """Learn `shared_` (A) and `translations_` (each Tᵢ).

        `vectors` maps each language to a matrix with one row per concept, NaN where it has no
        word. The matrices may differ in width.
        """
        words = [normalize_rows(matrix).astype(float) for matrix in vectors.values()]
        linear = parse_mapping_form(self.form) == "linear"
        self.shared_ = _solve_linear_space(words) if linear else _solve_orthogonal_space(words)
        self.translations_ = {
            language: fit_mapping(matrix, self.shared_, self.form)
            for language, matrix in zip(vectors, words, strict=True)
        }
        return self

    def transform(self, vectors: np.ndarray, language: str) -> np.ndarray:
        """Return one language's vectors in the shared space."""
        return normalize_rows(vectors) @ self.translations_[language].astype(np.float32)


def parse_mapping_form(name: str) -> MappingForm:
    for form in MAPPING_FORMS:
        if form == name.lower():
            return form
    raise InputError(f"There is no form {name!r}. Choose {' or '.join(MAPPING_FORMS)}.")


def map_into_space(
    static: np.ndarray, anchors: np.ndarray, form: MappingForm = "linear"
) -> np.ndarray:
    """Return every row of `static` mapped into a fixed space A, such as the synset space.

    `anchors` has the same words' vectors in A, and NaN for those that have none yet.
    """
    words = normalize_rows(static)
    return words @ fit_mapping(words, normalize_rows(anchors), form).astype(np.float32)


def fit_mapping(words: np.ndarray, shared: np.ndarray, form: MappingForm) -> np.ndarray:
    """Return the T that minimizes ‖`words` T − `shared`‖ over the rows valid in both."""
    valid = _find_valid_rows(words) & _find_valid_rows(shared)
    if not valid.any():
        raise InputError(
            "None of the words that have vectors is in the project's lexicon. Check that the "
            "vectors are of the specified language."
        )
    w, a = words[valid].astype(float), shared[valid]
    if parse_mapping_form(form) == "linear":
        return np.linalg.solve(w.T @ w + RIDGE * np.eye(w.shape[1]), w.T @ a)
    u, _, vt = np.linalg.svd(w.T @ a, full_matrices=False)
    return u @ vt


def _solve_linear_space(languages: list[np.ndarray]) -> np.ndarray:
    """Solve for A exactly: after substituting the optimal Tᵢ, the loss is quadratic in A."""
    concept_count = len(languages[0])
    explained = np.zeros((concept_count, concept_count))
    for words in languages:
        w = np.nan_to_num(words)
        gram = w @ w.T
        explained += np.linalg.solve(gram + RIDGE * np.eye(concept_count), gram)
    # As in the loss, a concept counts in the constraint once per language that has it.
    counts = np.sum([_find_valid_rows(words) for words in languages], axis=0)
    scale = 1 / np.sqrt(np.maximum(counts, 1))[:, None]
    _, axes = np.linalg.eigh(scale * explained * scale.T)
    dimensions = min(np.count_nonzero(counts), *(words.shape[1] for words in languages))
    return scale * axes[:, ::-1][:, :dimensions]


def _solve_orthogonal_space(languages: list[np.ndarray]) -> np.ndarray:
    """Generalized Procrustes: alternately rotate each language onto A and set A to the mean."""
    counts = np.maximum(np.sum([_find_valid_rows(w) for w in languages], axis=0), 1)[:, None]
    shared = np.nan_to_num(max(languages, key=lambda w: (w.shape[1], _find_valid_rows(w).sum())))
    for _ in range(_MAX_ITERATIONS):
        rotated = [np.nan_to_num(w) @ fit_mapping(w, shared, "orthogonal") for w in languages]
        previous, shared = shared, np.sum(rotated, axis=0) / counts
        # The loss is a constant minus this objective, so they converge together.
        objective, previous_objective = (np.sum(counts * a**2) for a in (shared, previous))
        if abs(objective - previous_objective) <= _TOLERANCE * objective:
            break
    return shared


def _find_valid_rows(rows: np.ndarray) -> np.ndarray:
    return ~np.isnan(rows[:, 0])
