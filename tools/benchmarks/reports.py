"""Saving a report for Excel, beside pandas' `to_excel` of the same rows."""

import contextlib
import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from helpers import find_anomalies
from tools.benchmarks.timing import compare, header

SENSORS, NORMAL_ROWS = 20, 1000


def _compare(rows: int, folder: Path) -> None:
    values = np.random.default_rng(0).normal(50, 5, (NORMAL_ROWS + rows, SENSORS)).round(3)
    table = pd.DataFrame(values).add_prefix("sensor ")
    table.insert(0, "time", pd.date_range("2026-01-01", periods=len(table), freq="s"))
    report = find_anomalies(table[:NORMAL_ROWS], table[NORMAL_ROWS:])
    same_rows = report.table.join(report.new.drop(columns="time"))

    def ours() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            report.save(folder / "report.xlsx").unlink()

    def with_pandas() -> None:
        same_rows.to_excel(folder / "pandas.xlsx", engine="xlsxwriter")

    compare(f"{rows:,} × {SENSORS}", ours, with_pandas, repeats=3 if rows < 100_000 else 1)


def main() -> None:
    header("Rows × sensors", "`report.save`", "`to_excel`, rows only", "Faster")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1440, 10_000, 100_000):
            _compare(rows, Path(folder))
