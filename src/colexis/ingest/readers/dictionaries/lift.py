"""Reader for LIFT, the XML that FLEx, WeSay and The Combine export."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from colexis.ingest.language_tags import resolve_language_tag
from colexis.ingest.linking.entries import (
    Entry,
    Sense,
    append_text,
    number_homonyms,
    parse_homonym_number,
)
from colexis.ingest.reader import ReadOptions
from colexis.ingest.readers.dictionaries.dictionary import VARIANT_REASON, Dictionary
from colexis.ingest.readers.dictionaries.xml_stream import get_text, iterate_elements
from colexis.ingest.source import Source

_EXPORT_DIRECTORIES = ("WritingSystems", "audio", "pictures", "others")
_LINK_FIELD = re.compile(r"(?i)concepticon|wordnet")


def has_format(source: Source) -> bool:
    return bool(re.search(r"<lift[\s>]", source.head)) and source.head.lstrip().startswith("<")


def is_companion(source: Source) -> bool:
    """Return whether `source` is one of the other files and directories of a FLEx export."""
    path = source.path
    is_auxiliary = path.name in _EXPORT_DIRECTORIES or path.suffix == ".lift-ranges"
    return is_auxiliary and any(path.parent.glob("*.lift"))


def read_dictionary(source: Source, options: ReadOptions) -> Dictionary:
    rows, dropped = [], Counter[str]()
    for element in iterate_elements(source, {"entry"}):
        if element.get("dateDeleted"):
            continue
        if element.find("relation/trait[@name='variant-type']") is not None:
            dropped[VARIANT_REASON] += 1
            continue
        # The citation form, where there is one, is the headword.
        forms = [*element.iterfind("lexical-unit/form"), *element.iterfind("citation/form")]
        headwords = {f.get("lang", ""): text for f in forms if (text := get_text(f.find("text")))}
        rows.append((headwords, _parse_senses(element), parse_homonym_number(element.get("order"))))
    # Forms in different writing systems are not comparable, so only the commonest is read.
    tags = Counter(tag for headwords, *_ in rows for tag in headwords if "audio" not in tag)
    tag = max(tags, key=lambda tag: (tags[tag], -len(tag)), default="")
    entries = [Entry(texts.get(tag, ""), tag, senses, number) for texts, senses, number in rows]
    number_homonyms(entries)
    return Dictionary(source.path.stem, entries, dropped=dropped)


def _parse_senses(entry: Element) -> list[Sense]:
    morph_type = entry.find("trait[@name='morph-type']")
    is_affix = morph_type is not None and re.search("fix|clitic", morph_type.get("value", ""))
    senses, pos = [], ""
    for element in (child for child in entry.iter() if child.tag in ("sense", "subsense")):
        if (grammar := element.find("grammatical-info")) is not None:
            pos = grammar.get("value", "")
        elif element.tag == "sense":
            pos = ""
        sense = Sense(pos="affix" if is_affix else pos)
        for texts, path in ((sense.glosses, "gloss"), (sense.definitions, "definition/form")):
            for form in element.iterfind(path):
                language = resolve_language_tag(form.get("lang", "")) or "?"
                append_text(texts, language, get_text(form.find("text")))
        for field in (*element.iterfind("field"), *element.iterfind("trait")):
            if _LINK_FIELD.search(field.get("type") or field.get("name") or ""):
                sense.links.append(field.get("value") or get_text(field.find("form/text")))
        senses.append(sense)
    return senses
