"""Query limits, and the errors raised when a query exceeds them."""

from colexis.errors import ColexisError, InputError

#: Timeouts in seconds: the defaults for console queries and named queries, and the maximum.
CONSOLE_TIMEOUT = 30.0
NAMED_QUERY_TIMEOUT = 600.0
MAX_TIMEOUT = 86_400.0
#: Large enough to return all edges of all open sources.
MAX_ROWS = 5_000_000
#: The maximum resident memory of a console worker process.
MAX_MEMORY_BYTES = 2 << 30

_REMEDY = "Narrow the pattern, or add a LIMIT."


def validate_timeout(timeout: float) -> None:
    if not 0 < timeout <= MAX_TIMEOUT:
        raise InputError(f"`timeout={timeout}` must be over 0 and at most {MAX_TIMEOUT:,.0f} s.")


def compute_max_result_bytes(max_rows: int) -> int:
    """Return the size limit of a result as JSON. One row can contain the whole graph."""
    return min(max(256 * max_rows, 32 << 20), 512 << 20)


def create_timeout_error(timeout: float) -> ColexisError:
    return ColexisError(f"The query was stopped at the time limit of {timeout:g} s. {_REMEDY}")


def create_memory_error() -> ColexisError:
    return ColexisError(f"The query was stopped at the memory limit. {_REMEDY}")


def create_result_size_error(max_rows: int) -> ColexisError:
    limit = f"{max_rows:,} rows or {compute_max_result_bytes(max_rows) >> 20} MiB"
    return ColexisError(f"The result exceeds the limit of {limit}. {_REMEDY}")
