"""The project directory: its format version, generations and locks."""

from colexis.workspace.directory import FORMAT_VERSION, Workspace
from colexis.workspace.files import (
    get_cache_directory,
    link_tree,
    read_json,
    replace_atomically,
    write_json,
)
from colexis.workspace.generation import Generation

__all__ = [
    "FORMAT_VERSION",
    "Generation",
    "Workspace",
    "get_cache_directory",
    "link_tree",
    "read_json",
    "replace_atomically",
    "write_json",
]
