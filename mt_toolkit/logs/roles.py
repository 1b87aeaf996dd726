"""From a table and the learner's choices to each column's role, and to the detector's arrays."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.mt.rows import Floats
from helpers.text import quoted, refusal
from mt_toolkit.logs.columns import ERROR_CODES, Column, as_condition, decide
from mt_toolkit.logs.counters import is_sorted
from mt_toolkit.logs.frames import find_columns, numbers_in, pauses, times_in, words_in
from mt_toolkit.logs.model.judging import on_all_cores
from mt_toolkit.logs.model.machine import Rows

MOST_SENSORS = 2000


def is_sorted_by_a_sensor(frame: pd.DataFrame) -> bool:
    if times_in(frame) is not None:
        return False
    columns = (numbers_in(cells) for _, cells in frame.select_dtypes("number").items())
    return any(is_sorted(values[~np.isnan(values)]) for values in columns)


def decide_roles(
    frame: pd.DataFrame, by: Any, sensors: Any, ignore: Any, conditions: Any
) -> list[Column]:
    product, chosen = find_columns(by, frame), find_columns(sensors, frame)
    ignored, driving = find_columns(ignore, frame), find_columns(conditions, frame)
    if len(product) > 1:
        raise refusal("`by` takes one column. Join yours into one, or choose one of them.")
    if len(chosen or frame.columns.difference(ignored)) > MOST_SENSORS:
        raise refusal("A baseline takes at most {most:,} columns. Choose fewer.", most=MOST_SENSORS)
    roles = []
    for name, cells in frame.items():
        if name in product:
            roles.append(Column(name, "product"))
        elif name in driving:
            roles.append(as_condition(name, cells))
        elif name in ignored or (chosen and name not in chosen and cells.dtype.kind != "M"):
            roles.append(Column(name, "ignored"))
        else:
            roles.append(decide(name, cells, is_sensor=name in chosen))
    if not any(role.in_distance for role in roles):
        raise refusal(
            "The normal rows have no column of measurements: each of {names} is text, a counter, "
            "constant or left out. Use rows in which the sensors vary.",
            names=quoted(list(frame)),
        )
    return roles


def as_rows(frame: pd.DataFrame, roles: list[Column], longest_pause: float | None) -> Rows:
    used = [role for role in roles if role.in_distance]
    products: dict[str | None, np.ndarray] = {None: np.arange(len(frame))}
    for role in roles:
        if role.use == "product":
            words = pd.Series(words_in(frame[role.name]))
            products = words.groupby(words, observed=True).indices
    conditions = _as_array(frame, [role for role in roles if role.use == "condition"])
    conditions[np.isin(abs(conditions), ERROR_CODES)] = np.nan  # or the sensors would be blamed
    return Rows(
        values=_as_array(frame, used),
        is_switch=np.array([role.use == "setting" for role in used]),
        conditions=conditions,
        products=products,
        after_pause=abs(pauses(frame)) > (longest_pause or np.inf),
    )


def _as_array(frame: pd.DataFrame, roles: list[Column]) -> Floats:
    values = np.empty((len(frame), len(roles)), order="F")
    columns = [frame[role.name] for role in roles]

    def read(j: int) -> None:
        values[:, j] = roles[j].read(columns[j])[0]

    on_all_cores(read, range(len(roles)))
    return values
