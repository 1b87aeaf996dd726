"""Make each column floats or text. Cells that pandas leaves as text get a second look."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from helpers.files.tables.cells import (
    ERROR_WORD,
    ID_NAME,
    UNIT,
    find_decimal,
    kind_of,
    plain,
    to_number,
)
from helpers.text import tr

PADDED = re.compile(r"""('|=")?0\d+"?""")  # 00120
_CODES = re.compile(r"^(?:0\d+|\d+[A-Z]\w*)$", re.MULTILINE)


def is_words(cells: Counter[str]) -> bool:
    """Is this a column of text or dates? A sensor's column may hold a few kinds of word."""
    words, numbers = [], []
    for cell, count in cells.items():
        kind = kind_of(cell)
        if kind == "number":
            numbers.append(count)
        elif kind != "empty" and not ERROR_WORD.fullmatch(cell.strip()):
            words.append(count)
    return sum(words) > sum(numbers) and len(words) >= len(numbers)


def is_codes(cells: list[str], name: str, zeros_are_padding: bool) -> bool:
    """Would these cells, such as 00120, 3E2 or 21R, be damaged if they became numbers?"""
    is_id = bool(ID_NAME.search(plain(name)))
    found = False
    for cell in cells:
        cell = cell.strip()
        if PADDED.fullmatch(cell):
            found |= is_id or not zeros_are_padding
        elif cell.isdigit():
            found |= len(cell) > 15 or (is_id and len(cell) >= 8)
        elif re.fullmatch(r"\d+E\d+", cell):
            found = True
        elif kind_of(cell) == "number":
            return False  # a sign or decimals: a measurement
        elif kind_of(cell) == "text" and re.search(r"\d", cell) and re.search("[A-Za-z]", cell):
            is_reading = ERROR_WORD.fullmatch(cell) or UNIT.fullmatch(cell.lstrip("0123456789 "))
            found |= is_id or not is_reading
        elif kind_of(cell) == "text":
            found |= is_id
    return found


def count_cells(pieces: list[pd.Series]) -> Counter[str]:
    """The different cells of a column and how often each occurs, as far as needed to judge it."""
    cells: Counter[str] = Counter()
    for piece in pieces:
        codes, distinct = pd.factorize(piece)
        counts = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]
        step = len(distinct) * len(pieces) // 5000 + 1
        chosen = as_text(pd.Series(distinct[::step])).tolist()
        cells.update(dict(zip(chosen, (counts[::step] * step).tolist(), strict=True)))
        if step > 1 and piece.dtype.kind == "O":  # a single code must not be missed
            cells.update(_CODES.findall("\n".join(map(str, distinct.tolist()))))
    return cells


def as_text(piece: pd.Series) -> pd.Series:
    if piece.dtype.kind == "f":
        return piece.map("{:.15g}".format, na_action="ignore").astype(object)
    if piece.dtype == object and pd.api.types.infer_dtype(piece) == "string":
        return piece
    return piece.astype(object).map(str, na_action="ignore").astype(object)


def as_numbers(piece: pd.Series, decimal: str) -> tuple[np.ndarray, pd.Series | None]:
    """The numbers, with NaN for the other cells, and those of them that hold something."""
    if piece.dtype.kind in "fiu" and not np.isinf(piece.to_numpy()).any():
        return piece.to_numpy(float), None
    codes, distinct = pd.factorize(piece)
    numbers = np.array([*(to_number(str(cell), decimal) for cell in distinct.tolist()), np.nan])
    numbers[np.isinf(numbers)] = np.nan
    column = numbers[codes]  # an empty cell has the code -1: the NaN at the end
    unread = np.isnan(column) & (codes >= 0)
    return column, as_text(piece[unread]).str.strip() if unread.any() else None


def settle_decimal(cells: list[str], separator: str, notes: list[str]) -> str | None:
    """The decimal mark, or None if no number has any mark."""
    decimal, doubtful = find_decimal(cells)
    if decimal and doubtful and decimal not in doubtful:
        notes.append(
            tr(
                "Decimals start at {mark!r}, so {number!r} is in the thousands.",
                mark=decimal,
                number=doubtful,
            )
        )
    if decimal or not doubtful:
        return decimal
    if separator in ", " and "," not in doubtful:
        return "."
    raise ValueError(
        tr(
            "The number {number!r} can be read two ways: its mark may start the decimals, or "
            'separate thousands. Say which mark starts the decimals: decimal="." or decimal=",".',
            number=doubtful,
        )
    )
