"""All the states of a machine, learnt from its normal rows. Arrays only: no names, no text."""

from dataclasses import dataclass

import numpy as np

from helpers.mt.rows import Floats
from mt_toolkit.logs.model import tuning
from mt_toolkit.logs.model.conditions import Conditions, fit_conditions
from mt_toolkit.logs.model.fitting import NormalRows, fit_state
from mt_toolkit.logs.model.spaces import Space, safe_covariance, with_medians
from mt_toolkit.logs.model.splitting import comes_back, find_groups, odd_rows, resolution
from mt_toolkit.logs.model.state import State


@dataclass
class Rows:
    """A table as the detector sees it."""

    values: Floats  # shape (rows, sensors), with NaN for a gap
    is_switch: np.ndarray  # True for a column of `values` that is a switch or setting
    conditions: Floats  # shape (rows, conditions)
    products: dict[str | None, np.ndarray]  # the row numbers of each product; None if there is one
    after_pause: np.ndarray  # True where the logger had been off

    def has_values(self) -> np.ndarray:
        """True for a row in which some sensor has a value. A switch is no sensor."""
        result = np.zeros(len(self.values), bool)
        for j in np.flatnonzero(~self.is_switch | self.is_switch.all()):
            if not result.all():  # as a rule, the first sensor settles it
                result |= ~np.isnan(self.values[:, j])
        return result

    def after(self, start: int) -> "Rows":
        """Without the first rows."""
        products = {name: rows[rows >= start] - start for name, rows in self.products.items()}
        values, conditions = self.values[start:], self.conditions[start:]
        return Rows(values, self.is_switch, conditions, products, self.after_pause[start:])

    def restarts(self, numbers: np.ndarray) -> np.ndarray:
        """For these rows: True where the one before is too long ago to compare with."""
        pauses_so_far = np.cumsum(self.after_pause)[numbers]
        is_late = np.diff(numbers, prepend=0) > tuning.FEWEST_ROWS
        return is_late | (np.diff(pauses_so_far, prepend=0) > 0)


def take(table: Floats, numbers: np.ndarray) -> Floats:
    """These rows, with each column kept together in memory, which is quicker."""
    return table.T.take(numbers, axis=1).T


@dataclass
class Machine:
    states: list[State]  # the commonest first
    conditions: list[Conditions]  # one for each product, or none


def given_conditions(rows: Rows, conditions: list[Conditions]) -> Floats:
    """What is left of each value when the effect of the conditions is taken away."""
    values = rows.values.copy(order="F") if conditions else rows.values
    for fitted in conditions:
        if fitted.product in rows.products:
            numbers = rows.products[fitted.product]
            values[numbers] -= fitted.effect(rows.conditions[numbers], values[numbers])
    return values


def learn(normal: Rows, rate: float) -> Machine:
    steps = np.array([resolution(column) for column in normal.values.T])
    has_values, products = normal.has_values(), {}
    for product, numbers in normal.products.items():
        if has_values[numbers].sum() >= tuning.FEWEST_ROWS:
            products[product] = numbers[has_values[numbers]]
    conditions = []
    if normal.conditions.shape[1] > 0:
        conditions = [_conditions(normal, rows, steps, name) for name, rows in products.items()]
    values = given_conditions(normal, conditions)

    def fit(numbers: np.ndarray, product: str | None) -> State:
        numbers = numbers[~odd_rows(take(values, numbers), steps)]
        table = take(values, numbers)
        readings = take(normal.values, numbers) if conditions else table
        floor = _floor(table, values, steps, normal.is_switch)
        return fit_state(
            NormalRows(product, table, readings, normal.restarts(numbers), floor), rate
        )

    states = []
    for product, numbers in products.items():
        groups = find_groups(take(values, numbers), steps)
        states += [fit(numbers[group], product) for group in groups if comes_back(group)]
        # What was seen only once is no state: rows like those are judged by all the rows together.
        if seen_once := [numbers[group] for group in groups if not comes_back(group)]:
            pooled = fit(numbers, product)
            pooled.n_rows = sum(map(len, seen_once))
            for rows in seen_once:
                table = with_medians(take(values, rows) - pooled.centre)
                floor = _floor(take(values, rows), values, steps, normal.is_switch)
                pooled.homes.append(Space(table.mean(axis=0), safe_covariance(table, floor)))
            states.append(pooled)
    return Machine(sorted(states, key=lambda state: -state.n_rows), conditions)


def _floor(table: Floats, all_rows: Floats, steps: Floats, is_switch: np.ndarray) -> Floats:
    """The least variance of each column in one state: a change in the last digit is no event."""
    least_std = steps / 2
    spread = np.fmax.reduce(table) - np.fmin.reduce(table)
    least_std[is_switch & (spread == 0)] *= tuning.SMALL  # its position is part of this state
    is_unseen = np.isnan(spread)  # never measured in this state, so any value will do
    least_std[is_unseen] += np.nan_to_num(np.fmax.reduce(abs(all_rows[:, is_unseen])))
    return least_std**2


def _conditions(
    normal: Rows, numbers: np.ndarray, steps: Floats, product: str | None
) -> Conditions:
    steps = np.hstack([*map(resolution, normal.conditions.T), steps])
    both = np.hstack([normal.conditions, normal.values])
    kept = numbers[~odd_rows(both[numbers], steps)]
    fitted = fit_conditions(normal.conditions[kept], normal.values[kept], (steps / 2) ** 2, product)
    fitted.slopes[:, normal.is_switch] = 0
    return fitted
