"""Normalization of the arguments that public methods accept in several forms."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from colexis.errors import InputError

type PathArgument = str | PathLike[str]


def ensure_list[T: PathArgument](values: T | Iterable[T], *more_values: T) -> list[T]:
    """Return `values` (one name or path, or an iterable of them) and `more_values` as a list."""
    is_single = isinstance(values, str | PathLike) or not isinstance(values, Iterable)
    items: list[Any] = [*([values] if is_single else values), *more_values]  # type: ignore[misc]
    for item in items:
        if not isinstance(item, str | PathLike):
            raise InputError(f"Expected a name or a path, not {item!r:.80}.")
    return items
