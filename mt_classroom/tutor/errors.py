"""What an error means. Advice is given only if it fits both the error and the learner's line."""

import difflib
import re

import numpy as np

from helpers.text import quoted, tr

NUMPY_VALUE = np.ndarray | np.generic
IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "math": "import math",
    "stats": "from scipy import stats",
    "Path": "from pathlib import Path",
    "UnitSpace": "from helpers import UnitSpace",
    "sweep_thresholds": "from helpers import sweep_thresholds",
}


def _advice() -> list[tuple[str, str, str]]:
    """A pattern in the error, a pattern in the learner's line, and what to say."""
    return [
        ("'NoneType'", "", tr("A value here is None. A function without `return` gives None, "
                              "and so do a list's .append(...) and .sort().")),
        ("could not be broadcast", "", tr("The shapes of two arrays on this line do not fit.")),
        ("core dimension", "@", tr("For a @ b, a needs as many columns as b has rows.")),
        ("enough dimensions", "@", tr("@ needs an array on each side, not a single number.")),
        ("truth value of an array", "", tr("Python needs one True or False here, but gets a whole "
                                           "array. `if`, `and`, `or` and a < b < c all do.")),
        ("AxisError", "", tr("That array does not have this axis. Axes count from 0.")),
        ("too many indices", "", tr("That array has fewer axes than the positions you give.")),
        ("index .* out of (bounds|range)", "", tr("With n entries, positions go from 0 to n − 1.")),
        ("Cannot cast ufunc", "", tr("An array of whole numbers cannot take decimals in place. "
                                     "Make a new array, or start from .astype(float).")),
        ("xor|for \\^", r"\^", tr("In Python ^ is not a power: write x**2.")),
        ("ufunc 'bitwise_", "&", tr("& joins two masks, each in brackets: (a > b) & (c < d).")),
        ("to Python scalars", "math", tr("math takes one number. NumPy takes a whole array.")),
        ("builtin_function_or_method", "", tr("A function is used without being called. "
                                              "It needs round brackets: x.mean(), not x.mean.")),
        ("is not callable", "", tr("What stands before a ( here is a value, not a function.")),
        ("'numpy.ndarray' .* 'append'", "", tr("An array cannot append. Collect in a list: [].")),
        ("(operand|instances of).*'list'|'list' .* '(mean|sum|std|max|min|any|all|T|shape)'", "",
         tr("A list is not an array. np.array(my_list) makes one from it.")),
        ("as a data type", "zeros|ones|empty", tr("A shape needs brackets: np.zeros((n, k)).")),
        ("as a data type", "array", tr("Several values need square brackets: np.array([a, b]).")),
        ("stack\\(\\) takes", "", tr("Put the arrays in one list: np.column_stack([a, b]).")),
        ("UnitSpace\\..* missing", "", tr("Write UnitSpace.fit(normal).d2(rows).")),
        ("not enough values to unpack", "", tr("There are more names than values to give them.")),
        ("inhomogeneous|must match exactly", "", tr("The parts do not all have the same shape.")),
        ("element with a sequence", "", tr("A place for one number is given an array.")),
        ("NaN to integer", "", tr("Whole numbers cannot hold NaN. Start from .astype(float).")),
        ("interpreted as an integer", "range|zeros|ones|reshape|linspace",
         tr("A count must be one whole number.")),
        ("empty sequence|zero-size array", "", tr("An array on this line has no entries at all.")),
        ("FileNotFoundError", "", tr("A check runs in an empty folder, away from your files. "
                                     "Use `path` just as it is given, with no quotes.")),
        ("UnboundLocalError", "", tr("That variable is used before it has been given a value.")),
        ("RecursionError", "", tr("A function calls itself, again and again.")),
    ]  # fmt: skip


def advise(error: BaseException, line: str, known: list[str]) -> str:
    """`line` is the text of the line that failed, and `known` holds the function's own names."""
    if type(error) is NameError and error.name:
        return _unknown_name(error.name, line, known)
    missing, owner = getattr(error, "name", None), getattr(error, "obj", None)  # an AttributeError
    if missing and missing != "append" and (owner is np or isinstance(owner, NUMPY_VALUE)):
        return _numpy_tool(missing) or _similar(missing, dir(owner))
    text = f"{type(error).__name__}: {error}"
    for pattern, needed, advice in _advice():
        if re.search(pattern, text) and (not line or re.search(needed, line)):
            return advice
    return ""


def _numpy_tool(name: str) -> str:
    name = "log" if name == "ln" else name
    for prefix, module in (("np", np), ("np.linalg", np.linalg)):
        if name in dir(module):
            return tr("NumPy has such a tool. Its full name is {name}.", name=f"{prefix}.{name}")
    return ""


def _similar(name: str, names: list[str]) -> str:
    similar = quoted(difflib.get_close_matches(name, names, n=2, cutoff=0.65))
    return tr("Check the spelling. Similar names: {names}.", names=similar) if similar else ""


def _unknown_name(name: str, line: str, known: list[str]) -> str:
    if name in IMPORTS:
        code = IMPORTS[name]
        return tr("{name} has not been imported. Run this line: {code}", name=name, code=code)
    is_a_tool = name in ("ln", "inv") or isinstance(getattr(np, name, None), np.ufunc)
    if name in ("pi", "nan") or (is_a_tool and (not line or re.search(rf"\b{name} *\(", line))):
        return _numpy_tool(name)
    return tr(
        "Nothing is called `{name}` here. Names from the lesson do not exist in this notebook. "
        "Your function's own names are {known}.",
        name=name,
        known=quoted(known, most=12),
    )
