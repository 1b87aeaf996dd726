"""Cut text into rows of cells."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from helpers.files.tables.cells import SUMMARIES, Kind, kind_of, plain


@dataclass
class Row:
    cells: list[str]
    line: int  # counting from 1
    start: int = 0  # where in the text it starts and ends
    end: int = 0

    @cached_property
    def kinds(self) -> list[Kind]:
        """Without the empty cells at the end."""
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
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def is_summary(self) -> bool:
        return any(plain(cell).lower().rstrip(".:") in SUMMARIES for cell in self.filled[:1])


def rows_of(text: bytes, separator: str, start: int = 0, line: int = 1) -> Iterator[Row]:
    """The separator " " stands for any run of spaces and tabs."""
    position = start

    def lines() -> Iterator[str]:
        nonlocal position, line
        while position < len(text):
            end = text.find(b"\n", position) + 1 or len(text)
            content, position, line = text[position:end].decode().replace("\r", ""), end, line + 1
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


def line_start(text: bytes, line: int) -> int:
    if not isinstance(line, int) or line < 1:
        raise ValueError("header_line and last_line must be line numbers, counting from 1.")
    position = 0
    for _ in range(min(line - 1, len(text))):
        position = text.find(b"\n", position) + 1 or len(text)
    return position


def find_separator(text: bytes) -> str:
    import clevercsv

    lines = text[:200_000].decode(errors="ignore").splitlines()
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0]):
        return declared[1]
    lines = lines[:-1] if len(text) > 200_000 else lines
    sample = "\n".join([line[:300] for line in lines[-500:] if re.search(r"\d", line)][-25:])
    dialect = sample and clevercsv.Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|"])

    def count(separator: str) -> tuple[int, float]:
        """How many cells are numbers or dates, and what share of the filled cells that is."""
        rows = list(rows_of(sample.encode(), separator))
        values = sum(row.values for row in rows)
        return values, values / max(values + sum(row.kinds.count("text") for row in rows), 1)

    # The sniffer does not know runs of spaces, and takes the comma in 1,5 2,5 for a separator.
    sniffed = dialect and dialect.delimiter
    (values, share), (space_values, space_share) = count(sniffed or "\t"), count(" ")
    if sniffed:
        return " " if space_values >= values and space_share > share + 0.25 else sniffed
    return " " if space_values > values else "\t"
