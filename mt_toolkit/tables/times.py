"""Find the time of each row, but only where nothing has to be guessed."""

import re
import unicodedata
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

from helpers.text import first_few, quoted, tr
from mt_toolkit.tables import columns, stamps
from mt_toolkit.tables.cells import DATE_NAME, ID_NAME, TIME_NAME, kind_of, names_a_time, plain
from mt_toolkit.tables.columns import as_text, first_cell, holds_stamps, map_distinct

DATE_PARTS = ["年|year|yyyy|yr", "月|month|mon?", "日|day|dd"]
CLOCK_PARTS = ["時|hour|hh|hr", "分|minute|min", "秒|second|sec|ss"]
# The name of a column that holds the fraction of a second, and how many of it make a second.
FRACTIONS = {"sec": 1, "ms": 1e3, "msec": 1e3, "millitm": 1e3, "ミリ秒": 1e3, "us": 1e6, "μs": 1e6}
PACKED = re.compile(r"(19|20)\d{6}(\d{4}|\d{6}|\d{9})?|20\d{8}")  # a day, and its time


def with_times(table: pd.DataFrame, order: str | None, notes: list[str]) -> pd.DataFrame:
    """Dates become a datetime column. It takes in the time of day from other columns."""
    table = _with_date_parts_joined(table.copy(deep=False), notes)
    for name in list(table):
        if name not in table or ID_NAME.search(plain(name)):
            continue
        if table[name].dtype.kind == "M":
            ways = [table[name]]
        elif holds_stamps(table[name]):
            ways = _from_text(table[name], order)
        else:
            ways = _from_numbers(table[name], notes)
        if ways:
            _set_times(table, name, ways, notes)
    return table


def _from_text(cells: pd.Series, order: str | None) -> list[pd.Series]:
    """The times, for each order of day, month and year that is possible."""
    first = plain(first_cell(cells))
    with suppress(ValueError):  # the usual spelling, which pandas reads many times faster
        if re.match(r"\d{4}[-/]", first):
            has_offset = bool(re.search(r"(T|:\d\d:).*[+-]", first))  # not a period: 06:00-07:00
            times = pd.to_datetime(cells, format="ISO8601", utc=has_offset)
            if has_offset:  # summer time may change it, so all rows keep that of the first
                times = times.dt.tz_convert(pd.Timestamp(first).tz)
            times = times.dt.tz_localize(None)
            if times.min().year >= 1900 and times.max().year < 2100:
                return [times]
    is_short = re.fullmatch(r"\d\d?[-.]\d\d?[-.]\d\d?", first)  # a version, or a shelf?
    if is_short and not names_a_time(str(cells.name)) and (not order or first[1] == "."):
        return []
    if not stamps.split(first)[0]:
        return []  # a time of day alone

    lines = "\n".join(cell.replace("\n", " ") for cell in cells.fillna("").tolist())
    lines = unicodedata.normalize("NFKC", lines)
    pairs = pd.DataFrame(stamps.DAY_AND_REST.findall(lines), cells.index, dtype=object)
    days, clocks = pairs[0], pairs[1]
    seconds = map_distinct(clocks, stamps.read_clock).mask(clocks == "", 0)

    choices = {}
    for way in ("ymd", "dmy", "mdy"):
        if way == "mdy" and way != order and re.match(r"\d+\.", first):
            continue  # nobody writes month.day.year
        midnights = map_distinct(days, partial(stamps.read_day, order=way))
        choices[way] = pd.to_datetime(midnights) + _duration(seconds)
    most = max(0.8 * cells.count(), *(times.count() for times in choices.values()))
    choices = {way: times for way, times in choices.items() if times.count() >= most}
    return [choices[order]] if order in choices else list(choices.values())


