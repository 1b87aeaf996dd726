import nbformat

from mt_toolkit import progress as bar
from tools.notebooks import ROOT, execute


def test_a_program_gets_its_items_and_no_bar(monkeypatch, capsys):
    monkeypatch.setattr(bar, "PAUSE", 0)
    assert list(bar.progress(iter("abc"), "Reading", 3)) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


def test_a_saved_notebook_keeps_nothing_of_the_bar():
    code = "from mt_toolkit import progress as bar\nbar.PAUSE = 0\n"
    code += "total = sum(bar.progress(range(4), 'Adding', 4))\nassert total == 6"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    assert [output.data for output in execute(notebook, ROOT).cells[0].outputs] == [{}]
