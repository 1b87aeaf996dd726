"""What is watched apart from D²: fixed limits, products, settings, counters and dead rows."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import refusal
from mt_toolkit.logs.columns import ERROR_CODES
from mt_toolkit.logs.frames import find_columns, numbers_in
from mt_toolkit.logs.model import tuning
from mt_toolkit.logs.model.findings import Findings, Reason
from mt_toolkit.logs.model.machine import Machine, Rows


def checked_limits(limits: Any, frame: pd.DataFrame) -> dict[str, list[float | None]]:
    """The engineer's limits, under the table's own names."""
    if limits is None:
        return {}
    if not isinstance(limits, Mapping) or not all(map(_is_a_range, limits.values())):
        raise refusal(
            "Give each limit as a column's name, then its lowest and its highest allowed value, "
            "such as {example}. None means that there is no limit on that side.",
            example='{"oil": (None, 70), "pressure": (9.5, 12)}',
        )
    checked = {}
    for name, ends in zip(find_columns(list(limits), frame), limits.values(), strict=True):
        if np.isnan(numbers_in(frame[name])).all():
            raise refusal("Column {name!r} cannot have a limit: it holds no numbers.", name=name)
        checked[name] = [None if end is None or np.isinf(end) else float(end) for end in ends]
    return checked


def _is_a_range(ends: Any) -> bool:
    if not isinstance(ends, tuple | list) or len(ends) != 2:
        return False
    low, high = -np.inf if ends[0] is None else ends[0], np.inf if ends[1] is None else ends[1]
    are_numbers = isinstance(low, Real) and isinstance(high, Real)
    return bool(are_numbers and low <= high and np.isfinite([low, high]).any())


def blank_dead_rows(rows: Rows, machine: Machine) -> None:
    """A row in which every sensor is empty or shows an error code has no values."""
    usual = np.vstack([state.usual for state in machine.states])
    low, high = usual.min(axis=0), usual.max(axis=0)
    dead = np.arange(len(rows.values))
    for j in np.flatnonzero(~rows.is_switch):
        values, width = rows.values[dead, j], high[j] - low[j]
        is_near = (values >= low[j] - width) & (values <= high[j] + width)
        dead, values = dead[~is_near], values[~is_near]
        dead = dead[np.isnan(values) | np.isin(abs(values), ERROR_CODES)]
    rows.values[np.ix_(dead, ~rows.is_switch)] = np.nan


def apply(baseline: Any, frame: pd.DataFrame, found: Findings) -> None:
    rows = found.judged
    has_values = rows.has_values()

    def note(mask: np.ndarray, reason: Reason, name: str) -> None:
        found.note(np.flatnonzero(mask & has_values), reason, baseline.places[name])

    for role in (role for role in baseline.roles if role.name in frame):
        if role.use == "product":
            is_new = np.zeros(len(frame), bool)
            for product in rows.products.keys() - {s.product for s in baseline.machine.states}:
                is_new[rows.products[product]] = True
            note(is_new, Reason.NEW_PRODUCT, role.name)
        elif role.use in ("setting", "status"):
            has_moved = role.read(frame[role.name])[1] & has_values
            note(has_moved, Reason.NEW_SETTING, role.name)
            note(has_moved & (np.cumsum(has_moved) == 1), Reason.SETTING_MOVED, role.name)
        elif role.counter:
            values = numbers_in(frame[role.name])
            note(role.counter.odd_steps(values) & ~rows.after_pause, Reason.ODD_STEP, role.name)
            note(role.counter.outside(values) > tuning.SMALL, Reason.NEW_RANGE, role.name)
            note(role.counter.outside(values) > 1, Reason.OVERRUN, role.name)

    for name, (low, high) in baseline.limits.items():
        values = numbers_in(frame[name])
        is_low, is_high = low is not None and values < low, high is not None and values > high
        is_beyond = is_low | is_high
        if baseline.causes[baseline.places[name]].use == "sensor":
            is_beyond &= has_values  # an error code is no value
        found.note(np.flatnonzero(is_beyond), Reason.FIXED_LIMIT, baseline.places[name])
