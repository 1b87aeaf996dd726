"""Text to columns. pandas does the bulk, and cells that it leaves as text get a second look."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from helpers.rows import Floats
from helpers.tables.cells import NO_VALUE, find_decimal, kind_of, to_number
from helpers.tables.layout import Layout

BLOCK = 2**21  # characters: a stray word then slows down one block, not a whole column
NO_MARK = "\x01"  # as the decimal mark, this makes pandas leave 1.5 and 1,5 as text


def too_long(line: int) -> ValueError:
    return ValueError(
        f"Line {line} has more cells than the table has columns, so its values cannot be placed. "
        f"Correct that line, or give last_line={line - 1} if the table ends there."
    )


def _spans(text: str, start: int, end: int) -> Iterator[slice]:
    while start < end:
        stop = text.find("\n", start + BLOCK, end) + 1 or end
        if text.find('"', start, stop) >= 0 and text.count('"', start, stop) % 2:
            stop = end  # the cut would be inside a quoted cell
        yield slice(start, stop)
        start = stop


def _read_block(text: str, span: slice, separator: str, width: int, **options: Any) -> pd.DataFrame:
    # After a full first row, pandas reports a row that is too long instead of shifting it.
    block = separator.join(["nan"] * width) + "\n" + text[span]
    try:
        return pd.read_csv(
            io.BytesIO(block.encode()),
            sep=r"\s+" if separator == " " else separator,
            header=None,
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            low_memory=False,
            **options,
        ).iloc[1:]
    except pd.errors.ParserError as error:
        if found := re.search(r"in line (\d+), saw", str(error)):
            raise too_long(text.count("\n", 0, span.start) + int(found[1]) - 1) from None
        raise ValueError('A cell opens with " and never closes. Correct it in the file.') from None


def _numbers(column: pd.Series, decimal: str) -> Floats:
    if column.dtype.kind in "fiu":
        return column.to_numpy(float)
    cells = column.to_numpy(object, na_value="nan")
    joined, mark = "\n".join(["", *map(str, cells)]), "." if decimal == "," else ","
    # Quick, if every thousands mark has 1 to 3 digits before it and exactly 3 after.
    if not re.search(rf"[{mark}](?:(?!\d{{3}}(?!\d))|(?<=\d{{4}}.)|(?<!\d.)|(?<=\D0.))", joined):
        ordinary = joined.replace(mark, "").replace(decimal, ".").split("\n")[1:]
        if len(ordinary) == len(cells) and "_" not in joined:
            try:
                return np.array(ordinary, dtype=float)
            except ValueError:
                pass
    codes, distinct = pd.factorize(cells)
    return np.array([to_number(str(cell), decimal) for cell in distinct], dtype=float)[codes]


def _settle_decimal(cells: list[str], layout: Layout) -> str | None:
    decimal, doubtful = find_decimal(cells)
    if decimal and doubtful and decimal not in doubtful:
        layout.notes.append(f"Decimals start at {decimal!r}, so {doubtful!r} is in the thousands.")
    if decimal or not doubtful:
        return decimal
    if layout.separator in ", " and "," not in doubtful:
        return "."
    raise ValueError(
        f"The number {doubtful!r} can be read two ways: its mark may start the decimals, or "
        'separate thousands. Say which mark starts the decimals: decimal="." or decimal=",".'
    )


def _is_label(cells: list[str]) -> bool:
    """Is this a column of text or dates? A sensor's column may hold a few kinds of word."""
    distinct: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for cell, count in Counter(cells).items():
        kind = kind_of(cell).replace("date", "text")
        distinct[kind] += 1
        total[kind] += count
    return total["text"] > total["number"] and distinct["text"] >= distinct["number"]


def _distinct(columns: list[pd.Series]) -> list[str]:
    """The different texts in these columns, as far as needed to tell what they are."""
    texts = [c.dropna().unique()[:200] for c in columns if c.dtype.kind not in "fiu"]
    return [str(cell) for cells in texts for cell in cells][:5000]


def read_columns(
    text: str, layout: Layout, decimal: str | None
) -> tuple[pd.DataFrame, dict[int, pd.Series], dict[int, set[str]]]:
    """One row per line, with floats or text in each column.

    Then, for each float column: the cells that held no number, by row, and the words that were
    so common that pandas was told to skip them.
    """
    width = max(len(layout.names), *(len(row.cells) for row in layout.sample)) + 1
    sample = [[row.cells[j] for row in layout.sample if j < len(row.cells)] for j in range(width)]
    labels = {j for j in range(width) if _is_label(sample[j])}
    sensors = [j for j in range(width) if j not in labels]
    decimal = decimal or _settle_decimal([c for j in sensors for c in sample[j]], layout)

    above = {cell.strip() for row in layout.above for cell in row.cells}
    common = {
        j: {c.strip() for c in set(sample[j]) if kind_of(c) == "text"} - above
        for j in sensors
        if len(text) > BLOCK and j != layout.key
    }
    options = {
        "decimal": decimal or ("." if layout.separator == "," else NO_MARK),
        "dtype": dict.fromkeys(labels, str),
        "na_values": {
            j: ["", "nan"] if j in labels else [*NO_VALUE, *common.get(j, ())] for j in range(width)
        },
    }
    with ThreadPoolExecutor(2) as pool:
        spans = _spans(text, layout.sample[0].start, layout.end)
        blocks = list(
            pool.map(
                lambda span: _read_block(text, span, layout.separator, width, **options), spans
            )
        )
    starts = np.cumsum([0, *map(len, blocks)])
    for block, start in zip(blocks, starts, strict=False):
        block.index = pd.RangeIndex(start, start + len(block))

    # A column can be empty, or all BURNOUT, for longer than the sample is.
    parts = {j: [block[j] for block in blocks] for j in range(width)}
    for j in range(width):
        if (
            len(set(sample[j])) < 4
            and (cells := _distinct(parts[j]))
            and len(sample[j]) < starts[-1]
        ):
            some_numbers = any(part.dtype.kind in "fiu" and part.notna().any() for part in parts[j])
            labels = labels | {j} if not some_numbers and _is_label(cells) else labels - {j}
    leftovers = [part for j in range(width) if j not in labels for part in parts[j]]
    decimal = decimal or _settle_decimal(_distinct(leftovers), layout) or "."

    columns: dict[int, Any] = {}
    unread: dict[int, pd.Series] = {}
    for j, pieces in parts.items():
        if j in labels:
            columns[j] = pd.concat([p if p.dtype.kind == "O" else p.astype(object) for p in pieces])
            if any(cell != cell.strip() for cell in sample[j]):
                columns[j] = columns[j].str.strip()
            continue
        numbers = [_numbers(piece, decimal) for piece in pieces]
        cells_left = [
            piece[~np.isfinite(values)].dropna().astype(str)
            for piece, values in zip(pieces, numbers, strict=True)
            if piece.dtype.kind not in "fiu" or np.isinf(values).any()
        ]
        columns[j] = np.concatenate(numbers)
        if cells_left:
            unread[j] = pd.concat(cells_left).str.strip()
            columns[j][unread[j].index] = np.nan
    return pd.DataFrame(columns, copy=False), unread, common
