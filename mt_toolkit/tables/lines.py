"""Cut text into rows of cells: one by one at its two ends, and with pandas in between."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import pandas as pd

from helpers.text import refusal
from mt_toolkit.tables.cells import Kind, kind_of
from mt_toolkit.tables.reading import require_shape


@dataclass(eq=False)
class Row:
    cells: list[str]
    line: int = 0  # counting from 1
    start: int = 0  # where in the text or sheet it starts and ends
    end: int = 0
    text: str = "\n"  # as it stands in a text file
    kinds: list[Kind] = field(init=False)  # without the empty cells at the end
    filled: list[str] = field(init=False)
    values: int = field(init=False)  # how many cells are numbers or dates

    def __post_init__(self) -> None:
        self.filled = list(filter(None, map(str.strip, self.cells)))
        require_shape(1, len(self.filled))
        self.kinds = list(map(kind_of, self.cells))
        while self.kinds and self.kinds[-1] == "empty":
            self.kinds.pop()
        self.values = self.kinds.count("number") + self.kinds.count("date")

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def kind(self, column: int) -> Kind:
        return self.kinds[column] if column < len(self.kinds) else "empty"


@dataclass
class Text:
    data: bytes  # UTF-8, which pandas reads fastest
    separator: str  # " " stands for any run of spaces and tabs

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        file = io.BytesIO(self.data)
        start, line = file.seek(line_start(self.data, first_line)), first_line
        for cells in split_lines(map(bytes.decode, file), self.separator):
            text = self.data[start : file.tell()].decode()
            yield Row(cells, line, start, file.tell(), text)
            start, line = file.tell(), line + text.count("\n")

    def rows_from_the_end(self) -> Iterator[Row]:
        end = len(self.data)
        while end:
            start = self.data.rfind(b"\n", 0, end - 1) + 1
            text = self.data[start:end].decode()
            if text.strip(self.separator + "\r\n"):
                yield Row(next(split_lines([text], self.separator)), 0, start, end, text)
            end = start

    def cells(self, span: slice, width: int, texts: set[int], decimal: str) -> pd.DataFrame:
        """The columns in `texts` stay text. The others become numbers where that is plain."""
        names = self.separator.join(map(str, range(width))).encode() + b"\n"
        lines = names + memoryview(self.data)[span]
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                return pd.read_csv(
                    io.BytesIO(lines),
                    sep=r"\s+" if self.separator == " " else self.separator,
                    decimal=decimal,
                    usecols=range(width),
                    index_col=False,
                    dtype=dict.fromkeys(texts, object),
                    na_values=["", "nan", "NaN"],
                    keep_default_na=False,
                    skip_blank_lines=False,
                    skipinitialspace=f"{self.separator} ".encode() in lines[:10_000],
                )
        except pd.errors.ParserError:
            raise refusal('A cell opens with " and never closes. Correct it.') from None


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    lines = (line.replace("\r", "") for line in lines)
    if separator == " ":
        lines = (re.sub(r"[ \t\n]+", " ", line).strip(" ") for line in lines)
    try:
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise refusal('A cell opens with " and never closes. Correct it.') from None


def numbered(rows: list[Row]) -> str:
    return "".join(f"\n{row.line:6}: {' | '.join(row.filled)[:70]}" for row in rows)


def line_start(text: bytes, line: int) -> int:
    return sum(map(len, islice(io.BytesIO(text), line - 1)))


def find_separator(text: bytes, decimal: str | None) -> str:
    """The one that puts the most digits into cells that are numbers or dates."""
    lines = [line for line in text.split(b"\n", 2000)[:2000] if line.strip(b"\t\r,; ")]
    sample = [line[:300].decode(errors="ignore") for line in lines[:: len(lines) // 16 + 1]]
    sample = [line for line in sample if re.search(r"\d", line)]
    marks = "\t;|" if decimal == "," and b'"' not in text else "\t,;|"
    used = [separator for separator in marks if separator in "".join(sample)]
    scores = {separator: _score(sample, separator) for separator in used or ["\t"]}
    best = max(scores, key=scores.__getitem__)
    digits, _, words = scores[best]
    # Spaces also stand inside cells, so they must do clearly better.
    space_digits, _, space_words = _score(sample, " ")
    if space_digits > digits and (space_words < words or not digits or (words and not used)):
        return " "
    return best


def _score(lines: list[str], separator: str) -> tuple[int, int, int]:
    """The digits in cells that are numbers or dates, how many such cells, and how many others."""
    cells = [cell for line in lines for cell in next(split_lines([line], separator)) if cell]
    values = [cell for cell in cells if kind_of(cell) in ("number", "date")]
    return len(re.sub(r"\D", "", "".join(values))), len(values), len(cells) - len(values)
