"""Export of vectors in word2vec's text or binary format."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colexis.errors import InputError
from colexis.lexicon import Lexicon
from colexis.workspace import replace_atomically

if TYPE_CHECKING:
    from colexis.embed.space import SynsetSpace

FORMATS = ("txt", "vec", "w2v", "bin")
_BATCH_SIZE = 20_000
type Batch = tuple[list[str], np.ndarray]


def write_vectors(space: SynsetSpace, lexicon: Lexicon, language: str | None, path: Path) -> int:
    """Write the vectors of the synsets in `lexicon`, or of its words in `language`, to `path`."""
    batches = _batch_words(space, lexicon, language) if language else _batch_synsets(space, lexicon)
    return write_word2vec(batches, path)


def write_word2vec(batches: Iterable[Batch], path: Path) -> int:
    """Write the (names, matrix) `batches` to `path`, and return the number of vectors written.

    NaN vectors and duplicate names are skipped. The extension .bin selects the binary format.
    """
    binary = path.suffix.lower() == ".bin"
    written_keys: set[str] = set()
    # The header contains the vector count, which is known only at the end.
    with replace_atomically(path) as temporary, TemporaryFile(dir=temporary.parent) as body:
        for names, matrix in batches:
            rows = _encode_binary(matrix) if binary else _encode_text(matrix)
            for name, row, is_finite in zip(names, rows, np.isfinite(matrix[:, 0]), strict=True):
                if is_finite and (key := "_".join(name.split())) not in written_keys:
                    written_keys.add(key)
                    body.write(b"%s %s\n" % (key.encode(), row))
        if not written_keys:
            raise InputError("None of these words or synsets has a vector in this model.")
        body.seek(0)
        with temporary.open("wb") as file:
            file.write(b"%d %d\n" % (len(written_keys), matrix.shape[1]))
            shutil.copyfileobj(body, file)
    return len(written_keys)


def _batch_synsets(space: SynsetSpace, lexicon: Lexicon) -> Iterator[Batch]:
    attested = lexicon.sql("SELECT DISTINCT synset FROM attestations")["synset"]
    rows = np.flatnonzero(space.synsets.isin(attested))
    for start in range(0, len(rows), _BATCH_SIZE):
        batch = rows[start : start + _BATCH_SIZE]
        yield space.synsets[batch].tolist(), space.matrix[batch]


def _batch_words(space: SynsetSpace, lexicon: Lexicon, language: str) -> Iterator[Batch]:
    # Only the first variety: the others often contain transcriptions instead of orthography.
    variety = lexicon.resolve_varieties(language)[0]
    words = lexicon.sql(
        "SELECT max(form) AS form FROM senses WHERE language = $variety "
        "GROUP BY key, folded_form(form) ORDER BY form",
        {"variety": variety},
    )["form"].tolist()
    for start in range(0, len(words), _BATCH_SIZE):
        batch = words[start : start + _BATCH_SIZE]
        yield batch, space.vectors(batch, variety)


def _encode_binary(matrix: np.ndarray) -> list[bytes]:
    return [row.tobytes() for row in matrix.astype("<f4")]


def _encode_text(matrix: np.ndarray) -> list[bytes]:
    numbers = pa.array(matrix.astype(np.float32).ravel()).cast(pa.string())
    rows = pa.ListArray.from_arrays(np.arange(0, matrix.size + 1, matrix.shape[1]), numbers)
    return list(pc.binary_join(rows, " ").cast(pa.binary()).to_pylist())
