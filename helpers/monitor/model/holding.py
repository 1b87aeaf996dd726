"""Keep an alarm on while a sensor stays where it leapt to. A jump alone would last two rows."""

import numpy as np

from helpers.mt.rows import Floats


def held(values: Floats, jumped: Floats, leaps: Floats, highest: float) -> Floats:
    """For one sensor, measured from its centre: above 1 where an upward leap still holds.

    A leap is two large jumps running. It is over when the sensor has come most of the way back.
    Until then the sensor alarms beyond its range and, if no normal jump was like it, within it too.
    """
    large, unheard_of = leaps
    is_leap = (jumped > large) & (np.roll(jumped, 1) > large)
    is_leap &= values > abs(values - jumped)  # a leap back to the centre is none
    result = np.zeros(len(values))
    if not is_leap.any():
        return result
    numbers = np.arange(len(values))
    latest = np.maximum.accumulate(np.where(is_leap, numbers, -1))
    size = jumped[latest]
    before = values[latest] - size
    is_back = values < before + size / 4
    lasts = latest > np.maximum.accumulate(np.where(is_back, numbers, -1))
    limit = np.where(size > unheard_of, np.minimum(size / 2, highest), highest)
    return np.divide(values, limit, out=result, where=lasts)
