"""Name the columns, from the rows above the data.

The rule: the nearest row of words that covers most columns names them. Another row adds its
words if it continues those names, or tells apart columns that would otherwise look the same.
Units are kept apart from the names. All other rows are titles or settings.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from helpers.files.tables.cells import UNIT, kind_of, names_a_time, plain, words
from helpers.files.tables.layout import Layout
from helpers.files.tables.lines import Row, rows_of
from helpers.text import refusal

# A first cell that says what its row holds, and so is not the name of the first column.
UNITS_LABEL = words(r"\W*(\w_)?(units?(_label)?|単位|einheit)\W*")
NAMES_LABEL = words(
    r"\W*((tag|signal|channel|ch|item)\W?(name|comment|no)?|name|(\w+_)?comment|description|kind"
    r"|(ch|タグ|信号|項目|チャンネル|チャネル)(名称?|コメント)?|名称|コメント)\W*"
)
SETTING = words(r".*\d ?±.*|±.*|(u?d?int|bin|real|float|dec|hex|bool|d?word)\d*")  # 20±0.1, REAL
TITLE_WORD = words(r"\s\d|[:=]|^#")  # Run 7, Operator: Sato
BEFORE_TIME = words("sample|elapsed|test|log|run|local|測定|記録|経過")


@dataclass
class Header:
    names: list[str]  # "" for a column with no name
    units: dict[int, str]
    lines: list[int]  # those that gave the names and units

    def name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""


def find_header(layout: Layout, header_line: int | None) -> Header:
    filled = [row for row in layout.above if re.search(r"[\w%°℃]", "".join(row.filled))]
    rows = [_in_columns(row, layout) for row in filled[-30:]]
    unit_rows = [row for row in rows if _is_units(row, layout)]
    if header_line:
        name_rows = [_in_columns(layout.above[0], layout)]
    else:
        name_rows = _find_names(rows, unit_rows, layout)
    if header_line == 0 or not name_rows:
        return Header([], {}, [])
    if not header_line:
        _require_enough_names(name_rows, layout)

    lines, units = [row.line for row in name_rows], {}
    if unit_rows := [row for row in unit_rows if row.line > lines[0] or _has(row, UNITS_LABEL)]:
        units = {j: _unit(cell) for j, cell in enumerate(unit_rows[-1].cells) if _unit(cell)}
        lines.append(unit_rows[-1].line)
    return Header(_with_units_where_needed(_joined(name_rows, layout), units), units, lines)


def _in_columns(row: Row, layout: Layout) -> Row:
    """The row, cut so that it has one cell for each column of the data, if that can be done."""
    kinds = layout.pattern.kinds
    if layout.separator != " " and len(row.cells) >= len(kinds):
        return row
    line, data = layout.line_of(row), layout.line_of(layout.sample[0])
    cuts = [next(rows_of(line.encode(), mark)).cells for mark in ",;\t" if mark in line]
    cuts.append(row.cells)
    if layout.separator == " ":  # a name may hold a space too, as in "Oil (C)" or "Part no"
        text = line.strip().removeprefix("# ")
        cuts += [re.split(r"\s+(?![\s(\[])", text), re.split(r"\s\s+|\t", text)]

    date = kinds.index("date") if "date" in kinds else 0
    is_from_r = line.count('"') == 2 * len(row.cells) and re.match(r'".*[^"]$', data)
    for cells in [cells for cells in cuts if len(cells) == len(kinds) - 1]:
        if kinds[date : date + 2] == ["date", "date"]:  # one name for the date and the time
            cuts.append([*cells[: date + 1], "time of day", *cells[date + 1 :]])
        elif is_from_r or (date and names_a_time(cells[date - 1])):  # row names have no name
            cuts.append(["", *cells])
    if layout.separator == " " and "  " in line and "  " in data:
        cuts.append(_by_position(line, data))
    cells = next((cells for cells in cuts if len(cells) == len(kinds)), row.cells)
    return Row(cells, row.line, row.start, row.end)


def _by_position(line: str, data: str) -> list[str]:
    """In aligned text, each word belongs to the value that stands under it."""
    spans = [value.span() for value in re.finditer(r"\S+", data)]
    columns: list[list[str]] = [[] for _ in spans]
    for word in re.finditer(r"\S+( \S+)*", line):
        overlaps = [min(word.end(), end) - max(word.start(), start) for start, end in spans]
        if sum(overlap > 0 for overlap in overlaps) > 1:
            return []
        columns[overlaps.index(max(overlaps))].append(word[0])
    return [" ".join(column) for column in columns]


def _has(row: Row, label: re.Pattern[str]) -> bool:
    return bool(label.fullmatch(plain(row.cell(0))))


def _over_sensors(row: Row, layout: Layout) -> list[str]:
    columns = layout.pattern.sensors or range(len(layout.pattern.kinds))
    return [plain(row.cell(j)) for j in columns]


def _is_full(row: Row, layout: Layout) -> bool:
    """Does it cover most columns? The first may have no name."""
    columns = [j for j, kind in enumerate(layout.pattern.kinds) if kind != "empty"]
    if columns[0] == 0 and len(columns) > 1 and not row.cell(0):
        columns = columns[1:]
    return sum(bool(row.cell(j)) for j in columns) > len(columns) / 2


def _is_units(row: Row, layout: Layout) -> bool:
    if _has(row, UNITS_LABEL) and layout.pattern.kinds[0] != "text":
        return True
    cells = [cell for cell in _over_sensors(row, layout) if cell]
    units = [cell for cell in cells if UNIT.fullmatch(cell)]
    if not units or len(units) < len(cells) / 2:
        return False
    if not row.cell(0) or _has(row, UNIT) or _has(row, UNITS_LABEL):
        return True
    # With a word at its start, it may be the names themselves: "time,V,A" or "No.,[°C],[%RH]".
    earlier = [other for other in layout.above if other.line < row.line and other.filled]
    if not earlier or not _is_full(earlier[-1], layout):
        return False
    could_be_words = all(unit.isalpha() and not unit.startswith("deg") for unit in units)
    if could_be_words and len(set(cells)) == len(cells):
        above = earlier[-1]
        return above.line == row.line - 1 and names_a_time(above.cell(0)) and not above.values
    return True


def _find_names(rows: list[Row], unit_rows: list[Row], layout: Layout) -> list[Row]:
    others = [row for row in rows if row not in unit_rows]
    no_settings = [r for r in others if not all(map(SETTING.fullmatch, _over_sensors(r, layout)))]
    if chosen := _name_rows(no_settings, layout) or _name_rows(others, layout):
        return chosen
    for row in others[-1:] + rows[-1:]:  # the names may be numbers, dates or units
        if len(row.kinds) >= len(layout.pattern.kinds) and _is_full(row, layout):
            return [row]
    return []


def _name_rows(rows: list[Row], layout: Layout) -> list[Row]:
    """Go up from the data, and collect the rows whose words are part of the names."""
    chosen: list[Row] = []
    for row in reversed(rows):
        if any(_is_full(other, layout) for other in chosen):
            belongs = _adds_to(chosen, row, layout)
        else:
            belongs = _could_be_names(row, layout)
        if belongs:
            chosen.insert(0, row)
    return chosen if chosen and _is_full(Row(_joined(chosen, layout)), layout) else []


def _could_be_names(row: Row, layout: Layout) -> bool:
    kinds = [kind_of(cell) for cell in _over_sensors(row, layout) if cell]
    if kinds.count("number") + kinds.count("date") > len(kinds) / 2:  # as in "time,1,2,3"
        starts_like_names = names_a_time(row.cell(0)) or _has(row, NAMES_LABEL)
        return starts_like_names and "date" not in kinds and _is_full(row, layout)
    names_some_columns = not row.values and (not row.cell(0) or names_a_time(row.cell(0)))
    return _is_full(row, layout) or names_some_columns


def _adds_to(chosen: list[Row], row: Row, layout: Layout) -> bool:
    """Does this row belong to the names below it?"""
    first, below = row.cell(0), chosen[0]
    tells_apart = _different_names([row, *chosen], layout) > _different_names(chosen, layout)
    cells = _over_sensors(_spread(row, chosen[-1], layout), layout)
    is_uniform = len(cells) > 1 and len(set(cells)) == 1
    is_varied = not is_uniform and cells.count("") <= len(cells) / 2 and not row.values
    over_dates = {row.cell(j) for j, kind in enumerate(layout.pattern.kinds) if kind == "date"}
    if _has(row, NAMES_LABEL) and over_dates <= {"", first}:
        return tells_apart or (is_varied and len(cells) > 1)
    if row.values or (first and len(set(row.filled)) == 1):
        return False  # a setting or a title

    between = [other for other in layout.above if row.line < other.line < below.line]
    touches = all(_is_units(other, layout) for other in between)
    starts_like_names = first in ("", below.cell(0)) or names_a_time(first)
    if tells_apart:
        return touches or starts_like_names
    if not touches or not is_varied or _has(below, NAMES_LABEL):
        return False
    if starts_like_names:
        return ":" not in first
    return _is_upper_half(row, below, layout) and (bool(below.cell(0)) or len(cells) > 1)


def _different_names(rows: list[Row], layout: Layout) -> int:
    return len(set(_over_sensors(Row(_joined(rows, layout)), layout)) - {""})


def _is_upper_half(row: Row, below: Row, layout: Layout) -> bool:
    """Is it "Sample,Oil,Line" over "Time,Temp,Load", and not a title that is just as wide?"""
    is_aligned = layout.separator != " " or "  " in layout.line_of(row)
    if not is_aligned or any(TITLE_WORD.search(plain(cell)) for cell in row.filled):
        return False
    if names_a_time(below.cell(0)) and not _has(row, BEFORE_TIME):
        return False
    return not below.cell(0) or len(row.filled) == len(below.filled) > 2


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


def _without_labels(parts: list[str], layout: Layout) -> list[str]:
    """In the first column, "Tag" or "hh:mm" describes its row, and "#" starts a comment."""
    own = [part for part in parts if part and not NAMES_LABEL.fullmatch(part)]
    if not own:
        own = ["time" if layout.pattern.kinds[0] == "date" else parts[-1]]
    first, *others = own
    return [re.sub(r"^# ?([^\d ])", r"\1", first), *(p for p in others if not UNIT.fullmatch(p))]


def _is_within(part: str, other: str) -> bool:
    """CH1 is within CH1[V], but not within CH12."""
    return part != other and bool(re.search(rf"(^|[\W_]){re.escape(part)}([\W_]|$)", other))


def _unit(cell: str) -> str:
    if UNITS_LABEL.fullmatch(cell) or kind_of(cell) != "text":
        return ""
    return re.sub(r"^[(\[（](.*)[)\]）]$", r"\1", cell.strip())


def _with_units_where_needed(names: list[str], units: dict[int, str]) -> list[str]:
    """A name over several columns, such as Motor over A and rpm, needs their units."""
    for j in range(2, len(names)):
        if not names[j] and j in units and j - 1 in units:
            names[j] = names[j - 1]
    whole = names.copy()
    for j, unit in units.items():
        if j < len(names) and names[j]:
            namesakes = [k for k, other in enumerate(names) if other == names[j]]
            if any(units.get(k) != unit for k in namesakes):
                whole[j] = f"{names[j]} ({unit})"
    return whole


def _require_enough_names(rows: list[Row], layout: Layout) -> None:
    row = max(rows, key=lambda row: len(row.cells))
    names, values = len(row.cells), len(layout.pattern.kinds)
    if names < values or (layout.separator == " " and names > values):
        raise refusal(
            "Line {line} has {names} names for {values} columns. Give header_line={line} if they "
            "belong to the first columns, or else add the missing names.",
            line=row.line,
            names=names,
            values=values,
        )
