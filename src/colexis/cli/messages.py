"""The library's messages as the command line prints them, with flags in place of parameters."""

import ast
import logging
import re
import shlex
import sys

#: A list parameter has a plural name, and its repeatable flag a singular one.
_PLURAL_NAMES = {"areas", "columns", "datasets", "exclude_datasets", "groups", "pairs", "sheets"}


class LogHandler(logging.Handler):
    """Prints log records on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        # sys.stderr is looked up each time, since Rich replaces it while a bar is drawn.
        print(prefix + rewrite_parameters(record.getMessage()), file=sys.stderr)


def get_flag(parameter_name: str) -> str:
    """Return the command-line flag of the Python parameter `parameter_name`."""
    is_plural = parameter_name in _PLURAL_NAMES
    return "--" + (parameter_name[:-1] if is_plural else parameter_name).replace("_", "-")


def rewrite_parameters(message: str) -> str:
    """Replace each backticked `name=` or `name=value` in `message` with its flag and value."""
    return re.sub(r"`([a-z_0-9]+)=([^`]*)`", lambda match: _format_option(*match.groups()), message)


def _format_option(name: str, value_text: str) -> str:
    flag = get_flag(name)
    try:
        value = ast.literal_eval(value_text)
    except SyntaxError, ValueError:
        return f"{flag} {value_text}".rstrip()
    match value:
        case bool():
            return flag if value else f"--no-{flag[2:]}"
        case dict():
            values = [f"{key}={item}" for key, item in value.items()]
        case list() | tuple():
            values = list(value)
        case _:
            values = [value]
    return " ".join(f"{flag} {shlex.quote(str(item))}" for item in values)
