"""Find the table in a text, from its first and last lines.

The rule: the commonest pattern of numbers, dates and text marks the data. Rows above and below
belong to it as long as they fit that pattern. The fullest row of text above holds the names.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise

from helpers.files.tables.cells import ERROR_WORD, Kind, plain, to_number
from helpers.files.tables.header import find_header, is_names, read_names
from helpers.files.tables.lines import Row, find_separator, line_start, rows_of
from helpers.files.tables.source import require_width
from helpers.text import first_few


@dataclass
class Layout:
    separator: str
    names: list[str]  # "" for a column with no name
    kinds: list[Kind]
    key: int | None  # the column that holds the time or a counter
    above: list[Row]  # everything above the data
    sample: list[Row]  # the first rows of data
    end: int  # where in the text the data end
    notes: list[str]


def _head(text: bytes, separator: str, line: int, stop: int) -> list[Row]:
    """Enough rows to get past a long block of settings, and few enough to be quick."""
    rows: list[Row] = []
    values = 0
    for row in islice(rows_of(text, separator, line_start(text, line), line), 2000):
        if row.start >= stop or (values > 1500 and len(rows) > 30):
            break
        require_width(len(row.cells) if len(row.cells) > 20_000 else len(row.kinds))
        rows.append(row)
        values += row.values
    return rows


def _typical_rows(head: list[Row]) -> list[Row]:
    """The rows with the commonest pattern. A row with more values has more say."""
    head = [row for row in head if not row.is_summary]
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
    names = next((r for r in head if len(r.kinds) >= len(kinds) and is_names(r, kinds)), None)
    if names and kinds[0] == "text" and names.line < typical[len(typical) // 2].line:
        return [row for row in typical if row.line > names.line]
    return typical


def _key(rows: list[Row]) -> int | None:
    """The first column, if it holds dates or counts evenly."""
    kinds = rows[0].kinds
    first = next(j for j, kind in enumerate(kinds) if kind != "empty")
    numbers = [to_number(row.cells[first], ".") for row in rows[:50] if row.kind(first) != "empty"]
    steps = {None if a is None or b is None else round(b - a, 6) for a, b in pairwise(numbers)}
    counts = len(numbers) > 3 and len(steps) <= 2 and all(step and step > 0 for step in steps)
    return first if kinds[first] == "date" or (counts and len(kinds) > 1) else None


def _fits(row: Row, kinds: list[Kind], key: int | None) -> bool:
    """Could this row, at the top or bottom edge of the table, be data?"""
    if not row.filled or row.is_summary:
        return False
    if key is not None:
        return row.kind(key) == kinds[key]
    sensors = [j for j, kind in enumerate(kinds) if kind == "number"]
    words = [plain(row.cells[j]) for j in sensors if row.kind(j) == "text"]
    if len(row.cells) < len(kinds):
        return bool(row.values) and "text" not in row.kinds
    if row.values:
        return sum(not ERROR_WORD.fullmatch(word) for word in words) <= row.values
    return bool(words or not row.kinds) and all(map(ERROR_WORD.fullmatch, words))


def _top(head: list[Row], top: int, kinds: list[Kind], key: int | None) -> int:
    """Go up from the first typical row to the first row of data."""
    for i in reversed(range(top)):
        if _fits(head[i], kinds, key):
            top = i
        elif head[i].filled:
            break
    return top


def _footer(tail: list[Row], kinds: list[Kind], key: int | None) -> int:
    """The position in `tail` at which the data end."""
    end = len(tail)
    for i in range(max(end - 12, 2), end):  # a block of statistics, after an empty line
        if tail[i].is_summary and not tail[i - 1].filled and key is None:
            end = min(end, i)
    while end > 1 and not _fits(tail[end - 1], kinds, key):
        end -= 1
    return end


def _skipped(rows: list[Row], where: str) -> list[str]:
    texts = [repr(" ".join(row.filled)[:30]) for row in rows if row.filled]
    return [f"Skipped {where} the data: {first_few(texts, 3)}."] * bool(texts)


def _may_be_decimal_commas(text: bytes, rows: list[Row]) -> bool:
    lines = [text[row.start : row.end].decode().strip() for row in rows if row.values]
    return bool(lines) and all(re.fullmatch(r"[+-]?[\d.]+(,\d+)?", line) for line in lines)


def find_layout(
    text: bytes,
    separator: str | None,
    decimal: str | None,
    header_line: int | None,
    last_line: int | None,
) -> Layout:
    guessed = separator is None
    separator = find_separator(text) if separator is None else separator
    if not isinstance(separator, str) or len(separator) != 1:
        raise ValueError(f'separator is {separator!r}. Give one character, such as ";" or "\\t".')
    stop = line_start(text, last_line + 1) if last_line else len(text)
    head = _head(text, separator, header_line or 1, stop)
    given, head = head[: bool(header_line)], head[bool(header_line) :]

    typical = _typical_rows(head)
    kinds, first = typical[0].kinds, head.index(typical[0])
    key = _key(head[first : head.index(typical[-1]) + 1])
    top = _top(head, first, kinds, key)
    above = given + head[:top]
    header = find_header(above, kinds) if header_line is None else next(iter(given), None)

    if guessed and separator == "," and _may_be_decimal_commas(text, head[top:]):
        if decimal == ",":
            return find_layout(text, ";", decimal, header_line, last_line)
        if above and len(above[-1].cells) == 1:
            raise ValueError(
                f"Is {','.join(typical[0].cells)!r} one number, or two columns? "
                'Give decimal="," for one, or separator="," for two.'
            )

    start = max(head[top].start, text.rfind(b"\n", 0, max(stop - 5000, 0)) + 1)
    tail = list(rows_of(text[start:stop], separator))
    footer = _footer(tail, kinds, key)
    end = start + tail[footer - 1].end

    notes = _skipped([row for row in above if row is not header], "above")
    notes += _skipped(tail[footer:], "below")
    names = read_names(header, text, kinds, separator, bool(header_line)) if header else []
    if header is None and header_line is None:
        line = head[top].line
        notes.append(f"Found no header. If line {line} holds the names, give header_line={line}.")
    sample = [row for row in head[top:] if row.start < end]
    return Layout(separator, names, kinds, key, above, sample, end, notes)
