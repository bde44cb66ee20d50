"""Logging and progress reporting. The caller chooses the display."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

type Advance = Callable[[float], None]
type Display = Callable[[str, float | None], AbstractContextManager[Advance]]

log = logging.getLogger("colexis")


@contextmanager
def _discard_progress(description: str, total: float | None) -> Iterator[Advance]:
    yield lambda amount: None


_display: ContextVar[Display] = ContextVar("display", default=_discard_progress)


@contextmanager
def use_display(display: Display) -> Iterator[None]:
    """Report the tasks started inside the block, in the current context, to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def track_task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Report a task, yielding a callback that advances its progress towards `total`."""
    return _display.get()(description, total)
