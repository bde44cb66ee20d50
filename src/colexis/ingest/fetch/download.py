"""Download a file from its publisher or a mirror, verify it and cache it atomically."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from time import sleep
from urllib.parse import urlsplit
from urllib.request import url2pathname

import requests
from platformdirs import user_cache_dir

from colexis import progress
from colexis.errors import ColexisError, FileError
from colexis.ingest.archives import ARCHIVE_ERRORS
from colexis.ingest.fetch.checksums import copy_cldf_members, verify_checksum
from colexis.ingest.fetch.registry import RemoteFile
from colexis.workspace import replace_atomically

MAX_ATTEMPTS = 4
#: After this many consecutive files have failed, a file gets one attempt.
_MAX_RETRIED_FAILURES = 2
TIMEOUT_SECONDS = 30
# The largest file with a checksum is 64 MB; a repository's zip also contains its raw data.
MAX_DOWNLOAD_BYTES = 2 * 2**30


def fetch_files(
    remote_files: Iterable[RemoteFile], mirror: str | None = None
) -> tuple[dict[RemoteFile, Path], dict[RemoteFile, ColexisError]]:
    """Fetch all of `remote_files`. Return the cache paths, and the error of each that failed."""
    paths, errors = {}, {}
    consecutive_failures = 0
    for remote_file in remote_files:
        # Without a connection, retrying each of dozens of files would take minutes.
        max_attempts = MAX_ATTEMPTS if consecutive_failures < _MAX_RETRIED_FAILURES else 1
        try:
            paths[remote_file] = fetch_file(remote_file, mirror, max_attempts)
            consecutive_failures = 0
        except ColexisError as error:
            progress.log.warning("Could not fetch %s: %s", remote_file.name, error)
            errors[remote_file] = error
            consecutive_failures += 1
    return paths, errors


def fetch_file(
    remote_file: RemoteFile, mirror: str | None = None, max_attempts: int = MAX_ATTEMPTS
) -> Path:
    """Return the cache path of `remote_file`, fetching the file if it is missing or corrupt.

    `mirror` is a URL or a directory with the same layout as the cache.
    """
    cache_directory = os.environ.get("COLEXIS_CACHE") or user_cache_dir("colexis")
    path = Path(cache_directory).expanduser().absolute() / remote_file.path
    if path.exists() and verify_checksum(path, remote_file):
        return path
    location = _resolve_location(remote_file, mirror)
    try:
        with replace_atomically(path) as target:
            if isinstance(location, Path):
                is_valid = _copy_and_verify(remote_file, location, target)
            else:
                is_valid = _download_with_retries(remote_file, location, target, max_attempts)
            if not is_valid:
                raise ColexisError(
                    f"{location} fails its checksum and was discarded: it is not the file of "
                    f"{remote_file.repository} at {remote_file.version}. Retry, or pass `mirror=`."
                )
    except OSError as error:
        raise ColexisError(
            f"{location} could not be saved in {cache_directory} ({error.strerror}). "
            "Free disk space, or set COLEXIS_CACHE to another directory."
        ) from None
    return path


def _resolve_location(upstream: RemoteFile, mirror: str | None) -> str | Path:
    if not mirror:
        return upstream.url
    if mirror.lower().startswith(("http://", "https://")):
        return f"{mirror.rstrip('/')}/{upstream.path}"
    if mirror.lower().startswith("file:"):
        mirror = url2pathname(urlsplit(mirror).path)
    path = Path(mirror).expanduser() / upstream.path
    if not path.is_file():
        raise FileError(path, f"the mirror lacks this file. Save {upstream.url} there.")
    return path


def _copy_and_verify(upstream: RemoteFile, path: Path, target: Path) -> bool:
    """Copy `path`, or only its CLDF dataset, to `target`. Return whether the checksum matches."""
    try:
        if upstream.file:
            shutil.copyfile(path, target)
        else:
            copy_cldf_members(path, target, PurePosixPath(upstream.repository).name)
    except ARCHIVE_ERRORS:
        return False
    return verify_checksum(target, upstream)


def _download_with_retries(upstream: RemoteFile, url: str, target: Path, max_attempts: int) -> bool:
    """Download `url` to `target`. Return False if the last attempt fails its checksum."""
    # `replace_atomically` deletes the directory of `target`.
    download_path = target.with_name("download")
    for attempt in range(max_attempts):
        sleep(attempt)
        try:
            _download_file(url, download_path)
        except (requests.RequestException, ValueError) as error:
            if attempt == max_attempts - 1:
                raise ColexisError(
                    f"{url} could not be downloaded "
                    + (f"in {max_attempts} attempts " if max_attempts > 1 else "")
                    + f"({type(error).__name__}). Check the connection, or pass `mirror=`. "
                    "Completed downloads stay in the cache."
                ) from None
        else:
            if _copy_and_verify(upstream, download_path, target):
                return True
    return False


def _download_file(url: str, path: Path) -> None:
    """Stream `url` to `path`. Raise `ColexisError` for failures that a retry cannot fix."""
    with (
        progress.track_task(f"Downloading {url.rpartition('/')[2]}", 1) as advance,
        requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response,
        path.open("wb") as file,
    ):
        if 400 <= response.status_code < 500 and response.status_code not in (408, 429):
            raise ColexisError(
                f"{url} returned HTTP {response.status_code} {response.reason}. "
                "Check the URL, or pass another `mirror=`."
            )
        response.raise_for_status()
        total_bytes = int(response.headers.get("Content-Length", 0))
        for chunk in response.iter_content(2**16):
            if max(total_bytes, file.tell() + len(chunk)) > MAX_DOWNLOAD_BYTES:
                limit = f"{MAX_DOWNLOAD_BYTES / 2**30:g} GiB"
                raise ColexisError(f"{url} is larger than {limit}. Check the URL.")
            file.write(chunk)
            advance(len(chunk) / total_bytes if total_bytes else 0)
