"""How dates and times are spelled.

A long column has only a few *shapes*, such as 1111/1/11 11:11. Each shape is matched once, which
tells where the year, month and so on stand. NumPy then picks those digits from all the cells.
"""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache

import numpy as np
import pandas as pd

Parts = dict[str, np.ndarray]  # such as "year" or "hour": one number per cell, NaN if it has none

TO_SHAPE = bytes.maketrans(b"0123456789", b"1111111111")
ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
MONTHS = "jan feb m[aä]r apr ma[iy] jun jul aug sep o[ck]t nov de[cz]".split()  # noqa: SIM905

_MONTH = rf"(?P<month_name>{'|'.join(MONTHS)})[a-z]*\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?"
_CLOCK = r"""
    (?P<half_before>午前|午後|AM|PM)?\ ?
    (?P<hour>\d\d?) (?: [:時] (?P<minute>\d\d?)分? | 時 | \.(?P<dotted_minute>\d\d)(?=\.\d\d) )
    (?: [:.']? (?P<second>\d\d?)[秒s]? (?:[.,:](?P<fraction>\d{1,9}))? )?
    \ ?(?P<half>午前|午後|AM|PM)?
"""
_PACKED_CLOCK = r"(?P<hour>\d\d)(?P<minute>\d\d)(?:(?P<second>\d\d)\.?(?P<fraction>\d{1,6})?)?"
_ZONE = r"\ ?(?:Z|UTC|GMT|[A-Z]{1,3}T)?(?:(?P<sign>[+-])(?P<zone_h>\d\d):?(?P<zone_m>\d\d)?)?"
_DAYS = (
    r"(?P<year>\d{4}|\d\d(?=年)) [-/.年]\ ? (?P<month>\d\d?) [-/.月]\ ? (?P<day>\d\d?)日?",
    r"(?P<era>令和|平成|昭和|(?-i:[RHS]))\.?\ ? (?P<year>\d\d?|元) [/.年]\ ? (?P<month>\d\d?)"
    r"[/.月]\ ? (?P<day>\d\d?)日?",
    r"(?P<a>\d\d?) (?P<mark>[-/.]) (?P<b>\d\d?) (?P=mark) (?P<c>\d{4}|\d\d?)",  # in which order?
    rf"(?P<day>\d\d?)\.? [-/\ ]? {_MONTH} [-/\ ]? (?P<year>\d{{4}}|\d\d)",
    rf"{_MONTH} [-/\ ]+ (?P<day>\d\d?),? [-/\ ] (?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}}) [-/\ ] {_MONTH} [-/\ ] (?P<day>\d\d?)",
    r"(?P<year>\d{4}) (?P<month>\d\d) (?P<day>\d\d)",
    r"(?P<month>\d\d?) (?:月|/(?=\d\d?\ )) (?P<day>\d\d?)日?",
)
_BETWEEN = r"\ ?(?:\(\w+\)|.曜日)?"  # (月)
_SPELLINGS = [
    *(rf"{_WEEKDAY} {day} {_BETWEEN}" for day in _DAYS),
    *(rf"{_WEEKDAY} {day} {_BETWEEN} (?:[-T_:/,\ ]+|(?<=\D)) {_CLOCK} {_ZONE}" for day in _DAYS),
    rf"{_DAYS[6]} [-T_\ ]? {_PACKED_CLOCK} {_ZONE}",
    rf"{_DAYS[0]} [-T_\ ] {_PACKED_CLOCK} {_ZONE}",
    rf"{_WEEKDAY} {_MONTH}\ +(?P<day>\d\d?)\ {_CLOCK} {_ZONE}\ (?P<year>\d{{4}})",
    rf"{_CLOCK} {_ZONE}",
]


@lru_cache(4096)
def match_stamp(shape: str) -> re.Match[str] | None:
    for spelling in _SPELLINGS:
        if found := re.fullmatch(rf"[ ']* {spelling} \s*", shape, re.VERBOSE | re.IGNORECASE):
            return found
    return None


