"""Checksums that are stable under repacking, and extraction of a repository's CLDF dataset."""

import hashlib
import io
import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from colexis.ingest.archives import ARCHIVE_ERRORS, MAX_UNPACKED_BYTES
from colexis.ingest.fetch.registry import RemoteFile

_CLDF_TABLES = r"cldf/(forms|languages|parameters|concepts|entries|senses)\.csv(\.zip)?"
_CLDF_FILES = r"cldf/[^/]+|LICENSE"


def compute_checksum(path: Path, is_cldf: bool) -> str:
    """Return the SHA-256 of a file, or of the names and contents of a zip's members.

    GitHub's zips of one commit differ from day to day, and Git may rewrite line ends in them.
    So a zip is hashed by its members without carriage returns, and a CLDF dataset by its tables.
    """
    if path.suffix != ".zip":
        return _hash_file(path, "sha256")
    digest = hashlib.sha256()
    with zipfile.ZipFile(path) as archive:
        for name, member in _select_members(archive, _CLDF_TABLES if is_cldf else r".+").items():
            digest.update(f"\0{name}\0".encode())
            for block in _read_blocks(archive, member, unpack=is_cldf):
                digest.update(block.replace(b"\r", b""))
    return digest.hexdigest()


def _read_blocks(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, unpack: bool
) -> Iterator[bytes]:
    """Yield the content of `member`. `unpack` yields that of a zipped table in place of its zip."""
    if unpack and member.filename.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(archive.read(member))) as inner:
            for table in _select_members(inner, r".+").values():
                yield from _read_blocks(inner, table, unpack=False)
        return
    with archive.open(member) as stream:
        while block := stream.read(2**20):
            yield block


def verify_checksum(path: Path, remote_file: RemoteFile) -> bool:
    try:
        if remote_file.md5 and _hash_file(path, "md5") == remote_file.md5:
            return True
        return remote_file.sha256 in (compute_checksum(path, is_cldf=not remote_file.file), "")
    except (*ARCHIVE_ERRORS, OSError):
        return False


def copy_cldf_members(repository_zip: Path, target: Path, name: str) -> None:
    """Copy cldf/ and LICENSE from `repository_zip` to the directory `name` in the zip `target`."""
    with (
        zipfile.ZipFile(repository_zip) as archive,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as output,
    ):
        members = _select_members(archive, _CLDF_FILES)
        if not members.keys() - {"LICENSE"}:
            raise zipfile.BadZipFile("no cldf directory")
        for path, member in members.items():
            with archive.open(member) as stream, output.open(f"{name}/{path}", "w") as copy:
                shutil.copyfileobj(stream, copy)


def _hash_file(path: Path, algorithm: str) -> str:
    with path.open("rb") as stream:
        digest = hashlib.file_digest(stream, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return digest.hexdigest()


def _select_members(archive: zipfile.ZipFile, pattern: str) -> dict[str, zipfile.ZipInfo]:
    """Return the sorted members whose path below the top-level directory matches `pattern`."""
    files = [member for member in archive.infolist() if not member.is_dir()]
    named_members = [(member.filename.split("/", 1)[-1], member) for member in files]
    selected = [(name, member) for name, member in named_members if re.fullmatch(pattern, name)]
    members = dict(sorted(selected, key=lambda pair: pair[0]))
    # A duplicate member name would bypass the checksum.
    if len(members) < len(selected) or sum(m.file_size for _, m in selected) > MAX_UNPACKED_BYTES:
        raise zipfile.BadZipFile("duplicate or oversized members")
    return members
