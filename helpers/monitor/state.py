"""One operating state: what is normal in it, and how a row is judged.

A row is looked at in up to three ways, each with its own unit space: as it is, as a jump from the
rows just before it, and as an average of the latest rows. A table of parts uses only the first.
"""

from dataclasses import dataclass

import numpy as np

from helpers.monitor.spaces import (
    Space,
    held_out_blocks,
    limit_from,
    safe_covariance,
)
from helpers.monitor.splitting import usual_values
from helpers.monitor.wander import (
    is_log,
    moving_average,
    room_to_wander,
    slow_directions,
    wandering_sensors,
)
from helpers.mt.rows import Floats

AVERAGED = 20  # rows in the average; no verdict looks further back
FEWEST_FOR_A_LOG = 60


def median_of_three_before(table: Floats) -> Floats:
    a, b, c = table[:-3], table[1:-2], table[2:-1]
    result = np.zeros_like(table)
    result[3:] = np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))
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

    def views(self, table: Floats, restarts: np.ndarray) -> tuple[list[Floats], Floats]:
        """The rows as each space sees them, and their D² / limit there: shape (spaces, rows)."""
        rows = self.spaces[0].fill_gaps(table - self.centre)
        as_rows = self.spaces[0].over_limit(rows)
        if len(self.spaces) == 1:
            return [rows], as_rows[None]

        jump_space = self.spaces[1]
        jumped, has_history = jumps(table, restarts)
        jumped = jump_space.fill_gaps(jumped)
        as_jumps = jump_space.over_limit(jumped)
        as_jumps[~has_history | (median_of_three_before(as_rows) > 1)] = 0  # coming back is fine
        if len(self.spaces) == 2:
            return [rows, jumped], np.array([as_rows, as_jumps])

        average_space = self.spaces[2]
        calm = rows * (as_rows <= 2)[:, None]  # one wild row must not alarm twenty times
        averages = moving_average(calm, AVERAGED)
        as_averages = average_space.over_limit(averages)
        for few in (3, 6):
            # A shift is over when the latest few rows are nearer to normal than to the average.
            if len(alarms := np.flatnonzero(as_averages > 1)):
                latest = moving_average(calm, few)[alarms]
                to_average = average_space.over_limit(latest - averages[alarms])
                as_averages[alarms[average_space.over_limit(latest) < to_average]] = 0
        return [rows, jumped, averages], np.array([as_rows, as_jumps, as_averages])

    def outside(self, table: Floats) -> Floats:
        """How far each value is beyond its range: 1 is `far`. A gap is not outside."""
        return np.fmax(np.maximum(table - self.high, self.low - table) / self.far, 0)


def fit_state(
    table: Floats, restarts: np.ndarray, steps: Floats, rate: float, product: str | None
) -> tuple[State, Floats]:
    """The state, and each row's held-out D². `steps` holds each sensor's resolution."""
    floor = (steps / 2) ** 2  # a change in the last digit is no event
    centre = usual_values(table)
    rows = np.where(np.isnan(table), 0, table - centre)
    for _ in range(3 if np.isnan(table).any() else 0):  # each fit fills the gaps better
        rows = Space(rows.mean(axis=0), safe_covariance(rows, floor)).fill_gaps(table - centre)
    centre, rows = centre + rows.mean(axis=0), rows - rows.mean(axis=0)
    jumped, has_history = jumps(rows, restarts)

    # For each space: the rows as it sees them, its least variances, and its limit's margin.
    views, floors, margins = [rows], [floor], [1.0]
    wanders = np.zeros(len(centre), bool)
    if has_history.sum() >= FEWEST_FOR_A_LOG and is_log(rows):
        wanders = wandering_sensors(rows, floor)
        views.append(jumped * has_history[:, None])
        if len(rows) >= 10 * len(centre):  # else there are too few averages to learn from
            views.append(moving_average(rows, AVERAGED))
        floors += [np.maximum(floor, rows.var(axis=0) / 400), floor / AVERAGED]
        # The more a machine wanders, the less of it the normal rows have shown.
        margin = 1.2 + 2 * slow_directions(rows, safe_covariance(rows, floor))[0].mean()
        margins = [margin, 1.3, 4]
    # A sensor that moves in one block only must not look constant when that block is held out.
    floors = [np.maximum(f, v.var(axis=0) / 10) for f, v in zip(floors, views, strict=False)]

    held_out = np.empty((len(views), len(rows)))
    for block in held_out_blocks(len(rows)):
        for i, space in enumerate(_fit_spaces(views, floors, wanders, block)):
            held_out[i, block] = space.textbook.d2(views[i][block])
    spaces = _fit_spaces(views, floors, wanders, np.arange(0))
    for i, space in enumerate(spaces):
        # Averages overlap, so their few highest scores are all one excursion and prove little.
        rows_above = 4 * AVERAGED if i == 2 else 1
        space.limit = margins[i] * limit_from(held_out[i], len(centre), rate, rows_above)
    spaces[0].limit = max(spaces[0].limit, 1)

    far = _far(rows, steps)
    reach = margins[0] * _reach(rows[:, ~wanders], steps[~wanders], rate)
    low, high = centre + rows.min(axis=0), centre + rows.max(axis=0)
    return State(product, len(rows), centre, low, high, wanders, far, reach, spaces), held_out[0]


def _fit_spaces(
    views: list[Floats], floors: list[Floats], wanders: np.ndarray, held_out: np.ndarray
) -> list[Space]:
    """A unit space for each view, from all the rows that are not held out."""
    views = [np.delete(view, held_out, axis=0) for view in views]
    covariances = [
        safe_covariance(view, floor, len(held_out))
        for view, floor in zip(views, floors, strict=True)
    ]
    if len(views) > 1:
        room = room_to_wander(views[0], covariances[0], wanders)
        if len(views) > 2:
            covariances[2] += room + covariances[0] / AVERAGED
        covariances[0] += room
    return [Space(v.mean(axis=0), c) for v, c in zip(views, covariances, strict=True)]


def _far(rows: Floats, steps: Floats) -> Floats:
    """Half the width of the range; more for a short or coarse record, which shows less of it."""
    return np.max([np.ptp(rows, axis=0) / 2, 3 * rows.std(axis=0), 2 * steps], axis=0)


def _reach(rows: Floats, steps: Floats, rate: float) -> float:
    """1, unless spiky sensors often go that far beyond their range in held-out rows too."""
    beyond = []
    for block in held_out_blocks(len(rows)):
        others = np.delete(rows, block, axis=0)
        excess = np.maximum(rows[block] - others.max(axis=0), others.min(axis=0) - rows[block])
        beyond.append(np.max(excess / _far(others, steps), axis=1, initial=0))
    return max(float(np.quantile(np.concatenate(beyond), 1 - rate / 2, method="higher")), 1)
