"""Mean LSIM of ProNE on the odd Multi-SimLex pairs, by number of power iterations.

python -m benchmarks.prone_quality PROJECT DATA/multisimlex
"""

import argparse
from pathlib import Path

import numpy as np

from colexis import Project
from colexis.embed import ProNE
from colexis.embed.graph_embedding import build_adjacency_matrix
from colexis.embed.space import SynsetSpace
from colexis.evaluate import compute_spearman, predict_similarities, read_benchmarks
from colexis.reproduce.published_results import LANGUAGES


class LsimEvaluator:
    """A project's graph, and the LSIM of any vectors for its nodes."""

    def __init__(self, project: Path, multisimlex: Path) -> None:
        self._project = Project(project)
        edges = self._project.graph.export_edges()
        self.graph, self._synsets = build_adjacency_matrix(edges), edges.synsets
        self._benchmarks = [
            benchmark
            for benchmark in read_benchmarks(multisimlex)
            if benchmark.language in LANGUAGES
        ]

    def compute_lsim(self, vectors: np.ndarray, split: str) -> float:
        """Return the mean Spearman over the paper's nine languages."""
        space = SynsetSpace(self._synsets, vectors, self._project.lexicon)
        subsets = [benchmark.select_split(split) for benchmark in self._benchmarks]
        return float(
            np.mean(
                [
                    compute_spearman(s.pairs["score"], predict_similarities(space, s))
                    for s in subsets
                ]
            )
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("multisimlex", type=Path)
    parser.add_argument("--iterations", type=int, nargs="+", default=[1, 2, 3, 5])
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    evaluator = LsimEvaluator(options.project, options.multisimlex)
    print("| Iterations | Mean | Lowest | Highest |\n|--:|--:|--:|--:|")
    for count in options.iterations:
        estimators = (ProNE(n_iter=count, random_state=seed) for seed in range(options.seeds))
        scores = [
            evaluator.compute_lsim(estimator.fit_transform(evaluator.graph), "odd")
            for estimator in estimators
        ]
        print(f"| {count} | {np.mean(scores):.4f} | {min(scores):.4f} | {max(scores):.4f} |")
