"""Bring our changes into a learner's notebook, cell by cell. Cells are matched by their id."""

import hashlib
import json
import re
from itertools import product, takewhile
from pathlib import Path
from typing import Any

from helpers.text import tr

Cell = dict[str, Any]
Notebook = dict[str, Any]

STAMP = "mt_workbook"  # in a cell's metadata: its digest as we shipped it
ENGLISH = "mt_workbook_english"  # in a Japanese code cell's metadata: the English cell's digest
LANGUAGE = "mt_workbook_language"  # in a notebook's metadata; English, if there is none
RECEIVED = "mt_workbook_received"  # in a learner's notebook: our cells at its last update
PREDICT = "predict"  # a cell's tag: its output answers a question
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
BLANK = "...  # "  # where an exercise waits for its answer, in either language
# Version 0.1.0 had no stamps, so the digests of its cells are listed for each notebook.
RELEASED = json.loads(Path(__file__).with_name("released.json").read_bytes())


def parse(content: bytes) -> Notebook | None:
    """None if the file is damaged."""
    try:
        notebook = json.loads(content)
        dict(notebook["metadata"].get(RECEIVED, []))
        for cell in notebook["cells"]:
            is_untouched(cell, "")
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return notebook


def dump(notebook: Notebook) -> bytes:
    text = json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"
    return text.encode(errors="backslashreplace")


def digest(cell: Cell) -> str:
    """Changes with the cell's text. A copy of a cell has a new id, and so a new digest."""
    content = [cell.get("id"), cell["cell_type"], "".join(cell["source"])]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


def is_stamped(notebook: Notebook) -> bool:
    return any(STAMP in cell["metadata"] for cell in notebook["cells"])


def is_untouched(cell: Cell, name: str) -> bool:
    """Is this cell of the notebook `name` just as we once shipped it?"""
    return digest(cell) == _shipped_digest(cell, name)


def _shipped_digest(cell: Cell, name: str) -> str | None:
    return cell["metadata"].get(STAMP) or RELEASED.get(name, {}).get(cell.get("id"))


def contents(notebook: Notebook) -> list[list[Any]]:
    return [[cell.get("id"), digest(cell)] for cell in notebook["cells"]]


def with_our_ids(mine: Notebook, ours: Notebook, name: str) -> Notebook:
    """Find our cells again where a tool stripped the ids, or a copy has replaced its original."""
    versions = [*dict(contents(ours)).items(), *_received(mine, name).items()]
    exercises = {cell["id"]: _functions(cell) for cell in ours["cells"] if _is_blank(cell)}
    cells = [{"id": f"{digest(cell)}-{place}"} | cell for place, cell in enumerate(mine["cells"])]
    strays = [cell for cell in cells if cell["id"] not in dict(versions)]
    missing = dict(versions).keys() - {cell["id"] for cell in cells}
    signs = [  # the surest first: the same text, the same stamp, an answer to the same exercise
        lambda cell, id, shipped: digest(cell | {"id": id}) == shipped,
        lambda cell, id, shipped: cell["metadata"].get(STAMP) == shipped,
        lambda cell, id, shipped: _functions(cell) & exercises.get(id, set()),
    ]
    for matches, (id, shipped), cell in product(signs, versions, strays):
        if id in missing and cell in strays and matches(cell, id, shipped):
            missing.remove(id)
            strays.remove(cell)
            cell.update(id=id, metadata={STAMP: shipped} | cell["metadata"])
    return mine | {"cells": cells}


def update(mine: Notebook, ours: Notebook, name: str) -> Notebook:
    """Our cells in our order, and every cell that the learner changed or added."""
    mine, received = with_our_ids(mine, ours, name), _received(mine, name)
    by_id = {cell["id"]: cell for cell in mine["cells"]}
    matched = [by_id.get(cell["id"]) for cell in ours["cells"]]
    added = [cell for cell in mine["cells"] if cell not in matched and not is_untouched(cell, name)]
    switched = _language(mine) != _language(ours)  # then the outputs must change as well
    cells, returning = [], []
    for new in map(_without_prediction, ours["cells"]):
        old, last_time = by_id.get(new["id"]), received.get(new["id"])
        if old is None and last_time is None and RECEIVED in mine["metadata"]:
            cells.append(new)
        elif old is None:  # the learner deleted it, so it returns only if we have changed it
            if last_time is None or (digest(new) != last_time and not switched):
                cells.append(new)
                returning.append(new)
        elif digest(old) == digest(new) and not switched:
            kept = old | {"metadata": old["metadata"] | new["metadata"]}
            cells.append(kept if _has_own_outputs(mine) else _without_prediction(kept))
        elif is_untouched(old, name):
            cells.append(new)
        elif digest(old) == last_time and not is_untouched(new, name):
            cells.append(new)  # a teacher's draft, not stamped yet, replaces the draft before it
        else:
            if _needs_both(old, new, name):
                cells.append(_twin(new, taken=by_id))
            # The learner's cells just above may be its first half: a split leaves the id last.
            above = reversed(mine["cells"][: mine["cells"].index(old)])
            cells += reversed([old, *takewhile(lambda cell: cell in added, above)])
    _insert([cell for cell in added if cell not in cells], mine["cells"], cells, below=returning)
    metadata = mine["metadata"] | {RECEIVED: contents(ours), LANGUAGE: _language(ours)}
    return ours | {"cells": cells, "metadata": metadata}


