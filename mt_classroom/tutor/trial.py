"""An exercise's inputs, and what they show about an answer."""

import inspect

import numpy as np

from helpers.text import translated
from mt_classroom.tutor import guard
from mt_classroom.tutor.attempts import Attempt, attempt
from mt_classroom.tutor.exercise import Function, Messages, by_name
from mt_classroom.tutor.learner_code import only_counts
from mt_classroom.tutor.results import agree, is_data

STEPS_AFTER_FAILING = 200_000


class Trial:
    def __init__(self, name: str) -> None:
        self.name, self.exercise = name, by_name()[name]
        self.parameters = list(inspect.signature(self.exercise.answer).parameters)
        self.cases = self.exercise.cases(np.random.default_rng(0))
        self.expected = [attempt(self.exercise.answer, case).value for case in self.cases]

    def run(self, function: Function) -> list[Attempt]:
        """Try each input. But once the function has failed, do not wait for a slow one."""
        seconds = guard.SECONDS * (3 if only_counts(function) else 1)
        attempts, failed = [], False
        for case, right in zip(self.cases, self.expected, strict=True):
            attempts.append(attempt(function, case, seconds))
            failed = failed or not attempts[-1].gives(right)
            is_slow = sum(yours.steps for yours in attempts) > STEPS_AFTER_FAILING
            if isinstance(attempts[-1].error, guard.Stopped) or (failed and is_slow):
                break
        return attempts

    def failures(self, attempts: list[Attempt]) -> list[int]:
        return [i for i, yours in enumerate(attempts) if not yours.gives(self.expected[i])]

    def known_results(self, attempts: list[Attempt]) -> tuple[list[str], list[str]]:
        """What the exercise says about code that behaves like the learner's: facts, and guesses."""
        if isinstance(attempts[-1].error, guard.Stopped) or all(map(_is_blank, attempts)):
            return [], []
        facts = _matching(self.exercise.mistakes, attempts)
        guesses = _matching(self.exercise.suspects, attempts)
        saw_enough = len(attempts) == len(self.cases) and not all(a.error for a in attempts)
        return (facts, guesses) if saw_enough and len(facts) == 1 else ([], facts + guesses)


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
