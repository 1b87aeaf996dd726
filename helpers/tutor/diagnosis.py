"""Why an answer failed, and what to do next. Evidence in the code comes before any guess."""

import inspect
import linecache
import time
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from helpers.text import tr, translated
from helpers.tutor import guard, learner_code, steps
from helpers.tutor.attempts import Attempt, attempt
from helpers.tutor.errors import advise
from helpers.tutor.exercise import Function, Messages, answers_before, by_name
from helpers.tutor.guard import Stopped
from helpers.tutor.repairs import find_repair
from helpers.tutor.results import agree, difference, first_difference, is_data, is_huge, show


class Trial:
    """An exercise's inputs, and the right result for each."""

    def __init__(self, name: str) -> None:
        self.name, self.exercise = name, by_name()[name]
        self.parameters = list(inspect.signature(self.exercise.answer).parameters)
        self.cases = self.exercise.cases(np.random.default_rng(0))
        self.expected = [attempt(self.exercise.answer, case, 60).value for case in self.cases]

    def run(self, function: Function) -> list[Attempt]:
        """Try each input. But once the function has failed, do not wait for a slow one."""
        seconds = guard.SECONDS * (3 if learner_code.only_counts(function) else 1)
        attempts, start, failed = [], time.process_time(), False
        for case, right in zip(self.cases, self.expected, strict=True):
            attempts.append(attempt(function, case, seconds))
            failed = failed or not attempts[-1].gives(right)
            stopped = isinstance(attempts[-1].error, Stopped)
            if stopped or (failed and time.process_time() - start > 0.2):
                break
        return attempts

    def failures(self, attempts: list[Attempt]) -> list[int]:
        return [i for i, yours in enumerate(attempts) if not yours.gives(self.expected[i])]

    def passes(self, function: Function, first: int = 0, seconds: float = guard.SECONDS) -> bool:
        """Input number `first` is tried before the others, and within `seconds`."""
        if not attempt(function, self.cases[first], seconds).gives(self.expected[first]):
            return False
        pairs = zip(self.cases, self.expected, strict=True)
        return all(attempt(function, case, seconds + 0.5).gives(right) for case, right in pairs)


def explain(function: Function, trial: Trial, attempts: list[Attempt]) -> list[str]:
    """A headline, then the details."""
    failures = trial.failures(attempts)
    number = failures[-1] if isinstance(attempts[-1].error, Stopped) else failures[0]
    yours, expected = attempts[number], trial.expected[number]
    if blame := _earlier_answer(function, trial, yours):
        return blame

    known, guesses = _known_results(trial, attempts)
    repair, facts = "", []
    if isinstance(function, FunctionType) and not is_huge(yours.value):
        facts = _facts_about_the_code(function, yours)
        passes = partial(trial.passes, first=number, seconds=0.015)
        # An added step can hide a slip elsewhere, so the exercise's own words come first.
        repair = find_repair(function, passes, answers_before(trial.name), may_add=not known)
    lines = [_headline(yours, expected, trial.parameters)]
    if isinstance(yours.error, Stopped) or (yours.error and not repair):
        lines.append(place(yours))
    if yours.error and yours.code and yours.code.co_name in answers_before(trial.name):
        lines += [tr("That earlier answer passes its own check, but gets another input here.")]
    lines += [*facts, _advice(yours, trial.parameters), *known, repair]
    if guesses and not repair and not facts:
        lines += [tr("Slips that give exactly this (yours may be another):")]
        lines += [f"- {guess}" for guess in guesses]

    for name, value in zip(trial.parameters, yours.case, strict=True):
        text = f"np.array({show(value)})" if isinstance(value, np.ndarray) else show(value)
        lines.append(tr("Input {name} = {value}", name=name, value=text))
    if not yours.error and yours.changed_input is None:
        lines.append(tr("You gave: {value}", value=show(yours.value)))
    lines.append(tr("Expected: {value}", value=show(expected)))
    lines.append(first_difference(yours.value, expected))
    if not repair:
        explained = known or facts or isinstance(yours.error, Stopped | NameError | AttributeError)
        lines += _steps(trial, yours, attempts[-1], point=not explained)
    more = "" if repair else tr('For more help, try hint("{name}").', name=trial.name)
    return [*lines, printed(yours), more]


def place(yours: Attempt, line: int = 0) -> str:
    code, line = yours.code, line or yours.line
    if code is None or not line:
        return ""
    text = linecache.getline(code.co_filename, line).strip()
    if not text:
        return tr("Your line {line}, in {name}.", line=line, name=code.co_name)
    return tr("Your line {line}, in {name}: {text}", line=line, name=code.co_name, text=text)


def printed(yours: Attempt) -> str:
    start = "\n".join(yours.printed.splitlines()[:12])
    return tr("Your code printed, at the start:\n{text}", text=start) if start else ""


def _headline(yours: Attempt, expected: Any, parameters: list[str]) -> str:
    if isinstance(yours.error, Stopped) and yours.error.guard.out_of_memory:
        return tr("it took more than {size} MB of memory, so it was stopped.", size=guard.MEGABYTES)
    if isinstance(yours.error, Stopped):
        limit = yours.error.guard.seconds
        return tr("it was still running after {time} seconds, so it was stopped.", time=limit)
    if yours.error:
        text = str(yours.error).strip().split("\n")[0][:200]
        return tr("it stops with {kind}: {text}", kind=type(yours.error).__name__, text=text)
    if yours.changed_input is not None:
        name = parameters[yours.changed_input]
        return tr("it changes its input `{name}`, so the caller's data would be lost.", name=name)
    return difference(yours.value, expected)


