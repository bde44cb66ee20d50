"""Reader for Open Multilingual Wordnet tab files: (synset, kind, value) rows under a header."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colexis import progress
from colexis.catalog import load_wordnet_synsets
from colexis.ingest import attribution, lemmas
from colexis.ingest.language_tags import resolve_language_tag
from colexis.ingest.reader import FormatMatch, ReadOptions
from colexis.ingest.source import Source, derive_dataset_name, find_invalid_line, slugify
from colexis.lexicon.dataset import Dataset, create_table

# A spreadsheet may pad cells or quote them.
_PADDING = ' \xa0"'
_PAD = f"[{_PADDING}]*"
_DROP_REASONS = {
    "lemma": None,
    "def": "definition or example",
    "exe": "definition or example",
    "count": "count or pronunciation",
    "pron": "count or pronunciation",
    "wordform": "root or inflected form",
}
_KIND_PATTERN = rf"(?:([^\t:]+):)??({'|'.join(_DROP_REASONS)})(:[^\t]*)?"
_ROW_PATTERN = rf"(?i)^{_PAD}\d{{8}}-[nvasr]{_PAD}\t{_PAD}{_KIND_PATTERN}{_PAD}\t"
# Comments, empty rows, and definitions with no text.
_IGNORED_LINE = rf"^[\s{_PADDING}]*(#|$)|\t[^\t]*(def|exe)$"
_HEADER = re.compile(r'^ *"?#+ *([^\t\n]*)\t *([^\t\n]+)\t?([^\t\n]*)\t?([^\t\n]*)', re.MULTILINE)
# What the makers of Extended OMW could not turn into an ISO code, and a column's heading.
_INVALID_CODE = re.compile(r"\*.*|iso639_3")
_EXTENDED_CITATION = (
    "Francis Bond and Ryan Foster (2013). Linking and extending an open multilingual wordnet. "
    "Proceedings of ACL 2013, 1352–1362."
)


class _Header(NamedTuple):
    title: str = ""
    language: str = ""
    url: str = ""
    licence: str = ""


def detect_format(source: Source) -> FormatMatch | None:
    has_header = source.path.suffix == ".tab" and _parse_header(source).language
    return FormatMatch() if has_header or source.matches_most_lines(_ROW_PATTERN) else None


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    """Yield a dataset for each directory of tab files, and for each explicitly named file."""
    groups: defaultdict[Path, list[Source]] = defaultdict(list)
    for source in sources:
        path = source.display_path
        groups[path if source.is_explicit else path.parent].append(source)
    wordnet_ids = pa.array(load_wordnet_synsets()["id"]).cast(pa.string())
    with (
        progress.track_task("Reading wordnets", len(groups)) as advance,
        ThreadPoolExecutor(2) as pool,
    ):
        for dataset in pool.map(_build_dataset, groups.keys(), groups.values()):
            _check_version(dataset, wordnet_ids)
            yield dataset
            advance(1)


def _build_dataset(origin: Path, files: list[Source]) -> Dataset:
    headers = [_parse_header(file) for file in files]
    dropped: Counter[str] = Counter()
    files_by_is_cldr: defaultdict[bool, list[Source]] = defaultdict(list)
    for file, header in zip(files, headers, strict=True):
        if _INVALID_CODE.fullmatch(header.language):
            lines = file.read_lines().to_pylist()
            dropped["not a language code"] += sum(not line.startswith("#") for line in lines)
        else:
            files_by_is_cldr[header.title == "cldr"].append(file)
    senses = _read_senses(files_by_is_cldr[False], dropped)
    if files_by_is_cldr[True]:
        cldr = _filter_cldr_names(_read_senses(files_by_is_cldr[True], dropped), dropped)
        senses = pa.concat_tables([senses, cldr])
    title = _join_unique(header.title for header in headers)
    languages = sorted(pc.unique(senses["language"]).to_pylist())
    columns = {name: senses[name].combine_chunks() for name in senses.column_names}
    first, is_extended = files[0], title in ("Wiktionary", "cldr")
    licence = _join_unique(header.licence for header in headers)
    return Dataset(
        name=_derive_name(first, title, languages),
        kind="wordnet",
        tables={
            "senses": create_table("senses", columns),
            "varieties": create_table("varieties", {"id": languages, "iso": languages}),
        },
        title=title,
        licence=licence or attribution.read_licence(first),
        citation=_EXTENDED_CITATION if is_extended else attribution.read_citation(first),
        url=_join_unique(header.url for header in headers),
        origin=str(origin),
        dropped=dict(+dropped),
    )


def _check_version(dataset: Dataset, wordnet_ids: pa.Array) -> None:
    """Warn if most sampled synsets are not in `wordnet_ids`. Tab files state no version."""
    sample = pc.unique(pa.table(dataset.tables["senses"])["concept"][:1000])
    if len(sample) >= 100 and 2 * pc.is_in(wordnet_ids, sample).true_count < len(sample):
        progress.log.warning(
            "%s: most of its synsets are not in WordNet 3.0, so they join no other source. "
            "If it is based on another version, ingest its WN-LMF release instead.",
            dataset.origin,
        )


def _derive_name(file: Source, title: str, languages: list[str]) -> str:
    if not file.is_explicit:
        return derive_dataset_name("omw", file.display_path.parent)
    name = slugify(file.path.stem) or "wn"
    # OMW calls both of its Italian wordnets wn-data-ita.tab.
    if name.startswith("wn-data-"):
        return slugify(f"{name} {title}")
    return name if len(languages) != 1 or languages[0] in name else f"{name}-{languages[0]}"


def _join_unique(values: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, values)))


def _parse_header(file: Source) -> _Header:
    preamble = file.head.partition(file.first_lines[0])[0] if file.first_lines else file.head
    match = _HEADER.search(preamble)
    return _Header(*(cell.strip(_PADDING) for cell in match.groups())) if match else _Header()


def _read_senses(files: list[Source], dropped: Counter[str]) -> pa.Table:
    """Return the language, form and concept of the lemma rows of `files`, parsed as one batch."""
    contents = [file.read_lines() for file in files]
    lines = pa.concat_arrays([pa.array([], pa.string()), *contents])
    starts = np.cumsum([0, *map(len, contents)])

    def locate_line(line: int) -> tuple[Source, int]:
        file_index = int(np.searchsorted(starts, line, side="right")) - 1
        return files[file_index], int(line - starts[file_index]) + 1

    is_valid = pc.match_substring_regex(lines, _ROW_PATTERN)
    if (invalid_index := find_invalid_line(lines, is_valid, _IGNORED_LINE)) is not None:
        file, row = locate_line(invalid_index)
        expected = "a synset, a kind and a word between tabs (02084071-n, lemma, dog)"
        raise file.create_parse_error(expected, lines[invalid_index].as_py(), row)
    line_indices = pc.indices_nonzero(is_valid).to_numpy().astype(np.int64)
    split = pc.split_pattern(lines, "\t", max_splits=3)
    cells, offsets = split.values, split.offsets.to_numpy()[line_indices]

    # Each distinct (file, kind) group is parsed once.
    kinds = cells.take(offsets + 1).dictionary_encode()
    file_indices = np.searchsorted(starts, line_indices, side="right") - 1
    group_keys = file_indices * len(kinds.dictionary) + kinds.indices.to_numpy()
    groups = pa.array(group_keys).dictionary_encode()
    group_ids = groups.indices.to_numpy()
    first_rows = np.empty(len(groups.dictionary), np.int64)
    first_rows[group_ids[::-1]] = np.arange(len(group_ids))[::-1]
    codes: list[str | None] = []
    for index, row_count in zip(first_rows.tolist(), np.bincount(group_ids).tolist(), strict=True):
        tag, reason = _parse_kind(kinds[index].as_py())
        if reason:
            dropped[reason] += row_count
        codes.append(None if reason else _resolve_language(tag, *locate_line(line_indices[index])))
    mask = np.array([code is not None for code in codes], bool)[group_ids]
    language = pa.array(codes, pa.string()).take(group_ids[mask])
    forms = cells.take(offsets[mask] + 2)
    if "arn" in codes:
        # wn-wikt-arb.tab labels its Arabic as Mapudungun.
        is_arabic = pc.match_substring_regex(forms, r"\p{Arabic}")
        language = pc.if_else(pc.and_(pc.equal(language, "arn"), is_arabic), "arb", language)
    synsets = pc.ascii_lower(pc.utf8_trim(cells.take(offsets[mask]), _PADDING))
    concepts = pc.binary_replace_slice(pc.replace_substring(synsets, "s", "a"), 0, 0, "wn:")
    senses = pa.table({"language": language, "form": forms, "concept": concepts})
    return lemmas.clean_senses(senses, dropped)


def _parse_kind(cell: str) -> tuple[str, str | None]:
    """Return the language tag and the drop reason, if any, of a kind such as arb:lemma:root."""
    match = re.fullmatch(_KIND_PATTERN, cell.strip(_PADDING).lower())
    if match is None:
        return "", "unknown kind of row"
    tag, kind, subkind = match.groups("")
    if _INVALID_CODE.fullmatch(tag):
        return tag, "not a language code"
    return tag, _DROP_REASONS[kind] or (_DROP_REASONS["wordform"] if subkind else None)


def _resolve_language(tag: str, file: Source, row: int) -> str:
    """Return a row's language. `tag` overrides the header: wn-wikt-spa.tab ends in Albanian."""
    match = re.fullmatch(r"wn-\w+-([a-z]{2,3})", file.path.stem)
    code = tag or _parse_header(file).language or (match[1] if match else "")
    if language := resolve_language_tag(code):
        return language
    raise file.create_error(
        f"{f'{code!r} is not a language code' if code else 'this row has no language'}. Start the "
        "file with four cells between tabs (# Title, ISO 639 code, URL, licence), or write kinds "
        "as eng:lemma.",
        row,
    )


def _filter_cldr_names(senses: pa.Table, dropped: Counter[str]) -> pa.Table:
    # Among CLDR's synsets, only toponyms have these offsets.
    is_toponym = pc.match_substring_regex(senses["concept"], "^wn:0[89]")
    senses = lemmas.filter_rows(senses, pc.invert(is_toponym), dropped, "name of a place")
    # CLDR gives each item a unique name, but these were truncated at a space. That left
    # "Language" on up to 253 synsets, and one word for Linear A and Linear B in 41 languages.
    is_unambiguous = pc.equal(lemmas.count_concepts_per_form(senses), 1)
    return lemmas.filter_rows(senses, is_unambiguous, dropped, "placeholder word")
