"""The normal period, as a learner writes it: pairs of row numbers or of times."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import refusal
from mt_toolkit.logs.frames import row_label, times_in
from mt_toolkit.tables.stamps import read_clock, read_day, split


def rows_in(periods: Any, table: pd.DataFrame) -> np.ndarray:
    """True for each row in one of the periods. A period stops just before its end."""
    if periods is None:
        return np.full(len(table), True)
    chosen = np.full(len(table), False)
    for period in _as_pairs(periods):
        start, end = period
        if _are_sums(period, table):
            raise refusal("Dates need quotes. Without them, Python takes 2026-3-2 for a sum.")
        rows = _between(start, end, table)
        if not rows.any() and _between(end, start, table).any():
            raise refusal("{period} ends before it starts. Swap the two.", period=period)
        if not rows.any():
            raise refusal(
                "{period} holds no row. The table has {rows:,} rows, from {first} to {last}.",
                period=period,
                rows=len(table),
                first=row_label(table, 0),
                last=row_label(table, len(table) - 1),
            )
        chosen |= rows
    return chosen


def _are_sums(period: Any, table: pd.DataFrame) -> bool:
    """A year, less a month and a day, is at most 43 below that year."""
    times = times_in(table)
    if times is None or not all(isinstance(edge, int) for edge in period):
        return False
    return abs(period[1] - period[0]) <= 43 and 0 < times.max().year - period[1] <= 43


def _as_pairs(periods: Any) -> list[Any]:
    if isinstance(periods, range) or _is_pair(periods):
        periods = [periods]
    if np.iterable(periods):
        pairs = [(p.start, p.stop) if isinstance(p, range) else p for p in periods]
        if pairs and all(map(_is_pair, pairs)):
            return pairs
    raise refusal("A period needs a start and an end.")


def _is_pair(period: Any) -> bool:
    if isinstance(period, str) or not isinstance(period, Sequence | np.ndarray) or len(period) != 2:
        return False
    return all(isinstance(edge, str) or not np.iterable(edge) for edge in period)


def _between(start: Any, end: Any, table: pd.DataFrame) -> np.ndarray:
    if all(edge is None or isinstance(edge, int | np.integer) for edge in (start, end)):
        rows = np.full(len(table), False)
        rows[start:end] = True
        return rows
    times = times_in(table)
    if times is None:
        raise refusal("The table has no column of dates, so give whole row numbers.")
    times = times.dt.tz_localize(None)
    first = times.min() if start is None else _time(start, hour_of_a_bare_date=0)
    stop = pd.Timestamp.max if end is None else _time(end, hour_of_a_bare_date=24)
    return ((times >= first) & (times < stop.floor("us"))).to_numpy()


def _time(written: Any, hour_of_a_bare_date: int) -> pd.Timestamp:
    """Reads a time as `read_table` does. A date alone stands for that whole day."""
    date, clock = split(unicodedata.normalize("NFKC", str(written)).strip())
    day = read_day(date, "ymd")
    seconds = read_clock(clock) if clock else 3600 * hour_of_a_bare_date
    if day is None or np.isnan(seconds):
        raise refusal(
            "Cannot read {time!r} as a time. Give two whole row numbers, or two times in quotes, "
            "each with its year, month and day.",
            time=written,
        )
    return pd.Timestamp(day) + pd.Timedelta(microseconds=round(seconds * 1e6))


def as_written(start: int, end: int, table: pd.DataFrame) -> str:
    """What to write for these rows: their times, if those pick out just the same rows."""
    if times_in(table) is not None and end < len(table):
        period = (row_label(table, start), row_label(table, end))
        is_dated = all(edge[0].isdigit() for edge in period)
        if is_dated and np.array_equal(_between(*period, table), _between(start, end, table)):
            return '[("{}", "{}")]'.format(*period)
    return f"[({start}, {end})]"
