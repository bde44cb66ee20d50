"""The direction of affix colexifications."""

import pandas as pd

from colexis.errors import InputError
from colexis.filters import FilterOptions
from colexis.services.concepts import resolve_pair
from colexis.services.context import ProjectContext
from colexis.typology.analyses import direction


def report_directions(
    context: ProjectContext, a: str | None, b: str | None, min_families: int, filters: FilterOptions
) -> pd.DataFrame:
    if (relation := filters.get("relation")) not in (None, "full", "affix"):
        raise InputError(f"Only an affix has a direction. Omit `relation={relation!r}`.")
    if min_families < 1:
        raise InputError(f"`min_families={min_families}` must be 1 or more.")
    sample = context.select_sample(filters | {"relation": "affix"})
    if a is None and b is None:
        return direction.search_directions(sample, min_families)
    if a is None or b is None:
        raise InputError("Name two concepts, or none to search all pairs.")
    source, target = resolve_pair(context.lexicon, a, b)
    return direction.compare_directions(sample, source.id, target.id)
