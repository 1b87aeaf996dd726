"""Taguchi's item selection: which variables help to tell known faults from normal?"""

from typing import Any

import numpy as np

from helpers.mt.rows import Floats, require_finite, table_to_score
from helpers.mt.unit_space import UnitSpace
from helpers.text import refusal


def orthogonal_array(k: int) -> np.ndarray:
    """A plan of runs for k variables: True is "use", False is "leave out". Shape (runs, k).

    The runs number 4, 8, 16, ...: the first of these above k. Any two columns show each of
    their four combinations equally often.
    """
    from scipy.linalg import hadamard  # slow to import, so only when it is needed

    runs = 4
    while runs <= k:
        runs *= 2
    return hadamard(runs)[:, 1 : k + 1] > 0


def item_gains(normal: Any, abnormal: Any) -> Floats:
    """For each variable: mean S/N of the runs with it, minus that of the runs without, in dB.

    A run's S/N is -10 log10(mean(1 / D²)) over the abnormal rows. The runs are those of
    `orthogonal_array`. One that uses no variable has 0 dB, as if every D² were an ordinary 1.
    """
    space = UnitSpace.fit(normal)
    rows = table_to_score(abnormal, space.names)
    require_finite(rows, space.names)
    if len(rows) == 0:
        raise refusal("There are no abnormal rows. Give at least one row of a known fault.")
    plan = orthogonal_array(len(space.names))
    sn = np.zeros(len(plan))
    for run, used in enumerate(plan):
        if used.any():
            d2 = space.subset(np.flatnonzero(used).tolist()).d2(rows[:, used])
            sn[run] = _sn_ratio(d2)
    return np.array([sn[uses_it].mean() - sn[~uses_it].mean() for uses_it in plan.T])


def _sn_ratio(d2: Floats) -> float:
    if d2.min() < 1e-20:
        raise refusal(
            "Abnormal row {row} equals the normal mean in all the variables of one run, so its "
            "S/N ratio is minus infinity. Leave that row out.",
            row=d2.argmin(),
        )
    return -10 * np.log10(np.mean(1 / d2))
