"""Counters, clocks and meters: their level means nothing, so only their steps are watched."""

from dataclasses import dataclass

import numpy as np

from helpers.mt.rows import Floats


@dataclass
class Counter:
    largest_step: float
    restarts: list[float]  # the lowest and highest value that a reset led to; empty if none did

    def odd_steps(self, values: Floats) -> np.ndarray:
        """True where a step is more than twice the largest normal one, and is no usual reset."""
        room = 2 * self.largest_step
        odd = abs(np.diff(values, prepend=np.nan)) > room
        if self.restarts:
            low, high = self.restarts
            odd &= (values < low - room) | (values > high + room)
        return odd


def as_counter(values: Floats) -> Counter | None:
    """A counter goes one way, at a pace that lasts. It goes back only to start again."""
    steps = np.diff(values)
    if np.sum(steps < 0) > np.sum(steps > 0):
        steps = -steps  # it counts down
    forward, resets = steps[steps > 0], steps < 0
    if len(forward) < 3 or len(forward) < 5 * resets.sum():
        return None
    if resets.any():
        landings = values[1:][resets]
        from_the_end = min(landings.max() - values.min(), values.max() - landings.min())
        if np.any(steps[resets] > -4 * np.median(forward)) or from_the_end > np.ptp(values) / 4:
            return None
        return Counter(float(forward.max()), [float(landings.min()), float(landings.max())])
    pace = np.array([quarter.sum() for quarter in np.array_split(steps, 4)])
    if np.all(pace[1:] < 0.9 * pace[:-1]):  # it levels off, as oil does that is warming up
        return None
    return Counter(float(forward.max()), [])
