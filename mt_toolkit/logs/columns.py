"""How each column is used, decided from how it behaves in the normal rows."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from helpers.mt.rows import Floats
from helpers.text import refusal
from mt_toolkit.logs.counters import Counter, as_counter
from mt_toolkit.logs.frames import numbers_in, words_in
from mt_toolkit.logs.model import tuning

# What loggers write for a broken sensor: 999, 9999.9 and so on, and the ends of 16 bits.
ERROR_CODES = [float("9" * a + "." + "9" * b) for a in range(3, 10) for b in range(5)]
ERROR_CODES += [32767, 32768, 65535]


@dataclass
class Column:
    name: str
    # "sensor", "setting", "status", "counter", "condition", "product", "text", "empty", "ignored"
    use: str
    known: list[Any] = field(default_factory=list)  # the numbers or words of a setting or status
    counter: Counter | None = None

    @property
    def has_words(self) -> bool:
        return any(isinstance(value, str) for value in self.known)

    @property
    def in_distance(self) -> bool:
        """Is it part of D²? A constant has no spread to divide by."""
        return self.use == "sensor" or (self.use == "setting" and len(self.known) > 1)

    def read(self, cells: pd.Series) -> tuple[Floats, np.ndarray]:
        """The cells as numbers, and where a setting has an unknown value. That becomes a gap."""
        if self.has_words:
            words = words_in(cells)
            place = words.set_categories(self.known).codes
            return np.where(place < 0, np.nan, place), (place < 0) & (words.codes >= 0)
        values = numbers_in(cells)
        unknown = np.zeros(len(values), bool)
        if self.use == "setting":
            unknown = ~np.isnan(values)
            for value in self.known:
                unknown &= abs(values - value) > 1e-7 * abs(value)
            values = np.where(unknown, np.nan, values)
        return values, unknown


def decide(name: str, cells: pd.Series, is_sensor: bool = False) -> Column:
    """`is_sensor` is the learner's word that this column is a measurement."""
    if cells.dtype.kind in "mM":
        column = Column(name, "text")
    elif cells.dtype.kind == "b" or _is_text(cells):
        column = _of_words(name, words_in(cells), is_sensor)
    else:
        values = without_error_codes(numbers_in(cells))
        values = values[~np.isnan(values)]
        if len(values) < (2 if is_sensor else min(len(cells) / 2, tuning.FEWEST_ROWS**2)):
            column = Column(name, "empty")
        else:
            column = _of_numbers(name, values, is_sensor)
    if is_sensor and (
        column.use in ("text", "empty") or (column.has_words and not column.in_distance)
    ):
        raise refusal(
            "Column {name!r} cannot be a sensor: the normal rows have no numbers in it. Take it "
            "out of the list of sensors.",
            name=name,
        )
    return column


def _is_text(cells: pd.Series) -> bool:
    """A few error words among numbers do not make text. Codes such as 00120 do."""
    if cells.dtype.kind in "fiu":
        return False
    distinct = cells.dropna().drop_duplicates().iloc[:2000]
    words = np.isnan(numbers_in(distinct)).sum()
    if words == len(distinct) or words > max(len(distinct) - words, 3):
        return len(distinct) > 0
    return any(isinstance(cell, bool) or re.fullmatch(r"0\d+", str(cell)) for cell in distinct)


def as_condition(name: str, cells: pd.Series) -> Column:
    column = decide(name, cells)
    is_switch = column.use == "setting" and len(column.known) == 2
    if not is_switch and (_is_text(cells) or np.isnan(numbers_in(cells)).all()):
        raise refusal(
            "Column {name!r} cannot be a condition: it holds no numbers. If it names a product or "
            "a mode, give it as the product (`by`).",
            name=name,
        )
    return Column(name, "condition", column.known if column.has_words else [])


def _of_words(name: str, cells: pd.Categorical, is_sensor: bool) -> Column:
    """Two words that take turns are a switch, and one that seldom gives way is a status."""
    words = cells.dropna()
    if len(words) < len(cells) / 2 and not is_sensor:  # a remark now and then
        return Column(name, "text")
    shares = pd.Series(words).value_counts(normalize=True)
    known = sorted(shares.index[shares > 0])
    two = sorted(shares.index[: min(len(known), 2)])
    turns = np.count_nonzero(np.diff(words[words.isin(two)].codes))
    is_mostly_one = shares.iloc[0] > (1 - tuning.SMALL)
    is_mostly_two = len(known) == 2 or (
        shares[two].sum() > (1 - tuning.SMALL) and not is_mostly_one
    )
    if len(two) == 2 and is_mostly_two and (is_sensor or turns >= 2):
        return Column(name, "setting", two)
    if is_mostly_one and not re.search(r"\d", shares.index[0]):  # a date or a lot is no status
        return Column(name, "setting" if len(known) == 1 else "status", known)
    return Column(name, "text")


def _of_numbers(name: str, values: Floats, is_sensor: bool) -> Column:
    distinct, counts = np.unique(values, return_counts=True)
    if np.ptp(distinct) <= 1e-14 * abs(distinct[0]):
        return Column(name, "setting", [float(distinct[0])])
    if is_sensor:
        return Column(name, "sensor")
    moves = np.count_nonzero(np.diff(values))
    if _is_code(distinct, counts) and moves == len(distinct) - 1:  # no number ever comes back
        return Column(name, "text")
    if counter := as_counter(values):
        return Column(name, "counter", counter=counter)
    is_seldom_moved = moves <= max(len(values) / tuning.SELDOM, 2)
    has_two_positions = len(distinct) == 2 and np.ptp(distinct) > 1  # more than a last digit
    if has_two_positions or (is_seldom_moved and len(distinct) <= tuning.FEW_VALUES):
        return Column(name, "setting", distinct[counts >= 3].tolist())  # a blip is no position
    return Column(name, "sensor")


def _is_code(distinct: Floats, counts: np.ndarray) -> bool:
    """Like lot numbers: large whole numbers that each stay a while, and not round like settings."""
    are_large = np.all(distinct % 1 == 0) and distinct[0] >= tuning.SMALLEST_CODE
    return bool(are_large and np.any(distinct % 5 != 0) and np.median(counts) >= tuning.AVERAGED)


def without_error_codes(values: Floats) -> Floats:
    """An error code is one exact value, far from all the others. It becomes a gap.

    A stop looks the same, but it lasts, and it is not a number like -999.
    """
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        is_end = values == end
        others = values[~is_end & ~np.isnan(values)]
        if len(others) == 0 or abs(others - end).min() <= np.ptp(others):
            continue
        stretches = np.sum(is_end[1:] & ~is_end[:-1])
        is_scattered = 3 <= is_end.sum() < min(2 * stretches, tuning.SMALL * len(values))
        if abs(end) in ERROR_CODES or (is_scattered and np.ptp(others) > 0):
            values = np.where(is_end, np.nan, values)
    return values
