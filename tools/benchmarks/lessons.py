"""Run All on each lesson, and each slider against rebuilding its figure as `interact` does."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any
from unittest import mock

import nbformat
from IPython.core.pylabtools import print_figure

from helpers.draw.live import LivePicture
from tools.benchmarks.timing import compare, duration, header, row
from tools.in_process import run
from tools.notebooks import ROOT, execute, read

# A last cell that prints the time and the kernel's peak memory. It needs Linux.
REPORT = """import time
print(time.time(), open("/proc/self/status").read().split("VmHWM:")[1].split()[0])"""


def draw_once(_self: Any, figure: Any, _moving: Any, update: Any, **controls: Any) -> None:
    update(**{name: control.value for name, control in controls.items()})
    print_figure(figure)  # what Jupyter does to show a figure


def rebuild(make: Callable[[], LivePicture]) -> None:
    with mock.patch.multiple(LivePicture, __init__=draw_once, __del__=lambda self: None):
        make()


def mover(widget: LivePicture) -> Callable[[], None]:
    """Each call moves the widget's last control: a slider by one step, a list by one option."""
    control = list(widget.controls.values())[-1]
    if hasattr(control, "options"):
        trait, values = "index", [(control.index + 1) % len(control.options), control.index]
    elif isinstance(control.value, bool):
        trait, values = "value", [not control.value, control.value]
    else:
        step = control.step if control.value < control.max else -control.step
        trait, values = "value", [control.value + step, control.value]
    turns = cycle(values)
    return lambda: setattr(control, trait, next(turns))


def main() -> None:
    lessons = sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))
    header("Run All, with the kernel's start", "Time", "Peak memory")
    for path in lessons:
        notebook = read(path)
        notebook.cells.append(nbformat.v4.new_code_cell(REPORT))
        with tempfile.TemporaryDirectory() as folder:
            start = time.time()
            end, kilobytes = map(
                float, execute(notebook, Path(folder)).cells[-1].outputs[0].text.split()
            )
            row(path.stem, duration(end - start), f"{kilobytes / 1000:.0f} MB")

    header("Slider move to new PNG", "Ours", "Rebuilding", "Speed-up")
    for path in lessons:
        for call, make in run(read(path)).widgets.items():
            title = f"{path.name[:2]} `{call.split('(')[0].removeprefix('widgets.')}`"
            if (widget := make()).controls:  # lesson 07's range slider is not one of its controls
                compare(title, mover(widget), partial(rebuild, make), repeats=15)
