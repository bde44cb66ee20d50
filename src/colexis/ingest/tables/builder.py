"""Build a dataset from the entries of a wordlist."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import pyarrow as pa

from colexis.catalog import load_wordnet_synsets
from colexis.catalog.synset_ids import BABELNET_ID, parse_wordnet_id
from colexis.csv_escaping import unescape_formula
from colexis.errors import FileError
from colexis.ingest.tables import cells
from colexis.ingest.tables.entries import Entry
from colexis.ingest.tables.forms import Form, FormParser
from colexis.ingest.tables.grid import parse_coordinate
from colexis.ingest.tables.schema import LANGUAGE_FIELDS, Role, join_names
from colexis.lexicon.dataset import SCHEMAS, Dataset
from colexis.progress import log

_OTHER_ID = re.compile(BABELNET_ID + "|concepticon:[1-9][0-9]{0,5}|own:.+")
_FORMULA_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|ERROR!)")
_TRUE_VALUES = {*cells.TRUE_VALUES, "sí", "si", "oui", "sim", "да", "✓", "✔", "+"}
#: A form with this many concepts in one variety is more likely a remark than a word.
_PLACEHOLDER_CONCEPTS = 10


class WordlistBuilder:
    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        self.senses: list[dict[str, Any]] = []
        # Both are keyed by `normalize_name`, so that `Hand` and `hand` are one entry.
        self.varieties: dict[str, dict[str, Any]] = {}
        self.concepts: dict[str, dict[str, str]] = {}
        self.dropped: Counter[str] = Counter()
        self._rows_without_concept: dict[str, None] = {}

    def add_entry(self, entry: Entry, glosses: list[str], parser: FormParser) -> None:
        """Add a sense for each form of `entry` and each of `glosses`."""
        segments = entry.fields.get(Role.SEGMENTS, "")
        value, forms = self._parse_forms(entry, parser)
        if not forms:
            self.dropped["no word"] += 1
            return
        concepts = [concept for gloss in glosses if (concept := self._add_concept(entry, gloss))]
        if not concepts:
            self.dropped["no concept"] += 1
            self._rows_without_concept[f"{entry.sheet} {entry.row}".strip()] = None
            return
        is_segmented = len(forms) == 1 and _covers_form(segments, forms[0].text, parser)
        loan = entry.fields.get(Role.LOAN, "")
        is_loan = None if cells.is_missing(loan) else loan.lower() in _TRUE_VALUES
        sense = {
            "language": self._add_variety(entry),
            "segments": segments if is_segmented else None,
            "source": entry.fields.get(Role.SOURCE),
            "value": value,
        }
        self.senses += [
            sense | {"concept": concept, "form": form.text, "loan": form.is_loan or is_loan}
            for concept in concepts
            for form in forms
        ]

    def _parse_forms(self, entry: Entry, parser: FormParser) -> tuple[str, list[Form]]:
        """Return the first cell of `entry` that has forms, and those forms."""
        for cell in entry.cells or [entry.fields.get(Role.SEGMENTS, "").replace(" ", "")]:
            if _FORMULA_ERROR.fullmatch(cell):
                cause = (
                    f"a spreadsheet took a word here for a formula, and left {cell}. "
                    "Format the column as text, and type the word again."
                )
                raise FileError(self.path, cause, entry.row)
            value = unescape_formula(cell)
            if not entry.cells:  # In segments, `a/b` is a grapheme and its sound.
                value = re.sub(r"\S*/| ", "", entry.fields.get(Role.SEGMENTS, ""))
            if forms := parser.parse_cell(value):
                return value, forms
        return "", []

    def build_dataset(self) -> Dataset:
        if not self.senses and not self.dropped:
            raise FileError(self.path, "it has a header but no words. Add them below it.")
        if not self.senses:
            log.warning("%s: no cell holds a word, so the dataset is empty.", self.path)
        if numbers := list(self._rows_without_concept):
            log.warning(
                f"{self.path}: left out the words with no gloss, in rows {join_names(numbers)}."
            )
        self._warn_of_placeholders()
        self._warn_of_unknown_synsets()
        varieties, concepts = list(self.varieties.values()), list(self.concepts.values())
        rows = {"senses": self.senses, "varieties": varieties, "concepts": concepts}
        return Dataset(
            self.name,
            "wordlist",
            {table: pa.Table.from_pylist(rows[table], SCHEMAS[table]) for table in rows},
            origin=str(self.path),
            dropped=dict(self.dropped),
            needs_matching=True,
        )

    def _warn_of_placeholders(self) -> None:
        concepts = defaultdict(set)
        for sense in self.senses:
            concepts[sense["language"], sense["form"]].add(sense["concept"])
        if not concepts:
            return
        (variety, form), concept_ids = max(concepts.items(), key=lambda item: len(item[1]))
        if len(concept_ids) >= _PLACEHOLDER_CONCEPTS:
            log.warning(
                f"{self.path}: {form!r} is the word for {len(concept_ids)} concepts in {variety}. "
                f"If it stands for no word, pass `missing={form!r}`."
            )

    def _warn_of_unknown_synsets(self) -> None:
        synsets = {concept for concept in self.concepts if concept.startswith("wn:")}
        if synsets and (unknown := synsets.difference(load_wordnet_synsets()["id"].tolist())):
            log.warning(
                f"{self.path}: WordNet 3.0 lacks {len(unknown):,} of its {len(synsets):,} synsets, "
                f"such as {min(unknown)}. Ids from another version of WordNet need converting."
            )

    def _add_variety(self, entry: Entry) -> str:
        fields = entry.fields
        raw_names = (
            fields.get(role, "").replace("\n", " ") for role in (Role.LANGUAGE, Role.VARIETY)
        )
        names = list(dict.fromkeys(filter(None, raw_names)))
        name = "{} ({})".format(*names) if len(names) == 2 else "".join(names)
        code = fields.get(Role.GLOTTOCODE) or fields.get(Role.ISO)
        if not (key := fields.get(Role.LANGUAGE_ID) or " ".join(names) or code):
            cause = "this word has no language. Write the language on every row."
            raise FileError(self.path, cause, entry.row)
        variety = self.varieties.setdefault(
            cells.normalize_name(key), {"id": f"{self.name}-{key}", "name": name or key}
        )
        for field in LANGUAGE_FIELDS:
            if (
                field in fields
                and (value := self._parse_field(field, fields[field], entry.row)) is not None
            ):
                previous = variety.setdefault(field.value, value)
                if field is Role.GLOTTOCODE and previous != value:
                    cause = (
                        f"{key} has the Glottocode {value} here and {previous} above. "
                        "Correct one, or give the two varieties different names."
                    )
                    raise FileError(self.path, cause, entry.row)
        return str(variety["id"])

    def _parse_field(self, field: str, cell: str, row: int) -> str | float | None:
        if field in ("latitude", "longitude"):
            return parse_coordinate(cell, field, self.path, row)
        if (field, cell) != ("iso", "nan") and cells.is_missing(cell):  # nan is Min Nan.
            return None
        if field == "glottocode" and not re.fullmatch(cells.GLOTTOCODE, cell.lower()):
            cause = f"{cell!r} is not a Glottocode. Write one like stan1293, or leave it empty."
            raise FileError(self.path, cause, row)
        return cell.lower() if field in ("glottocode", "iso") else cell

    def _add_concept(self, entry: Entry, gloss: str) -> str | None:
        gloss = unescape_formula(gloss)
        reference = self._parse_concept_id(entry) or _parse_synset_id(gloss)
        if not reference and re.fullmatch(cells.PLACEHOLDER, gloss):
            return None
        label = gloss or str(reference).removeprefix("own:")
        concept = {"id": reference or f"own:{gloss}", "label": label}
        return self.concepts.setdefault(cells.normalize_name(concept["id"]), concept)["id"]

    def _parse_concept_id(self, entry: Entry) -> str | None:
        for role, parse, example in (
            (Role.SYNSET, _parse_synset_id, "wn:02084071-n"),
            (Role.CONCEPTICON, cells.parse_concepticon_id, "1277"),
        ):
            if (cell := entry.fields.get(role, "0")) != "0" and not cells.is_missing(cell):
                if reference := parse(cell):
                    return reference
                cause = f"{cell!r} is not a {role} ID like {example}. Correct or clear it."
                raise FileError(self.path, cause, entry.row)
        return None


def _parse_synset_id(cell: str) -> str | None:
    return cell if _OTHER_ID.fullmatch(cell) else parse_wordnet_id(cell)


def _covers_form(segments: str, form: str, parser: FormParser) -> bool:
    """Return whether `segments` transcribe all of `form`, and not only its root."""
    if not segments or not parser.parse_cell(segments):
        return False
    sounds = "".join(filter(str.isalpha, re.sub(r"\S*/", "", segments)))
    letters = "".join(filter(str.isalpha, form))
    is_part = sounds in letters or bool(re.search("[ +-]", form.strip("-")))
    return not (is_part and len(letters) - len(sounds) > 1 and 3 * len(sounds) <= 2 * len(letters))
