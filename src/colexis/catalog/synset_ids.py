"""Patterns and parsing for synset IDs."""

import re

BABELNET_ID = "bn:[0-9]{8}[nvar]"
WORDNET_ID = "(?:wn:)?[0-9]{8}-?[nvasr]"


def parse_wordnet_id(text: str) -> str | None:
    """Return `text` as a canonical WordNet ID, or None if invalid. Satellites become adjectives."""
    if not re.fullmatch(WORDNET_ID, text):
        return None
    return f"wn:{text.removeprefix('wn:')[:8]}-{text[-1].replace('s', 'a')}"
