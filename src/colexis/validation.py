"""Checks of the arguments of a class's public methods against their annotations."""

import errno
import inspect
import re
from annotationlib import Format
from collections.abc import Callable, Iterable, Mapping
from functools import cache, wraps
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from colexis.errors import ColexisError, InputError

type Predicate = Callable[[Any], bool]


def _is_text_or_path(value: Any) -> bool:
    return isinstance(value, str | PathLike)


def _accept_items(predicate: Predicate) -> Predicate:
    """Return a predicate that accepts one valid item, or a collection of them."""
    return lambda value: (
        predicate(value)
        or (isinstance(value, list | tuple | set | frozenset) and all(map(predicate, value)))
    )


_is_text_list = _accept_items(lambda value: isinstance(value, str))
#: The predicate and description of each annotation that is checked. Others accept any value.
_TYPES: dict[str, tuple[Predicate, str]] = {
    "Any": (lambda value: True, "any value"),
    "None": (lambda value: value is None, "None"),
    "bool": (lambda value: isinstance(value, int), "True or False"),
    "int": (lambda value: type(value) is int, "an integer"),
    "float": (lambda value: type(value) in (int, float), "a number"),
    **dict.fromkeys(["str", "Literal"], (lambda value: isinstance(value, str), "a string")),
    **dict.fromkeys(["PathArgument", "AreaArgument"], (_is_text_or_path, "a string or a path")),
    **dict.fromkeys(
        ["Iterable[str]", "Collection[str]", "Sequence[str]", "Domain"],
        (_is_text_list, "a list of strings"),
    ),
    "Iterable[PathArgument]": (_accept_items(_is_text_or_path), "a list of paths"),
    "Areas": (lambda value: not value or _accept_items(_is_text_or_path)(value), "areas"),
    "Mapping": (lambda value: isinstance(value, Mapping), "a dict"),
}


def normalize_argument(name: str, value: Any, annotation: str) -> Any:
    """Return `value` in built-in types, or raise `InputError` if it does not fit `annotation`."""
    if isinstance(value, np.generic):
        value = value.item()
    alternatives = re.sub(r"(Literal|Mapping)\[.*\]", r"\1", annotation).split(" | ")
    if not _TYPES.keys() >= set(alternatives):
        return value
    if isinstance(value, np.ndarray | pd.Series | pd.Index):
        value = value.tolist()
    elif isinstance(value, Iterable) and not isinstance(value, str | bytes | tuple | Mapping):
        value = list(value)
    if not any(_TYPES[alternative][0](value) for alternative in alternatives):
        expected = " or ".join(_TYPES[alternative][1] for alternative in alternatives)
        raise InputError(f"The parameter {name} takes {expected}, not {value!r:.80}.")
    return value


def validate_arguments[T: type](cls: T) -> T:
    """Normalize the arguments of each public method of `cls`, and explain denied writes."""
    for name, method in list(vars(cls).items()):
        if inspect.isfunction(method) and (name == "__init__" or not name.startswith("_")):
            setattr(cls, name, _wrap_method(method))
    return cls


@cache
def _get_signature(method: Callable[..., Any]) -> inspect.Signature:
    return inspect.signature(method, annotation_format=Format.STRING)


def _wrap_method(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call_method(*arguments: Any, **options: Any) -> Any:
        signature = _get_signature(method)
        bound = signature.bind(*arguments, **options)
        for name, value in list(bound.arguments.items())[1:]:
            parameter = signature.parameters[name]
            if parameter.kind is parameter.VAR_POSITIONAL:
                value = [normalize_argument(name, item, parameter.annotation) for item in value]
            elif parameter.kind is parameter.VAR_KEYWORD:
                value = {key: normalize_argument(key, item, "Any") for key, item in value.items()}
            else:
                value = normalize_argument(name, value, parameter.annotation)
            bound.arguments[name] = value
        try:
            return method(*bound.args, **bound.kwargs)
        except OSError as error:
            if not isinstance(error, PermissionError) and error.errno != errno.EROFS:
                raise
            raise ColexisError(
                f"{method.__name__} was denied access to {error.filename}. If the project is "
                "read-only, copy it to a directory that you can write to."
            ) from error

    return call_method
