"""Turn a column of text into dates, but only where nothing has to be guessed."""

import re
import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from helpers.tables.cells import kind_of

_JAPANESE = str.maketrans({"年": "/", "月": "/", "日": " ", "時": ":", "分": ":", "秒": ""})
_SHORT_YEAR = r"^(\d\d?[-/](?:\d\d?|[A-Za-z]{3})[-/]|\d\d?\.\d\d?\.(?=\d\d \d))(\d\d)\b"


def as_dates(column: pd.Series, day_first: bool | None) -> tuple[pd.Series, str]:
    """The column as dates, or as it was. Then what the reader could settle, if anything."""
    text = column.dropna()
    if text.empty or kind_of(text.iloc[0]) != "date":
        return column, ""
    if not text.iloc[0].isascii():
        text = text.str.normalize("NFKC").str.replace(r" ?\(\w\)", "", regex=True)  # (土)
        text = text.str.translate(_JAPANESE).str.replace("  ", " ").str.rstrip(": ")
    first = text.iloc[0].strip()
    if re.match(_SHORT_YEAR, first):
        if day_first is None and re.match(r"\d+[-/]\d", first):
            return column, f"{first!r} may start with the year. If it does not, give day_first=."
        text = text.str.replace(_SHORT_YEAR, r"\g<1>20\2", regex=True)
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
    with warnings.catch_warnings(action="ignore"):
        pattern = guess_datetime_format(first, dayfirst=day_first) or ""
    if not {"%Y", "%d"} <= set(re.findall("%.", pattern)):
        return None
    if "%m" in pattern and pattern.startswith("%d") != day_first:
        return None
    # Excel leaves out the time at midnight, and some loggers the seconds when they are 0.
    day = re.split("[ T]%[HI]", pattern)[0]
    endings = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f")
    parts: list[pd.Series] = []
    for spelling in (pattern, *(day + ending for ending in endings if "%z" not in pattern)):
        try:
            dates = pd.to_datetime(text, format=spelling, errors="coerce")
        except ValueError:  # several time zones
            return None
        if not parts and not dates.hasnans:
            return dates
        parts.append(dates.dropna())
        text = text[dates.isna()].str.strip()
        if text.empty:
            return pd.concat([part for part in parts if len(part)]).sort_index()
    return None
