"""Reader for TEI dictionaries, as FreeDict publishes them."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from colexis.ingest.language_tags import resolve_language_tag
from colexis.ingest.linking.entries import Entry, Sense, append_text, parse_homonym_number
from colexis.ingest.reader import ReadOptions
from colexis.ingest.readers.dictionaries.dictionary import VARIANT_REASON, Dictionary
from colexis.ingest.readers.dictionaries.freedict import (
    detect_licence,
    merge_translation_lists,
    parse_language_pair,
)
from colexis.ingest.readers.dictionaries.xml_stream import get_text, iterate_elements
from colexis.ingest.source import Source

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NON_LEMMA_TYPES = ("variant", "infl", "inflected")
_SENSE_TAGS = ("sense", "hom")


def has_format(source: Source) -> bool:
    return bool(re.search(r"<TEI(\.2)?[\s>]", source.head)) and source.head.lstrip().startswith("<")


def read_dictionary(source: Source, options: ReadOptions) -> Dictionary:
    language, gloss_language = parse_language_pair(source.path.name) or ("", "?")
    entries, attribution, dropped = [], {}, Counter[str]()
    for element in iterate_elements(source, {"teiHeader", "entry"}):
        if element.tag == "teiHeader":
            attribution["title"] = get_text(element.find(".//title"))
            attribution["licence"] = detect_licence(get_text(element.find(".//availability")))
            continue
        # A related entry, `re`, and a nested `entry` are subentries.
        for part in (child for child in element.iter() if child.tag in ("entry", "re")):
            forms = [f for f in part.iterfind("form") if f.get("type") not in _NON_LEMMA_TYPES]
            if not forms:
                dropped[VARIANT_REASON] += 1
                continue
            senses = list(_parse_senses(part, gloss_language))
            headword = get_text(forms[0].find(".//orth"))
            entries.append(Entry(headword, language, senses, parse_homonym_number(part.get("n"))))
            language = language or forms[0].get(_XML_LANG) or element.get(_XML_LANG, "")
    for entry in entries:
        entry.language = language
    return Dictionary(
        source.path.stem, merge_translation_lists(entries), attribution=attribution, dropped=dropped
    )


def _parse_senses(entry: Element, gloss_language: str) -> Iterator[Sense]:
    stack = [(entry, "", False)]
    while stack:
        element, pos, has_translation = stack.pop()
        for path in ("form/gramGrp/pos", "gramGrp/pos", "gramGrp/gram[@type='pos']"):
            pos = get_text(element.find(path)) or pos
        sense = Sense(pos=pos)
        for citation in element.iterfind("cit"):
            if citation.get("type", "").startswith("trans"):
                language = resolve_language_tag(citation.get(_XML_LANG, "")) or gloss_language
                for quote in (*citation.iterfind("quote"), *citation.iterfind("form/orth")):
                    append_text(sense.glosses, language, get_text(quote), ", ")
        for translation in element.iterfind("trans/tr"):
            append_text(sense.glosses, gloss_language, get_text(translation), ", ")
        # Beside or below a translation, a definition is a note, often in the headword's language.
        has_translation = has_translation or not sense.is_empty
        for definition in () if has_translation else element.iterfind("def"):
            append_text(sense.glosses, gloss_language, get_text(definition))
        yield sense
        children = [child for child in reversed(element) if child.tag in _SENSE_TAGS]
        stack += [(child, pos, has_translation) for child in children]
