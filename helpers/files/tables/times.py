"""Find the time of each row, but only where nothing has to be guessed.

Times are worked on as seconds since 1970, with NaN for "none", and become dates at the end.
"""

import re

import numpy as np
import pandas as pd

from helpers.files.tables.cells import ID_NAME, TIME_NAME, kind_of, plain
from helpers.files.tables.dates import DAY, first_cell, from_numbers, from_text
from helpers.files.tables.reading import Reading
from helpers.files.tables.stamps import day_numbers, read_parts, seconds_of_day
from helpers.text import first_few, quoted, tr

PART_NAMES = {
    "year": "年|year|yyyy|yr|jahr",
    "month": "月|month|mon|mo|monat",
    "day": "日|day|dd|dy|tag",
    "hour": "時|hour|hh|hr|stunde",
    "minute": "分|minute|min|mn",
    "second": "秒|second|sec|ss|sekunde",
}
_SUBSECOND_NAME = re.compile(r"(日時|time)?\W*(?P<unit>ms|msec|millitm|ミリ秒|us|μs)\W*")


def find_times(reading: Reading, day_first: bool | None, year_first: bool) -> None:
    """Turn dates into a datetime column. It takes in the time of day from other columns."""
    table = reading.table
    _join_date_parts(reading)
    spelled = [name for name in table if _is_spelled(table[name])]
    for name in spelled[1:]:  # beside a date, 18.00.00 is a time of day
        if TIME_NAME.fullmatch(name) and re.fullmatch(
            r"\d+\.\d\d\.\d\d", table[name].dropna().iloc[0]
        ):
            table[name] = table[name].str.replace(".", ":")
    has_date = any(len(str(first_cell(table[name]))) > 12 for name in spelled)
    found = reading.times is not None
    for name in list(table):
        if name not in table or table[name].dtype.kind == "M" or ID_NAME.search(plain(name)):
            continue
        if name in spelled:
            choices = from_text(table[name], day_first, year_first, reading.notes)
        elif found or not has_date:  # a number must not become the first of several times
            choices = from_numbers(table[name], reading.notes)
        else:
            continue
        if choices:
            found |= _set_times(reading, name, choices)
    if not found:
        _date_from_file_names(reading, spelled)


def put_oldest_first(reading: Reading) -> None:
    if (times := reading.times) is None:
        return
    steps = np.diff(times.dropna().to_numpy()).astype(np.int64)
    backward, forward = (steps < 0).sum(), (steps > 0).sum()
    if backward > 9 * forward:
        reading.table = reading.table.iloc[::-1].copy()
        reading.notes.append(tr("The newest row came first. Now the oldest does."))
    elif backward:
        rows = np.flatnonzero(times.notna())[1:][steps < 0]
        reading.notes.append(tr("The time goes back at row {rows}.", rows=first_few(rows)))


def _is_spelled(column: pd.Series) -> bool:
    """Is it text, and mostly dates or times of day?"""
    if column.dtype.kind != "O":
        return False
    cells = column.iloc[:50].dropna().tolist() or [first_cell(column)]
    return 2 * sum(kind_of(cell) == "date" for cell in cells) > len(cells)


def _set_times(reading: Reading, name: str, choices: list[np.ndarray]) -> bool:
    table, used = reading.table, list[str]()
    if not np.nansum(choices[0] % DAY):  # dates only
        clock, used = _clock_beside(reading, name)
        if clock is not None:  # a daily report may give the date in its first row only
            choices = [pd.Series(days).ffill().to_numpy() + clock for days in choices]
    if any(not np.array_equal(times, choices[0], equal_nan=True) for times in choices[1:]):
        choices = [times for times in choices if _runs_through_midnight(times)]
        if len(choices) != 1:
            note = tr(
                "Column {name!r} stays text: {cell!r} can be read in several ways. Give "
                "day_first=True for day/month/year, day_first=False for month/day/year, or "
                "year_first=True for year/month/day.",
                name=name,
                cell=first_cell(table[name]),
            )
            reading.notes.insert(0, note)
            return False
    seconds = choices[0] + _subseconds(table, [name, *used][-1])
    if len(lost := np.flatnonzero(np.isnan(seconds) & table[name].notna().to_numpy())):
        note = tr("Column {name!r} has no time in row {rows}.", name=name, rows=first_few(lost))
        reading.notes.append(note)
    table[name] = _as_dates(seconds)
    if used:
        note = tr(
            "Column {name!r} now has the time of day from {used}.", name=name, used=quoted(used)
        )
        reading.notes.append(note)
    return True


def _as_dates(seconds: np.ndarray) -> np.ndarray:
    known = np.isfinite(seconds)
    dates = np.where(known, seconds * 1e6, 0).round().astype(np.int64).view("datetime64[us]")
    dates[~known] = np.datetime64("NaT")
    return dates


