"""Reader for CLDF dictionaries, such as Dictionaria's."""

import re

from colexis.errors import FileError
from colexis.ingest.linking.entries import (
    Entry,
    Sense,
    append_text,
    number_homonyms,
    parse_homonym_number,
)
from colexis.ingest.reader import ReadOptions
from colexis.ingest.readers.cldf.columns import read_table
from colexis.ingest.readers.cldf.metadata import find_metadata_file, parse_metadata
from colexis.ingest.readers.cldf.wordlist import LANGUAGE_COLUMNS, parse_language_record
from colexis.ingest.readers.dictionaries.dictionary import Dictionary
from colexis.ingest.source import Source

_ENTRY_COLUMNS = {
    "id": "ID",
    "headword": "Headword",
    "languageReference": "Language_ID",
    "partOfSpeech": "Part_Of_Speech",
    "homonym": "Homonym",
}
_SENSE_COLUMNS = {
    "description": "Description",
    "entryReference": "Entry_ID",
    "concepticonReference": "Concepticon_ID",
    "comparisonMeaning": "Comparison_Meaning",
    "wordnet": "WordNet_ID",
    "translation1": "alt_translation1",
    "translation2": "alt_translation2",
}
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")


def has_format(source: Source) -> bool:
    """Match a dataset with an EntryTable, unless it is a wordlist too."""
    is_dictionary = find_metadata_file(source.path, "EntryTable") is not None
    return is_dictionary and find_metadata_file(source.path, "FormTable") is None


def read_dictionary(source: Source, options: ReadOptions) -> Dictionary:
    metadata_path = find_metadata_file(source.path, "EntryTable")
    assert metadata_path is not None
    spec = parse_metadata(metadata_path, {"EntryTable", "SenseTable"})
    entry_table = read_table(spec.components["EntryTable"], _ENTRY_COLUMNS, required_count=2)
    sense_table = read_table(spec.components["SenseTable"], _SENSE_COLUMNS, required_count=2)
    records = {record["id"]: record for record in entry_table.cells.to_pylist()}
    entries = {key: _parse_entry(record) for key, record in records.items()}
    for row, record in zip(sense_table.rows.tolist(), sense_table.cells.to_pylist(), strict=True):
        if (key := record["entryReference"]) not in entries:
            cause = f"entry {key!r} is not in {entry_table.path.name}. Add it, or correct this row."
            raise FileError(sense_table.path, cause, row)
        sense = Sense(pos=records[key].get("partOfSpeech", ""))
        for term in ("description", "translation1", "translation2"):
            append_text(sense.glosses, f"?{term}", _MARKDOWN_LINK.sub(r"\1", record.get(term, "")))
        sense.links = _parse_links(record)
        entries[key].senses.append(sense)
    number_homonyms(entries.values())
    varieties = {}
    if languages := spec.components.get("LanguageTable"):
        table = read_table(languages, LANGUAGE_COLUMNS, required_count=1)
        for row, record in zip(table.rows.tolist(), table.cells.to_pylist(), strict=True):
            key = record["id"]
            varieties[key] = parse_language_record(key, record | {"row": row}, table.path)
    return Dictionary(spec.name, list(entries.values()), varieties, spec.attribution)


def _parse_links(record: dict[str, str]) -> list[str]:
    # Dictionaria fills Concepticon_ID only for a sense with one comparison meaning.
    labels = re.findall(r"[^;\[\]]+\[\d+\]", record.get("comparisonMeaning", ""))
    links = labels or re.findall(r"\d+", record.get("concepticonReference", ""))
    return [link.strip() for link in (*links, *record.get("wordnet", "").split())]


def _parse_entry(record: dict[str, str]) -> Entry:
    # Dictionaria appends the homonym number to the ID: a_1, a_3.
    number = record.get("homonym") or re.sub(r".*_(\d{1,2})$|.*", r"\1", record["id"], count=1)
    language = record.get("languageReference", "")
    return Entry(record["headword"], language, [], parse_homonym_number(number))
