"""Run a notebook's code in this process, so that tests and benchmarks can reach its widgets."""

import ast
import contextlib
import io
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from unittest import mock

import matplotlib.pyplot as plt
from nbformat import NotebookNode

from helpers.draw.live import LivePicture


@dataclass
class Run:
    names: dict[str, Any] = field(default_factory=dict)
    printed: str = ""
    widgets: dict[str, Callable[[], LivePicture]] = field(default_factory=dict)  # by their call


def run(notebook: NotebookNode) -> Run:
    """A call to `widgets` is not run, but kept with the names that it would have seen."""
    result, screen = Run(), io.StringIO()
    plt.switch_backend("agg")
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(screen),
        mock.patch.object(plt, "show", partial(plt.close, "all")),
    ):
        for cell in notebook.cells:
            if cell.cell_type != "code":
                continue
            for statement in ast.parse(cell.source).body:
                code = ast.unparse(statement)
                if code.startswith("widgets."):
                    result.widgets[code] = partial(eval, code, dict(result.names))
                else:
                    exec(code, result.names)
            plt.close("all")
    result.printed = screen.getvalue()
    return result
