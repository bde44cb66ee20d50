"""A reader for binary fastText models, which embed any word by its character n-grams."""

import mmap
import struct
from collections.abc import Collection
from pathlib import Path

import numpy as np

from colexis.errors import FileError

_MAGIC = struct.pack("<i", 793712314)
# Magic number and version; the training settings, of which four matter; the dictionary's sizes.
_HEADER = struct.Struct("<8x i 28x iii 12x ii 12x q")
_ENTRY_TRAILER_BYTES = struct.calcsize("<xqb")
_MATRIX_HEADER = struct.Struct("<?qq")


def read_fasttext_binary(
    path: Path, words: Collection[str], leading_count: int = 0
) -> dict[str, np.ndarray]:
    """Return the vectors of `words` and of the first `leading_count` entries of `path`."""
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            raise FileError(path, "this is not a fastText model. Save the vectors as text (.vec).")
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            try:
                return _parse_vectors(path, content, words, leading_count)
            except struct.error as error:
                raise _create_truncation_error(path) from error


def extract_ngrams(word: str, min_length: int, max_length: int) -> list[str]:
    """Return the n-grams of a word between its boundary marks: <wh, whe, her, ere, re>…"""
    marked = f"<{word}>"
    return [
        marked[start : start + length]
        for start in range(len(marked))
        for length in range(max(min_length, 1), min(max_length, len(marked) - start) + 1)
        if length > 1 or 0 < start < len(marked) - 1
    ]


def _parse_vectors(
    path: Path, content: mmap.mmap, words: Collection[str], leading_count: int
) -> dict[str, np.ndarray]:
    dimensions, bucket_count, min_length, max_length, entry_count, word_count, pruned_count = (
        _HEADER.unpack_from(content)
    )
    requested = {word.encode() for word in words}
    rows: dict[str, list[int]] = {}
    offset = _HEADER.size
    for entry in range(entry_count):
        end = content.find(b"\0", offset)
        if end < 0:
            raise _create_truncation_error(path)
        encoded_word, offset = content[offset:end], end + _ENTRY_TRAILER_BYTES
        if entry < word_count and (entry < leading_count or encoded_word in requested):
            rows[encoded_word.decode(errors="replace")] = [entry]
    offset += 8 * max(pruned_count, 0)
    quantised, height, width = _MATRIX_HEADER.unpack_from(content, offset)
    if quantised:
        raise FileError(path, "this model is quantised. Use the full .bin or its .vec file.")
    offset += _MATRIX_HEADER.size
    shape_matches = height == word_count + bucket_count and width == dimensions > 0
    if not shape_matches or offset + 4 * height * width > len(content):
        raise _create_truncation_error(path)

    matrix = np.memmap(path, "<f4", "r", offset, (height, width)).view(np.ndarray)
    vectors = {}
    for word in dict.fromkeys([*rows, *words]):
        ngrams = extract_ngrams(word, min_length, max_length) if bucket_count else []
        indices = [word_count + _hash_ngram(ngram) % bucket_count for ngram in ngrams]
        if indices := rows.get(word, []) + indices:
            vectors[word] = matrix[indices].mean(axis=0)
    return vectors


def _hash_ngram(text: str) -> int:
    """Return fastText's variant of FNV-1a, in which bytes above 127 are sign-extended."""
    value = 2166136261
    for byte in memoryview(text.encode()).cast("b"):
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value


def _create_truncation_error(path: Path) -> FileError:
    return FileError(path, "this fastText model is truncated or corrupt. Download it again.")
