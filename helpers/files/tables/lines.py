"""Cut text into rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from helpers.files.tables.cells import Kind, kind_of
from helpers.files.tables.reading import require_shape
from helpers.text import refusal


@dataclass(eq=False)
class Row:
    cells: list[str]
    line: int = 0  # counting from 1
    start: int = 0  # where in the text it starts and ends
    end: int = 0
    kinds: list[Kind] = field(init=False)  # without the empty cells at the end
    filled: list[str] = field(init=False)
    values: int = field(init=False)  # how many cells are numbers or dates

    def __post_init__(self) -> None:
        self.filled = [cell.strip() for cell in self.cells if cell.strip()]
        require_shape(1, len(self.filled))
        self.kinds = [kind_of(cell) if cell else "empty" for cell in self.cells]
        while self.kinds and self.kinds[-1] == "empty":
            self.kinds.pop()
        self.values = self.kinds.count("number") + self.kinds.count("date")

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def kind(self, column: int) -> Kind:
        return self.kinds[column] if column < len(self.kinds) else "empty"


def rows_of(text: bytes, separator: str, start: int = 0, line: int = 1) -> Iterator[Row]:
    """The separator " " stands for any run of spaces and tabs."""
    position = start

    def lines() -> Iterator[str]:
        nonlocal position, line
        while position < len(text):
            end = text.find(b"\n", position) + 1 or len(text)
            content = text[position:end].decode().replace("\r", "")
            position, line = end, line + 1
            yield re.sub(r"[ \t\n]+", " ", content).strip(" ") if separator == " " else content

    first = line
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            yield Row(cells, first, start, position)
            first, start = line, position
    except csv.Error:
        raise refusal('A cell opens with " and never closes. Correct it.') from None


def line_start(text: bytes, line: int) -> int:
    return sum(map(len, islice(io.BytesIO(text), line - 1)))


def find_separator(text: bytes) -> str:
    """The one that puts the most digits into cells that are numbers or dates."""
    lines = [line for line in text.splitlines()[:2000] if line.strip(b"\t,; ")]
    sample = [line[:300].decode(errors="ignore") for line in lines[:: len(lines) // 16 + 1]]
    sample = [line for line in sample if re.search(r"\d", line)]
    used = [separator for separator in "\t,;|" if separator in "".join(sample)]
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
    cells = [c for line in lines for row in rows_of(line.encode(), separator) for c in row.filled]
    values = [cell for cell in cells if kind_of(cell) in ("number", "date")]
    return len(re.sub(r"\D", "", "".join(values))), len(values), len(cells) - len(values)
