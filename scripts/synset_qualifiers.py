"""Choose the qualifiers that distinguish the WordNet synsets with the same first lemma."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

POS_NAMES = {"a": "adjective", "r": "adverb", "v": "verb", "n": "noun"}
FILE_SUFFIXES = {"a": "adj", "r": "adv", "v": "verb", "n": "noun"}
#: Pointers to a hypernym, the class of an instance, and a similar adjective.
BROADER_POINTERS = {"@", "@i", "&"}
MAX_QUALIFIER_LENGTH = 24
#: A phrase that is cut from a definition does not end with one of these.
FUNCTION_WORD = re.compile(r"an?|and|as|at|by|for|from|in|is|its|of|on|or|that|the|to|with|who")


@dataclass(frozen=True)
class Synset:
    offset: int
    pos: str
    lemmas: list[str]
    broader_ids: list[str]
    definition: str

    @property
    def id(self) -> str:
        return f"wn:{self.offset:08}-{self.pos}"


def read_synsets(wordnet_directory: Path) -> Iterator[Synset]:
    """Yield the synsets of WordNet 3.0 in the order of the interlingual index."""
    for pos, suffix in FILE_SUFFIXES.items():
        text = (wordnet_directory / f"data.{suffix}").read_text(encoding="utf-8")
        for line in (line for line in text.splitlines() if not line.startswith(" ")):
            data, _, gloss = line.partition(" | ")
            fields = data.split()
            end = 4 + 2 * int(fields[3], 16)
            lemmas = [re.sub(r"\((a|p|ip)\)$", "", w).replace("_", " ") for w in fields[4:end:2]]
            pointers = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            broader = [
                f"wn:{fields[i + 1]}-{pos}" for i in pointers if fields[i] in BROADER_POINTERS
            ]
            yield Synset(int(fields[0]), pos, lemmas, broader, gloss.split(";")[0].strip())


def read_sense_ranks(wordnet_directory: Path) -> dict[tuple[str, str], tuple[int, int]]:
    """Return the corpus count and the sense number of each (lower-case lemma, synset ID)."""
    ranks = {}
    for line in (wordnet_directory / "index.sense").read_text(encoding="utf-8").splitlines():
        key, offset, number, corpus_count = line.split()
        lemma, _, details = key.partition("%")
        synset_id = f"wn:{offset}-{'nvara'[int(details[0]) - 1]}"
        ranks[lemma.replace("_", " "), synset_id] = int(corpus_count), int(number)
    return ranks


def choose_qualifiers(
    synsets: list[Synset],
    sense_ranks: Mapping[tuple[str, str], tuple[int, int]],
    language_counts: Mapping[str, int],
    reserved_labels: Collection[str],
) -> dict[str, tuple[bool, str | None]]:
    """Return, by synset ID, whether it is its first lemma's main sense, and its qualifier.

    The main sense has the highest sum of corpus count and `language_counts`. No label equals one
    of `reserved_labels`. The qualifier is None if the plain lemma is unambiguous.
    """
    synsets_by_id = {synset.id: synset for synset in synsets}
    groups = defaultdict(list)
    for synset in synsets:
        groups[synset.lemmas[0].lower()].append(synset)

    def get_sort_key(synset: Synset) -> tuple[int, int, bool]:
        corpus_count, number = sense_ranks[synset.lemmas[0].lower(), synset.id]
        return -corpus_count - language_counts.get(synset.id, 0), number, synset.pos != "n"

    result: dict[str, tuple[bool, str | None]] = {}
    for lemma, group in groups.items():
        if len(group) == 1 and lemma not in reserved_labels:
            result[group[0].id] = True, None
            continue
        group.sort(key=get_sort_key)
        candidates = [_list_candidates(synset, group, synsets_by_id) for synset in group]
        usage_counts = Counter(text.lower() for texts in candidates for text in texts)
        assigned: set[str] = set()
        for synset, texts in zip(group, candidates, strict=True):
            # A candidate that also describes another sense is used only if no other is left.
            texts.sort(key=lambda text: usage_counts[text.lower()] > 1)
            numbered = map(f"{POS_NAMES[synset.pos]} {{}}".format, count(1))
            qualifier = next(
                text
                for text in chain(texts, numbered)
                if text.lower() not in assigned
                and f"{lemma} ({text.lower()})" not in reserved_labels
            )
            assigned.add(qualifier.lower())
            result[synset.id] = synset is group[0], qualifier
    return result


def _list_candidates(
    synset: Synset, group: list[Synset], synsets_by_id: Mapping[str, Synset]
) -> list[str]:
    """Return the possible qualifiers of `synset` among the senses in `group`, best first."""
    lemma = synset.lemmas[0].lower()
    broader = [word for id in synset.broader_ids[:1] for word in synsets_by_id[id].lemmas[:2]]
    words = [word for word in (*synset.lemmas[1:3], *broader) if word.lower() != lemma]
    # A word that overlaps the lemma, such as "flaming" for "flame", adds little.
    words.sort(key=lambda word: lemma[:4] in word.lower() or word.lower() in lemma)
    texts = [f"to {word}" if synset.pos == "v" else word for word in words]
    if len(group) > 1 and sum(other.pos == synset.pos for other in group) == 1:
        texts.insert(0 if synset.pos != "n" else len(texts), POS_NAMES[synset.pos])
    texts.append(_shorten_definition(synset.definition))
    return [text for text in dict.fromkeys(texts) if 0 < len(text) <= MAX_QUALIFIER_LENGTH]


def _shorten_definition(definition: str) -> str:
    """Return the first words of `definition` that fit in `MAX_QUALIFIER_LENGTH`."""
    text = re.sub(r"\(.*?\)|[\"`()]", "", definition).split(",")[0].strip()
    words = re.sub(r"^(an?|the|any of \w+) ", "", text).split()
    while words and (
        len(" ".join(words)) > MAX_QUALIFIER_LENGTH or FUNCTION_WORD.fullmatch(words[-1])
    ):
        words.pop()
    return " ".join(words)
