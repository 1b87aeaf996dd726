"""Read a table of measurements, as loggers, historians and spreadsheets really save it.

1. source.py opens a file. lines.py gives the rows of a text, and excel.py those of a sheet.
2. layout.py finds the data, and header.py their names.
3. body.py reads the rows, without the remarks and totals, and makes columns of them.
4. folder.py joins files, times.py gives each row its time, and tags.py each tag a column.

cells.py and stamps.py say what a single cell means. Each step adds what it did to `notes`.
"""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import first_few, quoted, refusal, say, tr
from mt_toolkit.paths import existing
from mt_toolkit.tables import folder, tags, times
from mt_toolkit.tables.body import read_file
from mt_toolkit.tables.reading import Options, Reading, codes_in

MOST_COLUMNS_WITH_GAPS = 3


def read_table(
    path: str | Path | Iterable[str | Path],
    *,
    missing: Any = (),
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_line: int | None = None,
    last_line: int | None = None,
    day_first: bool | None = None,
    year_first: bool = False,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, text or Excel file, or a folder or list of them. Prints what was skipped.

    Measurements become floats, with NaN for a cell that holds no number or one of the `missing`
    codes, such as `missing=[-999]`. You need the other options only when a message asks for
    one. Lines count from 1, as in Excel, and `header_line=0` means that there is no header.
    """
    codes = codes_in(missing)
    read = _read(path, Options(codes, encoding, separator, decimal, header_line, last_line, sheet))

    notes = list(read.notes.values())
    order = None if day_first is None else ("dmy" if day_first else "mdy")
    table = times.with_times(read.table, "ymd" if year_first else order, notes)
    table = folder.without_overlaps(table, notes)
    wide = tags.one_column_per_tag(table, read.words, notes)
    words = read.words if wide is table else {}  # they belong to the columns as they were read
    table = folder.in_time_order(wide, read.sources, notes)
    table = times.oldest_first(table, notes)
    if table.index.nlevels > 1:
        table.attrs["first_rows"] = folder.first_rows(table, read.sources)
    table = table.reset_index(drop=True)

    say(_summary(table, notes + _notes_on_gaps(table, words)))
    table.attrs["sources"] = [str(source) for source in read.sources]
    table.attrs["units"] = {n: unit for n, unit in read.units.items() if n in table}
    return table


def _read(given: Any, options: Options) -> Reading:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not names or not all(isinstance(name, str | PathLike) for name in names):
        raise refusal('Give the name of a file or folder in quotes, such as "log.csv", or a list.')
    paths = list(map(existing, names))
    if len(paths) == 1 and paths[0].is_file():
        return read_file(paths[0], options)
    files = [file for p in paths for file in (folder.table_files(p) if p.is_dir() else [p])]
    return folder.read_files(list(dict.fromkeys(files)), options)


def _summary(table: pd.DataFrame, notes: list[str]) -> str:
    names = quoted([name[:40] for name in table], 12)
    lines = [tr("Read {rows:,} rows, with columns {names}.", rows=len(table), names=names), *notes]
    if text := [name[:40] for name, dtype in table.dtypes.items() if dtype.kind == "O"]:
        lines.append(tr("Text, not numbers: {names}.", names=quoted(text)))
    return "\n- ".join(lines)


def _notes_on_gaps(table: pd.DataFrame, words: dict[str, pd.Series]) -> list[str]:
    names = [name for name, column in table.items() if column.dtype == float and column.hasnans]
    notes = []
    for name in names[:MOST_COLUMNS_WITH_GAPS]:
        rows = first_few(np.flatnonzero(table[name].isna()))
        note = tr("Column {name!r} has no number in row {rows}.", name=name, rows=rows)
        if name in words:
            found = quoted([word[:20] for word in words[name].unique()[:3]])
            note = tr("{note} Found there: {words}.", note=note, words=found)
        notes.append(note)
    if others := names[MOST_COLUMNS_WITH_GAPS:]:
        notes.append(tr("These columns have gaps too: {names}.", names=quoted(others, 5)))
    return notes
