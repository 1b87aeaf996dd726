"""Fit one operating state: its unit spaces, and their limits from held-out blocks."""

from dataclasses import dataclass

import numpy as np

from helpers.mt.rows import Floats
from mt_toolkit.logs.model import tuning
from mt_toolkit.logs.model.spaces import (
    ENOUGH_ROWS,
    Space,
    held_out_blocks,
    limit_from,
    safe_covariance,
    sample_rows,
    with_medians,
    without_gaps,
)
from mt_toolkit.logs.model.state import NEVER, State
from mt_toolkit.logs.model.views import (
    is_log,
    jumps,
    moving_average,
    room_to_drift,
    slow_covariance,
)


@dataclass
class NormalRows:
    """The normal rows of one state."""

    product: str | None
    values: Floats  # with the effect of any conditions taken away
    readings: Floats  # as they were logged
    restarts: np.ndarray  # True where the row before is too long ago to compare with
    floor: Floats  # no variance is taken to be smaller


def fit_state(normal: NormalRows, rate: float) -> State:
    filled = without_gaps(normal.values, normal.floor)
    centre = filled.mean(axis=0)
    rows = filled - centre
    n, k = rows.shape
    std = np.sqrt(np.maximum(rows.var(axis=0), normal.floor))
    seen = np.array([rows.min(axis=0), rows.max(axis=0)])
    sample = sample_rows(n, int(ENOUGH_ROWS * max(1, 0.01 / rate)))

    if is_log(rows) or is_log(with_medians(normal.readings)):
        jumped = jumps(rows, normal.restarts)
        views = [rows[sample], jumped[sample], moving_average(rows, tuning.AVERAGED)[sample]]
        spaces = _fit_spaces(views, normal.floor, rate)
        slow = slow_covariance(views[0], len(sample) // tuning.PIECES)
        slow_share = np.minimum(slow.diagonal() / std**2, 1)
        reach = (tuning.CHANCE + tuning.OWN_ROOM * slow_share**2) * (1 + (tuning.SHORT / n) ** 2)
        # It need be no wider than the unit space is, which matters with one or two sensors.
        widest = np.sqrt(spaces[0].limit * k * spaces[0].covariance.diagonal())
        own_limits = _own_limits(seen, std, reach).clip(-widest, widest)
        leaps = _leaps(jumped, spaces[1], std)
    else:  # a table of parts
        spaces = _fit_spaces([rows[sample]], normal.floor, rate)
        slow_share, leaps = np.zeros(k), np.full((2, k), NEVER)
        own_limits = _own_limits(seen, std) * _spikiness(rows[sample], normal.floor, rate)

    usual = np.nan_to_num([np.fmin.reduce(normal.readings), np.fmax.reduce(normal.readings)])
    return State(
        product=normal.product,
        n_rows=n,
        centre=centre,
        std=std,
        usual=usual,
        seen=seen,
        own_limits=own_limits,
        slow_share=slow_share,
        leaps=leaps,
        stillness=_stillness(normal.readings),
        spaces=spaces,
        homes=[],
    )


def _fit_spaces(views: list[Floats], floor: Floats, rate: float) -> list[Space]:
    """A unit space and a limit for rows and, in a log, for jumps and averages."""
    n, k = views[0].shape
    floors = [floor, floor, floor / tuning.AVERAGED]
    for i, view in enumerate(views):
        # A sensor that moves in one block only must not look constant when that is held out.
        floors[i] = np.maximum(floors[i], tuning.SMALL * view.var(axis=0))

    d2 = np.empty((len(views), n))
    for block in held_out_blocks(n):
        for i, space in enumerate(_spaces_without(block, views, floors)):
            d2[i, block] = space.d2(views[i][block])
    spaces = _spaces_without(np.arange(0), views, floors)
    for space, held_out in zip(spaces, d2, strict=True):
        space.limit = limit_from(held_out, k, rate)
    if len(spaces) > 1:
        for space in spaces:
            space.limit *= tuning.MARGIN
        # Averages overlap, so their few highest scores are one excursion, which may be a low one.
        from_the_many = tuning.AVERAGE_MARGIN * limit_from(d2[2], k, rate, tuning.SMALL)
        spaces[2].limit = max(spaces[2].limit, from_the_many)
        if n // tuning.BLOCKS <= tuning.AVERAGED:  # a held-out block must be longer than an average
            spaces[2].limit = NEVER
    return spaces


def _spaces_without(block: np.ndarray, views: list[Floats], floors: list[Floats]) -> list[Space]:
    tables = [np.delete(view, block, axis=0) for view in views]
    spaces = []
    for table, floor in zip(tables, floors, strict=False):
        spaces.append(Space(table.mean(axis=0), safe_covariance(table, floor, len(block))))
    if len(spaces) > 1:
        rows, jumped, averages = spaces
        piece = len(views[0]) // tuning.PIECES
        room = room_to_drift(tables[0], rows.covariance, jumped.covariance, piece)
        # Averages are there for what is steady, so whatever drifts gets far more room in them.
        averages.covariance += tuning.AVERAGE_ROOM * room + rows.covariance / tuning.AVERAGED
        rows.covariance += room
    return spaces


def _own_limits(seen: Floats, std: Floats, reach: Floats | float = tuning.CHANCE) -> Floats:
    """`reach` standard deviations from the centre, and clearly beyond all that was seen."""
    low, high = seen
    beyond = tuning.CLEARLY * std
    return np.array(
        [np.minimum(-reach * std, low - beyond), np.maximum(reach * std, high + beyond)]
    )


def _spikiness(rows: Floats, floor: Floats, rate: float) -> float:
    """1, unless held-out parts often pass a sensor's own limit, as with many spiky sensors."""
    over_limit = []
    for block in held_out_blocks(len(rows)):
        others = np.delete(rows, block, axis=0)
        seen = np.array([others.min(axis=0), others.max(axis=0)])
        low, high = _own_limits(seen, np.sqrt(np.maximum(others.var(axis=0), floor)))
        over_limit += [np.maximum(rows[block] / low, rows[block] / high).max(axis=1)]
    return max(float(np.quantile(np.hstack(over_limit), 1 - rate / 2, method="higher")), 1)


def _leaps(jumped: Floats, space: Space, std: Floats) -> Floats:
    """For each sensor: a jump that is clearly an alarm, and one that is clearly unlike any yet."""
    jump_std = np.sqrt(space.covariance.diagonal())
    alarming = np.sqrt(tuning.CLEARLY * space.limit * len(std)) * jump_std
    large = np.maximum(alarming, tuning.CLEARLY * std)
    unheard_of = np.maximum(tuning.CLEARLY * abs(jumped).max(axis=0), tuning.CHANCE * jump_std)
    return np.array([np.minimum(large, unheard_of), unheard_of])


def _stillness(readings: Floats) -> Floats:
    """A sensor that always kept moving is frozen if all its latest steps are far smaller."""
    k, stretches = readings.shape[1], (len(readings) - 1) // tuning.AVERAGED
    if stretches == 0:
        return np.zeros(k)
    steps = np.diff(readings, axis=0)[: stretches * tuning.AVERAGED]
    largest = np.fmax.reduce(abs(steps).T.reshape(k, stretches, -1), axis=2).T
    usual = np.median(with_medians(largest), axis=0)
    may_rest = np.any(largest * tuning.QUIETER < usual, axis=0)
    # A smooth sensor, with no noise to turn it to and fro, slows down at every turning point.
    is_noisy = np.nansum(steps[1:] * steps[:-1], axis=0) < 0
    only_repeats = 1 / NEVER
    stillness = np.where(is_noisy, usual / tuning.QUIETER**2, only_repeats)
    return np.where(may_rest | (usual == 0), 0, stillness)
