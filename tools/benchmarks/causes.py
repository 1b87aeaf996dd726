"""`find_anomalies`, `contributions` and `item_gains`: their speed, and detection on the plant."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from helpers.monitor.anomalies import find_anomalies

from helpers.files.datasets import load_plant
from helpers.mt.item_selection import item_gains, orthogonal_array
from helpers.mt.thresholds import calibrated_limit
from helpers.mt.unit_space import UnitSpace
from tools.benchmarks.timing import compare, duration, header, row, seconds


def gains_by_refitting(normal: np.ndarray, abnormal: np.ndarray) -> np.ndarray:
    """Item selection the plain way: a new covariance from the rows for each run."""
    plan = orthogonal_array(normal.shape[1])
    sn = np.zeros(len(plan))
    for run in np.flatnonzero(plan.any(axis=1)):
        rows = normal[:, plan[run]]
        inverse = np.linalg.inv(np.atleast_2d(np.cov(rows.T, ddof=0)))
        centred = abnormal[:, plan[run]] - rows.mean(axis=0)
        sn[run] = -10 * np.log10(
            np.mean(len(inverse) / np.sum(centred @ inverse * centred, axis=1))
        )
    return np.array([sn[used].mean() - sn[~used].mean() for used in plan.T])


def scikit_learn(normal: Any, new: Any) -> np.ndarray:
    from sklearn.covariance import EmpiricalCovariance

    return EmpiricalCovariance().fit(normal).mahalanobis(new)


def detection() -> None:
    normal, later = load_plant("normal"), load_plant("later normal")
    runs = np.vstack([load_plant(f"fault {fault}") for fault in range(1, 22)])
    faulty = np.arange(len(runs)) % 960 >= 160
    space = UnitSpace.fit(normal)
    header("Plant, 1% asked for", "Mean detection, 21 faults", "False alarms before the faults")
    for title, alarm in {
        "fit on 500 rows, calibrate on 960 (lessons 05 and 06)": (
            space.d2(runs) > calibrated_limit(space.d2(later), 0.01)
        ),
        "`find_anomalies` on the same 1,460 rows": (
            find_anomalies(np.vstack([normal, later]), runs).table["verdict"] == "anomaly"
        ),
        "`find_anomalies` on the 500 rows alone": (
            find_anomalies(normal, runs).table["verdict"] == "anomaly"
        ),
    }.items():
        row(title, f"{alarm[faulty].mean():.1%}", f"{alarm[~faulty].mean():.1%}")


def main() -> None:
    rng = np.random.default_rng(0)

    def table(n: int, shift: float = 0) -> pd.DataFrame:
        return pd.DataFrame(rng.normal(shift, 1, (n, 20))).add_prefix("sensor ")

    header("Call", "Ours", "Other", "Speed-up")
    for title, normal, new in [
        ("1,000 normal and 500 new rows", table(1000), table(500)),
        ("10,000 normal and 10⁶ new rows", table(10**4), table(10**6)),
        ("10⁶ normal and 10⁶ new rows", table(10**6), table(10**6)),
        ("the same as arrays", rng.normal(size=(10**6, 20)), rng.normal(size=(10**6, 20))),
        ("10⁶ new rows that all alarm", table(10**4), table(10**6, 3)),
    ]:
        compare(
            f"`find_anomalies`, 20 columns, {title}; scikit-learn's fit and score",
            partial(find_anomalies, normal, new),
            partial(scikit_learn, normal, new),
        )
    for n, k in [(300, 7), (10**5, 33)]:
        pair = rng.normal(size=(n, k)), rng.normal(1, 1, (400, k))
        compare(
            f"`item_gains`, {n:,} × {k}; refitting for each run",
            partial(item_gains, *pair),
            partial(gains_by_refitting, *pair),
        )
    report = find_anomalies(table(10**4), table(10**6))
    chart, causes = seconds(report._repr_png_, partial(report.space.contributions, report.values))
    row("the report's chart, 10⁶ rows", duration(chart), "", "")
    row("`contributions`, 10⁶ × 20", duration(causes), "", "")
    detection()
