"""Map the language tags of wordnets and BabelNet to variety IDs."""

import re

from colexis.catalog import normalize_wordnet_language

_TAG_PATTERN = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,9})*")
# Wikipedia's names for its editions, which BabelNet uses. Read as ordinary tags, zh-min-nan
# would be Minangkabau and map-bms Bilma Kanuri. Varieties with no ISO code keep their name.
_WIKIPEDIA_CODES = {
    "bat-smg": "sgs",
    "cbk-zam": "cbk",
    "fiu-vro": "vro",
    "map-bms": "map-bms",
    "roa-tara": "roa-tara",
    "simple": "eng",
    "zh-classical": "lzh",
    "zh-min-nan": "nan",
}


def resolve_language_tag(tag: str) -> str | None:
    """Return the variety ID for `tag`, or None if `tag` is malformed."""
    tag = tag.strip().lower().replace("_", "-")
    if tag in _WIKIPEDIA_CODES:
        return _WIKIPEDIA_CODES[tag]
    return (normalize_wordnet_language(tag) or tag) if _TAG_PATTERN.fullmatch(tag) else None
