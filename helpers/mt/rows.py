"""Turn what a learner passes in into rows of numbers, or say what is wrong with it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.text import describe

Floats = NDArray[np.float64]

BLOCK_VALUES = 2**16  # a block of this many numbers stays in the processor's cache


def centred_blocks(table: np.ndarray, mean: Floats) -> Iterator[tuple[slice, Floats]]:
    """`table - mean`, a block of rows at a time: quick, and light on memory.

    Every block is written to the same place, so use one before asking for the next.
    """
    step = max(BLOCK_VALUES // len(mean), 512)
    means, centred = (np.empty_like(table[:step], dtype=np.float64) for _ in range(2))
    means[:] = mean  # NumPy subtracts equal shapes faster than it repeats a short row
    for start in range(0, len(table), step):
        rows = table[start : start + step]
        size = len(rows)
        yield slice(start, start + size), np.subtract(rows, means[:size], out=centred[:size])


def spread_over(rows: int, about: int) -> slice:
    """Evenly spaced rows as a sample. The step is odd, so alternating rows both appear."""
    return slice(None, None, max(rows // about, 1) | 1)


def labels_of(data: Any) -> list[Any] | None:
    """The column names of a DataFrame, or of one row taken from it. Arrays have none."""
    if hasattr(data, "columns"):
        return list(data.columns)
    return list(data.index) if hasattr(data, "iloc") else None


def select_columns(data: Any, names: Sequence[Any]) -> Any:
    """The named columns of a DataFrame, in the order given."""
    labels = labels_of(data) or []
    if missing := [name for name in names if name not in labels]:
        raise ValueError(
            f"These rows lack {describe(missing)}, which the normal data had. "
            f"They have {describe(labels)}. Add or rename what is missing."
        )
    if repeated := [name for name in dict.fromkeys(names) if labels.count(name) > 1]:
        raise ValueError(f"The name of {describe(repeated)} is used twice. Rename one of them.")
    return data if labels == list(names) else data[list(names)]


def as_numbers(data: Any) -> np.ndarray:
    """An array of real numbers. Gaps become NaN; anything else that is no number is refused."""
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        values = np.asarray(data)
    except ValueError:
        lengths = [np.size(row) for row in data]
        odd = next((i for i, length in enumerate(lengths) if length != lengths[0]), 0)
        raise ValueError(
            f"Row {odd} has {lengths[odd]} values, but row 0 has {lengths[0]}. "
            "Give every row one number for each variable."
        ) from None
    if values.dtype.kind in "fiub":
        return values
    if values.dtype.kind in "OUS":
        try:
            return values.astype(np.float64)
        except (TypeError, ValueError):
            pass
    table = np.atleast_2d(values)
    for place, cell in np.ndenumerate(table):
        if not _is_number(cell):
            labels = labels_of(data) or range(table.shape[1])
            raise ValueError(
                f"Row {place[0]}, {describe([labels[place[1]]])} holds {str(cell)[:40]!r}, which "
                "is not a number. Correct it, or leave out columns of text and dates."
            )
    raise ValueError("Expected a table of numbers, with one row per sample.")


def _is_number(cell: Any) -> bool:
    if isinstance(cell, complex | np.datetime64 | np.timedelta64):
        return False
    try:
        float(cell)
    except (TypeError, ValueError):
        return False
    return True


def require_finite(table: np.ndarray, names: Sequence[Any]) -> None:
    """Refuse a table with a gap (NaN) or an infinity, naming the first one."""
    bad = np.argwhere(~np.isfinite(table))
    if len(bad):
        row, column = bad[0].tolist()
        raise ValueError(
            f"Row {row} (counting from 0), {describe([names[column]])} is {table[row, column]}, "
            "not a measurement. Correct the value or leave that row out."
        )
