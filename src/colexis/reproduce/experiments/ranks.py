"""Syn2Vec's Figures 1, 2 and 4: human ranks of the pairs against each method's ranks."""

from collections.abc import Iterator
from itertools import batched

import numpy as np

from colexis.reproduce import figures
from colexis.reproduce.methods import COLEX_METHODS
from colexis.reproduce.report import Figure
from colexis.reproduce.scores import Scores

_LANGUAGES_PER_FIGURE = 7
_NOTE = (
    "The percentage of pairs in each decile of human and computed rank, on the pairs that all "
    "plotted methods cover (count in brackets). Agreement lies along the rising diagonal."
)


def build_rank_figures(scores: Scores, methods: list[str], headline: list[str]) -> list[Figure]:
    """Plot mono, cross, and the first baseline and fusion in `methods`: pooled and by language."""
    colex_methods = [method for method in ("mono", "cross") if method in methods]
    baseline = [method for method in methods if method not in COLEX_METHODS][:1]
    fusion = [method for method in methods if method.startswith("C+")][:1]
    pooled = _plot_pooled(scores, colex_methods + baseline + fusion, headline)
    return [*pooled, *_plot_by_language(scores, colex_methods + fusion)]


def _plot_pooled(scores: Scores, methods: list[str], headline: list[str]) -> Iterator[Figure]:
    common, panels = scores.select_common(methods), {}
    if len(names := common.filter_covered(methods, headline)) >= 2:
        pair_counts = [common.count_pairs("cross", name) for name in names]
        for method in methods:
            histograms = [_compute_histogram(common, method, name) for name in names]
            panels[method] = np.average(histograms, axis=0, weights=pair_counts)
        svg = figures.render_heatmaps({f"pooled ({sum(pair_counts):,})": panels})
        yield Figure("ranks", f"Figure 1: ranks in {', '.join(names)} together", svg, _NOTE)


def _plot_by_language(scores: Scores, methods: list[str]) -> Iterator[Figure]:
    common = scores.select_common(methods)
    names = common.filter_covered(["cross"], scores.benchmarks)
    for number, batch in enumerate(batched(names, _LANGUAGES_PER_FIGURE, strict=False), start=1):
        panels: dict[str, dict[str, np.ndarray]] = {}
        for method in methods:
            for name in common.filter_covered([method], batch):
                label = f"{name} ({common.count_pairs(method, name):,})"
                panels.setdefault(method, {})[label] = _compute_histogram(common, method, name)
        title = f"Figures 2 and 4: ranks in {', '.join(batch)}"
        yield Figure(f"ranks-{number}", title, figures.render_heatmaps(panels), _NOTE)


def _compute_histogram(scores: Scores, method: str, name: str) -> np.ndarray:
    computed = scores.similarities[name][method]
    human, is_scored = scores.benchmarks[name].pairs["score"].to_numpy(), ~np.isnan(computed)
    return figures.compute_rank_histogram(human[is_scored], computed[is_scored])
