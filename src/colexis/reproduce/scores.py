"""The methods' predicted similarities on a group of benchmarks, and statistics over them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from colexis.evaluate import intervals
from colexis.evaluate.intervals import Difference, Estimate
from colexis.reproduce.context import Benchmarks
from colexis.reproduce.report import Finding, Table

#: The minimum number of scored pairs for a benchmark to count in a mean.
MIN_COMMON_PAIRS = 20


@dataclass(frozen=True)
class Scores:
    """Similarities by benchmark name and method, with NaN for each unscored pair."""

    benchmarks: Benchmarks
    similarities: dict[str, dict[str, np.ndarray]]
    seed: int

    def select_common(self, methods: Sequence[str]) -> Scores:
        """Keep `methods`, on the pairs scored by all of them that cover the benchmark."""
        restricted = {}
        for name, by_method in self.similarities.items():
            scored = [method for method in methods if self.count_pairs(method, name)]
            rows = {method: by_method[method] for method in scored}
            restricted[name] = _mask_pairs(rows, np.isnan(np.sum(list(rows.values()), axis=0)))
        return Scores(self.benchmarks, restricted, self.seed)

    def count_pairs(self, method: str, *names: str) -> int:
        """Count the pairs that `method` scores in the benchmarks `names`."""
        scored = (np.isfinite(self.similarities[name].get(method, [])) for name in names)
        return sum(int(mask.sum()) for mask in scored)

    def filter_covered(self, methods: Sequence[str], names: Iterable[str]) -> list[str]:
        """Return the `names` in which `methods` have at least `MIN_COMMON_PAIRS` common pairs."""
        common = self.select_common(methods)
        return [
            name
            for name in names
            if all(common.count_pairs(method, name) >= MIN_COMMON_PAIRS for method in methods)
        ]

    def compute_spearman(self, method: str, name: str) -> float:
        """Return Spearman's ρ of `method` on the benchmark `name`."""
        ratings = self.benchmarks[name].pairs["score"]
        return intervals.compute_spearman(ratings, self.similarities[name][method])

    def estimate_spearman(self, method: str, names: Sequence[str]) -> Estimate:
        """Return the mean ρ of `method` over the benchmarks `names`, with its interval."""
        if not names:
            return Estimate(np.nan, np.nan, np.nan)
        rows = self._get_predictions(method, names)
        return intervals.estimate_spearman(self._get_pair_tables(names), rows, self.seed)

    def summarize_method(self, method: str, *names: str) -> tuple[float, float, float, int]:
        """Return the mean ρ of `method` over `names`, its interval, and the scored pair count."""
        pair_count = self.count_pairs(method, *names)
        return *self.estimate_spearman(method, names if pair_count else []), pair_count

    def estimate_difference(self, first: str, second: str, names: Sequence[str]) -> Difference:
        """Return the mean ρ of `first` minus that of `second`, by a paired bootstrap."""
        if not names:
            return Difference(np.nan, np.nan, np.nan, np.nan)
        rows1, rows2 = (self._get_predictions(method, names) for method in (first, second))
        return intervals.estimate_difference(self._get_pair_tables(names), rows1, rows2, self.seed)

    def score_by_pos(self, methods: Sequence[str], names: Sequence[str]) -> pd.DataFrame:
        """Return the mean ρ of each of `methods` for each POS tag in the benchmarks `names`."""
        rows = []
        tags = (tag for table in self._get_pair_tables(names) for tag in table["pos"].unique())
        for tag in filter(None, dict.fromkeys(tags)):
            masked = {
                name: _mask_pairs(self.similarities[name], table["pos"] != tag)
                for name, table in zip(names, self._get_pair_tables(names), strict=True)
            }
            scores = Scores(self.benchmarks, masked, self.seed)
            if covered_names := scores.filter_covered(methods, names):
                for method in methods:
                    rows.append((method, tag, *scores.summarize_method(method, *covered_names)))
        return pd.DataFrame(rows, columns=["method", "pos", "spearman", "low", "high", "pairs"])

    def build_worst_pairs_table(self, method: str, limit: int = 5) -> Table:
        """Tabulate the `limit` pairs per benchmark on which `method` has the largest rank error."""
        tables = []
        for name, benchmark in self.benchmarks.items():
            pairs = benchmark.pairs.assign(similarity=self.similarities[name][method])
            pairs = pairs.dropna(subset="similarity").assign(
                language1=benchmark.language,
                language2=benchmark.language2,
                human_rank=lambda rows: rows["score"].rank(pct=True),
                computed_rank=lambda rows: rows["similarity"].rank(pct=True),
            )
            rank_errors = (pairs["human_rank"] - pairs["computed_rank"]).abs()
            tables.append(pairs.loc[rank_errors.nlargest(limit).index])
        columns = ["language1", "word1", "language2", "word2", "pos", "score", "similarity"]
        return Table(
            "worst",
            f"The pairs that {method} ranks worst",
            pd.concat(tables, ignore_index=True)[[*columns, "human_rank", "computed_rank"]],
            "Ranks run from 0, the least similar pair, to 1. Each word links to its "
            "neighbourhood in the dashboard.",
            links={"word1": "language1", "word2": "language2"},
        )

    def _get_pair_tables(self, names: Sequence[str]) -> list[pd.DataFrame]:
        return [self.benchmarks[name].pairs for name in names]

    def _get_predictions(self, method: str, names: Sequence[str]) -> list[np.ndarray]:
        return [self.similarities[name][method] for name in names]


def _mask_pairs(similarities: dict[str, np.ndarray], mask: np.ndarray) -> dict[str, np.ndarray]:
    return {method: np.where(mask, np.nan, row) for method, row in similarities.items()}


def evaluate_claim(subject: str, gain: Difference, paper: str) -> Finding:
    """Return the verdict on the claim that `gain` is positive, from its confidence interval."""
    verdict = "held" if gain.low > 0 else "reversed" if gain.high < 0 else "not shown"
    return Finding(subject, gain.value, gain.low, gain.high, paper, verdict)
