"""Bring our changes into a learner's notebook, cell by cell."""

import hashlib
import json
from typing import Any

Cell = dict[str, Any]
STAMP = "mt_workbook"  # in a cell's metadata: its digest as we shipped it
PREDICT = "predict"  # a cell's tag: its output answers a question


def digest(cell: Cell) -> str:
    """Changes with the cell's text. A copy of a cell has a new id, and so a new digest."""
    content = [cell.get("id"), cell["cell_type"], "".join(cell["source"])]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]
