"""Streaming reader for Syn2Vec's BabelNet dump."""

import tempfile
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from colexis import progress
from colexis.catalog.synset_ids import BABELNET_ID
from colexis.ingest.language_tags import resolve_language_tag
from colexis.ingest.lemmas import filter_rows
from colexis.ingest.reader import FormatMatch, ReadOptions
from colexis.ingest.source import Source, build_table, find_invalid_line
from colexis.lexicon.dataset import SCHEMAS, Dataset, create_table

TYPES_DIRECTORY = "BabelNet_Synset_Types"

_PARTS_OF_SPEECH = "nvar"
_ID_BYTES = len("bn:00015267n")
_IDS_PER_POS = 10**8
_POS_INDICES = np.array([_PARTS_OF_SPEECH.find(chr(byte)) for byte in range(128)], np.int32)
_SENSE_LINE = rf"^[A-Za-z][A-Za-z_-]*~{BABELNET_ID}~"
_TYPE_LINE = rf"^{BABELNET_ID}~ *[A-Za-z]"
_EXAMPLES = {_SENSE_LINE: "EN~bn:00015267n~dog", _TYPE_LINE: "bn:00015267n~concept"}
# Two more of Wikipedia's names. In wordnets they are ISO's Tosk Albanian and Narom.
_CODE_OVERRIDES = {"ALS": "gsw", "NRM": "nrf"}
_UNTYPED, _CONCEPT, _OTHER, _LABELLED = range(4)
_CITATION = (
    "Roberto Navigli and Simone Paolo Ponzetto (2012). BabelNet: The automatic construction, "
    "evaluation and application of a wide-coverage multilingual semantic network. "
    "Artificial Intelligence 193, 217–250."
)


def detect_format(source: Source) -> FormatMatch | None:
    return FormatMatch() if any(map(source.matches_most_lines, _EXAMPLES)) else None


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    senses = [source for source in sources if source.matches_most_lines(_SENSE_LINE)]
    type_files = [source for source in sources if not source.matches_most_lines(_SENSE_LINE)]
    if not senses:
        cause = "these are BabelNet's synset types. Give synset_text_files/ as well."
        raise type_files[0].create_error(cause)
    directory = Path(tempfile.mkdtemp(dir=options.scratch_directory))
    yield _convert_dump(senses, type_files or _find_type_files(senses[0]), directory)


def _find_type_files(file: Source) -> list[Source]:
    """Return the files in the `TYPES_DIRECTORY` next to the directory of `file`."""
    directory = file.path.absolute().parent.parent / TYPES_DIRECTORY
    entries = Source(directory, directory).list_entries() if directory.is_dir() else []
    type_files = [entry for entry in entries if entry.path.is_file()]
    if not type_files:
        progress.log.warning(
            "The BabelNet dump came without %s/, so its named entities are kept.", TYPES_DIRECTORY
        )
    return type_files


def _convert_dump(files: list[Source], type_files: list[Source], directory: Path) -> Dataset:
    # A byte for every possible synset. The OS allocates only the pages that are written.
    states = np.zeros(len(_PARTS_OF_SPEECH) * _IDS_PER_POS, np.uint8)
    for file in type_files:
        for row, block in file.read_blocks():
            lines = _validate_lines(file, row, block, _TYPE_LINE)
            is_concept = pc.match_substring_regex(lines, r"(?i)~ *concept\s*$")
            kinds = np.where(is_concept.to_numpy(zero_copy_only=False), _CONCEPT, _OTHER)
            states[_encode_ids(lines, 0)] = kinds
    paths = {name: directory / f"{name}.parquet" for name in ("senses", "concepts")}
    dropped: Counter[str] = Counter()
    languages: set[str] = set()
    with _open_writer(paths, "senses") as senses, _open_writer(paths, "concepts") as concepts:
        for rows, block_dropped in _parse_files(files, states if type_files else None):
            dropped += block_dropped
            languages.update(pc.unique(rows["language"]).to_pylist())
            senses.write_table(rows)
            concepts.write_table(_extract_labels(rows, states))
    varieties = build_table("varieties", [(code, code) for code in sorted(languages)], "id iso")
    return Dataset(
        name="babelnet",
        kind="babelnet",
        tables={**paths, "varieties": varieties}
        if languages
        else {"senses": build_table("senses", [], "form")},
        title="BabelNet",
        licence="BabelNet Non-Commercial License",
        citation=_CITATION,
        url="https://babelnet.org/",
        origin=str(files[0].display_path.parent if len(files) > 1 else files[0].display_path),
        dropped=dict(dropped),
    )


