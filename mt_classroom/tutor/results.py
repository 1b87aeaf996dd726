"""Compare a learner's result with the right one, and put the difference into words."""

import reprlib
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from helpers.text import tr
from mt_classroom.tutor.exercise import CsvFile

ROUNDING = 2e-6  # results that differ by less are the same


def show(value: Any) -> str:
    """A short picture of a value."""
    if isinstance(value, CsvFile):
        return "\n" + value.text.strip()[:400] if value.text else tr("(a file with nothing in it)")
    if isinstance(value, tuple) and len(value) < 10:
        return "(" + ", ".join(map(show, value)) + ")"
    if callable(value):
        return (value.__doc__ or tr("a function")).splitlines()[0]
    array = _as_array(value)
    if isinstance(value, str):
        return repr(value[:120])
    if array is None:
        return value.name if isinstance(value, Path) else reprlib.repr(value)
    digits: Any = {"float_kind": lambda number: f"{number + 0.0:.6g}"}  # + 0.0 turns -0 into 0
    text = np.array2string(array, separator=", ", threshold=40, formatter=digits)
    return f"\n{text}" if "\n" in text else text


def is_huge(value: Any) -> bool:
    """NumPy would fill the memory with a list that holds itself, or that a loop has blown up."""
    level = [value]
    for _ in range(6):
        lists = [item for item in level if isinstance(item, list | tuple)]
        arrays = [item for item in level if isinstance(item, np.ndarray)]
        if sum(map(len, lists)) > 100_000 or sum(a.size for a in arrays) > 1e7:
            return True
        level = [item for inner in lists for item in inner]
    return bool(level)


def _as_array(value: Any) -> np.ndarray | None:
    if isinstance(value, list | tuple) and is_huge(value):
        return None
    try:
        array = np.asarray(value)
        if array.dtype == object and None not in array:
            array = np.asarray(array.tolist())
    except Exception:
        return None
    return array if array.dtype.kind in "fiubU" else None


def is_data(value: Any) -> bool:
    return _as_array(value) is not None


def _is_sequence(value: Any) -> bool:
    return isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0


def _close(got: np.ndarray, want: np.ndarray, within: float = ROUNDING) -> np.ndarray:
    if "U" in (got.dtype.kind, want.dtype.kind):
        return np.asarray(got == want)
    return np.isclose(got, want, rtol=1e-5, atol=within, equal_nan=True)


def agree(yours: Any, expected: Any, within: float = ROUNDING) -> bool:
    if isinstance(expected, tuple):
        has_parts = _is_sequence(yours) and len(yours) == len(expected)
        return has_parts and all(map(agree, yours, expected, repeat(within)))
    got, want = _as_array(yours), _as_array(expected)
    if want is None:
        return isinstance(yours, CsvFile | None) and yours == expected
    if got is None or got.shape != want.shape or (want.dtype == bool and got.dtype != bool):
        return False
    return bool(_close(got, want, within).all())


def difference(yours: Any, expected: Any) -> str:
    """What is wrong with a result that does not agree."""
    if isinstance(expected, CsvFile):
        if yours.text is None:
            return tr("no file was written at the `path` that your function is given.")
        return tr("the file's content is different.")
    if yours is None:
        return tr("it returns nothing, which Python calls None.")
    if callable(yours):
        return tr("it returns a function. Add brackets to call it: x.mean(), not x.mean.")
    if isinstance(expected, tuple):
        if not _is_sequence(yours) or len(yours) != len(expected):
            return tr("it should return {count} things, as in `return a, b`.", count=len(expected))
        wrong = list(map(agree, yours, expected)).index(False)
        how = difference(list(yours)[wrong], expected[wrong])
        return tr("result {n} of {count}: {how}", n=wrong + 1, count=len(expected), how=how)

    got, want = _as_array(yours), np.asarray(expected)
    if got is None:
        rows = yours if isinstance(yours, list) else []
        if len({len(row) for row in rows if _is_sequence(row)}) > 1:
            return tr("wrong shape: the rows in this list are not all of the same length.")
        kind = type(yours).__name__
        return tr("wrong type: NumPy cannot read this {type} as numbers.", type=kind)
    if got.size and want.size and (got.dtype.kind == "U") != (want.dtype.kind == "U"):
        if want.dtype.kind == "U":
            return tr("wrong type: it should return text.")
        return tr("wrong type: it should return numbers, not text.")
    has, needs = got.shape, want.shape
    if needs and not has:
        return tr("wrong shape: it returns a single value, not an array of shape {s}.", s=needs)
    if has and not needs:
        return tr("wrong shape: it returns an array of shape {s}, not a single value.", s=has)
    if has != needs:
        return tr("wrong shape: it returns shape {a}, but should return {b}.", a=has, b=needs)
    if want.dtype.kind == "U":
        return tr("the text is different.")
    if want.dtype == bool and got.dtype != bool:
        return tr("wrong type: a mask holds True and False, not numbers.")
    return _pattern(got.astype(float), want.astype(float), decimals=want.dtype.kind == "f")


def _pattern(got: np.ndarray, want: np.ndarray, decimals: bool) -> str:
    """Describe wrong values by what they have in common."""
    if np.isfinite(want).all() and not np.isfinite(got).all():
        return tr("it gives nan or inf, where there should be a number.")
    if decimals and any(np.allclose(got, want.round(n), 0, 1e-12) for n in range(2, 6)):
        return tr("the first digits agree, but all of them are needed.")
    if decimals and len(np.unique(want)) > 2 and got.any():
        largest = np.nan_to_num(abs(want)).argmax()
        ratio = got.flat[largest] / want.flat[largest]
        if np.allclose(got / ratio, want, atol=1e-9):
            times = f"{ratio:.2g}" if 0.05 < abs(ratio - 1) < 1 else show(ratio)
            return tr("every value is {times} times what it should be.", times=times)
        if np.array_equal(got, np.trunc(want)):
            return tr("the decimals are cut off, as they are in an array of whole numbers.")
    return tr("the value is wrong.") if want.ndim == 0 else tr("the values are wrong.")


def first_difference(yours: Any, expected: Any) -> str:
    """In a large result, the first place that is wrong."""
    got, want = _as_array(yours), _as_array(expected)
    if got is None or want is None or got.shape != want.shape or want.size <= 8:
        return ""
    for at in np.argwhere(~_close(got, want)).tolist():
        mine, right = show(got[*at]), show(want[*at])
        return tr("Your {place} is {mine}, expected {right}.", place=at, mine=mine, right=right)
    return ""
