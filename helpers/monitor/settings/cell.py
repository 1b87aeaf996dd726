"""Watch lesson 07's settings cell from outside, because a cell with a typing slip never runs.

Before the cell runs, its old settings and all that came of them are forgotten. After it has run,
the settings are checked. So no later cell can report on the file before.
"""

import re
import traceback
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from helpers.text import ipython_shell, tr

EXAMPLES = {
    "FILE": r'r"C:\data\press.csv"',
    "NORMAL_ROWS": "[(0, 960)]",
    "NEW_FILE": r'r"C:\data\today.csv"',
    "MISSING": "[-999, 9999]",
    "FALSE_ALARM_RATE": "0.01",
    "SHEET": '"Sheet2"',
    "PRODUCT": '"品番"',
    "ANSWERS": '("判定", "NG")',
    "COLUMNS": '["油温", "圧力"]',
    "SENSORS": '["油温", "圧力"]',
    "IGNORE": '["No."]',
    "READ_OPTIONS": "dict(header_line=3)",
}
# The lesson's names for what it makes from the settings.
RESULTS = {"table", "is_normal", "normal", "new", "report", "alarms", "saved_as"}
RESULTS |= {"baseline_file", "next_day", "next_report", "answers"}


class Slip(ValueError):
    """A mistake that its message explains, so Jupyter shows no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"✗ {self}"]


def slip_in(name: str, problem: str, example: str | None = None) -> Slip:
    return Slip(
        tr(
            "{name}: {problem}\n  For example: {name} = {example}",
            name=name,
            problem=problem,
            example=example or EXAMPLES[name],
        )
    )


def _names_set(code: str) -> list[str]:
    return re.findall(r"^\s*(\w+)\s*=", unicodedata.normalize("NFKC", code), re.MULTILINE)


class Watcher:
    """Outside Jupyter it does nothing, as an error stops a program anyway."""

    def __init__(self, names: dict[str, Any], check: Callable[[], None]) -> None:
        self.names, self.check, self.has_slip = names, check, False
        self.code: str | None = None  # of the settings cell, while that runs
        self.set_by: dict[str, set[str]] = {}  # each settings cell's id, and what it has set
        self.shell = ipython_shell()
        if self.shell is None or self.shell.user_ns is not names:
            return
        for event, callback in [("pre_run_cell", self.before), ("post_run_cell", self.after)]:
            for earlier in list(self.shell.events.callbacks[event]):
                if isinstance(watcher := getattr(earlier, "__self__", None), Watcher):
                    self.set_by, self.has_slip = watcher.set_by, watcher.has_slip
                    self.shell.events.unregister(event, earlier)
            self.shell.events.register(event, callback)
        self.shell.set_custom_exc((Exception,), lambda *args, **_: self.show(args[2]))

    def before(self, cell: Any) -> None:
        settings = EXAMPLES.keys() & _names_set(cell.raw_cell)
        self.code = None
        if len(settings) >= 3 or cell.cell_id in self.set_by:
            self.code, self.has_slip = cell.raw_cell, True
            for name in RESULTS | settings | self.set_by.get(cell.cell_id, set()):
                self.names.pop(name, None)
            if cell.cell_id:
                self.set_by[cell.cell_id] = settings

    def after(self, result: Any) -> None:
        code, self.code = self.code, None
        if code is None or not result.success:
            return
        try:
            for name in _names_set(code):
                meant = get_close_matches(name.upper(), EXAMPLES, 1, 0.75)
                if meant and name not in EXAMPLES and len(re.findall(rf"\b{name}\b", code)) == 1:
                    raise slip_in(meant[0], tr("You wrote its name as {name}.", name=name))
            self.check()
            self.has_slip = False
        except Exception as error:
            self.show(error)
            result.error_in_exec = error  # this stops Run All

    def show(self, error: BaseException) -> None:
        """Errors that we can explain lose their traceback. Any other is shown as usual."""
        frames = list(traceback.walk_tb(error.__traceback__))
        is_ours = frames and frames[-1][0].f_globals.get("__name__", "").startswith("helpers.")
        if self.code is not None and (isinstance(error, SyntaxError) or len(frames) == 2):
            line = error.lineno if isinstance(error, SyntaxError) else frames[-1][1]
            blank = self.code[: -len(self.code.lstrip())].count("\n")  # IPython skips these
            error = _typing_slip(self.code.splitlines()[: blank + (line or 1)], error)
        elif isinstance(error, NameError) and error.name in RESULTS | EXAMPLES.keys():
            error = Slip(
                tr(
                    "This cell needs the cells above it. If the settings cell in section 1 shows "
                    "a ✗, correct it. Then choose Run → Run All Cells."
                )
            )
        elif isinstance(error, ValueError) and is_ours:
            error = Slip(error)
        self.shell.showtraceback((type(error), error, error.__traceback__), tb_offset=1)


def _typing_slip(lines: list[str], error: BaseException) -> Slip:
    """`lines` end with the one at which Python stopped."""
    line = lines[-1]
    outside_quotes = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", line)
    if wide := re.search(r"[\u3000-\u303f\uff01-\uff5e“”‘’−]", outside_quotes):
        advice = tr(
            "{sign!r} is a full-width or curly sign. Turn Japanese input off, and type it again.",
            sign=wide[0],
        )
    elif "\\" in line:
        advice = tr("A path needs quotes, an r before the first quote, and no \\ at its end.")
    elif isinstance(error, NameError):
        advice = tr("Text needs quotes around it, and None needs its capital N.")
    else:
        advice = tr("Check its quotes, commas and brackets.")
    problem = tr(
        "Python cannot read line {number}: {line}\n  {advice}",
        number=len(lines),
        line=line.strip(),
        advice=advice,
    )
    settings = [name for name in _names_set("\n".join(lines)) if name in EXAMPLES]
    return slip_in(settings[-1], problem) if settings else Slip(problem)
