"""start.bat on Windows, and start.command elsewhere."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tools.notebooks import ROOT

SCRIPT = "start.bat" if os.name == "nt" else "start.command"


@pytest.fixture
def script(tmp_path):
    (tmp_path / "R&D (copy) 1").mkdir()
    return Path(shutil.copy(ROOT / SCRIPT, tmp_path / "R&D (copy) 1"))


def run(script, path):
    """From another folder, with this PATH, and Enter pressed at any question."""
    command = f'"{os.environ["COMSPEC"]}" /c ""{script}" "a b""' if os.name == "nt" else None
    return subprocess.run(
        command or [script, "a b"],
        env=os.environ | {"PATH": path},
        input=b"\n",
        capture_output=True,
    )


@pytest.mark.parametrize("fails", [False, True])
def test_it_runs_start_py_and_waits_only_after_an_error(script, fails):
    code = f"import sys; print(sys.argv[1:]); sys.exit({int(fails)})"
    script.with_name("start.py").write_text(code, encoding="ascii")
    result = run(script, str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"])
    assert result.returncode == fails
    before, after = result.stdout.split(b"['a b']")
    assert not before and bool(after.strip()) == fails


def test_without_a_python_it_says_where_to_get_one(script):
    script.with_name("start.py").touch()
    script.write_bytes(script.read_bytes().replace(b"import tomllib", b"import too_old"))
    result = run(script, os.environ["PATH"])
    assert result.returncode == 1 and b"https://www.python.org/downloads/" in result.stdout


@pytest.mark.skipif(os.name != "nt", reason="only Explorer runs a file from inside a zip")
def test_inside_a_zip_it_says_to_unpack(script):
    assert b"Extract All" in run(script, os.environ["PATH"]).stdout


def test_cmd_gets_the_line_ends_that_it_needs():
    script = (ROOT / "start.bat").read_bytes()
    assert script.count(b"\n") == script.count(b"\r\n")
