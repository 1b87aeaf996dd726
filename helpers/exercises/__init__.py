"""What each exercise asks for, one file per lesson. These files hold the answers: spoilers!"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numpy as np

Function = Callable[..., Any]


@dataclass(frozen=True)
class Exercise:
    answer: Function  # a right answer; its parameter names appear in messages
    cases: Callable[[np.random.Generator], list[tuple[Any, ...]]]  # inputs, the smallest first
    mistakes: dict[str, Function | tuple[Function, ...]]  # what to say: code that deserves it
    hints: tuple[str, str, str]  # the idea, the NumPy tool, a skeleton


@dataclass(frozen=True)
class CsvFile:
    """An input that becomes a real file. Without text, the learner's function must write it."""

    text: str | None = None


@cache
def by_lesson() -> dict[int, dict[str, Exercise]]:
    files = sorted(module.name for module in iter_modules(__path__))
    return {
        int(name.removeprefix("lesson")): import_module(f"{__name__}.{name}").EXERCISES
        for name in files
        if name.startswith("lesson")
    }


def by_name() -> dict[str, Exercise]:
    return {name: found for lesson in by_lesson().values() for name, found in lesson.items()}


def related_table(rng: np.random.Generator, n: int, k: int) -> np.ndarray:
    """Made-up measurements whose columns are correlated and differ in mean and spread."""
    z = rng.normal(size=(n, k)) + rng.normal(size=(n, 1)) * rng.choice([-1.5, 1, 2], k)
    return np.round(z * rng.uniform(0.5, 4, k) + rng.uniform(5, 50, k), 1)
