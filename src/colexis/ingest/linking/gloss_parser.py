"""Split a gloss or definition into meanings, and each meaning into its translations."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

#: Longer text is an encyclopedic note, of which only the start can hold translations.
MAX_GLOSS_LENGTH = 400

_BRACKETED = r"\([^()]*\)|\[[^\[\]]*\]|‹[^‹›]*›|<[^<>]*>|\{[^{}]*\}"
_MEANING = re.compile(rf"(?:{_BRACKETED}|[^;；؛])+")
_TRANSLATION = re.compile(rf"(?:{_BRACKETED}|[^,，、،])+")
_QUALIFIER = re.compile(_BRACKETED)
_PLACEHOLDER = re.compile(
    r"(?<!\w)(s\.?o\.?|s\.?th?\.?|sb\.?|s\.t\.?|o\.s\.?|smb|smth|someone|somebody|something"
    r"|oneself)(?!\w)"
)
_EXPLANATION = re.compile(r":|(?<=\w{3})\. (?=[A-Z])|\b(?:e\.g|i\.e|esp)\.")
_SUBTYPE = re.compile(
    r"(?i)\b(kinds?|types?|sorts?|species|variety|esp[eè]ce|especie|sorte|tipo|jenis) (of|de)\b"
    r"|\bk\.o\b|\b(spp?|species|sejenis)\b|\w type\b|^\s*\w+, (whose|which|used|found) "
)
_CROSS_REFERENCE = re.compile(
    r"(?i)\s*(see also|cf\."
    r"|(\w+ )?(plural|singular|variant|form|spelling|participle|tense) of)(\s|$)"
)
_GRAMMATICAL_TERM = re.compile(
    r"(?i)\b(auxiliary|construction|marker|particle|quotative|subjunctive)\b"
)
_GRAMMATICAL_LABEL = re.compile(r"(?=.{2})[\dA-Z.:=/ -]+")
_STOP_WORD_TEXT = (
    "a an the of to in on at for with by or and as be is it its that this from etc e g i sg pl "
    "tr intr transitive intransitive n v adj one s also esp especially usually general"
)
_STOP_WORDS = frozenset(_STOP_WORD_TEXT.split())
# A leading word that marks the part of speech.
_POS_MARKERS = {
    "eng": {"to": "v", "be": "a", "a": "n", "an": "n", "the": "n"},
    "deu": dict.fromkeys(["der", "die", "das"], "n"),
    "fra": {**dict.fromkeys(["le", "la", "les", "un", "une"], "n"), "être": "a"},
    "spa": {**dict.fromkeys(["el", "la", "un", "una"], "n"), "ser": "a", "estar": "a"},
    "por": {**dict.fromkeys(["o", "a", "um", "uma"], "n"), "ser": "a", "estar": "a"},
}


class Translation(NamedTuple):
    """One word or phrase of a meaning, such as "bank" in "the bank (of a river), shore"."""

    #: Without qualifiers and markers, in the dictionary's case.
    text: str
    #: The part of speech that a marker implies, or empty.
    pos: str
    #: The content words of its bracketed qualifiers.
    qualifiers: frozenset[str]
    #: In lower case and with its qualifiers, as a concept list would write it.
    full_text: str


class Meaning(NamedTuple):
    """A semicolon-separated part of a gloss. Its translations are taken for synonyms."""

    text: str
    translations: tuple[Translation, ...]


def extract_content_words(text: str) -> frozenset[str]:
    words = frozenset(re.findall(r"[^\W\d_]+", _PLACEHOLDER.sub("", text.lower()))) - _STOP_WORDS
    return frozenset(word.removesuffix("s") for word in words)


def is_subtype(text: str) -> bool:
    """Return whether `text` describes a kind of something, as "fish sp." does."""
    return bool(_SUBTYPE.search(text))


@lru_cache(maxsize=2**15)
def parse_gloss(text: str, language: str) -> tuple[Meaning, ...]:
    """Return the meanings of `text`, a gloss or definition in `language`."""
    meanings = []
    for part in _MEANING.findall(unicodedata.normalize("NFC", text[:MAX_GLOSS_LENGTH])):
        # Mask the brackets, so that only an explanation outside them ends the translations.
        masked = _QUALIFIER.sub(lambda match: "#" * len(match[0]), part)
        explanation = _EXPLANATION.search(masked)
        head = part[: explanation.start()] if explanation else part
        items = [text for item in _TRANSLATION.findall(head) for text in _split_slashes(item)]
        parsed = (_parse_translation(item, language) for item in items)
        is_description = is_subtype(head) or _CROSS_REFERENCE.match(head)
        is_grammatical = explanation and _GRAMMATICAL_TERM.search(part, explanation.start())
        translations = () if is_description or is_grammatical else tuple(filter(None, parsed))
        if part.strip():
            meanings.append(Meaning(part.strip(), translations))
        if explanation:
            break
    return tuple(meanings)


def _split_slashes(item: str) -> list[str]:
    """Split "hand/arm" and "go up / rise", but not the phrase "to him/her"."""
    return item.split(" / " if " " in item.strip() else "/")


def _parse_translation(item: str, language: str) -> Translation | None:
    text = _QUALIFIER.sub(" ", item).strip()
    if _GRAMMATICAL_LABEL.fullmatch(text):
        return None
    # Interlinear glosses join their words with dots or underscores: "go.down".
    text = re.sub(r"(?<=\w)[._](?=\w)", " ", _PLACEHOLDER.sub("", text).strip() or text)
    words = text.replace("’", "'").replace("‐", "-").strip(' .!?¡¿*"“”…').split()
    pos, markers = "", _POS_MARKERS.get(language, {})
    while len(words) > 1 and words[0].lower() in markers:
        pos = markers[words.pop(0).lower()]
    if not words:
        return None
    qualifiers = extract_content_words(" ".join(_QUALIFIER.findall(item)))
    return Translation(" ".join(words), pos, qualifiers, " ".join(item.lower().split()))
