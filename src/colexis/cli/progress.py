"""Progress on standard error: bars at a terminal, plain lines in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from colexis.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress


@cache
def _get_progress_bars() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def show_progress(description: str, total: float | None) -> Iterator[Advance]:
    """Show the task `description` while the block runs, advancing towards `total`."""
    if not sys.stderr.isatty():
        print(f"{description}…", file=sys.stderr)
        yield lambda amount: None
        return
    bars = _get_progress_bars()
    bars.start()
    task_id = bars.add_task(description, total=total)
    try:
        yield lambda amount: bars.advance(task_id, amount)
    finally:
        bars.remove_task(task_id)
        if not bars.tasks:
            bars.stop()
