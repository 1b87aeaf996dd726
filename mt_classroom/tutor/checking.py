"""`check`, `hint` and `tally`: the tutor in the exercise notebooks."""

import contextlib
import difflib
import inspect
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from helpers.text import say, tell, tr, translated
from mt_classroom.tutor.diagnosis import explain, explain_error
from mt_classroom.tutor.exercise import Function, by_lesson, by_name
from mt_classroom.tutor.learner_code import is_untouched
from mt_classroom.tutor.repairs import Repair
from mt_classroom.tutor.trial import Trial

Status = Literal["passed", "failed", "not attempted"]
MARKS = {"passed": "✓", "failed": "✗", "not attempted": "○"}

_latest: dict[str, Status] = {}
_hints_given: Counter[str] = Counter()
_tried_since_hint: set[str] = set()
_repairs: dict[str, Repair | None] = {}  # from the latest check


@dataclass(frozen=True)
class Result:
    status: Status
    message: str

    def __bool__(self) -> bool:
        return self.status == "passed"

    def _ipython_display_(self) -> None:
        """The message is printed already, so Jupyter must not show it again."""


def _result(status: Status, title: str, headline: str, *details: str) -> Result:
    lines = [line for detail in details for line in detail.splitlines() if line]
    message = "\n  ".join([f"{MARKS[status]} {title}: {headline}", *lines])
    say(message)
    return Result(status, message)


def _unknown(name: str) -> str:
    if similar := difflib.get_close_matches(name, by_name(), n=1):
        return tr("no exercise has this name. Did you mean {name}?", name=similar[0])
    return tr("no exercise has this name. Keep the name that the exercise gave.")


def _exercise_name(function: Function, notebook: dict[str, Any]) -> str:
    """Its own name, or the one that it was given, as in `rms = lambda x: ...`."""
    own_name = getattr(function, "__name__", "check")
    places = (notebook, getattr(function, "__globals__", {}))
    given = [name for name in by_name() if any(place.get(name) is function for place in places)]
    return given[0] if given and own_name not in given else own_name


def check(function: Function) -> Result:
    """Try your function on several inputs and say how it did: `check(standardize)`."""
    if not callable(function):
        advice = tr("give the function itself, with no quotes or brackets: check(my_function)")
        return _result("failed", "check", advice)
    name = _exercise_name(function, sys._getframe(1).f_locals)
    if name not in by_name():
        return _result("failed", name, _unknown(name))
    _tried_since_hint.add(name)
    _latest[name], _repairs[name] = "failed", None  # unless the check gets to its end
    try:
        # An answer that saves a file must not put our test inputs over the learner's own data.
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty_folder,
            contextlib.chdir(empty_folder),
            np.errstate(all="ignore"),  # a learner's result may hold nan or inf
        ):
            _latest[name], words = _judge(function, name)
    except KeyboardInterrupt:
        words = [tr("the check was interrupted, so it counts as failed.")]
    return _result(_latest[name], name, *words)


def _judge(function: Function, name: str) -> tuple[Status, list[str]]:
    waiting = [tr('not attempted yet. Write your code, or try hint("{name}").', name=name)]
    if is_untouched(function):
        return "not attempted", waiting
    trial = Trial(name)
    try:
        inspect.signature(function).bind(*trial.parameters)
    except (TypeError, ValueError):
        line = f"def {name}({', '.join(trial.parameters)}):"
        return "failed", [tr("keep the first line as it was: {line}", line=line)]

    attempts = trial.run(function)
    if all(isinstance(yours.error, NotImplementedError) for yours in attempts):
        return "not attempted", waiting
    if trial.exercise.review:
        if attempts[0].error:
            return "failed", explain_error(attempts[0], function)
        is_sound, words = trial.exercise.review(attempts[0].value)
        return "passed" if is_sound else "failed", words
    if not trial.failures(attempts):
        return "passed", [tr("correct on all {count} test inputs.", count=len(attempts))]
    words, _repairs[name] = explain(function, trial, attempts)
    if _repairs[name] and _hints_given[name] == 3:
        return "failed", [*words, _correction(name)]
    return "failed", [*words, tr('For more help, try hint("{name}").', name=name)]


def _correction(name: str) -> str:
    repair = _repairs.get(name)
    if repair is None:
        return tr("The latest check of {name} found no single line to correct.", name=name)
    if not repair.new.strip():
        return tr("Every test input passes without this line:\n{old}", old=repair.old)
    return tr("At line {line}, every test input passes with:\n{new}", **repair._asdict())


def hint(name: str, number: int | None = None) -> None:
    """Show a hint: `hint("standardize")`. `hint("standardize", 2)` shows the first two of three.

    Without a number, asking again gives one more, unless you have checked an answer in between.
    Number 4 shows your own line corrected, if the latest check found the slip.
    """
    name = str(getattr(name, "__name__", name))
    if name not in by_name():
        say(f"{name}: {_unknown(name)}")
        return
    if number is None:
        number = _hints_given[name]
        if number == 0 or (number < 3 and name not in _tried_since_hint):
            number += 1
    if number == 4:
        say(_correction(name))
        return
    if number not in (1, 2, 3):
        tell('There are three hints. Write 1, 2 or 3, as in hint("{name}", 2).', name=name)
        return
    _hints_given[name] = number = int(number)
    _tried_since_hint.discard(name)
    titles = (
        tr("Hint 1 of 3 (the idea):"),
        tr("Hint 2 of 3 (the tool):"),
        tr("Hint 3 of 3 (a skeleton; replace each `...`):"),
    )
    for title, text in zip(titles[:number], by_name()[name].hints, strict=False):
        say(f"{title}\n{translated(text)}")
    if number < 3:
        tell('For the next hint, write hint("{name}", {next}).', name=name, next=number + 1)
    elif _repairs.get(name):
        tell('To see your own line corrected, write hint("{name}", 4).', name=name)


def tally(lesson: int) -> Result:
    """Show how the latest check of each exercise in a lesson went: `tally(3)`."""
    if lesson not in by_lesson():
        advice = tr("give a lesson number from 0 to {last}.", last=max(by_lesson()))
        return _result("failed", "tally", advice)
    states: dict[str, Status] = {n: _latest.get(n, "not attempted") for n in by_lesson()[lesson]}
    counts = Counter(states.values())
    status: Status = "failed" if counts["failed"] else "not attempted"
    words = {"passed": tr("passed"), "failed": tr("failed"), "not attempted": tr("not attempted")}
    return _result(
        "passed" if counts["passed"] == len(states) else status,
        tr("Lesson {number:02}", number=lesson),
        tr("{passed} of {count} passed.", passed=counts["passed"], count=len(states)),
        *(f"{MARKS[state]} {name}: {words[state]}" for name, state in states.items()),
    )
