"""Find the lines among the data that are not samples: remarks, totals and damaged lines."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from helpers.text import refusal
from mt_toolkit.tables.cells import STATISTICS, is_statistic, kind_of, label_of, marks_a_total
from mt_toolkit.tables.columns import spell
from mt_toolkit.tables.layout import Layout, Pattern
from mt_toolkit.tables.lines import Row, Text

_MAY_BE_A_LABEL = re.compile(r"ave(rage)?|avg|max(imum)?|min(imum)?|range|count|std|sd|3s")


def find_remarks(cells: pd.DataFrame, layout: Layout, missing: list[str]) -> list[int]:
    """Empty lines, remarks and repeated headers. Only rows with no time or number are looked at."""
    kinds = layout.pattern.kinds
    first_value = next(j for j, kind in enumerate(kinds) if kind in ("number", "date"))
    watched = {first_value} | {j for j, kind in enumerate(kinds) if kind == "date"}
    is_suspect = np.any([_lacks(cells[j], kinds[j]) for j in watched], axis=0)
    if not is_suspect.any():
        return []
    suspects = cells[is_suspect].astype(object).fillna("")
    rows = (Row(list(map(spell, values)), line) for line, *values in suspects.itertuples())
    return [row.line for row in rows if _is_remark(row, layout, missing)]


def _lacks(column: pd.Series, kind: str) -> np.ndarray:
    """True where a cell is not of this kind. For speed, most that start with a digit pass."""
    if column.dtype.kind in "fiu":
        return column.isna().to_numpy()
    cells = np.asarray(column, object)
    starts = cells.astype("U12")
    may_be_a_total = np.strings.endswith(starts, "計")  # 2月 小計
    doubtful = ~np.strings.isdigit(starts.astype("U1")) | may_be_a_total
    lacks = np.zeros(len(cells), bool)
    lacks[doubtful] = [kind_of(str(cell)) != kind for cell in cells[doubtful]]
    return lacks


def _is_remark(row: Row, layout: Layout, missing: list[str]) -> bool:
    pattern = layout.pattern
    is_comment = row.cell(0).startswith(("# ", "//")) and not row.values
    if not row.filled or is_comment or any(row.filled == old.filled for old in layout.above):
        return True
    if len(row.filled) > 1 and pattern.is_names(row) and not set(row.filled) & set(missing):
        raise refusal(
            "Line {line} seems to start a second table. Give last_line={last} for the first or "
            "header_line={line} for the second, or missing= if its words mean 'no value'.",
            line=row.line,
            last=row.line - 1,
        )
    if pattern.fits(row):
        return False
    # In the middle of a table, a row gets the benefit of the doubt.
    is_setting = any(old.filled[:1] == row.filled[:1] for old in layout.above)
    if is_setting or row.filled[0].startswith("# ") or any(map(marks_a_total, row.filled[:2])):
        return True
    if pattern.key is not None:
        return 2 * row.kinds.count("number") <= len(pattern.sensors) and "text" in row.kinds
    return row.kinds == ["text"] and pattern.kinds[0] == "number" and len(pattern.sensors) > 1


def find_totals(table: pd.DataFrame, pattern: Pattern) -> list[int]:
    """Totals that look like samples: under a column of text, or at the foot with no label."""
    found = _suspect_labels(table, pattern)
    if not found:
        return []
    labels = pd.Series(found).sort_index()
    sensors = table[pattern.sensors].select_dtypes(float)
    samples = sensors.drop(index=labels.index)
    totals: set[int] = set()
    for word, rows in labels.groupby(labels).groups.items():
        is_single = word and len(rows) == 1 and not _MAY_BE_A_LABEL.fullmatch(word)
        is_plain = pattern.key is None and (is_single or re.fullmatch(STATISTICS["sum"], word))
        parts = ((sensors.loc[end], samples.loc[start:end]) for start, end in pairwise([0, *rows]))
        if is_plain or all(_adds_up(word, row, above) for row, above in parts):
            totals.update(rows)
    # At the foot, statistics come in a block: beside a known one, or after an empty line.
    once = labels[labels != ""].drop_duplicates(keep=False)
    foot = once.loc[max(samples.index, default=0) :].index
    if pattern.key is None and len(foot) and (totals & set(foot) or foot[0] - 1 not in table.index):
        totals.update(foot)
    return sorted(totals)


def _suspect_labels(table: pd.DataFrame, pattern: Pattern) -> dict[int, str]:
    """The lines with a word such as Max, and those of the last three that have no label: ""."""
    texts = [j for j, kind in enumerate(pattern.kinds) if kind == "text"]
    key = next(iter(texts), None) if pattern.key is None else pattern.key
    labels = {}
    if key is not None:
        labels = {line: "" for line, cell in table[key].tail(3).items() if pd.isna(cell)}
    for j in texts[:2]:
        words = [word for word in table[j].unique() if is_statistic(str(word))]
        labels |= table[j][table[j].isin(words)].map(label_of).to_dict()
    return labels


def _adds_up(word: str, row: pd.Series, above: pd.DataFrame) -> bool:
    """Is each number in the row that statistic of the rows above, perhaps rounded?"""
    row = row.dropna()
    formulas = [formula for formula, words in STATISTICS.items() if re.fullmatch(words, word)]
    if len(above) < 2 or row.empty or formulas == ["other"]:
        return False
    exact = above[row.index].agg(formulas or ["sum", "mean"])
    roundings = [np.isclose(row, exact.round(places), rtol=1e-9) for places in range(10)]
    return bool(np.any(roundings, axis=0).all(axis=1).any())


def find_short_rows(table: pd.DataFrame, layout: Layout) -> list[int]:
    """With spaces as the separator, an empty cell moves the later values to the left."""
    if not isinstance(layout.source, Text) or layout.separator != " " or not layout.pattern.sensors:
        return []
    last, lines = layout.pattern.sensors[-1], layout.source.data.split(b"\n")
    return [n for n in table.index[table[last].isna()] if len(lines[n - 1].split()) <= last]


def require_closed_quotes(cells: pd.DataFrame, layout: Layout) -> None:
    """A stray " makes one cell of everything up to the next, whole rows included."""
    text = layout.source.data if isinstance(layout.source, Text) else b""
    if b'"' not in text or text.count(b"\n", 0, layout.end) <= cells.index[-1]:
        return  # no cell has several lines
    whole_row = f"\n(?:[^\n]*?{re.escape(layout.separator)}){{{len(layout.pattern.kinds) - 1}}}"
    for _, column in cells.select_dtypes(exclude="number").items():
        swallowed = column.astype("str").str.contains(whole_row)
        if swallowed.any():
            line = swallowed.idxmax()
            raise refusal('A " near line {n} takes in the lines below. Remove it.', n=line)
