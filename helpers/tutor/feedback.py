"""Put into words how a learner's result differs from the right one."""

import traceback
from typing import Any

import numpy as np

from helpers.tutor.exercise import CsvFile, Function

# Part of an error message: what it usually means for a beginner.
ADVICE = {
    "'ellipsis'": "A `...` is still in your code. Replace each one with your own code.",
    "could not be broadcast": "Two arrays do not fit together. Print the .shape of each.",
    "mismatch in its core dimension": "For a @ b, a needs as many columns as b has rows.",
    "truth value of an array": "`if`, `and`, `or` need one value. Pick one, or use & and |.",
    "AxisError": "That array is a single row of values. It has no second axis.",
    "too many indices": "That array is a single row of values. It takes one position, not two.",
    "not enough values to unpack": "There are more names left of = than values on the right.",
    "out of bounds": "Positions count from 0 to n - 1. Or are rows and columns mixed up?",
    "Cannot cast ufunc": "+= and /= cannot put decimals into whole numbers. Write x = x + y.",
    "'bitwise_xor'": "In Python ^ is not a power: write x**2.",
    "for ^": "In Python ^ is not a power: write x**2.",
    "ufunc 'bitwise_": "Put each comparison in its own brackets: (a > b) & (c < d).",
    "converted to Python scalars": "That function takes one number. Use the np. version of it.",
    "builtin_function_or_method": "Round brackets are missing: x.mean(), not x.mean.",
    "is not callable": "That is a value, not a function. Remove the ( ), or use [ ] or a *.",
    "no attribute 'append'": "Only a list can append. For an array: np.append(array, value).",
    "inhomogeneous": "These parts differ in size. To add a value: np.append(array, value).",
    "must match exactly": "These parts differ in size. To add a value: np.append(array, value).",
    "not have enough dimensions": "@ needs arrays on both sides. To scale by one number, use *.",
    "as a data type": "Several values need square brackets around them: np.array([a, b]).",
    "stack() takes": "Put the arrays in one list: np.column_stack([a, b]).",
    "UnitSpace.": "First make a space = UnitSpace.fit(normal). Then use space.d2(rows).",
    "element with a sequence": "One place holds one number. Take it out of its array with [0].",
    "is empty": "max() needs at least one value. What should happen when there is none?",
    "empty sequence": "max() needs at least one value. What should happen when there is none?",
    "NaN to integer": "Whole numbers cannot hold NaN. Start from table.astype(float).",
    "FileNotFoundError": "Use `path` just as it is given: no quotes, no folder, no ending.",
}


def show(value: Any) -> str:
    """A short picture of a value."""
    if isinstance(value, CsvFile):
        return "(no file yet)" if value.text is None else "a file with\n" + value.text.strip()
    if isinstance(value, tuple):
        return " and ".join(map(show, value))
    if isinstance(value, str) or callable(value):
        return repr(value) if isinstance(value, str) else (value.__doc__ or "a function")
    array = _as_array(value)
    if array is None:
        return f"a {type(value).__name__}"
    text = np.array2string(array, separator=", ", threshold=40, formatter={"float_kind": _number})
    return f"\n{text}" if "\n" in text else text


def show_input(value: Any) -> str:
    """Like `show`, but an array is written so that it can be copied into a cell."""
    return f"np.array({show(value)})" if isinstance(value, np.ndarray) else show(value)


def _number(value: Any, digits: int = 5) -> str:
    return f"{value + 0.0:.{digits}g}"


def _as_array(value: Any) -> np.ndarray | None:
    try:
        array = np.asarray(value)
        if array.dtype == object and None not in array:
            array = np.asarray(array.tolist())
    except Exception:
        return None
    return array if array.dtype.kind in "fiubU" else None


def _shape(array: np.ndarray) -> str:
    if array.ndim == 0:
        return "a single value"
    if array.ndim == 1:
        return f"an array of {len(array)} value{'s' * (len(array) != 1)}"
    return f"a table of shape {array.shape}"


