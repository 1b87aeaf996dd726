"""Name the columns, from the rows above the data.

The rule: the nearest row of words that covers most columns names them. Another row adds its
words if it continues those names, or tells apart columns that would otherwise look the same.
Units are kept apart from the names. All other rows are titles or settings.
"""

import re
from dataclasses import dataclass

from helpers.files.tables.aligning import in_columns
from helpers.files.tables.cells import UNIT, kind_of, names_a_time, plain
from helpers.files.tables.layout import Layout
from helpers.files.tables.lines import Row
from helpers.text import tr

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
    units: list[str]
    rows: list[Row]  # those that gave the names and units

    def name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""


def find_header(layout: Layout, header_line: int | None) -> Header:
    if header_line == 0:
        return Header([], [], [])
    filled = [row for row in layout.above if re.search(r"[\w%°℃]", "".join(row.filled))]
    rows = [in_columns(row, layout) for row in filled[-30:]]
    unit_rows = [row for row in rows if _is_units(row, layout)]
    if header_line:
        name_rows = [in_columns(layout.above[0], layout)]
    else:
        words = [row for row in rows if row not in unit_rows]
        name_rows = _name_rows(words, layout) or _any_full_row(words, layout)
        name_rows = name_rows or _any_full_row(rows, layout)
    if not name_rows:
        return Header([], [], [])
    if not header_line:
        _require_enough_names(name_rows, layout)

    unit_rows = [row for row in unit_rows if row.line not in [r.line for r in name_rows]]
    unit_rows = [r for r in unit_rows if r.line > name_rows[0].line or _has(r, _UNITS_LABEL)][-1:]
    names = _joined(name_rows, layout)
    units = [_unit(unit_rows[0].cell(j)) if unit_rows else "" for j in range(len(names))]
    if unit_rows and len(unit_rows[0].cells) > len(names):
        units += [_unit(cell) for cell in unit_rows[0].cells[len(names) :]]
    return Header(_with_units_where_needed(names, units), units, name_rows + unit_rows)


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


def _any_full_row(rows: list[Row], layout: Layout) -> list[Row]:
    """With no row of words, the names may be numbers, dates or units."""
    width = len(layout.pattern.kinds)
    return [row for row in rows[-1:] if len(row.kinds) >= width and _is_full(row, layout)]


def _adds_to(chosen: list[Row], row: Row, layout: Layout) -> bool:
    """Does this row belong to the names below it?"""
    first, below = row.cell(0), chosen[0]
    over_dates = [
        row.cell(j) for j, kind in enumerate(layout.pattern.kinds) if kind == "date" and j
    ]
    is_labelled = _has(row, _NAMES_LABEL) and not any(over_dates)
    between = [r for r in layout.above if row.line < r.line < below.line]
    touches = all(r.filled and _is_units(r, layout) for r in between)
    is_header = is_labelled or not first or first == below.cell(0) or names_a_time(first)
    if not (touches or is_header) or (row.values and not is_labelled):
        return False

    old = _over_sensors(Row(_joined(chosen, layout)), layout)
    new = _over_sensors(Row(_joined([row, *chosen], layout)), layout)
    tells_apart = len(set(new) - {""}) > len(set(old) - {""})
    if tells_apart and (len(set(row.filled)) > 1 or not first):
        return True
    cells = _over_sensors(_spread(row, chosen[-1], layout), layout)
    if row.values or len(set(row.filled)) == 1:
        return False
    if len(set(cells)) == 1 < len(cells) or 2 * cells.count("") > len(cells):
        return False  # it says the same about every column, or nothing about most
    if is_labelled:
        return len(cells) > 1
    if not touches or _has(below, _NAMES_LABEL):
        return False
    if is_header and ":" not in first:
        return True
    if any(_TITLE_WORD.search(plain(cell)) for cell in row.filled):
        return False
    is_aligned = layout.separator != " " or "  " in layout.line_of(row)
    starts_anew = names_a_time(below.cell(0)) and not _BEFORE_TIME.fullmatch(first)
    as_wide = len(row.filled) == len(below.filled) > 2 and not starts_anew
    return is_aligned and (as_wide or (not below.cell(0) and len(cells) > 1))


def _repeats(row: Row) -> bool:
    return len(set(row.filled)) < len(row.filled)


def _spread(row: Row, names: Row, layout: Layout) -> Row:
    """Saved as CSV, a merged cell leaves its text in its first column only."""
    if layout.separator == " " or _repeats(row):
        return row
    if _has(row, _NAMES_LABEL) and not _repeats(names):  # some channels have no tag
        return row
    cells = [row.cell(j) for j in range(max(len(row.cells), len(layout.pattern.kinds)))]
    for j in layout.pattern.sensors:
        if not cells[j] and j - 1 in layout.pattern.sensors:
            cells[j] = cells[j - 1]
    return Row(cells, row.line, row.start, row.end)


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
    if part == other or part not in other:
        return False
    return bool(re.search(rf"(?<![^\W_]){re.escape(part)}(?![^\W_])", other))


def _unit(cell: str) -> str:
    if _UNITS_LABEL.fullmatch(cell) or kind_of(cell) != "text":
        return ""
    return re.sub(r"^[(\[（](.*)[)\]）]$", r"\1", cell.strip())


def _with_units_where_needed(names: list[str], units: list[str]) -> list[str]:
    """A name over several columns, such as Motor over A and rpm, needs their units."""
    names = names + [""] * (len(units) - len(names))
    for j in range(2, len(names)):
        if not names[j] and units[j] and units[j - 1]:
            names[j] = names[j - 1]
    units_of: dict[str, set[str]] = {}
    for name, unit in zip(names, units, strict=True):
        units_of.setdefault(name, set()).add(unit)
    return [
        f"{name} ({unit})" if name and unit and len(units_of[name]) > 1 else name
        for name, unit in zip(names, units, strict=True)
    ]


def _require_enough_names(rows: list[Row], layout: Layout) -> None:
    row = max(rows, key=lambda row: len(row.cells))
    names, values = len(row.cells), len(layout.pattern.kinds)
    if names < values or (layout.separator == " " and names > values):
        raise ValueError(
            tr(
                "Line {line} has {names} names, but the rows have {values} values. If the names "
                "belong to the first columns, give header_line={line}. If they belong to the last "
                "columns, add a name at the start of that line. For no names, give header_line=0.",
                line=row.line,
                names=names,
                values=values,
            )
        )
