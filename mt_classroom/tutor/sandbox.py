"""Where altered code runs. It starts with nothing, and is handed only tools that calculate.

Code reaches things in three ways, and each is closed unless it is listed here: by a name, through a
dot, or with a statement such as `import`. So no file, and no variable of the notebook, is in reach.
"""

import ast
import builtins
import copy
import io
import math
import warnings
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from mt_classroom.tutor.edits import is_read
from mt_classroom.tutor.exercise import Case, CsvFile

STATEMENTS = (
    ast.FunctionDef, ast.Return, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.For,
    ast.While, ast.If, ast.With, ast.Break, ast.Continue, ast.Pass, ast.Assert,
)  # fmt: skip
BUILTINS = """abs all any bool dict divmod enumerate filter float int isinstance len list map max
    min pow print range reversed round set slice sorted str sum tuple zip""".split()  # noqa: SIM905
MODULES = ("numpy", "numpy.linalg", "numpy.fft", "math", "scipy.stats")
TOOLS = {name for name, tool in vars(np).items() if isinstance(tool, np.ufunc)} | set(
    """T all any append arange argmax argmin argsort argwhere array asarray astype average c_ clip
    column_stack concatenate convolve copy corrcoef count_nonzero cov cumsum delete diag diff dot e
    einsum empty eye flatnonzero flatten float64 full hstack inf isclose isin item linspace max mean
    median min nan nanmean ndarray ndim nonzero ones ones_like outer percentile pi prod ptp quantile
    ravel real repeat reshape roll round shape size sort stack std sum tile tolist transpose tril
    triu unique unravel_index var vstack where zeros zeros_like
    linalg det eigh eigenvalues eigenvectors inv lstsq norm pinv solve svd
    fft fftfreq irfft rfft rfftfreq chi2 f cdf isf ppf sf
    fit d2 correlation contributions best_threshold
    count extend index pop split splitlines strip loadtxt read read_text readline readlines
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class FileInMemory:
    """Stands for a `path`. It is all that the sandbox's `open` and `np.loadtxt` can read."""

    text: str

    def read_text(self, encoding: str = "") -> str:
        return self.text


def inputs(case: Case) -> Case:
    return tuple(FileInMemory(x.text or "") if isinstance(x, CsvFile) else x for x in case)


def _open(file: FileInMemory, *options: Any, **named_options: Any) -> io.StringIO:
    return io.StringIO(file.text)


@cache
def _tools_of(module: ModuleType) -> SimpleNamespace:
    tools = {name: getattr(module, name) for name in TOOLS & set(dir(module))}
    tools["loadtxt"] = lambda file, **options: np.loadtxt(_open(file), **options)
    return SimpleNamespace(**tools)


def _stand_in(value: Any) -> Any:
    """What the sandbox gets for a value of the notebook: a copy, a tool, or else None."""
    if value is Path:
        return lambda file: file
    if isinstance(value, ModuleType):
        return _tools_of(value) if value.__name__ in MODULES else None
    if type(value) is np.ndarray or isinstance(value, np.generic):
        return value.copy() if value.size < 100_000 and not value.dtype.hasobject else None
    if type(value) in (list, tuple) and all(type(item) in (int, float, str) for item in value):
        return copy.copy(value)
    is_defined = isinstance(value, type | FunctionType)  # UnitSpace, but no fitted space
    is_lesson_maths = is_defined and str(value.__module__).startswith("helpers.mt.")
    is_tool = any(value is tool for m in (np, math) for tool in vars(_tools_of(m)).values())
    return value if type(value) in (int, float, bool, str) or is_tool or is_lesson_maths else None


@lru_cache
def _admitted(text: str) -> tuple[CodeType, set[str]] | None:
    """The code and the names in it, if Python can read it and it keeps to the lists above."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            code = compile(tree, "<altered>", "exec")
    except SyntaxError:
        return None
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt) and not isinstance(node, STATEMENTS):
            return None
        if isinstance(node, ast.Attribute) and (node.attr not in TOOLS or not is_read(node)):
            return None
        if isinstance(node, ast.Name):
            names.add(node.id)
    return None if any(name.startswith("__") for name in names) else (code, names)


def define(text: str, notebook: dict[str, Any]) -> dict[str, Any]:
    """The names in a new sandbox, after `text` has run there. Empty if the text is not let in."""
    if not (admitted := _admitted(text)):
        return {}
    code, used = admitted
    names = {name: _stand_in(notebook[name]) for name in used & notebook.keys()}
    # NumPy itself needs __import__. No text that names it is let in.
    basics = {name: getattr(builtins, name) for name in [*BUILTINS, "__import__"]}
    names["__builtins__"] = basics | {"open": _open}
    try:
        exec(code, names)
    except Exception:  # a default value needs something that is not here
        return {}
    return names
