"""start.py with its installers replaced by a recorder."""

import os
import re
import runpy
import subprocess
import sys
import threading
from unittest import mock

import pytest

import start
from mt_classroom.launch.lab import lab_arguments
from mt_classroom.launch.language import system_language
from mt_classroom.launch.lock import try_lock
from tools.notebooks import ROOT


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What start.py runs. A command fails if it contains a word from `commands.failing`."""

    class Commands(list):
        failing = ()

    def run_installer(arguments, variables):
        log.append(" ".join(arguments))
        return not any(word in log[-1] for word in log.failing)

    def ask_python(*arguments):
        return subprocess.CompletedProcess(arguments, not (tmp_path / ".venv").exists(), b"", b"")

    def create(folder, **options):
        log.append("create")
        folder.mkdir(exist_ok=True)

    log = Commands()
    (tmp_path / "requirements.txt").write_bytes(b"scipy  # limits")
    (tmp_path / "pyproject.toml").write_bytes(b"[project]")
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(start, "UNFINISHED", tmp_path / ".venv/unfinished")
    monkeypatch.setattr(start, "run_installer", run_installer)
    monkeypatch.setattr(start, "ask_python", ask_python)
    monkeypatch.setattr(start, "ask_index", lambda _: None)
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
    commands.failing = ["uv pip"]
    start.set_up()
    assert re.match("pip install .*--no-index --find-links=wheels -r", commands[-1])


def test_a_moved_command_is_installed_again(commands, tmp_path):
    for home in ("old", "new"):
        commands.clear()
        scripts = f'[project.scripts]\nmt-workbook = "{home}:main"'
        (tmp_path / "pyproject.toml").write_bytes(scripts.encode())
        start.set_up()
        assert "-r requirements.txt" in commands[-1]


def test_a_python_that_may_not_run_is_named_with_the_systems_reason(commands, monkeypatch):
    blocked = OSError(22, "This program is blocked by group policy")
    monkeypatch.setattr(start, "ask_python", mock.Mock(side_effect=blocked))
    with pytest.raises(SystemExit, match="does not let .*python.* run: .* group policy"):
        start.set_up()


def test_nothing_is_written_through_a_hard_link_into_uvs_cache(commands, tmp_path):
    link = tmp_path / ".venv" / start.PACKAGES.replace("*", "python3") / "_mt_workbook.pth"
    link.parent.mkdir(parents=True)
    (tmp_path / "cached").write_bytes(b"uv's")
    os.link(tmp_path / "cached", link)
    start.set_up()
    assert (tmp_path / "cached").read_bytes() == b"uv's" != link.read_bytes()
    assert ("--link-mode=copy" in commands[-1]) == (os.name == "nt")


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


def test_a_changed_comment_installs_nothing(commands, tmp_path):
    start.set_up()
    commands.clear()
    (tmp_path / "requirements.txt").write_bytes(b"# What we need\nscipy  # the limits\n")
    (tmp_path / "pyproject.toml").write_bytes(b"# Ours\n[project]\n[tool.ruff]\nfix = true")
    start.set_up()
    assert not any("install" in command for command in commands)


def test_offline_a_working_installation_starts_and_tries_again_later(commands, tmp_path, capsys):
    start.set_up()
    (tmp_path / "requirements.txt").write_bytes(b"numpy")
    commands.failing = ["install"]
    start.set_up()
    assert "could not be installed" in capsys.readouterr().out
    commands.failing = []
    commands.clear()
    start.set_up()
    assert "-r requirements.txt" in commands[-1] and "create" not in commands


def test_a_second_start_waits_for_the_first(commands, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(os, "execv", lambda *_: None)
    monkeypatch.setattr(start.signal, "signal", lambda *_: None)
    monkeypatch.setattr(start.subprocess, "call", lambda _: 0)
    second = threading.Thread(target=start.main, args=[[]])
    with (tmp_path / ".start.lock").open("ab") as first:
        assert try_lock(first)
        second.start()
        second.join(0.3)
        assert not commands
    second.join()
    assert "create" in commands


def test_a_folder_that_cannot_be_written_gets_a_plain_message(commands, tmp_path):
    (tmp_path / ".start.lock").mkdir()  # permissions would not stop root
    with pytest.raises(SystemExit, match="Cannot write to .* a folder of your own"):
        start.main([])


def test_a_japanese_start_speaks_japanese_before_anything_is_installed():
    settings = os.environ | {"PYTHONIOENCODING": "cp932"}
    without_packages = [sys.executable, "-S", ROOT / "start.py", "--help", "--language=ja"]
    printed = subprocess.run(without_packages, env=settings, capture_output=True, check=True).stdout
    assert re.search("[ぁ-ん]", printed.decode("cp932")) and b"?" not in printed


@pytest.mark.parametrize(("windows", "expected"), [(0x0411, "ja"), (0x0409, "en")])
def test_windows_is_asked_for_its_language(monkeypatch, windows, expected):
    monkeypatch.delenv("LANGUAGE")
    monkeypatch.setenv("LANG", "en_US.UTF-8")  # as in VS Code's terminal
    windll = mock.Mock(**{"kernel32.GetUserDefaultUILanguage.return_value": windows})
    with mock.patch("ctypes.windll", windll, create=True), mock.patch("sys.platform", "win32"):
        assert system_language() == expected
