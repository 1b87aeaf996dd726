"""Find the data in a text, from its first and last lines.

The rule: the commonest pattern of numbers, dates and text marks the data. Rows above and below
belong to it as long as they fit that pattern.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from helpers.files.tables.cells import (
    ERROR_WORD,
    Kind,
    is_statistic,
    marks_a_total,
    plain,
    to_number,
)
from helpers.files.tables.lines import Row, find_separator, line_start, rows_of
from helpers.files.tables.reading import NoTable, Options
from helpers.files.tables.source import UNREADABLE
from helpers.text import refusal, tr


@dataclass
class Pattern:
    kinds: list[Kind]
    key: int | None  # the column that holds the time or a counter

    @cached_property
    def sensors(self) -> list[int]:
        return [j for j, kind in enumerate(self.kinds) if kind == "number" and j != self.key]

    def fits(self, row: Row) -> bool:
        """Could this row be a sample?"""
        dates = [j for j, kind in enumerate(self.kinds) if kind == "date" and row.kind(j) == "text"]
        if not row.filled or any(marks_a_total(row.cells[j]) for j in dates):
            return False
        if self.key is None:
            return self._fits_by_readings(row)
        return self._fits_by_key(row, self.key)

    def _fits_by_readings(self, row: Row) -> bool:
        kinds = [row.kind(j) for j in self.sensors]
        numbers = kinds.count("number")
        # Where the first column holds text, totals are judged later, with all the rows in sight.
        if "date" in kinds or (self.kinds[0] != "text" and is_statistic(row.filled[0])):
            return False
        words = [plain(row.cells[j]) for j in self.sensors if row.kind(j) == "text"]
        strange = [word for word in words if not ERROR_WORD.fullmatch(word)]
        if len(row.cells) < len(self.kinds):  # its last cells are missing, or it is a setting
            return numbers > 0 and ("text" not in row.kinds or 2 * numbers > len(kinds))
        if numbers:
            return len(strange) <= numbers
        return not strange and bool(words or not row.kinds)

    def _fits_by_key(self, row: Row, key: int) -> bool:
        numbers = [row.kind(j) for j in self.sensors].count("number")
        if row.kind(key) == self.kinds[key]:
            # "Start,2026/3/2 9:00" is a setting, also where the second column holds the time.
            if numbers or row.kind(0) != "text":
                return True
            return self.kinds[0] == "text" and len(row.cells) >= len(self.kinds)
        if 2 * numbers <= len(self.sensors) or is_statistic(row.filled[0]):
            return False
        # It has its readings. Its time may be missing or damaged, or its number may be 21R.
        label = plain(row.cell(key))
        if row.kind(key) == "empty":
            return row.kind(0) in ("empty", self.kinds[0])
        if self.kinds[key] == "number":
            is_whole_row = numbers == len(self.sensors) > 1
            return (is_whole_row or bool(re.search(r"\d", label))) and not label.startswith("#")
        return label[0].isdigit() or bool(ERROR_WORD.fullmatch(label))

    def is_names(self, row: Row) -> bool:
        """Does it hold different words, in the columns where the data have numbers or dates?"""
        columns = [j for j, kind in enumerate(self.kinds) if kind in ("number", "date")]
        words = [plain(row.cells[j]) for j in columns if row.kind(j) == "text"]
        words = [word for word in words if not ERROR_WORD.fullmatch(word)]
        return not row.values and len(set(words)) == len(words) > len(columns) / 2


@dataclass
class Layout:
    text: bytes
    separator: str
    pattern: Pattern
    above: list[Row]
    sample: list[Row]  # the first rows of data
    below: list[Row]
    end: int  # where in the text the data end

    def line_of(self, row: Row) -> str:
        return self.text[row.start : row.end].decode().rstrip()

    def column(self, j: int) -> list[str]:
        """The first cells of a column that hold something."""
        return [row.cell(j) for row in self.sample if row.values and row.kind(j) != "empty"]


def find_layout(text: bytes, separator: str | None, options: Options) -> Layout:
    if options.last_line:
        text = text[: line_start(text, options.last_line + 1)]
    start = line_start(text, options.header_line or 1)
    mark = separator or find_separator(text[start : start + 200_000])
    head = _head(text, mark, start, options.header_line or 1)
    given = head[:1] if options.header_line else []
    head = head[len(given) :]

    typical = _typical_rows(head)
    first, last = head.index(typical[0]), head.index(typical[-1])
    pattern = Pattern(typical[0].kinds, _key(head[first : last + 1]))
    top = _top(head, first, pattern)
    end, below = _bottom(text, mark, pattern, typical)
    sample = [row for row in head[top:] if row.start < end]
    layout = Layout(text, mark, pattern, given + head[:top], sample, below, end)

    lines = (layout.line_of(row).strip() for row in sample if row.values)
    if not separator and mark == "," and all(re.fullmatch(r"[+-]?[\d.]+(,\d+)?", s) for s in lines):
        if options.decimal == ",":  # each line, such as 56,63, is one number
            return find_layout(text, ";", options)
        if layout.above and len(layout.above[-1].cells) == 1:
            raise refusal('Give decimal="," if 1,5 is one number, or separator="," if two.')
    return layout


def _head(text: bytes, separator: str, start: int, line: int) -> list[Row]:
    """Enough rows to get past a long block of settings, and few enough to be quick."""
    rows: list[Row] = []
    filled = values = run = 0
    for row in rows_of(text, separator, start, line):
        has_seen_enough = filled > 2000 or (filled > 60 and values > 1500) or len(rows) > 20_000
        if run > 40 or has_seen_enough:
            break
        rows.append(row)
        filled += bool(row.filled)
        values += row.values
        # A long run of rows that start with a time or a number is data for certain.
        run = run + 1 if row.kind(0) in ("number", "date") and row.values > 1 else 0
    return rows


def _typical_rows(head: list[Row]) -> list[Row]:
    """The rows with the commonest pattern. A row with more values has more say."""
    rows = [row for row in head if row.values]
    rows = [row for row in rows if not is_statistic(row.filled[0])] or rows
    if not rows:
        raise NoTable(tr('Found no rows of numbers. If it has some, try separator=";" or ",".'))
    rows = [row for row in rows if "number" in row.kinds] or rows
    votes: Counter[tuple[Kind, ...]] = Counter()
    for row in rows:
        votes[tuple(row.kinds)] += row.values**2
    kinds = list(votes.most_common(1)[0][0])
    typical = [row for row in rows if row.kinds == kinds]

    # Settings such as "Interval,60" can look like data. Then the names come after them.
    pattern = Pattern(kinds, None)
    names = next((r for r in head if len(r.kinds) >= len(kinds) and pattern.is_names(r)), None)
    if names and kinds[0] == "text" and names.line < typical[len(typical) // 2].line:
        return [row for row in typical if row.line > names.line]
    return typical


def _key(rows: list[Row]) -> int | None:
    """A column that gives nearly every row a date, or else a first column that counts evenly."""
    kinds = rows[0].kinds
    rows = [row for row in rows if "number" in row.kinds] or rows
    for j, kind in enumerate(kinds):
        if kind == "date" and sum(row.kind(j) == "empty" for row in rows) <= 0.3 * len(rows):
            return j
    first = next(j for j, kind in enumerate(kinds) if kind != "empty")
    if kinds[first] != "number" or kinds.count("number") == 1:
        return None
    cells = [row.cell(first) for row in rows[:50] if row.kind(first) == "number"]
    steps = np.diff([to_number(cell.replace(",", "."), ".") for cell in cells]).round(6)
    return first if len(steps) > 2 and len(set(steps)) <= 2 and (steps > 0).all() else None


def _top(head: list[Row], top: int, pattern: Pattern) -> int:
    """Go up from the first typical row to the first row of data."""
    for i in reversed(range(top)):
        row = head[i]
        if not row.filled:
            continue
        # A row such as ",1,2,3" with nothing above it numbers the columns, and "Gain,2,2"
        # under the names is a setting.
        is_numbering = i == 0 and not row.cell(0)
        is_setting = row.kind(0) == "text" and not re.search(r"\d", row.cell(0))
        if not pattern.fits(row) or (pattern.key == 0 and (is_numbering or is_setting)):
            break
        top = i
    return top


def _bottom(
    text: bytes, separator: str, pattern: Pattern, typical: list[Row]
) -> tuple[int, list[Row]]:
    """Go up from the end to the last row of data. Returns where it ends, and the rows below."""
    below: list[Row] = []
    end = len(text)
    while end > typical[0].end:
        start = text.rfind(b"\n", 0, end - 1) + 1
        line = text[start:end]
        if line.strip(separator.encode() + b"\r\n"):
            if line.count(b'"') % 2 and not line.endswith(UNREADABLE):
                break  # the end of a cell that has several lines
            row = next(rows_of(line, separator))
            is_short = len(row.cells) < min(len(other.cells) for other in typical[:5])
            being_written = not line.endswith(b"\n") and (is_short or line.endswith(UNREADABLE))
            if pattern.fits(row) and not being_written:
                break
            below.append(row)
        end = start
    return end, below[::-1]
