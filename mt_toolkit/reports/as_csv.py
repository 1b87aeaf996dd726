"""A report's table as a CSV file that Excel opens correctly."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.text import refusal, tell
from mt_toolkit.saving import save_new
from mt_toolkit.tables.folder import is_report

EXCEL_ROWS = 1_048_575


def save_csv(table: pd.DataFrame, path: Path) -> Path:
    if path.is_file() and not is_report(path):
        raise refusal(
            "{name} exists and is not a report, so it may be your data. It was not overwritten. "
            "Choose another name.",
            name=path.name,
        )
    table = table.rename_axis([name or "row" for name in table.index.names])
    table = table.round({"d2": 4}).reset_index(allow_duplicates=True)
    target = save_new(path, csv_for_excel(table, digits=15))
    if len(table) > EXCEL_ROWS:
        most, rows = EXCEL_ROWS, len(table)
        tell("Excel shows only the first {most:,} of these {rows:,} rows.", most=most, rows=rows)
    return target


def csv_for_excel(table: pd.DataFrame, digits: int) -> bytes:
    safe = table.apply(lambda cells: cells.map(_as_text) if cells.dtype.kind == "O" else cells)
    safe.columns = [_as_text(str(name)) for name in table.columns]
    text = safe.to_csv(index=False, lineterminator="\r\n", float_format=f"%.{digits}g")
    return text.encode("utf-8-sig", "replace")  # without this mark, Excel garbles Japanese


def _as_text(value: Any) -> Any:
    """Excel runs a cell that starts like a formula, unless an apostrophe comes first."""
    is_formula = isinstance(value, str) and re.match(r"[\t\r\n]|\s*[=+\-@＝＋－＠]", value)
    return f"'{value}" if is_formula else value
