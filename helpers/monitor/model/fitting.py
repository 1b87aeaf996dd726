"""Fit one operating state: its unit spaces, and their limits from held-out blocks."""

from dataclasses import dataclass

import numpy as np

from helpers.monitor.model.spaces import Space, held_out_blocks, limit_from, safe_covariance
from helpers.monitor.model.splitting import sample_rows, with_medians
from helpers.monitor.model.state import AVERAGED, State, jumps
from helpers.monitor.model.wander import (
    is_log,
    moving_average,
    room_to_wander,
    slow_directions,
    wandering_sensors,
)
from helpers.mt.rows import Floats

FEWEST_FOR_A_LOG = 60


@dataclass
class View:
    """The normal rows, seen in one way."""

    rows: Floats
    floor: Floats  # no variance is taken to be smaller
    margin: float = 1  # the limit is this many times what the held-out rows need
    rows_above: int = 1  # so many held-out rows must pass a limit to show its rate


def fit_state(
    table: Floats,
    restarts: np.ndarray,
    steps: Floats,
    product: str | None,
    rate: float,
    may_wander: bool,
) -> tuple[State, Floats]:
    """The state, and each row's D² in it. `steps` holds each sensor's resolution."""
    floor = (steps / 2) ** 2  # a change in the last digit is no event
    filled = _without_gaps(table, floor)
    centre, low, high = filled.mean(axis=0), filled.min(axis=0), filled.max(axis=0)
    rows = filled - centre
    # More rows than this would take longer and change nothing.
    enough = max(10_000, 20 * len(centre), int(200 / rate))
    sample = sample_rows(len(rows), enough)
    views = _views(rows, restarts, floor, sample)
    wanders = np.zeros(len(centre), bool)
    if len(views) > 1 and may_wander:
        wanders = wandering_sensors(views[0].rows, floor)

    held_out = np.empty((len(views), len(views[0].rows)))
    for block in held_out_blocks(held_out.shape[1]):
        for i, space in enumerate(_fit_spaces(views, wanders, block)):
            held_out[i, block] = space.d2(views[i].rows[block])
    spaces = _fit_spaces(views, wanders, np.arange(0))
    for space, view, d2 in zip(spaces, views, held_out, strict=True):
        space.limit = view.margin * limit_from(d2, len(centre), rate, view.rows_above)
    spaces[0].limit = max(spaces[0].limit, 1)

    steady = views[0].rows[:, ~wanders]
    reach = views[0].margin * _reach(steady, steps[~wanders], rate)
    state = State(product, len(rows), centre, low, high, wanders, _far(rows, steps), reach, spaces)
    d2 = spaces[0].d2(rows)
    d2[sample] = held_out[0]
    return state, d2


def _without_gaps(table: Floats, floor: Floats) -> Floats:
    """Gaps start at their column's median. Each fit then predicts them better."""
    if not np.isnan(table).any():
        return table
    filled = with_medians(table)
    for _ in range(3):
        filled = Space(filled.mean(axis=0), safe_covariance(filled, floor)).fill_gaps(table)
    return filled


def _views(rows: Floats, restarts: np.ndarray, floor: Floats, sample: np.ndarray) -> list[View]:
    """Rows alone for a table of parts; rows, jumps and averages for a log."""
    jumped, has_history = jumps(rows, restarts)
    views = [View(rows[sample], floor)]
    if has_history.sum() >= FEWEST_FOR_A_LOG and is_log(rows):
        # The more a machine wanders, the less of it the normal rows have shown.
        slow = slow_directions(rows[sample], safe_covariance(rows[sample], floor))[0].mean()
        views[0].margin = 1.1 + 2.5 * slow
        jumped[~has_history] = 0
        views.append(View(jumped[sample], np.maximum(floor, rows.var(axis=0) / 400), 1.3))
        if len(rows) >= 10 * rows.shape[1]:  # else there are too few averages to learn from
            # Averages overlap, so their few highest scores are one excursion and prove little.
            averages = moving_average(rows, AVERAGED)[sample]
            views.append(View(averages, floor / AVERAGED, 2 + 8 * slow, 4 * AVERAGED))
    for view in views:
        # A sensor that moves in one block only must not look constant when that is held out.
        view.floor = np.maximum(view.floor, view.rows.var(axis=0) / 10)
    return views


def _fit_spaces(views: list[View], wanders: np.ndarray, held_out: np.ndarray) -> list[Space]:
    """A unit space for each view, from all the rows that are not held out."""
    tables = [np.delete(view.rows, held_out, axis=0) for view in views]
    spaces = []
    for table, view in zip(tables, views, strict=True):
        spaces.append(Space(table.mean(axis=0), safe_covariance(table, view.floor, len(held_out))))
    if len(spaces) > 1:
        room = room_to_wander(tables[0], spaces[0].covariance, wanders)
        for averages in spaces[2:]:
            averages.covariance += room + spaces[0].covariance / AVERAGED
        spaces[0].covariance += room
    return spaces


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
