"""Extract zip, tar, gzip, bzip2 and xz files into a scratch directory, within size limits."""

import bz2
import errno
import gzip
import lzma
import re
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from colexis.errors import FileError
from colexis.ingest.source import Source, strip_archive_suffixes

# All of the open data unpacks to 0.4 GiB in 4,500 files.
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_MEMBERS = 100_000
#: A .tar.xz counts as two.
MAX_NESTING = 6
MAX_DIRECTORY_DEPTH = 32
# Lexical data compresses 4 to 30 times. A far higher ratio indicates a decompression bomb.
MAX_RATIO = 200
RATIO_EXEMPT_BYTES = 2**26

_RATIO_EXCEEDED = f"it unpacks to more than {MAX_RATIO} times its size"
_ZIP_MAGIC = b"PK\x03\x04"
_OPENERS_BY_MAGIC: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ": lzma.open,
    rb"BZh[1-9]1AY": bz2.open,
}
#: The standard library's exceptions for a corrupt, encrypted or unsupported archive.
ARCHIVE_ERRORS = (
    EOFError,
    RuntimeError,
    OverflowError,
    ValueError,
    lzma.LZMAError,
    struct.error,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
# The first member of a spreadsheet or a text document, which are zips too.
_OFFICE_MEMBER = re.compile(rb"\[Content_Types\]\.xml|_rels/|docProps/|xl/|mimetype")


def is_archive(path: Path) -> bool:
    header = _read_header(path)
    if header.startswith(_ZIP_MAGIC):
        return not _OFFICE_MEMBER.match(header, 30)
    return header[257:262] == b"ustar" or _find_opener(header) is not None


def _read_header(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(tarfile.BLOCKSIZE)


def _find_opener(header: bytes) -> Callable[[IO[bytes]], Any] | None:
    return next((o for magic, o in _OPENERS_BY_MAGIC.items() if re.match(magic, header)), None)


class ArchiveExtractor:
    """Extracts archives into `scratch_directory`. The limits apply to their total."""

    def __init__(self, scratch_directory: Path) -> None:
        self._scratch_directory = scratch_directory
        self._byte_count = 0
        self._member_count = 0
        # The maximum `_byte_count` that `MAX_RATIO` allows for the current top-level archive.
        self._byte_limit = 0

    def extract_archive(self, archive: Source, depth: int) -> Source:
        """Return the extracted directory, or the file if `archive` contains only one."""
        if depth >= MAX_NESTING:
            raise _create_limit_error(archive, f"archives are nested more than {MAX_NESTING} deep")
        if not depth:
            archive_size = archive.path.stat().st_size
            self._byte_limit = self._byte_count + max(MAX_RATIO * archive_size, RATIO_EXEMPT_BYTES)
        name = strip_archive_suffixes(archive.path.name)
        target = Path(tempfile.mkdtemp(dir=self._scratch_directory)) / name
        try:
            for member, blocks in self._read_members(archive):
                path = target.joinpath(*_split_member_path(archive, member))
                self._write_member(archive, blocks, path)
        except FileError:
            raise
        except (*ARCHIVE_ERRORS, OSError) as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            cause = f"this archive cannot be unpacked ({error}). Download or pack it again."
            raise archive.create_error(cause) from None
        if target.is_file():
            return Source(target, archive.display_path, archive.is_explicit)
        target.mkdir(exist_ok=True)
        directory = Source(target, archive.display_path)
        match directory.list_entries():
            case [entry] if entry.path.is_file():
                return Source(entry.path, entry.display_path, archive.is_explicit)
            case [entry] if entry.path.name == name:
                return Source(entry.path, archive.display_path)
        return directory

    def _read_members(self, archive: Source) -> Iterator[tuple[str, Iterator[bytes]]]:
        """Yield each regular file's name and bytes. A compressed file's one member has no name."""
        header = _read_header(archive.path)
        if header.startswith(_ZIP_MAGIC):
            with zipfile.ZipFile(archive.path) as zip_file:
                files = [m for m in zip_file.infolist() if not m.filename.endswith(("/", "\\"))]
                self._check_limits(archive, sum(member.file_size for member in files), len(files))
                for member in files:
                    with zip_file.open(member) as stream:
                        yield member.filename, _read_blocks(stream)
        elif opener := _find_opener(header):
            # A tar inside is unpacked in turn, so that its headers too are within the limits.
            yield "", _decompress_blocks(archive, opener)
        else:
            with tarfile.open(archive.path, mode="r:") as tar:
                for count, entry in enumerate(tar):
                    self._check_limits(archive, entry.size, 0 if count < MAX_MEMBERS else count + 1)
                    # Links and devices are skipped: they could point outside the target.
                    if entry.isfile() and (content := tar.extractfile(entry)):
                        yield entry.name, _read_blocks(content)
                # tarfile treats a truncated or corrupt header as the end of the archive.
                with archive.path.open("rb") as stream:
                    stream.seek(tar.offset)
                    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                        raise tarfile.ReadError("truncated archive")

    def _write_member(self, archive: Source, blocks: Iterator[bytes], path: Path) -> None:
        self._check_limits(archive, 0, 1)
        self._member_count += 1
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            for block in blocks:
                self._check_limits(archive, len(block), 0)
                self._byte_count += file.write(block)

    def _check_limits(self, archive: Source, size: int, member_count: int) -> None:
        if self._byte_count + size > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES / 2**30:g} GiB"
            raise _create_limit_error(archive, f"it unpacks to more than {limit}")
        if self._byte_count + size > self._byte_limit:
            raise _create_limit_error(archive, _RATIO_EXCEEDED)
        if self._member_count + member_count > MAX_MEMBERS:
            raise _create_limit_error(archive, f"it unpacks to more than {MAX_MEMBERS:,} files")


def _read_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(2**20), b"")


def _decompress_blocks(archive: Source, opener: Callable[[IO[bytes]], Any]) -> Iterator[bytes]:
    """Yield decompressed blocks. The format stores no size, so the ratio is checked per block."""
    with archive.path.open("rb") as file, opener(file) as stream:
        for block in _read_blocks(stream):
            if stream.tell() > max(MAX_RATIO * file.tell(), RATIO_EXEMPT_BYTES):
                raise _create_limit_error(archive, _RATIO_EXCEEDED)
            yield block


def _split_member_path(archive: Source, member: str) -> list[str]:
    """Split `member` into portable path components, rejecting path traversal."""
    parts = re.split(r"[/\\]", member)
    if ".." in parts or member.startswith(("/", "\\")):
        raise archive.create_error(f"its member {member!r} lies outside the archive. Repack it.")
    if len(parts) > MAX_DIRECTORY_DEPTH:
        cause = f"its directories are nested more than {MAX_DIRECTORY_DEPTH} deep"
        raise _create_limit_error(archive, cause)
    return [re.sub(r'[:*?"<>|\x00]', "_", part) for part in parts]


def _create_limit_error(archive: Source, cause: str) -> Exception:
    return archive.create_error(f"{cause}. If you trust it, extract it and ingest the directory.")
