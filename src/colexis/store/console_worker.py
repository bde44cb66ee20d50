"""The subprocess that runs one console query.

It reads a JSON request from stdin and writes JSON lines to stdout: chunks of rows, then a status
object with the columns or an error. It starts once per query, so it imports only one engine.
"""

import faulthandler
import json
import sys
from collections.abc import Iterable
from itertools import batched
from pathlib import Path
from typing import Any

from colexis.errors import ColexisError, InputError
from colexis.store import limits

_CHUNK_ROWS = 1000


def _handle_request(
    path: str | None, text: str, parameters: dict[str, Any], timeout: float, max_rows: int
) -> list[str]:
    """Print the rows of the query `text`, and return its column names."""
    # Exits even if the parent process was killed and the engine ignores `timeout`.
    faulthandler.dump_traceback_later(timeout + 10, exit=True)
    if path:
        from colexis.store.ladybug import connection as ladybug_connection

        result = ladybug_connection.run_sandboxed_query(Path(path), text, parameters, timeout)
    else:
        from colexis.store.neo4j import connection as neo4j_connection

        result = neo4j_connection.run_read_only_query(text, parameters, timeout)
    with result as (columns, rows):
        _print_rows(rows, max_rows)
    return columns


def _print_rows(rows: Iterable[list[Any]], max_rows: int) -> None:
    row_count = byte_count = 0
    for chunk in batched(rows, _CHUNK_ROWS, strict=False):
        line = json.dumps(chunk)
        row_count, byte_count = row_count + len(chunk), byte_count + len(line)
        if row_count > max_rows or byte_count > limits.compute_max_result_bytes(max_rows):
            raise limits.create_result_size_error(max_rows)
        print(line)


if __name__ == "__main__":
    try:
        status: dict[str, Any] = {"columns": _handle_request(**json.load(sys.stdin))}
    except ColexisError as error:
        status = {"error": str(error), "is_input_error": isinstance(error, InputError)}
    except MemoryError:
        status = {"error": str(limits.create_memory_error()), "is_input_error": False}
    print(json.dumps(status))
