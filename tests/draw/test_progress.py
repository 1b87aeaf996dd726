import sys

import nbformat

from helpers.draw import progress as bar
from tools.notebooks import ROOT, execute


def test_a_terminal_shows_the_count_and_is_wiped(monkeypatch, capsys):
    monkeypatch.setattr(bar, "PAUSE", 0)
    assert list(bar.progress("abc", "Reading")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")  # a log file gets no bar
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(bar.progress(iter("abc"), "Reading", total=3)) == ["a", "b", "c"]
    lines = capsys.readouterr().err.split("\r")
    assert "Reading: 2 of 3" in lines[-4] and not lines[-2].strip()


def test_a_saved_notebook_keeps_nothing_of_the_bar():
    code = "from helpers.draw import progress as bar\nbar.PAUSE = 0\n"
    code += "total = sum(bar.progress(range(4), 'Adding'))\nassert total == 6"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    assert [output.data for output in execute(notebook, ROOT).cells[0].outputs] == [{}]
