import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import matplotlib.font_manager  # noqa: F401  (builds the font cache before a notebook can report it)
import numpy as np
import pytest

from helpers import text
from tools import notebooks


@pytest.fixture(autouse=True)
def english(monkeypatch):
    """Whatever the system's language is, and whichever the test before has chosen."""
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(text, "language", "en")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A copy of the project to start from. Its notebooks are stamped, even in mid-edit."""
    root = tmp_path_factory.mktemp("project")
    for name in ("start.py", "pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(notebooks.ROOT / name, root)
    for name in (
        "helpers",
        "mt_toolkit",
        "mt_classroom",
        "docs",
        "ja",
        "tools",
        "solutions/checks",
    ):
        shutil.copytree(notebooks.ROOT / name, root / name)
    for part in ("notebooks", "exercises", "solutions"):
        (root / part).mkdir(exist_ok=True)
        for path in (notebooks.ROOT / part).glob("[0-9][0-9]_*.ipynb"):
            notebooks.write(notebooks.stamp(notebooks.read(path)), root / part / path.name)
    return root


@pytest.fixture
def language():
    return "en"


@pytest.fixture
def mt_workbook(project, tmp_path, language):
    """Runs `mt-workbook` on one folder, with settings of its own, until it serves or ends."""
    settings = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    command = [sys.executable, "-c", "from mt_classroom.launch.command import main; main()"]
    command += [tmp_path / "my course", "--no-browser", "--ip=127.0.0.1", f"--language={language}"]
    started = []

    def start(**options):
        token = secrets.token_hex()
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        variables = os.environ | settings | {"JUPYTER_TOKEN": token}
        server = subprocess.Popen(
            [*command, f"--port={port}"], cwd=project, env=variables, **options
        )
        started.append(server)
        for _ in range(600):
            with socket.socket() as probe:
                if server.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        server.address = f"http://127.0.0.1:{port}/?token={token}"
        return server

    yield start
    for server in started:
        server.terminate()
        server.wait(30)


@pytest.fixture
def address(mt_workbook):
    return mt_workbook().address
