"""Running the dashboard's server as a child process."""

import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from colexis.errors import ColexisError, InputError
from colexis.progress import log
from colexis.workspace import Workspace

_LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_SHUTDOWN_TIMEOUT_SECONDS = 10


def serve_dashboard(
    workspace: Workspace, port: int, host: str, while_starting: Callable[[], object] | None = None
) -> None:
    """Serve `workspace` until interrupted. `while_starting` runs before the address is printed."""
    workspace.get_current_generation()
    port = _reserve_port(host, port)
    # -P: a module in the user's working directory must not be imported.
    command = [
        sys.executable,
        "-P",
        "-m",
        "colexis.dashboard",
        str(workspace.path),
        host,
        str(port),
    ]
    # The server exits when its standard input closes, so even `kill -9` here leaves no orphan.
    with ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE))
        with ExitStack() as startup:
            startup.enter_context(_terminate_on_exit(server))
            if while_starting:
                while_starting()
            # From here on, Ctrl-C is the normal way to stop.
            stack.enter_context(suppress(KeyboardInterrupt))
            stack.push(startup.pop_all())
        address = _LOOPBACK_OF_WILDCARD.get(host, host)
        while server.poll() is None and not _is_listening(address, port):
            time.sleep(0.05)
        if server.poll() is None:
            url_host = f"[{address}]" if ":" in address else address
            print(f"The dashboard is at http://{url_host}:{port} (Ctrl-C stops it).", flush=True)
            if host in _LOOPBACK_OF_WILDCARD:
                log.warning("It has no login: whoever reaches this machine can add data.")
        if server.wait():
            raise ColexisError(f"The dashboard stopped with status {server.returncode}.")


def _reserve_port(host: str, port: int) -> int:
    """Return `port` once it is known to be free on `host`, or any free port for 0."""
    if not 0 <= port <= 65535:
        raise InputError(f"`port={port}` is out of range: a port is a number from 0 to 65535.")
    if not host.strip():
        raise InputError("`host=` is empty. Pass an address of this machine, such as 127.0.0.1.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as listener:
            return int(listener.getsockname()[1])
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(
            f"Port {port} of {host} cannot be used: {cause}. Choose another `port=` or `host=`."
        ) from error


def _is_listening(address: str, port: int) -> bool:
    try:
        socket.create_connection((address, port), timeout=1).close()
    except OSError:
        return False
    return True


@contextmanager
def _terminate_on_exit(server: subprocess.Popen[bytes]) -> Iterator[None]:
    """Treat SIGTERM as Ctrl-C inside the block, and stop `server` on leaving it."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    # SIGINT too: a shell starts its background jobs with that signal ignored.
    signals = (signal.SIGINT, signal.SIGTERM) if is_main_thread else ()
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in signals}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        server.terminate()
        try:
            server.wait(_SHUTDOWN_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            server.kill()
