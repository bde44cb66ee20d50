"""The library's log records and error messages, collected per thread and reworded for a page."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from colexis.progress import log

#: Prefixes of the records that only make sense in a terminal, or while a job runs.
_HIDDEN_PREFIXES = (
    *("The reports are in", "Human scores are not ingested", "Running the experiment"),
    *("Waiting for another process", "Training the", "Replaced the dataset"),
)
_PAGES_BY_COMMAND = {
    "`colexis review`": "the review on the Data page",
    "`colexis areas`": "the Area menu",
    "`colexis domains`": "the Domains page",
    "`colexis score` and `colexis evaluate`": "the Evaluation page",
}
_PARAMETER = re.compile(r"`([a-z_0-9]+)=([^`]*)`")
#: A parameter, a flag or a command. `rebuild` and `store` are repairs that no page replaces.
_OPTION = re.compile(rf"{_PARAMETER.pattern}|(?<![\w-])--[a-z]{{3}}|`colexis (?!rebuild|store)")
_SENTENCE_BOUNDARY = re.compile(r"(?<=[.?])\s+(?=[A-Z`])")
_ADVICE_BOUNDARY = re.compile(r"(?=[:;,] (?:see|or|which|as in|as with)\b|; `)")


class Note(NamedTuple):
    """The message of one log record."""

    message: str
    is_warning: bool = False


_notes: ContextVar[list[Note] | None] = ContextVar("notes", default=None)
_hidden_directories: list[Path] = []


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note = Note(record.getMessage(), record.levelno >= logging.WARNING)
        if not note.message.startswith(_HIDDEN_PREFIXES):
            add_notes([note])
        if note.is_warning and _notes.get() is None and logging.lastResort:
            logging.lastResort.handle(record)


def install_handler(hidden_directories: Iterable[Path]) -> None:
    """Send log records to `collect_notes`, and keep `hidden_directories` out of messages."""
    _hidden_directories[:] = hidden_directories
    log.addHandler(_NoteHandler())
    log.setLevel(logging.INFO)


@contextmanager
def collect_notes() -> Iterator[list[Note]]:
    """Yield the list of the notes logged in the block. An outer block does not receive them."""
    notes: list[Note] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def add_notes(notes: Iterable[Note]) -> None:
    """Add `notes` to the innermost `collect_notes` block, without duplicates."""
    if (collected := _notes.get()) is not None:
        collected[:] = dict.fromkeys([*collected, *notes])


def reword_message(message: str, control_labels: Mapping[str, str]) -> str:
    """Return `message` without server paths, and without advice that the page cannot follow.

    `control_labels` maps a Python parameter to the label of the page's control for it.
    """
    message = re.sub(r"(?<= )review\.csv", _PAGES_BY_COMMAND["`colexis review`"], message)
    for directory in _hidden_directories:
        prefix = re.escape(str(directory))
        message = re.sub(rf"{prefix}(?:[/\\][^\s/\\]+)*[/\\]", "", message)
        message = message.replace(str(directory), directory.name)
    for command, page in _PAGES_BY_COMMAND.items():
        message = message.replace(f". {command}", f". T{page[1:]}").replace(command, page)
    for name, label in control_labels.items():
        message = re.sub(rf"\b([Pp])ass (?:a different |another )?(?=`{name}=)", _get_verb, message)
        message = f"“{label}”".join(re.split(rf"`{name}=[^`]*`", message))
    first, *others = map(_remove_advice, _SENTENCE_BOUNDARY.split(message))
    first = _PARAMETER.sub(lambda match: f"{match[1].replace('_', ' ')} {match[2]}".strip(), first)
    return " ".join([first, *(sentence for sentence in others if not _OPTION.search(sentence))])


def names_option(message: str) -> bool:
    """Return whether `message` names a parameter, a flag or a command."""
    return bool(_OPTION.search(message))


def _get_verb(match: re.Match[str]) -> str:
    return "Use " if match[1] == "P" else "use "


def _remove_advice(sentence: str) -> str:
    """Remove the clauses after the first that name a parameter, a flag or a command."""
    first, *clauses = _ADVICE_BOUNDARY.split(sentence)
    remaining = [clause for clause in clauses if not _OPTION.search(clause)]
    return sentence if remaining == clauses else "".join([first, *remaining]).rstrip(".") + "."
