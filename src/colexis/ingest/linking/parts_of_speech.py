"""Map the part-of-speech labels of dictionaries to a small set of tags."""

import re
from functools import lru_cache

#: The tags besides WordNet's n, v, a and r. An unknown label has the empty tag.
NAME, AFFIX, OTHER = "name", "affix", "other"

# The first match wins: "proper noun" is a name, and "verbal noun" is a noun.
_PATTERNS = {
    NAME: r"pn|np|n ?prop\w*|prop|propn|proper|propre|pr[oó]prio|propio|name|toponym|eigenname",
    AFFIX: r"\w*(pre|suf|in|af|circum|inter)fix[eo]?|\w*clitic|sfx|pfx|aff|suff|pref|gram"
    r"|grammatical|character|symbol|punct|romanization",
    OTHER: r"pro|pron\w*|prep\w*|postp\w*|adp|conj\w*|cnj|int|intj|interj\w*|part|prt|particle"
    r"|det\w*|dem\w*|art|article|num\w*|quant\w*|q|question|interrog\w*|classifier|possessiv\w*",
    "n": r"n|nn|nm|nf|vn|noun|nom|nome|nomen|nomina|nombre|s|subst\w*|sust\w*|сущ\w*",
    "v": r"v|vb|vt|vi|vr|vtr|vintr|vti|verb[aeo]?|глаг\w*",
    "a": r"a|adj\w*|прил\w*",
    "r": r"adv\w*|advérbio|нареч\w*",
}


@lru_cache(maxsize=4096)
def normalize_pos(label: str) -> str:
    """Return the tag for `label`, such as `v` for "v.tr" or "Transitive verb"."""
    words = " ".join(re.findall(r"[^\W\d_]+", label.lower()))
    matches = (tag for tag, pattern in _PATTERNS.items() if re.search(rf"\b({pattern})\b", words))
    return next(matches, "")