def _runs_through_midnight(seconds: np.ndarray) -> bool:
    """A log that goes on from 23:59 to 0:00 shows which number is the day."""
    seconds = np.unique(seconds[np.isfinite(seconds)])
    steps = np.diff(seconds)[np.diff(seconds // DAY) > 0]
    return len(steps) > 0 and bool(np.median(steps) < DAY)


def _clock_beside(reading: Reading, date: str) -> tuple[np.ndarray | None, list[str]]:
    """The time of day that belongs to a column of dates, and the columns that give it."""
    table = reading.table
    place = list(table).index(date)
    parts = _part_columns(table, place + 1, ["hour", "minute", "second"])
    if parts:
        numbers = {part: _numbers(table[name]) for part, name in parts.items()}
        nothing = np.zeros(len(table))
        clock = seconds_of_day({"minute": nothing, "second": nothing} | numbers)
        if np.isfinite(clock).mean() >= 0.9 and not np.nansum(numbers["hour"] % 1):
            for name in parts.values():
                del table[name]  # or it would be taken for a sensor
            return clock, list(parts.values())

    neighbours = [*table.columns[place + 1 : place + 2], *table.columns[:place][-1:]]
    named = [name for name in table if TIME_NAME.fullmatch(plain(name)) and name != date]
    for name in dict.fromkeys(named + neighbours):
        if _is_spelled(table[name]):
            clock_parts = read_parts(table[name])
            if "day" not in clock_parts and "a" not in clock_parts:
                clock = seconds_of_day(clock_parts)
                # Under another name it may be a duration, which does not rise through the day.
                rises = (np.diff(clock) < 0).sum() < 0.2 * len(clock) and table[
                    date
                ].duplicated().any()
                if np.isfinite(clock).mean() >= 0.9 and (name in named or rises):
                    return clock, [name]
        elif name in named and name in neighbours and not re.fullmatch("[tT]|.*時間", name):
            packed = _packed_clock(table[name])
            if packed is not None:
                table[name] = pd.Series(_as_dates(packed), table.index).dt.strftime("%H:%M:%S")
                return packed, [name]
    return None, []


def _packed_clock(column: pd.Series) -> np.ndarray | None:
    """93000 or 0930 for half past nine, or Excel's part of a day. It must mostly rise."""
    numbers = _numbers(column)
    if (
        np.isnan(numbers).any()
        or 2 * (np.diff(numbers) < 0).sum() > len(numbers)
        or numbers.min() < 0
    ):
        return None
    if 0 < numbers.max() < 1:
        seconds = numbers * DAY
        return seconds.round() if np.allclose(seconds, seconds.round(), 0, 0.1) else None
    has_seconds = numbers.max() > 2400 or len(str(first_cell(column)).split(".")[0]) > 4
    if (numbers % 1).any() or (numbers.max() < 100 and column.dtype == float):
        return None
    numbers = numbers if has_seconds else 100 * numbers
    hour, minute, second = numbers // 10_000, numbers // 100 % 100, numbers % 100
    seconds = seconds_of_day({"hour": hour, "minute": minute, "second": second})
    return seconds if seconds.max() <= DAY else None


def _subseconds(table: pd.DataFrame, time: str) -> np.ndarray | float:
    """Fast loggers put the milliseconds in the next column."""
    names = list(table)
    for name in names[names.index(time) + 1 :][:1] if time in names else []:
        if found := _SUBSECOND_NAME.fullmatch(plain(name).lower()):
            seconds = _numbers(table[name]) / (1e6 if found["unit"] in ("us", "μs") else 1e3)
            if ((seconds >= 0) & (seconds < 1)).all():
                return seconds
    return 0


def _numbers(column: pd.Series) -> np.ndarray:
    if column.dtype.kind == "O":
        column = column.str.rstrip("年月日時分秒")
    return pd.to_numeric(column, errors="coerce").to_numpy(float)


def _part_columns(table: pd.DataFrame, start: int, parts: list[str]) -> dict[str, str]:
    """The columns from `start` on that are named after these parts, up to the first missing."""
    found = {}
    for part in parts:
        names = table.columns[start : start + 4]
        name = next((n for n in names if re.fullmatch(PART_NAMES[part], plain(n).lower())), None)
        if name is None:
            break
        found[part] = name
    return found


def _join_date_parts(reading: Reading) -> None:
    """Columns for the year, month and day become one column."""
    table = reading.table
    date_part = "|".join(PART_NAMES[part] for part in ("year", "month", "day"))
    places = [j for j, name in enumerate(table) if re.fullmatch(date_part, plain(name).lower())]
    parts = _part_columns(table, places[0], ["year", "month", "day"]) if places else {}
    if len(parts) < 3:
        return
    year, month, day = (pd.Series(_numbers(table[n])).ffill().to_numpy() for n in parts.values())
    if np.nanmax(year, initial=0) < 10:  # of an era, but of which?
        return
    days = day_numbers(year, month, day)
    if np.isfinite(days).mean() >= 0.9:
        name = next(
            n for n in ("日時" if "年" in table else "time", "date and time") if n not in table
        )
        for part in parts.values():
            del table[part]
        table.insert(places[0], name, days)
        reading.notes.append(
            tr("Columns {used} became {name!r}.", used=quoted(list(parts.values())), name=name)
        )
        _set_times(reading, name, [DAY * days])


def _date_from_file_names(reading: Reading, spelled: list[str]) -> None:
    """In a folder of daily files, the rows may have only a time of day."""
    dates = [re.search(r"(20\d\d)\D?(\d\d)\D?(\d\d)", path.stem) for path in reading.sources]
    if reading.files is None or not spelled or not all(dates):
        return
    days = day_numbers(*np.array([date.groups() for date in dates if date], float).T)
    parts = read_parts(reading.table[spelled[0]])
    if "a" in parts or "year" in parts or np.isnan(days).any():
        return
    clock = pd.Series(seconds_of_day(parts), reading.files.index)
    past_midnight = (clock.groupby(reading.files).diff() < -DAY / 2).groupby(reading.files).cumsum()
    if clock.notna().mean() >= 0.9:
        seconds = DAY * (days[reading.files] + past_midnight) + clock
        reading.table[spelled[0]] = _as_dates(seconds.to_numpy())
        reading.notes.append(tr("The dates come from the names of the files."))
