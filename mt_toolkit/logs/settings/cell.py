"""Lesson 07's settings: an example of each, and the slips that only their cell's text shows."""

import re
import unicodedata
from difflib import get_close_matches
from typing import Any

from helpers.text import BadInput, ipython_shell, refusal, tr

EXAMPLES = {
    "FILE": r'r"C:\data\press.csv"',
    "NORMAL_ROWS": "[(0, 960)]",
    "NEW_FILE": r'r"C:\data\today.csv"',
    "MISSING": "[-999, 9999]",
    "FALSE_ALARM_RATE": "0.01",
    "SHEET": '"Sheet2"',
    "PRODUCT": '"品番"',
    "ANSWERS": '("判定", "NG")',
    "LIMITS": '{"油温": (None, 70)}',
    "CONDITIONS": '["外気温", "負荷"]',
    "COLUMNS": '["油温", "圧力"]',
    "SENSORS": '["油温", "圧力"]',
    "IGNORE": '["No."]',
    "READ_OPTIONS": "dict(header_line=3)",
}


class Slip(BadInput):
    """A refusal that names its setting."""


def slip_in(name: str, problem: str, example: str | None = None) -> Slip:
    return Slip(
        tr(
            "{name}: {problem}\n  For example: {name} = {example}",
            name=name,
            problem=problem,
            example=example or EXAMPLES[name],
        )
    )


def require_cell_ran(names: dict[str, Any]) -> None:
    """After a typing slip or a misspelt name, a notebook still holds the settings from before."""
    shell = ipython_shell()
    if shell is None or shell.user_ns is not names:
        return
    for number, code in reversed(list(enumerate(shell.history_manager.input_hist_raw))):
        written = re.findall(r"(?m)^\s*(\w+)\s*=", unicodedata.normalize("NFKC", code))
        if len(EXAMPLES.keys() & written) < 3:  # some other cell
            continue
        if number in shell.history_manager.exceptions:
            raise refusal(
                "The settings cell in section 1 stopped with an error. Correct the line that it "
                "shows, and run it again. Text needs quotes, a path needs an r before its quotes, "
                "and brackets, commas and spaces must be half-width."
            )
        for name in set(written) - EXAMPLES.keys():
            meant = get_close_matches(name.upper(), EXAMPLES.keys() - written, 1, 0.75)
            if meant and len(re.findall(rf"\b{name}\b", code)) == 1:  # nothing else uses it
                raise slip_in(meant[0], tr("You wrote its name as {name}.", name=name))
        return
