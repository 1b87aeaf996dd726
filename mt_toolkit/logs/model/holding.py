"""Keep an alarm on until its sensor has come back. Each function looks at one sensor, measured
from its centre, and only upwards. It returns a score that is above 1 where the alarm holds."""

import numpy as np

from helpers.mt.rows import Floats
from mt_toolkit.logs.model import tuning
from mt_toolkit.logs.model.views import twice_running


def _latest(mask: np.ndarray) -> np.ndarray:
    """For each row: the number of the latest row that is True, or -1."""
    return np.maximum.accumulate(np.where(mask, np.arange(len(mask)), -1))


def after_a_leap(values: Floats, jumped: Floats, leaps: Floats, highest: float) -> Floats:
    """A leap is two large jumps running. It is over when the sensor has come most of the way back.

    Until then the sensor alarms beyond its range and, if no normal jump was like it, within it too.
    """
    large, unheard_of = leaps
    leads_away = values > abs(values - jumped)
    is_leap = twice_running(jumped > large) & leads_away
    if not is_leap.any():
        return np.zeros(len(values))
    leap = _latest(is_leap)
    size = jumped[leap]
    is_back = (values < values[leap] - 0.75 * size) | twice_running(jumped < -0.75 * size)
    limit = np.where(size > unheard_of, np.minimum(size / 2, highest), highest)
    alarms = (leap > _latest(is_back)) & (values > limit)
    return np.where(alarms, np.maximum(values / highest, 1 + tuning.SMALL), 0)


def after_its_limit(values: Floats, own_limit: float, highest: float) -> Floats:
    """A sensor that has passed its own limit alarms until it is back in its range."""
    lasts = _latest(twice_running(values > own_limit)) > _latest(values < highest)
    return np.where(lasts, values / highest, 0)
