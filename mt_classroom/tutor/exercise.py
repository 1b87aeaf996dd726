"""What an exercise is, and where the lessons' exercises are found: in solutions/checks."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any

import numpy as np

from helpers import COURSE

Function = Callable[..., Any]
Case = tuple[Any, ...]
Messages = dict[str, Function | tuple[Function, ...]]  # what to say: code that gives such results


@dataclass(frozen=True)
class Exercise:
    answer: Function  # a right answer; its parameter names appear in messages
    cases: Callable[[np.random.Generator], list[Case]]  # inputs, the smallest first
    mistakes: Messages  # stated as fact, so each must be true of any code with those results
    hints: tuple[str, str, str]  # the idea, the NumPy tool, a skeleton
    suspects: Messages = field(default_factory=dict)  # slips in the code, offered as guesses
    # For a decision with many sound answers: is this result one of them, and what is there to say?
    review: Callable[[Any], tuple[bool, list[str]]] | None = None


@dataclass(frozen=True)
class CsvFile:
    """An input that becomes a real file. Without text, the learner's function must write it."""

    text: str | None = None


@cache
def by_lesson() -> dict[int, dict[str, Exercise]]:
    # The folder is not on Python's path, so it is loaded as a package by its address.
    folder = COURSE / "solutions" / "checks"
    spec = spec_from_file_location("mt_workbook_checks", folder / "__init__.py")
    assert spec is not None
    sys.modules[spec.name] = module_from_spec(spec)
    names = sorted(path.stem for path in folder.glob("lesson[0-9][0-9].py"))
    return {int(name[-2:]): import_module(f"{spec.name}.{name}").EXERCISES for name in names}


def by_name() -> dict[str, Exercise]:
    return {name: found for lesson in by_lesson().values() for name, found in lesson.items()}


def answers_before(name: str) -> list[str]:
    """The exercises that come before this one in its notebook."""
    names = next(list(lesson) for lesson in by_lesson().values() if name in lesson)
    return names[: names.index(name)]
