"""One operating state: what is normal in it, and how a row is judged.

A row is looked at in up to three ways, each with its own unit space: as it is, as a jump from the
rows just before it, and as an average of the latest rows. A table of parts uses only the first.
"""

from dataclasses import dataclass

import numpy as np

from helpers.monitor.model.spaces import Space
from helpers.monitor.model.wander import moving_average
from helpers.mt.rows import Floats

AVERAGED = 20  # rows in the average; no verdict looks further back


def median_of_three_before(table: Floats) -> Floats:
    """Of a, b and c, the middle one is c, held between the other two."""
    a, b, c = table[:-3], table[1:-2], table[2:-1]
    result = np.zeros_like(table)
    np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c), out=result[3:])
    return result


def jumps(table: Floats, restarts: np.ndarray) -> tuple[Floats, np.ndarray]:
    """Each row minus the median of the three before it, and whether it has three before it."""
    has_history = moving_average(restarts, 3) == 0
    has_history[:3] = False
    return table - median_of_three_before(table), has_history


@dataclass
class State:
    product: str | None
    n_rows: int
    centre: Floats
    low: Floats  # the range of each sensor in this state's normal rows
    high: Floats
    wanders: np.ndarray
    far: Floats  # so far beyond its range, a sensor is somewhere new
    reach: float  # so many times further, it is an alarm on its own
    spaces: list[Space]  # for rows, jumps and averages, all measured from `centre`

    def views(self, table: Floats, restarts: np.ndarray) -> list[tuple[Floats, Floats]]:
        """For each space: the rows as it sees them, and their D² / limit there."""
        rows = self.spaces[0].fill_gaps(table - self.centre)
        over_limit = self.spaces[0].over_limit(rows)
        views = [(rows, over_limit)]
        if len(self.spaces) > 1:
            views.append(_as_jumps(self.spaces[1], table, restarts, over_limit))
        if len(self.spaces) > 2:
            is_calm = over_limit <= 2  # one wild row must not alarm twenty times
            views.append(_as_averages(self.spaces[2], np.where(is_calm[:, None], rows, 0)))
        return views

    def is_far(self, table: Floats) -> np.ndarray:
        """True for a row in which some sensor is somewhere new."""
        return np.any((table < self.low - self.far) | (table > self.high + self.far), axis=1)

    def outside(self, table: Floats) -> Floats:
        """How far each value is beyond its range: 1 is `far`. A gap is not outside."""
        return np.fmax(np.maximum(table - self.high, self.low - table) / self.far, 0)


def _as_jumps(
    space: Space, table: Floats, restarts: np.ndarray, as_rows: Floats
) -> tuple[Floats, Floats]:
    jumped, has_history = jumps(table, restarts)
    jumped = space.fill_gaps(jumped)
    over_limit = space.over_limit(jumped)
    comes_back = median_of_three_before(as_rows) > 1  # the jump at the end of an alarm is fine
    over_limit[comes_back | ~has_history] = 0
    return jumped, over_limit


def _as_averages(space: Space, rows: Floats) -> tuple[Floats, Floats]:
    """A shift is over when the latest few rows are nearer to normal than to the average."""
    averages = moving_average(rows, AVERAGED)
    over_limit = space.over_limit(averages)
    for few in (3, 6):
        alarms = np.flatnonzero(over_limit > 1)
        if len(alarms) > 0:
            latest = moving_average(rows, few)[alarms]
            is_over = space.over_limit(latest) < space.over_limit(latest - averages[alarms])
            over_limit[alarms[is_over]] = 0
    return averages, over_limit
