"""Call a function on one test input, and record all that happened."""

import contextlib
import copy
import inspect
import io
import math
import tempfile
import traceback
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from mt_classroom.tutor.exercise import Case, CsvFile, Function
from mt_classroom.tutor.guard import Guard, Stopped
from mt_classroom.tutor.results import ROUNDING, agree

DATA = np.ndarray | np.generic | int | float | str | list | tuple | dict | None


@dataclass
class Attempt:
    case: Case
    value: Any = None
    error: BaseException | None = None
    changed_input: int | None = None  # the position of an input that the function changed
    printed: str = ""
    steps: int = 0  # the lines and calls that it took
    code: CodeType | None = None  # the learner's function in which it ended
    line: int = 0  # where it returned, raised an error or was stopped
    variables: dict[str, Any] = field(default_factory=dict)

    def gives(self, expected: Any, within: float = ROUNDING) -> bool:
        return not self.error and self.changed_input is None and agree(self.value, expected, within)


class _Screen(io.StringIO):
    """Keeps only the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 600 - self.tell())])
        return len(text)


def attempt(
    function: Function, case: Case, seconds: float = math.inf, steps: float = math.inf
) -> Attempt:
    result, screen = Attempt(case), _Screen()
    guard = Guard(getattr(inspect.unwrap(function), "__globals__", {}), seconds, steps)
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(screen))
        stack.enter_context(contextlib.redirect_stderr(screen))
        stack.enter_context(np.errstate(all="ignore"))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        # Newer NumPy refuses this, and an answer must get the same verdict with every version.
        warnings.filterwarnings("error", "Conversion of an array with ndim > 0")
        inputs = [_prepare(item, stack) for item in case]
        try:
            result.value = guard.run(function, inputs)
        except (Exception, SystemExit, Stopped) as error:
            result.error = error
        _note_where_it_ended(result, guard)
        for position, (before, after) in enumerate(zip(case, inputs, strict=True)):
            if isinstance(before, np.ndarray) and not _same(before, after):
                result.changed_input = position
            if isinstance(before, CsvFile) and before.text is None and not result.error:
                result.value = _file_content(after)
    result.printed, result.steps = screen.getvalue(), guard.steps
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


def _note_where_it_ended(result: Attempt, guard: Guard) -> None:
    """Keep only data, and let go of the rest: then Python closes a file that was left open."""
    calls = traceback.walk_tb(result.error.__traceback__ if result.error else None)
    places = [(guard.frame, guard.frame.f_lineno)] if guard.frame else []
    places += [(frame, line) for frame, line in calls if frame.f_globals is guard.home]
    guard.frame = None
    if places:
        frame, result.line = guard.loop() or places[-1]
        result.code = frame.f_code
        result.variables = {n: v for n, v in frame.f_locals.items() if isinstance(v, DATA)}
    guard.last_lines.clear()
    if result.error:
        result.error.__traceback__ = None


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
