"""Read one column of dates, as seconds since 1970 with NaN for "none"."""

import re

import numpy as np
import pandas as pd

from helpers.files.tables.cells import DATE_NAME, kind_of, names_a_time, plain
from helpers.files.tables.columns import as_text
from helpers.files.tables.stamps import Parts, day_numbers, read_parts, seconds_of_day
from helpers.text import tr

DAY = 86_400
EXCEL_1970 = 25_569  # Excel counts days from 1900


def first_cell(column: pd.Series) -> object:
    if pd.notna(column.iloc[0]):
        return column.iloc[0]
    return next(iter(column.dropna()), "")


def from_text(
    column: pd.Series, day_first: bool | None, year_first: bool, notes: list[str]
) -> list[np.ndarray]:
    """Each way to read the column. 02/03/2026 has two, and a time of day alone has none."""
    parts = read_parts(column)
    if "year" not in parts and "a" not in parts:
        return []
    is_short = re.fullmatch(r"\d\d?[-.]\d\d?[-.]\d\d?", str(first_cell(column)))
    is_asked = (year_first or day_first is not None) and str(first_cell(column))[1] != "."
    if is_short and not is_asked and not names_a_time(str(column.name)):
        return []  # 1.2.34 may be a version, and 10-1-2 a shelf
    choices = _days(parts, day_first, year_first)
    if "hour" in parts:
        clock = np.where(np.isnan(parts["hour"]), 0, seconds_of_day(parts))
        clock -= _zone_shift(parts, str(column.name), notes)
        choices = [days + clock for days in choices]
    filled = column.notna().to_numpy().sum()
    choices = [times for times in choices if np.isfinite(times).sum() >= 0.8 * filled]
    if not choices:
        note = tr("Column {name!r} has dates that cannot be read.", name=column.name)
        notes.append(note)
    return choices


def _days(parts: Parts, day_first: bool | None, year_first: bool) -> list[np.ndarray]:
    """The start of each cell's day, for each order of day, month and year that is possible."""
    known = DAY * day_numbers(parts["year"], parts["month"], parts["day"])
    if "a" not in parts:
        return [known]
    a, b, c = parts["a"], parts["b"], parts["c"]
    may_start_with_year = np.nanmin(parts["a_may_be_year"]) == 1
    if year_first and np.nanmax(c) < 100:
        orders = [(a, b, c)]
    elif day_first is not None:
        orders = [(c, b, a) if day_first else (c, a, b)]
    else:
        orders = [(c, b, a)] if np.nanmin(parts["dotted"]) else [(c, b, a), (c, a, b)]
        if np.nanmin(parts["c_may_be_year"]) == 0:
            orders = []
        if may_start_with_year:
            orders.append((a, b, c))
    choices = [np.where(np.isnan(a), known, DAY * day_numbers(*order)) for order in orders]
    return [days for days in choices if np.isfinite(days[np.isfinite(a)]).all()]


def _zone_shift(parts: Parts, name: str, notes: list[str]) -> np.ndarray | float:
    """Where summer time changes the offset from UTC, all rows keep the clock of the first."""
    if "zone" not in parts:
        return 0
    zone = np.nan_to_num(parts["zone"])
    first = zone[np.isfinite(parts["hour"])][0]
    if (zone != first)[np.isfinite(parts["hour"])].any():
        note = tr(
            "The offset from UTC changes in column {name!r}. All its times are now UTC{hours:+g}.",
            name=name,
            hours=first / 60,
        )
        notes.append(note)
    return 60 * (zone - first)


def from_numbers(column: pd.Series, notes: list[str]) -> list[np.ndarray]:
    """20261110090000, 20261110, an Excel serial or Unix time. The name must agree."""
    name, first = plain(str(column.name)), first_cell(column)
    is_date, is_time = bool(DATE_NAME.search(name)), names_a_time(name)
    is_nameless = name == "column 0"
    if kind_of(str(first)) != "number":
        return []
    digits = len(str(first).split(".")[0])
    if not (is_time or is_nameless or digits == 14):
        return []
    numbers = pd.to_numeric(column, errors="coerce").dropna()
    if numbers.empty:
        return []
    in_order = numbers.is_monotonic_increasing or numbers.is_monotonic_decreasing

    if digits in (8, 12, 14, 17) and (is_time or in_order):
        choices = from_text(as_text(column), None, False, notes if is_date else [])
        return [t for t in choices if np.nanmin(t) > 0 and np.isfinite(t).sum() == len(numbers)]
    seconds = numbers.reindex(column.index).to_numpy(float)
    if numbers.between(32_874, 73_051).all():  # 1990 to 2100
        # Seconds since the start can be as large as that, but have round decimals.
        has_odd_decimals = not np.allclose(numbers, numbers.round(4), rtol=0, atol=1e-8)
        if is_date or (in_order and has_odd_decimals and numbers.diff().abs().median() < 0.05):
            return [_without_rounding_error((seconds - EXCEL_1970) * DAY)]
    for per_second in (1, 1e3, 1e6, 1e9):
        if is_time and (numbers / per_second).between(1e9, 4e9).all():
            notes.append(tr("Column {name!r} was Unix time, so it is in UTC.", name=column.name))
            return [seconds / per_second]
    return []


def _without_rounding_error(seconds: np.ndarray) -> np.ndarray:
    """Excel's days have too few decimals to give exact seconds."""
    steps = np.abs(np.diff(seconds))
    return seconds.round(3 if ((steps > 0) & (steps < 0.8)).any() else 0)
