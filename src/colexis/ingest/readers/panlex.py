"""Reader for PanLex Swadesh lists: one file per variety, one line per concept."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colexis.catalog import get_swadesh_list
from colexis.ingest.lemmas import count_concepts_per_form, filter_rows
from colexis.ingest.reader import FormatMatch, ReadOptions
from colexis.ingest.source import Source, build_table, derive_dataset_name
from colexis.lexicon.dataset import Dataset, create_table

# Sources cite a noun with its class prefix or ending ("y-", "~a", "pl."), and PanLex lists that
# as one more synonym. A short bound root looks the same, but has fewer meanings than this.
MIN_AFFIX_CONCEPTS = 4

_LENGTHS: Final = (110, 207)
_LETTERS = r"([^-~=\pM]\pM*){1,2}"
_AFFIX = rf"^([-~=]{_LETTERS}|{_LETTERS}[-~=]|(sg|pl)\.)$"
_CITATION = (
    "David Kamholz, Jonathan Pool and Susan M. Colowick (2014). PanLex: Building a resource for "
    "panlingual lexical translation. Proceedings of LREC 2014, 3145–3150."
)


def detect_format(source: Source) -> FormatMatch | None:
    # Only the file name identifies the format.
    is_list = re.fullmatch(r"[a-z]{3}-\d{3}\.(?i:txt)", source.path.name) and source.path.is_file()
    return FormatMatch(companion_pattern=r"langs(110|207)\.txt") if is_list else None


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    """Yield one dataset for all lists in directories, and one for each explicitly named list."""
    if corpus_files := [source for source in sources if not source.is_explicit]:
        lists = [_read_list(source) for source in corpus_files]
        origin = corpus_files[0].display_path.parent
        # One of the corpus's two directories must not replace the whole.
        if len(set(map(len, lists))) == len(_LENGTHS):
            yield _build_dataset("panlex", origin.parent, corpus_files, lists)
        else:
            yield _build_dataset(derive_dataset_name("panlex", origin), origin, corpus_files, lists)
    for source in sources:
        if source.is_explicit:
            lines = _read_list(source)
            name = f"panlex-{source.path.stem}-{len(lines)}"
            yield _build_dataset(name, source.display_path, [source], [lines])


def _build_senses(files: list[Source], lists: list[pa.Array], dropped: Counter[str]) -> pa.Table:
    concepts = {n: pa.array([f"concepticon:{i}" for i in get_swadesh_list(n)]) for n in _LENGTHS}
    cells = pc.split_pattern(pa.concat_arrays(lists), "\t")
    line_indices = pc.list_parent_indices(cells).to_numpy()
    file_indices = np.repeat(np.arange(len(files)), list(map(len, lists)))[line_indices]
    columns = {
        "language": pa.array([file.path.stem for file in files]).take(file_indices),
        "form": pc.utf8_trim_whitespace(cells.values),
        "concept": pa.concat_arrays([concepts[len(lines)] for lines in lists]).take(line_indices),
    }
    senses = create_table("senses", columns).filter(pc.field("form") != "")
    # PanLex stores the concept lists themselves, whose words are numbers, under this code.
    is_natural = pc.invert(pc.starts_with(senses["language"], "art-"))
    senses = filter_rows(senses, is_natural, dropped, "concept list or artificial language")
    is_short = pc.match_substring_regex(senses["form"], _AFFIX).combine_chunks()
    concept_counts = count_concepts_per_form(senses.filter(is_short)).combine_chunks()
    is_frequent = pc.greater_equal(concept_counts, MIN_AFFIX_CONCEPTS)
    is_affix = pc.replace_with_mask(is_short, is_short, is_frequent)
    senses = filter_rows(senses, pc.invert(is_affix), dropped, "affix listed as a word")
    has_letter = pc.match_substring_regex(senses["form"], r"\pL")
    return filter_rows(senses, has_letter, dropped, "no letter")


def _build_dataset(name: str, origin: Path, files: list[Source], lists: list[pa.Array]) -> Dataset:
    dropped: Counter[str] = Counter()
    senses = _build_senses(files, lists, dropped)
    metadata = _read_varieties(files)
    ids = sorted(pc.unique(senses["language"]).to_pylist())
    varieties = [(variety, *metadata.get(variety, (None, variety[:3]))) for variety in ids]
    return Dataset(
        name=name,
        kind="swadesh",
        tables={"senses": senses, "varieties": build_table("varieties", varieties, "id name iso")},
        title="PanLex Swadesh lists",
        licence="CC0 1.0",
        citation=_CITATION,
        url="https://panlex.org/",
        origin=str(origin),
        dropped=dict(+dropped),
    )


def _read_list(file: Source) -> pa.Array:
    """Return the 110 or 207 lines of `file`. A line's index determines its concept."""
    lines = file.read_lines()
    length = max((n for n in _LENGTHS if n <= len(lines)), default=0)
    match = re.fullmatch(r"swadesh(110|207)", file.path.parent.name)
    extra_text = "".join(lines[length:].to_pylist()).strip()
    if not length or extra_text or (match and int(match[1]) != length):
        raise file.create_error(
            f"a Swadesh list has one line a concept, {match[1] if match else '110 or 207'} in "
            f"all, but this has {len(lines)}. Leave an empty line for a concept with no word."
        )
    return lines[:length]


def _read_varieties(files: list[Source]) -> dict[str, tuple[str, str | None]]:
    """Return the name and ISO 639-3 code of the varieties in the nearest langs*.txt tables."""
    metadata = {}
    for file in {file.path.parent: file for file in files}.values():
        names = [f"{prefix}langs{n}.txt" for prefix in ("", "../") for n in _LENGTHS]
        for listing in filter(None, map(file.find_sibling, names)):
            for row, line in enumerate(listing.read_lines().to_pylist(), 1):
                cells = line.split("\t")
                if len(cells) >= 5:
                    # The other codes name families and collections, not one language.
                    metadata[cells[0]] = (cells[4], cells[1] if cells[2] in ("i", "m") else None)
                elif line.strip():
                    raise listing.create_error("expected 6 tab-separated cells. Correct it.", row)
    return metadata
