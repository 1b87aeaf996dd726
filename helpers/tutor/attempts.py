"""Call a function on one test input, and record all that happened."""

import contextlib
import copy
import dis
import io
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from helpers.tutor.exercise import CsvFile, Function


@dataclass
class Attempt:
    value: Any = None
    error: BaseException | None = None
    changed_input: int | None = None  # the position of an input that the function changed
    printed: str = ""


def is_untouched(function: Function) -> bool:
    """Is the body nothing but a docstring, `...` or `pass`?"""
    idle = {"RESUME", "NOP", "POP_TOP", "RETURN_VALUE"}
    return hasattr(function, "__code__") and all(
        step.opname in idle or ("CONST" in step.opname and step.argval in (None, ...))
        for step in dis.get_instructions(function)
    )


def attempt(function: Function, case: tuple[Any, ...]) -> Attempt:
    result, screen = Attempt(), io.StringIO()
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(screen))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        inputs, to_write = list(copy.deepcopy(case)), None
        for position, item in enumerate(case):
            if isinstance(item, CsvFile):
                folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
                path = Path(stack.enter_context(folder), "log.csv")
                inputs[position] = path
                if item.text is None:
                    to_write = path
                else:
                    path.write_text(item.text, encoding="utf-8")
        try:
            result.value = function(*inputs)
            if to_write:
                result.value = _file_content(to_write)
        except (Exception, SystemExit) as error:
            result.error = error
    for position, (before, after) in enumerate(zip(case, inputs, strict=True)):
        if isinstance(before, np.ndarray) and not _same(before, after):
            result.changed_input = position
    result.printed = screen.getvalue()
    return result


def _same(before: np.ndarray, after: np.ndarray) -> bool:
    """Changing a value and changing it back may leave a rounding error."""
    return before.shape == after.shape and np.allclose(before, after, 1e-12, 1e-12, equal_nan=True)


def _file_content(path: Path) -> CsvFile:
    """A written file, with its numbers respelled so that 1.50 and 1.5e+00 count as the same."""

    def respell(cell: str) -> str:
        try:
            return f"{float(cell):g}"
        except ValueError:
            return cell.strip()

    if not path.exists():
        return CsvFile()
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    return CsvFile("\n".join(",".join(map(respell, line.split(","))) for line in lines if line))
