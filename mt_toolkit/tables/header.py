"""Name the columns, from the rows above the data.

The rule: the nearest row of words that covers most columns names them. Another row adds its
words if it continues those names, tells apart columns that would otherwise look the same, or
explains a row of addresses. Units are kept apart. All other rows are titles or settings.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from helpers.text import refusal
from mt_toolkit.tables.cells import UNIT, kind_of, names_a_time, plain, words
from mt_toolkit.tables.layout import Layout, Pattern
from mt_toolkit.tables.lines import Row, split_lines

# A first cell that says what its row holds, and so is not the name of the first column.
UNITS_LABEL = words(r"\W*(\w_|[vh]|vertical |horizontal )?(units?(_label)?|単位|einheit)\W*")
NAMES_LABEL = words(
    r"\W*((tag|signal|trace|channel|ch|item)\W?(name|comment|no|tag)?|name|(\w+_)?comment|kind"
    r"|description|endheader|(ch|タグ|信号|項目|チャン?ネル)(名称?|コメント|no)?|名称|コメント)\W*"
)
ADDRESS_LABEL = words(r"\W*(dev(ice)?|addr(ess)?|デバイス|アドレス)(名|\W?name)?\W*")
CHANNEL = words(r"(channel|チャン?ネル|[a-z]{0,2})\W?\d[\d_-]*")
TIME_UNITS_LABEL = words(r"\W*[hx].*unit.*")  # HUnit, X_Unit
# Tolerances and types, such as 20±0.1 or FLOAT[DEC.2], and a PLC's devices, such as D100.
SETTING = words(
    r".*\d ?±.*|±.*|(u?d?int|bi[nt]|real|float|dec|hex|bool|d?word)\d*"
    r"|\w+\[(dec|hex|exp|1;0|\*|us).*|index|ms"
)
ADDRESS = re.compile(r"(.*[\W_])?(D[MBTI]?|[EFG][MD]|Z[RF]|LW|M[RWD]|AI|\dx|[BMRWXY]\d)-?\d\S*")


class Header(NamedTuple):
    names: list[str]  # "" for a column with no name
    units: dict[int, str]
    lines: list[int]  # those that gave the names and units
    is_doubtful: bool

    def name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""


def find_header(layout: Layout, header_line: int | None) -> Header:
    filled = [row for row in layout.above if re.search(r"[\w%°℃]", "".join(row.filled))]
    rows = [_in_columns(row, layout) for row in filled[-100:]]
    unit_rows = [row for row in rows if _is_units(row, layout)]
    others = [row for row in rows if row not in unit_rows]
    found = [_in_columns(layout.above[0], layout)] if header_line else _name_rows(others, layout)
    # Failing that, the names may be numbers, units or types.
    last = [row for row in others[-1:] + rows[-1:] if len(row.kinds) >= len(layout.pattern.kinds)]
    name_rows = found or list(filter(layout.pattern.is_covered_by, last))[:1]
    if header_line == 0 or not name_rows:
        return Header([], {}, [], is_doubtful=header_line is None)
    if not header_line:
        _require_a_name_per_column(max(name_rows, key=lambda row: len(row.cells)), layout)

    lines, units = [row.line for row in name_rows], {}
    unit_rows = [row for row in unit_rows if row.line > lines[0] or _has(row, UNITS_LABEL)]
    if unit_rows := [row for row in unit_rows if not _has(row, TIME_UNITS_LABEL)]:
        for j, cell in enumerate(unit_rows[-1].cells):
            if kind_of(cell) == "text" and not UNITS_LABEL.fullmatch(cell.strip()):
                units[j] = re.sub(r"^[(\[（](.*)[)\]）]$", r"\1", cell.strip())
        lines.append(unit_rows[-1].line)
    return Header(_joined(name_rows, layout), units, lines, is_doubtful=not found)


def _in_columns(row: Row, layout: Layout) -> Row:
    """The row, cut so that it has one cell for each column of the data, if that can be done."""
    kinds, line = layout.pattern.kinds, row.text.rstrip()
    date = kinds.index("date") if "date" in kinds else 0
    if layout.separator != " " and len(row.cells) >= len(kinds):
        return _with_label_first(row, date + kinds.count("date"))
    cuts = [next(split_lines([line], mark)) for mark in ",;\t" if mark in line]
    cuts.append(row.cells)
    if layout.separator == " ":  # a name may hold a space too, as in "Oil (C)" or "Part no"
        text = line.strip().removeprefix("# ")
        cuts += [re.split(r"\s+(?![\s(\[])", text), re.split(r"\s\s+|\t", text)]

    first = layout.sample[0]
    is_indented = line[: first.text.find(first.cell(0)) + len(first.cell(0))].isspace()
    for cells in [cells for cells in cuts if len(cells) == len(kinds) - 1]:
        if kinds[date : date + 2] == ["date", "date"]:  # one name for the date and the time
            cuts.append([*cells[: date + 1], "time of day", *cells[date + 1 :]])
        elif is_indented or (date and names_a_time(cells[date - 1])):  # row numbers have no name
            cuts.append(["", *cells])
    return Row(next((cells for cells in cuts if len(cells) == len(kinds)), row.cells), row.line)


def _with_label_first(row: Row, after_the_time: int) -> Row:
    """A label such as Tag may stand at the right of the time's columns: ",,Tag,TI-101"."""
    place = next((j for j in range(after_the_time + 1) if row.cell(j)), 0)
    if place and (NAMES_LABEL.fullmatch(row.cell(place)) or UNITS_LABEL.fullmatch(row.cell(place))):
        return Row([row.cell(place), *[""] * place, *row.cells[place + 1 :]], row.line)
    return row


