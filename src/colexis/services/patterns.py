"""Patterns of three or more concepts: their lists, counts and areal tests."""

import numpy as np
import pandas as pd

from colexis.errors import InputError
from colexis.progress import log
from colexis.services.areas import Areas, resolve_memberships
from colexis.services.concepts import resolve_distinct_concepts
from colexis.services.typology import resolve_test_type
from colexis.stats.fdr import compute_q_values
from colexis.typology.analyses import patterns
from colexis.typology.areal_test import run_trait_tests
from colexis.typology.families import list_family_groups
from colexis.typology.sampling import LanguageSample

_UNITS = ("language", "variety", "area", "family")


def find_patterns(sample: LanguageSample, names: list[str]) -> patterns.Patterns:
    """Resolve the concept `names`, and return each variety's pattern."""
    if not 2 <= len(names) <= patterns.MAX_CONCEPTS:
        raise InputError(f"A pattern has 2 to {patterns.MAX_CONCEPTS} concepts, not {len(names)}.")
    concepts = resolve_distinct_concepts(sample.language_index.lexicon, names)
    result = patterns.Patterns(sample, [c.id for c in concepts], [name.strip() for name in names])
    if not result.list_spellings():
        log.warning("No selected variety has a word for each of %s.", ", ".join(names))
    return result


def report_patterns(
    sample: LanguageSample,
    names: list[str],
    by: str,
    areas: Areas,
    test: str | None,
    across_datasets: bool,
    method: str | None,
) -> pd.DataFrame:
    if by not in _UNITS:
        raise InputError(f"`by={by!r}` is not valid. Choose from {', '.join(_UNITS)}.")
    if (across_datasets or method) and not test:
        raise InputError("`across_datasets=` and `method=` apply only to a test. Pass `test=`.")
    result = find_patterns(sample, names)
    if not (test or areas) and by in ("language", "variety"):
        rows = result.list_languages() if by == "language" else result.list_varieties()
        return patterns.sort_by_pattern(rows)
    if not areas and by == "family":
        has_data = np.bincount(sample.hierarchy.language_of_variety, pd.notna(result.of_variety))
        groups = list_family_groups(sample.hierarchy, has_data > 0)
    else:
        groups = resolve_memberships(sample, areas or sample.language_index.macroareas)
    if not test:
        return result.count_by_group(groups)
    spellings = result.list_spellings()
    if test != "all" or not spellings:
        spellings = [patterns.parse_pattern(names[0] if test == "all" else test, result.names)]
    masks, test_type = result.match_varieties(spellings), resolve_test_type(sample, method)
    rows = run_trait_tests(sample.hierarchy, *masks, groups, across_datasets, test_type)
    rows.insert(0, "pattern", [spellings[index] for index in rows.pop("trait")])
    tested = rows["p_value"].dropna()
    q_values = pd.Series(compute_q_values(tested.to_numpy()), tested.index)
    rows.insert(list(rows).index("p_value") + 1, "q_value", q_values)
    return rows
