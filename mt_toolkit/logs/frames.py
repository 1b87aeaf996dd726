"""Whatever a learner passes in, as a DataFrame with the expected column names."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.mt.rows import Floats
from helpers.text import quoted, refusal, tr

HUGE = 1e100  # the square of this still fits in a float


def spelling(value: Any) -> str:
    """A name or word as it is compared: letter case, width (全角, 半角) and a final .0 aside."""
    if isinstance(value, float | np.floating) and value.is_integer():
        value = int(value)
    return unicodedata.normalize("NFKC", str(value)).casefold().strip()


def as_frame(data: Any, names: Sequence[str] = ()) -> pd.DataFrame:
    """Any table, or a single row. `names` are the normal rows' columns, if these are new rows."""
    if isinstance(data, dict) and all(map(np.isscalar, data.values())):
        data = [data]
    elif len(names) > 1 and isinstance(data, pd.Series):
        data = data.to_frame().T.infer_objects()
    elif len(names) > 1 and isinstance(data, np.ndarray | list | tuple):
        is_one_row = len(data) > 0 and np.isscalar(data[0])
        data = [data] if is_one_row else data
    try:
        frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data, copy=False)
    except (ValueError, TypeError):
        raise refusal(
            "These data are not a table. Give one row per sample, as read_table(path) does."
        ) from None
    return frame.set_axis(_column_names(frame, names), axis=1)


def _column_names(frame: pd.DataFrame, names: Sequence[str]) -> list[str]:
    width = frame.shape[1]
    if list(frame.columns) == list(range(width)):  # an array has no names
        if names and len(frame) and len(names) != width:
            raise refusal(
                "The new rows have {new} columns and the normal rows {normal}. Give both the same "
                "columns, in the same order.",
                new=width,
                normal=len(names),
            )
        return list(names[:width]) or [f"column {j}" for j in range(width)]
    own = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    if repeated := list(pd.Index(own)[pd.Index(own).duplicated()]):
        raise refusal(
            "Two columns have the name {names}. Rename one of them.", names=quoted(repeated)
        )
    unmatched = {spelling(name): name for name in set(names) - set(own)}
    return [name if name in names else unmatched.pop(spelling(name), name) for name in own]


def find_columns(wanted: Any, frame: pd.DataFrame) -> list[str]:
    """The table's own names for one name, several, or None."""
    if wanted is None:
        return []
    known = {spelling(name): name for name in frame}
    found: list[Any] = []
    for name in [wanted] if np.isscalar(wanted) else wanted:
        if name not in frame and spelling(name) not in known:
            raise refusal(
                "There is no column {name!r}. Choose from {names}.",
                name=name,
                names=quoted(list(frame), 30),
            )
        found.append(name if name in frame else known[spelling(name)])
    return found


def numbers_in(cells: pd.Series) -> Floats:
    """A column as floats, with NaN for each cell that holds no measurement."""
    if cells.dtype.kind in "mM":
        return np.full(len(cells), np.nan)
    if cells.dtype.kind not in "fiub":
        cells = pd.to_numeric(cells.astype(object), errors="coerce")
    values = cells.to_numpy(float, na_value=np.nan)
    if np.any(values > HUGE) or np.any(values < -HUGE):
        return np.where(np.isinf(values), np.nan, values.clip(-HUGE, HUGE))
    return values


def words_in(cells: pd.Series) -> pd.Categorical:
    """A column as spellings in capitals, as codes are written, with a gap for each empty cell."""
    codes, distinct = pd.factorize(cells)
    spelled = pd.Categorical([spelling(cell).upper() or None for cell in distinct] + [None])
    return spelled[codes]  # an empty cell has the code -1, which picks the final gap


def times_in(frame: pd.DataFrame) -> pd.Series | None:
    """The column, or the index, that tells the time."""
    for _, cells in frame.items():
        if cells.dtype.kind == "M":
            return cells
    return frame.index.to_series() if isinstance(frame.index, pd.DatetimeIndex) else None


def in_time_order(frame: pd.DataFrame) -> pd.DataFrame:
    """A table that was sorted by a sensor, or joined in another order, is put back."""
    times = times_in(frame)
    if times is None or times.is_monotonic_increasing:
        return frame
    times = times.reset_index(drop=True).ffill().bfill()  # a row with no time stays where it is
    return frame.iloc[times.sort_values(kind="stable").index]


def pauses(frame: pd.DataFrame) -> Floats:
    """The seconds from the row before to each row. All NaN if the table has no times."""
    times = times_in(frame)
    if times is None:
        return np.full(len(frame), np.nan)
    return times.diff().dt.total_seconds().to_numpy(float, na_value=np.nan)


def row_names(frame: pd.DataFrame) -> pd.Series:
    """What each row is called: its time, as a date or as text, and else its number."""
    times = times_in(frame)
    if times is not None:
        return times
    for _, cells in frame.items():
        if cells.dtype.kind == "O" and re.search(r"\d:\d\d", str(cells.iloc[0])):
            return cells
    return frame.index.to_series()


def row_label(frame: pd.DataFrame, position: int) -> str:
    """A row's name for a reader. A bare number says that it is a row."""
    return name_as_text(row_names(frame).iloc[position])


def name_as_text(name: Any) -> str:
    if isinstance(name, int | np.integer):
        return tr("row {number}", number=name)
    if isinstance(name, pd.Timestamp):
        return str(name.tz_localize(None)).removesuffix(":00")
    return str(name)
