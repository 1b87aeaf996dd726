"""All the states of a machine, learnt from its normal rows. Arrays only: no names, no text."""

from dataclasses import dataclass

import numpy as np

from helpers.monitor.fitting import Wishes, fit_state
from helpers.monitor.splitting import far_from_the_rest, find_states, resolution
from helpers.monitor.state import State
from helpers.mt.rows import Floats

FEWEST_ROWS = 10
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


def learn(normal: Rows, wishes: Wishes) -> Machine:
    steps = np.array([resolution(column) for column in normal.values.T])
    steps[steps == 0] = 1
    has_values = normal.has_values()
    found = []
    for product, numbers in normal.products.items():
        numbers = numbers[has_values[numbers]]
        if len(numbers) >= FEWEST_ROWS:
            for part in find_states(normal.take(numbers), steps):
                found.append(_fit_without_odd_rows(normal, numbers[part], steps, wishes, product))
    found.sort(key=lambda pair: -pair[0].n_rows)

    state_of = np.full(len(normal.values), -1)
    frozen_after = np.zeros((len(found), len(steps)))
    standstills = np.array([standstill(column) for column in normal.values.T])
    for s, (_, numbers) in enumerate(found):
        state_of[numbers] = s
        longest = standstills[:, numbers].max(axis=1)
        often_rests = longest > max(len(numbers) / 20, 3)
        frozen_after[s] = np.where(often_rests, 0, np.maximum(longest**2, 10))
    return Machine([state for state, _ in found], frozen_after, _changeover(state_of))


def _fit_without_odd_rows(
    normal: Rows, numbers: np.ndarray, steps: Floats, wishes: Wishes, product: str | None
) -> tuple[State, np.ndarray]:
    """A few odd rows would stretch the unit space and its limit until no fault shows."""

    def fit(kept: np.ndarray) -> tuple[State, Floats]:
        table = normal.take(kept)
        # A switch that never moves in this state is part of what the state is.
        is_held = np.fmax.reduce(table) == np.fmin.reduce(table)
        own_steps = np.where(is_held & is_switch, steps / 10, steps)
        return fit_state(table, normal.restarts(kept), own_steps, product, wishes)

    is_switch = np.fmax.reduce(normal.values) - np.fmin.reduce(normal.values) <= 1.001 * steps
    odd = far_from_the_rest(normal.take(numbers), steps)
    if odd.mean() > MOST_ODD or len(numbers) < 3 * FEWEST_ROWS:
        return fit(numbers)[0], numbers
    numbers = numbers[~odd]
    state, d2 = fit(numbers)
    odd = d2 > 5 * max(np.quantile(d2, 0.95), 1)  # each value is usual, but not in this company
    if odd.any():
        numbers = numbers[~odd]
        state, _ = fit(numbers)
    return state, numbers


def _changeover(state_of: np.ndarray) -> int:
    """Twice the usual number of odd rows between the end of one state and the start of another."""
    fitted = np.flatnonzero(state_of >= 0)
    between = np.diff(fitted)[np.diff(state_of[fitted]) != 0] - 1
    return int(np.ceil(2 * between.mean())) if np.sum(between > 0) > len(between) / 2 else 0
