"""What the cells of a column, or of a row, say about its role."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from random import Random

from colexis.catalog.synset_ids import parse_wordnet_id
from colexis.ingest.tables import vocabulary
from colexis.ingest.tables.cells import GLOTTOCODE, is_number
from colexis.ingest.tables.forms import CITATION, DITTO_MARK, FormParser

#: The share of a column's cells that must pass a test for the column to pass it.
_MIN_SHARE = 0.8
_MAX_PARSED_CELLS = 400
# Lower-case letters before digits are no ID, since `ma55` is a word with its tone.
_IDENTIFIER = re.compile(r"\W*\d[\d\W]*[a-z]?\W*|[A-Z]+[-_. ]?\d[\d\W]*[a-z]?|\S+[-_]\d+[-_]\d+")
_CODE = re.compile(
    r"[\W\d]*[A-Za-z]?[\W\d]*|[A-Z]{2}|(?i:yes|no|ok|true|false|sí|oui|non|sim|não|да|нет|done"
    r"|noun|verb|adj|adv|adjective|adverb|pron|num)\.?|(?=.*[$^#+!])[\W\dA-Z]{,8}"
)
_FILE_NAME = re.compile(r"(?i)https?://.*|.*\.(wav|mp3|mp4|flac|ogg|eaf|jpe?g|png|pdf|txt)")
_CONCEPT_REFERENCE = re.compile(r"(bn|concepticon|own):.+")


class Profile:
    """Statistics of a sequence of cells."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells
        self.values = [cell for cell in cells if cell and not DITTO_MARK.fullmatch(cell)]

    def compute_share(self, predicate: Callable[[str], object]) -> float:
        """Return the share of a sample of the non-empty cells that satisfy `predicate`."""
        return sum(bool(predicate(cell)) for cell in self._sample) / max(len(self._sample), 1)

    @cached_property
    def _sample(self) -> list[str]:
        if len(self.values) <= _MAX_PARSED_CELLS:
            return self.values
        # A fixed step would keep meeting one language, or the rows of cognate classes.
        return Random(0).sample(self.values, _MAX_PARSED_CELLS)

    @cached_property
    def words(self) -> list[str]:
        """The first form of each of a sample of the cells."""
        return [forms[0].text for forms in map(FormParser().parse_cell, self._sample) if forms]

    @cached_property
    def distinct_count(self) -> int:
        return len(set(self.values))

    @cached_property
    def gloss_match(self) -> tuple[float, str]:
        """The share of the cells that are glosses or concept IDs, and the glosses' language."""
        share = self.compute_share(lambda c: _CONCEPT_REFERENCE.fullmatch(c) or parse_wordnet_id(c))
        return (1.0, "en") if share >= 0.5 else vocabulary.compute_gloss_rate(self.values)

    @property
    def gloss_rate(self) -> float:
        return self.gloss_match[0]

    @cached_property
    def language_rate(self) -> float:
        return vocabulary.compute_language_rate(self.values)

    @cached_property
    def is_identifier(self) -> bool:
        return self.compute_share(_IDENTIFIER.fullmatch) >= _MIN_SHARE

    @property
    def is_numeric(self) -> bool:
        return self.compute_share(is_number) >= 0.5

    @property
    def is_citation(self) -> bool:
        return self.compute_share(CITATION.fullmatch) >= 0.5

    @property
    def is_glottocode(self) -> bool:
        return self.compute_share(lambda cell: re.fullmatch(GLOTTOCODE, cell.lower())) >= 0.5

    @cached_property
    def is_code(self) -> bool:
        """Whether the cells are ticks, class letters and the like, rather than words."""
        code_count = sum(bool(_CODE.fullmatch(word)) for word in self.words)
        # Classes may mix letters and numbers. One repeated number is a mark for "no word".
        number_count = len({cell for cell in self.values[:_MAX_PARSED_CELLS] if cell.isdecimal()})
        total = len(self.words) + number_count
        return total > 1 and code_count > 0 and code_count + number_count >= _MIN_SHARE * total

    @property
    def has_only_codes(self) -> bool:
        """A faster and stricter `is_code`, for each of many rows."""
        return any(map(str.isalpha, self.values)) and all(map(_CODE.fullmatch, self.values))

    @cached_property
    def repetition_rate(self) -> float:
        """The share of the words that repeat an earlier one, or 0 if they are too few to tell."""
        counts = sorted(Counter(self.words).values())
        # One frequent value among distinct ones is an unknown mark for "no word".
        if len(counts) > 8 and len(counts) - 1 >= 0.7 * sum(counts[:-1]):
            counts[-1] = 1
        return 1 - len(counts) / sum(counts) if len(self.words) >= 12 else 0

    @cached_property
    def is_repetitive(self) -> bool:
        """Whether the cells take few values, as annotations do and a language's words do not."""
        if 5 <= len(self.words) < 12:
            return len(set(self.words)) <= 0.4 * len(self.words)
        return self.repetition_rate >= 0.6

    @cached_property
    def is_prose(self) -> bool:
        """Whether the cells are mostly sentences, or phrases in English."""
        phrases = [word for word in self.words if " " in word]
        count = sum(text.count(" ") > 4 or vocabulary.is_english_text(text) for text in phrases)
        return 2 * count > len(self.words)

    def find_non_word_reason(self, allow_repetition: bool = False) -> str | None:
        """Return why the cells are not the words of a language, or None if they may be."""
        if not self.values:
            return "empty"
        if self.is_identifier:
            return "numbers or IDs"
        if self.compute_share(CITATION.fullmatch) >= _MIN_SHARE:
            return "citations"
        if not self.words:
            return "no words"
        if self.compute_share(_FILE_NAME.fullmatch) >= _MIN_SHARE:
            return "file names"
        if self.is_code:
            return "codes or ticks"
        if allow_repetition:
            return None
        if self.is_repetitive:
            return "few distinct values"
        return "running text" if self.is_prose else None


def forms_parallel_lists(groups: Sequence[object], concepts: Sequence[object]) -> bool:
    """Return whether at least half of `concepts` occur under several values of `groups`."""
    pairs = {(group, concept) for group, concept in zip(groups, concepts, strict=True) if group}
    counts = Counter(concept for _, concept in pairs)
    is_grouped = 2 * len({group for group, _ in pairs}) <= len(pairs)
    return is_grouped and 2 * sum(count > 1 for count in counts.values()) >= len(counts) > 0
