"""A function that does not end is stopped, and one that is only slow is not."""

import _thread
import subprocess
import sys
import threading

import pytest

from helpers import tally
from mt_classroom.tutor import guard, repairs
from tests.classroom.tutor.cells import check_code
from tools.notebooks import ROOT

RIGHT = "def count_above(x, limit):\n    return (x > limit).sum()"
ENDLESS = {
    "plain": "while True:\n        x = x + 0",
    "on one line": "while True: pass",
    "swallows errors": "while True:\n        try:\n            x[99]\n"
    "        except:\n            pass",
    "swallows twice": "while True:\n        try:\n            while True:\n"
    "                try:\n                    x[99]\n                except:\n"
    "                    pass\n        except:\n            pass",
    "calls a helper": "while len(x):\n        helper(x)",
    "grows its own list": "for value in (values := list(x)):\n        values.append(value)",
}


@pytest.fixture
def short_wait(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 0.1)
    monkeypatch.setattr(repairs, "STEPS_IN_ALL", 0)


@pytest.mark.parametrize("keep_source", [True, False])
@pytest.mark.parametrize("kind", ENDLESS)
def test_an_endless_loop_is_stopped_and_named(kind, keep_source, short_wait):
    check_code(RIGHT)
    code = f"def count_above(x, limit):\n    {ENDLESS[kind]}\n"
    code += "def helper(x):\n    for value in x:\n        value += 1"
    message = check_code(code, keep_source).message
    assert "was stopped" in message
    inner_loop_too = kind == "swallows twice" and "line 4, in count_above" in message
    assert "line 2, in count_above" in message or inner_loop_too
    assert "count_above: failed" in tally(1).message
    assert sys.exception() is None  # nothing is left over to confuse the next traceback


def test_an_endless_loop_in_a_helper_is_named_there(short_wait):
    code = "def wait():\n    while True:\n        pass\ndef count_above(x, limit):\n    wait()"
    assert "line 2, in wait" in check_code(code).message


def test_only_the_start_of_endless_printing_is_shown(short_wait, capsys):
    check_code("def rms(x):\n    i = 0\n    while True:\n        i += 1\n        print('round', i)")
    shown = capsys.readouterr().out
    assert "round 1\n  round 2\n" in shown and len(shown) < 1500


def test_a_loop_that_fills_the_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(guard, "MEGABYTES", 30)
    code = "def rms(x):\n    kept = []\n    while True:\n        kept.append(np.ones(10_000))"
    assert "MB of memory" in check_code(code, keep_source=False).message


def test_the_limit_is_for_each_input_so_a_slow_answer_passes(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 0.6)
    code = "import time\ndef to_kelvin(celsius):\n    time.sleep(0.2)\n    return celsius + 273.15"
    assert check_code(code).status == "passed"


def test_a_loop_that_is_sure_to_end_gets_more_time(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 0.2)
    code = "import time\ndef to_kelvin(celsius):\n    for _ in range(6 * (celsius == 0)):\n"
    assert check_code(code + "        time.sleep(0.1)\n    return celsius + 273.15")


def test_an_interrupted_check_counts_as_failed():
    check_code(RIGHT)
    threading.Timer(0.5, _thread.interrupt_main).start()
    result = check_code("def count_above(x, limit):\n    while True: pass")
    assert "interrupted" in result.message
    assert "count_above: failed" in tally(1).message


def test_it_works_in_a_plain_script(tmp_path):
    script = tmp_path / "answer.py"
    script.write_text(
        "from helpers import check\nfrom mt_classroom.tutor import guard\nguard.SECONDS = 0.2\n"
        "def rms(x):\n    while len(x):\n        pass\ncheck(rms)",
        encoding="utf-8",
    )
    done = subprocess.run([sys.executable, script], cwd=ROOT, capture_output=True, timeout=60)
    assert b"line 5, in rms: while len(x):" in done.stdout
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_slow_first_import_is_not_taken_for_a_loop(short_wait, tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text(
        "import time\ntime.sleep(1.5)\nimport slow_library_part", encoding="utf-8"
    )
    (tmp_path / "slow_library_part.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    loop = "    for _ in [0] * 2000:\n        pass\n"
    assert check_code(f"def to_kelvin(c):\n    import slow_library\n{loop}    return c + 273.15")
