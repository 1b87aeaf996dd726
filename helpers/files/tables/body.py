"""From raw columns to a clean table: drop the lines that are not samples, and name the columns."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.files.tables.blocks import too_long
from helpers.files.tables.cells import SUMMARIES, kind_of
from helpers.files.tables.columns import read_columns
from helpers.files.tables.header import is_names
from helpers.files.tables.layout import Layout
from helpers.files.tables.lines import Row
from helpers.files.tables.source import Source
from helpers.text import first_few


def _suspects(table: pd.DataFrame, unread: dict[int, pd.Series], layout: Layout) -> pd.DataFrame:
    """The rows that hold no number or start with a stray word, with their text put back."""
    no_number = np.full(len(table), True)
    for _, column in table.items():
        if column.dtype == float and no_number.any():
            no_number &= np.isnan(column.to_numpy())
    rows = np.flatnonzero(no_number)
    first = next(j for j, kind in enumerate(layout.kinds) if kind != "empty")
    if first in unread:
        rows = np.union1d(rows, unread[first].index)
    elif table[first].dtype != float:
        spellings = {case(word) for word in SUMMARIES for case in (str, str.title, str.upper)}
        rows = np.union1d(rows, np.flatnonzero(table[first].isin(spellings)))
    suspects = table.iloc[rows].astype(object)
    for j, cells in unread.items():
        suspects[j] = cells.reindex(rows).astype(object).where(lambda c: c.notna(), suspects[j])
    return suspects


def _is_remark(row: Row, layout: Layout, missing: list[Any]) -> bool:
    """Is this line in the middle of the table something other than a sample?"""
    filled = row.filled
    if not filled or row.is_summary or any(filled == old.filled for old in layout.above):
        return True
    if len(filled) > 1 and is_names(row, layout.kinds) and not set(filled) & set(missing):
        raise ValueError(
            f"Line {row.line} looks like the header of a second table: {filled[:4]}. Give "
            f"last_line={row.line - 1} for the first, or header_line={row.line} for the second. "
            "If these words mean 'no value', list them in missing=."
        )
    if layout.key is not None:
        return row.kind(layout.key) == "text" and not row.values
    return filled[0].startswith("# ") and not row.values


def _require_closed_quotes(texts: list[tuple[Any, pd.Series]], layout: Layout) -> None:
    """A stray " makes one cell of everything up to the next, whole rows included."""
    whole_row = f"\n(?:[^\n]*[{layout.separator}]){{{len(layout.kinds) - 1}}}"
    for _, cells in texts:
        if (swallowed := cells.dropna().astype(str).str.contains(whole_row)).any():
            raise ValueError(
                f'Near line {layout.sample[0].line + swallowed.idxmax()}, a cell opens with " and '
                "takes in the lines after it. Remove that mark, or close it."
            )


def _short_rows(text: bytes, table: pd.DataFrame, layout: Layout, skipped: list[int]) -> list[int]:
    """With spaces as the separator, an empty cell moves the later values to the left."""
    needed = max(j for j, kind in enumerate(layout.kinds) if kind in ("number", "date")) + 1
    rows = sorted(set(np.flatnonzero(table[needed - 1].isna()).tolist()) - set(skipped))
    lines = text[layout.sample[0].start : layout.end].split(b"\n") if rows else []
    return [i for i in rows if len(lines[i].split()) < needed]


def _unique(names: list[str]) -> list[str]:
    taken, result = set(names), []
    for name in names:
        new, number = name, 1
        while new in result or (new != name and new in taken):
            number += 1
            new = f"{name} ({number})"
        result.append(new)
    return result


def read_body(
    source: Source, layout: Layout, decimal: str | None, missing: list[Any]
) -> tuple[pd.DataFrame, dict[str, set[str]], list[str]]:
    """The table, the words found among each column's numbers, and notes."""
    table, unread, words = read_columns(source, layout, decimal)
    text, first_line, notes = source.text, layout.sample[0].line, []

    if b'"' in text and text.count(b"\n", layout.sample[0].start, layout.end - 1) >= len(table):
        _require_closed_quotes(
            [*table.select_dtypes(exclude=float).items(), *unread.items()], layout
        )

    suspects = _suspects(table, unread, layout)
    filled = suspects.notna().any(axis=1)
    remarks = [
        i
        for i, *cells in suspects[filled].fillna("").itertuples()
        if _is_remark(Row(list(map(str, cells)), first_line + i), layout, missing)
    ]
    empty = suspects.index[~filled].tolist()
    for kind, rows in (("empty lines", empty), ("remarks, totals or repeated headers", remarks)):
        if rows:
            notes.append(f"Skipped {kind}, on lines {first_few([first_line + i for i in rows])}.")
    if layout.separator == " " and (short := _short_rows(text, table, layout, empty + remarks)):
        table.loc[short, [j for j in table.select_dtypes(float) if j != layout.key]] = np.nan
        lines = first_few([first_line + i for i in short])
        notes.append(f"Line {lines} lacks a value. Spaces do not show which, so none is used.")
    if empty or remarks:
        table = table.drop(index=empty + remarks)

    columns, names, found = [], [], []
    for j, column in table.items():
        name = layout.names[j] if j < len(layout.names) else ""
        seen = words.get(j, set()) | set(
            unread[j].drop(remarks, errors="ignore") if j in unread else ()
        )
        if j >= max(len(layout.names), len(layout.kinds)) and column.dtype == float:
            if column.notna().any():
                raise too_long(first_line + column.first_valid_index())
            if seen:
                notes.append(f"Skipped text beside the table, such as {min(seen)[:30]!r}.")
            continue
        if not name and not seen and pd.isna(column.iloc[0]) and column.isna().all():
            continue
        if missing and column.dtype == float and (codes := _codes_in(column, missing)).any():
            seen |= {f"{code:g}" for code in column[codes].unique()}
            column = column.mask(codes)
        columns.append(column.reset_index(drop=True))
        names.append(name or f"column {j}")
        found.append({word for word in seen if kind_of(word) != "empty"})
    names = _unique(names)
    table = pd.DataFrame(dict(zip(names, columns, strict=True)), copy=False)
    return table, dict(zip(names, found, strict=True)), notes


def _codes_in(column: pd.Series, missing: list[Any]) -> np.ndarray:
    codes = pd.to_numeric([str(code).replace(",", ".") for code in missing], errors="coerce")
    return np.isin(column.to_numpy(), codes)
