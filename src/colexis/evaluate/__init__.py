"""Evaluation of model similarities against human ratings: LSIM and CLSIM."""

from colexis.evaluate.benchmarks import Benchmark, read_benchmarks
from colexis.evaluate.intervals import compute_spearman
from colexis.evaluate.lsim import (
    evaluate_benchmarks,
    predict_pairs,
    predict_similarities,
    select_covered_pairs,
)

__all__ = [
    "Benchmark",
    "compute_spearman",
    "evaluate_benchmarks",
    "predict_pairs",
    "predict_similarities",
    "read_benchmarks",
    "select_covered_pairs",
]
