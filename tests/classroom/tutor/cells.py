"""Run a learner's code as a notebook does, and find each lesson's answers."""

import ast
import linecache
import re
import tomllib
from functools import cache
from pathlib import Path

from helpers import check
from mt_classroom.tutor.exercise import by_lesson, by_name
from tools.notebooks import ROOT, read

LESSON_OF = {name: number for number, names in by_lesson().items() for name in names}
COMPARED = [name for name, exercise in by_name().items() if not exercise.review]


def label(name):
    return f"lesson{LESSON_OF[name]:02}-{name}"


@cache
def answer_file(lesson):
    path = Path(__file__).with_name("answers") / f"lesson{lesson:02}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


@cache
def solution(lesson):
    """The imports of a solutions notebook, and the text of each function in it."""
    imports, functions = ["import numpy as np"], {}
    for path in (ROOT / "solutions").glob(f"{lesson:02}_*.ipynb"):
        for source in (cell.source for cell in read(path).cells if cell.cell_type == "code"):
            for node in ast.parse(source).body:
                if isinstance(node, ast.Import | ast.ImportFrom):
                    imports.append(ast.unparse(node))
                elif isinstance(node, ast.FunctionDef):
                    functions.setdefault(node.name, ast.get_source_segment(source, node))
    return "\n".join(imports), functions


def run_cell(code, names, keep_source=True):
    """Jupyter keeps a cell's text for tracebacks. A plain `exec` does not."""
    file = f"<cell {hash(code)}>" if keep_source else "<string>"
    if keep_source:
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    exec(compile(code, file, "exec"), names)
    return names


def exercise_in(code):
    """The last exercise that this code defines."""
    defined = re.findall(r"^(?:def\s+|(?=\w+ = ))(\w+)", code, re.MULTILINE)
    return [name for name in defined if name in by_name()][-1]


def check_code(code, keep_source=True):
    name = exercise_in(code)
    names = run_cell(solution(LESSON_OF[name])[0], {})
    return check(run_cell(code, names, keep_source)[name])
