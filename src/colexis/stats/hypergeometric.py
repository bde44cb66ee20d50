"""The tail of the hypergeometric distribution. Importing scipy.stats for it takes too long."""

import math

import numpy as np


def compute_hypergeometric_tails(
    total: np.ndarray, draws: np.ndarray, successes: np.ndarray, observed: np.ndarray
) -> np.ndarray:
    """Return the probability of at least `observed` of the `successes` in `draws` from `total`."""
    tails, is_tested = np.ones(total.shape), observed > 0
    total, draws, successes, observed = (a[is_tested] for a in (total, draws, successes, observed))
    log_factorials = np.array([math.lgamma(n + 1) for n in range(total.max(initial=0) + 1)])

    def log_binomial(n: np.ndarray, k: np.ndarray) -> np.ndarray:
        return log_factorials[n] - log_factorials[k] - log_factorials[n - k]

    term_counts = np.minimum(draws, successes) - observed + 1
    test = np.repeat(np.arange(len(total)), term_counts)
    k = np.arange(len(test)) + (observed + term_counts - np.cumsum(term_counts))[test]
    log_terms = log_binomial(successes[test], k) - log_binomial(total, draws)[test]
    log_terms += log_binomial((total - successes)[test], draws[test] - k)
    tails[is_tested] = np.minimum(np.bincount(test, np.exp(log_terms)), 1)
    return tails
