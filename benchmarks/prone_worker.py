"""One timed embedding. This module also runs in the oracle environment, which lacks colexis."""

import time
from functools import partial

import numpy as np
from scipy import sparse


def time_embedding(
    library: str, graph_path: str, dimensions: int, seed: int, output_path: str | None = None
) -> float:
    """Return the seconds that `library` takes, excluding imports. nodevectors ignores `seed`."""
    # nodevectors does not accept SciPy's sparse arrays.
    adjacency = sparse.csr_matrix(sparse.load_npz(graph_path))
    if library == "nodevectors":
        from nodevectors import ProNE

        fit = ProNE(n_components=dimensions).fit_transform
    else:
        from colexis.embed import prone

        fit = partial(prone, dimensions=dimensions, seed=seed)
    start = time.perf_counter()
    vectors = fit(adjacency)
    seconds = time.perf_counter() - start
    if output_path:
        np.save(output_path, vectors)
    return seconds
