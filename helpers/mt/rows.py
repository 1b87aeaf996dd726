"""Turn what a learner passes in into rows of numbers, or say what is wrong with it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.text import quoted, refusal, tr

Floats = NDArray[np.float64]

BLOCK_VALUES = 2**16  # a block of this many numbers stays in the processor's cache


def centred_blocks(table: np.ndarray, mean: Floats) -> Iterator[tuple[slice, Floats]]:
    """`table - mean`. `yield` hands over one block of rows at a time, which is quicker."""
    size = max(BLOCK_VALUES // len(mean), 512)
    means = np.full_like(table[:size], mean, dtype=float)  # quicker than broadcasting one row
    for start in range(0, len(table), size):
        block = slice(start, start + size)
        rows = table[block]
        yield block, rows - means[: len(rows)]


def normal_table(normal: Any, names: Sequence[Any] | None) -> tuple[np.ndarray, tuple[Any, ...]]:
    """Normal data as an array of shape (n, k) with n > k, and a name for each column."""
    if hasattr(normal, "columns"):
        if names is None:
            names = list(normal.columns)
        normal = _select_columns(normal, names)
    table = as_numbers(normal)
    if table.ndim == 1:
        table = table.reshape(-1, 1)
    if table.ndim != 2 or table.size == 0:
        raise refusal(
            "The normal data have shape {shape}. Give a table with one row per sample and one "
            "column per variable. A 0 means that your mask or slice picked nothing.",
            shape=table.shape,
        )
    n, k = table.shape
    if names is None:
        names = range(k)
    if len(names) != k:
        raise refusal(
            "There are {k} columns but {count} names. Give one for each.", k=k, count=len(names)
        )
    if n <= k:
        raise refusal(
            "A unit space of {k} variables needs at least {needed} rows, and there are {n}. "
            "Collect more normal rows or use fewer variables. Each row is one sample.",
            k=k,
            needed=k + 1,
            n=n,
        )
    return table, tuple(names)


def table_to_score(rows: Any, names: Sequence[Any]) -> np.ndarray:
    """One row or many as an array of shape (rows, k), with the columns in the order of `names`."""
    k = len(names)
    if _match_by_name(rows, names):
        rows = _select_columns(rows, names)
    table = as_numbers(rows)
    if table.ndim < 2:
        table = table.reshape(-1, 1) if k == 1 else table.reshape(1, -1)
    if table.ndim != 2 or table.shape[1] != k:
        raise refusal(
            "The unit space has {k} variables, but these rows have shape {shape}. Give {k} "
            "columns, in the same order as the normal data.",
            k=k,
            shape=table.shape,
        )
    return table


def _labels(data: Any) -> list[Any]:
    """The column names of a DataFrame, or of one row taken from it. An array has none."""
    if hasattr(data, "columns"):
        return list(data.columns)
    return list(data.index) if hasattr(data, "iloc") else []


def _match_by_name(rows: Any, names: Sequence[Any]) -> bool:
    labels = _labels(rows)
    if set(names) <= set(labels):
        return True
    if not labels or (len(names) == 1 and rows.ndim == 1):  # an array, or one variable's Series
        return False
    return any(isinstance(name, str) for name in names)  # 0, 1, 2, ... are only positions


def _select_columns(data: Any, names: Sequence[Any]) -> Any:
    labels = _labels(data)
    if missing := [name for name in names if name not in labels]:
        raise refusal(
            "These rows lack {missing}, which the normal data had. Their columns are {present}. "
            "Add or rename what is missing.",
            missing=quoted(missing),
            present=quoted(labels),
        )
    for name in names:
        if labels.count(name) > 1:
            raise refusal("The name {name!r} is used twice. Rename one column.", name=name)
    return data if labels == list(names) else data[list(names)]


def as_numbers(data: Any) -> np.ndarray:
    """An array of real numbers. Gaps become NaN; anything else that is no number is refused."""
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        values = np.asarray(data)
    except ValueError:
        odd = np.argmax([np.size(row) != np.size(data[0]) for row in data])
        raise refusal(
            "Rows 0 and {row} differ in length. Give one number for each variable.", row=odd
        ) from None
    if values.dtype.kind in "fiub":  # floats, integers or True and False
        return values
    if values.dtype.kind in "OUS":  # objects or text, which may still spell numbers
        with suppress(TypeError, ValueError):
            return values.astype(float)
    raise ValueError(_first_non_number(np.atleast_2d(values), _labels(data)))


def _first_non_number(table: np.ndarray, labels: Sequence[Any]) -> str:
    for (row, column, *_), cell in np.ndenumerate(table):
        try:
            float(cell if isinstance(cell, bool) else str(cell))  # a date must not pass as a count
        except ValueError:
            return tr(
                "Row {row}, column {column!r} holds {text!r}, which is not a number. "
                "Correct it, or leave out columns of text and dates.",
                row=row,
                column=labels[column] if labels else column,
                text=str(cell)[:40],
            )
    return tr("Expected a table of numbers, with one row per sample.")


def require_finite(table: np.ndarray, names: Sequence[Any]) -> None:
    """Refuse a table with a gap (NaN) or an infinity, naming the first one."""
    if not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0]
        raise refusal(
            "Row {row} (counting from 0), column {column!r} is {value}, not a measurement. "
            "Correct the value or leave that row out.",
            row=row,
            column=names[column],
            value=table[row, column],
        )