def _mostly(like: re.Pattern[str], row: Row, pattern: Pattern) -> bool:
    cells = [cell for cell in pattern.over_sensors(row) if cell]
    return 2 * sum(bool(like.fullmatch(cell)) for cell in cells) >= max(1, len(cells))


def _has(row: Row, label: re.Pattern[str]) -> bool:
    return bool(label.fullmatch(plain(row.cell(0))))


def _is_units(row: Row, layout: Layout) -> bool:
    if _has(row, UNITS_LABEL) and layout.pattern.kinds[0] != "text":
        return True
    if not _mostly(UNIT, row, layout.pattern):
        return False
    if not row.cell(0) or _has(row, UNIT) or _has(row, UNITS_LABEL):
        return True
    # With a word at its start, it may be the names themselves: "time,V,A" or "No.,[°C],[%RH]".
    earlier = [other for other in layout.above if other.line < row.line and other.filled]
    if not earlier or not layout.pattern.is_covered_by(earlier[-1]):
        return False
    cells = layout.pattern.over_sensors(row)
    could_be_words = all(c.isalpha() and "deg" not in c for c in cells if UNIT.fullmatch(c))
    is_under_names = any(map(names_a_time, earlier[-1].filled)) and not earlier[-1].values
    return is_under_names or not (could_be_words and len(set(cells)) == len(cells))


def _name_rows(rows: list[Row], layout: Layout) -> list[Row]:
    """Go up from the data, and collect the rows whose words are part of the names."""
    pattern = layout.pattern
    chosen: list[Row] = []
    for row in reversed(rows):
        has_a_label = pattern.kinds[0] == "empty" and row.cell(0)  # as in "Mode,Normal,Normal"
        is_setting = all(map(SETTING.fullmatch, pattern.over_sensors(row)))
        if is_setting or (has_a_label and row.cell(1) == row.cell(2)):
            continue
        if not any(map(pattern.is_covered_by, chosen)):
            belongs = _could_be_names(row, pattern)
        elif _has(row, CHANNEL):
            break  # a table of settings, with a row for each channel
        else:
            belongs = _adds_to(chosen, row, layout)
        if belongs:
            chosen.insert(0, row)
    return chosen if chosen and pattern.is_covered_by(Row(_joined(chosen, layout))) else []


def _could_be_names(row: Row, pattern: Pattern) -> bool:
    kinds = [kind_of(cell) for cell in pattern.over_sensors(row) if cell]
    if kinds.count("number") + kinds.count("date") > len(kinds) / 2:  # as in "time,1,2,3"
        starts_like_names = names_a_time(row.cell(0)) or _has(row, NAMES_LABEL)
        return starts_like_names and "date" not in kinds and pattern.is_covered_by(row)
    names_some_columns = not row.values and (not row.cell(0) or names_a_time(row.cell(0)))
    return pattern.is_covered_by(row) or names_some_columns


