"""Every call that the manual of release 0.1.0 shows still binds to the same parameters."""

import ast
import inspect
from annotationlib import Format
from pathlib import Path

import pytest

from colexis import Project

SIGNATURES = Path(__file__).with_name("released_signatures.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("signature", SIGNATURES, ids=lambda text: text.partition("(")[0])
def test_released_parameters_are_accepted(signature):
    released = ast.parse(f"def {signature}: ...").body[0]
    current = inspect.signature(getattr(Project, released.name), annotation_format=Format.STRING)
    positional_names = [parameter.arg for parameter in released.args.args]
    keyword_names = [parameter.arg for parameter in released.args.kwonlyargs]
    if released.args.kwarg and released.args.kwarg.arg == "scope":
        keyword_names += ["datasets", "within", "reconstructed"]

    bound = current.bind(None, *positional_names, **dict.fromkeys(keyword_names))

    assert [bound.arguments[name] for name in positional_names] == positional_names
