"""How well and how fast `check` judges the model-labelled answers of the tutor's tests."""

import contextlib
import io
import statistics
import time
import tomllib

from IPython.core.interactiveshell import InteractiveShell

from helpers.keyboard import watch_cells
from mt_classroom.tutor.exercise import answers_before
from tests.classroom.tutor.cells import LESSON_OF, solution
from tools.benchmarks.timing import duration, header, row
from tools.notebooks import ROOT

ANSWERS = ROOT / "tests" / "classroom" / "tutor" / "answers" / "written_blind.toml"
KINDS = {"right": "Right", "wrong": "Wrong", "typing": "With a slip of Japanese input"}


def in_a_notebook(name: str, code: str) -> tuple[str, float]:
    """What a cell with this answer and its check prints, and its CPU time."""
    shell, screen = InteractiveShell.instance(), io.StringIO()
    watch_cells()
    imports, functions = solution(LESSON_OF[name])
    shell.reset()
    shell.run_cell("\n".join([imports, *map(functions.get, answers_before(name))]))
    start = time.process_time()
    with contextlib.redirect_stdout(screen):
        shell.run_cell(f"{code}\ncheck({name})")
    return screen.getvalue(), time.process_time() - start


def main() -> None:
    answers = tomllib.loads(ANSWERS.read_text(encoding="utf-8"))
    header("Answers", "Number", "Passed", "Pointed at", "Median", "95% within", "Slowest")
    for kind, title in KINDS.items():
        passed, pointed, times = 0, 0, []
        for answer in answers[kind]:
            shown, seconds = in_a_notebook(answer["exercise"], answer["code"])
            passed += shown.startswith("✓")
            pointed += "says" in answer and answer["says"] in shown
            times.append(seconds)
        speeds = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
        row(title, len(times), passed, "" if kind == "right" else pointed, *map(duration, speeds))


if __name__ == "__main__":
    main()
