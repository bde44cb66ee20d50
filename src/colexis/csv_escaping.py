"""Escaping of CSV cells against spreadsheet formula injection."""

import re

FORMULA_PATTERN = re.compile(r"'*[=+\-@\t\r]")


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{text}" if FORMULA_PATTERN.match(text) else text


def unescape_formula(text: str) -> str:
    """Invert `escape_formula`."""
    return text[1:] if text.startswith("'") and FORMULA_PATTERN.match(text) else text
