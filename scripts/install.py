"""Install colexis into .venv, on the Python that .python-version names.

    python3 scripts/install.py [EXTRA ...]

Any Python 3 can run this. It uses uv, which finds the required Python or downloads it.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run_command(*arguments):
    if status := subprocess.call([str(argument) for argument in arguments], cwd=ROOT):
        sys.exit(status)


with tempfile.TemporaryDirectory() as directory:
    venv.create(directory, with_pip=True, symlinks=os.name != "nt")
    bin_directory = Path(directory, "Scripts" if os.name == "nt" else "bin")
    run_command(bin_directory / "python", "-m", "pip", "install", "-q", "uv")
    uv = [bin_directory / "uv", "--quiet"]
    run_command(*uv, "venv", "--seed", "--allow-existing", ".venv")
    target = f".[{','.join(sys.argv[1:])}]" if sys.argv[1:] else "."
    run_command(*uv, "pip", "install", "--compile-bytecode", "--python", ".venv", "-e", target)
