"""All the states of a machine, learnt from its normal rows. Arrays only: no names, no text."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from helpers.monitor.model.fitting import fit_state
from helpers.monitor.model.splitting import far_from_the_rest, find_states, resolution
from helpers.monitor.model.state import State
from helpers.mt.rows import Floats

FEWEST_ROWS = 10
SHORTEST_FREEZE = 10  # rows
MOST_ODD = 0.1  # if more rows than this are odd, that is just how the machine is


@dataclass
class Rows:
    """A table as the detector sees it."""

    values: Floats  # shape (rows, sensors), with NaN for a gap
    products: dict[str | None, np.ndarray]  # the row numbers of each product; None if there is one
    after_pause: np.ndarray  # True where the logger had been off

    def take(self, numbers: np.ndarray) -> Floats:
        """These rows, with each column kept together in memory, which is quicker."""
        return self.values.T.take(numbers, axis=1).T

    def has_values(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.values).all(axis=1))

    def restarts(self, numbers: np.ndarray) -> np.ndarray:
        """For these rows: True where the one before is too long ago to compare with."""
        pauses_so_far = np.cumsum(self.after_pause)[numbers]
        return (np.diff(numbers, prepend=0) > 10) | (np.diff(pauses_so_far, prepend=0) > 0)


@dataclass
class Machine:
    states: list[State]  # the commonest first
    frozen_after: Floats  # shape (states, sensors): so many equal rows are an alarm; 0 for never
    changeover: int  # the rows that it takes to get from one state to another


def standstill(values: Floats) -> np.ndarray:
    """For each row: in how many rows running, up to this one, the value has been the same."""
    numbers = np.arange(len(values))
    has_moved = np.diff(values, prepend=np.nan) != 0
    return numbers - np.maximum.accumulate(numbers * has_moved) + 1


def learn(normal: Rows, rate: float, may_wander: bool) -> Machine:
    """`may_wander` is False where every sensor's level counts, as for frames of a sound."""
    steps = np.array([resolution(column) for column in normal.values.T])
    steps[steps == 0] = 1
    widths = np.fmax.reduce(normal.values) - np.fmin.reduce(normal.values)
    is_switch = widths <= 1.001 * steps

    def fit(numbers: np.ndarray, product: str | None) -> tuple[State, Floats]:
        table, own_steps = normal.take(numbers), steps.copy()
        spread = np.fmax.reduce(table) - np.fmin.reduce(table)
        own_steps[is_switch & (spread == 0)] /= 10  # its position is part of what this state is
        is_unseen = np.isnan(spread)  # never measured in this state, so any value will do
        own_steps[is_unseen] = 100 * np.fmax.reduce(abs(normal.values[:, is_unseen]))
        return fit_state(table, normal.restarts(numbers), own_steps, product, rate, may_wander)

    found, has_values = [], normal.has_values()
    for product, numbers in normal.products.items():
        for kept, may_have_odd_rows in _groups(normal, numbers[has_values[numbers]], steps):
            state, d2 = fit(kept, product)
            odd = d2 > 5 * max(np.quantile(d2, 0.95), 1)  # usual values in an unusual combination
            if may_have_odd_rows and odd.any():
                kept = kept[~odd]
                state, _ = fit(kept, product)
            found.append((state, kept))
    found.sort(key=lambda pair: -pair[0].n_rows)

    state_of = np.full(len(normal.values), -1)
    frozen_after = np.zeros((len(found), len(steps)))
    standstills = np.array([standstill(column) for column in normal.values.T])
    for s, (state, kept) in enumerate(found):
        state_of[kept] = s
        longest = standstills[:, kept].max(axis=1)
        may_rest = is_switch | (state.low == state.high) | (longest > max(len(kept) / 20, 3))
        frozen_after[s] = np.where(may_rest, 0, np.maximum(longest**2, SHORTEST_FREEZE))
    return Machine([state for state, _ in found], frozen_after, _changeover(state_of))


def _groups(normal: Rows, numbers: np.ndarray, steps: Floats) -> Iterator[tuple[np.ndarray, bool]]:
    """The rows of each state of one product, and whether odd rows are rare enough to leave out.

    A few odd rows would stretch a unit space and its limit until no fault shows.
    """
    if len(numbers) < FEWEST_ROWS:
        return
    parts = find_states(normal.take(numbers), steps)
    for part in parts:
        rows = numbers[part]
        odd = far_from_the_rest(normal.take(rows), steps)
        if odd.mean() > MOST_ODD or len(rows) < 3 * FEWEST_ROWS:
            yield rows, False
            continue
        yield rows[~odd], True
        episodes = np.sum(np.diff(odd.astype(int), prepend=0) == 1)
        if len(parts) == 1 and episodes >= 4 and odd.sum() >= max(4 * episodes, len(rows) / 50):
            yield rows[odd], False  # it keeps coming back, as a purge does: a state of its own


def _changeover(state_of: np.ndarray) -> int:
    """Twice the usual number of odd rows between the end of one state and the start of another."""
    fitted = np.flatnonzero(state_of >= 0)
    between = np.diff(fitted)[np.diff(state_of[fitted]) != 0] - 1
    if np.sum(between > 0) <= len(between) / 2:
        return 0
    return int(np.ceil(2 * between.mean()))
