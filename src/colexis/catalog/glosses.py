"""Matching of wordlist glosses to Concepticon, by the links in published concept lists."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, islice
from typing import NamedTuple

import pandas as pd
from pysem.data import get_concepticon
from pysem.glosses import POS_MARKERS_BY_LANGUAGE, parse_gloss

from colexis.catalog.close_matches import CloseMatchIndex

# A match is certain if this fraction of a gloss's published links agree on the concept.
_MIN_AGREEMENT = 0.85
_MAX_SUGGESTIONS = 5
# With a certain match, another concept is suggested if it has this fraction of the links.
_MIN_ALTERNATIVE_SHARE = 0.1

_PUNCTUATION = re.compile(r"[()\[\]{}.?!¿¡*_\"“”]")
_SEPARATORS = re.compile(r" ?(?:[,;/]| or ) ?")
_POS_NOTE = re.compile(r"(?:[(\[,] ?| (?=\w+\.))(n|noun|v|vb|verb|adj|adjective)\.?[)\]]?$")
_POS_MARKERS = frozenset(chain.from_iterable(POS_MARKERS_BY_LANGUAGE.values()))
_POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective"}
_ABBREVIATIONS = {
    "sg": "singular",
    "pl": "plural",
    "incl": "inclusive",
    "excl": "exclusive",
    "tr": "transitive",
    "trans": "transitive",
    "intr": "intransitive",
    "intrans": "intransitive",
}


class _GlossLink(NamedTuple):
    """A link from a gloss to a concept, with the number of published lists that contain it."""

    concept: int
    pos: str
    #: The part of speech marked in the gloss itself, as in "to fly".
    marked_pos: str | None
    list_count: int


def _normalize_gloss(gloss: str, language: str) -> tuple[str, str | None]:
    """Return the normalized text of `gloss` and the part of speech that it marks, if any."""
    words, text, pos = _split_gloss(gloss)
    if len(words) > 1 and (marker := POS_MARKERS_BY_LANGUAGE.get(language, {}).get(words[0])):
        return _join_words(words[1:]), marker
    return text, pos


@lru_cache(maxsize=2**16)
def _split_gloss(gloss: str) -> tuple[list[str], str, str | None]:
    """Return the words of `gloss`, their normalized text, and the part of speech in its note."""
    text = unicodedata.normalize("NFKC", gloss).casefold().replace("’", "'").strip()
    pos = None
    if note := _POS_NOTE.search(text):
        text, pos = text[: note.start()], _POS_NAMES[note[1][0]]
    words = _PUNCTUATION.sub(" ", text).split()
    return words, _join_words(words), pos


def _join_words(words: list[str]) -> str:
    text = " ".join([_ABBREVIATIONS.get(word, word) for word in words])
    return _SEPARATORS.sub(", ", text).strip(", ")


@cache
def _load_links(language: str) -> dict[str, list[_GlossLink]]:
    links_by_gloss: defaultdict[str, list[_GlossLink]] = defaultdict(list)
    for gloss, rows in get_concepticon()[language].items():
        text, pos = _normalize_gloss(gloss, language)
        if text:
            links_by_gloss[text] += [_GlossLink(int(row[0]), row[3], pos, row[2]) for row in rows]
    return dict(links_by_gloss)


@cache
def _load_languages_by_text() -> dict[str, list[str]]:
    languages_by_text = defaultdict(list)
    for language in get_concepticon():
        for text in _load_links(language):
            languages_by_text[text].append(language)
    return dict(languages_by_text)


def _find_candidate_languages(gloss: str) -> list[str]:
    """Return the languages that index `gloss`, with or without its first word, in pysem's order."""
    words, text, _ = _split_gloss(gloss)
    index = _load_languages_by_text()
    languages = index.get(text, [])
    if len(words) > 1 and words[0] in _POS_MARKERS:
        candidates = {*languages, *index.get(_join_words(words[1:]), [])}
        return [language for language in get_concepticon() if language in candidates]
    return languages


@cache
def _load_close_match_index(language: str) -> CloseMatchIndex:
    return CloseMatchIndex(_load_links(language))


@cache
def _load_concept_pos() -> defaultdict[int, str]:
    links = chain.from_iterable(_load_links("en").values())
    return defaultdict(str, {link.concept: link.pos for link in links})


def _detect_language(glosses: Sequence[str]) -> str:
    """Return the gloss language that covers most of `glosses`. English wins ties."""
    index = get_concepticon()
    texts = [gloss.strip().lower() for gloss in glosses]
    return max(["en", *index], key=lambda language: sum(t in index[language] for t in texts))


