"""What is normal in one operating state."""

from dataclasses import dataclass

import numpy as np

from helpers.mt.rows import Floats
from mt_toolkit.logs.model.spaces import Space

NEVER = 1e300  # a limit that nothing reaches; JSON has no infinity


@dataclass
class State:
    """Each array has one entry per sensor. Values are measured from `centre`, with the effect of
    any conditions taken away; only `usual` is in the sensors' own readings."""

    product: str | None
    n_rows: int
    centre: Floats
    std: Floats
    usual: Floats  # shape (2, sensors): the lowest and highest reading
    seen: Floats  # shape (2, sensors): the lowest and highest value
    own_limits: Floats  # shape (2, sensors): beyond these, a sensor alarms on its own
    slow_share: Floats  # how much of its variance is drift
    leaps: Floats  # shape (2, sensors): a jump that is held, and one unlike any in the normal rows
    stillness: Floats  # with only smaller steps than this it is frozen; 0 if it may rest
    spaces: list[Space]  # for rows; in a log also for jumps and averages
    homes: list[Space]  # where its rows are, if it pools several groups

    @property
    def is_log(self) -> bool:
        return len(self.spaces) > 1

    def smallest_shift(self) -> Floats:
        """How far each sensor must move from its centre, and stay there, to raise an alarm."""
        shifts = [abs(self.own_limits).max(axis=0)]
        for space in self.spaces[::2]:  # rows and averages
            shifts.append(np.sqrt(space.limit) / np.sqrt(space.inverse.diagonal()))
        return np.asarray(np.min(shifts, axis=0))
