"""How each column is used, decided from how it behaves in the normal rows."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from helpers.monitor.counters import Counter, as_counter
from helpers.monitor.frames import numbers_in, words_in
from helpers.mt.rows import Floats
from helpers.text import refusal

# Words that make a column a switch even if the normal rows never show it switching.
SWITCH_WORDS = {"ON", "OFF", "TRUE", "FALSE", "OPEN", "CLOSE", "CLOSED", "RUN", "STOP"}
SWITCH_WORDS |= {"オン", "オフ", "入", "切", "開", "閉", "運転", "停止"}
ERROR_CODE = re.compile(r"-?(9{3,}(\.9+)?|3276[78]|65535)")


@dataclass
class Column:
    name: str
    use: str  # "sensor", "setting", "counter", "product", "text", "empty" or "ignored"
    known: list[Any] = field(default_factory=list)  # a setting's numbers or words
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
        column = _of_words(name, words_in(cells).dropna(), is_sensor)
    else:
        values = without_error_codes(numbers_in(cells))
        values = values[~np.isnan(values)]
        if len(values) < (2 if is_sensor else min(len(cells) / 2, 100)):
            column = Column(name, "empty")
        else:
            column = _of_numbers(name, values, is_sensor)
    if is_sensor and column.use in ("text", "empty"):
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


def _of_words(name: str, words: pd.Categorical, is_sensor: bool) -> Column:
    """Two words that take turns are a switch. Other text only labels the rows."""
    known = sorted(words.unique())
    switch_words = sorted(SWITCH_WORDS.intersection(known))
    if len(switch_words) in (1, 2) and words.isin(switch_words).mean() > 0.9:
        return Column(name, "setting", switch_words)
    if len(known) == 2 and (is_sensor or np.count_nonzero(np.diff(words.codes)) >= 2):
        return Column(name, "setting", known)
    return Column(name, "text")


def _of_numbers(name: str, values: Floats, is_sensor: bool) -> Column:
    distinct, counts = np.unique(values, return_counts=True)
    if np.ptp(distinct) <= 1e-14 * abs(distinct[0]):
        return Column(name, "setting", [float(distinct[0])])
    if is_sensor:
        return Column(name, "sensor")
    if counter := as_counter(values):
        return Column(name, "counter", counter=counter)
    is_seldom_moved = np.count_nonzero(np.diff(values)) <= max(len(values) / 200, 2)
    has_two_positions = len(distinct) == 2 and np.ptp(distinct) > 1  # more than a last digit
    if has_two_positions or (is_seldom_moved and len(distinct) <= 10):
        return Column(name, "setting", distinct[counts >= 3].tolist())  # a blip is no position
    return Column(name, "sensor")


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
        is_scattered = 3 <= is_end.sum() < min(2 * stretches, len(values) / 10)
        if ERROR_CODE.fullmatch(f"{end:g}") or (is_scattered and np.ptp(others) > 0):
            values = np.where(is_end, np.nan, values)
    return values
