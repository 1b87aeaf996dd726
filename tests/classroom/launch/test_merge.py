"""What an update does to each cell of a learner's notebook."""

import copy
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mt_classroom.launch import merge
from tools.notebooks import stamp


def shipped(**sources):
    """A stamped notebook, from each cell's id and code."""
    return stamp(new_notebook(cells=[new_code_cell(code, id=id) for id, code in sources.items()]))


def copy_of(notebook, **changes):
    mine = copy.deepcopy(merge.fresh_copy(notebook))
    for cell in mine["cells"]:
        cell["source"] = changes.get(cell["id"], cell["source"])
    return mine


def updated(mine, ours):
    result = merge.parse(merge.dump(merge.update(mine, ours, "notebooks/new.ipynb")))
    assert len({cell["id"] for cell in result["cells"]}) == len(result["cells"])
    nbformat.validate(result)
    return result


def code(notebook):
    return [cell["source"].split("\n")[0] for cell in notebook["cells"]]


def test_cells_are_corrected_added_moved_and_removed_around_the_learners():
    mine = copy_of(shipped(a="a", b="b", c="c", d="d", e="e"), b="my b", e="my e")
    mine["cells"].insert(3, new_code_cell("under c"))
    mine["cells"].insert(0, new_code_cell("on top"))
    result = updated(mine, shipped(c="c", n="new", a="better a", b="b"))
    assert code(result) == ["on top", "c", "under c", "my e", "new", "better a", "my b"]


def test_outputs_stay_with_unchanged_code_only():
    mine = copy_of(shipped(a="a", b="b"))
    for cell in mine["cells"]:
        cell["outputs"] = [new_output("stream", text="mine")]
    result = updated(mine, shipped(a="a", b="better b"))
    assert [len(cell["outputs"]) for cell in result["cells"]] == [1, 0]


def test_when_both_changed_a_cell_ours_runs_first_and_does_not_pile_up():
    mine = copy_of(shipped(a="file = 0"), a="file = 'mine'")
    for sheet in (1, 2, 3):
        mine = updated(mine, shipped(a=f"file, sheet = 0, {sheet}"))
        assert code(mine) == [f"file, sheet = 0, {sheet}", "file = 'mine'"]


def test_an_answer_gets_no_second_blank():
    mine = copy_of(shipped(a="...  # your code here"), a="answer")
    assert code(updated(mine, shipped(a="reworded\n...  # your code here"))) == ["answer"]


def test_a_deleted_cell_returns_only_when_changed_and_then_above_its_replacement():
    mine = copy_of(shipped(a="a", b="b"))
    mine["cells"][1] = new_code_cell("my b")
    mine = updated(mine, shipped(a="better a", b="b"))
    assert code(mine) == ["better a", "my b"]
    assert code(updated(mine, shipped(a="a", b="better b"))) == ["a", "better b", "my b"]


@pytest.mark.parametrize("keeps_stamp", [True, False])
def test_the_halves_of_a_split_cell_stay_together_below_our_new_version(keeps_stamp):
    mine = copy_of(shipped(top="top", a="file = 0\nrate = 0"), a="rate = 1")
    first = mine["cells"][1] | {"id": "half", "source": "file = 'mine'"}
    mine["cells"].insert(1, first if keeps_stamp else first | {"metadata": {}})
    for sheet in (1, 2):
        mine = updated(mine, shipped(top="top", n="new", a=f"file = {sheet}\nrate = 0"))
        assert code(mine) == ["top", "new", f"file = {sheet}", "file = 'mine'", "rate = 1"]


@pytest.mark.parametrize("keeps_stamp", [True, False])
def test_an_answer_that_was_copied_above_its_prompt_gets_no_blank(keeps_stamp):
    blank = "def f():\n    ...  # your code here"
    mine = copy_of(shipped(p="prompt", a=blank), a="def f(): return 1")
    answer = mine["cells"].pop() | {"id": "pasted"}
    mine["cells"].insert(0, answer if keeps_stamp else answer | {"metadata": {}})
    result = updated(mine, shipped(p="prompt", a=blank + "\ncheck(f)"))
    assert code(result) == ["prompt", "def f(): return 1"]


