"""Run user-supplied Cypher in a subprocess, which can be killed even if the engine hangs."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import psutil

from colexis.errors import ColexisError, InputError
from colexis.store import console_guard, limits, values

#: Caps concurrent workers, and so the total memory that dashboard users can allocate.
_WORKER_SEMAPHORE = threading.BoundedSemaphore(4)
#: Added to the timeout, for the worker to start and for the engine to cancel the query itself.
_GRACE_SECONDS = 2.0
_POLL_INTERVAL_SECONDS = 0.02


def run_query(
    path: Path | None, text: str, parameters: Mapping[str, Any], timeout: float, max_rows: int
) -> pd.DataFrame:
    """Run the Cypher `text` on the Ladybug database at `path`, or on Neo4j if `path` is None."""
    limits.validate_timeout(timeout)
    statement = console_guard.validate_query(text)
    if missing := sorted(statement.parameters - parameters.keys()):
        raise InputError(f"The query needs a value for the parameter ${', $'.join(missing)}.")
    request = {
        "path": path and str(path),
        "text": statement.text,
        "parameters": {name: parameters[name] for name in statement.parameters},
        "timeout": timeout,
        "max_rows": max_rows,
    }
    try:
        payload = json.dumps(request).encode()
    except TypeError as error:
        raise InputError(f"A parameter must be a string, number, list or dict: {error}.") from error
    with _WORKER_SEMAPHORE:
        *chunks, status = map(json.loads, _run_worker(payload, timeout).splitlines())
    if "error" in status:
        raise (InputError if status["is_input_error"] else ColexisError)(status["error"])
    if len(set(status["columns"])) < len(status["columns"]):
        raise InputError("Two columns have the same name. Rename one with AS.")
    return values.build_dataframe(status["columns"], [row for chunk in chunks for row in chunk])


def _run_worker(payload: bytes, timeout: float) -> bytes:
    """Return the worker's stdout for `payload`. Kill it at `timeout` or at the memory limit."""
    deadline = time.monotonic() + timeout + _GRACE_SECONDS
    limit_errors: list[ColexisError] = []
    # -P keeps the working directory out of sys.path.
    command = [sys.executable, "-P", "-m", "colexis.store.console_worker"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as worker:

        def enforce_limits() -> None:
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(worker.pid)
                while worker.returncode is None and not limit_errors:
                    if process.memory_info().rss > limits.MAX_MEMORY_BYTES:
                        limit_errors.append(limits.create_memory_error())
                    elif time.monotonic() > deadline:
                        limit_errors.append(limits.create_timeout_error(timeout))
                    time.sleep(_POLL_INTERVAL_SECONDS)
                worker.kill()

        threading.Thread(target=enforce_limits, daemon=True).start()
        try:
            output, _ = worker.communicate(payload)
        finally:
            worker.kill()
    if worker.returncode == 0:
        return output
    if limit_errors:
        raise limit_errors[0]
    raise ColexisError("The database engine crashed on this query. The graph is unchanged.")
