import io
import subprocess
import sys
from pathlib import Path

import pandas as pd

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "clics4.py"


def test_edges_agree_with_the_published_clics4_table(shared):
    # These datasets cover tones, a/b segments, morpheme boundaries and known differences.
    datasets = ["allenbai", "baf2", "blumpanotacana", "keypano", "tuled"]
    output = subprocess.check_output([sys.executable, SCRIPT, shared, *datasets], encoding="utf-8")
    scores = pd.read_csv(io.StringIO(output), index_col="concepts").loc["in CLICS4"]
    assert scores["both"] > 4000
    assert scores["precision"] >= 0.99
    assert scores["recall"] >= 0.99
