import json
import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def run_oracle():
    """Return a function that runs a script in the oracle environment and parses its JSON output."""
    interpreter = os.environ.get("COLEXIS_ORACLE_PYTHON")
    if not interpreter:
        pytest.fail(
            "COLEXIS_ORACLE_PYTHON is not set. Set it to the interpreter of an environment "
            "with tests/oracles/requirements.txt installed."
        )

    def run_script(script, *arguments):
        command = [interpreter, "-I", "-c", script, *map(str, arguments)]
        return json.loads(subprocess.check_output(command))

    return run_script
