"""Look-ups that tell glosses, language names and remarks from the words of a language."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from pysem.data import get_concepticon

from colexis.catalog import LanguageTable

#: Concepticon has thousands of glosses in each of these, so a column's match rate is informative.
_MAJOR_LANGUAGES = ("en", "es", "fr", "pt", "ru", "zh", "de")
_SAMPLE_SIZE = 60
_GLOSS_NOISE = re.compile(r"[(\[（].*?[)\]）]|^\W*\d+[a-z]?\W+|[*?!.'‘’\"“”]")
_REMARK_WORDS = re.compile(
    r"(loan(word)?s?|borrow(ed|ing)|rare(ly)?|archaic|obsolete|old|new|lit|cf|see|also|typo|sic"
    r"|check|uncertain|unsure|polite|formal|informal|colloq(uial)?|slang|noun|verb|adj|adv|pl|sg"
    r"|masc|fem|intr|tr|incl|excl|pr[eé]stamo|rar[oa]|emprunt|empr[eé]stimo|заимств\w*|устар\w*"
    r"|редк\w*)"
)
_FUNCTION_WORDS = {"a", "an", "the", "of", "to", "is", "as", "by", "used", "only", "from", "for"}


@cache
def _load_concept_ids(language: str) -> dict[str, str]:
    """Map each lower-case gloss in `language` to the concept that most published lists give it."""
    return {
        gloss.lower(): max(rows, key=lambda row: row[2])[0]
        for gloss, rows in get_concepticon()[language].items()
        if rows
    }


def find_concept_id(gloss: str) -> str | None:
    """Return the Concepticon ID most often linked to the English `gloss`, or None."""
    return _load_concept_ids("en").get(gloss.lower())


@lru_cache(maxsize=2**14)
def _list_gloss_languages(text: str) -> tuple[str, ...]:
    bare = _GLOSS_NOISE.sub("", text.lower().replace("_", " "))
    parts = {part.strip().removeprefix("to ") for part in re.split("[,;/、，]", bare)}
    # A number or a single Latin letter is more often a code than a gloss.
    parts = {part for part in parts if any(map(str.isalpha, part))}
    parts = {part for part in parts if len(part) > 1 or not part.isascii() or text == "I"}
    return tuple(name for name in _MAJOR_LANGUAGES if parts & _load_concept_ids(name).keys())


def is_gloss(text: str, language: str | None = None) -> bool:
    """Return whether `text` is a gloss of Concepticon, in `language` or in any major one."""
    languages = _list_gloss_languages(text)
    return language in languages if language else bool(languages)


def sample_distinct(cells: Iterable[str]) -> list[str]:
    """Return up to `_SAMPLE_SIZE` distinct non-empty `cells`, evenly spaced."""
    distinct = list(dict.fromkeys(filter(None, cells)))
    return distinct[:: 1 + len(distinct) // _SAMPLE_SIZE]


def compute_gloss_rate(cells: Iterable[str]) -> tuple[float, str]:
    """Return the largest share of `cells` that are glosses in one language, and that language."""
    sample = sample_distinct(cells)
    counts = {name: sum(is_gloss(cell, name) for cell in sample) for name in _MAJOR_LANGUAGES}
    language = max(counts, key=counts.__getitem__)
    return counts[language] / max(len(sample), 1), language


@cache
def _load_language_table() -> LanguageTable:
    return LanguageTable()


@lru_cache(maxsize=2**12)
def is_language(text: str) -> bool:
    """Return whether `text` is a capitalized name or a lower-case code of a language."""
    name = re.sub(r"[(\[].*", "", text).replace("_", " ").strip()
    is_code = re.fullmatch(r"[a-z]{3}|[a-z]{4}\d{4}", name)
    # Thousands of codes and short names are also ordinary words: `arm`, `sun`, `Set`.
    if not (is_code or (len(name) > 3 and not name.islower())):
        return False
    return not (len(name) == 3 and is_gloss(name, "en")) and bool(_load_language_table().find(name))


def are_indo_european(names: Sequence[str]) -> bool:
    """Return whether most of `names` are Indo-European, like the common languages of glosses."""
    find_by_name = _load_language_table().glottolog.find_by_name
    families = [match.family for name in names for match in find_by_name(name)[:1]]
    return 2 * families.count("indo1319") > len(names)


def compute_language_rate(cells: Iterable[str]) -> float:
    sample = sample_distinct(cells)
    return sum(map(is_language, sample)) / max(len(sample), 1)


def is_english_text(text: str) -> bool:
    """Return whether more than half of the words of `text` are English."""
    words, glosses = re.findall(r"[^\W\d_]+", text.lower()), _load_concept_ids("en")
    known = (w in _FUNCTION_WORDS or w in glosses or w.removesuffix("s") in glosses for w in words)
    return 2 * sum(known) > len(words)


def is_remark(text: str) -> bool:
    """Return whether `text`, from brackets or quotation marks, is about a word and is not one."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    return (
        not words
        or bool(re.search(r"\b(1[6-9]|20)\d\d|^[<←]|\d: ?\d", text))
        or any(len(word) > 1 and _REMARK_WORDS.fullmatch(word) for word in words)
        or (len(words) > 1 and is_english_text(text))
    )
