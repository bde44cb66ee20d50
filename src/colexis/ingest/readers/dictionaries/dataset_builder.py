"""Link a dictionary's entries in batches, and write the tables of its dataset."""

import re
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from colexis.catalog import LanguageTable
from colexis.errors import InputError
from colexis.ingest.language_tags import resolve_language_tag
from colexis.ingest.linking.corrections import derive_senses
from colexis.ingest.linking.entries import Entry
from colexis.ingest.linking.gloss_index import GlossIndex, load_gloss_index
from colexis.ingest.linking.gloss_parser import parse_gloss
from colexis.ingest.linking.linker import Link, SenseLinker
from colexis.ingest.linking.parts_of_speech import normalize_pos
from colexis.ingest.reader import ReadOptions
from colexis.ingest.readers.dictionaries.dictionary import Dictionary
from colexis.ingest.source import build_table, slugify
from colexis.ingest.tables.cells import clean_cell
from colexis.ingest.tables.vocabulary import is_gloss, is_language
from colexis.lexicon.dataset import SCHEMAS, Dataset
from colexis.progress import log

#: The number of entries of a streamed format that are in memory at once.
BATCH_SIZE = 20_000
_MAX_TRANSLATION_WORDS = 4
_LANGUAGE_SAMPLE_SIZE = 3000
_UNDETERMINED = "und"


def build_dataset(name: str, dictionary: Dictionary, options: ReadOptions) -> Dataset:
    language = options.resolve_overrides(name).language
    builder = _TableBuilder(name, dictionary, language)
    directory = Path(tempfile.mkdtemp(dir=options.scratch_directory))
    paths = {table: directory / f"{table}.parquet" for table in ("links", "translations")}
    with (
        pq.ParquetWriter(paths["links"], SCHEMAS["links"], compression="zstd") as links,
        pq.ParquetWriter(
            paths["translations"], SCHEMAS["translations"], compression="zstd"
        ) as translations,
    ):
        for batch in _split_batches(dictionary.entries):
            entries = builder.prepare_entries(batch)
            translations.write_table(builder.build_translations(entries))
            links.write_table(builder.build_links(entries))
    tables: dict[str, pa.Table | Path] = {}
    if builder.status_counts:
        tables["varieties"] = pa.Table.from_pylist(
            [*builder.varieties.values()], SCHEMAS["varieties"]
        )
        _log_links(name, builder.status_counts)
    senses = derive_senses(paths["links"], {})
    # An empty `senses` table reports a file with no entries as holding no words.
    if len(senses) or not builder.varieties:
        tables["senses"] = senses
    dropped = dict(+dictionary.dropped)
    return Dataset(name, "dictionary", tables | paths, dropped=dropped, **dictionary.attribution)  # type: ignore[arg-type]