def read_parts(cells: pd.Series) -> Parts:
    """The numbers in each cell that is a date, a time or both."""
    joined = "\0".join(cells.to_numpy(object, na_value="").tolist()) + "\0"
    text = unicodedata.normalize("NFKC", joined).encode()
    shape_of_cell, shapes = pd.factorize(np.array(text.translate(TO_SHAPE).split(b"\0"), object))
    shape_of_cell = shape_of_cell[:-1]
    lengths = np.array([len(shape) + 1 for shape in shapes])[shape_of_cell]
    starts = np.cumsum(lengths) - lengths

    parts: Parts = defaultdict(lambda: np.full(len(cells), np.nan))
    characters = np.frombuffer(text, np.uint8)
    for number, shape in enumerate(shapes):
        if found := match_stamp(shape.decode()):
            rows = np.flatnonzero(shape_of_cell == number)
            for name, values in _parts_of_shape(found, characters, starts[rows]).items():
                parts[name][rows] = values
    return parts


def _parts_of_shape(found: re.Match[str], characters: np.ndarray, starts: np.ndarray) -> dict:
    """The parts of the cells that begin at `starts`, which all have the shape that was `found`."""
    spelled = {name: text for name, text in found.groupdict().items() if text}
    parts: dict = {}
    for name, text in spelled.items():
        if text.isdigit():
            offset = len(found.string[: found.start(name)].encode())
            number = np.zeros(len(starts), np.int32)
            for place in range(offset, offset + len(text)):
                number = 10 * number + (characters[place:][starts] - ord("0"))
            parts[name.removeprefix("dotted_")] = number

    if "era" in spelled:
        parts["year"] = ERAS[spelled["era"]] + parts.get("year", 1)  # 元年 is year 1
    if month := spelled.get("month_name"):
        parts["month"] = 1 + [bool(re.match(m, month.lower())) for m in MONTHS].index(True)
    if "mark" in spelled:
        parts["dotted"] = spelled["mark"] == "."
        parts["a_may_be_year"] = len(spelled["a"]) == 2 and len(spelled["c"]) <= 2
        parts["c_may_be_year"] = len(spelled["c"]) > 1
    if half := spelled.get("half") or spelled.get("half_before"):
        parts["hour"] = parts["hour"] % 12 + (12 if half.upper() in ("PM", "午後") else 0)
    if "fraction" in spelled:
        parts["second"] = parts["second"] + parts.pop("fraction") / 10 ** len(spelled["fraction"])
    if "sign" in spelled:
        minutes = 60 * parts.pop("zone_h") + parts.pop("zone_m", 0)
        parts["zone"] = minutes if spelled["sign"] == "+" else -minutes
    return parts


def seconds_of_day(parts: Parts) -> np.ndarray:
    """NaN where there is no such time. A daily report may run on to 24:00, or to 29:59."""
    hour, minute, second = parts["hour"], *(np.nan_to_num(parts[n]) for n in ("minute", "second"))
    valid = (hour >= 0) & (hour < 36) & (minute < 60) & (second < 61)
    return np.where(valid, 3600 * hour + 60 * minute + second, np.nan)


def day_numbers(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Days since 1970, or NaN where there is no such date. Years 70 to 99 are 19xx."""
    year = np.where(year < 70, year + 2000, np.where(year < 100, year + 1900, year))
    valid = (year >= 1900) & (year < 2200) & (month >= 1) & (month <= 12) & (day >= 1)
    first_days = np.arange("1900-01", "2200-02", dtype="datetime64[M]").astype("datetime64[D]")
    months = np.where(valid, 12 * (year - 1900) + month - 1, 0).astype(int)
    days = first_days.astype(int)[months] + day - 1
    return np.where(valid & (days < first_days.astype(int)[months + 1]), days, np.nan)
