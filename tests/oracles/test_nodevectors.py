"""ProNE, compared with the implementation in nodevectors."""

import numpy as np
import pytest
from scipy import sparse

from colexis.embed import prone

pytestmark = pytest.mark.oracle

EMBED_GRAPH = """
import json, sys
from nodevectors import ProNE
from scipy import sparse
graph = sparse.csr_matrix(sparse.load_npz(sys.argv[1]))
print(json.dumps(ProNE(n_components=int(sys.argv[2])).fit_transform(graph).tolist()))
"""


def make_graph(dimensions):
    """Return a graph whose spectrum has a gap after `dimensions`, or almost no further values."""
    if dimensions == 300:
        half = sparse.random_array((305, 305), density=0.03, rng=0)
    else:
        generator = np.random.default_rng(0)
        community = np.repeat(np.arange(dimensions), 12)
        probability = np.where(community[:, None] == community, 0.6, 0.005)
        edges = np.triu(generator.random(probability.shape) < probability, 1)
        half = edges * generator.integers(1, 4, probability.shape).astype(float)
    return sparse.csr_array(half + half.T)


@pytest.mark.parametrize("dimensions", [12, 64, 300])
def test_cosines_match_nodevectors(run_oracle, tmp_path, dimensions):
    graph = make_graph(dimensions)
    sparse.save_npz(tmp_path / "graph.npz", graph)
    expected = np.array(run_oracle(EMBED_GRAPH, tmp_path / "graph.npz", dimensions))
    actual = prone(graph, dimensions)
    difference = actual @ actual.T - expected @ expected.T
    assert np.sqrt(np.mean(difference**2)) < 0.005
