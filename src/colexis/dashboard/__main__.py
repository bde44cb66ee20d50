"""The server that `Project.dashboard` starts: `python -m colexis.dashboard PROJECT HOST PORT`."""

import os
import signal
import sys
import threading
import tomllib
from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit import net_util

from colexis import preview
from colexis.dashboard import messages, shell
from colexis.dashboard.components.bridge import create_asset_routes
from colexis.errors import ColexisError
from colexis.project import Project
from colexis.workspace import get_cache_directory

_LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "::1"]


def main(project_path: str, host: str, port: str) -> None:
    """Serve the project at `project_path` until SIGINT, SIGTERM or the end of standard input."""
    project = Project(project_path)
    messages.install_handler([project.path, get_cache_directory()])
    settings = tomllib.loads(Path(__file__).with_name("settings.toml").read_text(encoding="utf-8"))
    settings |= {"server.address": host, "server.port": int(port)}
    if host in _LOOPBACK_HOSTS:
        # Prevents DNS rebinding: another site could resolve its host name to 127.0.0.1.
        settings["server.allowedHosts"] = _LOOPBACK_HOSTS
    # On a cross-origin connection, Streamlit would request this machine's IP from a third party.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    # A normal exit deletes the sessions' upload previews.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    warmup_thread = threading.Thread(target=_warm_caches, args=[project], daemon=True)
    warmup_thread.start()
    with suppress(KeyboardInterrupt):
        st.App(partial(shell.run_app, project), routes=create_asset_routes()).run(config=settings)
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.SIG_IGN)
    # A thread that is inside DuckDB when Python exits aborts the process.
    warmup_thread.join()


def _warm_caches(project: Project) -> None:
    """Load the edges and the compiled kernels while the browser starts."""
    preview.delete_stale_previews(project)
    with suppress(ColexisError):
        project.surroundings(project.colexified_with("TREE")[:2])
        project.areal("FIRE", "TREE")


def _exit_with_parent() -> None:
    # Unbuffered: a thread that waits on `sys.stdin` holds a lock that the exit needs.
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main(*sys.argv[1:])
