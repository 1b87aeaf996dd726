"""Call a function on one test input, and record all that happened."""

import contextlib
import copy
import inspect
import io
import tempfile
import traceback
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from helpers.tutor.exercise import Case, CsvFile, Function
from helpers.tutor.guard import Guard, Stopped
from helpers.tutor.results import agree


@dataclass
class Attempt:
    case: Case
    value: Any = None
    error: BaseException | None = None
    changed_input: int | None = None  # the position of an input that the function changed
    printed: str = ""
    code: CodeType | None = None  # the learner's function in which it ended
    line: int = 0  # where it returned, raised an error or was stopped
    variables: dict[str, Any] = field(default_factory=dict)

    def gives(self, expected: Any) -> bool:
        return not self.error and self.changed_input is None and agree(self.value, expected)


class Interrupted(KeyboardInterrupt):
    """The learner pressed the stop button during this attempt."""

    def __init__(self, function: Function, during: Attempt) -> None:
        self.function, self.during = function, during


class _Screen(io.StringIO):
    """Keeps only the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 600 - self.tell())])
        return len(text)


def attempt(function: Function, case: Case, seconds: float | None = None) -> Attempt:
    result, screen = Attempt(case), _Screen()
    guard = Guard(getattr(inspect.unwrap(function), "__globals__", {}), seconds)
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(screen))
        stack.enter_context(contextlib.redirect_stderr(screen))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        # Newer NumPy refuses this, and an answer must get the same verdict with every version.
        warnings.filterwarnings("error", "Conversion of an array with ndim > 0")
        inputs = [_prepare(item, stack) for item in case]
        try:
            result.value = guard.run(function, inputs)
            for item, path in zip(case, inputs, strict=True):
                if isinstance(item, CsvFile) and item.text is None:
                    result.value = _file_content(path)
        except BaseException as error:
            result.error = error
    result.printed = screen.getvalue()
    frame, result.line = _where_it_ended(guard, result.error)
    if frame:
        result.code, result.variables = frame.f_code, dict(frame.f_locals)
    if isinstance(result.error, KeyboardInterrupt):
        raise Interrupted(function, result)
    for position, (before, after) in enumerate(zip(case, inputs, strict=True)):
        if isinstance(before, np.ndarray) and not _same(before, after):
            result.changed_input = position
    return result


def _prepare(item: Any, stack: contextlib.ExitStack) -> Any:
    """A copy of an input that the function may spoil. A CsvFile becomes a path."""
    if not isinstance(item, CsvFile):
        return copy.deepcopy(item)
    folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
    path = Path(folder, "log.csv")
    if item.text is not None:
        path.write_text(item.text, encoding="utf-8")
    return path


def _where_it_ended(guard: Guard, error: BaseException | None) -> tuple[FrameType | None, int]:
    if isinstance(error, Stopped) and (loop := guard.loop()):
        return loop
    calls = traceback.walk_tb(error.__traceback__ if error else None)
    own = [(frame, line) for frame, line in calls if frame.f_globals is guard.home]
    return own[-1] if own else (guard.frame, guard.frame.f_lineno if guard.frame else 0)


def _same(before: np.ndarray, after: np.ndarray) -> bool:
    """Changing a value and changing it back may leave a rounding error."""
    if before.shape != after.shape:
        return False
    untouched = before.tobytes() == after.tobytes()
    return untouched or np.allclose(before, after, 1e-12, 1e-12, equal_nan=True)


def _file_content(path: Path) -> CsvFile:
    """A written file, with its numbers respelled so that 1.50 and 1.5e+00 count as the same."""

    def respell(cell: str) -> str:
        try:
            return f"{float(cell):g}"
        except ValueError:
            return cell.strip()

    if not path.exists():
        return CsvFile()
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return CsvFile("\n".join(",".join(map(respell, line.split(","))) for line in lines if line))
