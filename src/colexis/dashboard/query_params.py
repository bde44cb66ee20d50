"""The URL's query parameters, which hold all of a view's state, including its `DataFilter`."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from colexis.filters import DataFilter

type Value = str | float | Iterable[str] | None

_PARAMETER_BY_FIELD = {f.name: f.name for f in fields(DataFilter)} | {
    "datasets": "dataset",
    "exclude_datasets": "exclude_dataset",
    # The Domains page uses `concepts` for the members of a domain.
    "concepts": "concept_scope",
}
#: The parameters that persist across pages.
FILTER_PARAMETERS = ("family", *_PARAMETER_BY_FIELD.values())


def get(name: str, default: str = "") -> str:
    return st.query_params.get(name, "").strip() or default


def get_all(name: str) -> list[str]:
    return [value for value in dict.fromkeys(st.query_params.get_all(name)) if value]


def to_dict() -> dict[str, list[str]]:
    return {name: get_all(name) for name in st.query_params}


def update(**changes: Value) -> None:
    """Apply `changes` to the URL as one history entry. None removes a parameter."""
    st.query_params.from_dict(_normalize_parameters({**to_dict(), **changes}))


def read_filter() -> DataFilter:
    """Parse the URL's filter. A tuple field is a repeated parameter, and a flag is `True`."""
    options: Any = {}
    for field, name in _PARAMETER_BY_FIELD.items():
        match default := getattr(DataFilter, field):
            case bool():
                options[field] = get(name) == "True"
            case tuple():
                options[field] = get_all(name)
            case _:
                options[field] = get(name) or default
    families = " + ".join(f"family:{name}" for name in get_all("family"))
    options["within"] = [area for area in (families, get("within")) if area]
    return DataFilter.from_options(**options)


def make_view_url(**changes: Value) -> str:
    """Return the URL of the current view with `changes` applied. None removes a parameter."""
    return f"?{urlencode(_normalize_parameters({**to_dict(), **changes}), doseq=True)}"


def make_unfiltered_url() -> str:
    return make_view_url(**dict.fromkeys(FILTER_PARAMETERS))


def make_page_url(page: str, /, **parameters: Value) -> str:
    """Return the URL of `page` with `parameters` and the current filter."""
    filters = {name: get_all(name) for name in FILTER_PARAMETERS}
    return f"/{page}?{urlencode(_normalize_parameters({**parameters, **filters}), doseq=True)}"


def extend_url(url: str, /, **parameters: Value) -> str:
    """Append `parameters` to `url`, which is faster than building each of many URLs."""
    return f"{url}&{urlencode(parameters, doseq=True)}".replace("?&", "?", 1).rstrip("&?")


def _normalize_parameters(parameters: Mapping[str, Value]) -> dict[str, list[str]]:
    values_by_name = {
        name: [str(value)] if isinstance(value, str | int | float) else list(value)
        for name, value in parameters.items()
        if value is not None and value != ""
    }
    return {name: values for name, values in values_by_name.items() if values}
