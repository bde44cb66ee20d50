"""Streamlit inputs, each bound to the query parameter `name`. `kwargs` go to Streamlit."""

import math
from collections.abc import Iterable
from typing import Any

import streamlit as st

from colexis.dashboard import query_params


def input_number[T: (int, float)](
    label: str, name: str, default: T, low: T, high: T, **kwargs: Any
) -> T:
    """Return the parameter clamped to [`low`, `high`], or `default` if it is not a number."""
    try:
        number = float(query_params.get(name))
    except ValueError:
        number = math.nan
    value = default if math.isnan(number) else type(default)(min(max(number, low), high))
    st.number_input(label, low, high, **_bind_widget(name, value, default), **kwargs)
    return value


def select_one(
    label: str, name: str, options: Iterable[str], default: str = "", **kwargs: Any
) -> str:
    """Return the parameter even if it is not in `options`, so that the library reports it."""
    value = query_params.get(name, default)
    menu = list(dict.fromkeys(filter(None, [default, *options, value])))
    binding = _bind_widget(name, value or None, default)
    st.selectbox(label, menu, index=0 if default else None, **binding, **kwargs)
    return value


def select_many(label: str, name: str, options: Iterable[str], **kwargs: Any) -> None:
    values = query_params.get_all(name)
    menu = list(dict.fromkeys([*options, *values]))
    st.multiselect(label, menu, select_all=False, **_bind_widget(name, values, []), **kwargs)


def input_flag(label: str, name: str, **kwargs: Any) -> bool:
    return st.toggle(label, **_bind_widget(name, query_params.get(name) == "True", False), **kwargs)


def input_text(label: str, name: str, default: str, **kwargs: Any) -> None:
    st.text_input(label, **_bind_widget(name, query_params.get(name, default), default), **kwargs)


def input_multiline(label: str, name: str, default: str, **kwargs: Any) -> None:
    """Render a text area in a form, whose submit button must call `write_to_url`."""
    binding = _bind_widget(name, query_params.get(name, default), default)
    st.text_area(label, key=binding["key"], **kwargs)


def write_to_url(name: str, default: object) -> None:
    value = st.session_state[f"url-{name}"]
    query_params.update(**{name: None if value == default else value})


def _bind_widget(name: str, value: object, default: object) -> dict[str, Any]:
    st.session_state[f"url-{name}"] = value
    return {"key": f"url-{name}", "on_change": write_to_url, "args": (name, default)}
