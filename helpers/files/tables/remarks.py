"""Find the lines among the data that are not samples."""

import numpy as np
import pandas as pd

from helpers.files.tables.cells import kind_of
from helpers.files.tables.columns import as_text
from helpers.files.tables.layout import Layout, Pattern
from helpers.files.tables.lines import Row
from helpers.files.tables.totals import find_totals, is_statistic
from helpers.text import quoted, tr


def find_remarks(blocks: list[pd.DataFrame], layout: Layout, missing: list[str]) -> list[int]:
    """Empty lines, remarks and repeated headers, as rows of the blocks."""
    found = []
    for block in blocks:
        is_suspect = _suspects(block, layout.pattern)
        if not is_suspect.any():
            continue
        suspects = block[is_suspect]
        is_empty = suspects.isna().all(axis=1)
        found += suspects.index[is_empty].tolist()
        for i, *cells in suspects[~is_empty].apply(as_text).fillna("").itertuples():
            if _is_remark(Row(cells, layout.sample[0].line + i), layout, missing):
                found.append(i)
    return found


def _suspects(block: pd.DataFrame, pattern: Pattern) -> np.ndarray:
    """A quick look: which rows lack a time, or the first of their numbers?"""
    columns = [j for j, kind in enumerate(pattern.kinds) if kind == "date"]
    if pattern.kinds[0] == "number":
        columns.append(0)
    elif pattern.key is None or pattern.kinds[pattern.key] == "number":
        columns.append(pattern.kinds.index("number") if "number" in pattern.kinds else 0)
    return np.any([_lacks(block[j], pattern.kinds[j]) for j in columns], axis=0)


def _lacks(column: pd.Series, kind: str) -> np.ndarray:
    if column.dtype.kind in "fiu":
        return column.isna().to_numpy()
    cells = column.to_numpy(object)
    lacks = ~np.strings.isdigit(cells.astype("U1"))
    lacks[lacks] = [kind_of(str(cell)) != kind for cell in cells[lacks]]
    return lacks


def _is_remark(row: Row, layout: Layout, missing: list[str]) -> bool:
    pattern = layout.pattern
    if not row.filled or any(row.filled == old.filled for old in layout.above):
        return True
    if len(row.filled) > 1 and pattern.is_names(row) and not set(row.filled) & set(missing):
        raise ValueError(
            tr(
                "Line {line} looks like the header of a second table: {words}. Give "
                "last_line={last} for the first, or header_line={line} for the second. If these "
                "words mean 'no value', list them in missing=.",
                line=row.line,
                last=row.line - 1,
                words=quoted(row.filled, 4),
            )
        )
    if pattern.fits(row):
        return False
    # In the middle of a table, a row gets the benefit of the doubt.
    first = row.filled[0]
    is_setting = any(old.filled[:1] == [first] for old in layout.above)
    if is_setting or first.startswith("# ") or any(map(is_statistic, row.filled[:2])):
        return True
    if pattern.key is not None:
        return 2 * row.kinds.count("number") <= len(pattern.sensors) and "text" in row.kinds
    return row.kinds == ["text"] and pattern.kinds[0] == "number" and len(pattern.sensors) > 1


def find_summaries(table: pd.DataFrame, pattern: Pattern) -> list[int]:
    """Totals that look like samples: under a column of text, or with no label at all."""
    is_float = (table.dtypes == np.float64).tolist()
    sensors = table[[j for j in pattern.sensors if is_float[j]]]
    texts = [j for j, kind in enumerate(pattern.kinds) if kind == "text" and not is_float[j]]
    is_keyed = pattern.key is not None
    totals = [row for j in texts[:2] for row in find_totals(table[j].fillna(""), sensors, is_keyed)]
    if is_keyed and pd.isna(table[pattern.key].iloc[-1]):
        rows = table.index[-3:][table[pattern.key].iloc[-3:].isna()]
        totals += find_totals(pd.Series("", rows), sensors, is_keyed)
    return sorted(set(totals))


def find_short_rows(table: pd.DataFrame, layout: Layout) -> list[int]:
    """With spaces as the separator, an empty cell moves the later values to the left."""
    if layout.separator != " " or not layout.pattern.sensors:
        return []
    last = layout.pattern.sensors[-1]
    rows = table.index[table[last].isna()].tolist()
    lines = layout.text[layout.sample[0].start : layout.end].split(b"\n") if rows else []
    return [i for i in rows if len(lines[i].split()) <= last]
