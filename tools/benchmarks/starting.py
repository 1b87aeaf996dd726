"""From a fresh clone to a JupyterLab that answers, with empty download caches."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mt_classroom.launch.lab import lab_arguments
from tools.benchmarks.timing import duration, header, row
from tools.notebooks import ROOT


def until_it_answers(folder: Path, *commands: list[str]) -> float:
    """Run the commands in turn. The last one starts JupyterLab."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    caches = {"PIP_NO_CACHE_DIR": "1", "UV_CACHE_DIR": str(folder / ".uv_cache")}
    start = time.perf_counter()
    with (folder / "log.txt").open("wb") as log:
        for command in commands[:-1]:
            subprocess.run(command, cwd=folder, env=os.environ | caches, stdout=log, stderr=log)
        options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}"]
        server = subprocess.Popen(
            commands[-1] + options, cwd=folder, env=os.environ | caches, stdout=log, stderr=log
        )
    try:
        while server.poll() is None and time.perf_counter() < start + 600:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return time.perf_counter() - start
            time.sleep(0.05)
        raise RuntimeError((folder / "log.txt").read_text(encoding="utf-8"))
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        ours, usual = Path(temporary, "ours"), Path(temporary, "usual")
        for folder in (ours, usual):
            subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
        first, second = (until_it_answers(ours, [sys.executable, "start.py"]) for _ in range(2))
        python = str(usual / ".venv/bin/python")
        with_pip = until_it_answers(
            usual,
            [sys.executable, "-m", "venv", ".venv"],
            [python, "-m", "pip", "install", "-r", "requirements.txt"],
            [python, "-m", "jupyterlab", *lab_arguments(usual, [])],
        )
    header("To JupyterLab", "`python start.py`", "venv + pip", "Speed-up")
    row("fresh clone", duration(first), duration(with_pip), f"{with_pip / first:.1f}×")
    row("second start", duration(second), "", "")
