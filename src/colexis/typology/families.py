"""Families as groups of languages."""

import numpy as np
import pandas as pd

from colexis.stats.permutation_kernel import INSIDE, OUTSIDE
from colexis.typology.areal_test import AreaMembership
from colexis.typology.pair_counts import SampleHierarchy


def list_family_groups(
    hierarchy: SampleHierarchy, has_data: np.ndarray, min_languages: int = 1
) -> list[AreaMembership]:
    """Return the families with `min_languages` in the language mask `has_data`, largest first."""
    codes, names = pd.factorize(hierarchy.languages["family"], sort=True)
    sizes = np.bincount(codes[has_data & (codes >= 0)], minlength=len(names))
    return [
        AreaMembership(f"family:{names[code]}", np.where(codes == code, INSIDE, OUTSIDE), False)
        for code in np.argsort(-sizes, kind="stable")
        if sizes[code] >= min_languages
    ]