class GlossMatcher:
    """Matches glosses to the concepts of a `ConceptTable`."""

    def __init__(
        self,
        glosses: Mapping[int, str],
        current_ids: Mapping[int, int],
        parts: Collection[tuple[int, int]],
    ) -> None:
        self._glosses = glosses
        self._ids = {gloss: concept for concept, gloss in glosses.items()}
        self._current_ids = current_ids
        self._parts = parts

    def match(self, glosses: Sequence[str]) -> pd.DataFrame:
        """Return each of `glosses` with its concept, if the match is certain, and suggestions."""
        language = _detect_language(glosses)
        concepts = [self._find_certain_match(gloss, language) for gloss in glosses]
        concepts = self._drop_duplicate_matches(glosses, concepts, language)
        suggestions = [
            self._list_alternatives(gloss, language, concept)
            if concept
            else list(islice(self._generate_suggestions(gloss, language), _MAX_SUGGESTIONS))
            for gloss, concept in zip(glosses, concepts, strict=True)
        ]
        return pd.DataFrame(
            {
                "gloss": pd.array(list(glosses), dtype="str"),
                "concepticon": pd.array(concepts, dtype="Int64"),
                "suggestions": pd.Series(suggestions, dtype=object),
            }
        )

    def _find_certain_match(self, gloss: str, language: str) -> int | None:
        if concept := self._ids.get(gloss.strip()):
            return concept
        votes = self._count_votes_with_fallback(gloss, language)
        for concept, count in votes.most_common(1):
            conflicts = sum(votes[key] for key in votes if not self._is_consistent(key, concept))
            if count >= _MIN_AGREEMENT * (count + conflicts):
                return concept
        return None

    def _is_consistent(self, other: int, concept: int) -> bool:
        """Return whether a link to `other` is consistent with `concept`.

        RAINING OR RAIN is consistent with RAIN, and KNOW (SOMETHING) with KNOW.
        """
        refines = self._glosses[other].startswith(f"{self._glosses[concept]} (")
        if other == concept or (other, concept) in self._parts:
            return True
        return refines and _load_concept_pos()[other] == _load_concept_pos()[concept]

    def _drop_duplicate_matches(
        self, glosses: Sequence[str], concepts: list[int | None], language: str
    ) -> list[int | None]:
        """Keep only the most frequent gloss of each concept: a wordlist's entries are distinct."""
        best: dict[int, tuple[int, str]] = {}
        texts = [_normalize_gloss(gloss, language)[0] for gloss in glosses]
        for gloss, text, concept in zip(glosses, texts, concepts, strict=True):
            if concept:
                count = self._count_votes(gloss, [language])[concept]
                if concept not in best or count > best[concept][0]:
                    best[concept] = count, text
        matches = zip(texts, concepts, strict=True)
        return [key if key and text == best[key][1] else None for text, key in matches]

    def _count_votes(self, gloss: str, languages: Iterable[str]) -> Counter[int]:
        """Count the published lists in `languages` that link `gloss` to each concept."""
        votes: Counter[int] = Counter()
        for language in languages:
            words, pos = _normalize_gloss(gloss, language)
            links = _load_links(language).get(words, [])
            if pos:
                links = [link for link in links if pos in (link.marked_pos, link.pos)]
            else:
                # Links from "to bark" are no evidence for the meaning of an unmarked "bark".
                links = [link for link in links if link.marked_pos is None] or links
            for link in links:
                if link.concept in self._current_ids:
                    votes[self._current_ids[link.concept]] += link.list_count
        return votes

    def _count_votes_with_fallback(self, gloss: str, language: str) -> Counter[int]:
        votes = self._count_votes(gloss, [language])
        return votes or self._count_votes(gloss, _find_candidate_languages(gloss))

    def _list_alternatives(self, gloss: str, language: str, concept: int) -> list[str]:
        votes = self._count_votes(gloss, [language])
        min_count = _MIN_ALTERNATIVE_SHARE * votes.total()
        frequent = [other for other, count in votes.most_common() if count >= min_count]
        return [self._glosses[other] for other in frequent if other != concept]

    def _generate_suggestions(self, gloss: str, language: str) -> Iterator[str]:
        seen = set()
        for text in _generate_variants(gloss, language):
            for concept, _ in self._count_votes_with_fallback(text, language).most_common():
                if concept not in seen:
                    seen.add(concept)
                    yield self._glosses[concept]


def _generate_variants(gloss: str, language: str) -> Iterator[str]:
    """Yield `gloss`, its parts without comments and, if none is indexed, similar strings."""
    words, _ = _normalize_gloss(gloss, language)
    if not words:
        return
    variants = [gloss, *(part.main for part in parse_gloss(gloss, language=language))]
    yield from variants
    index = _load_links(language)
    if not any(_normalize_gloss(text, language)[0] in index for text in variants):
        yield from _load_close_match_index(language).find_matches(words)
        yield from sorted(re.findall(r"\w{3,}", words), key=len, reverse=True)
