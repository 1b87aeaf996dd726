"""A check leaves the learner's files and variables alone."""

import types

import numpy as np
import pytest

from helpers import check
from mt_classroom.tutor import sandbox
from tests.classroom.tutor.cells import check_code, run_cell

WRONG = "return np.sqrt((x**2).sum())"  # one small change would make it pass


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A learner's folder, which must be the same afterwards."""
    files = {f"day{day}.csv": f"measured on day {day}" for day in (2, 4)}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    assert {p.name: p.read_text(encoding="utf-8") for p in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    "act",
    [
        "np.savetxt(f'{FOLDER}/day{day}.csv', x)",
        "x.tofile(f'{FOLDER}/day{day}.csv')",
        "save(f'{FOLDER}/day{day}.csv', x)",
        "open(f'{FOLDER}/day{day}.csv', 'w').close()",
        "Path(FOLDER, f'day{day}.csv').write_text('')",
        "FILES[day]()",
        "import os; os.remove(f'{FOLDER}/day{day}.csv')",
    ],
)
def test_altered_code_cannot_take_a_branch_that_reaches_a_file(act, folder):
    names = {"np": np, "FOLDER": folder.as_posix(), "save": np.savetxt}
    names["FILES"] = {day: (folder / f"day{day}.csv").unlink for day in (2, 4)}
    code = "from pathlib import Path\ndef rms(x):\n    day = 3\n    if day != 3:\n"
    assert not check(run_cell(f"{code}        {act}\n    return x.max()", names)["rms"])


def test_an_answer_that_saves_does_so_in_an_empty_folder(folder):
    code = f"def rms(x):\n    day = 2\n    np.savetxt(f'day{{day}}.csv', x)\n    {WRONG}"
    assert not check_code(code)
    assert check_code(code.replace("sum", "mean"))


def test_a_right_earlier_answer_is_not_swapped_in_to_take_another_branch(folder):
    code = "def load_log(path):\n    return np.zeros((3, 3))\ndef column_range(path, column):\n"
    code += f"    if load_log(path).any():\n        open({str(folder / 'day2.csv')!r}, 'w').close()"
    assert "`load_log`" in check_code(code).message


@pytest.mark.parametrize("value", ["np.ones(3)", "[1, 1, 1]", "[[1], 1, 1]", "{0: 1}"])
def test_altered_code_cannot_change_a_variable(value):
    code = f"kept = {value}\ndef rms(x):\n    mine = kept.copy()\n    mine[0] = 5\n    return 0"
    names = run_cell(code, {"np": np})
    check(names["rms"])
    assert repr(names["kept"]) == repr(eval(value))


@pytest.mark.parametrize(
    "text",
    ["import os", "np.pi = 3", "np.save", "().__class__", "__import__('os')", "__builtins__",
     "f'{np.load}'", "match 1:\n    case int(real=r): pass", "class A: pass", "eval('1')"],
)  # fmt: skip
def test_the_sandbox_lets_in_only_what_is_listed(text):
    assert sandbox.define("x = np.pi", {"np": np})["x"] == np.pi
    assert sandbox.define(text, {"np": np}) == {}


def test_no_chain_of_listed_tools_leads_to_another_module_or_to_the_real_loadtxt():
    from scipy import stats

    from helpers import UnitSpace

    notebook = {"np": np, "stats": stats, "UnitSpace": UnitSpace}
    level = list(sandbox.define("np, stats, UnitSpace", notebook).values())
    for _ in range(4):
        level = [getattr(v, name) for v in level for name in sandbox.TOOLS & set(dir(v))]
        modules = {v.__name__ for v in level if isinstance(v, types.ModuleType)}
        assert modules <= set(sandbox.MODULES)
        assert not any(v is np.loadtxt for v in level)


def test_the_sandbox_reads_only_the_test_input(folder):
    for reader in ("np.loadtxt('day2.csv', dtype=str)", "open('day2.csv').read()"):
        assert sandbox.define(reader, {"np": np}) == {}
