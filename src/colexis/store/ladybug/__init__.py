"""The embedded graph store. Importing this package loads Ladybug's native library, if possible."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

_INSTALL_COMMANDS = {
    "win32": "winget install ShiningLight.OpenSSL.Light",
    "darwin": "brew install openssl@3",
}


def copy_python_openssl(source_directory: Path, target_directory: Path) -> bool:
    """Copy Windows Python's OpenSSL DLLs under the names that Ladybug imports.

    Return whether `source_directory` has them.
    """
    sources = [source_directory / f"{name}-3.dll" for name in ("libcrypto", "libssl")]
    if not all(map(Path.exists, sources)):
        return False
    target_directory.mkdir(parents=True, exist_ok=True)
    for source in sources:
        if not (target := target_directory / f"{source.stem}-x64.dll").exists():
            Path(shutil.copyfile(source, f"{target}.{os.getpid()}")).replace(target)
    return True


@contextmanager
def _defer_interrupt() -> Iterator[None]:
    """Deliver Ctrl-C after the block. Inside pybind11's initialization it aborts the process."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            signal.raise_signal(signal.SIGINT)


def _load_library() -> str | None:
    """Import Ladybug, and return None, or else a message with the remedy."""
    if sys.platform == "win32":
        # Ladybug's wheel omits OpenSSL. Importing ssl loads Python's copy, which is enough where
        # that has the expected file names, as it does with uv and conda.
        import ssl

        from platformdirs import user_cache_path

        directory = user_cache_path("colexis") / f"openssl-{ssl.OPENSSL_VERSION_NUMBER:x}"
        with suppress(OSError):
            if copy_python_openssl(Path(sys.base_prefix, "DLLs"), directory):
                os.add_dll_directory(str(directory))
    with _defer_interrupt(), suppress(ImportError):
        if import_module("ladybug").get_pybind_module():
            return None
    command = _INSTALL_COMMANDS.get(sys.platform, "apt install libssl3")
    return (
        "Cypher is not available, because Ladybug, the embedded database, could not be loaded. "
        f"It needs OpenSSL 3: run `{command}` and then `colexis rebuild`, or use Neo4j with "
        "`colexis store neo4j`. Everything else works without it."
    )


#: Why Ladybug cannot be used, or None if it can.
LOAD_ERROR = _load_library()
