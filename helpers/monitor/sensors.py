"""Which columns of a learner's table are sensors, and which are only labels."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.mt.rows import Floats, spread_over
from helpers.text import describe

# With one of these names, a column of whole numbers is a label whatever its values do.
LABEL_NAME = re.compile(
    r"#|(.*[ _])?(no|id)\.?|row|index|lot|batch|serial|date|year|month|day|hour|minute|timestamp"
    r"|unnamed: \d+|.*(番号|連番|日付|日時|時刻|年月日|品番)|ロット(no\.?)?|[年月日時分]"
)
# With one of these, it is a label if it never goes down. A cycle time does, so it is a sensor.
CLOCK_NAME = re.compile(
    r"time|date|zeit|elapsed|epoch|count|sample|total|kwh|電力量|時|日|経過|累計|積算"
)


@dataclass
class Sensors:
    names: list[Any]
    normal: Floats  # shape (rows, sensors), with NaN for a gap
    new: Floats
    labels: pd.DataFrame  # the other columns of the new rows
    notes: list[str]


def _spelling(name: Any) -> str:
    return unicodedata.normalize("NFKC", str(name)).casefold().strip()


def _frame(data: Any, role: str, like: pd.DataFrame | None = None) -> pd.DataFrame:
    """Any table as a DataFrame. Columns with no names take those of `like`."""
    if isinstance(data, dict) and all(map(np.isscalar, data.values())):
        data = pd.DataFrame([data])
    elif isinstance(data, pd.Series) and like is not None and like.shape[1] > 1:
        data = data.to_frame().T.infer_objects()
    elif isinstance(data, np.ndarray | list | tuple) and like is not None and like.shape[1] > 1:
        data = [data] if len(data) and np.isscalar(data[0]) else data
    try:
        frame = pd.DataFrame(data, copy=False)
    except (ValueError, TypeError):
        raise ValueError(
            f"The {role} data are not a table. Give one row per sample, as read_table(path) does."
        ) from None
    if frame.empty:
        raise ValueError(
            f"There are no {role} rows. Check which rows you selected (NORMAL_ROWS in lesson 07)."
        )
    if list(frame.columns) == list(range(frame.shape[1])):
        if like is not None and like.shape[1] != frame.shape[1]:
            raise ValueError(
                f"The new rows have {frame.shape[1]} columns and the normal rows "
                f"{like.shape[1]}. Give both the same columns, in the same order."
            )
        names = [f"column {j}" for j in frame.columns] if like is None else like.columns
        frame = frame.set_axis(names, axis=1)
    if frame.columns.nlevels > 1:
        frame = frame.set_axis([" ".join(map(str, name)) for name in frame.columns], axis=1)
    if repeated := frame.columns[frame.columns.duplicated()].tolist():
        raise ValueError(f"The name of {describe(repeated)} is used twice. Rename one of them.")
    return frame


def _floats(column: pd.Series) -> Floats:
    if column.dtype.kind in "mM":
        return np.full(len(column), np.nan)
    if column.dtype.kind not in "fiub":
        column = pd.to_numeric(column.astype(object), errors="coerce")
    return column.to_numpy(float, na_value=np.nan)


def _is_text(column: pd.Series) -> bool:
    if column.dtype.kind in "fiub":
        return False
    distinct = column.iloc[:: max(len(column) // 2000, 1)].dropna().drop_duplicates()
    words = np.isnan(_floats(distinct))
    return bool(words.all()) or int(words.sum()) > max(int((~words).sum()), 3)


def _climbs(values: Floats) -> bool:
    """Do these go up many times for each time they go down, as a counter with resets does?"""
    steps = np.diff(values[np.isfinite(values)])
    return bool((steps > 0).sum() >= 30 * (steps < 0).sum())


def _counts(name: Any, values: Floats, later: Floats) -> bool:
    """Is this a clock, a counter or an ID? `later` holds the same column of the new rows."""
    values = values[np.isfinite(values)]
    if len(values) < 3:
        return False
    if LABEL_NAME.fullmatch(_spelling(name)) and (values % 1 == 0).all():
        return True
    steps = np.diff(values)
    usual, moves = np.median(steps), np.count_nonzero(steps)
    if CLOCK_NAME.search(_spelling(name)) and moves and _climbs(values):
        return True
    # A sensor by which the normal rows were sorted does not go on climbing in the new rows.
    carries_on = _climbs(later) if len(later) > 9 else not (later < values[-1]).any()
    even = usual != 0 and np.mean(abs(steps - usual) <= 0.01 * abs(usual)) > 0.9
    whole = (values % 1 == 0).all() or values[0] > 1e9  # else it is a sensor that is warming up
    return bool(moves >= 9 and (even or (whole and _climbs(values) and carries_on)))


def _array(frame: pd.DataFrame, names: list[Any]) -> Floats:
    if all(frame[name].dtype == float for name in names):
        return frame[names].to_numpy()  # often needs no copy
    return np.array([_floats(frame[name]) for name in names]).T


def find_sensors(normal_data: Any, new_data: Any) -> Sensors:
    normal = _frame(normal_data, "normal")
    new = _frame(new_data, "new", like=normal)
    spellings = {_spelling(name): name for name in normal if name not in new}
    renamed = {
        n: spellings.pop(_spelling(n)) for n in new if n not in normal and _spelling(n) in spellings
    }
    new = new.rename(columns=renamed)

    names, text, counters, empty = [], [], [], []
    for name, column in normal.items():
        if _is_text(column):
            text.append(name)
        elif _counts(
            name, _floats(column[:5000]), _floats(new[name][:5000]) if name in new else np.empty(0)
        ):
            counters.append(name)
        elif np.isfinite(_floats(column.iloc[spread_over(len(column), 5000)])).mean() < 0.5:
            empty.append(name)
        else:
            names.append(name)
    notes = [
        f"{decision}: {describe(columns)}."
        for decision, columns in (
            ("Matched to the normal data despite another spelling", list(renamed)),
            ("Not sensors, because they hold text or times", text),
            ("Not sensors, because they are counters, clocks or ID numbers", counters),
            ("Left out, because they are mostly empty in the normal rows", empty),
            ("Left out, because only the new rows have them", [n for n in new if n not in normal]),
        )
        if columns
    ]
    if not names:
        raise ValueError(" ".join(["The normal data have no column of measurements.", *notes]))
    if missing := [name for name in names if name not in new]:
        raise ValueError(
            f"The new rows lack {describe(missing)}. They have {describe(list(new))}. "
            "Rename the columns to match, or leave these out of the normal data too."
        )
    labels = new.drop(columns=names + empty, errors="ignore")
    return Sensors(names, _array(normal, names), _array(new, names), labels, notes)
