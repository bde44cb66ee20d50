"""The command line: each command calls the `Project` method of its name and prints the rows."""

import atexit
import gc
import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from colexis.cli import commands  # noqa: F401 (importing it registers the commands)
from colexis.cli.messages import LogHandler, rewrite_parameters
from colexis.cli.progress import show_progress
from colexis.cli.registration import app
from colexis.errors import ColexisError, InputError
from colexis.progress import log, use_display


def main() -> None:
    """Run the command line, turning expected failures into a message and an exit status."""
    # Importing pandas and the rest makes many objects and no garbage, so skip collecting them.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    log.addHandler(LogHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    for argument in sys.argv[1:]:
        if (printable := argument.encode(errors="replace").decode()) != argument:
            _exit(f"{printable!r} is not UTF-8. Set the terminal to UTF-8, or rename the file.", 2)
    try:
        with use_display(show_progress), _exit_quietly_on_interrupt():
            app(prog_name="colexis")
    except InputError as error:
        _exit(error, 2)
    except (ColexisError, OSError) as error:
        _exit(error, 1)
    except MemoryError:
        _exit("There is not enough memory for this work.", 1)


@contextmanager
def _exit_quietly_on_interrupt() -> Iterator[None]:
    """Exit with status 130 after Ctrl-C, whichever exception DuckDB has turned it into."""
    is_interrupted = False

    def handle_interrupt(*_: object) -> None:
        nonlocal is_interrupted
        is_interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, handle_interrupt)
    try:
        yield
    except Exception:
        if is_interrupted:
            sys.exit(130)
        raise


def _exit(cause: object, status: int) -> NoReturn:
    print(f"Error: {rewrite_parameters(str(cause))}", file=sys.stderr)
    sys.exit(status)
