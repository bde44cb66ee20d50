"""Named concept sets: saved domains and Concepticon's semantic fields."""

import re
from collections.abc import Iterable, Mapping

from colexis.errors import InputError
from colexis.geography.areas import match_name
from colexis.lexicon import Lexicon
from colexis.lexicon.resolution import Concept

#: The largest semantic field has a third as many concepts.
MAX_CONCEPTS = 1000


def get_semantic_fields(lexicon: Lexicon) -> dict[str, list[str]]:
    """Return the synsets of each semantic field."""
    return lexicon.concepts.frame.groupby("semantic_field")["synset"].agg(list).to_dict()


def resolve_named_domain(
    text: str, saved: Mapping[str, list[str]], fields: Mapping[str, list[str]]
) -> list[str]:
    """Resolve `text` as a name in `saved` or `fields`, or as a word of one field's name."""
    for sets in (saved, fields):
        if name := match_name(text, sets):
            return sets[name]
    pattern = re.compile(rf"\b{re.escape(text.strip())}s?\b", re.IGNORECASE)
    matches = [name for name in fields if pattern.search(name)]
    if len(matches) != 1:
        raise InputError(
            f"{text!r} does not match exactly one domain. Use a name that `colexis domains` "
            "lists, or at least two concepts."
        )
    return fields[matches[0]]


def find_better_attested_concepts(lexicon: Lexicon, concept: Concept) -> list[str]:
    """Return narrower glosses attested in more varieties than `concept`: KNOW (SOMETHING)."""
    glosses = _get_glosses(lexicon)
    prefix = f"{glosses.get(concept.id)} ("
    narrower = [synset for synset, gloss in glosses.items() if gloss.startswith(prefix)]
    if not narrower:
        return []
    rows = lexicon.sql(
        """SELECT id FROM synsets WHERE id IN (SELECT unnest($narrower::TEXT[]))
        AND varieties > coalesce((SELECT varieties FROM synsets WHERE id = $id), 0)
        ORDER BY varieties DESC, id""",
        {"narrower": narrower, "id": concept.id},
    )
    return [glosses[synset] for synset in rows["id"]]


def _get_glosses(lexicon: Lexicon) -> dict[str, str]:
    table = lexicon.concepts.frame
    return dict(zip(table["synset"].tolist(), table["gloss"].tolist(), strict=True))


def validate_concepts(concepts: Iterable[str]) -> list[str]:
    """Return `concepts` sorted and deduplicated. Raise if there are too few or too many."""
    unique_concepts = sorted(set(concepts))
    if not 2 <= len(unique_concepts) <= MAX_CONCEPTS:
        raise InputError(f"A domain has 2 to {MAX_CONCEPTS} concepts, not {len(unique_concepts)}.")
    return unique_concepts
