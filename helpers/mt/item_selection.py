"""Taguchi's item selection: which variables help to tell known faults from normal?"""

from typing import Any

import numpy as np

from helpers.mt.rows import Floats
from helpers.mt.unit_space import UnitSpace


def orthogonal_array(k: int) -> np.ndarray:
    """A plan of runs for k variables: True is "use", False is "leave out". Shape (runs, k).

    The runs number 4, 8, 16, ...: the first of these above k. Any two columns show each of
    their four combinations equally often.
    """
    plan = np.array([[True]])
    while len(plan) <= max(k, 2):
        plan = np.block([[plan, plan], [plan, ~plan]])
    return plan[:, 1 : k + 1]


def item_gains(normal: Any, abnormal: Any) -> Floats:
    """For each variable: mean S/N of the runs with it, minus that of the runs without, in dB.

    A run's S/N is -10 log10(mean(1 / D²)) over the abnormal rows. The runs are those of
    `orthogonal_array`. One that uses no variable has 0 dB, as if every D² were an ordinary 1.
    """
    space = UnitSpace.fit(normal)
    rows = space.table(abnormal)
    if len(space.d2(rows)) == 0:
        raise ValueError("There are no abnormal rows. Give at least one row of a known fault.")
    plan = orthogonal_array(len(space.names))
    sn = np.zeros(len(plan))
    for run, used in enumerate(plan):
        if used.any():
            d2 = space.subset(np.flatnonzero(used).tolist()).d2(rows[:, used])
            if d2.min() < 1e-20:
                raise ValueError(
                    f"Abnormal row {d2.argmin()} equals the normal mean in all the variables of "
                    "one run, so its S/N ratio is minus infinity. Leave that row out."
                )
            sn[run] = -10 * np.log10(np.mean(1 / d2))
    return (sn @ plan - sn @ ~plan) / (len(plan) / 2)
