"""Name the columns, from the rows above the data.

The rule: the nearest row of words that covers most columns names them. Another row adds its
words if it continues those names, or tells apart columns that would otherwise look the same.
Units are kept apart from the names. All other rows are titles or settings.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from helpers.files.tables.cells import UNIT, kind_of, names_a_time, plain
from helpers.files.tables.layout import Layout
from helpers.files.tables.lines import Row, rows_of
from helpers.text import refusal

# A first cell that says what its row holds, and so is not the name of the first column.
_UNITS_LABEL = re.compile(r"\W*(\w_)?(units?(_label)?|単位|einheit)\W*", re.IGNORECASE)
_NAMES_LABEL = re.compile(
    r"\W*((tag|signal|channel|ch|item)\W?(name|comment|no)?|name|comment|description|kind"
    r"|(ch|タグ|信号|項目|チャンネル|チャネル)(名称?|コメント)?|名称|コメント)\W*",
    re.IGNORECASE,
)
_TITLE_WORD = re.compile(r"\s\d|[:=]|^#")  # Run 7, Operator: Sato
_BEFORE_TIME = re.compile(r"sample|elapsed|test|log|run|local|測定|記録|経過", re.IGNORECASE)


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
    words = [row for row in rows if row not in unit_rows]
    # With no row of words, the names may be numbers, dates or units.
    last = [row for row in words[-1:] + rows[-1:] if len(row.kinds) >= len(layout.pattern.kinds)]
    name_rows = _name_rows(words, layout) or [row for row in last if _is_full(row, layout)][:1]
    if header_line:
        name_rows = [_in_columns(layout.above[0], layout)]
    if header_line == 0 or not name_rows:
        return Header([], {}, [])
    if not header_line:
        _require_enough_names(name_rows, layout)

    unit_rows = [r for r in unit_rows if r.line > name_rows[0].line or _has(r, _UNITS_LABEL)][-1:]
    units = {j: _unit(cell) for row in unit_rows for j, cell in enumerate(row.cells) if _unit(cell)}
    names = _with_units_where_needed(_joined(name_rows, layout), units)
    return Header(names, units, [row.line for row in name_rows + unit_rows])


def _in_columns(row: Row, layout: Layout) -> Row:
    """The row, cut so that it has one cell for each column of the data, if that can be done."""
    kinds, line = layout.pattern.kinds, layout.line_of(row)
    if layout.separator != " " and len(row.cells) >= len(kinds):
        return row
    cuts = [row.cells]
    if layout.separator == " ":  # a name may hold a space too
        words = line.strip().removeprefix("# ")
        cuts += [re.split(r"\s+(?![\s(\[])", words), re.split(r"\s\s+|\t", words)]
    if len(row.cells) == 1 or layout.separator == " ":  # the names have a separator of their own
        cuts = [next(rows_of(line.encode(), mark)).cells for mark in ",;\t" if mark in line] + cuts

    data = layout.line_of(layout.sample[0])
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
    words: list[list[str]] = [[] for _ in spans]
    for word in re.finditer(r"\S+( \S+)*", line):
        overlaps = [min(word.end(), end) - max(word.start(), start) for start, end in spans]
        if sum(overlap > 0 for overlap in overlaps) > 1:
            return []
        words[overlaps.index(max(overlaps))].append(word[0])
    return [" ".join(column) for column in words]


def _has(row: Row, label: re.Pattern[str]) -> bool:
    return bool(label.fullmatch(plain(row.cell(0))))


def _over_sensors(row: Row, layout: Layout) -> list[str]:
    columns = layout.pattern.sensors or range(len(layout.pattern.kinds))
    return [plain(row.cell(j)) for j in columns]


def _is_full(row: Row, layout: Layout) -> bool:
    columns = [j for j, kind in enumerate(layout.pattern.kinds) if kind != "empty"]
    if layout.pattern.kinds[0] != "empty" and len(columns) > 1 and not row.cell(0):
        columns = columns[1:]  # the first column often has no name
    return 2 * sum(bool(row.cell(j)) for j in columns) > len(columns)


def _is_units(row: Row, layout: Layout) -> bool:
    if _has(row, _UNITS_LABEL) and layout.pattern.kinds[0] != "text":
        return True
    cells = [cell for cell in _over_sensors(row, layout) if cell]
    units = [cell for cell in cells if UNIT.fullmatch(cell)]
    if not units or 2 * len(units) < len(cells):
        return False
    first = plain(row.cell(0))
    if not first or UNIT.fullmatch(first) or _has(row, _UNITS_LABEL):
        return True
    # In "time,V,A,W" they are names: each differs from the others, and could be a word.
    if len(set(cells)) < len(cells) or not all(u.isalpha() and u[:3] != "deg" for u in units):
        return True
    above = [other for other in layout.above if other.line == row.line - 1 and not other.values]
    return any(names_a_time(other.cell(0)) and _is_full(other, layout) for other in above)


def _name_rows(rows: list[Row], layout: Layout) -> list[Row]:
    """Go up from the data, and collect the rows whose words are part of the names."""
    chosen: list[Row] = []
    for row in reversed(rows):
        cells = [cell for cell in _over_sensors(row, layout) if cell]
        values = [kind_of(cell) for cell in cells if kind_of(cell) in ("number", "date")]
        if any(_is_full(other, layout) for other in chosen):
            if _adds_to(chosen, row, layout):
                chosen.insert(0, row)
        elif 2 * len(values) > len(cells):
            is_header = names_a_time(row.cell(0)) or _has(row, _NAMES_LABEL)
            if is_header and "date" not in values and _is_full(row, layout):
                chosen.insert(0, row)  # time,1,2,3
        elif _is_full(row, layout):
            chosen.insert(0, row)
        elif not row.values and (not row.cell(0) or names_a_time(row.cell(0))):
            chosen.insert(0, row)  # it names only some columns
    names = _joined(chosen, layout) if chosen else []
    return chosen if _is_full(Row(names), layout) else []


def _adds_to(chosen: list[Row], row: Row, layout: Layout) -> bool:
    """Does this row belong to the names below it?"""
    first, below = row.cell(0), chosen[0]
    old, new = (_over_sensors(Row(_joined(r, layout)), layout) for r in (chosen, [row, *chosen]))
    tells_apart = len(set(new) - {""}) > len(set(old) - {""})
    cells = _over_sensors(_spread(row, chosen[-1], layout), layout)
    is_uniform = len(set(cells)) == 1 < len(cells)
    is_varied = not is_uniform and 2 * cells.count("") <= len(cells) and not row.values
    over_dates = {row.cell(j) for j, kind in enumerate(layout.pattern.kinds) if kind == "date"}
    if _has(row, _NAMES_LABEL) and over_dates <= {"", first}:
        return tells_apart or (is_varied and len(cells) > 1)
    if row.values or (first and len(set(row.filled)) == 1):
        return False  # a setting or a title

    between = [r for r in layout.above if row.line < r.line < below.line]
    touches = all(r.filled and _is_units(r, layout) for r in between)
    starts_like_header = first in ("", below.cell(0)) or names_a_time(first)
    if tells_apart:
        return touches or starts_like_header
    if not touches or not is_varied or _has(below, _NAMES_LABEL):
        return False
    if starts_like_header:
        return ":" not in first
    if any(_TITLE_WORD.search(plain(cell)) for cell in row.filled):
        return False
    is_aligned = layout.separator != " " or "  " in layout.line_of(row)
    starts_anew = names_a_time(below.cell(0)) and not _BEFORE_TIME.fullmatch(first)
    is_as_wide = len(row.filled) == len(below.filled) > 2 and not starts_anew
    return is_aligned and (is_as_wide or (not below.cell(0) and len(cells) > 1))


def _spread(row: Row, names: Row, layout: Layout) -> Row:
    """Saved as CSV, a merged cell leaves its text in its first column only."""
    lacks_tags = _has(row, _NAMES_LABEL) and len(set(names.filled)) == len(names.filled)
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
    rows = [_spread(row, rows[-1], layout) for row in rows[:-1]] + rows[-1:]
    names = []
    for j in range(width):
        parts = [" ".join(row.cell(j).split()) for row in rows]
        if j == 0 and (len(rows) > 1 or layout.pattern.kinds[0] == "date"):
            last = "time" if layout.pattern.kinds[0] == "date" else parts[-1]
            parts = [part for part in parts if part and not _NAMES_LABEL.fullmatch(part)] or [last]
            parts = parts[:1] + [part for part in parts[1:] if not UNIT.fullmatch(part)]
        parts = list(dict.fromkeys(part for part in parts if part))
        names.append(" ".join(p for p in parts if not any(_is_within(p, q) for q in parts)))
    names[:1] = [re.sub(r"^# ?(?=[^\d ])", "", name) for name in names[:1]]
    return names


def _is_within(part: str, other: str) -> bool:
    """CH1 is within CH1[V], but not within CH12."""
    return part != other and bool(re.search(rf"(?<![^\W_]){re.escape(part)}(?![^\W_])", other))


def _unit(cell: str) -> str:
    if _UNITS_LABEL.fullmatch(cell) or kind_of(cell) != "text":
        return ""
    return re.sub(r"^[(\[（](.*)[)\]）]$", r"\1", cell.strip())


def _with_units_where_needed(names: list[str], units: dict[int, str]) -> list[str]:
    """A name over several columns, such as Motor over A and rpm, needs their units."""
    for j in range(2, len(names)):
        if not names[j] and j in units and j - 1 in units:
            names[j] = names[j - 1]
    whole = names.copy()
    for j, name in enumerate(names):
        own_units = {units.get(k) for k, other in enumerate(names) if other == name}
        if name and j in units and len(own_units) > 1:
            whole[j] = f"{name} ({units[j]})"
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
