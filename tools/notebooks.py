"""Run the lessons and solutions, tidy them for git, and derive exercises/ from solutions/.

python -m tools.notebooks           all of them
python -m tools.notebooks 03 04     only these lessons
python -m tools.notebooks stamp     run nothing; only tidy, stamp and derive (also: stamp 03 04)
"""

import ast
import copy
import hashlib
import json
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from helpers.launch.merge import PREDICT, STAMP, WIDGET_VIEW, digest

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


def write_exercise(solution: NotebookNode, path: Path) -> None:
    if path.exists() and is_edited(path):
        print(f"Kept exercises/{path.name}: it has been edited. Rename it to get a new one.")
    else:
        write(derive_exercise(solution), path)


def main(numbers: list[str], run: bool = True) -> None:
    for folder in (ROOT / "notebooks", ROOT / "solutions"):
        for path in sorted(folder.glob("[0-9][0-9]_*.ipynb")):
            if not numbers or path.name[:2] in numbers:
                notebook = read(path)
                if run:
                    print(f"Running {folder.name}/{path.name}", flush=True)
                    notebook = execute(notebook, folder)
                write(stamp(tidy(notebook)), path)
                if folder.name == "solutions":
                    write_exercise(notebook, ROOT / "exercises" / path.name)


if __name__ == "__main__":
    if sys.argv[1:2] == ["stamp"]:
        main(sys.argv[2:], run=False)
    else:
        main(sys.argv[1:])
