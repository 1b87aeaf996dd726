"""Read one file into columns of floats and text, without the lines that are not samples."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import first_few, quoted, refusal, tr
from mt_toolkit.tables import columns, remarks
from mt_toolkit.tables.cells import ID_NAME, find_decimal, kind_of, to_number
from mt_toolkit.tables.header import Header, find_header
from mt_toolkit.tables.layout import Layout, find_layout
from mt_toolkit.tables.reading import NoTable, Options, Reading
from mt_toolkit.tables.source import open_source

NO_MARK = "\x01"  # as the decimal mark, this makes pandas leave 1.5 and 1,5 as text
_WRAPPING = re.compile(r'^\s+|\s+$|^="(.*)"$')  # padding, and Excel's ="00120"


def read_file(path: Path, options: Options) -> Reading:
    notes: dict[str, str] = {}
    layout = find_layout(open_source(path, options, notes), options)
    header = find_header(layout, options.header_line)
    notes |= _notes_on_layout(layout, header)

    cells, decimal = _read_cells(layout, header, options.decimal)
    skipped = remarks.find_remarks(cells, layout, options.missing)
    cells = cells.drop(index=skipped) if skipped else cells
    table, words = _convert(cells, layout, header, options.missing, decimal)
    totals = remarks.find_totals(table, layout.pattern)
    table = table.drop(index=totals) if totals else table
    if table.empty:
        raise NoTable(tr("Found only totals and remarks, and no rows of samples."))
    if lines := sorted(skipped + totals):
        notes["among"] = tr("Skipped as blank, a remark or a total: line {n}.", n=first_few(lines))
    if short := remarks.find_short_rows(table, layout):
        table.loc[short, table.select_dtypes(float).columns] = np.nan
        notes["short"] = tr("Line {lines} lacks a value, so none is used.", lines=first_few(short))

    names = _names(table, words, layout, header)
    table = table[list(names)].set_axis(list(names.values()), axis=1)
    units = {names[j]: unit for j, unit in header.units.items() if j in names}
    return Reading(table, [path], notes, units, {names[j]: words[j] for j in words if j in names})


def _notes_on_layout(layout: Layout, header: Header) -> dict[str, str]:
    unused = [row for row in layout.above if row.line not in header.lines]
    notes = {}
    if above := [" ".join(row.filled)[:30] for row in unused if row.filled]:
        notes["above"] = tr("Skipped above the data: {texts}.", texts=quoted(above, 3))
    if below := [" ".join(row.filled)[:30] for row in layout.below if row.filled]:
        notes["below"] = tr("Skipped below the data: {texts}.", texts=quoted(below, 3))
    if header.is_doubtful:
        notes["header"] = tr(
            "Cannot tell which line holds the names. Give its number, as in header_line={n}, or "
            "header_line=0 if none does:{lines}",
            n=header.lines[0] if header.lines else layout.sample[0].line,
            lines=layout.lines_with_words(),
        )
    return notes


def _read_cells(layout: Layout, header: Header, decimal: str | None) -> tuple[pd.DataFrame, str]:
    """The cells, with the line numbers as index, and the decimal mark if the first rows show it."""
    # A spare column shows whether a line has too many cells.
    width = 1 + max(len(header.names), *(len(row.kinds) for row in layout.sample))
    firsts = [layout.column(j) for j in range(width)]
    # pandas must not make numbers of labels, because something could be lost.
    texts = {j for j, name in enumerate(header.names) if ID_NAME.search(name)}
    texts |= {j for j in range(width) if columns.is_words(firsts[j])}
    texts |= {j for j in range(width) if columns.is_codes(firsts[j], header.name(j))}
    numbers = [cell for j in range(width) if j not in texts for cell in firsts[j][:10]]
    decimal = decimal or find_decimal(numbers)[0] or NO_MARK

    first = layout.sample[0]
    cells = layout.source.cells(slice(first.start, layout.end), width, texts, decimal)
    cells.columns, cells.index = range(width), cells.index + first.line
    remarks.require_closed_quotes(cells, layout)
    return cells, decimal


def _convert(
    cells: pd.DataFrame, layout: Layout, header: Header, missing: list[str], decimal: str
) -> tuple[pd.DataFrame, dict[int, pd.Series]]:
    """The table, and for each column of floats the cells that held something else."""
    unread = {j: column for j, column in cells.items() if column.dtype.kind not in "fiu"}
    labels = [j for j in unread if _is_labels(unread[j], j, layout, header, missing)]
    if decimal == NO_MARK:
        distinct = [cell for j in unread if j not in labels for cell in unread[j].unique()]
        decimal = _settle_decimal([cell for cell in distinct if isinstance(cell, str)], layout)
    codes = [to_number(code, ".") for code in missing]
    table: dict[int, Any] = {}
    words = {}
    for j, column in cells.items():
        if j in labels:
            table[j] = columns.as_text(column).astype("str")
            if any(map(_WRAPPING.search, columns.some_cells(column))):
                table[j] = table[j].str.replace(_WRAPPING, r"\1", regex=True).replace("", np.nan)
            continue
        table[j] = columns.as_numbers(column, decimal, codes)
        if (is_unread := np.isnan(table[j]) & pd.notna(column.to_numpy())).any():
            words[j] = columns.as_text(column[is_unread]).str.strip()
    return pd.DataFrame(table, cells.index, copy=False), words


def _is_labels(column: pd.Series, j: int, layout: Layout, header: Header, gaps: list[str]) -> bool:
    if columns.is_words([cell for cell in columns.some_cells(column) if cell not in gaps]):
        return True
    has_unit = j in header.units or header.name(j).endswith((")", "]", "）"))
    cells = (cell for cell in column.unique() if cell not in gaps)
    return columns.is_codes(cells, header.name(j), has_unit or _pads_its_readings(layout))


def _pads_its_readings(layout: Layout) -> bool:
    """Some loggers write every reading with the same number of digits: 0450, or 042.7."""
    readings = [layout.column(j)[:20] for j in layout.pattern.sensors[:20]]
    padded = sum(any(re.match(r"""['="+-]*0\d""", cell) for cell in cells) for cells in readings)
    lengths = {len(cell) for cells in readings for cell in cells if kind_of(cell) == "number"}
    return padded > len(readings) / 2 and (padded >= 3 or len(lengths) == 1)


def _settle_decimal(cells: list[str], layout: Layout) -> str:
    decimal, doubtful = find_decimal(cells)
    if decimal or not doubtful or (layout.separator in ", " and "," not in doubtful):
        return decimal or "."
    raise refusal(
        'The mark in {number!r} may start decimals or separate thousands. Give decimal="." or '
        'decimal="," for the mark that starts decimals in this file.',
        number=doubtful,
    )


def _names(
    table: pd.DataFrame, words: dict[int, pd.Series], layout: Layout, header: Header
) -> dict[int, str]:
    """A name of its own for each column that is kept."""
    width = max(len(header.names or layout.sample[0].cells), len(layout.pattern.kinds))
    names, seen = {}, Counter[str]()
    for j, column in table.items():
        if not header.name(j) and column.isna().all() and (j >= width or j not in words):
            continue
        if j >= width and column.dtype == float:
            raise refusal(
                "Line {line} has more cells than the table has columns. Correct it, or give "
                "last_line={last} if the table ends there.",
                line=column.first_valid_index(),
                last=column.first_valid_index() - 1,
            )
        name = header.name(j) or f"column {j}"
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in header.names:
            seen[name] += 1
        names[j] = f"{name} ({seen[name]})" if seen[name] > 1 else name
    return names
