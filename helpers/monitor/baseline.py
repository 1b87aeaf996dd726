"""`Baseline`: learn a machine once from its normal rows, keep it, and judge any later file.

columns.py decides what each column is. In model/, splitting.py finds the operating states,
fitting.py fits the unit spaces of each, and judging.py gives the verdicts.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from helpers.files.stored import load_json, save_json
from helpers.monitor import storing
from helpers.monitor.columns import Column, decide, without_error_codes
from helpers.monitor.frames import as_frame, find_columns, pauses, words_in
from helpers.monitor.model.judging import Findings, Reason, judge
from helpers.monitor.model.machine import FEWEST_ROWS, Machine, Rows, learn
from helpers.monitor.reports.report import Report
from helpers.monitor.reports.wording import columns_table, fit_notes
from helpers.mt.thresholds import require_rate
from helpers.text import quoted, refusal

MOST_SENSORS = 2000


@dataclass(eq=False, repr=False)
class Baseline:
    """What is normal for one machine. Make one with `Baseline.fit` or `Baseline.load`."""

    roles: list[Column]
    machine: Machine
    false_alarm_rate: float
    longest_pause: float | None  # in seconds; after a longer one, the logger had been off
    origin: dict[str, Any]  # the normal rows: their "sources", "rows", "from" and "to"

    @classmethod
    def fit(
        cls,
        normal: Any,
        false_alarm_rate: float = 0.01,
        by: str | None = None,
        sensors: Any = None,
        ignore: Any = None,
    ) -> "Baseline":
        """Learn from a table of normal rows in time order.

        `by` names a column of products or modes; each gets its own unit space. `sensors` names
        the only columns to watch, and `ignore` those to leave out.
        """
        require_rate(false_alarm_rate)
        frame = as_frame(normal)
        require_enough_rows(frame)
        roles = _decide_roles(frame, by, sensors, ignore)
        seconds = pauses(frame)
        seconds = seconds[seconds > 0]
        longest_pause = float(10 * np.median(seconds)) if len(seconds) else None

        rows = _rows(frame, roles, longest_pause)
        for column in rows.values.T:
            column[:] = without_error_codes(column)
        with threadpool_limits(1):  # on a busy computer, NumPy's threads wait for each other
            machine = learn(rows, false_alarm_rate, frame.attrs.get("may_wander", True))
        if not machine.states:
            raise refusal(
                "No product has {fewest} normal rows with values. Give more rows, or choose "
                "another column as the product (`by`).",
                fewest=FEWEST_ROWS,
            )
        return cls(roles, machine, float(false_alarm_rate), longest_pause, storing.origin(frame))

    def score(self, new: Any) -> Report:
        """Judge each new row, by the baseline and the rows before it."""
        frame = as_frame(new, [role.name for role in self.roles])
        if len(frame) == 0:
            raise refusal("There are no new rows. Check which rows you selected.")
        needed = [role.name for role in self.roles if role.in_distance or role.use == "product"]
        if missing := [name for name in needed if name not in frame]:
            raise refusal(
                "The new rows lack {missing}. They have {names}. Rename the columns to match, or "
                "leave these out of the normal rows too. Recordings need the same sample rate and "
                "channels.",
                missing=quoted(missing),
                names=quoted(list(frame)),
            )
        rows = _rows(frame, self.roles, self.longest_pause)
        with threadpool_limits(1):
            found = judge(self.machine, rows)
        for role in self.roles:
            if role.name in frame:
                self._apply_rules(role, frame[role.name], rows, found)
        return Report(self, frame, rows, found)

    def _apply_rules(self, role: Column, cells: pd.Series, rows: Rows, found: Findings) -> None:
        """Products, settings and counters are watched apart from D²."""
        j = self.places[role.name]
        if role.use == "product":
            known = {state.product for state in self.machine.states}
            for product in rows.products.keys() - known:
                found.note(rows.products[product], Reason.NEW_PRODUCT, j)
        elif role.use == "setting":
            moved = np.flatnonzero(role.read(cells)[1])
            found.note(moved, Reason.NEW_SETTING, j)
            found.note(moved[:1], Reason.SETTING_MOVED, j)
        elif role.counter:
            odd = role.counter.odd_steps(role.read(cells)[0]) & ~rows.after_pause
            found.note(np.flatnonzero(odd), Reason.ODD_STEP, j)

    @cached_property
    def causes(self) -> list[Column]:
        """The columns in D², as the machine numbers them, and then all the others."""
        return sorted(self.roles, key=lambda role: not role.in_distance)

    @cached_property
    def places(self) -> dict[str, int]:
        return {role.name: j for j, role in enumerate(self.causes)}

    @cached_property
    def columns(self) -> pd.DataFrame:
        """Each column: how it is used, why, and its usual range."""
        return columns_table(self.roles, self.places, self.machine)

    @property
    def notes(self) -> list[str]:
        """The few things to know that are not about one column."""
        return fit_notes(self.machine, self.origin["rows"], self.false_alarm_rate)

    def __repr__(self) -> str:
        return "\n".join(self.notes)

    def save(self, path: str | Path) -> Path:
        """Write a .json file, and return where it went. No file is ever replaced."""
        return save_json(path, storing.KIND, storing.VERSION, storing.as_plain(self))

    @classmethod
    def load(cls, path: str | Path) -> "Baseline":
        return cls(**storing.from_plain(load_json(path, storing.KIND, storing.VERSION)))


def find_anomalies(normal: Any, new: Any, false_alarm_rate: float = 0.01, **choices: Any) -> Report:
    """Fit a `Baseline` and score in one call. `choices` are `by`, `sensors` and `ignore`."""
    return Baseline.fit(normal, false_alarm_rate, **choices).score(new)


def require_enough_rows(frame: pd.DataFrame) -> None:
    if len(frame) < FEWEST_ROWS:
        raise refusal(
            "There are {rows} normal rows. A baseline needs at least {fewest}, and works better "
            "with hundreds. Check which rows you selected.",
            rows=len(frame),
            fewest=FEWEST_ROWS,
        )


def _decide_roles(frame: pd.DataFrame, by: Any, sensors: Any, ignore: Any) -> list[Column]:
    product, chosen, ignored = (find_columns(names, frame) for names in (by, sensors, ignore))
    if len(product) > 1:
        raise refusal("`by` takes one column. Join yours into one, or choose one of them.")
    if len(chosen or frame.columns.difference(ignored)) > MOST_SENSORS:
        raise refusal("A baseline takes at most {most:,} columns. Choose fewer.", most=MOST_SENSORS)
    roles = []
    for name, cells in frame.items():
        if name in product:
            roles.append(Column(name, "product"))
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


def _rows(frame: pd.DataFrame, roles: list[Column], longest_pause: float | None) -> Rows:
    used = [role for role in roles if role.in_distance]
    values = np.empty((len(frame), len(used)), order="F")
    for j, role in enumerate(used):
        values[:, j] = role.read(frame[role.name])[0]
    products: dict[str | None, np.ndarray] = {None: np.arange(len(frame))}
    for role in roles:
        if role.use == "product":
            words = pd.Series(words_in(frame[role.name]))
            products = words.groupby(words, observed=True).indices
    return Rows(values, products, abs(pauses(frame)) > (longest_pause or np.inf))
