"""The exception hierarchy of colexis."""

from os import PathLike


class ColexisError(Exception):
    """The base class of expected failures. The CLI prints the message and exits with status 1."""


class InputError(ColexisError, ValueError):
    """Invalid user input. The CLI exits with status 2."""


class FileError(InputError):
    """An error in the file `path`, optionally at `row`. `cause` also states the remedy."""

    def __init__(self, path: str | PathLike[str], cause: str, row: int | None = None) -> None:
        super().__init__(path, cause, row)
        self.path = str(path)
        self.cause = cause
        self.row = row

    def __str__(self) -> str:
        location = self.path if self.row is None else f"{self.path}, row {self.row}"
        return f"{location}: {self.cause}"