def _split_batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Yield a list whole, and a stream in batches that keep adjacent entries of a word together."""
    if isinstance(entries, list):
        yield entries
        return
    batch: list[Entry] = []
    for entry in entries:
        is_full = len(batch) >= BATCH_SIZE and entry.headword != batch[-1].headword
        if is_full or len(batch) >= 2 * BATCH_SIZE:
            yield batch
            batch = []
        batch.append(entry)
    yield batch


def _log_links(name: str, counts: Counter[str]) -> None:
    log.info(
        f"{name}: linked {counts['dictionary'] + counts['gloss']:,} of {counts.total():,} "
        "meanings to concepts. Check them with `colexis review`."
    )


def _is_reversed(language: str, gloss_languages: Iterable[str]) -> bool:
    """Return whether a sense translates an English headword, and so is read in reverse."""
    return language == "eng" and "eng" not in gloss_languages


class _TableBuilder:
    def __init__(self, name: str, dictionary: Dictionary, language: str | None) -> None:
        self._name = name
        self._dictionary = dictionary
        self._named_language = None if dictionary.is_filtered else language
        self._index: GlossIndex = load_gloss_index()
        self._gloss_languages: dict[str, str] = {}
        #: The row of the `varieties` table, and the language code, by `Entry.language`.
        self.varieties: dict[str, dict[str, Any]] = {}
        self._codes: dict[str, str] = {}
        self.status_counts = Counter[str]()

    def prepare_entries(self, batch: list[Entry]) -> list[Entry]:
        """Return the entries that have a headword and a sense, with their languages resolved."""
        for entry in batch:
            entry.headword = unicodedata.normalize("NFC", clean_cell(entry.headword))
            entry.senses = [sense for sense in entry.senses if not sense.is_empty]
        entries = [entry for entry in batch if entry.senses and re.search(r"\w", entry.headword)]
        self._dictionary.dropped["entries with no headword or no gloss"] += len(batch) - len(
            entries
        )
        for language in {entry.language for entry in entries} - self.varieties.keys():
            self._add_variety(language)
        senses = [sense for entry in entries for sense in entry.senses]
        fields = [texts for sense in senses for texts in (sense.glosses, sense.definitions)]
        self._detect_gloss_languages(fields)
        for texts in fields:
            for key in [key for key in texts if key.startswith("?")]:
                texts.setdefault(self._gloss_languages[key], texts.pop(key))
        return entries

    def _add_variety(self, language: str) -> None:
        row = self._dictionary.varieties.get(language, {})
        is_tag = not row or "-" not in language
        iso = row.get("iso") or (resolve_language_tag(language) if is_tag else None)
        file_name = self._dictionary.name.replace("_", " ").title()
        key = slugify(language or self._named_language or file_name)
        if self._named_language:
            if self.varieties:
                cause = (
                    f"has several languages, so `language={self._named_language!r}` does not apply"
                )
                raise InputError(f"{self._name} {cause}. Discard it with `reset_options=True`.")
            row, iso = {"name": self._named_language}, None
        # `qaa` to `qtz` are private-use codes, which FLEx gives to a language that has none.
        elif not row and (not iso or re.match("q[a-t][a-z]", iso)):
            is_named = is_language(file_name) and not is_gloss(file_name, "en")
            row, iso = {"name": file_name if is_named else f"Unnamed ({self._name})"}, None
            if not is_named:
                log.warning(f"{self._name} does not name its language. Pass `language=`.")
        row = {"iso": iso, **{column: value for column, value in row.items() if value}}
        self.varieties[language] = row | {"id": f"{self._name}-{key}"}
        if not iso:
            described = LanguageTable().describe(
                pa.Table.from_pylist([self.varieties[language]]).to_pandas()
            )
            iso = described["iso"].fillna("").item()
        self._codes[language] = (iso and resolve_language_tag(iso)) or self.varieties[language][
            "id"
        ]

    def _detect_gloss_languages(self, fields: list[dict[str, str]]) -> None:
        samples = defaultdict(list)
        for texts in fields:
            for key, text in texts.items():
                if key.startswith("?") and key not in self._gloss_languages:
                    samples[key].append(text)
        for key, sample in samples.items():
            step = len(sample) // _LANGUAGE_SAMPLE_SIZE + 1
            words = re.findall(r"[^\W\d_]+", " ".join(sample[::step]))
            self._gloss_languages[key] = self._index.detect_language(words) or _UNDETERMINED

    def build_translations(self, entries: list[Entry]) -> pa.Table:
        rows = []
        for entry in entries:
            code = self._codes[entry.language]
            for number, sense in enumerate(entry.senses, 1):
                pos = normalize_pos(sense.pos)
                texts = sense.definitions | sense.glosses
                is_reversed = _is_reversed(code, texts)
                for language, text in texts.items():
                    items = [item for m in parse_gloss(text, language) for item in m.translations]
                    for rank, item in enumerate(items, 1):
                        if item.text.count(" ") < _MAX_TRANSLATION_WORDS:
                            sides = (code, entry.headword), (language, item.text)
                            word, gloss = sides[::-1] if is_reversed else sides
                            rows.append((*word, *gloss, pos or item.pos, number, rank, is_reversed))
        columns = "language form gloss_language gloss pos sense rank reversed"
        return build_table("translations", rows, columns)

    def build_links(self, entries: list[Entry]) -> pa.Table:
        forward = [
            entry
            for entry in entries
            if not _is_reversed(
                self._codes[entry.language], entry.senses[0].definitions | entry.senses[0].glosses
            )
        ]
        links = list(SenseLinker(self._index, forward).link_entries())
        self.status_counts.update(link.status for link in links)
        columns = (
            "language form homonym sense pos gloss concept label confidence status suggestions"
        )
        return build_table("links", list(map(self._to_row, links)), columns)

    def _to_row(self, link: Link) -> tuple[Any, ...]:
        entry, index = link.entry, self._index
        return (
            self.varieties[entry.language]["id"],
            entry.headword,
            entry.homonym,
            link.sense_number,
            link.pos,
            link.meaning.text,
            link.node and index.get_reference(link.node),
            link.node and index.describe_node(link.node),
            round(link.confidence, 2),
            link.status,
            " | ".join(map(index.describe_node, link.suggestions)),
        )
