"""Find the data in a text or sheet, from its first and last lines.

The rule: the commonest pattern of numbers, dates and text marks the data. Rows above and below
belong to it as long as they fit that pattern. `find_layout` takes the steps in order.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

import numpy as np

from helpers.text import refusal, tr
from mt_toolkit.tables.cells import Kind, is_statistic, is_word, marks_a_total, plain, to_number
from mt_toolkit.tables.excel import Sheet
from mt_toolkit.tables.lines import Row, Text, numbered
from mt_toolkit.tables.reading import NoTable, Options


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
        words = sum(is_word(row.cell(j)) for j in self.sensors)
        if len(row.cells) < len(self.kinds):  # its last cells are missing, or it is a setting
            return numbers > 0 and ("text" not in row.kinds or 2 * numbers > len(kinds))
        if numbers:
            return words <= numbers
        return not words and ("text" in kinds or not row.kinds)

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
        return label[0].isdigit() or not is_word(label)

    def is_names(self, row: Row) -> bool:
        """Does it hold different words, in the columns where the data have numbers or dates?"""
        columns = [j for j, kind in enumerate(self.kinds) if kind in ("number", "date")]
        words = [row.cell(j) for j in columns if is_word(row.cell(j))]
        return not row.values and len(set(words)) == len(words) > len(columns) / 2

    def is_covered_by(self, row: Row) -> bool:
        """Does the row have something in most columns? The first may have no name."""
        columns = [j for j, kind in enumerate(self.kinds) if kind != "empty"]
        if columns[0] == 0 and len(columns) > 1 and not row.cell(0):
            columns = columns[1:]
        return sum(bool(row.cell(j)) for j in columns) > len(columns) / 2

    def over_sensors(self, row: Row) -> list[str]:
        return [plain(row.cell(j)) for j in self.sensors or range(len(self.kinds))]


@dataclass
class Layout:
    source: Text | Sheet
    separator: str
    pattern: Pattern
    above: list[Row]
    sample: list[Row]  # the first rows of data
    below: list[Row]
    end: int  # where in the source the data end

    def column(self, j: int) -> list[str]:
        """The first cells of a column that hold something."""
        return [row.cell(j) for row in self.sample if row.values and row.kind(j) != "empty"]

    def lines_with_words(self) -> str:
        """Those that may hold the names, for a message."""
        rows = [row for row in self.above if len(row.filled) > row.values]
        return numbered(rows[-12:] + self.sample[:1])


def find_layout(source: Text | Sheet, options: Options) -> Layout:
    head = _head(source, options.header_line or 1)
    given = head[:1] if options.header_line else []
    head = head[len(given) :]

    if not any(row.values for row in head):
        raise NoTable(tr("Found no rows of numbers. It starts:{lines}", lines=numbered(head[:5])))
    typical = _typical_rows(head)
    first, last = head.index(typical[0]), head.index(typical[-1])
    pattern = Pattern(typical[0].kinds, _key(head[first : last + 1]))
    _require_a_row_per_sample(head[first : last + 1], pattern)
    top = _top(head, first, pattern)
    end, below = _bottom(source, pattern, typical)
    above, sample = given + head[:top], [row for row in head[top:] if row.start < end]

    lines = "".join(row.text for row in sample if row.values)
    has_one_name = above and len(above[-1].cells) == 1 and not options.separator
    are_pairs = source.separator == "," and re.fullmatch(r"([+-]?[\d.]++(,\d++)?\s*+)++", lines)
    if has_one_name and are_pairs and "," in lines:
        raise refusal('Give decimal="," if 1,5 is one number, or separator="," if two.')
    return Layout(source, source.separator, pattern, above, sample, below, end)


def _head(source: Text | Sheet, first_line: int) -> list[Row]:
    """Enough rows to get past a long block of settings, and few enough to be quick."""
    rows: list[Row] = []
    filled = values = run = 0
    for row in source.rows(first_line):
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
    rows = [row for row in rows if "number" in row.kinds] or rows
    votes: Counter[tuple[Kind, ...]] = Counter()
    for row in rows:
        votes[tuple(row.kinds)] += row.values**2
    kinds = list(votes.most_common(1)[0][0])
    typical = [row for row in rows if row.kinds == kinds]
    if kinds[0] != "text":
        return typical

    # Settings such as "Interval,60" can look like data. Then the data come after them, under
    # a heading of their own, or the names stand among them.
    later = list(dropwhile(lambda row: row.values, head[head.index(typical[-1]) :]))
    later = [row for row in later if row.kind(0) != "text" and "number" in row.kinds]
    later = [row for row in later if row.values >= typical[0].values]
    labels = {re.sub(r"\d", "", row.cell(0)) for row in typical}
    if len(labels) > 3 and sum(row.values for row in later) > 1:
        return _typical_rows(later)
    pattern = Pattern(kinds, None)
    names = next((r for r in head if len(r.kinds) >= len(kinds) and pattern.is_names(r)), None)
    if names and names.line < typical[len(typical) // 2].line:
        return [row for row in typical if row.line > names.line]
    return typical


def _require_a_row_per_sample(rows: list[Row], pattern: Pattern) -> None:
    """Not lines of several kinds in turn, or "Speed: 1.5" and "Rate: 12" on lines of their own."""
    rows = [row for row in rows if row.values]
    labels = [row.cell(0) for row in rows if row.cell(0).endswith((":", "=", "："))]
    odd = [row for row in rows if row.kinds != pattern.kinds and not pattern.fits(row)]
    odd = [row for row in odd if not any(map(marks_a_total, row.filled[:2]))]
    if len(odd) > max(3, len(rows) / 5) or 1 < len(set(labels)) < len(labels) / 2:
        raise refusal("Each sample takes several lines. Save the data with one row per sample.")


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
    """Go up from the first typical row to the first row of data, past any remarks."""
    first, is_past_a_remark = head[top], False
    for i in reversed(range(top)):
        row = head[i]
        # A row such as ",1,2,3" with nothing above it numbers the columns, and "Gain,2,2"
        # under the names is a setting.
        is_numbering = i == 0 and not row.cell(0)
        is_setting = row.kind(0) == "text" and not re.search(r"\d", row.cell(0))
        has_no_labels = pattern.key == 0 or (head[i - 1].values and i > 0 and not first.cell(0))
        is_sample = pattern.fits(row) and not (has_no_labels and (is_numbering or is_setting))
        if is_sample and (_look_alike(row, first) or not is_past_a_remark):
            top = i
        elif row.filled:
            has_samples_above = i > 1 and all(_look_alike(r, first) for r in head[i - 2 : i])
            is_heading = pattern.is_covered_by(row) or row.cell(0).startswith("[")
            if is_heading and not (has_samples_above and "date" in pattern.kinds):
                break
            is_past_a_remark = True
    return top


def _look_alike(row: Row, sample: Row) -> bool:
    """Is it as wide, and does it start in the same way, apart from the digits?"""
    starts = {re.sub(r"[\d.+-]+", "0", each.cell(0)) for each in (row, sample)}
    return len(starts) == 1 and len(row.cells) >= len(sample.kinds) and row.values > 1


def _bottom(source: Text | Sheet, pattern: Pattern, typical: list[Row]) -> tuple[int, list[Row]]:
    """Go up from the end to the last row of data. Returns where it ends, and the rows below."""
    below: list[Row] = []
    for row in source.rows_from_the_end():
        is_short = len(row.cells) < min(len(other.cells) for other in typical[:5])
        is_cut = row.text.endswith("\N{REPLACEMENT CHARACTER}")
        is_being_written = is_cut or (is_short and not row.text.endswith("\n"))
        is_sample = pattern.fits(row) and not is_being_written
        ends_a_long_cell = row.text.count('"') % 2 and not is_cut
        if is_sample or ends_a_long_cell or row.end <= typical[0].end:
            break
        below.append(row)
    return row.end, below[::-1]
