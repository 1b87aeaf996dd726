"""Columns that go one way: counters, clocks, meters, and what the rows are sorted by."""

from dataclasses import dataclass, field

import numpy as np

from helpers.mt.rows import Floats
from mt_toolkit.logs.model import tuning


@dataclass
class Counter:
    largest_step: float
    restarts: list[float]  # the lowest and highest value that a reset led to; empty if none did
    bounds: list[float] = field(default_factory=list)  # its range, if resets keep it in one

    def odd_steps(self, values: Floats) -> np.ndarray:
        """True where a step is clearly larger than any normal one, and is no usual reset."""
        room = tuning.CLEARLY * self.largest_step
        odd = abs(np.diff(values, prepend=np.nan)) > room
        if self.restarts:
            low, high = self.restarts
            odd &= (values < low - room) | (values > high + room)
        return odd

    def outside(self, values: Floats) -> Floats:
        """How far each value is beyond its bounds, as a share of their width."""
        if not self.bounds:
            return np.zeros(len(values))
        low, high = self.bounds
        return np.asarray(np.maximum(low - values, values - high) / (high - low))


def _pace(steps: Floats, parts: int) -> Floats:
    return np.array([part.sum() for part in np.array_split(steps, parts)])


def is_sorted(values: Floats) -> bool:
    """Sorted measurements go one way too, but fastest at the very end, where they are rare."""
    steps = np.diff(values)
    if len(steps) < tuning.AVERAGED or (steps.min() < 0 < steps.max()):
        return False
    first, *middle, last = _pace(abs(steps), round(1 / tuning.RARE))
    return bool(first > np.median(middle) > 0 and last > tuning.CLEARLY * max(middle[1:-1]))


def as_counter(values: Floats) -> Counter | None:
    """A counter goes one way, at a pace that lasts. It goes back only to start again."""
    steps = np.diff(values)
    if np.sum(steps < 0) > np.sum(steps > 0):
        steps = -steps  # it counts down
    forward, resets = steps[steps > 0], steps < 0
    if len(forward) < 2 or len(forward) < (1 - tuning.SMALL) * np.count_nonzero(steps):
        return None
    if not resets.any():
        pace = _pace(steps, tuning.BLOCKS)
        levels_off = np.all(
            pace[1:] < (1 - tuning.SMALL) * pace[:-1]
        )  # as oil does that is warming up
        return None if levels_off or is_sorted(values) else Counter(float(forward.max()), [])
    if np.any(-steps[resets] < tuning.CHANCE * np.median(forward)):  # noise, and no reset
        return None
    landings = values[1:][resets]
    counter = Counter(float(forward.max()), [float(landings.min()), float(landings.max())])
    # A clock that starts at 0 with each file may run for longer. A filter's pressure drop may not.
    is_clock = np.allclose(forward, forward[0]) and np.allclose(landings, 0, atol=forward[0])
    if not is_clock:
        counter.bounds = [float(values.min()), float(values.max())]
    return counter
