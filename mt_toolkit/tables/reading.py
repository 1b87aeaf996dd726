"""What a file is read with, what comes of it, and how large it may be."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.text import BadInput, refusal
from mt_toolkit.tables.cells import plain

MAX_BYTES = 500_000_000
MAX_COLUMNS = 2000
MAX_CELLS = 100_000_000  # counting the empty ones, where a small file can stand for many
Words = dict[str, pd.Series]  # for a column of numbers: the cells that held something else


class NoTable(BadInput):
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
            raise refusal('Give decimal="." or decimal=",".')
        mark = self.separator
        if mark is not None and (not isinstance(mark, str) or len(mark) != 1 or mark in '"\r\n'):
            raise refusal('The separator must be one character, such as ";" or "\\t".')
        for line in (self.header_line, self.last_line):
            if line is not None and (not isinstance(line, int | np.integer) or line < 0):
                raise refusal("header_line and last_line must be line numbers, such as 3.")


def codes_in(missing: Any) -> list[str]:
    """The codes for "no value", from one code, a list, or a text such as "-999, 9999"."""
    given = missing if pd.api.types.is_list_like(missing) else [missing]
    texts = [plain(str(code)) for code in given if code is not None]
    codes = [code for text in texts for code in re.split(r", +|[;、] *", text)]
    for code in codes:
        is_word = re.fullmatch(r"[A-Za-z#][^,]*|\D*", code)
        is_number = re.fullmatch(r"[+-]?\d*\.?\d*([eE][+-]?\d+)?", code)
        if isinstance(missing, dict) or not (is_word or is_number):
            raise refusal("Write the missing codes as a list of numbers, such as [-999, 9999].")
    return codes


class Reading(NamedTuple):
    """What a file or a folder holds."""

    table: pd.DataFrame  # its index is the line; for a folder, the place in `sources` and the line
    sources: list[Path]
    notes: dict[str, str]  # by topic, so that a folder can give one note on each
    units: dict[str, str]
    words: Words


def require_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise refusal(
            "{name} holds {size:,.0f} MB unpacked, and the limit is {limit} MB. Use a shorter "
            "period or fewer columns.",
            name=path.name,
            size=size / 1e6,
            limit=MAX_BYTES // 10**6,
        )


def require_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise refusal(
            "The table is too large: it has {columns:,} columns, and the limits are {most:,} "
            "columns and {cells:,} cells. Save only what you need, with one row per sample.",
            columns=columns,
            most=MAX_COLUMNS,
            cells=MAX_CELLS,
        )