def _advice(yours: Attempt, parameters: list[str]) -> str:
    if isinstance(yours.error, Stopped):
        return tr("A loop ends only if each round brings it nearer to its end. Does yours?")
    if yours.error:
        return advise(yours.error, yours.code, yours.line, list(yours.variables))
    if yours.changed_input is not None:
        name = parameters[yours.changed_input]
        return tr("Work on a copy: {name}.copy(), or {name}.astype(float).", name=name)
    if yours.value is None:
        return tr("Python must reach a `return` with a value. Printing is not returning.")
    for name, value in zip(parameters, yours.case, strict=True):
        if np.ndim(value) and agree(yours.value, value):
            return tr("For this input, the result is `{name}` itself, unchanged.", name=name)
    return ""


def _facts_about_the_code(function: FunctionType, yours: Attempt) -> list[str]:
    if yours.value is ... or "'ellipsis'" in str(yours.error):
        return [tr("A `...` is still in your code. Replace each one with your own code.")]
    if yours.error:
        return []
    facts = [
        tr("The loop on line {line} never has a second round: a `return` or `break` inside it "
           "always ends it.", line=line)
        for line in learner_code.loops_that_never_repeat(function)
    ]  # fmt: skip
    for name in learner_code.unused_inputs(function):
        facts.append(tr("Your function never uses its input `{name}`.", name=name))
    return facts


def _earlier_answer(function: Function, trial: Trial, yours: Attempt) -> list[str]:
    """The words for an earlier answer that this one calls, if it is missing or wrong."""
    earlier = answers_before(trial.name)
    if type(yours.error) is NameError and yours.error.name in earlier:
        return [
            tr("it uses `{name}`, which does not exist yet.", name=yours.error.name),
            tr("Write that earlier answer and run its cell. Then run this cell again."),
        ]
    if not isinstance(function, FunctionType):
        return []
    own = learner_code.own_functions(function)
    used = [name for name in earlier if name in own]
    for name in used:
        if learner_code.is_untouched(own[name]):
            headline = tr("it uses `{name}`, which you have not written yet.", name=name)
        elif not Trial(name).passes(own[name], seconds=2):
            headline = tr("it uses your `{name}`, which does not pass its own check.", name=name)
        else:
            continue
        right = {name: by_name()[name].answer for name in used}
        if trial.passes(learner_code.with_changes(function, right, own), seconds=2):
            verdict = tr("With right earlier answers, this one passes.")
        else:
            verdict = tr("This one may need a change too.")
        return [headline, tr("Get check({name}) to pass first.", name=name), verdict]
    return []


def _known_results(trial: Trial, attempts: list[Attempt]) -> tuple[list[str], list[str]]:
    """What the exercise says about code that behaves like the learner's: facts, and guesses."""
    if isinstance(attempts[-1].error, Stopped) or all(map(_is_blank, attempts)):
        return [], []
    facts = _matching(trial.exercise.mistakes, attempts)
    guesses = _matching(trial.exercise.suspects, attempts)
    saw_enough = len(attempts) == len(trial.cases) and not all(yours.error for yours in attempts)
    if saw_enough and len(facts) == 1:
        return facts, guesses
    return [], facts + guesses


def _is_blank(yours: Attempt) -> bool:
    """None and nan say nothing about how they came about."""
    value = yours.value
    all_nan = is_data(value) and np.size(value) > 0 and bool(np.all(value != value))
    return not yours.error and (value is None or all_nan)


def _matching(messages: Messages, attempts: list[Attempt]) -> list[str]:
    return [
        translated(words)
        for words, codes in messages.items()
        if any(_alike(code, attempts) for code in (codes if isinstance(codes, tuple) else [codes]))
    ]


def _alike(code: Function, attempts: list[Attempt]) -> bool:
    for yours in attempts:
        other = attempt(code, yours.case)
        if repr(yours.error) != repr(other.error) or not agree(yours.value, other.value):
            return False
    return True


def _steps(trial: Trial, yours: Attempt, last: Attempt, point: bool) -> list[str]:
    """The learner's variables and, if `point`, the lines where they leave the worked solution."""
    variables, shared = steps.own_variables(yours, trial.parameters), set()
    lines = [tr("Your variables at the end:")] if variables else []
    if point and variables:
        # A small number can agree by luck, so the last input has a say too.
        both = last is not yours and (not last.error or last.line == yours.line)
        shared = steps.shared_with_solution(trial.name, [yours, last] if both else [yours])
        lines = [tr("Your variables (✓ if the worked solution has that value too):")]
    elif point and not yours.error:
        lines = [tr("Give each step a variable of its own, and the check will show their values.")]
    for name, value in variables.items():
        shape = getattr(value, "shape", ())
        title = tr("{name}, shape {shape}", name=name, shape=shape) if shape else name
        text = show(value).replace("\n", "\n    ")
        lines.append(f"{'✓' if name in shared else '·'} {title}: {text}")
    if point and yours.code:
        doubts = learner_code.lines_to_go_through(yours.code, variables.keys() - shared, yours.line)
        if doubts := [line for line in doubts if not yours.error or line < yours.line]:
            lines.append(tr("Another route can be right too, but work through these by hand:"))
            lines += [place(yours, line) for line in doubts[:5]]
    return lines
