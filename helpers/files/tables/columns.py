"""Make each column floats or text. Cells that pandas leaves as text get a second look."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from helpers.files.tables.blocks import BLOCK, read_blocks
from helpers.files.tables.cells import ERROR_WORD, find_decimal, kind_of, to_number
from helpers.files.tables.layout import Layout
from helpers.files.tables.source import Source

NO_MARK = "\x01"  # as the decimal mark, this makes pandas leave 1.5 and 1,5 as text


def _numbers(column: pd.Series, decimal: str) -> np.ndarray:
    if column.dtype.kind in "fiu":
        return column.to_numpy(float)
    codes, distinct = pd.factorize(column)
    cells, numbers = list(map(str, distinct.tolist())), np.full(len(distinct) + 1, np.nan)
    joined, mark = "\n".join(["", *cells]), "." if decimal == "," else ","
    # Quick, if every thousands mark has 1 to 3 digits before it and exactly 3 after.
    if not re.search(rf"[{mark}](?:(?!\d{{3}}(?!\d))|(?<=\d{{4}}.)|(?<!\d.)|(?<=\D0.))", joined):
        ordinary = joined.replace(mark, "").replace(decimal, ".").split("\n")[1:]
        if len(ordinary) == len(cells):
            numbers[:-1] = pd.to_numeric(np.array(ordinary, dtype=object), errors="coerce")
    for i in np.flatnonzero(np.isnan(numbers[:-1])).tolist():
        numbers[i] = to_number(cells[i], decimal)
    return numbers[codes]  # an empty cell has the code -1: the NaN at the end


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
        kind = (
            "empty" if ERROR_WORD.fullmatch(cell.strip()) else kind_of(cell).replace("date", "text")
        )
        distinct[kind] += 1
        total[kind] += count
    return total["text"] > total["number"] and distinct["text"] >= distinct["number"]


def _distinct(columns: list[pd.Series]) -> list[str]:
    """The different texts in these columns, as far as needed to tell what they are."""
    texts = [c.dropna().unique()[:200] for c in columns if c.dtype.kind not in "fiu"]
    return [str(cell) for cells in texts for cell in cells][:5000]


def read_columns(
    source: Source, layout: Layout, decimal: str | None
) -> tuple[pd.DataFrame, dict[int, pd.Series], dict[int, set[str]]]:
    """One row per line, with floats or text in each column.

    Then, for each float column: the cells that held no number, by row, and the words that were
    so common that pandas was told to skip them.
    """
    width = max(len(layout.names), *(len(row.cells) for row in layout.sample))
    sample = [
        [row.cells[j] for row in layout.sample if j < len(row.cells)] for j in range(width + 1)
    ]
    labels = {j for j in range(width) if _is_label(sample[j])}
    sensors = [j for j in range(width) if j not in labels]
    decimal = decimal or _settle_decimal([c for j in sensors for c in sample[j]], layout)

    # Gaps and error words that the sample shows can become NaN inside pandas: far quicker.
    above = {cell for row in layout.above for cell in row.filled}
    common = {
        j: {cell.strip() for cell in sample[j] if kind_of(cell) in ("text", "empty")} - above
        for j in sensors
        if len(source.text) > BLOCK and j != layout.key
    }
    blocks = read_blocks(
        source,
        layout,
        width,
        decimal=decimal or ("." if layout.separator == "," else NO_MARK),
        dtype=dict.fromkeys(labels, str),
        na_values={j: ["", "nan", *common.get(j, ())] for j in range(width + 1)},
        skipinitialspace=f"{layout.separator} ".encode() in source.text[: layout.sample[-1].end],
    )

    # A column can be empty, or hold one word, for longer than the sample is. Then look again.
    parts = {j: [block[j] for block in blocks] for j in range(blocks[0].shape[1])}
    for j in parts:
        if len(set(sample[j])) < 4 and "number" not in map(kind_of, set(sample[j])):
            cells = _distinct(parts[j])
            if sum(kind_of(cell) == "number" for cell in cells) > len(cells) / 2:
                labels.discard(j)
            elif _is_label(cells):
                labels.add(j)
    leftovers = [part for j in parts if j not in labels for part in parts[j]]
    decimal = decimal or _settle_decimal(_distinct(leftovers), layout) or "."

    columns: dict[int, Any] = {}
    unread: dict[int, pd.Series] = {}
    for j, pieces in parts.items():
        if j in labels:
            columns[j] = pd.concat([p if p.dtype.kind == "O" else p.astype(object) for p in pieces])
            if any(cell != cell.rstrip() for cell in sample[j]):
                columns[j] = columns[j].str.strip()
            continue
        numbers = [_numbers(piece, decimal) for piece in pieces]
        cells_left = [
            piece[~np.isfinite(values)].dropna().astype(str)
            for piece, values in zip(pieces, numbers, strict=True)
            if piece.dtype.kind not in "fiu" or np.isinf(values).any()
        ]
        ready = len(pieces) == 1 and pieces[0].dtype == float and not cells_left
        columns[j] = pieces[0] if ready else np.concatenate(numbers)
        if cells_left:
            unread[j] = pd.concat(cells_left).str.strip()
            columns[j][unread[j].index] = np.nan
    return pd.DataFrame(columns, copy=False), unread, common
