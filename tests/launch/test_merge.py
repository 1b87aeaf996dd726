"""What an update does to each cell of a learner's notebook."""

import copy
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.launch import merge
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
