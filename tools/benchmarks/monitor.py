"""`Baseline`: fitting and scoring, beside scikit-learn's IsolationForest."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from sklearn.ensemble import IsolationForest

from helpers import find_anomalies
from tools.benchmarks.timing import duration, header, peak_megabytes, row, seconds


def made_up(kind: str, rows: int, columns: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, columns))
    if kind != "parts":
        values = lfilter([1], [1, -0.9], values, axis=0).round(2)
    if kind == "log with four states":
        values[:, :5] += 30 * (np.arange(rows) // 500 % 4)[:, None]
    if kind == "log with 1% gaps":
        values[rng.random(values.shape) < 0.01] = np.nan
    if kind == "log that all alarms":
        values[rows // 11 :] += 8
    return pd.DataFrame(values).add_prefix("sensor ")


def ours(normal: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    return find_anomalies(normal, new).table


def forest(normal: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return IsolationForest(random_state=0).fit(normal).predict(new)


def main() -> None:
    header("Fit and score", "Ours", "IsolationForest", "Speed-up", "Memory / table")
    kinds = ["parts", "log", "log with four states", "log with 1% gaps", "log that all alarms"]
    cases = [("log", 1000, 500, 8), ("log", 10**4, 10**5, 20)]
    cases += [(kind, 10**5, 10**6, 20) for kind in kinds] + [("parts", 5000, 1000, 1000)]
    for kind, n, m, k in cases:
        table = made_up(kind, n + m, k)
        calls = [partial(method, table[:n], table[n:]) for method in (ours, forest)]
        a, b = seconds(*calls, repeats=3)
        memory = peak_megabytes(calls[0]) / (table.size * 8e-6)
        title = f"{kind}: {n:,} normal and {m:,} new rows, {k:,} columns"
        row(title, duration(a), duration(b), f"{b / a:.2g}×", f"{memory:.1f}×")
