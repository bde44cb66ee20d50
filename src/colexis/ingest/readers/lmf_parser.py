"""Streaming parser for WN-LMF 1.0–1.4. It loads no DTD and rejects entity declarations."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from colexis.errors import FileError
from colexis.ingest.source import HEAD_SIZE, Source

type Attributes = dict[str, str]

_DTD_REFERENCE = re.compile(rb"""(<!DOCTYPE\s+\w+)(\s+(SYSTEM|PUBLIC)(\s+("[^"]*"|'[^']*'))+)""")


@dataclass(slots=True)
class Sense:
    id: str
    entry: str
    #: None if the entry is another lexicon's.
    lemma: str | None
    synset: str
    row: int
    lexicalized: bool
    count: int | None = None


@dataclass(slots=True)
class Synset:
    ili: str
    pos: str
    lexicalized: bool
    definition: str | None = None


@dataclass(eq=False)
class Lexicon:
    """A Lexicon or a LexiconExtension. Its records refer to each other by the document's ids."""

    source: Source
    id: str
    language: str
    attributes: Attributes
    extends: str | None = None
    lemmas: dict[str, str] = field(default_factory=dict)
    senses: list[Sense] = field(default_factory=list)
    synsets: dict[str, Synset] = field(default_factory=dict)
    #: (entry, written form) of the forms other than lemmas.
    forms: list[tuple[str, str]] = field(default_factory=list)
    #: (source, relation, target), between senses, between synsets, or from a sense to a synset.
    relations: list[tuple[str, str, str]] = field(default_factory=list)


def _strip_dtd_reference(doctype: re.Match[bytes]) -> bytes:
    return doctype[1] + b"\n" * doctype[2].count(b"\n")


class LmfParser:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._lexicons: list[Lexicon] = []
        # The ids of the entry, and of the sense or synset, that were opened last.
        self._entry_id = self._parent_id = ""
        self._lemma: str | None = None
        self._text: list[str] = []
        # Expat opens no file or URL by itself: the DTD that documents name is not fetched.
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start_element
        self._expat.EntityDeclHandler = self._reject_entity

    def parse_lexicons(self) -> list[Lexicon]:
        try:
            with self._source.path.open("rb") as stream:
                # While a DTD is named, Expat reads caf&eacute; as "caf" instead of refusing it.
                head = stream.read(HEAD_SIZE)
                self._expat.Parse(_DTD_REFERENCE.sub(_strip_dtd_reference, head, 1))
                while block := stream.read(2**20):
                    self._expat.Parse(block)
                self._expat.Parse(b"", True)
        except FileError:
            raise
        except expat.ExpatError as error:
            cause = f"this is not well-formed XML ({expat.ErrorString(error.code)}). Correct it."
            raise self._source.create_error(cause, error.lineno) from None
        except LookupError, ValueError:
            raise self._create_error("its encoding cannot be read. Save it as UTF-8.") from None
        if not self._lexicons:
            raise self._source.create_error("there is no <Lexicon> in this WN-LMF file. Add one.")
        return self._lexicons

    def _create_error(self, cause: str) -> Exception:
        return self._source.create_error(cause, self._expat.CurrentLineNumber)

    def _reject_entity(self, name: str, *declaration: object) -> None:
        raise self._create_error(f"it declares the entity &{name};. Replace it with its text.")

    def _start_element(self, tag: str, attributes: Attributes) -> None:
        try:
            if tag in ("Lexicon", "LexiconExtension"):
                lexicon_id, language = attributes["id"], attributes["language"]
                self._lexicons.append(Lexicon(self._source, lexicon_id, language, attributes))
            elif self._lexicons:
                self._record_element(self._lexicons[-1], tag, attributes)
        except KeyError as missing:
            raise self._create_error(f"<{tag}> has no {missing.args[0]}. Add it.") from None

    def _record_element(self, lexicon: Lexicon, tag: str, attributes: Attributes) -> None:
        match tag:
            case "SynsetRelation" | "SenseRelation":
                relation = (self._parent_id, attributes["relType"], attributes["target"])
                lexicon.relations.append(relation)
            case "Sense":
                self._parent_id = attributes["id"]
                lexicon.senses.append(
                    Sense(
                        self._parent_id,
                        self._entry_id,
                        self._lemma,
                        attributes["synset"],
                        self._expat.CurrentLineNumber,
                        attributes.get("lexicalized") != "false",
                    )
                )
            case "LexicalEntry" | "ExternalLexicalEntry":
                self._entry_id, self._lemma = attributes["id"], None
            case "Lemma":
                if self._lemma is not None:
                    raise self._create_error(f"entry {self._entry_id!r} has two lemmas. Split it.")
                self._lemma = lexicon.lemmas[self._entry_id] = attributes["writtenForm"]
            case "Synset":
                self._parent_id = attributes["id"]
                synset = Synset(
                    attributes.get("ili", "").strip(),
                    # Satellites are adjectives.
                    attributes.get("partOfSpeech", "").replace("s", "a"),
                    attributes.get("lexicalized") != "false",
                )
                if lexicon.synsets.setdefault(self._parent_id, synset).ili != synset.ili:
                    cause = f"two synsets have the id {self._parent_id!r}. Change one."
                    raise self._create_error(cause)
            case "Definition" if attributes.get("language", lexicon.language) != lexicon.language:
                pass
            case "Definition" | "Count":
                # Text is gathered only here, which saves a call for every other element.
                self._text = []
                self._expat.CharacterDataHandler = self._text.append
                self._expat.EndElementHandler = self._end_element
            case "Form":
                lexicon.forms.append((self._entry_id, attributes["writtenForm"]))
            case "ExternalSense" | "ExternalSynset":
                self._parent_id = attributes["id"]
            case "Extends":
                lexicon.extends = attributes.get("ref") or attributes["id"]

    def _end_element(self, tag: str) -> None:
        if tag not in ("Definition", "Count"):
            return
        self._expat.CharacterDataHandler = self._expat.EndElementHandler = None
        lexicon, text = self._lexicons[-1], " ".join("".join(self._text).split())
        if tag == "Definition" and (synset := lexicon.synsets.get(self._parent_id)):
            synset.definition = synset.definition or text
        elif tag == "Count" and lexicon.senses and lexicon.senses[-1].id == self._parent_id:
            sense = lexicon.senses[-1]
            if not re.fullmatch("[0-9]{1,9}", text):
                raise self._create_error(f"the count {text[:20]!r} must be a whole number.")
            sense.count = min((sense.count or 0) + int(text), 2**31 - 1)
