"""Open a Ladybug database, run queries and convert their results."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import ladybug

from colexis.errors import ColexisError, InputError
from colexis.store import console_guard, limits, values

GIB = 1 << 30


def open_read_only(path: Path, pool_size: int) -> ladybug.Database:
    """Open `path` for concurrent reads, with a buffer pool of `pool_size` bytes."""
    try:
        # By default, each open database reserves 8 TiB of address space.
        max_size = max(1 << 28, 2 << path.stat().st_size.bit_length())
        return ladybug.Database(
            path, read_only=True, buffer_pool_size=pool_size, max_db_size=max_size
        )
    except (RuntimeError, IndexError, FileNotFoundError) as error:
        raise create_read_error(path, error) from error


def create_read_error(path: Path, error: Exception | str) -> ColexisError:
    cause = str(error).partition("\n")[0]
    return ColexisError(
        f"The graph in {path} could not be read ({cause}). If it is corrupt or from another "
        "version of Ladybug, run `colexis rebuild`."
    )


def translate_limit_error(error: Exception, timeout: float) -> ColexisError | None:
    """Return the timeout or memory error that corresponds to `error`, if there is one."""
    if str(error).startswith("Interrupted"):
        return limits.create_timeout_error(timeout)
    if str(error).startswith(("Buffer manager exception", "std::bad_alloc")):
        return limits.create_memory_error()
    return None


def open_connection(database: ladybug.Database, timeout: float) -> ladybug.Connection:
    connection = ladybug.Connection(database)
    connection.set_query_timeout(max(1, round(timeout * 1000)))
    return connection


def execute_statement(
    connection: ladybug.Connection,
    statement: str | ladybug.PreparedStatement,
    parameters: Mapping[str, Any] | None = None,
) -> ladybug.QueryResult:
    return cast(ladybug.QueryResult, connection.execute(statement, dict(parameters or {})))


class QueryRows:
    """Runs the query `text`, and iterates over its rows as converted by `values`."""

    def __init__(
        self, connection: ladybug.Connection, text: str, parameters: Mapping[str, Any]
    ) -> None:
        self._connection = connection
        # Passed a string, the client accepts multiple statements and rewrites `to_json($x)`.
        prepared = ladybug.PreparedStatement(connection, text, dict(parameters))
        if not prepared.is_success():
            raise RuntimeError(prepared.get_error_message())
        self._result = execute_statement(connection, prepared, parameters)
        self.columns: list[str] = self._result.get_column_names()

    def __iter__(self) -> Iterator[list[Any]]:
        return map(self._convert_value, self._result)

    @cached_property
    def _node_ids(self) -> dict[str, dict[int, str]]:
        """Node IDs by label and offset. A relationship contains only its endpoints' offsets."""
        query = "MATCH (n:{}) RETURN offset(id(n)), n.id"
        return {
            label: dict(cast(Any, execute_statement(self._connection, query.format(label))))
            for label in ("Synset", "Language")
        }

    def _convert_value(self, value: Any) -> Any:
        if type(value) in values.SCALAR_TYPES:
            return value
        match value:
            case {"_NODES": nodes, "_RELS": relationships}:
                return values.build_path(*self._convert_value([nodes, relationships]))
            case {"_SRC": source, "_DST": target, "_LABEL": edge_type, "_ID": _, **properties}:
                source_ids = self._node_ids["Language" if edge_type == "HAS_WORD" else "Synset"]
                ids = source_ids[source["offset"]], self._node_ids["Synset"][target["offset"]]
                return values.build_relationship(edge_type, *ids, cast(values.Element, properties))
            case {"_LABEL": label, "_ID": _, **properties}:
                return values.build_node(label, cast(values.Element, properties))
            case dict():
                return {str(key): self._convert_value(item) for key, item in value.items()}
            case list():
                return [self._convert_value(item) for item in value]
            case Decimal():
                # Sums of integers are 128 bits wide, and arrive as decimals.
                return int(value) if value.as_tuple().exponent == 0 else float(value)
        return str(value)


@contextmanager
def run_sandboxed_query(
    path: Path, text: str, parameters: Mapping[str, Any], timeout: float
) -> Iterator[tuple[list[str], Iterable[list[Any]]]]:
    """Yield the columns and rows of `text`. Permanently stops this process opening files."""
    connection = open_connection(open_read_only(path, limits.MAX_MEMORY_BYTES * 3 // 4), timeout)
    if sys.platform != "win32":
        import resource

        # Without file descriptors, a clause that console_guard missed cannot open a file or
        # a socket. RLIMIT_CORE disables core dumps.
        resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        rows = QueryRows(connection, text, parameters)
        yield rows.columns, rows
    except (RuntimeError, IndexError, ValueError, OverflowError) as error:
        if "read-only" in str(error).partition("\n")[0]:
            console_guard.reject_query()
        raise translate_limit_error(error, timeout) or InputError(str(error)) from error
