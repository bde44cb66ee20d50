"""Run a command, and write its wall time, CPU time and peak memory to a JSON file.

Linux counts a parent's memory towards its child's peak, so a command is started from this process,
which has minimal imports, rather than from the job.
"""

import json
import os
import resource
import sys
import time


def get_peak_mib(usage: resource.struct_rusage) -> float:
    """Return the largest resident memory of a process, or of any child that it waited for."""
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    output_path, *command = sys.argv[1:]
    start_time = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - start_time
    with open(output_path, "w", encoding="utf-8") as file:  # noqa: PTH123
        json.dump([seconds, usage.ru_utime + usage.ru_stime, get_peak_mib(usage)], file)
    sys.exit(os.waitstatus_to_exitcode(status))
