"""How dates and times are spelled: a day, a time of day, or the one after the other."""

import re
from contextlib import suppress
from datetime import datetime

import pandas as pd

ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_HALF = r"(?:午前|午後|AM|PM)?"

DAY_AND_REST = re.compile(
    rf"""^['\ ]* (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?
    (   (?:\d{{4}}|\d\d?) [-/.年]\ ? \d\d? [-/.月]\ ? \d{{1,4}}日?
      | (?:{"|".join(ERAS)})\.?\ ? (?:\d\d?|元) [/.年]\ ? \d\d? [/.月]\ ? \d\d?日?
      | \d{{1,4}} [-/.\ ]* {_MONTH} [-/\ ]? \d{{2,4}}
      | {_MONTH} [-/\ ]+ \d\d? [-/,\ ]+ \d{{4}}
      | \d{{8}}
      | \d\d? (?:月|/(?=\d\d?\ )) \d\d?日?  # no year
    )? \ ?(?:\(\w+\)|.曜日)? [-T_:/,\ ]* (.*)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_CLOCK = re.compile(
    rf"""{_HALF}\ ? (?P<hour>\d\d?) [:.時]? (?P<minute>\d\d?)?分?
    (?: [:.']? (?P<second>\d\d?)[秒s]? [.,:]? (?P<fraction>\d*) )? \ ?{_HALF}
    \ ?(?:Z|(?:UTC|GMT)[+-]\d|UTC|[A-Z]{{1,3}}T)? (?:[+-]\d\d:?(?:\d\d)?)?""",
    re.VERBOSE | re.IGNORECASE,
)


def split(cell: str) -> tuple[str, str]:
    """The day, and whatever follows it."""
    return DAY_AND_REST.findall(cell)[0]


def is_stamp(cell: str) -> bool:
    day, rest = split(cell)
    if not day:
        return bool(_CLOCK.fullmatch(cell.lstrip("'")) and re.search(r"\d[:時]", cell))
    return not rest or bool(_CLOCK.fullmatch(rest) and re.search(r"\d[:.時]|\d{4}", rest))


def read_day(text: str, order: str) -> datetime | None:
    """The order, such as "dmy", counts only where the spelling leaves it open."""
    numbers = re.findall(r"\d+", text.replace("元", "1"))
    with suppress(ValueError):  # there is no such day
        if text.isdigit() or re.search(_MONTH, text, re.IGNORECASE):
            return pd.Timestamp(text).as_unit("us")
        year, month, day = map(int, numbers)
        if era := re.match("|".join(ERAS), text):
            return datetime(ERAS[era[0]] + year, month, day)
        if len(numbers[0]) == 4 or "年" in text:
            order = "ymd"
        spelled = dict(zip(order, numbers, strict=True))
        if re.fullmatch(r"(19|20)?\d\d", spelled["y"]):
            return datetime(full_year(int(spelled["y"])), int(spelled["m"]), int(spelled["d"]))
    return None


def full_year(year: float) -> int:
    century = 2000 if year < 70 else 1900
    return int(year if year > 99 else century + year)


def read_clock(text: str) -> float:
    """Seconds since midnight, or NaN. A daily report may run on to 24:00, or to 29:59."""
    found = _CLOCK.fullmatch(text.strip())
    if not found:
        return float("nan")
    hour, minute, second, fraction = found.groups("0")
    hours = int(hour)
    if re.search("午前|AM", text.upper()):
        hours = hours % 12
    elif re.search("午後|PM", text.upper()):
        hours = hours % 12 + 12
    if hours >= 36 or int(minute) >= 60 or int(second) > 60:
        return float("nan")
    return 3600 * hours + 60 * int(minute) + float(f"{second}.{fraction}")
