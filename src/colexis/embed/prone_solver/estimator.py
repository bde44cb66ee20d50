"""ProNE as a scikit-learn estimator."""

from typing import Self

from sklearn.base import BaseEstimator

from colexis.embed.prone_solver.factorization import Adjacency, ProNESettings, compute_embedding
from colexis.embed.prone_solver.kernel import FloatArray


class ProNE(BaseEstimator):
    """Embed the nodes of a graph, given as a square SciPy sparse matrix of weights.

    Args:
        n_components: The dimensions of a vector.
        n_iter: The power iterations of the randomised SVD.
        exponent: The exponent of the negative sampling distribution, from 0 to 1.
        mu: The eigenvalue of the Laplacian at the centre of the band-pass filter.
        theta: The sharpness of the filter.
        random_state: The seed, or None for a new result each time.

    Attributes:
        embedding_: A float32 unit vector for each node; zeros for a node without edges.
    """

    def __init__(
        self,
        n_components: int = 300,
        *,
        n_iter: int = ProNESettings.iterations,
        exponent: float = ProNESettings.exponent,
        mu: float = ProNESettings.mu,
        theta: float = ProNESettings.theta,
        random_state: int | None = 0,
    ) -> None:
        self.n_components = n_components
        self.n_iter = n_iter
        self.exponent = exponent
        self.mu = mu
        self.theta = theta
        self.random_state = random_state

    def fit(self, X: Adjacency, y: None = None) -> Self:
        """Compute `embedding_` from the adjacency matrix `X`. `y` is ignored."""
        settings = ProNESettings(
            self.n_components, self.random_state, self.n_iter, self.exponent, self.mu, self.theta
        )
        self.embedding_ = compute_embedding(X, settings)
        return self

    def fit_transform(self, X: Adjacency, y: None = None) -> FloatArray:
        return self.fit(X).embedding_
