"""The readers of vector files. tests/oracles compares them with gensim."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from colexis.embed.baselines.fasttext import extract_ngrams
from colexis.embed.baselines.static import read_vectors
from colexis.errors import FileError

TEXT = "4 2\nfire 1 0 \nwood 0 1 \nice_cream 3 4 \ncafé 5 6 \n"


def write_file(directory: Path, content: str | bytes, name: str = "words.vec") -> Path:
    (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return directory / name


def test_ngrams_include_boundary_marks():
    assert extract_ngrams("where", 3, 3) == ["<wh", "whe", "her", "ere", "re>"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("words.vec.gz", gzip.compress(TEXT.encode())),
        ("windows.vec", "\ufeff" + TEXT.replace("\n", "\r\n") + "\r\n"),
        ("glove.txt", TEXT.partition("\n")[2]),
        ("tabs.vec", TEXT.replace(" ", "\t")),
    ],
    ids=["gzip", "windows", "no header", "tabs"],
)
def test_common_file_variants_give_the_same_vectors(tmp_path, name, content):
    actual = read_vectors(write_file(tmp_path, content, name), ["café", "fire"])
    assert (actual.words, actual.matrix.tolist()) == (["café", "fire"], [[5, 6], [1, 0]])


def test_words_are_found_in_lower_case_composed_joined_or_as_the_mean_of_a_phrase(tmp_path):
    words = ["Fire", "cafe\u0301", "ice cream", "fire wood", "fire ant", ""]
    actual = read_vectors(write_file(tmp_path, TEXT), words).vectors(words)
    assert actual[:4].tolist() == [[1, 0], [5, 6], [3, 4], [0.5, 0.5]]
    assert np.isnan(actual[4:]).all()


def test_lines_that_are_not_needed_are_not_parsed(tmp_path):
    path = write_file(tmp_path, "3 2\nfire 1 0\nsmoke not numbers\nwood 0 1\n")
    assert read_vectors(path, ["wood"]).words == ["wood"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.vec", "2 2\nfire 1 0\nwood 1\n", "row 3: there are 1 values where 2"),
        ("a.vec", "2 2\nfire 1 0\nwood 0,5 1\n", "row 3: a value is not a finite number"),
        ("a.vec", "2 2\nfire 1 0\nwood nan 1\n", "row 3: a value is not a finite number"),
        ("a.vec", "", "not a file of vectors"),
        ("a.vec", "2 2\n", "no vectors after the header"),
        ("a.vec", "x" * 2_000_000, "over 1,000,000 bytes long"),
        ("a.vec.gz", gzip.compress(TEXT.encode())[:20], "archive is corrupt"),
        ("a.bin", TEXT, "not a fastText model"),
        ("a.bin.gz", "", "must be uncompressed"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_malformed_file_error_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(FileError, match=message):
        read_vectors(write_file(tmp_path, content, name), ["wood"])