def _received(mine: Notebook, name: str) -> dict[str, str]:
    return dict(mine["metadata"].get(RECEIVED, RELEASED.get(name, {})))


def _is_blank(cell: Cell) -> bool:
    return BLANK in "".join(cell["source"])


def _functions(cell: Cell) -> set[str]:
    return set(re.findall(r"^def (\w+)", "".join(cell["source"]), re.MULTILINE))


def is_up_to_date(mine: Notebook, ours: Notebook) -> bool:
    return mine["metadata"].get(RECEIVED) == contents(ours) and _language(mine) == _language(ours)


def _language(notebook: Notebook) -> str:
    return notebook["metadata"].get(LANGUAGE, "en")


def fresh_copy(ours: Notebook) -> Notebook:
    cells = [_without_prediction(cell) for cell in ours["cells"]]
    return ours | {"cells": cells, "metadata": ours["metadata"] | {RECEIVED: contents(ours)}}


def absorb(mine: Notebook, other: Notebook, name: str) -> bool:
    """Add the learner's work in `other` to `mine`. False if a cell has an answer in both."""
    places = {cell.get("id"): place for place, cell in enumerate(mine["cells"])}
    added, complete = [], True
    for cell in other["cells"]:
        if is_untouched(cell, name):
            continue
        place = places.get(cell.get("id"))
        if place is None:
            added.append(cell)
        elif is_untouched(mine["cells"][place], name):
            mine["cells"][place] = cell
        elif digest(mine["cells"][place]) != digest(cell):
            complete = False
    _insert(added, other["cells"], mine["cells"], below=[])
    return complete


def _insert(added: list[Cell], old_order: list[Cell], cells: list[Cell], below: list[Cell]) -> None:
    """Put each added cell into `cells`, under the nearest cell that was above it.

    It also goes under those in `below`, as it may be the learner's replacement for one of them.
    """
    place = 0
    for cell in old_order:
        ids = [other.get("id") for other in cells]
        if cell in added:
            while place < len(cells) and cells[place] in below:
                place += 1
            cells.insert(place, cell)
            place += 1
        elif cell.get("id") in ids:
            place = ids.index(cell.get("id")) + 1


def _needs_both(old: Cell, new: Cell, name: str) -> bool:
    """Have we changed this cell too? Later cells may need what ours defines, but not a blank."""
    # The same code in another language is no change, so the English cells are compared.
    before = old["metadata"].get(ENGLISH) or _shipped_digest(old, name)
    now = new["metadata"].get(ENGLISH) or digest(new)
    we_changed_it = is_untouched(new, name) and now != before
    return we_changed_it and not _is_blank(new)


def _twin(cell: Cell, taken: dict[Any, Cell]) -> Cell:
    """Our cell under an id of its own. It goes above the learner's, so that their values win."""
    note = tr("This is the new version of the cell below, which you changed. Yours is kept.")
    note = f"# {note}" if cell["cell_type"] == "code" else f"*{note}*"
    twin = cell | {"id": digest(cell), "source": "".join(cell["source"]) + "\n\n" + note}
    while twin["id"] in taken:
        twin["id"] = digest(twin)
    return twin | {"metadata": cell["metadata"] | {STAMP: digest(twin)}}


def _has_own_outputs(notebook: Notebook) -> bool:
    """A kernel leaves its version behind. In a notebook of 0.1.0 without one, outputs are ours."""
    metadata = notebook["metadata"]
    return RECEIVED in metadata or "version" in metadata.get("language_info", {})


def _without_prediction(cell: Cell) -> Cell:
    if PREDICT in cell["metadata"].get("tags", []):
        return cell | {"outputs": [], "execution_count": None}
    return cell


def keep_still_pictures(notebook: Notebook) -> None:
    """A saved widget would reopen as "model not found", hiding the picture saved with it."""
    if "widgets" in notebook["metadata"]:  # the learner has chosen to save their state as well
        return
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
