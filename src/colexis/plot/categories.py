"""The marker of each state or pattern. Categories differ in shape as well as in colour."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from colexis.plot.figure import COLOURS, GREY

#: The number of patterns that get a marker of their own.
MAX_CATEGORIES = 9
_OTHER_PATTERNS = "other patterns"
_HOLLOW: dict[str, Any] = {"marker": "o", "facecolor": "white", "edgecolor": GREY, "zorder": 3}
_STATE_MARKERS: dict[str, dict[str, Any]] = {
    "colexifies": {"marker": "o", "facecolor": COLOURS[1], "edgecolor": "white", "zorder": 6},
    "mixed": {"marker": "^", "facecolor": COLOURS[4], "edgecolor": "white", "zorder": 5},
    "distinguishes": _HOLLOW | {"edgecolor": COLOURS[0]},
    "underspecified": {"marker": "s", "facecolor": COLOURS[2], "edgecolor": "white", "zorder": 4},
}
#: The lower bound, legend entry, marker and colour of each class of predicted probabilities.
_PREDICTION_CLASSES = (
    (0, "predicted below 5%", "s", "#cfc4e3"),
    (0.05, "5 to 20%", "s", "#a583dc"),
    (0.2, "20 to 50%", "h", "#8145d6"),
    (0.5, "50% or more", "*", "#c2188f"),
)
PREDICTION_MARKERS: dict[str, dict[str, Any]] = {
    name: {"marker": shape, "facecolor": colour, "edgecolor": "none", "zorder": 2.5 + 4 * bound}
    for bound, name, shape, colour in _PREDICTION_CLASSES
}


def classify_predictions(probabilities: pd.Series) -> pd.Series:
    """Return the key of `PREDICTION_MARKERS` for each of `probabilities`."""
    indices = np.digitize(probabilities, [bound for bound, *_ in _PREDICTION_CLASSES]) - 1
    return pd.Series(np.array([*PREDICTION_MARKERS])[indices], probabilities.index)


def assign_markers(categories: pd.Series) -> tuple[pd.Series, dict[str, dict[str, Any]]]:
    """Return `categories` with rare patterns merged, and `scatter`'s keywords for each."""
    counts = categories.value_counts()
    if (fixed_markers := _STATE_MARKERS | PREDICTION_MARKERS).keys() >= set(counts.index):
        return categories, {name: m for name, m in fixed_markers.items() if name in counts}
    names: Sequence[str] = list(counts.index[:MAX_CATEGORIES])
    categories = categories.where(categories.isin(names), _OTHER_PATTERNS)
    styles = zip("osD^vP*Xh", (colour for _, colour in product(range(2), COLOURS)), strict=False)
    markers: dict[str, dict[str, Any]] = {}
    for rank, name in enumerate(names):
        if "=" in name:
            shape, colour = next(styles)
            markers[name] = {"marker": shape, "facecolor": colour, "edgecolor": "white"}
            # A rare pattern is drawn above a common one.
            markers[name]["zorder"] = 4 + rank
        else:
            markers[name] = _HOLLOW
    if len(counts) > len(names):
        markers[_OTHER_PATTERNS] = {"marker": "<", "facecolor": "black", "zorder": 4}
    return categories, markers
