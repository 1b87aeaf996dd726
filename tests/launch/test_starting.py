"""start.py with its installers replaced by a recorder, and `mt-workbook` from a real wheel."""

import os
import re
import runpy
import subprocess
import sys
import zipfile

import pytest

import start
from helpers.launch.lab import lab_arguments
from tools import notebooks
from tools.notebooks import ROOT


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What start.py runs. A command fails if it contains a word from `commands.failing`."""

    class Commands(list):
        failing = ()

    def succeeds(*arguments, quiet=False):
        log.append(" ".join(arguments))
        return (tmp_path / ".venv").exists() and not any(word in log[-1] for word in log.failing)

    def create(folder, **options):
        log.append("create")
        folder.mkdir(exist_ok=True)

    log = Commands()
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).touch()
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(start, "UNFINISHED", tmp_path / ".venv/unfinished")
    monkeypatch.setattr(start, "succeeds", succeeds)
    monkeypatch.setattr(start.venv, "create", create)
    return log


def test_a_second_start_installs_nothing_until_the_requirements_change(commands, tmp_path):
    start.set_up()
    assert "-r requirements.txt" in commands[-1]
    commands.clear()
    start.set_up()
    assert not any("install" in command for command in commands)
    (tmp_path / "requirements.txt").write_bytes(b"numpy")
    start.set_up()
    assert "-r requirements.txt" in commands[-1] and "create" not in commands


def test_an_interrupted_install_starts_afresh(commands):
    commands.failing = ["requirements.txt"]
    with pytest.raises(SystemExit, match="install failed"):
        start.set_up()
    commands.failing = []
    start.set_up()
    assert commands.count("create") == 2 and not start.UNFINISHED.exists()


def test_pip_takes_over_from_uv_and_uses_a_wheels_folder(commands, tmp_path):
    (tmp_path / "wheels").mkdir()
    commands.failing = ["-m uv"]
    start.set_up()
    assert re.match("-m pip install .*--no-index --find-links wheels -r", commands[-1])


def test_an_old_python_gets_a_plain_message(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 10, 0))
    with pytest.raises(SystemExit, match="needs Python 3.11 or newer"):
        runpy.run_path(str(ROOT / "start.py"))


@pytest.mark.parametrize("user", [0, 1000])
def test_lab_keeps_its_token_and_allows_root_only_as_root(monkeypatch, tmp_path, user):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    arguments = lab_arguments(tmp_path, ["--LabApp.default_url=/lab"])
    assert ("--allow-root" in arguments) == (user == 0)
    assert [a for a in arguments if "default_url" in a] == ["--LabApp.default_url=/lab"]
    assert not any("Token" in a or ".token" in a for a in arguments)


def test_a_missing_exercise_comes_back(tmp_path, monkeypatch):
    name = "01_sine_wave.ipynb"
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / name).write_bytes((ROOT / "solutions" / name).read_bytes())
    monkeypatch.setattr(notebooks, "ROOT", tmp_path)
    notebooks.restore_exercises()
    assert not notebooks.is_edited(tmp_path / "exercises" / name)


def test_the_wheel_copies_the_course_and_keeps_a_learners_files(tmp_path):
    pytest.importorskip("hatchling")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "helpers/files/data/mnist.npz" in wheel.namelist()
        assert not any("output" in name for name in wheel.namelist())
        wheel.extractall(tmp_path / "site")
    can_spell_it = sys.getfilesystemencoding() == "utf-8"
    folder = tmp_path / ("勉強会 2027" if can_spell_it else "study group")

    def mt_workbook():
        code = "from helpers.launch.workspace import *; assert COURSE.name == 'course'; main()"
        command = [sys.executable, "-c", code, folder, "--copy-only"]
        return subprocess.check_output(command, cwd=tmp_path / "site")

    assert b"Added 28 notebooks" in mt_workbook()
    mine, lost = folder / "exercises/01_sine_wave.ipynb", folder / "notebooks/00_welcome.ipynb"
    mine.write_bytes(b"my answers")
    lost.unlink()
    assert b"Added 1 notebooks" in mt_workbook()
    assert mine.read_bytes() == b"my answers" and lost.exists()