def test_settings_that_were_copied_higher_up_still_win():
    mine = copy_of(shipped(p="prompt", a="file = 0"), a="file = 'mine'")
    mine["cells"].insert(0, mine["cells"].pop() | {"id": "pasted"})
    result = updated(mine, shipped(p="prompt", a="file = 1"))
    assert code(result) == ["prompt", "file = 1", "file = 'mine'"]


def test_a_language_switch_brings_no_deleted_cell_back():
    english, japanese = shipped(a="a", b="b"), shipped(a="あ", b="い")
    japanese.metadata[merge.LANGUAGE] = "ja"
    mine = copy_of(english)
    del mine["cells"][0]
    for ours, expected in [(japanese, ["い"]), (japanese, ["い"]), (english, ["b"])]:
        mine = updated(mine, ours)
        assert code(mine) == expected


@pytest.mark.parametrize("lost", ["ids", "ids are renumbered", "ids and stamps"])
def test_a_notebook_without_our_ids_is_not_doubled(lost):
    mine = copy_of(shipped(a="a", b="file = 0", c="same", d="same", e="e"), b="file = 'mine'")
    mine["cells"].append(new_code_cell("my cell"))
    for place, cell in enumerate(mine["cells"]):
        del cell["id"]
        cell.update({"id": str(place)} if "renumbered" in lost else {})
        cell.update({"metadata": {}} if "stamps" in lost else {})
    result = updated(mine, shipped(a="better a", b="file = 1", c="same", d="same"))
    assert code(result) == ["better a", "file = 1", "file = 'mine'", "same", "same", "my cell"]


def test_a_copy_of_our_cell_is_the_learners():
    mine = copy_of(shipped(a="a"))
    mine["cells"].append(mine["cells"][0] | {"id": "pasted"})
    assert code(updated(mine, shipped(a="better a"))) == ["better a", "a"]


def test_an_edit_in_the_originals_arrives_and_is_never_taken_back():
    ours = shipped(a="a")
    mine = copy_of(ours)
    for draft in ("first draft", "second draft"):
        ours.cells[0].source = draft
        mine = updated(mine, ours)
        assert code(mine) == [draft]
    assert code(updated(mine, shipped(a="a"))) == ["second draft"]


def test_the_answer_to_a_prediction_is_hidden_until_the_learner_runs_it():
    answer = [new_output("stream", text="2")]
    cells = [new_code_cell("1 + 1", outputs=answer) for _ in range(2)]
    ours = stamp(new_notebook(cells=[new_markdown_cell("**Predict:** what is it?"), *cells]))
    mine = copy_of(ours)
    assert [cell["outputs"] for cell in mine["cells"][1:]] == [[], answer]
    mine["cells"][1]["outputs"] = answer
    assert updated(mine, ours)["cells"][1]["outputs"] == answer == ours.cells[1].outputs


@pytest.mark.parametrize("seed", range(10))
def test_no_run_of_edits_and_updates_loses_or_repeats_a_learners_cell(seed):
    chance, mine = random.Random(seed), copy_of(shipped(a="a", b="b"))
    for turn in range(20):
        cells = mine["cells"]
        chance.choice(cells)["source"] = f"my change {turn}"
        cells.insert(chance.randrange(len(cells)), new_code_cell(f"my cell {turn}"))
        cells.pop(chance.randrange(len(cells)))
        work = sorted(line for line in code(mine) if line.startswith("my"))
        ids = chance.sample("abcdefg", 5)
        mine = updated(mine, shipped(**{id: id * chance.randint(1, 2) for id in ids}))
        assert sorted(line for line in code(mine) if line.startswith("my")) == work
