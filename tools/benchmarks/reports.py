"""Saving a report for Excel, beside pandas' `to_excel`, and the daily cell as a folder ages."""

import contextlib
import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from helpers import Baseline, daily_report, find_anomalies
from tools.benchmarks.timing import compare, duration, header, row, seconds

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


def _daily(days: int, root: Path) -> None:
    """Each file is a day of 8 sensors, with a row a minute. The newest has a fault."""
    folder, rng = root / f"{days} days", np.random.default_rng(0)
    folder.mkdir()
    for day in pd.date_range("2026-01-01", periods=days):
        table = pd.DataFrame(rng.normal(50, 5, (1440, 8)).round(2)).add_prefix("sensor ")
        table.insert(0, "time", pd.date_range(day, periods=1440, freq="min"))
        table.to_csv(folder / f"{day:%Y%m%d}.csv", index=False)
    baseline = Baseline.fit(table)
    table.loc[600:700, "sensor 0"] += 30
    table.to_csv(folder / f"{day:%Y%m%d}.csv", index=False)

    def cell() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            report = daily_report(folder, baseline.save(root / "baseline.json"))
        report._repr_png_(), report._repr_html_()

    row(days, duration(*seconds(cell)))


def main() -> None:
    header("Rows × sensors", "`report.save`", "`to_excel`, rows only", "Faster")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1440, 10_000, 100_000):
            _compare(rows, Path(folder))
        header("Daily files", "`daily_report`, saved and drawn")
        for days in (30, 365, 1095):
            _daily(days, Path(folder))