def _open_writer(paths: dict[str, Path], name: str) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        paths[name],
        SCHEMAS[name],
        compression="lz4",
        use_dictionary=["language", "concept", "pos"],
        write_statistics=["language"],
    )


def _parse_files(
    files: list[Source], states: np.ndarray | None
) -> Iterator[tuple[pa.Table, Counter[str]]]:
    """Parse blocks in a thread pool, and yield the results in input order."""
    pending: deque[Future[tuple[pa.Table, Counter[str]]]] = deque()
    thread_count = min(pa.cpu_count(), 4)
    sizes = [file.path.stat().st_size for file in files]
    with (
        progress.track_task("Reading the BabelNet dump", sum(sizes)) as advance,
        ThreadPoolExecutor(thread_count) as pool,
    ):
        for file, size in zip(files, sizes, strict=True):
            for row, block in file.read_blocks():
                pending.append(pool.submit(_parse_block, file, row, block, states))
                if len(pending) > thread_count:
                    yield pending.popleft().result()
            advance(size)
        yield from (future.result() for future in pending)


def _parse_block(
    file: Source, row: int, block: pa.Array, states: np.ndarray | None
) -> tuple[pa.Table, Counter[str]]:
    """Return the senses in `block`, which starts at `row`, and dropped line counts by reason."""
    lines = _validate_lines(file, row, block, _SENSE_LINE)
    dropped: Counter[str] = Counter()
    if states is not None:
        state = states[_encode_ids(lines, pc.find_substring(lines, "~").to_numpy() + 1)]
        dropped["synset with no type"] = int(np.count_nonzero(state == _UNTYPED))
        dropped["not a concept"] = int(np.count_nonzero(state == _OTHER))
        lines = lines.filter((state == _CONCEPT) | (state == _LABELLED))
    # The lemma is the rest of the line: it may hold a ~ itself.
    cells = pc.split_pattern(lines, "~", max_splits=2)
    codes = pc.list_element(cells, 0).dictionary_encode()
    tags = codes.dictionary.to_pylist()
    languages = [_CODE_OVERRIDES.get(t) or resolve_language_tag(t) or t.lower() for t in tags]
    columns = {
        "language": pa.array(languages, pa.string()).take(codes.indices),
        "concept": pc.list_element(cells, 1),
        "form": pc.utf8_trim_whitespace(pc.list_element(cells, 2)),
    }
    rows = create_table("senses", columns)
    return filter_rows(rows, pc.not_equal(rows["form"], ""), dropped, "no lemma"), +dropped


def _extract_labels(senses: pa.Table, states: np.ndarray) -> pa.Table:
    """Label each unlabelled synset with its first English lemma, which is BabelNet's main one."""
    english = senses.select(["concept", "form"]).filter(pc.equal(senses["language"], "eng"))
    ids, forms = (column.combine_chunks() for column in english.columns)
    numbers, first_indices = np.unique(_encode_ids(ids, 0), return_index=True)
    first_indices = first_indices[states[numbers] != _LABELLED]
    states[numbers] = _LABELLED
    ids, labels = ids.take(first_indices), pc.replace_substring(forms.take(first_indices), "_", " ")
    pos = pc.utf8_slice_codeunits(ids, -1)
    return create_table("concepts", {"id": ids, "label": labels, "pos": pos})


def _validate_lines(file: Source, row: int, lines: pa.Array, pattern: str) -> pa.Array:
    """Return the lines that are not empty, all of which must start with `pattern`."""
    is_valid = pc.match_substring_regex(lines, pattern)
    if is_valid.true_count == len(lines):
        return lines
    if (index := find_invalid_line(lines, is_valid)) is not None:
        expected = f"a line like {_EXAMPLES[pattern]}"
        raise file.create_parse_error(expected, lines[index].as_py(), row + index)
    return lines.filter(is_valid)


def _encode_ids(lines: pa.Array, start: np.ndarray | int) -> np.ndarray:
    """Return the index into `states` of the synset ID at byte offset `start` of each line."""
    if not len(lines):
        return np.empty(0, np.int64)
    _, offsets, text = lines.buffers()
    id_offsets = np.frombuffer(offsets, np.int32, len(lines), 4 * lines.offset) + start
    windows = np.lib.stride_tricks.sliding_window_view(np.frombuffer(text, np.uint8), _ID_BYTES)
    ids = windows[id_offsets]
    numbers = _POS_INDICES[ids[:, -1]]
    for digit in ids.T[len("bn:") : -1]:
        numbers = numbers * 10 + (digit - ord("0"))
    return numbers
