"""Read a table of measurements from a file, as loggers and spreadsheets really save it.

source.py turns the file into text and lines.py cuts that into cells. layout.py finds the table
and header.py its names. blocks.py and columns.py read the rows, and body.py tidies them.
cells.py and dates.py say what a cell means.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.files.tables.body import read_body
from helpers.files.tables.dates import as_dates
from helpers.files.tables.layout import find_layout
from helpers.files.tables.source import read_text
from helpers.text import describe, first_few, say


def read_table(
    path: str | Path,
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
    """Read CSV, TSV, whitespace-separated text or .xlsx, and print what was skipped or unreadable.

    Measurements become floats, with NaN for a cell that holds no number or one of the `missing`
    codes, such as `missing=[-999]`. You need the other options only when a message asks for
    one. Lines count from 1, as in Excel, and `header_line=0` means that there is no header.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal is {decimal!r}. Use decimal="." or decimal=",".')
    source = read_text(Path(path).expanduser(), encoding, sheet, decimal or ".")
    separator = source.separator or separator
    layout = find_layout(source.text, separator, decimal, header_line, last_line)
    codes = [missing] if np.isscalar(missing) else list(missing or ())
    table, words, row_notes = read_body(source, layout, decimal, codes)

    notes = [*source.notes, *layout.notes, *row_notes]
    for name, column in table.items():
        if column.dtype != float:
            table[name], doubt = as_dates(column, day_first, year_first)
            if doubt:
                notes.append(f"Column {name!r} stays text: {doubt}")
        elif len(gaps := np.flatnonzero(np.isnan(column.to_numpy()))):
            found = ", ".join(repr(word[:20]) for word in sorted(words[name])[:3])
            notes.append(
                f"Column {name!r} has no number in row {first_few(gaps)}."
                + f" Found there: {found}." * bool(found)
            )
    if text := [name for name, column in table.items() if column.dtype.kind == "O"]:
        notes.append(f"Text, not numbers: {describe(text)}.")
    notes = notes[:12] + [f"... and {len(notes) - 12} more notes."] * (len(notes) > 12)
    say("\n- ".join([f"Read {len(table):,} rows, with {describe(list(table), 12)}.", *notes]))
    return table
