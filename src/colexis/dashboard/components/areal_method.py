"""The menu of the areal test's methods, on the Map and Discover pages."""

from typing import Any

from colexis.dashboard.components import widgets

TITLES = {"phylogenetic": "Phylogenetic model", "permutation": "Permutation test"}
DESCRIPTION = (
    "The phylogenetic model fits the family tree, geography and the source. The permutation test "
    "counts each family once, and compares it within its own dataset."
)


def select_method(**kwargs: Any) -> dict[str, Any]:
    """Return the keyword argument `method` if one is selected. `kwargs` go to Streamlit."""
    method = widgets.select_one(
        "Test",
        "method",
        TITLES,
        format_func=lambda name: TITLES.get(name, name),
        placeholder="Automatic",
        **kwargs,
    )
    return {"method": method} if method else {}
