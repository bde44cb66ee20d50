"""The resolution of concept arguments."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations

from colexis.errors import InputError
from colexis.lexicon import Concept, Lexicon
from colexis.lexicon.unions import UNION_SEPARATOR, create_union, split_union
from colexis.progress import log
from colexis.typology.concept_sets import find_better_attested_concepts


def resolve_concept(lexicon: Lexicon, text: str) -> Concept:
    """Return the concept that `text` names, and log the match unless `text` is its id."""
    if UNION_SEPARATOR in text:
        return _resolve_union(lexicon, text)
    concept = lexicon.concept(text)
    if concept.matched_by != "id":
        log.info("%s is %s (%s), by its %s.", text, concept.id, concept.label, concept.matched_by)
        if alternatives := find_better_attested_concepts(lexicon, concept):
            log.warning("More languages have a word for %s.", " or ".join(alternatives))
    return concept


def resolve_pair(lexicon: Lexicon, a: str, b: str) -> tuple[Concept, Concept]:
    """Return the two different concepts that `a` and `b` name."""
    first, second = resolve_distinct_concepts(lexicon, [a, b])
    return first, second


def resolve_distinct_concepts(lexicon: Lexicon, names: Sequence[str]) -> list[Concept]:
    """Return the concepts that `names` name. Unions may overlap, but none may contain another."""
    concepts = [resolve_concept(lexicon, name) for name in names]
    for (a, first), (b, second) in permutations(zip(names, concepts, strict=True), 2):
        if first.id == second.id:
            raise InputError(
                f"{a} and {b} are one concept ({first.id}). Name two different concepts."
            )
        if set(split_union(first.id)) < set(split_union(second.id)):
            raise InputError(
                f"{b} includes {a}, so they share every word. Remove it from the union."
            )
    return concepts


def _resolve_union(lexicon: Lexicon, text: str) -> Concept:
    # A user's own gloss may contain the separator.
    with suppress(InputError):
        return lexicon.concept(text)
    names = [name.strip() for name in text.split(UNION_SEPARATOR)]
    if not all(names):
        raise InputError(f"The union {text!r} has an empty member. Write it like 'BARK|SKIN'.")
    return create_union(resolve_concept(lexicon, name) for name in names)
