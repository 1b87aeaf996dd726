"""What the steps of `read_table` are given, and what they hand on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.text import tr

MAX_BYTES = 500_000_000
MAX_COLUMNS = 2000
MAX_CELLS = 100_000_000  # counting the empty ones, where a small file can stand for many


class NoTable(ValueError):
    """The file holds no rows of numbers at all."""


@dataclass
class Options:
    missing: list[str]
    encoding: str | None
    separator: str | None
    decimal: str | None
    header_line: int | None
    last_line: int | None
    sheet: str | None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(tr('Give decimal="." or decimal=",".'))
        mark = self.separator
        if mark is not None and (not isinstance(mark, str) or len(mark) != 1 or mark in '"\r\n'):
            raise ValueError(tr('The separator must be one character, such as ";" or "\\t".'))
        for line in (self.header_line, self.last_line):
            if line is not None and (not isinstance(line, int | np.integer) or line < 0):
                raise ValueError(
                    tr("header_line and last_line must be line numbers, counting from 1.")
                )


@dataclass
class Reading:
    """A table on its way. Each row keeps its index until the end."""

    table: pd.DataFrame
    sources: list[Path]
    notes: list[str]
    units: dict[str, str]
    words: dict[str, pd.Series]  # for a column of numbers: the cells that held something else
    files: pd.Series | None = None  # in a folder: each row's place in `sources`

    @property
    def times(self) -> pd.Series | None:
        """The first column of dates."""
        names = [name for name, dtype in self.table.dtypes.items() if dtype.kind == "M"]
        return self.table[names[0]] if names else None

    def words_in(self, name: str) -> pd.Series:
        return self.words.get(name, pd.Series([], dtype=object))


def require_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            tr(
                "{name} holds {size:,.0f} MB when unpacked and added up, and the limit is {limit} "
                "MB. Use a shorter period or fewer columns.",
                name=path.name,
                size=size / 1e6,
                limit=MAX_BYTES // 10**6,
            )
        )


def require_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(
            tr(
                "The table has {columns:,} columns, and the limit is {limit:,}. Save only the "
                "columns you need. Each sample must be a row, and each variable a column.",
                columns=columns,
                limit=MAX_COLUMNS,
            )
        )
    if rows * columns > MAX_CELLS:
        raise ValueError(
            tr(
                "The table would have {rows:,} rows of {columns:,} columns, and the limit is "
                "{limit:,} cells. Save a shorter period or fewer columns.",
                rows=rows,
                columns=columns,
                limit=MAX_CELLS,
            )
        )
