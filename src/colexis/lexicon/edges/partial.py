"""Partial colexification (List 2023): words that contain another word or share a part."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colexis.errors import InputError
from colexis.lexicon.lexicon import Lexicon
from colexis.progress import log
from colexis.stats.threads import map_in_threads

type MatchKind = Literal["affix", "overlap"]

#: Increment when the same words would match differently, to invalidate cached matches.
RULES_VERSION = 3
#: The length of a comparison key, without the spaces between segments or a homonym's number.
KEY_LENGTH_SQL = (
    r"length(replace(if(homonym IS NULL, key, regexp_replace(key, '#\d+$', '')), ' ', ''))"
)
#: The maximum number of matching sense pairs in one search.
MAX_MATCHES = 50_000_000
#: One row per two senses of a variety whose words match. The source of an affix is the contained
#: word, and that of an overlap has the lower ID. `start` and `end` delimit the shared part in
#: `text`, and `length` is that of the whole word, by `KEY_LENGTH_SQL`.
MATCH_SCHEMA = pa.schema(
    {"language": pa.string(), "source": pa.string(), "target": pa.string()}
    | {
        f"{side}_{name}": data_type
        for side in ("source", "target")
        for name, data_type in (
            *dict.fromkeys(["dataset", "text"], pa.string()).items(),
            *dict.fromkeys(["start", "end", "length"], pa.int32()).items(),
        )
    }
)
_WORD_BATCH_SIZE, _MATCH_BATCH_SIZE = 100_000, 500_000
_MAX_INLINE_SYNSETS = 20
_EDGE_TYPES: dict[str, MatchKind] = {"AFFIX_COLEXIFIES": "affix", "OVERLAP_COLEXIFIES": "overlap"}


def build_marked_form_sql(side: str) -> str:
    """Return SQL for the text of a match's `side`, with the shared part in square brackets."""
    text, start, end = (f"{side}_{name}" for name in ("text", "start", "end"))
    return f"{text}[:{start}] || '[' || {text}[{start} + 1:{end}] || ']' || {text}[{end} + 1:]"


def read_words(lexicon: Lexicon, synsets: Collection[str] | None) -> Iterator[pa.Table]:
    """Yield the senses of `synsets` (None for all), sorted by language, in whole varieties."""
    condition, parameters, frames = "true", None, {}
    if synsets is not None and len(synsets) <= _MAX_INLINE_SYNSETS:
        condition, parameters = "synset IN $ids", {"ids": [*synsets, ""]}
    elif synsets is not None:
        condition, frames = "synset IN (FROM ids)", {"ids": pa.table({"id": sorted(synsets)})}
    words = lexicon.query_arrow(
        f"""SELECT language, synset, key, form, dataset, {KEY_LENGTH_SQL}::INT AS length
        FROM attestations WHERE {condition}""",
        parameters,
        **frames,
    )
    codes = words["language"].combine_chunks().dictionary_encode().indices.to_numpy()
    order, ends = np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))
    words, start = words.append_column("variety", pa.array(codes)).combine_chunks(), 0
    for end in ends.tolist():
        if end - start >= _WORD_BATCH_SIZE or end == len(words):
            yield words.take(order[start:end])
            start = end


def find_matches(
    lexicon: Lexicon,
    kind: MatchKind,
    synsets: Collection[str] | None = None,
    required_synsets: Collection[str] | None = None,
) -> pa.RecordBatchReader:
    """Return the matches of `kind` among `synsets` that involve one of `required_synsets`.

    None stands for all synsets.
    """
    batches = match_senses(read_words(lexicon, synsets), kind, required_synsets)
    return pa.RecordBatchReader.from_batches(MATCH_SCHEMA, batches)


def match_senses(
    sense_batches: Iterable[pa.Table], kind: MatchKind, required_synsets: Collection[str] | None
) -> Iterator[pa.RecordBatch]:
    """Yield the rows of `find_matches` for `sense_batches`, tables that `read_words` yields."""
    match_count = 0
    search = partial(_search_senses, kind, required_synsets)
    for columns, spans, rows in map_in_threads(search, sense_batches):
        if (match_count := match_count + len(rows)) > MAX_MATCHES:
            raise InputError(
                f"More than {MAX_MATCHES:,} pairs of words share a part, which is the limit. "
                "Omit `concepts='all'`, or use a project with fewer datasets."
            )
        encoded = columns["synset"].dictionary_encode()
        ranks = pc.rank(encoded.dictionary).take(encoded.indices).to_numpy()
        if kind == "overlap":
            is_reversed = ranks[rows[:, 0]] > ranks[rows[:, 1]]
            rows[is_reversed] = rows[is_reversed][:, [1, 0, 4, 5, 2, 3]]
        rows = rows[ranks[rows[:, 0]] != ranks[rows[:, 1]]]
        for offset in range(0, len(rows), _MATCH_BATCH_SIZE):
            first, second, *parts = rows[offset : offset + _MATCH_BATCH_SIZE].T
            arrays = [columns["language"].take(first)]
            arrays += [columns["synset"].take(word) for word in (first, second)]
            for word, start, end in ((first, *parts[:2]), (second, *parts[2:])):
                arrays += [columns["dataset"].take(word), columns["text"].take(word)]
                arrays += [spans[start, 0], spans[end - 1, 1], columns["length"].take(word)]
            yield pa.record_batch(arrays, schema=MATCH_SCHEMA)


def _search_senses(
    kind: MatchKind, required_synsets: Collection[str] | None, senses: pa.Table
) -> tuple[dict[str, pa.Array], np.ndarray, np.ndarray]:
    """Return the columns of `senses` with `text`, their segments' spans, and the kernel's rows."""
    from colexis.lexicon.edges.partial_kernel import find_affixes, find_overlaps
    from colexis.lexicon.edges.partial_masking import mask_grammatical_affixes
    from colexis.lexicon.edges.segmentation import segment_words

    columns = {name: senses[name].combine_chunks() for name in senses.column_names}
    words, columns["text"] = segment_words(columns["key"], columns["form"])
    offsets = np.flatnonzero(np.diff(columns["variety"].to_numpy(), prepend=-1, append=-1))
    is_required = np.ones(len(senses), bool)
    if required_synsets is not None:
        required_ids = pa.array(list(required_synsets), pa.string())
        is_required &= pc.is_in(senses["synset"], required_ids).to_numpy()
    if kind == "overlap":
        words = mask_grammatical_affixes(words, offsets)
    search = find_affixes if kind == "affix" else find_overlaps
    return columns, words.spans, search(words, offsets, is_required, MAX_MATCHES + 1)


def find_partial_edges(lexicon: Lexicon) -> dict[str, pa.Table]:
    """Return source, target, language and forms for each relationship type, in wordlists only."""
    datasets = lexicon.datasets
    wordlists = datasets.loc[datasets["kind"] == "wordlist", "name"].tolist()
    if not wordlists:
        log.warning("Partial colexification requires a wordlist, and no dataset is one.")
    selection = lexicon.restrict(wordlists) if wordlists else lexicon.restrict(varieties=[])
    return {
        edge_type: lexicon.query_arrow(
            """SELECT source, target, language,
                   list_sort(list_distinct(flatten(list([source_text, target_text])))) AS forms
            FROM matches GROUP BY ALL ORDER BY source, target, language""",
            matches=find_matches(selection, kind).read_all(),
        )
        for edge_type, kind in _EDGE_TYPES.items()
    }