def difference(yours: Any, expected: Any) -> tuple[str, str] | None:
    """What is wrong and where to see it, or None if the two agree."""
    both = f"You gave: {show(yours)}\nExpected: {show(expected)}"
    if isinstance(expected, CsvFile):
        if yours.text is None:
            return "no file was written. Save to the `path` that your function is given.", ""
        return None if yours == expected else ("the file's content is different.", both)
    if yours is None:
        return "it returns nothing.", "Python must reach a `return`. `print` only shows a value."
    if isinstance(expected, tuple):
        several = isinstance(yours, tuple | list) or getattr(yours, "ndim", 0) > 0
        if not several or len(yours) != len(expected):
            return f"it should return {len(expected)} things, as in `return a, b`.", both
        for number, pair in enumerate(zip(yours, expected, strict=True), 1):
            if found := difference(*pair):
                return f"in result {number} of {len(expected)}, {found[0]}", both
        return None

    got, want = _as_array(yours), np.asarray(expected)
    if callable(yours):
        return "it returns a function. Add brackets to call it: x.mean(), not x.mean.", ""
    if got is None:
        what = f"a {type(yours).__name__} that NumPy cannot read as numbers"
        return f"wrong type: it returns {what}, but should return {_shape(want)}.", ""
    if got.size and want.size and (got.dtype.kind == "U") != (want.dtype.kind == "U"):
        wanted = "text" if want.dtype.kind == "U" else "numbers, not text"
        return f"wrong type: it should return {wanted}.", both
    if got.shape != want.shape:
        return f"wrong shape: it returns {_shape(got)}, but should return {_shape(want)}.", both
    if "U" in (got.dtype.kind, want.dtype.kind):
        return None if got.tolist() == want.tolist() else ("the text is different.", both)
    if want.dtype == bool and got.dtype != bool and np.isin(got, (0, 1)).all():
        return "wrong type: a mask holds True and False, not 1 and 0. Compare with == 1.", both
    wrong = ~np.isclose(got, want, rtol=1e-5, atol=2e-6, equal_nan=True)
    if not wrong.any():
        return None
    if want.ndim == 2 or want.size > 8:
        place = tuple(np.argwhere(wrong)[0].tolist())
        both = f"Your {list(place)} is {show(got[place])}, expected {show(want[place])}."
    return _pattern(got.astype(float), want.astype(float), want.dtype.kind == "f"), both


def _pattern(got: np.ndarray, want: np.ndarray, decimals: bool) -> str:
    """Describe wrong values by what they have in common."""
    if np.isfinite(want).all() and not np.isfinite(got).all():
        return "it gives nan or inf, as from 0 / 0, or the root or log of a negative number."
    if decimals and any(np.allclose(got, want.round(n), 0, 1e-12) for n in range(2, 6)):
        return "nearly right, but the result is rounded. Keep all the digits."
    largest = np.nan_to_num(abs(want)).argmax()
    ratio = got.flat[largest] / (want.flat[largest] or 1)
    if (
        decimals
        and len(np.unique(want)) > 2
        and ratio
        and np.allclose(got, ratio * want, atol=1e-9)
    ):
        close = "close, but " if 0.8 < ratio < 1.25 else ""
        digits = 2 if 0.05 < abs(ratio - 1) < 1 else 5
        return f"{close}every value is {_number(ratio, digits)} times what it should be."
    if decimals and want.size > 2 and got.any() and np.array_equal(got, np.trunc(want)):
        return "the decimals are cut off. An array of whole numbers cannot hold them."
    return "the value is wrong." if want.ndim == 0 else "the values are wrong."


def explain_error(error: BaseException, function: Function) -> tuple[str, str]:
    """The error, and the learner's own line that raised it."""
    text = str(error).strip().split("\n")[0][:200]
    home = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == home]
    line = f"Your line {frames[-1].lineno}: {frames[-1].line}" if frames else ""
    return f"it stops with {type(error).__name__}: {text}", line


def advise(error: BaseException, inputs: list[str]) -> str:
    """What usually lies behind an error."""
    if not isinstance(error, NameError):
        text = f"{type(error).__name__}: {error}"
        return next((words for part, words in ADVICE.items() if part in text), "")
    name = "log" if error.name == "ln" else error.name or ""
    if name in ("np", "stats", "Path", "UnitSpace", "sweep_thresholds"):
        return "Run the first code cell of this notebook: it has the imports."
    if name in ("pi", "nan") or isinstance(getattr(np, name, None), np.ufunc):
        return f"That tool belongs to NumPy: write np.{name}."
    return (
        f"Your function knows its inputs ({', '.join(inputs)}) and what it has calculated so far. "
        "Names from the lesson do not exist here. Check the spelling too."
    )
