"""Find a slip by trying small changes to the learner's code, in the sandbox, until one passes."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import NamedTuple

from helpers.text import tr
from mt_classroom.tutor import edits, guard, sandbox
from mt_classroom.tutor.attempts import attempt
from mt_classroom.tutor.exercise import answers_before
from mt_classroom.tutor.learner_code import own_functions, source
from mt_classroom.tutor.trial import Trial

# Counted in lines and calls, not in seconds, so that every computer finds the same repairs.
STEPS_IN_ALL, STEPS_FOR_ONE_INPUT, STEPS_TO_DEFINE = 300_000, 30_000, 200
# Code that no teacher would write, even if it passes.
POINTLESS = re.compile(
    r"\b([a-z]\w*) *[-/] *\1 *[]):\n]"  # x - x
    r"|([*/] *1|[-+] *0)(?![\w.])"  # x * 1 and x + 0
    r"|\*\* *\w+ *\*\*"  # 24**60**60, which would never end
)


class Repair(NamedTuple):
    name: str  # of the function
    line: int
    kind: str  # the kind of slip, in words that do not give the cure away
    old: str
    new: str


def _kinds() -> dict[Callable[[edits.Text], Iterator[edits.Edit]], str]:
    return {
        edits.indentation: tr("The indentation decides what is inside a loop or an `if`."),
        edits.lost_results: tr("A result is kept only if it is stored or returned."),
        edits.habits: tr("Python may read this in another way than you meant."),
        edits.axes: tr("Check rows against columns: axis 0 goes down, and axis 1 across."),
        edits.brackets: tr("Brackets decide what belongs together."),
        edits.removals: tr("It may have one step too many."),
        edits.operators: tr("Check the operator, and what is on each side of it."),
        edits.closing_brackets: tr("Check what belongs inside the function's brackets."),
        edits.numbers: tr("Check each number. Is it the right one, and is it always the same?"),
        edits.tools: tr("Check which function is called."),
        edits.order: tr("Check the order."),
        edits.variables: tr("Check which value is used where."),
        edits.additions: tr("It may need one more step."),
    }


def variants(text: edits.Text, changes: Iterator[edits.Edit]) -> Iterator[str]:
    """Each change alone. Then equal changes together, because a slip is often made twice."""
    alike = defaultdict(list)
    for edit in dict.fromkeys(changes):
        alike[text.source[edit.start : edit.end].strip(), edit.new.strip()].append(edit)
        yield text.edited(edit)
    yield from (text.edited(*group) for group in alike.values() if len(group) > 1)


class Search:
    def __init__(self, function: FunctionType, trial: Trial, failed_input: int) -> None:
        self.function, self.own = function, own_functions(function)
        self.sources = {name: source(own) for name, own in self.own.items()}
        self.leave, self.steps_left = answers_before(trial.name), STEPS_IN_ALL
        self.tests = list(zip(map(sandbox.inputs, trial.cases), trial.expected, strict=True))
        self.tests.insert(0, self.tests.pop(failed_input))

    def passes(self, changes: dict[str, str]) -> bool:
        """Does every input pass, if these functions have these texts?"""
        self.steps_left -= STEPS_TO_DEFINE
        text = "\n".join((self.sources | changes).values())
        altered = sandbox.define(text, self.function.__globals__).get(self.function.__name__)
        if altered is None:
            return False
        for case, right in self.tests:
            result = attempt(altered, case, guard.SECONDS, STEPS_FOR_ONE_INPUT)
            self.steps_left -= result.steps
            if isinstance(result.error, guard.Stopped) and result.error.guard.is_over_limit:
                self.steps_left = -1  # a few steps took all the time or memory: do not risk more
            if not result.gives(right):
                return False
        return True

    def find(self, may_add: bool) -> Repair | None:
        """The first change that passes. Earlier answers are left as they are."""
        are_plain = all(t.startswith(f"def {name}(") for name, t in self.sources.items())
        if not are_plain or self.passes({}):  # then the cause is outside of these texts
            return None
        texts = {n: edits.Text(text) for n, text in self.sources.items() if n not in self.leave}
        kinds = _kinds()
        if not may_add:
            del kinds[edits.additions]
        for kind, (name, text) in itertools.product(kinds, texts.items()):
            for variant in variants(text, kind(text)):
                if self.steps_left < 0:
                    return None
                is_sensible = len(POINTLESS.findall(variant)) <= len(POINTLESS.findall(text.source))
                if is_sensible and self.passes({name: variant}):
                    return self._smallest(name, text.lines, variant.split("\n"), kinds[kind])
        return None

    def _smallest(self, name: str, old: list[str], new: list[str], kind: str) -> Repair:
        for i, line in enumerate(old):  # take back each change that is not needed
            fewer = [*new[:i], line, *new[i + 1 :]]
            if fewer not in (new, old) and self.passes({name: "\n".join(fewer)}):
                new = fewer
        changed = [i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b]
        line_number = self.own[name].__code__.co_firstlineno + changed[0]
        before, after = ("\n".join(lines[i] for i in changed) for lines in (old, new))
        return Repair(name, line_number, kind, before, after)
