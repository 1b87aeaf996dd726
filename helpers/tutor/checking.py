"""`check`, `hint` and `tally`: the tutor in the exercise notebooks."""

import difflib
import inspect
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from helpers.text import say
from helpers.tutor.attempts import Attempt, attempt, is_untouched
from helpers.tutor.exercise import Exercise, Function, by_lesson, by_name
from helpers.tutor.feedback import advise, difference, explain_error, show_input

Status = Literal["passed", "failed", "not attempted"]
MARKS = {"passed": "✓", "failed": "✗", "not attempted": "○"}

_latest: dict[str, Status] = {}
_hints_given: Counter[str] = Counter()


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
    similar = difflib.get_close_matches(name, by_name(), n=1)
    advice = f"Did you mean {similar[0]}?" if similar else "Keep the name that the exercise gave."
    return f"no exercise has this name. {advice}"


def check(function: Function) -> Result:
    """Try your function on several inputs and say how it did: `check(standardize)`."""
    if not callable(function):
        advice = "give the function itself, with no quotes or brackets after it: check(my_function)"
        return _result("failed", "check", advice)
    name = getattr(function, "__name__", "this function")
    if name not in by_name():
        return _result("failed", name, _unknown(name))
    with np.errstate(all="ignore"):  # a learner's result may hold nan or inf
        status, *words = _judge(function, by_name()[name], name)
    _latest[name] = status
    return _result(status, name, *words)


def _judge(function: Function, exercise: Exercise, name: str) -> tuple[Any, ...]:
    """The status, a headline, then any details."""
    waiting = ("not attempted", f'not attempted yet. Write your code, or try hint("{name}").')
    if is_untouched(function):
        return waiting
    parameters = list(inspect.signature(exercise.answer).parameters)
    try:
        inspect.signature(function).bind(*parameters)
    except (TypeError, ValueError):
        return "failed", f"keep the first line as it was: def {name}({', '.join(parameters)}):"

    cases = exercise.cases(np.random.default_rng(0))
    attempts = [attempt(function, case) for case in cases]
    if all(isinstance(yours.error, NotImplementedError) for yours in attempts):
        return waiting
    for number, (case, yours) in enumerate(zip(cases, attempts, strict=True)):
        found: tuple[str, str] | None
        if yours.error:
            found = explain_error(yours.error, function)
        elif yours.changed_input is not None:
            changed = parameters[yours.changed_input]
            found = (
                f"it changes its input `{changed}`, so the caller's data would be lost.",
                f"Work on a copy: `{changed}.copy()`, or `{changed}.astype(float)` for decimals.",
            )
        else:
            found = difference(yours.value, attempt(exercise.answer, case).value)
        if found:
            cause = _known_mistake(exercise, cases, attempts) or (
                advise(yours.error, parameters)
                if yours.error
                else _general_cause(case, attempts, number)
            )
            inputs = [f"Input {p} = {show_input(v)}" for p, v in zip(parameters, case, strict=True)]
            printed = yours.printed and f"Your code printed:\n{yours.printed[:600]}"
            return "failed", found[0], cause, found[1], *inputs, printed
    return "passed", f"correct on all {len(cases)} test inputs."


def _alike(yours: Attempt, other: Attempt) -> bool:
    if yours.error or other.error:
        return repr(yours.error) == repr(other.error)
    if yours.value is None or other.value is None:
        return yours.value is other.value
    return difference(yours.value, other.value) is None


def _known_mistake(exercise: Exercise, cases: list[Any], attempts: list[Attempt]) -> str:
    """The words for a mistake that behaves like the learner's code on every input."""
    for words, versions in exercise.mistakes.items():
        for mistake in versions if isinstance(versions, tuple) else (versions,):
            pairs = zip(attempts, cases, strict=True)
            if all(_alike(yours, attempt(mistake, case)) for yours, case in pairs):
                return words
    return ""


def _general_cause(case: tuple[Any, ...], attempts: list[Attempt], number: int) -> str:
    """A likely cause that needs no knowledge of the exercise. Case `number` is the failed one."""
    yours = attempts[number]
    if yours.value is None or callable(yours.value) or yours.changed_input is not None:
        return ""
    if yours.value is ...:
        return "A `...` is still in your code. Replace each one with your own code."
    if any(isinstance(x, np.ndarray) and not difference(yours.value, x) for x in case):
        return "The result is the input, unchanged. Do you return the array that you worked on?"
    if number:
        return "It is right for the first test input, but not for this one. What is different?"
    return ""


def hint(name: str) -> None:
    """Show the next of three hints: `hint("standardize")`. Run it again for another."""
    name = str(getattr(name, "__name__", name))
    if name not in by_name():
        say(f"{name}: {_unknown(name)}")
        return
    _hints_given[name] = min(_hints_given[name] + 1, 3)
    number = _hints_given[name]
    kind = ("the idea", "the tool", "a skeleton; replace each `...`")[number - 1]
    more = "\nRun this again for the next hint." * (number < 3)
    say(f"Hint {number} of 3 ({kind}):\n{by_name()[name].hints[number - 1]}{more}")


def tally(lesson: int) -> Result:
    """Show how the latest check of each exercise in a lesson went: `tally(3)`."""
    if lesson not in by_lesson():
        return _result("failed", "tally", f"give a lesson number from 0 to {max(by_lesson())}.")
    states: dict[str, Status] = {n: _latest.get(n, "not attempted") for n in by_lesson()[lesson]}
    counts = Counter(states.values())
    status: Status = "failed" if counts["failed"] else "not attempted"
    return _result(
        "passed" if counts["passed"] == len(states) else status,
        f"Lesson {lesson:02}",
        f"{counts['passed']} of {len(states)} passed.",
        *(f"{MARKS[state]} {name}: {state}" for name, state in states.items()),
    )
