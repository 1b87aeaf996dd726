"""Scoring rows and sweeping thresholds, against SciPy and scikit-learn."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.covariance import EmpiricalCovariance
from sklearn.metrics import precision_recall_curve

from helpers.mt.thresholds import calibrated_limit, sweep_thresholds
from helpers.mt.unit_space import UnitSpace
from tools.benchmarks.timing import compare, duration, header, peak_megabytes, row, seconds

SIZES = [
    (100, 3),
    (7000, 33),
    (10**6, 2),
    (3 * 10**6, 5),
    (10**6, 10),
    (200_000, 50),
    (50_000, 200),
]


def scoring(n: int, k: int) -> None:
    rows = np.random.default_rng(0).normal(size=(n, k))
    space, theirs = UnitSpace.fit(rows[:5000]), EmpiricalCovariance().fit(rows[:5000])
    ours, sklearn, scipy = seconds(
        lambda: space.d2(rows),
        lambda: theirs.mahalanobis(rows),
        lambda: cdist(rows, [theirs.location_], "mahalanobis", VI=theirs.precision_),
        repeats=9,
    )
    extra = peak_megabytes(lambda: space.d2(rows)) - n * 8 / 1e6
    ratio = min(sklearn, scipy) / ours
    row(f"{n:,} × {k}", *map(duration, (ours, sklearn, scipy)), f"{ratio:.1f}×", f"{extra:.1f} MB")


def main() -> None:
    header(
        "`d2`", "Ours", "scikit-learn", "SciPy", "Against the faster", "Memory beyond the result"
    )
    for n, k in SIZES:
        scoring(n, k)

    header("Call", "Ours", "Other", "Speed-up")
    rng = np.random.default_rng(0)
    for n in (1000, 10**6):
        normal, anomalies = rng.gamma(4, size=n * 9 // 10), rng.gamma(8, size=n // 10)
        truth, scores = np.arange(n) >= len(normal), np.r_[normal, anomalies]
        compare(
            f"`sweep_thresholds`, {n:,} scores; `precision_recall_curve`",
            partial(sweep_thresholds, normal, anomalies),
            partial(precision_recall_curve, truth, scores),
        )
        compare(
            f"`calibrated_limit`, {n:,} scores; `np.quantile`",
            partial(calibrated_limit, scores, 0.01),
            partial(np.quantile, scores, 0.99),
        )
        rows = rng.normal(size=(n, 12))
        compare(
            f"`UnitSpace.fit`, {n:,} × 12; `EmpiricalCovariance.fit`",
            partial(UnitSpace.fit, rows),
            partial(EmpiricalCovariance().fit, rows),
        )
