"""Input files, and the helpers that readers share."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from colexis.errors import FileError
from colexis.lexicon.dataset import create_table

HEAD_SIZE = 2**15
BLOCK_SIZE = 2**23
# The largest wordnet file in the open data is 32 MB.
MAX_FILE_BYTES = 2**29
MAX_LINE_BYTES = 2**20
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_HIDDEN_PREFIXES = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Source:
    """An input file or directory."""

    #: The path on disk, which for an archive member is in the scratch directory.
    path: Path
    #: The path in messages, such as omw-1.4.zip/fin/wn-data-fin.tab.
    display_path: Path
    #: Whether the user passed this path, rather than a directory or archive that contains it.
    is_explicit: bool = False

    @cached_property
    def head(self) -> str:
        """The first `HEAD_SIZE` characters, for format detection. Empty for a directory."""
        if self.path.is_dir():
            return ""
        with self.path.open(encoding="utf-8-sig", errors="ignore") as stream:
            return stream.read(HEAD_SIZE).replace("\0", "")  # WN-LMF may be UTF-16.

    @cached_property
    def first_lines(self) -> list[str]:
        """The first 20 lines that are neither empty nor comments."""
        lines = (match[0] for match in re.finditer(".+", self.head))
        rows = (line for line in lines if line.strip().lstrip('"')[:1] not in ("", "#"))
        return list(islice(rows, 20))

    @property
    def is_documentation(self) -> bool:
        return bool(re.match(r"(?i)(readme|licen[cs]e|copying|citation)\b", self.path.name))

    def matches_most_lines(self, pattern: str) -> bool:
        """Return whether at least half of `first_lines` start with `pattern`."""
        matches = map(re.compile(pattern).match, self.first_lines)
        return 2 * sum(map(bool, matches)) >= len(self.first_lines) > 0

    def find_sibling(self, name: str) -> Source | None:
        path = self.path.parent / name
        return Source(path, self.display_path.parent / name) if path.is_file() else None

    def list_entries(self) -> list[Source]:
        """Return the directory's sorted entries, except hidden and system files."""
        paths = sorted(p for p in self.path.iterdir() if not p.name.startswith(_HIDDEN_PREFIXES))
        return [Source(path, self.display_path / path.name) for path in paths]

    def read_blocks(self) -> Iterator[tuple[int, pa.Array]]:
        """Yield (first row number, lines) for each block of about `BLOCK_SIZE` bytes."""
        row = 1
        # Latin-1 passes the bytes through, with universal newlines. Arrow needs no decoding.
        with self.path.open(encoding="latin-1") as stream:
            while text := stream.read(BLOCK_SIZE) + stream.readline(MAX_LINE_BYTES + 1):
                block = text.encode("latin-1").removeprefix(codecs.BOM_UTF8 if row == 1 else b"")
                if not block:
                    return
                ends = np.flatnonzero(np.frombuffer(block, np.uint8)[:-1] == ord("\n"))
                content = block.replace(b"\n", b"")
                offsets = np.concatenate([[0], ends - np.arange(len(ends)), [len(content)]])
                if (is_too_long := np.diff(offsets) > MAX_LINE_BYTES).any():
                    cause = "this line is longer than 1 MiB. Correct or delete it."
                    raise self.create_error(cause, row + int(is_too_long.argmax()))
                try:
                    lines = wrap_utf8(content, offsets)
                except UnicodeError:
                    escaped = block.decode(errors="surrogateescape")
                    valid_prefix = re.split("[\udc80-\udcff]", escaped, maxsplit=1)[0]
                    cause = "this is not UTF-8 text. Save the file as UTF-8."
                    raise self.create_error(cause, row + valid_prefix.count("\n")) from None
                yield row, lines
                row += len(lines)

    def check_size(self) -> None:
        """Raise `FileError` if the file is too large to read into memory."""
        if self.path.stat().st_size > MAX_FILE_BYTES:
            raise self.create_error(f"the file exceeds {MAX_FILE_BYTES // 2**20} MiB. Split it.")

    def read_lines(self) -> pa.Array:
        self.check_size()
        blocks = [lines for _, lines in self.read_blocks()]
        return pa.concat_arrays([pa.array([], pa.string()), *blocks])

    def create_error(self, cause: str, row: int | None = None) -> FileError:
        return FileError(self.display_path, cause, row)

    def create_parse_error(self, expected: str, line: str, row: int) -> FileError:
        cause = f"expected {expected} but found {line.strip()[:60]!r}. Correct or delete this row."
        return self.create_error(cause, row)

    @contextmanager
    def translate_error_paths(self) -> Iterator[None]:
        """Replace `path` with `display_path` in any `FileError` raised in the block."""
        try:
            yield
        except FileError as error:
            old, new = str(self.path), str(self.display_path)
            path, cause = error.path.replace(old, new, 1), error.cause.replace(old, new)
            raise FileError(path, cause, error.row) from None


def wrap_utf8(content: bytes, offsets: ArrayLike) -> pa.Array:
    """Return a view of the strings between the `offsets` of `content`, or raise `UnicodeError`."""
    bounds = np.asarray(offsets, np.int32)
    strings = pa.StringArray.from_buffers(len(bounds) - 1, *map(pa.py_buffer, (bounds, content)))
    try:
        strings.validate(full=True)
    except pa.ArrowInvalid:
        raise UnicodeError from None
    return strings


def find_invalid_line(lines: pa.Array, is_valid: pa.Array, ignored: str = r"^\s*$") -> int | None:
    """Return the index of the first line that is not valid and does not match `ignored`."""
    indices = pc.indices_nonzero(pc.invert(is_valid))
    indices = indices.filter(pc.invert(pc.match_substring_regex(lines.take(indices), ignored)))
    return indices[0].as_py() if len(indices) else None


def strip_archive_suffixes(name: str) -> str:
    return re.sub(r"(?i)(?<=[^.])(\.(zip|tar|tgz|txz|gz|xz|bz2))+$", "", name)


def slugify(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+(?:\.\d+)*", text.lower()))


def derive_dataset_name(prefix: str, path: Path) -> str:
    """Return the slug of `path`'s name, with `prefix` prepended unless already present."""
    name = slugify(strip_archive_suffixes(Path(os.path.normpath(path.absolute())).name))
    return name if name.startswith(prefix) else slugify(f"{prefix} {name}")


def build_table(name: str, rows: Sequence[Sequence[Any]], columns: str) -> pa.Table:
    """Return the dataset table `name` from `rows`, which hold the space-separated `columns`."""
    return create_table(name, {c: [row[i] for row in rows] for i, c in enumerate(columns.split())})
