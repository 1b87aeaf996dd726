"""Where rows came from, in words: their files, and what to call a row or a report."""

import re
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd

from helpers.data.datasets import DATA
from helpers.text import first_few, tr
from mt_toolkit.logs.frames import name_as_text, row_names
from mt_toolkit.tables.folder import files_of

MOST_FILE_NAMES = 4


def files_used(table: pd.DataFrame) -> list[str]:
    """Of the files that were read, those that hold these rows."""
    return [file for file in pd.unique(files_of(table)) if file] or table.attrs.get("sources", [])


def name_of(table: pd.DataFrame) -> str:
    """A name for files about this table: after its file and sheet, or its folder of files."""
    sources = table.attrs.get("sources", [])
    if not sources:
        return "table"
    first = Path(sources[0]).absolute()
    name = first.stem if len(sources) == 1 else first.parent.name
    if sheet := table.attrs.get("sheet"):
        name = f"{name}_{sheet}"
    if first.is_relative_to(DATA):  # a trial must not take the name of a real baseline
        name = f"example_{name}"
    return re.sub(r'[<>:"|?*]', "_", name)  # Windows refuses these in a file's name


def labels_of(table: pd.DataFrame, positions: Any, files: np.ndarray | None = None) -> list[str]:
    """What to call these rows. Without a date, a row of a folder is named with its file."""
    names = row_names(table).iloc[positions]
    if names.hasnans:  # a row with no time goes by its neighbour's
        names = row_names(table).ffill().bfill().iloc[positions]
    if names.name == "seconds":  # the frames of a recording
        return [tr("{seconds} s", seconds=name) for name in names]
    starts = {file: row for row, file in table.attrs.get("first_rows", {}).items()}
    labels = []
    for name, file in zip(
        names, (files_of(table) if files is None else files)[positions], strict=True
    ):
        if isinstance(name, int) and len(starts) > 1:
            labels.append(f"{Path(file).stem} {name_as_text(name - starts.get(file, 0))}")
        elif isinstance(name, str):  # a time of day
            labels.append(f"{Path(file).stem} {name}".strip())
        else:
            labels.append(name_as_text(name))
    return labels


def describe(sources: list[str], rows: int, start: str, end: str) -> str:
    """Some rows, for a reader: their files, and their period if it has dates."""
    paths = [PureWindowsPath(source) for source in sources]  # this takes both kinds of slash
    files = first_few([path.name for path in paths], MOST_FILE_NAMES) or tr("a table")
    if len(paths) > MOST_FILE_NAMES and len({path.parent for path in paths}) == 1:
        files = tr("the folder {name}", name=paths[0].parent.name or ".")
    if re.match(r"\d{4}-\d\d-\d\d \d\d:\d\d", start):
        return tr("{files}, from {start} to {end}", files=files, start=start, end=end)
    return tr("{files} (rows: {rows:,})", files=files, rows=rows)
