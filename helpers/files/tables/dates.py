"""Turn a column of text into dates, but only where nothing has to be guessed."""

import re
import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from helpers.files.tables.cells import kind_of

_JAPANESE = str.maketrans({"年": "/", "月": "/", "日": " ", "時": ":", "分": ":", "秒": ""})
_SHORT_DATE = r"\d\d?([-/.])\d\d?\1\d\d?\b"  # 26/03/02: any of the three may be the year
_YEAR_LAST = r"^( *\d\d?[-/.](?:\d\d?|[A-Za-z]{3})[-/.])(?=\d\d\b)"
_YEAR_FIRST = r"^( *)(?=\d\d\b)"


def _from_japanese(text: pd.Series) -> pd.Series:
    text = text.str.normalize("NFKC").str.replace(r" ?\(\w\)", "", regex=True)  # (土)
    text = text.str.translate(_JAPANESE).str.replace("  ", " ").str.rstrip(": ")
    if "午" in text.iloc[0]:
        text = text.str.replace(r" ?(午.) ?(\d.*)", r" \2 \1", regex=True)
        text = text.str.replace(r" 00?:(?=.*午)", " 12:", regex=True)  # 午後0:30 is 12:30 PM
        text = text.str.replace("午前", "AM").str.replace("午後", "PM")
    return text


def _with_century(text: pd.Series, before_year: str) -> pd.Series:
    """Years 70 to 99 become 19xx, and the others 20xx."""
    text = text.str.replace(before_year + "(?=[7-9])", r"\g<1>19", regex=True)
    return text.str.replace(before_year, r"\g<1>20", regex=True)


def as_dates(column: pd.Series, day_first: bool | None, year_first: bool) -> tuple[pd.Series, str]:
    """The column as dates, or as it was. Then what the reader could settle, if anything."""
    text = column.dropna()
    if text.empty or kind_of(text.iloc[0]) != "date":
        return column, ""
    if not text.iloc[0].isascii():
        text = _from_japanese(text)
    first = text.iloc[0].strip()
    if re.fullmatch(r"\d\.\d+\.\d\d?", first):
        return column, ""  # 1.2.34 may be a version number
    if re.match(_SHORT_DATE, first) and year_first:
        text = _with_century(text, _YEAR_FIRST)
    elif re.match(_SHORT_DATE, first) and day_first is None:
        return column, (
            f"which part of {first!r} is the year? Give year_first=True for year/month/day, "
            "day_first=True for day/month/year, or day_first=False for month/day/year."
        )
    elif re.match(_YEAR_LAST, first):
        text = _with_century(text, _YEAR_LAST)
    first = text.iloc[0].strip()
    if not re.search(r"(?<![\d.,])\d{4}|\.\d\d?\.\d{4}|, ?\d{4}", first):
        return column, ""  # a time of day is only a label

    orders = [False]
    if short := re.match(r"\d\d?([-/.])\d\d?\1", first):
        orders = (
            [day_first] if day_first is not None else [True] if short[1] == "." else [True, False]
        )
    readings = [dates for order in orders if (dates := _parse(text, first, order)) is not None]
    if not readings:
        return column, "some of its dates have a spelling that could not be read."
    if len(readings) > 1 and not readings[0].equals(readings[1]):
        return column, f"is {first!r} day/month or month/day? Give day_first=True or False."
    return readings[0].reindex(column.index), ""


def _parse(text: pd.Series, first: str, day_first: bool) -> pd.Series | None:
    # pandas finds the pattern only if the hour is written as on a clock from 0 to 23.
    first = re.sub(r"(?i) \d\d?(:[\d:.]+ ?)[AP]M", r" 11\1AM", first).replace(" 24:", " 11:")
    with warnings.catch_warnings(action="ignore"):
        pattern = guess_datetime_format(first, dayfirst=day_first) or ""
    if not {"%Y", "%d"} <= set(re.findall("%.", pattern)):
        return None
    if "%m" in pattern and pattern.startswith("%d") != day_first:
        return None
    # Excel leaves out the time at midnight, and some loggers the seconds when they are 0.
    day = re.split("[ T]%[HI]", pattern)[0]
    endings = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " 24:00", " 24:00:00")
    parts: list[pd.Series] = []
    for spelling in (pattern, *(day + ending for ending in endings if "%z" not in pattern)):
        try:
            dates = pd.to_datetime(text, format=spelling, errors="coerce")
        except ValueError:  # several time zones
            return None
        if " 24:" in spelling:  # a daily report ends its day with 24:00
            dates += pd.Timedelta(days=1)
        if not parts and not dates.hasnans:
            return dates
        parts.append(dates.dropna())
        text = text[dates.isna()].str.strip()
        if text.empty:
            return pd.concat([part for part in parts if len(part)]).sort_index()
    return None
