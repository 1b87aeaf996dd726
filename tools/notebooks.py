"""Run the lessons and solutions, tidy them for git, and derive exercises/ and ja/ from them.

python -m tools.notebooks           all of them, in both languages
python -m tools.notebooks 03 04     only these lessons
python -m tools.notebooks en        only English; ja: run only the Japanese
python -m tools.notebooks stamp     run nothing; only tidy, stamp and derive

The words combine: `ja stamp 03`.
"""

import ast
import copy
import hashlib
import json
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from helpers import LANGUAGE_FILE
from mt_classroom.launch.merge import PREDICT, STAMP, WIDGET_VIEW, digest
from tools.japanese import catalogue
from tools.japanese.edition import JA, Edition, mark_japanese

ROOT = Path(__file__).resolve().parent.parent
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def write(notebook: NotebookNode, path: Path) -> None:
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run every cell in a new kernel. An error in a cell is raised."""
    client = NotebookClient(notebook, coalesce_streams=True, record_timing=False, timeout=300)
    return client.execute(cwd=str(folder))


def execute_afresh(notebook: NotebookNode, language: str) -> NotebookNode:
    """In an empty folder, so that no output shows a file that an earlier run left."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, LANGUAGE_FILE).write_text(language, encoding="ascii")
        return execute(notebook, Path(folder))


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Drop what depends on the machine. A widget keeps its still picture."""
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return notebook


def stamp(notebook: NotebookNode) -> NotebookNode:
    """Mark what a learner's copy needs: each cell's digest, and the answers to predictions."""
    after_question = False
    for cell in notebook.cells:
        tags = [tag for tag in cell.metadata.pop("tags", []) if tag != PREDICT]
        if after_question and cell.cell_type == "code":
            tags.append(PREDICT)
        if tags:
            cell.metadata["tags"] = tags
        cell.metadata[STAMP] = digest(cell)
        after_question = cell.cell_type == "markdown" and "**Predict" in cell.source
    return notebook


def blank_answers(source: str) -> str:
    """Keep each function's first line and docstring, and replace the rest of its body."""
    lines = source.split("\n")
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef):
            if ast.get_docstring(node) is None:
                raise ValueError(f"The answer {node.name} needs a docstring: learners see it.")
            lines[node.body[0].end_lineno : node.end_lineno] = ["    ...  # your code here"]
    return "\n".join(lines)


def fingerprint(notebook: NotebookNode) -> str:
    text = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def derive_exercise(solution: NotebookNode) -> NotebookNode:
    """Cells tagged `answer` are blanked, and cells tagged `solution-only` are dropped."""
    exercise = tidy(copy.deepcopy(solution))
    exercise.cells = [
        c for c in exercise.cells if "solution-only" not in c.metadata.get("tags", [])
    ]
    for cell in exercise.cells:
        if "answer" in cell.metadata.pop("tags", []):
            cell.source = blank_answers(cell.source)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    exercise.cells[0].source = exercise.cells[0].source.replace("# Solutions", "# Exercises", 1)
    exercise.metadata["mt_workbook"] = {"fingerprint": fingerprint(exercise)}
    return stamp(exercise)


def is_edited(exercise_path: Path) -> bool:
    """Has someone changed this exercise notebook since it was derived?"""
    try:
        exercise = read(exercise_path)
    except ValueError:
        return True
    return exercise.metadata.get("mt_workbook", {}).get("fingerprint") != fingerprint(exercise)


def write_exercise(solution: NotebookNode, path: Path, edition: Edition | None = None) -> None:
    if path.exists() and is_edited(path):
        print(f"Kept exercises/{path.name}: it has been edited. Rename it to get a new one.")
        return
    exercise = derive_exercise(solution)
    if edition:
        exercise = edition.notebook(exercise, f"exercises/{path.name}")
        exercise.metadata["mt_workbook"] = {"fingerprint": fingerprint(exercise)}
    write(exercise, path)


def build_english(name: str, run: bool) -> None:
    path = ROOT / name
    notebook = execute_afresh(read(path), "en") if run else read(path)
    write(stamp(tidy(notebook)), path)
    if name.startswith("solutions"):
        write_exercise(notebook, ROOT / "exercises" / path.name)


def build_japanese(name: str, run: bool, edition: Edition) -> None:
    path, english = JA / name, read(ROOT / name)
    notebook = edition.notebook(english, name)
    if run:
        execute_afresh(notebook, "ja")
    elif path.exists():
        saved = {cell.id: cell.get("outputs") for cell in read(path).cells}
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = saved.get(cell.id) or []
    write(mark_japanese(tidy(notebook), english), path)
    if name.startswith("solutions"):
        write_exercise(english, JA / "exercises" / path.name, edition)


def main(words: list[str]) -> None:
    numbers, run = [word for word in words if word.isdigit()], "stamp" not in words
    if set(words) - {"en", "ja", "stamp", *numbers}:
        sys.exit(__doc__)
    languages = {"en", "ja"} & set(words) or {"en", "ja"}
    names = [
        f"{part}/{path.name}"
        for part in ("notebooks", "solutions")
        for path in sorted((ROOT / part).glob("[0-9][0-9]_*.ipynb"))
        if not numbers or path.name[:2] in numbers
    ]
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # one kernel for each core
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        # The Japanese is made from the stamped English, so that is always built.
        build = partial(build_english, run=run and "en" in languages)
        for name, _ in zip(names, pool.map(build, names), strict=True):
            print(f"Built {name}", flush=True)
        if "ja" in languages:
            edition = Edition()
            edition.write_pages()
            build = partial(build_japanese, run=run, edition=edition)
            for name, _ in zip(names, pool.map(build, names), strict=True):
                print(f"Built ja/{name}", flush=True)
            if missing := catalogue.wanted().keys() - edition.translations.keys():
                print(f"Texts with no translation yet, which ja/ shows in English: {len(missing)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
