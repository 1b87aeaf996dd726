"""Make each column floats or text. Cells that pandas leaves as text get a second look."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mt_toolkit.tables.cells import ERROR_WORD, ID_NAME, UNIT, is_word, kind_of, plain, to_number

PADDED = re.compile(r"""('|=")?0\d+"?""")  # 00120
_PLACES = np.random.default_rng(0).random(200)  # not evenly spaced, as rows may take turns


def spell(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return "" if cell is None else str(cell)


def map_distinct(column: pd.Series, function: Callable[[Any], Any]) -> pd.Series:
    """Like `column.map`, but it calls the function once for each different cell."""
    codes, distinct = pd.factorize(column)
    results = pd.Series([*map(function, distinct.tolist()), np.nan])  # a gap has the code -1
    return results.take(codes).set_axis(column.index).rename(column.name)


def as_text(column: pd.Series) -> pd.Series:
    if pd.api.types.infer_dtype(column) == "string":
        return column
    return map_distinct(column, spell).astype("str")


def as_numbers(column: pd.Series, decimal: str, gaps: Sequence[float] = ()) -> np.ndarray:
    """NaN for each cell that holds no number, or a code for a gap."""
    if column.dtype.kind not in "fiu":
        column = map_distinct(column, lambda cell: to_number(cell, decimal))
    numbers = column.to_numpy(float)
    return np.where(np.isin(numbers, [*gaps, np.inf, -np.inf]), np.nan, numbers)


def numbers_or_text(column: pd.Series) -> pd.Series:
    """For a column that was put together from cells of both kinds."""
    if is_words(some_cells(column)) or is_codes(column.dropna().unique(), str(column.name)):
        return as_text(column)
    return pd.Series(as_numbers(column, "."), column.index)


def first_cell(column: pd.Series) -> str:
    return next((spell(cell) for cell in column if pd.notna(cell)), "")


def some_cells(column: pd.Series) -> list[str]:
    """A few hundred cells from all over the column: enough to judge it."""
    cells = np.asarray(column, object)
    if len(cells) > len(_PLACES):
        cells = cells[(_PLACES * len(cells)).astype(int)]
    return [spell(cell) for cell in cells[pd.notna(cells)]] or [first_cell(column)]


def holds_stamps(column: pd.Series) -> bool:
    """Is it text, and mostly dates or times of day?"""
    cells = some_cells(column) if column.dtype.kind == "O" else []
    return 2 * sum(kind_of(cell) == "date" for cell in cells) > len(cells)


def has_decimals(column: pd.Series) -> bool:
    return column.dtype == float and bool((column % 1).any())


def first_dates(table: pd.DataFrame) -> pd.Series | None:
    names = [name for name, dtype in table.dtypes.items() if dtype.kind == "M"]
    return table[names[0]] if names else None


def is_words(cells: list[str]) -> bool:
    """Is this a column of text or dates? A sensor's column may hold a few kinds of word."""
    numbers = [cell for cell in cells if kind_of(cell) == "number"]
    words = [cell for cell in cells if kind_of(cell) == "date" or is_word(cell)]
    return len(words) > len(numbers) and len(set(words)) >= len(set(numbers))


def is_codes(cells: Iterable[object], name: str, zeros_are_padding: bool = False) -> bool:
    """Would these cells, such as 00120, 3E2 or 21R, be damaged if they became numbers?"""
    is_id = bool(ID_NAME.search(plain(name)))
    found = False
    for cell in map(str.strip, map(spell, cells)):
        if PADDED.fullmatch(cell):
            found |= is_id or not zeros_are_padding
        elif cell.isdigit():
            found |= len(cell) > 15 or (is_id and len(cell) >= 8)
        elif re.fullmatch(r"\d+E\d+", cell):
            found = True
        elif kind_of(cell) == "number":
            return False  # a sign or decimals: a measurement
        elif kind_of(cell) == "text":
            is_mixed = bool(re.search(r"\d", cell) and re.search("[A-Za-z]", cell))
            is_reading = ERROR_WORD.fullmatch(cell) or UNIT.fullmatch(cell.lstrip("0123456789 "))
            found |= is_id or (is_mixed and not is_reading)
    return found