def _from_numbers(column: pd.Series, notes: list[str]) -> list[pd.Series]:
    """20261110090000, 20261110, an Excel serial or Unix time. The name must agree."""
    name, first = plain(str(column.name)), first_cell(column)
    is_time = names_a_time(name) and not _per_second(name)
    if kind_of(first) != "number" or not (is_time or len(first) == 14 or name == "column 0"):
        return []
    numbers = pd.to_numeric(column, errors="coerce")
    known = numbers.dropna()
    is_packed = PACKED.fullmatch(first) and (is_time or known.is_monotonic_increasing)
    if is_packed and (ways := _from_text(as_text(column), None)):
        return ways
    # Seconds since the start can be as large as a serial, but have round decimals.
    is_date = DATE_NAME.search(name) or (is_time and not known.equals(known.round(4)))
    if is_date and known.between(32_874, 73_051).all():  # 1990 to 2100
        times = pd.to_datetime(numbers, unit="D", origin="1899-12-30")
        is_fast = 0 < times.diff().dt.total_seconds().abs().median() < 0.8
        return [times.dt.round("ms" if is_fast else "s")]
    for per_second in (1, 1e3, 1e6, 1e9):
        if is_time and (known / per_second).between(1e9, 4e9).all():
            notes.append(tr("Column {name!r} was Unix time, so it is in UTC.", name=column.name))
            return [pd.Timestamp("1970") + _duration(numbers / per_second)]
    return []


def _duration(seconds: pd.Series) -> pd.Series:
    return (seconds.astype(float) * 1e6).round().astype("timedelta64[us]")


def _set_times(table: pd.DataFrame, name: str, ways: list[pd.Series], notes: list[str]) -> None:
    known = ways[0].dropna()
    if known.equals(known.dt.normalize()):  # days alone
        seconds = _clock_beside(table, name, notes)
        if seconds is not None:  # a daily report may give the date in its first row only
            ways = [days.ffill() + _duration(seconds) for days in ways]
    times, *others = ways
    if not all(times.equals(other) for other in others):
        note = tr(
            "Column {name!r} stays text. Give day_first=True if it is day/month/year, "
            "day_first=False for month/day/year, or year_first=True for year/month/day.",
            name=name,
        )
        notes.insert(0, note)
        return
    if len(lost := np.flatnonzero(table[name].notna() & times.isna())):
        rows = first_few(lost)
        notes.append(tr("Column {name!r} has no time in row {rows}.", name=name, rows=rows))
    if not times.equals(times.dt.normalize()):
        times = times + _fraction_beside(table, name, notes)
    table[name] = times.dt.as_unit("us")


def _clock_beside(table: pd.DataFrame, date: str, notes: list[str]) -> pd.Series | None:
    """The seconds since midnight that belong to a column of dates."""
    if parts := _parts(table, CLOCK_PARTS, after=date):
        seconds = pd.Series(sum(size * p for size, p in zip((3600, 60, 1), parts, strict=False)))
        if not columns.has_decimals(parts[0]) and seconds.between(0, 36 * 3600).mean() >= 0.9:
            _remove(table, parts, date, notes)
            return seconds

    place = list(table).index(date)
    neighbours = [*table.columns[place + 1 : place + 2], *table.columns[:place][-1:]]
    named = [name for name in table if TIME_NAME.fullmatch(plain(name)) and name != date]
    for name in named + neighbours:
        cells = table[name]
        if not holds_stamps(cells):
            if name not in named or name not in neighbours or re.fullmatch("[tT]|.*時間", name):
                continue  # such numbers may be a temperature or a duration
            cells = _spelled_clock(cells)
        seconds = map_distinct(cells, lambda cell: stamps.read_clock(plain(cell).lstrip("'")))
        # Under another name it may be a duration, which does not rise through the day.
        rises = (seconds.diff() < 0).mean() < 0.2 and table[date].duplicated().any()
        if seconds.notna().mean() >= 0.9 and (name in named or rises):
            table[name] = cells
            notes.append(tr("Column {name!r} now includes {used}.", name=date, used=repr(name)))
            return seconds
    return None


