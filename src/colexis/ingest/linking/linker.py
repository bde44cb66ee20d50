"""Choose at most one concept for each meaning of a word."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from colexis.ingest.linking.corrections import ACCEPTED_STATUSES
from colexis.ingest.linking.entries import Entry, Sense
from colexis.ingest.linking.gloss_index import Candidates, GlossIndex
from colexis.ingest.linking.gloss_parser import Meaning, Translation, is_subtype, parse_gloss
from colexis.ingest.linking.parts_of_speech import AFFIX, NAME, normalize_pos

#: A link with less confidence is only a suggestion.
MIN_CONFIDENCE = 0.7
# The factor on a candidate's odds for each other translation or qualifier that supports it.
_SUPPORT_FACTOR = 8.0
# Factors on the confidence: for a translation after the first, and for an unexplained qualifier.
_LATER_TRANSLATION_FACTOR = 0.9
_QUALIFIER_FACTOR = 0.65
# The factor for a reading of an ambiguous translation that no other translation shares.
_UNSUPPORTED_FACTOR = 0.8
# The factor for an unsupported reading of one of `_MULTIFUNCTIONAL_WORDS`.
_FUNCTION_WORD_FACTOR = 0.65
# English words with several grammatical functions, of which the index has only one or two.
_MULTIFUNCTIONAL_WORDS = frozenset(
    [
        *("about", "as", "by", "even", "ever", "for", "indeed", "least", "less", "like", "most"),
        *("off", "once", "out", "over", "quite", "rather", "since", "so", "too", "used to"),
        *("well", "while"),
    ]
)
# A translation can denote the candidates that have at least this probability.
_MIN_READING_PROBABILITY = 0.15
# A gloss that this many senses with different definitions share is a class label, as "fish" is.
_MIN_CLASS_SIZE = 4
_MAX_TRANSLATIONS = 8
_MAX_WORDS = 6
# Gloss words that start with the same this many letters are taken for one word's derivations.
_STEM_LENGTH = 4
_MAX_SUGGESTIONS = 3
#: The synonym check is quadratic, so only this many meanings of one word are linked.
MAX_MEANINGS_PER_WORD = 200


@dataclass(slots=True)
class Link:
    """The best concept for one meaning of a sense."""

    entry: Entry
    #: The 1-based index of the sense in `entry`, and the 0-based index of the meaning in it.
    sense_number: int
    meaning_index: int
    pos: str
    language: str
    meaning: Meaning
    node: str | None = None
    confidence: float = 0.0
    #: `dictionary` or `gloss` if it is accepted; else `ambiguous`, `synonym` or `unknown`.
    status: str = "unknown"
    #: Whether a qualifier chose `node`, as "leader" does in "head (leader)".
    is_qualified: bool = False
    #: The candidates of the translation that chose `node`, best first.
    suggestions: list[str] = field(default_factory=list)

    @property
    def is_accepted(self) -> bool:
        return self.status in ACCEPTED_STATUSES


class SenseLinker:
    """Links the senses of `entries`, whose gloss languages must be known."""

    def __init__(self, index: GlossIndex, entries: Sequence[Entry]) -> None:
        self._index = index
        self._entries = entries
        pairs = {
            (gloss, sense.definitions[language])
            for entry in entries
            for sense in entry.senses
            for language, gloss in sense.glosses.items()
            if language in sense.definitions
        }
        self._definition_counts = Counter(gloss for gloss, _ in pairs)

    def link_entries(self) -> Iterator[Link]:
        """Yield a link for each meaning, grouped by word."""
        entries_by_word = defaultdict(list)
        for entry in self._entries:
            entries_by_word[entry.language, entry.headword.lower()].append(entry)
        for entries in entries_by_word.values():
            links = [link for entry in entries for link in self._link_entry(entry)]
            self._reject_synonyms(links)
            yield from links

    def _link_entry(self, entry: Entry) -> list[Link]:
        links = [
            link
            for number, sense in enumerate(entry.senses, 1)
            for link in self._link_sense(entry, number, sense)
        ]
        for number, sense in enumerate(entry.senses, 1):
            for node in dict.fromkeys(filter(None, map(self._index.resolve_link, sense.links))):
                self._apply_own_link(node, number, links)
        return links

    def _link_sense(self, entry: Entry, number: int, sense: Sense) -> list[Link]:
        pos = normalize_pos(sense.pos)
        if entry.headword[0] in "-=" or entry.headword[-1] == "=":
            pos = AFFIX
        texts = self._list_texts(sense)
        attempts = []
        for language, text in texts:
            context = [(other, gloss) for other, gloss in texts if other != language]
            links = [
                Link(entry, number, index, pos, language, meaning)
                for index, meaning in enumerate(parse_gloss(text, language))
            ]
            if pos not in (NAME, AFFIX):
                for link in links:
                    self._choose_concept(link, links, context)
            if any(link.is_accepted for link in links):
                return links
            attempts.append(links)
        return next(filter(None, attempts), [])

    def _list_texts(self, sense: Sense) -> list[tuple[str, str]]:
        """Return the (language, text) pairs to link `sense` by, most reliable first."""
        if not sense.definitions and len(sense.glosses) == 1:
            return [*sense.glosses.items()]
        languages = dict.fromkeys([*sense.definitions, *sense.glosses])
        texts = []
        for language in sorted(languages, key=lambda language: language != "eng"):
            definition, gloss = sense.definitions.get(language), sense.glosses.get(language)
            if definition:
                texts.append((language, definition))
                if is_subtype(definition) or self._is_class_label(gloss, definition, language):
                    break
            if gloss and gloss != definition:
                texts.append((language, gloss))
                if is_subtype(gloss):
                    break
        return texts

    def _is_class_label(self, gloss: str | None, definition: str, language: str) -> bool:
        """Return whether `gloss` only names the class of what `definition` describes."""
        words = (
            x.text for meaning in parse_gloss(definition, language) for x in meaning.translations
        )
        return (
            gloss is not None
            and self._definition_counts[gloss] >= _MIN_CLASS_SIZE
            and gloss not in words
        )

    def _choose_concept(
        self, link: Link, siblings: list[Link], context: list[tuple[str, str]]
    ) -> None:
        """Set the concept of `link` from its first translation that is not ambiguous."""
        find_candidates = self._index.find_candidates
        # What follows a long phrase continues its description, and is no translation.
        items = link.meaning.translations[:_MAX_TRANSLATIONS]
        lengths = (item.text.count(" ") + 1 for item in items)
        translations = items[: next((i for i, n in enumerate(lengths) if n > _MAX_WORDS), None)]
        readings = [find_candidates(item, link.language, link.pos) for item in translations]
        if not any(readings) or self._starts_with_modifier(link):
            return
        # Each other gloss language supports a candidate once.
        foreign_nodes: defaultdict[str, set[str]] = defaultdict(set)
        for language, text in context:
            for meaning in parse_gloss(text, language):
                for item in meaning.translations:
                    foreign_nodes[language].update(find_candidates(item, language, link.pos))
        # So do the other meanings of the sense, which are often synonyms: "close; near".
        sibling_nodes = set().union(*(self._list_readings(s) for s in siblings if s is not link))
        shared_supports = [sibling_nodes, *foreign_nodes.values()]
        for index, (item, candidates) in enumerate(zip(translations, readings, strict=True)):
            if not candidates:
                continue
            supports = [*readings[:index], *readings[index + 1 :], *shared_supports]
            scores, qualified = self._score_candidates(item, link.language, candidates, supports)
            ranked = sorted(scores, key=scores.__getitem__, reverse=True)
            confidence = scores[ranked[0]] * (_LATER_TRANSLATION_FACTOR if index else 1)
            is_supported = any(ranked[0] in support for support in (*supports, qualified))
            if len(candidates) > 1 and sum(map(bool, readings)) > 1 and not is_supported:
                confidence *= _UNSUPPORTED_FACTOR
            if not is_supported and self._is_multifunctional(item, link):
                confidence *= _FUNCTION_WORD_FACTOR
            if link.language != "eng" and "eng" in foreign_nodes:
                # A word of another language may only choose among the English gloss's readings.
                confidence *= 1 if ranked[0] in foreign_nodes["eng"] else 0.5
            if confidence > link.confidence:
                link.node, link.confidence = ranked[0], confidence
                link.is_qualified = ranked[0] in qualified
                link.suggestions = ranked[:_MAX_SUGGESTIONS]
            if confidence >= MIN_CONFIDENCE:
                break
        link.status = "gloss" if link.confidence >= MIN_CONFIDENCE else "ambiguous"

    def _is_multifunctional(self, item: Translation, link: Link) -> bool:
        """Return whether `item` is a function word. The noun "well" and the verb "like" are not."""
        word, pos = item.text.lower(), item.pos or link.pos
        if link.language != "eng" or word not in _MULTIFUNCTIONAL_WORDS:
            return False
        tags = {synset[-1] for synset, _ in self._index.list_synsets(word, "eng")}
        return pos not in tags & {"n", "v"}

    def _starts_with_modifier(self, link: Link) -> bool:
        """Return whether the first comma is inside a noun phrase: "a large, heavy animal"."""
        first, *others = link.meaning.translations
        is_phrase = (first.pos or link.pos) == "n" and any(" " in item.text for item in others)
        return is_phrase and self._index.is_mostly_adjective(first.text, link.language)

    def _score_candidates(
        self,
        item: Translation,
        language: str,
        candidates: Candidates,
        supports: Sequence[Collection[str]],
    ) -> tuple[Candidates, set[str]]:
        """Return the posterior of `candidates`, and those that the qualifiers of `item` support."""
        qualified = set()
        if keywords := item.qualifiers - {item.text.lower()}:
            qualified = self._index.filter_by_keywords(candidates, keywords)
        weights = candidates.copy()
        for support in (*supports, qualified):
            for node in filter(support.__contains__, candidates):
                weights[node] *= _SUPPORT_FACTOR
        # The probability that no candidate holds keeps its prior weight.
        total = sum(weights.values()) + max(0, 1 - sum(candidates.values()))
        is_explained = (
            not keywords or len(candidates) == 1 or self._index.is_listed(item.full_text, language)
        )
        return {
            node: weight / total * (1 if is_explained or node in qualified else _QUALIFIER_FACTOR)
            for node, weight in weights.items()
        }, qualified

    def _apply_own_link(self, node: str, sense_number: int, links: list[Link]) -> None:
        """Assign `node` to the meaning that can denote it, or else to its sense's first.

        Toolbox files put the links of all senses at the end of the entry.
        """
        free = [link for link in links if link.status != "dictionary"]
        free.sort(key=lambda link: link.sense_number != sense_number)
        matching = [link for link in free if link.node == node]
        matching += [link for link in free if node in link.suggestions]
        matching += [x for x in free if (x.sense_number, x.meaning_index) == (sense_number, 0)]
        if matching and all(link.node != node for link in links if link.status == "dictionary"):
            matching[0].node, matching[0].confidence, matching[0].status = node, 1.0, "dictionary"

    def _reject_synonyms(self, links: list[Link]) -> None:
        """Reject each of one word's `links` that may only reword an accepted one."""
        accepted = [link for link in links if link.is_accepted]
        # Of two synonyms, keep the dictionary's own link, or else a Concepticon concept.
        is_concept = self._index.is_concepticon_concept
        accepted.sort(
            key=lambda link: (link.status != "dictionary", not is_concept(link.node or ""))
        )
        kept: list[Link] = []
        for link in accepted:
            if link.status == "dictionary" or any(other.node == link.node for other in kept):
                kept.append(link)
            elif len(kept) >= MAX_MEANINGS_PER_WORD:
                link.status = "ambiguous"
            elif any(self._is_rewording(link, other) for other in kept):
                link.status = "synonym"
            else:
                kept.append(link)

    def _is_rewording(self, link: Link, other: Link) -> bool:
        assert link.node and other.node
        is_concept = self._index.is_concepticon_concept
        if link.entry is other.entry and link.sense_number == other.sense_number:
            # WordNet's synsets are too fine to tell the parts of one sense from synonyms.
            if not (is_concept(link.node) and is_concept(other.node)):
                return True
        elif link.is_qualified:
            return False
        if self._can_denote(link, other.node) or self._can_denote(other, link.node):
            return True
        if is_concept(link.node) and is_concept(other.node):
            return False
        # "careful" and "carefully" differ in the grammar of the gloss language, not in meaning.
        words = [
            {item.text.lower()[:_STEM_LENGTH] for item in x.meaning.translations}
            for x in (link, other)
        ]
        return bool(words[0] & words[1] or self._list_readings(link) & self._list_readings(other))

    def _list_readings(self, link: Link) -> set[str]:
        items, find_candidates = link.meaning.translations, self._index.find_candidates
        return {node for item in items for node in find_candidates(item, link.language, link.pos)}

    def _can_denote(self, link: Link, node: str) -> bool:
        """Return whether a translation of `link` is also a usual word for `node`."""
        for item in link.meaning.translations:
            probability = self._index.find_candidates(item, link.language, link.pos).get(node, 0)
            is_synonym = probability > 0 and self._index.is_synonym(node, item.text)
            if is_synonym or probability >= _MIN_READING_PROBABILITY:
                return True
        return False
