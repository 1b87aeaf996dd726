"""One JupyterLab for each folder, with real servers."""

import json
import os
import signal
import subprocess
import threading
from unittest import mock

import pytest

from mt_classroom.launch import lab
from mt_classroom.launch.lock import try_lock


def test_a_killed_server_leaves_nothing_in_the_way(mt_workbook, tmp_path, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:0")  # a company's must not be asked
    mt_workbook()
    (record,) = tmp_path.glob("RUNTIME/jpserver-*.json")
    killed = json.loads(record.read_bytes())
    os.kill(killed["pid"], getattr(signal, "SIGKILL", signal.SIGTERM))  # Windows has only one kind
    record.write_text(json.dumps(killed | {"pid": os.getpid()}), encoding="utf-8")  # a reused id
    fresh = mt_workbook()
    assert fresh.poll() is None
    again = mt_workbook(stdout=subprocess.PIPE)
    assert again.poll() == 0
    assert again.communicate()[0].split()[-1].decode() == fresh.address.replace("/?", "/lab?")


@pytest.fixture
def no_real_lab(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", dict(os.environ, JUPYTER_RUNTIME_DIR=str(tmp_path)))
    with mock.patch("jupyterlab.labapp.LabApp.launch_instance") as launch_instance:
        yield launch_instance


def test_a_second_start_opens_the_first_ones_page(no_real_lab, monkeypatch, tmp_path):
    running = {"url": "http://localhost:8888/", "token": "secret", "pid": 7}
    monkeypatch.setattr(lab, "running_lab", lambda _: running)
    with mock.patch("webbrowser.open") as browser:
        lab.open_lab(tmp_path, [])
    browser.assert_called_once_with((tmp_path / "jpserver-7-open.html").as_uri())
    no_real_lab.assert_not_called()


def test_a_server_that_cannot_be_found_is_waited_for(no_real_lab, tmp_path, capsys):
    """It is still starting or stopping, or runs on another computer."""
    second = threading.Thread(target=lab.open_lab, args=[tmp_path, []])
    (tmp_path / lab.OPEN_LOCK).parent.mkdir()
    with (tmp_path / lab.OPEN_LOCK).open("ab") as first:
        assert try_lock(first)
        second.start()
        second.join(1)
        no_real_lab.assert_not_called()
    second.join()
    no_real_lab.assert_called_once()
    assert "Waiting for the JupyterLab" in capsys.readouterr().out
