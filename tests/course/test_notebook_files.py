"""What a reader sees without running anything, and how the exercises are derived."""

import os
import re
import subprocess
import sys

import nbformat
import pytest

from mt_classroom.launch.merge import STAMP, digest
from mt_classroom.tutor import checking
from mt_classroom.tutor.exercise import by_lesson
from tools import notebooks
from tools.in_process import run
from tools.notebooks import ROOT, derive_exercise, fingerprint, is_edited, read

LESSONS, EXERCISES, SOLUTIONS = (
    sorted((ROOT / part).glob("[0-9][0-9]_*.ipynb"))
    for part in ("notebooks", "exercises", "solutions")
)


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def prose(path):
    return "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


@each(LESSONS + SOLUTIONS)
def test_saved_outputs_are_complete_and_clean(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert path.stat().st_size < 500_000
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        assert len(cell.source.splitlines()) <= 20
        kinds = {kind for output in cell.outputs for kind in output.get("data", {})}
        assert notebooks.WIDGET_VIEW not in kinds
        if re.search(r"widgets\.|^plt\.show|^plot_csv|plots\.(?!show_table)", cell.source, re.M):
            assert "image/png" in kinds
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert not re.search(r"/(home|root|tmp|work|Users)/", output.get("text", ""))


@each(LESSONS + EXERCISES + SOLUTIONS)
def test_every_cell_is_stamped(path):
    """Otherwise an update takes the cell for a learner's. Run `python -m tools.notebooks stamp`."""
    assert all(cell.metadata.get(STAMP) == digest(cell) for cell in read(path).cells)


@each(LESSONS)
def test_lessons_have_the_same_shape(path):
    for part in (
        "After this lesson",
        "**Predict",
        "**Try this",
        "## Key points",
        "## Test yourself",
    ):
        assert part in prose(path)


@each(LESSONS + EXERCISES + SOLUTIONS)
def test_links_resolve_and_lead_onward(path):
    links = re.findall(r"\]\(([^\s#)]+)", prose(path))
    targets = {(path.parent / link).resolve() for link in links}
    for target in targets:  # nothing else is in a learner's folder
        assert target.exists() and (target.suffix == ".ipynb" or target.parent == ROOT / "docs")
    number = int(path.name[:2])
    assert set(LESSONS[max(number - 1, 0) : number + 2]) - {path} <= targets
    assert number == 0 or ROOT / "exercises" / path.name in targets


@each(SOLUTIONS)
def test_exercises_are_in_step_with_solutions(path):
    exercise = ROOT / "exercises" / path.name
    if is_edited(exercise) and not os.environ.get("CI"):
        pytest.skip("this exercise notebook holds your answers")
    assert fingerprint(read(exercise)) == fingerprint(derive_exercise(read(path)))
    assert not is_edited(exercise)


@each(SOLUTIONS)
def test_untouched_exercises_run_to_the_end_as_not_attempted(path):
    checking._latest.clear()
    exercise, names = derive_exercise(read(path)), by_lesson()[int(path.name[:2])]
    printed = run(exercise).printed
    assert re.findall(r"○ (\w+): not attempted yet", printed) == list(names)
    assert f"0 of {len(names)} passed" in printed
    assert not any("return" in cell.source for cell in exercise.cells if cell.cell_type == "code")
    stars = re.findall(r"^## .* (★+)$", prose(path), re.MULTILINE)
    assert len(stars) == len(names) and stars.count("★") < len(names) / 2


def test_a_learners_edits_are_never_overwritten(tmp_path):
    solution, path = read(SOLUTIONS[0]), tmp_path / "exercise.ipynb"
    notebooks.write_exercise(solution, path)
    solution.cells[0].source += " A teacher's change."
    notebooks.write_exercise(solution, path)
    assert "A teacher's change." in prose(path)

    edited = read(path)
    edited.cells[3].source += "\n# my answer"
    for content in (nbformat.writes(edited), "damaged, but the learner's"):
        path.write_text(content, encoding="utf-8")
        notebooks.write_exercise(solution, path)
        assert path.read_text(encoding="utf-8") == content


def test_a_wrong_solution_turns_the_run_red(tmp_path):
    """Even if its output is not compared, as when the wrong output was saved with it."""
    solution = read(SOLUTIONS[0])
    for cell in solution.cells:
        cell.source = cell.source.replace("(x > limit).sum()", "(x >= limit).sum()")
    notebooks.write(solution, tmp_path / "wrong.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "-q"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert result.returncode == 1
    assert b"1 failed" in result.stdout and b"AssertionError" in result.stdout
