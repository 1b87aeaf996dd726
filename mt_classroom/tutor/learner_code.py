"""What can be read from a learner's function without running it."""

import dis
import inspect
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType

from mt_classroom.tutor.exercise import Function


def is_untouched(function: Function) -> bool:
    """Is the body nothing but a docstring, `...` or `pass`?"""
    idle = {"RESUME", "NOP", "POP_TOP", "RETURN_VALUE"}
    return hasattr(function, "__code__") and all(
        step.opname in idle or ("CONST" in step.opname and step.argval in (None, ...))
        for step in dis.get_instructions(function)
    )


def _names(code: CodeType) -> Iterator[str]:
    """The names from outside that this code uses, and the code that is nested in it."""
    yield from (s.argval for s in dis.get_instructions(code) if s.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def own_functions(function: Function) -> dict[str, FunctionType]:
    """This function, and the learner's other functions that it calls, directly or not."""
    if not isinstance(function, FunctionType):
        return {}
    found, waiting = {function.__name__: function}, [function]
    while waiting:
        for name in _names(waiting.pop().__code__):
            other = function.__globals__.get(name)
            if not isinstance(other, FunctionType) or name in found:
                continue
            if other.__globals__ is function.__globals__:
                found[name] = other
                waiting.append(other)
    return found


def source(function: Function) -> str:
    """The text of the function, or "" if Python did not keep it."""
    try:
        return textwrap.dedent("".join(inspect.getsourcelines(function)[0]))
    except (OSError, SyntaxError, TypeError):
        return ""


def unused_inputs(function: FunctionType) -> list[str]:
    code = function.__code__
    used = set(code.co_cellvars)
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:  # newer Pythons load two names in one step
            used.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return [name for name in code.co_varnames[: code.co_argcount] if name not in used]


def loops_that_never_repeat(function: FunctionType) -> list[int]:
    """The lines of `for` loops that have no way back to their start."""
    steps = list(dis.get_instructions(function))
    targets = {step.argval for step in steps if "BACKWARD" in step.opname}
    return [
        (step.positions and step.positions.lineno) or 0
        for step in steps
        if step.opname == "FOR_ITER" and not targets & {step.offset, step.offset - 2}
    ]


def only_counts(function: Function) -> bool:
    """Does it loop over a `range`, and have no `while`? Then it ends, however slow it is."""
    text = "".join(map(source, own_functions(function).values()))
    return "range(" in text and "while " not in text
