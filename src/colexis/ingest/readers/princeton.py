"""Reader for the Princeton WordNet 3.0 database: data.noun, index.sense, noun.exc and others."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colexis.catalog import load_wordnet_synsets
from colexis.ingest import attribution
from colexis.ingest.reader import FormatMatch, ReadOptions
from colexis.ingest.source import Source, build_table, find_invalid_line
from colexis.lexicon.dataset import Dataset, create_table

_COMPANION_PATTERN = r"index\.\w+|\w+\.exc|cntlist(\.rev)?|lexnames|\w+\.vrb|verb\.Framestext"

# A synset's ID is its byte offset, so any edit renumbers the thousands after it.
MAX_UNKNOWN_SYNSETS = 100

_POS_NAMES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_RELATIONS = {
    "!": "antonym",
    "@": "hypernym",
    "@i": "instance_hypernym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "#m": "holo_member",
    "#s": "holo_substance",
    "#p": "holo_part",
    "%m": "mero_member",
    "%s": "mero_substance",
    "%p": "mero_part",
    "=": "attribute",
    "+": "derivation",
    ";c": "domain_topic",
    "-c": "has_domain_topic",
    ";r": "domain_region",
    "-r": "has_domain_region",
    ";u": "exemplifies",
    "-u": "is_exemplified_by",
    "*": "entails",
    ">": "causes",
    "^": "also",
    "$": "similar",
    "&": "similar",
    "<": "participle",
    "\\": "pertainym",
}
_SYNSET_PREFIX = r"^\d{8} \d\d [nvasr] [0-9a-f]{2} (\S+ [0-9a-f] )+"
_POINTER = rf"({'|'.join(map(re.escape, _RELATIONS))}) \d{{8}} [nvasr] [0-9a-f]{{4}} "
_SYNSET_LINE = rf"{_SYNSET_PREFIX}\d{{3}} ({_POINTER})*(\d\d (\+ \d\d [0-9a-f]{{2}} )*)?\|"
_SENSE_LINE = r"^[^\s%]+%[1-5]:[^\s%]* \d{8} \d+ \d{1,9}\s*$"


class _Tables(NamedTuple):
    senses: pa.Table
    concepts: pa.Table
    relations: pa.Table


def detect_format(source: Source) -> FormatMatch | None:
    is_data_file = re.search(_SYNSET_PREFIX, source.head, re.MULTILINE)
    return FormatMatch(_COMPANION_PATTERN) if is_data_file else None


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    files_by_directory: defaultdict[Path, list[Source]] = defaultdict(list)
    for source in sources:
        files_by_directory[source.display_path.parent].append(source)
    for directory, files in files_by_directory.items():
        yield _build_dataset(directory, files)


def _build_dataset(directory: Path, files: list[Source]) -> Dataset:
    wordnet_ids = pa.array(load_wordnet_synsets()["id"]).cast(pa.string())
    parts = [_parse_data_file(file, wordnet_ids) for file in files]
    senses, concepts, relations = map(pa.concat_tables, zip(*parts, strict=True))
    if index := files[0].find_sibling("index.sense"):
        counts = _read_frequencies(index, senses)
        senses = senses.set_column(senses.column_names.index("frequency"), "frequency", counts)
    names = sorted(_POS_NAMES[pos] for pos in pc.unique(concepts["pos"]).to_pylist())
    inflections = [row for name in names for row in _read_inflections(files[0], name)]
    unique_relations = relations.group_by(relations.column_names, use_threads=False).aggregate([])
    return Dataset(
        # A part of WordNet must not replace the whole.
        name="wordnet" if len(names) == len(_POS_NAMES) else "-".join(["wordnet", *names]),
        kind="wordnet",
        tables={
            "senses": senses,
            "varieties": build_table("varieties", [("eng", "eng")], "id iso"),
            "concepts": concepts,
            "relations": unique_relations,
            "inflections": build_table("inflections", inflections, "language form lemma"),
        },
        title="Princeton WordNet 3.0",
        licence="WordNet 3.0 licence",
        citation=attribution.read_citation(files[0]),
        url="https://wordnet.princeton.edu/",
        origin=str(directory),
    )


def _parse_data_file(file: Source, wordnet_ids: pa.Array) -> _Tables:
    lines = file.read_lines()
    is_valid = pc.match_substring_regex(lines, _SYNSET_LINE)
    # The licence's lines are indented and numbered.
    if (invalid_index := find_invalid_line(lines, is_valid, r"^\s*$|^ +\d{1,2}\b")) is not None:
        raise _create_synset_error(file, invalid_index)
    sections = pc.split_pattern(lines.filter(is_valid), " |", max_splits=1)
    split = pc.split_pattern(pc.list_element(sections, 0), " ")
    cells, offsets = split.values, split.offsets.to_numpy()
    starts = offsets[:-1]

    # Each line states how many words it has, and after them how many pointers.
    word_counts = np.array([int(n, 16) for n in cells.take(starts + 3).to_pylist()], np.int64)
    count_cells = starts + 4 + 2 * word_counts
    count_texts = cells.take(np.minimum(count_cells, offsets[1:] - 1))
    is_count = pc.match_substring_regex(count_texts, r"^\d{3}$")
    pointer_counts = pc.if_else(is_count, count_texts, "-1").cast(pa.int64()).to_numpy()
    symbols = pc.index_in(cells, pa.array(list(_RELATIONS)))
    # Only a pointer has an offset after it: + also opens a verb's frame, and $ can be a word.
    is_pointer = pc.and_(symbols[:-1].is_valid(), pc.equal(pc.binary_length(cells[1:]), 8))
    pointer_cells = pc.indices_nonzero(is_pointer).to_numpy().astype(np.int64)
    pointer_lines = np.searchsorted(offsets, pointer_cells, side="right") - 1
    is_consistent = np.bincount(pointer_lines, minlength=len(starts)) == pointer_counts
    is_consistent &= (word_counts > 0) & (count_cells < offsets[1:])
    if not is_consistent.all():
        line_index = pc.indices_nonzero(is_valid)[int(is_consistent.argmin())].as_py()
        raise _create_synset_error(file, line_index)

    ids = _format_ids(cells.take(starts), cells.take(starts + 2))
    _check_version(file, ids, wordnet_ids)
    word_lines = np.repeat(np.arange(len(starts)), word_counts)
    first_words = np.cumsum(word_counts) - word_counts
    word_cells = starts[word_lines] + 4 + 2 * (np.arange(len(word_lines)) - first_words[word_lines])
    # Adjectives carry their position: galore(ip).
    forms = pc.replace_substring_regex(cells.take(word_cells), r"\((a|p|ip)\)$", "")
    forms = pc.replace_substring(forms, "_", " ")
    # Examples follow the definition, in quotation marks.
    gloss = pc.list_element(pc.split_pattern(pc.list_element(sections, 1), '; "', max_splits=1), 0)
    languages = pa.repeat("eng", len(forms))
    senses = {"language": languages, "form": forms, "concept": ids.take(word_lines)}
    concepts = {
        "id": ids,
        "label": forms.take(first_words),
        "pos": pc.utf8_slice_codeunits(ids, -1),
        "gloss": pc.utf8_trim_whitespace(gloss),
    }
    relations = {
        "source": ids.take(pointer_lines),
        "relation": pa.array(list(_RELATIONS.values())).take(symbols.take(pointer_cells)),
        "target": _format_ids(cells.take(pointer_cells + 1), cells.take(pointer_cells + 2)),
    }
    return _Tables(
        create_table("senses", senses),
        create_table("concepts", concepts),
        create_table("relations", relations),
    )


def _format_ids(offsets: pa.Array, parts_of_speech: pa.Array) -> pa.Array:
    # Satellites are adjectives.
    pos = pc.replace_substring(parts_of_speech, "s", "a")
    return pc.binary_join_element_wise("wn:", offsets, "-", pos, "")


def _create_synset_error(file: Source, line_index: int) -> Exception:
    cause = "this is not a synset record in WordNet's format. Download the file again."
    return file.create_error(cause, line_index + 1)


def _check_version(file: Source, ids: pa.Array, wordnet_ids: pa.Array) -> None:
    match = re.search(r"WordNet (\d[\d.]*\+?) Copyright", file.head)
    if match and match[1] != "3.0":
        version = f"WordNet {match[1]}"
    elif pc.sum(pc.invert(pc.is_in(ids, wordnet_ids)), min_count=0).as_py() > MAX_UNKNOWN_SYNSETS:
        version = "an altered WordNet"
    else:
        return
    raise file.create_error(
        f"this is {version}, which numbers its synsets unlike Princeton's 3.0. Ingest its WN-LMF "
        "release, which is joined through the interlingual index, or run `colexis fetch wordnet`."
    )


def _read_frequencies(index: Source, senses: pa.Table) -> pa.ChunkedArray:
    """Return the corpus tag count of each row of `senses`, from the index.sense file `index`."""
    lines = index.read_lines()
    is_valid = pc.match_substring_regex(lines, _SENSE_LINE)
    if (invalid_index := find_invalid_line(lines, is_valid)) is not None:
        expected = "a sense key, an offset and two numbers"
        raise index.create_parse_error(expected, lines[invalid_index].as_py(), invalid_index + 1)
    cells = pc.ascii_split_whitespace(lines.filter(is_valid))
    key = pc.split_pattern(pc.list_element(cells, 0), "%")
    synset_types = pc.utf8_slice_codeunits(pc.list_element(key, 1), 0, 1).cast(pa.int32())
    pos = pa.array(list("nvars")).take(pc.subtract(synset_types, 1))
    words = pc.replace_substring(pc.list_element(key, 0), "_", " ")
    index_keys = pc.binary_join_element_wise(_format_ids(pc.list_element(cells, 1), pos), words, "")
    sense_keys = pc.binary_join_element_wise(senses["concept"], pc.utf8_lower(senses["form"]), "")
    return pc.list_element(cells, 3).cast(pa.int32()).take(pc.index_in(sense_keys, index_keys))


def _read_inflections(data_file: Source, pos_name: str) -> Iterator[tuple[str, str, str]]:
    exceptions = data_file.find_sibling(f"{pos_name}.exc")
    for line in exceptions.read_lines().to_pylist() if exceptions else []:
        words = [word.replace("_", " ") for word in line.split()]
        yield from (("eng", words[0], lemma) for lemma in words[1:])
