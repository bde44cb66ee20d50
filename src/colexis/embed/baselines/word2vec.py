"""The text format of word2vec, fastText and ARES: a key and its numbers on each line."""

import codecs
import gzip
import re
import zlib
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from colexis.errors import FileError
from colexis.progress import log

#: A line of 4,096 numbers takes about 100 kB. A longer one means another kind of file.
MAX_LINE_BYTES = 1_000_000

# The further words of a key are those that do not start like a number.
_PHRASE = re.compile(rb"\S+(?: (?!nan\b|inf\b)[^\s\d+.-]\S*)+(?=\s)", re.IGNORECASE)
_FORMAT_HINT = "Each line needs a word and then its numbers, separated by spaces, in UTF-8."


def read_word2vec_text(
    path: Path, keys: Collection[str], leading_count: int = 0
) -> dict[str, np.ndarray]:
    """Return the vectors of `keys` and of the first `leading_count` entries of `path`."""
    lines = read_numbered_lines(path)
    row, first_line = next(lines, (1, b""))
    header = first_line.split()
    if len(header) == 2 and header[0].isdigit() and header[1].isdigit():
        declared_count, dimensions = map(int, header)
    else:
        declared_count, dimensions = 0, len(header) - 1
        lines = chain([(row, first_line)], lines)
    if dimensions < 1:
        raise FileError(path, f"this is not a file of vectors. {_FORMAT_HINT}", row)

    missing = {key.encode() for key in keys}
    vectors: dict[str, np.ndarray] = {}
    entry_count = 0
    for entry_count, (row, line) in enumerate(lines, start=1):
        key, values = _split_entry(line)
        # Always parse the first entry, to reject a file in another format early.
        if entry_count <= max(leading_count, 1) or key in missing:
            vector = _parse_vector(values, dimensions, path, row)
            vectors.setdefault(key.decode(errors="replace"), vector)
            missing.discard(key)
        if entry_count >= leading_count and not missing:
            return vectors
    if not entry_count:
        raise FileError(path, f"there are no vectors after the header. {_FORMAT_HINT}")
    if entry_count < declared_count:
        log.warning("%s has %d vectors, but declares %d.", path, entry_count, declared_count)
    return vectors


def read_numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Yield the lines that are not blank, with their numbers, from a plain or gzipped file."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb", 1 << 20) as file:
            for row, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), start=1):
                if len(line) == MAX_LINE_BYTES:
                    cause = f"this line is over {MAX_LINE_BYTES:,} bytes long. Use a text file."
                    raise FileError(path, cause, row)
                if text := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield row, text
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileError(path, f"this archive is corrupt ({error}). Download it again.") from error


def _split_entry(line: bytes) -> tuple[bytes, bytes]:
    """Return the key of `line`, which may be a phrase such as `ice cream`, and its numbers."""
    entry = _PHRASE.match(line)
    key = entry[0] if entry else line.split(None, 1)[0]
    return key, line[len(key) :]


def _parse_vector(values: bytes, dimensions: int, path: Path, row: int) -> np.ndarray:
    fields = values.split()
    if len(fields) != dimensions:
        cause = f"there are {len(fields)} values where {dimensions} are expected. {_FORMAT_HINT}"
        raise FileError(path, cause, row)
    try:
        return np.asarray_chkfinite(fields, dtype=np.float32)
    except ValueError as error:
        raise FileError(path, f"a value is not a finite number. {_FORMAT_HINT}", row) from error
