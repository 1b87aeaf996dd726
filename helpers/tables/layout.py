"""Find the table in a text, from its first and last lines.

The rule: the commonest pattern of numbers, dates and text marks the data. Rows above and below
belong to it as long as they fit that pattern. The fullest row of text above holds the names.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise

from helpers.rows import first_few
from helpers.tables.cells import Kind, kind_of, plain, to_number
from helpers.tables.source import require_width

SUMMARIES = {
    *("total", "subtotal", "grand total", "sum", "average", "avg", "mean", "median", "count"),
    *("max", "maximum", "min", "minimum", "std", "stdev", "summe", "gesamt", "mittelwert"),
    *("合計", "小計", "総計", "平均", "平均値", "最大", "最大値", "最小", "最小値", "標準偏差"),
}
UNIT = re.compile(
    r"[(\[].*[)\]]|°.?|[%-]|\w{1,4}/\w{1,4}"  # (anything), °C, %, mm/s
    r"|[kMmμh]?(Pa|bar|Hz|[AVWNgms])|K|L|rpm|ppm|psi|deg ?[CF]?"
)


@dataclass
class Row:
    cells: list[str]
    line: int  # counting from 1
    start: int  # where in the text it starts and ends
    end: int

    @cached_property
    def kinds(self) -> list[Kind]:
        kinds = [kind_of(cell) for cell in self.cells]
        while kinds and kinds[-1] == "empty":
            kinds.pop()
        return kinds

    def kind(self, column: int) -> Kind:
        return self.kinds[column] if column < len(self.kinds) else "empty"

    @property
    def values(self) -> int:
        return self.kinds.count("number") + self.kinds.count("date")

    @property
    def blank(self) -> bool:
        return not "".join(self.cells).strip()


@dataclass
class Layout:
    separator: str  # " " stands for any run of spaces and tabs
    names: list[str | None]  # None for a column with no name
    kinds: list[Kind]
    key: int | None  # the column that holds the time or a counter
    above: list[Row]  # everything above the data
    sample: list[Row]  # the first rows of data
    end: int = 0
    notes: list[str] = field(default_factory=list)


def rows_of(text: str, separator: str, start: int = 0, line: int = 1) -> Iterator[Row]:
    position = start

    def lines() -> Iterator[str]:
        nonlocal position, line
        while position < len(text):
            end = text.find("\n", position) + 1 or len(text)
            content, position, line = text[position:end], end, line + 1
            content = content.replace("\r", "")
            yield " ".join(content.split()) if separator == " " else content

    first = line
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            yield Row(cells, first, start, position)
            first, start = line, position
    except csv.Error:
        raise ValueError(
            f'Line {first} has a very long cell. Is a closing " missing? Correct that line.'
        ) from None


def _head(text: str, separator: str, start: int = 0, line: int = 1) -> list[Row]:
    """Enough rows to get past a long block of settings, and few enough to be quick."""
    rows, cells = [], 0
    for row in islice(rows_of(text, separator, start, line), 2000):
        require_width(len(row.cells) if len(row.cells) > 20_000 else len(row.kinds))
        rows.append(row)
        cells += row.values
        if cells > 3000 and len(rows) > 30:
            break
    return rows


def find_separator(text: str) -> str:
    import clevercsv

    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        return declared[1]
    lines = text[:200_000].splitlines()[: -1 if len(text) > 200_000 else None]
    lines = [line[:300] for line in lines if re.search(r"\d", line)][-25:]
    sample = "\n".join(lines)
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|"]) if lines else None

    def share_of_values(separator: str) -> float:
        rows = list(rows_of(sample, separator))
        filled = sum(row.values + row.kinds.count("text") for row in rows)
        return sum(row.values for row in rows) / max(filled, 1)

    sniffed = (dialect and dialect.delimiter) or "\t"
    return " " if share_of_values(" ") > share_of_values(sniffed) + 0.25 else sniffed


def is_names(row: Row, kinds: list[Kind]) -> bool:
    """Different words, in the columns where the data have numbers or dates?"""
    columns = [j for j, kind in enumerate(kinds) if kind in ("number", "date")]
    words = [row.cells[j] for j in columns if row.kind(j) == "text"]
    return not row.values and len(set(words)) == len(words) > len(columns) / 2


def _fits(row: Row, kinds: list[Kind], key: int | None) -> bool:
    """Could this row, at the top or bottom edge of the table, be data?"""
    label = next((plain(cell) for cell in row.cells if cell.strip()), "")
    if not row.values:  # unless every sensor is out, it is a title, names or a remark
        return not row.blank and not row.kinds
    if label.lower().rstrip(".:") in SUMMARIES:
        return False
    if key is not None:
        return row.kind(key) == kinds[key] or (row.kind(key) == "empty" and "text" not in row.kinds)
    return len(row.cells) >= len(kinds) or "text" not in row.kinds


def _pattern(head: list[Row]) -> tuple[list[Kind], list[Row]]:
    """The kinds of cell in a typical row of data, and the rows that have just those."""
    votes: Counter[tuple[Kind, ...]] = Counter()
    for row in head:
        votes[tuple(row.kinds)] += row.values**2
    if not votes.total():
        raise ValueError(
            "Found no rows of numbers. The file must be a table with one row per sample. If it "
            'is, say what separates its columns, such as separator=";", or give header_line=.'
        )
    kinds = list(votes.most_common(1)[0][0])
    typical = [row for row in head if row.kinds == kinds]
    # Settings such as "Interval,60" can look like data. Then the names come after them.
    names = next(
        (row for row in head if is_names(row, kinds) and len(row.kinds) >= len(kinds)), None
    )
    if names and kinds[0] == "text" and names.line < typical[len(typical) // 2].line:
        typical = [row for row in typical if row.line > names.line]
    return kinds, typical


def _key(kinds: list[Kind], typical: list[Row]) -> int | None:
    first = next(j for j, kind in enumerate(kinds) if kind != "empty")
    numbers = [to_number(row.cells[first], ".") for row in typical[:50]]
    steps = {round(b - a, 6) for a, b in pairwise(n for n in numbers if n is not None)}
    counts = len(numbers) > 3 and len(steps) in (1, 2) and min(steps) > 0 and len(kinds) > 1
    return first if kinds[first] == "date" or counts else None


def _names_row(above: list[Row], kinds: list[Kind]) -> Row | None:
    """The row that names the most columns; among equals not the units, and else the nearest."""
    columns = range(len(kinds) > 1, len(kinds))  # the first column often has no name

    def merit(row: Row) -> tuple[int, ...]:
        named = [
            plain(row.cells[j]) for j in columns if j < len(row.cells) and row.cells[j].strip()
        ]
        units = sum(bool(UNIT.fullmatch(cell)) for cell in named) >= len(named) / 2
        return len(named) - row.values // 2, not units, len(set(row.cells)), row.line

    best = max([row for row in above if not row.blank][-6:], key=merit, default=None)
    return best if best and 2 * len(best.kinds) > len(kinds) else None


def _names(
    header: Row | None, kinds: list[Kind], separator: str, trusted: bool
) -> list[str | None]:
    cells = [" ".join(cell.split()) for cell in header.cells] if header else []
    if cells and cells[0].startswith("#") and cells[0] != "#":
        cells[0] = cells[0].lstrip("# ")  # as np.savetxt writes it
    if separator == " " and cells[:1] == ["#"] and len(cells) > len(kinds):
        del cells[0]
    if separator == " " and len(cells) == len(kinds) - 1 and kinds[:2] == ["date", "date"]:
        cells.insert(1, "time of day")
    uneven = len(cells) != len(kinds) if separator == " " else len(cells) < len(kinds)
    if header and uneven and not trusted:
        raise ValueError(
            f"Line {header.line} has {len(cells)} names, but the rows have {len(kinds)} values, "
            f"so they cannot be matched. Give header_line={header.line} to name the columns from "
            "the left, header_line=0 for no names, or the right separator=. "
            'If the file is one column of numbers such as 1,5, give decimal=",".'
        )
    return [cell or None for cell in cells]


def _skipped(rows: list[Row], where: str) -> list[str]:
    texts = [" ".join(" ".join(row.cells).split()) for row in rows if not row.blank]
    shown = first_few([repr(text[:30]) for text in texts], 3)
    return [f"Skipped {where} the data: {shown}."] * bool(texts)


def find_layout(
    text: str,
    separator: str | None,
    decimal: str | None,
    header_line: int | None,
    last_line: int | None,
) -> Layout:
    if separator is None:
        separator = find_separator(text)
        if separator == decimal and re.search(r"^\s*-?[\d.]+,\d+\s*$", text[:9999], re.MULTILINE):
            separator = ";"  # a single column of decimal commas
    if not isinstance(separator, str) or len(separator) != 1:
        raise ValueError(f'separator is {separator!r}. Give one character: ",", ";", "\\t" or " ".')

    stop = _line_start(text, last_line + 1) if last_line else len(text)
    first_line = header_line or 1
    head = _head(text, separator, _line_start(text, first_line), first_line)
    head = [row for row in head if row.start < stop]
    kinds, typical = _pattern(head[1:] if header_line else head)
    key = _key(kinds, typical)

    top = head.index(typical[0])
    for i in reversed(range(bool(header_line), top)):
        row = head[i]
        # A row of BURNOUT is data, if there are names above it.
        if _fits(row, kinds, key) or (row.values and key is None and is_names(head[i - 1], kinds)):
            top = i
        elif not row.blank:
            break
    above = head[:top]
    header = _names_row(above, kinds) if header_line is None else head[0] if header_line else None
    names = _names(header, kinds, separator, trusted=header_line is not None)

    start = max(head[top].start, text.rfind("\n", 0, max(stop - 20_000, 0)) + 1)
    tail = list(rows_of(text[start:stop], separator))
    footer: list[Row] = []
    while len(tail) > 1 and not _fits(tail[-1], kinds, key):
        footer.insert(0, tail.pop())
    end = start + tail[-1].end
    sample = [row for row in head[top:] if row.start < end]
    notes = _skipped([row for row in above if row is not header], "above") + _skipped(
        footer, "below"
    )
    return Layout(separator, names, kinds, key, above, sample, end, notes)


def _line_start(text: str, line: int) -> int:
    if not isinstance(line, int) or line < 1:
        raise ValueError("header_line and last_line must be line numbers, counting from 1.")
    position = 0
    for _ in range(min(line - 1, len(text))):
        position = text.find("\n", position) + 1 or len(text)
    return position
