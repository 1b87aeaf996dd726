"""Why an answer failed, and what to do next. Evidence in the code comes before any guess."""

import linecache
from types import FunctionType
from typing import Any

import numpy as np

from helpers.keyboard import slip_in_lines
from helpers.text import tr
from mt_classroom.tutor import guard, learner_code
from mt_classroom.tutor.attempts import Attempt
from mt_classroom.tutor.errors import advise
from mt_classroom.tutor.exercise import Function, answers_before
from mt_classroom.tutor.guard import Stopped
from mt_classroom.tutor.repairs import Repair, Search
from mt_classroom.tutor.results import agree, difference, first_difference, is_huge, show
from mt_classroom.tutor.trial import Trial


def explain(
    function: Function, trial: Trial, attempts: list[Attempt]
) -> tuple[list[str], Repair | None]:
    """A headline and the details. Also the repair, of which they tell only the line and kind."""
    number = _most_telling(trial, attempts)
    yours, expected = attempts[number], trial.expected[number]
    if blame := _earlier_answer(function, trial, yours):
        return blame, None
    lines = [_headline(yours, expected, trial.parameters)]
    if typing_slip := _typing_slip(function, yours):
        return [*lines, typing_slip, *_example(yours, expected, trial.parameters)], None

    known, guesses = trial.known_results(attempts)
    repair, facts = None, []
    if isinstance(function, FunctionType) and not is_huge(yours.value):
        facts = _facts_about_the_code(function, yours)
        # An added step can hide a slip elsewhere, so the exercise's own words come first.
        repair = Search(function, trial, number).find(may_add=not known)
    if yours.error and (not repair or repair.line != yours.line):
        lines.append(_place(yours))
    if yours.error and yours.code and yours.code.co_name in answers_before(trial.name):
        lines.append(tr("That earlier answer passes its own check, but gets another input here."))
    lines += [*facts, _advice(yours, trial.parameters), *known]
    if repair:
        lines += [tr("Look at line {line}, in {name}:", line=repair.line, name=repair.name)]
        lines += [repair.old, repair.kind]
    elif guesses and not facts:
        lines += [tr("Slips that give exactly this (yours may be another):")]
        lines += [f"- {guess}" for guess in guesses]
    lines += _example(yours, expected, trial.parameters)
    if not repair:
        lines += _variables(yours, trial.parameters)
    return [*lines, _printed(yours)], repair


def explain_error(yours: Attempt, function: Function) -> list[str]:
    """For an exercise that has no single right result to show."""
    advice = _typing_slip(function, yours) or _advice(yours, [])
    return [_headline(yours, None, []), _place(yours), advice]


def _most_telling(trial: Trial, attempts: list[Attempt]) -> int:
    """The input to show: one that never ended, or the first whose result is not even close."""
    failures = trial.failures(attempts)
    if isinstance(attempts[-1].error, Stopped):
        return failures[-1]
    far_off = [i for i in failures if not attempts[i].gives(trial.expected[i], within=0.005)]
    return (far_off or failures)[0]


def _line(yours: Attempt) -> str:
    return linecache.getline(yours.code.co_filename, yours.line).strip() if yours.code else ""


def _place(yours: Attempt) -> str:
    if yours.code is None:
        return ""
    name, text = yours.code.co_name, _line(yours)
    return tr("Your line {line}, in {name}: {text}", line=yours.line, name=name, text=text)


def _printed(yours: Attempt) -> str:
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


def _typing_slip(function: Function, yours: Attempt) -> str:
    lines: list[tuple[int, str]] = []
    for own in learner_code.own_functions(function).values():
        code = learner_code.source(own)
        for line in (own.__doc__ or "").splitlines():  # a docstring may hold any character
            code = code.replace(line.strip(), "", 1)
        lines += enumerate(code.splitlines(), own.__code__.co_firstlineno)
    return slip_in_lines(lines, yours.error)


def _advice(yours: Attempt, parameters: list[str]) -> str:
    if isinstance(yours.error, Stopped):
        return tr("A loop ends only if each round brings it nearer to its end. Does yours?")
    if yours.error:
        return advise(yours.error, _line(yours), list(yours.code.co_varnames)) if yours.code else ""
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
    earlier, own = answers_before(trial.name), learner_code.own_functions(function)
    if type(yours.error) is NameError and yours.error.name in earlier:
        return [
            tr("it uses `{name}`, which does not exist yet.", name=yours.error.name),
            tr("Write that earlier answer and run its cell. Then run this cell again."),
        ]
    for name in filter(own.get, earlier):
        its_trial = Trial(name)
        if learner_code.is_untouched(own[name]):
            headline = tr("it uses `{name}`, which you have not written yet.", name=name)
        elif its_trial.failures(its_trial.run(own[name])):
            headline = tr("it uses your `{name}`, which does not pass its own check.", name=name)
        else:
            continue
        return [headline, tr("Get check({name}) to pass first.", name=name)]
    return []


def _example(yours: Attempt, expected: Any, parameters: list[str]) -> list[str]:
    lines = []
    for name, value in zip(parameters, yours.case, strict=True):
        text = f"np.array({show(value)})" if isinstance(value, np.ndarray) else show(value)
        lines.append(tr("Input {name} = {value}", name=name, value=text))
    if not yours.error and yours.changed_input is None:
        lines.append(tr("You gave: {value}", value=show(yours.value)))
    lines.append(tr("Expected: {value}", value=show(expected)))
    return [*lines, first_difference(yours.value, expected)]


def _variables(yours: Attempt, parameters: list[str]) -> list[str]:
    """The values that the function made. Unchanged inputs are left out."""
    inputs, lines = dict(zip(parameters, yours.case, strict=True)), []
    for name, value in yours.variables.items():
        if name.isidentifier() and not (name in inputs and agree(value, inputs[name])):
            shape = getattr(value, "shape", ())
            title = tr("{name}, shape {shape}", name=name, shape=shape) if shape else name
            lines.append(f"· {title}: " + show(value).replace("\n", "\n    "))
    if lines:
        return [tr("Your variables at the end:"), *lines]
    if yours.error:
        return []
    return [tr("Give each step a variable of its own, and the check will show their values.")]
