"""Read one file into columns of floats and text, without the lines that are not samples."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.files.tables.blocks import read_blocks, too_long
from helpers.files.tables.cells import find_decimal, kind_of, to_number
from helpers.files.tables.columns import (
    PADDED,
    as_numbers,
    as_text,
    count_cells,
    is_codes,
    is_words,
    settle_decimal,
)
from helpers.files.tables.header import Header, find_header
from helpers.files.tables.layout import Layout, find_layout
from helpers.files.tables.reading import NoTable, Options, Reading, require_shape
from helpers.files.tables.remarks import find_remarks, find_short_rows, find_summaries
from helpers.files.tables.source import read_text
from helpers.text import first_few, quoted, tr

NO_MARK = "\x01"  # as the decimal mark, this makes pandas leave 1.5 and 1,5 as text
_WRAPPING = re.compile(r'^\s+|\s+$|^="(.*)"$')  # padding, and Excel's ="00120"


def read_file(path: Path, options: Options) -> Reading:
    notes: list[str] = []
    text, separator = read_text(path, options, notes)
    layout = find_layout(text, separator, options)
    header = find_header(layout, options.header_line)
    notes += _notes_on_layout(layout, header, options)

    samples = _sample_columns(layout, header)
    texts = _text_columns(samples, layout, header)
    numbers = [c for j, cells in enumerate(samples) if j not in texts for c in list(cells)[:40]]
    decimal = options.decimal or find_decimal(numbers)[0]
    first_guess = decimal or ("." if layout.separator in ", " else NO_MARK)
    blocks = read_blocks(layout, len(samples) - 1, first_guess, texts)
    samples += [Counter() for _ in range(len(samples), blocks[0].shape[1])]

    skipped = find_remarks(blocks, layout, options.missing)
    if skipped:
        blocks = [block.drop(index=skipped, errors="ignore") for block in blocks]
    pieces = [[block[j] for block in blocks] for j in range(len(samples))]
    labels = _label_columns(pieces, samples, layout, header, options.missing)
    if not options.decimal:
        if not decimal:  # the first rows did not show it
            rest = [piece for j, column in enumerate(pieces) if j not in labels for piece in column]
            numbers += list(count_cells([piece for piece in rest if piece.dtype.kind == "O"]))
        decimal = settle_decimal(numbers, layout.separator, notes)

    table, words = _convert(pieces, labels, decimal or ".", options.missing)
    if totals := find_summaries(table, layout.pattern):
        table = table.drop(index=totals)
    if table.empty:
        raise NoTable(tr("Found only totals and remarks, and no rows of samples."))
    first_line = layout.sample[0].line
    if lines := sorted(first_line + row for row in skipped + totals):
        note = tr(
            "Skipped empty lines, remarks, totals or repeated headers, on lines {lines}.",
            lines=first_few(lines),
        )
        notes.append(note)
    if short := find_short_rows(table, layout):
        table.loc[short, [j for j in layout.pattern.sensors if j not in labels]] = np.nan
        note = tr(
            "Line {lines} lacks a value. Spaces do not show which, so none is used.",
            lines=first_few([first_line + row for row in short]),
        )
        notes.append(note)

    names = _names(table, words, layout, header, notes)
    table = pd.DataFrame({name: table[j] for j, name in names.items()}, copy=False)
    units = {names[j]: unit for j, unit in enumerate(header.units) if unit and j in names}
    return Reading(table, [path], notes, units, {names[j]: words[j] for j in words if j in names})


def _notes_on_layout(layout: Layout, header: Header, options: Options) -> list[str]:
    used = [row.line for row in header.rows]
    above = [" ".join(r.filled)[:30] for r in layout.above if r.filled and r.line not in used]
    below = [" ".join(row.filled)[:30] for row in layout.below if row.filled]
    notes = []
    if above:
        notes.append(tr("Skipped above the data: {texts}.", texts=quoted(above, 3)))
    if below:
        notes.append(tr("Skipped below the data: {texts}.", texts=quoted(below, 3)))
    if not header.rows and options.header_line is None:
        note = tr(
            "Found no header. If line {line} holds the names, give header_line={line}.",
            line=layout.sample[0].line,
        )
        notes.append(note)
    return notes


def _sample_columns(layout: Layout, header: Header) -> list[Counter[str]]:
    """The first cells of each column, and an empty spare column."""
    named = max((j + 1 for j, name in enumerate(header.names) if name), default=0)
    width = max(named, min(len(header.names), named + 50), *(len(r.kinds) for r in layout.sample))
    require_shape(1, max(named, len(layout.pattern.kinds)))
    rows = [row.cells for row in layout.sample if row.values]
    return [Counter(cells[j] for cells in rows if j < len(cells)) for j in range(width + 1)]


def _text_columns(samples: list[Counter[str]], layout: Layout, header: Header) -> set[int]:
    """The columns that pandas must not turn into numbers, because something could be lost."""
    texts, whole = set(), set()
    for j, cells in enumerate(samples[:-1]):
        filled = [cell.strip() for cell in cells if kind_of(cell) != "empty"]
        if not filled or is_words(cells) or is_codes(filled, header.name(j), False):
            texts.add(j)
        elif all(cell.isdigit() for cell in filled):
            whole.add(j)
    return texts | whole if whole and _has_codes(layout) else texts


def _has_codes(layout: Layout) -> bool:
    """Is there a cell such as 00120 or 3E2 anywhere? Searches with a fixed start are quick."""
    separator = re.escape(layout.separator)
    searches = [rf'{start}0\d+[{separator}"\r\n]' for start in (separator, "\n", '"')]
    start = layout.sample[0].start
    return any(re.compile(s.encode()).search(layout.text, start) for s in [*searches, r"E\d"])


def _label_columns(
    pieces: list[list[pd.Series]],
    samples: list[Counter[str]],
    layout: Layout,
    header: Header,
    missing: list[str],
) -> set[int]:
    """The columns that stay text."""
    all_padded = _pads_readings([samples[j] for j in layout.pattern.sensors])
    labels = set()
    for j, column in enumerate(pieces):
        if all(piece.dtype.kind in "fiu" for piece in column):
            continue
        if len(samples[j]) > 10 and is_words(samples[j]):
            labels.add(j)
            continue
        cells = count_cells(column)
        for code in missing:
            del cells[code]
        name = header.name(j)
        has_unit = any(header.units[j : j + 1]) or bool(re.search(r"[)\]）]$", name))
        if is_words(cells) or is_codes(list(cells), name, has_unit or all_padded):
            labels.add(j)
    return labels


def _pads_readings(sensors: list[Counter[str]]) -> bool:
    """Some loggers write every reading with the same number of digits, such as 0450."""
    padded = sum(any(map(PADDED.match, cells)) for cells in sensors)
    cells = [cell.strip() for column in sensors for cell in column if kind_of(cell) == "number"]
    same_digits = len(set(map(len, cells))) == 1 and all(map(str.isdigit, cells))
    return same_digits or (padded >= 3 and 2 * padded > len(sensors))


def _convert(
    pieces: list[list[pd.Series]], labels: set[int], decimal: str, missing: list[str]
) -> tuple[pd.DataFrame, dict[int, pd.Series]]:
    """The table, and for each column of floats the cells that held something else."""
    index = pieces[0][0].index.append([piece.index for piece in pieces[0][1:]])
    codes = [to_number(code.replace(",", "."), ".") for code in missing]
    columns: dict[int, Any] = {}
    words = {}
    for j, column in enumerate(pieces):
        if j in labels:
            cells = np.concatenate([as_text(piece).to_numpy() for piece in column])
            if any(isinstance(cell, str) and _WRAPPING.search(cell) for cell in cells[:200]):
                bare = pd.Series(cells).str.replace(_WRAPPING, r"\1", regex=True)
                cells = bare.where(bare != "").to_numpy()
            columns[j] = cells
            continue
        converted = [as_numbers(piece, decimal) for piece in column]
        numbers = np.concatenate([numbers for numbers, _ in converted])
        unread = [cells for _, cells in converted if cells is not None]
        if codes and (is_code := np.isin(numbers, codes)).any():
            unread.append(as_text(pd.Series(numbers[is_code], index[is_code])))
            numbers[is_code] = np.nan
        columns[j] = numbers
        if unread:
            words[j] = pd.concat(unread)
    return pd.DataFrame(columns, index, copy=False), words


def _names(
    table: pd.DataFrame,
    words: dict[int, pd.Series],
    layout: Layout,
    header: Header,
    notes: list[str],
) -> dict[int, str]:
    """A name of its own for each column that is kept."""
    width = max(len(header.names or layout.sample[0].cells), len(layout.pattern.kinds))
    names = {}
    for j, column in table.items():
        name = header.name(j)
        if not name and j not in words and pd.isna(column.iloc[0]) and column.isna().all():
            continue
        if j >= width and column.dtype == float:
            if column.notna().any():
                raise too_long(layout.sample[0].line + column.first_valid_index())
            notes.append(tr("Skipped beside the data: {text!r}.", text=words[j].iloc[0][:30]))
            continue
        names[j] = name or f"column {j}"

    taken, seen = set(names.values()), set()
    for j, name in names.items():
        number = 1
        while names[j] in seen or (number > 1 and names[j] in taken):
            number += 1
            names[j] = f"{name} ({number})"
        seen.add(names[j])
    return names
