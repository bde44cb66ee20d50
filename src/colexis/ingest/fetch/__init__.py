"""Download version-pinned open sources into a cache."""

from colexis.ingest.fetch.download import fetch_file, fetch_files
from colexis.ingest.fetch.registry import RemoteFile, load_registry, select_remote_files

__all__ = ["RemoteFile", "fetch_file", "fetch_files", "load_registry", "select_remote_files"]
