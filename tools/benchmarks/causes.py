"""`item_gains`, beside refitting for each run."""

from functools import partial

import numpy as np

from helpers.mt.item_selection import item_gains, orthogonal_array
from tools.benchmarks.timing import compare, header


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


def main() -> None:
    rng = np.random.default_rng(0)
    header("Call", "Ours", "Other", "Speed-up")
    for n, k in [(300, 7), (10**5, 33)]:
        pair = rng.normal(size=(n, k)), rng.normal(1, 1, (400, k))
        compare(
            f"`item_gains`, {n:,} × {k}; refitting for each run",
            partial(item_gains, *pair),
            partial(gains_by_refitting, *pair),
        )