def _adds_to(chosen: list[Row], row: Row, layout: Layout) -> bool:
    """Does this row belong to the names below it?"""
    pattern, first, below = layout.pattern, row.cell(0), chosen[0]
    names, longer_names = Row(_joined(chosen, layout)), Row(_joined([row, *chosen], layout))
    before, after = (set(pattern.over_sensors(each)) - {""} for each in (names, longer_names))
    tells_apart = len(after) > len(before)
    cells = pattern.over_sensors(_spread(row, chosen[-1], layout))
    is_uniform = len(cells) > 1 and len(set(cells)) == 1
    is_varied = not is_uniform and cells.count("") <= len(cells) / 2 and not row.values
    over_dates = {row.cell(j) for j, kind in enumerate(pattern.kinds) if kind == "date"}
    if _has(row, NAMES_LABEL) and over_dates <= {"", first}:
        return tells_apart or (is_varied and len(cells) > 1)
    if row.values or (first and len(set(row.filled)) == 1):
        return False  # a setting or a title

    between = [other for other in layout.above if row.line < other.line < below.line]
    touches = all(_is_units(other, layout) for other in between)
    starts_like_names = first in ("", below.cell(0)) or names_a_time(first)
    if tells_apart:
        return touches or starts_like_names
    if _mostly(ADDRESS, names, pattern) or _has(below, ADDRESS_LABEL):  # words say more
        return is_varied and (starts_like_names or len(row.kinds) == len(below.kinds) > 2)
    is_upper_half = touches and starts_like_names and ":" not in first
    return is_varied and is_upper_half and not _has(below, NAMES_LABEL)


def _spread(row: Row, names: Row, layout: Layout) -> Row:
    """Saved as CSV, a merged cell leaves its text in its first column only."""
    lacks_tags = _has(row, NAMES_LABEL) and len(set(names.filled)) == len(names.filled)
    if layout.separator == " " or len(set(row.filled)) < len(row.filled) or lacks_tags:
        return row
    cells = [row.cell(j) for j in range(max(len(row.cells), len(layout.pattern.kinds)))]
    for left, right in pairwise(layout.pattern.sensors):
        if right == left + 1 and not cells[right]:
            cells[right] = cells[left]
    return Row(cells)


def _joined(rows: list[Row], layout: Layout) -> list[str]:
    """Each column's words from top to bottom, without those that say nothing new."""
    width = max(len(row.cells) for row in rows)
    rows = [*(_spread(row, rows[-1], layout) for row in rows[:-1]), rows[-1]]
    names = []
    for j in range(width):
        parts = [" ".join(row.cell(j).split()) for row in rows]
        if j == 0:
            parts = _without_labels(parts, layout)
        parts = [part for part in dict.fromkeys(parts) if part]
        names.append(" ".join(p for p in parts if not any(_is_within(p, q) for q in parts)))
    return names


def _is_within(part: str, other: str) -> bool:
    """CH1 is within CH1[V], but not within CH12."""
    return part != other and bool(re.search(rf"(^|[\W_]){re.escape(part)}([\W_]|$)", other))


def _without_labels(parts: list[str], layout: Layout) -> list[str]:
    """In the first column, "Tag" or "hh:mm" describes its row, and "#" starts a comment."""
    own = [p for p in parts if p and not (NAMES_LABEL.fullmatch(p) or ADDRESS_LABEL.fullmatch(p))]
    kind = layout.pattern.kinds[0]
    is_time = kind == "date" or (kind == "number" and "." in "".join(layout.column(0)))
    label = "" if kind == "empty" else parts[-1]
    first, *others = own or ["time" if is_time else label]
    return [re.sub(r"^# ?([^\d ])", r"\1", first), *(p for p in others if not UNIT.fullmatch(p))]


def _require_a_name_per_column(row: Row, layout: Layout) -> None:
    names, values = len(row.cells), len(layout.pattern.kinds)
    if row.kinds.count("date") > max(2, names / 2):
        raise refusal("Line {n} holds times. Save the data with one row per sample.", n=row.line)
    if names < values or (layout.separator == " " and names > values):
        raise refusal(
            "Line {line} has {names} names for {values} columns. Give header_line={line} if they "
            "belong to the first columns, or the number of the line that holds the names:{lines}",
            line=row.line,
            names=names,
            values=values,
            lines=layout.lines_with_words(),
        )