def _spelled_clock(column: pd.Series) -> pd.Series:
    """93000, 930 or Excel's 0.396 of a day as 09:30:00 or 09:30. Other numbers become gaps."""
    if columns.has_decimals(column) and column.between(0, 1).all():
        return pd.to_datetime(column, unit="D").dt.round("s").dt.strftime("%H:%M:%S")
    if ";" in first_cell(column):  # 09:30:00;250
        return column.str.replace(";", ".")
    digits = as_text(column).str.extract(r"^(\d+)$")[0]
    width = digits.str.len().max()
    clocks = digits.str.zfill(6 if width > 4 else 4).str.replace(r"(..)(?=.)", r"\1:", regex=True)
    return clocks if 3 <= width <= 6 else clocks.iloc[:0]


def _fraction_beside(table: pd.DataFrame, date: str, notes: list[str]) -> pd.Series | pd.Timedelta:
    """Fast loggers put the fraction of a second in the column after the time."""
    after = table.columns[list(table).index(date) + 1 :]
    name = next((name for name in after if not holds_stamps(table[name])), None)
    if name and (per_second := _per_second(name)):
        part = pd.to_numeric(table[name], errors="coerce")
        is_a_reading = per_second > 1 and columns.has_decimals(part)
        if 0 <= part.min() <= part.max() < per_second and not is_a_reading:
            _remove(table, [part], date, notes)
            return _duration(part.fillna(0) / per_second)
    return pd.Timedelta(0)


def _per_second(name: str) -> float:
    """1,000 for a column named ms or 日時(ms), and 0 for one that is no fraction of a second."""
    return FRACTIONS.get(re.sub(r"^(日時|時刻|date(.*time)?|time)|\W", "", plain(name).lower()), 0)


def _parts(table: pd.DataFrame, words: list[str], after: str | None = None) -> list[pd.Series]:
    """The numbers in the columns that these words name, up to the first that is missing."""
    names = list(table)
    if after:
        names = names[names.index(after) + 1 :][: len(words)]
    parts = []
    for word in words:
        name = next((name for name in names if re.fullmatch(word, plain(name).lower())), None)
        if name is None:
            break
        cells = table[name] if table[name].dtype == float else table[name].str.rstrip(name)
        parts.append(pd.to_numeric(cells, errors="coerce"))
    return parts


def _remove(table: pd.DataFrame, parts: list[pd.Series], name: str, notes: list[str]) -> None:
    """The parts of a time must go, or they would be taken for sensors."""
    used = [table.pop(part.name).name for part in parts]
    notes.append(tr("Column {name!r} now includes {used}.", name=name, used=quoted(used)))


def _with_date_parts_joined(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Columns for the year, month and day become one column."""
    parts = _parts(table, DATE_PARTS)
    if len(parts) < 3 or not parts[0].max() >= 10:  # year 8 of which era?
        return table
    year, month, day = (part.ffill() for part in parts)
    year = map_distinct(year, stamps.full_year)
    days = pd.to_datetime({"year": year, "month": month, "day": day}, errors="coerce")
    if days.notna().mean() >= 0.9:
        name = "日時" if "年" in table else "time"
        name = "date and time" if name in table else name
        table.insert(list(table).index(parts[2].name), name, days)
        _remove(table, parts, name, notes)
    return table


def oldest_first(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    if (times := columns.first_dates(table)) is None:
        return table
    steps = times.dropna().diff().dt.total_seconds()
    if (steps < 0).sum() > 9 * (steps > 0).sum():
        notes.append(tr("The newest row came first. Now the oldest does."))
        return table.iloc[::-1].copy()
    if (steps < 0).any():
        rows = np.flatnonzero(times.notna())[steps < 0]
        notes.append(tr("The time goes back at row {rows}.", rows=first_few(rows)))
    return table
