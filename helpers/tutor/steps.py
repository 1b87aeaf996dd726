"""Show the learner's own steps on one input, and which of them the worked solution shares."""

import ast
import copy
import json
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from helpers import COURSE
from helpers.tutor.attempts import Attempt, attempt
from helpers.tutor.exercise import Case, by_lesson
from helpers.tutor.results import agree, is_data

VALUES = (ast.Name, ast.Attribute, ast.Subscript, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Call)


def _solution_parts(lesson: int) -> list[ast.stmt]:
    """The imports and functions in a lesson's solutions notebook."""
    parts: list[ast.stmt] = []
    for path in (COURSE / "solutions").glob(f"{lesson:02}_*.ipynb"):
        try:
            for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
                if cell["cell_type"] == "code":
                    parts += ast.parse("".join(cell["source"])).body
        except (ValueError, SyntaxError):  # someone has been typing in it
            return []
    return [p for p in parts if isinstance(p, ast.Import | ast.ImportFrom | ast.FunctionDef)]


class _NoteEveryValue(ast.NodeTransformer):
    """Turns `a + b` into `note(note(a) + note(b))`."""

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if isinstance(node, VALUES) and not is_stored:
            return ast.Call(ast.Name("_note", ast.Load()), [node], [])
        return node


@cache
def _noting_solution(name: str) -> CodeType:
    lesson = next(number for number, names in by_lesson().items() if name in names)
    module = _NoteEveryValue().visit(ast.Module(_solution_parts(lesson), []))
    return compile(ast.fix_missing_locations(module), "<solution>", "exec")


def _solution_values(name: str, case: Case) -> list[Any]:
    values: list[Any] = []

    def note(value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic | int | float | str | list):
            values.append(copy.deepcopy(value))
            del values[150:-150]  # of a long loop, keep the start and the end
        return value

    names: dict[str, Any] = {"_note": note}
    exec(_noting_solution(name), names)
    if name in names:
        attempt(names[name], case)
    return values


def shared_with_solution(name: str, attempts: list[Attempt]) -> set[str]:
    """The learner's variables whose values come up in the worked solution, on each input."""
    shared, telling = set(attempts[0].variables), set()
    for yours in attempts:
        shared &= _found_in(_solution_values(name, yours.case), yours)
        # To be an input, the wrong result itself, or all 0 or False, is no sign of a right step.
        blanks = [np.zeros_like(value) for value in yours.variables.values() if is_data(value)]
        telling |= shared - _found_in([*yours.case, yours.value, *blanks], yours)
    return shared & telling


def _found_in(values: list[Any], yours: Attempt) -> set[str]:
    data = {name: value for name, value in yours.variables.items() if is_data(value)}
    return {name for name in data if any(agree(data[name], other) for other in values)}


def own_variables(yours: Attempt, parameters: list[str]) -> dict[str, Any]:
    """The numbers, texts and arrays that the function made. Unchanged inputs are left out."""
    inputs = dict(zip(parameters, yours.case, strict=True))
    return {
        name: value
        for name, value in yours.variables.items()
        if name.isidentifier()
        and (is_data(value) or isinstance(value, list | dict | None))
        and not (name in inputs and agree(value, inputs[name]))
    }
