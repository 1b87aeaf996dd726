"""What `python start.py test` runs: ruff, mypy, then pytest with any further arguments."""

import os
import subprocess
import sys


def main(pytest_arguments: list[str]) -> int:
    # Each core gets a test process, so threads inside NumPy would only fight over them.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    commands = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *pytest_arguments],
    ]
    codes = [subprocess.call([sys.executable, "-m", *words], env=environment) for words in commands]
    return int(any(codes))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
