"""ISO 639: two-letter codes, macrolanguages and retired codes."""

import re
from functools import cache
from typing import NamedTuple

from colexis.catalog import bundled_tables

# The codes for "uncoded", "multiple", "undetermined" and "no language".
_SPECIAL_CODES = {"mis", "mul", "und", "zxx"}
_TAG_PATTERN = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{3}))?(?:[-_][a-z0-9]+)*")


class _CodeMapping(NamedTuple):
    """An ISO 639 code that must be mapped to another before it is looked up in Glottolog."""

    #: `alias` (ISO 639-1 or 639-2/B), `macrolanguage`, `merged` or `split`.
    kind: str
    #: The ISO 639-3 code that it maps to. For a split code, this is the first successor.
    target: str


@cache
def _load_mappings() -> dict[str, _CodeMapping]:
    rows = bundled_tables.read_bundled_table("codes").to_pydict()
    mappings = map(_CodeMapping, rows["kind"], rows["target"], strict=True)
    return dict(zip(rows["code"], mappings, strict=True))


@cache
def _load_names() -> dict[str, str]:
    rows = bundled_tables.read_bundled_table("names").to_pydict()
    return dict(zip(rows["iso"], rows["name"], strict=True))


@cache
def load_historical_codes() -> frozenset[str]:
    """Return the codes of ISO 639-3's historical languages, such as Latin and Old Dutch."""
    return frozenset(bundled_tables.read_bundled_table("historical")["iso"].to_pylist())


def to_iso639_3(code: str) -> str | None:
    """Return the ISO 639-3 form of `code`, a code or tag (`en`, `ger`, `zh-yue`, `pt_BR`)."""
    tag = _TAG_PATTERN.fullmatch(code.strip().lower())
    if tag is None:
        return None
    iso = tag[2] or tag[1]
    if (entry := _load_mappings().get(iso)) and entry.kind == "alias":
        return entry.target
    return iso if len(iso) == 3 and iso not in _SPECIAL_CODES else None


def list_equivalents(iso: str) -> list[str]:
    """Return `iso`, followed by its replacements or its macrolanguage's main member."""
    entry = _load_mappings().get(iso)
    return [iso, *list_equivalents(entry.target)] if entry and entry.kind != "split" else [iso]


def get_successor(iso: str) -> str | None:
    """Return the first successor of `iso` if it was retired by a split, else None."""
    entry = _load_mappings().get(list_equivalents(iso)[-1])
    return entry.target if entry else None


def get_name(iso: str) -> str | None:
    """Return the ISO reference name of `iso`, for languages that Glottolog lacks."""
    return _load_names().get(iso)


def normalize_wordnet_language(code: str) -> str | None:
    """Return the ISO 639-3 code under which wordnets with the language tag `code` are merged.

    `en` maps to `eng`, `zh` and `cmn-Hans` map to `cmn`, and an invalid tag maps to None.
    """
    iso = to_iso639_3(code)
    return list_equivalents(iso)[-1] if iso else None
