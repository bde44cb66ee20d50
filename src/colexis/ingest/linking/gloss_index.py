"""The concepts that a word of a gloss language can denote, each with a probability."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from itertools import permutations

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pysem.data import get_concepticon

from colexis.catalog import ConceptTable, load_wordnet_synsets, normalize_wordnet_language
from colexis.catalog.synset_ids import parse_wordnet_id
from colexis.ingest.linking.gloss_parser import Translation, extract_content_words
from colexis.ingest.linking.parts_of_speech import OTHER
from colexis.ingest.starter_data import STARTER_DIRECTORY

#: The probability of each node ID.
type Candidates = dict[str, float]

# The weight of Concepticon's lists against WordNet is n / (n + _LIST_PRIOR) for n lists.
_LIST_PRIOR = 1.0
_MAX_LIST_WEIGHT = 0.85
# Added to each synset's corpus count.
_SYNSET_PRIOR = 0.5
# Wiktionary's wordnets lack many senses, so a word with one synset there may have others.
_INCOMPLETE_WORDNET_WEIGHT = 0.8
# The weight of a list's link whose part of speech differs from the sense's, if no synset fits.
_OTHER_POS_WEIGHT = 0.02
_POS_TAGS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
# Many languages express with verbs what English expresses with adjectives.
_FALLBACK_POS = {"v": "a", "a": "vr", "r": "a", OTHER: "ar"}
# WordNet has no function words: its "by" and "on" are not the prepositions.
_FALLBACK_SYNSET_POS = {"v": "a", "a": "r", "r": "a"}
# In a part of speech that it has less often, a word's synsets get half their weight: a verb
# glossed "up" does not mean "to up".
_MIN_POS_SHARE = 0.1
_MIN_PREFIX_LENGTH = 5
_MIN_LANGUAGE_COVERAGE = 0.15


@cache
def load_gloss_index() -> GlossIndex:
    return GlossIndex()


_COORDINATION = re.compile(r"(\w+) (?:and|or|and/or|&) (\w+)")


class GlossIndex:
    """Looks words up in Concepticon's concept lists and in the bundled wordnets."""

    def __init__(self) -> None:
        table = ConceptTable()
        self._node_ids = table.get_node_ids()
        self._concepts = {
            row.synset: row for row in table.frame.fillna({"definition": ""}).itertuples()
        }
        self._parts = table.parts.groupby("broad")["part"].agg(list).to_dict()
        self._nodes_by_gloss = {row.gloss: node for node, row in self._concepts.items()}
        synsets = load_wordnet_synsets()
        self._lemmas = dict(zip(synsets["id"].tolist(), synsets["lemmas"].tolist(), strict=True))
        self._lists = {normalize_wordnet_language(k): v for k, v in get_concepticon().items()}
        self._wordnets: dict[str, dict[str, list[tuple[str, int]]]] = {}
        self.find_candidates = lru_cache(maxsize=2**16)(self._find_candidates)
        self.describe_node = lru_cache(maxsize=2**16)(self._describe_node)
        self._get_keywords = lru_cache(maxsize=2**16)(self._extract_keywords)

    def is_concepticon_concept(self, node: str) -> bool:
        return node in self._concepts

    def get_reference(self, node: str) -> str:
        """Return the reference to store for `node`, which follows a project's overrides."""
        return f"concepticon:{self._concepts[node].concepticon}" if node in self._concepts else node

    def _describe_node(self, node: str) -> str:
        """Return a name for `node` that `review` accepts: a Concepticon gloss, or ID and lemmas."""
        if node in self._concepts:
            return str(self._concepts[node].gloss)
        return f"{node} ({', '.join(self._lemmas.get(node, '').split(', ')[:3])})"

    def resolve_link(self, text: str) -> str | None:
        """Return the node for one of `Sense.links`, or None if it names no known concept."""
        if synset := parse_wordnet_id(text):
            return synset if synset in self._lemmas else None
        gloss, _, number = text.removesuffix("]").rpartition("[")
        # Where the two disagree, the ID is more often mistyped than the gloss.
        by_gloss = self._nodes_by_gloss.get(gloss.strip() or number)
        return by_gloss or self._node_ids.get(f"concepticon:{number}")

    def is_synonym(self, node: str, word: str) -> bool:
        """Return whether the English `word` is a lemma of the synset `node`."""
        return word.lower() in self._lemmas.get(node, "").lower().split(", ")

    def filter_by_keywords(self, nodes: Iterable[str], words: Collection[str]) -> set[str]:
        """Return those of `nodes` whose lemmas or definition contain one of `words`."""
        # A prefix counts too: "river" matches "riverbank".
        patterns = [
            f" {word}" if len(word) >= _MIN_PREFIX_LENGTH else f" {word} " for word in words
        ]
        return {n for n in nodes if any(map(self._get_keywords(n).__contains__, patterns))}

    def is_mostly_adjective(self, word: str, language: str) -> bool:
        shares = self._weigh_synsets(word.lower(), language, "")
        return sum(share for synset, share in shares.items() if synset[-1] == "a") > 0.5

    def is_listed(self, text: str, language: str) -> bool:
        return text in self._lists.get(language, ())

    def detect_language(self, words: Collection[str]) -> str | None:
        """Return the language that has most of `words`, or None if none has enough."""
        unique_words = {word.lower() for word in words}
        senses = _read_senses("omw-wikt")
        senses = senses.filter(pc.is_in(senses["form"], pa.array(unique_words, pa.string())))
        rows = senses.group_by("language").aggregate([("form", "count_distinct")]).to_pydict()
        counts = Counter(dict(zip(rows["language"], rows["form_count_distinct"], strict=True)))
        # English wins ties, as short glosses are words of many languages.
        language = max(["eng", *sorted(counts)], key=counts.__getitem__)
        return language if counts[language] > _MIN_LANGUAGE_COVERAGE * len(unique_words) else None

    def list_synsets(self, word: str, language: str) -> list[tuple[str, int]]:
        """Return (synset, corpus count) for each sense of the lower-case `word`."""
        if language not in self._wordnets:
            self._wordnets[language] = _index_wordnet(language)
        return self._wordnets[language].get(word, [])

    def _extract_keywords(self, node: str) -> str:
        """Return the content words that describe `node`, each between two spaces."""
        concept = self._concepts.get(node)
        description = f"{concept.gloss} {concept.definition}" if concept else ""
        words = extract_content_words(f"{self._lemmas.get(node, '')} {description}")
        return f" {' '.join(words)} "

    def _find_candidates(self, translation: Translation, language: str, pos: str) -> Candidates:
        """Return the concepts that `translation` can denote in a sense with the tag `pos`."""
        pos = translation.pos or pos
        word = translation.text.lower()
        # "arm and hand" is one meaning, which Concepticon has as ARM OR HAND.
        if language == "eng" and (match := _COORDINATION.fullmatch(word)):
            unions = (f"{a} or {b}" for a, b in permutations(match.groups()))
            word = next((text for text in (word, *unions) if self.is_listed(text, "eng")), word)
        if language == "eng" and pos in ("n", "") and (singular := self._find_singular(word)):
            word, pos = singular, "n"
        synsets = self._weigh_synsets(word, language, pos)
        texts = [word, f"to {word}"] if pos == "v" else [word]
        if translation.qualifiers and self.is_listed(translation.full_text, language):
            texts = [translation.full_text]
        votes = self._count_votes(texts, language, pos, has_synsets=bool(synsets))
        total = sum(votes.values())
        weight = min(total / (total + _LIST_PRIOR), _MAX_LIST_WEIGHT)
        if not synsets:
            weight = (1 + weight) / 2
        elif total >= 1 and (listed := max(votes, key=votes.__getitem__)) not in synsets:
            # A concept with no synset of this word stands for the word's commonest synset.
            commonest = max(synsets, key=synsets.__getitem__)
            if commonest not in self._concepts:
                synsets[listed] = synsets.pop(commonest)
        candidates = {node: (1 - weight) * share for node, share in synsets.items()}
        for node, count in votes.items():
            candidates[node] = candidates.get(node, 0) + weight * count / total
        return candidates

    def _find_singular(self, word: str) -> str | None:
        """Return the English noun that `word` is the plural of, unless it is a word itself."""
        own_lemmas = (self._lemmas[synset] for synset, _ in self.list_synsets(word, "eng"))
        # "marks" is a plural, although WordNet has the name Marks.
        if self.is_listed(word, "eng") or any(word in text.split(", ") for text in own_lemmas):
            return None
        singular = re.sub(r"(?<=[sxh])es$|(?<=...)(?<!s)s$", "", re.sub("ies$", "y", word))
        is_noun = any(synset[-1] == "n" for synset, _ in self.list_synsets(singular, "eng"))
        return singular if is_noun and singular != word else None

    def _weigh_synsets(self, word: str, language: str, pos: str) -> Candidates:
        senses = self.list_synsets(word, language)
        word_count = sum(count + _SYNSET_PRIOR for _, count in senses)
        if pos:
            matching = [sense for sense in senses if sense[0][-1] == pos]
            fallback_tags = _FALLBACK_SYNSET_POS.get(pos, "")
            senses = matching or [s for s in senses if s[0][-1] in fallback_tags]
        total = sum(count + _SYNSET_PRIOR for _, count in senses)
        scale = 1 if language == "eng" else _INCOMPLETE_WORDNET_WEIGHT
        scale *= 1 if total >= _MIN_POS_SHARE * word_count else 0.5
        # A phrase such as "push forward" is more often literal than an unattested idiom.
        if " " in word and all(synset[-1] != "n" and not count for synset, count in senses):
            scale *= 0.5
        return {synset: scale * (count + _SYNSET_PRIOR) / total for synset, count in senses}

    def _count_votes(
        self, texts: list[str], language: str, pos: str, has_synsets: bool
    ) -> dict[str, float]:
        """Count the published concept lists that link one of `texts` to each node."""
        votes: defaultdict[str, float] = defaultdict(float)
        for text in texts:
            for number, _, list_count, category, *_ in self._lists.get(language, {}).get(text, ()):
                if node := self._node_ids.get(f"concepticon:{number}"):
                    tag = node[-1] if node.startswith("wn:") else _POS_TAGS.get(category, OTHER)
                    tag = OTHER if category not in _POS_TAGS and pos == OTHER else tag
                    is_compatible = (
                        pos in ("", tag)
                        or (tag == OTHER and pos != "v")
                        or (tag in _FALLBACK_POS.get(pos, "") and (pos != "v" or not has_synsets))
                        or (pos, tag) == ("v", "a")
                    )
                    if is_compatible or not (has_synsets or tag == OTHER):
                        votes[node] += max(list_count, 1) * (
                            1 if is_compatible else _OTHER_POS_WEIGHT
                        )
        # A link to BEGIN OR START is no evidence against BEGIN, if that is the commoner link.
        for broad in [node for node in votes if node in self._parts]:
            if any(votes.get(part, 0) >= votes[broad] for part in self._parts[broad]):
                del votes[broad]
        return votes


@cache
def _read_senses(dataset: str) -> pa.Table:
    columns = ["language", "form", "concept", "frequency"]
    return pq.ParquetFile(STARTER_DIRECTORY / dataset / "senses.parquet").read(columns)


def _index_wordnet(language: str) -> dict[str, list[tuple[str, int]]]:
    senses = _read_senses("wordnet" if language == "eng" else "omw-wikt")
    rows = senses.filter(pc.equal(senses["language"], language)).to_pydict()
    common: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    capitalized = common.copy()
    for form, synset, count in zip(rows["form"], rows["concept"], rows["frequency"], strict=True):
        index = common if form.islower() else capitalized
        index[form.lower().replace("_", " ")].append((synset, count or 0))
    # "bush" is not the president, but "monday" is Monday.
    return {**capitalized, **common}
