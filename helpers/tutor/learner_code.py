"""What can be read from a learner's function without running it. Only `source` needs a file."""

import dis
import inspect
import re
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from helpers.tutor.exercise import Function


def is_untouched(function: Function) -> bool:
    """Is the body nothing but a docstring, `...` or `pass`?"""
    idle = {"RESUME", "NOP", "POP_TOP", "RETURN_VALUE"}
    return hasattr(function, "__code__") and all(
        step.opname in idle or ("CONST" in step.opname and step.argval in (None, ...))
        for step in dis.get_instructions(function)
    )


def steps(code: CodeType) -> Iterator[dis.Instruction]:
    """Python's own steps for this code, and for the code that is nested in it."""
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from steps(inner)


def line_of(step: dis.Instruction) -> int:
    return (step.positions and step.positions.lineno) or 0


def own_functions(function: FunctionType) -> dict[str, FunctionType]:
    """This function, and the learner's other functions that it calls, directly or not."""
    found, waiting = {function.__name__: function}, [function]
    while waiting:
        for step in steps(waiting.pop().__code__):
            if step.opname != "LOAD_GLOBAL" or step.argval in found:
                continue
            other = function.__globals__.get(step.argval)
            if isinstance(other, FunctionType) and other.__globals__ is function.__globals__:
                found[step.argval] = other
                waiting.append(other)
    return found


def with_changes(function: FunctionType, changes: dict[str, Any], own: dict[str, Any]) -> Function:
    """A copy that runs new code, or other functions, under some names. The original stays."""
    names = dict(function.__globals__)
    for name, old in own.items():
        new = changes.get(name, old.__code__)
        if isinstance(new, CodeType):
            new = FunctionType(new, names, name, old.__defaults__, old.__closure__)
        names[name] = new
    return names[function.__name__]


def unused_inputs(function: FunctionType) -> list[str]:
    code = function.__code__
    used = set(code.co_cellvars)
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:  # newer Pythons load two names in one step
            used.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return [name for name in code.co_varnames[: code.co_argcount] if name not in used]


def loops_that_never_repeat(function: FunctionType) -> list[int]:
    """The lines of `for` loops that have no way back to their start."""
    own_steps = list(dis.get_instructions(function))
    targets = {step.argval for step in own_steps if "BACKWARD" in step.opname}
    return [
        line_of(step)
        for step in own_steps
        if step.opname == "FOR_ITER" and not targets & {step.offset, step.offset - 2}
    ]


def only_counts(function: Function) -> bool:
    """Does it loop over a `range`, and have no `while`? Then it ends, however slow it is."""
    if not isinstance(function, FunctionType):
        return False
    own = [list(dis.get_instructions(f)) for f in own_functions(function).values()]
    for body in own:
        for_loops = {step.offset for step in body if step.opname == "FOR_ITER"}
        targets = [step.argval for step in body if "BACKWARD" in step.opname]
        if any(not for_loops & {target, target + 2} for target in targets):
            return False
    return any(step.argval == "range" for body in own for step in body)


def lines_to_go_through(code: CodeType, names: set[str], last: int) -> list[int]:
    """The lines that decide something, or work out one of these variables or the result."""
    body = list(dis.get_instructions(code))
    working = {line_of(s) for s in body if re.match("BINARY|UNARY|CALL|COMPARE", s.opname)}
    filling = {line_of(s) for s in body if s.opname == "STORE_SUBSCR" or s.argval == "append"}
    lines = {last} & working
    for step in body:
        stores = step.opname.startswith("STORE") or line_of(step) in filling
        if (stores and names & set(step.argrepr.split(", "))) or "POP_JUMP" in step.opname:
            lines.add(line_of(step))
    empty_lists = {line_of(s) for s in body if s.opname == "BUILD_LIST" and not s.arg} - working
    return sorted(lines - empty_lists)


def source(function: FunctionType) -> str:
    """The text of the function, or "" if Python did not keep it or it cannot stand alone."""
    try:
        text = textwrap.dedent(inspect.getsource(function))
    except (OSError, SyntaxError):
        return ""
    is_plain = text.startswith(f"def {function.__code__.co_name}") and not function.__closure__
    return text if is_plain else ""
