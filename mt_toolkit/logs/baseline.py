"""`Baseline`: learn a machine once from its normal rows, keep it, and judge any later file.

roles.py and columns.py decide what each column is. In model/, machine.py learns the operating
states, judging.py gives the verdicts, and tuning.py has every constant. Lesson 10 rebuilds it.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from helpers.mt.rows import Floats
from helpers.mt.thresholds import require_rate
from helpers.text import quoted, refusal
from mt_toolkit.logs import rules, storing
from mt_toolkit.logs.columns import Column, without_error_codes
from mt_toolkit.logs.frames import as_frame, in_time_order, pauses, times_in
from mt_toolkit.logs.model import judging, tuning
from mt_toolkit.logs.model.findings import Findings
from mt_toolkit.logs.model.machine import Machine, learn
from mt_toolkit.logs.model.state import State
from mt_toolkit.logs.roles import as_rows, decide_roles, is_sorted_by_a_sensor
from mt_toolkit.reports import wording
from mt_toolkit.reports.report import Report
from mt_toolkit.stored import load_json, save_json


@dataclass(eq=False, repr=False)
class Baseline:
    """What is normal for one machine. Make one with `Baseline.fit` or `Baseline.load`."""

    roles: list[Column]
    machine: Machine
    false_alarm_rate: float
    longest_pause: float | None  # in seconds; after a longer one, the logger had been off
    origin: dict[str, Any]  # the normal rows: their "sources", "rows", "from" and "to"
    limits: dict[str, list[float | None]]  # the engineer's own: the lowest and highest allowed
    fitted_as: int = storing.VERSION  # the format that was current when it was fitted

    @classmethod
    def fit(
        cls,
        normal: Any,
        false_alarm_rate: float = 0.01,
        by: str | None = None,
        sensors: Any = None,
        ignore: Any = None,
        limits: Any = None,
        conditions: Any = None,
    ) -> "Baseline":
        """Learn from a table of normal rows in time order.

        `by` names a column of products or modes; each gets its own unit space. `sensors` names
        the only columns to watch, and `ignore` those to leave out. `limits` holds your own, as in
        {"oil": (None, 70)}. `conditions` names columns that drive the machine, such as its load.
        """
        require_rate(false_alarm_rate)
        frame = in_time_order(as_frame(normal))
        require_enough_rows(frame)
        origin, limits = storing.origin(frame), rules.checked_limits(limits, frame)
        is_sorted = is_sorted_by_a_sensor(frame)
        if is_sorted:  # then the order tells nothing
            frame = frame.sample(frac=1, random_state=0)
        roles = decide_roles(frame, by, sensors, ignore, conditions)
        seconds = pauses(frame)
        seconds = seconds[seconds > 0]
        longest_pause = float(tuning.FEWEST_ROWS * np.median(seconds)) if len(seconds) else None

        rows = as_rows(frame, roles, longest_pause)
        for column in [*rows.values.T, *rows.conditions.T]:
            column[:] = without_error_codes(column)
        with threadpool_limits(1):  # on a busy computer, NumPy's threads wait for each other
            machine = learn(rows, false_alarm_rate)
        if not machine.states:
            raise refusal(
                "No product has {fewest} normal rows with values. Give more rows, or choose "
                "another column as the product (`by`).",
                fewest=tuning.FEWEST_ROWS,
            )
        for state in machine.states:  # a switch may rest, and sorted rows only look frozen
            state.stillness[rows.is_switch | is_sorted] = 0
        return cls(roles, machine, float(false_alarm_rate), longest_pause, origin, limits)

    def score(self, new: Any, before: Any = None) -> Report:
        """Judge each new row. `before` holds the rows that came just before, as history only."""
        frame = self._table(new)
        if len(frame) == 0:
            raise refusal("There are no new rows. Check which rows you selected.")
        history = self._history(before, frame)
        whole = frame if history is None else pd.concat([history, frame])[frame.columns]
        rows = as_rows(whole, self.roles, self.longest_pause)
        rules.blank_dead_rows(rows, self.machine)
        with threadpool_limits(1):
            found = judging.judge(self.machine, rows)
        rules.apply(self, whole, found)
        earlier = len(whole) - len(frame)
        found = found.after(earlier)
        found.before, found.notes = history, wording.score_notes(self, frame, earlier)
        return Report(self, frame, rows.after(earlier), found)

    def _table(self, data: Any) -> pd.DataFrame:
        frame = as_frame(data, [role.name for role in self.roles])
        needed = [r.name for r in self.roles if r.in_distance or r.use in ("product", "condition")]
        missing = [name for name in dict.fromkeys([*needed, *self.limits]) if name not in frame]
        if len(frame) == 0:
            return frame
        for role in self.roles:
            if role.use == "product" and role.name in missing:
                raise refusal(
                    "The new rows lack {name!r}, which names the product or mode. Add that column.",
                    name=role.name,
                )
        if missing:
            raise refusal(
                "The new rows lack {missing}. They have {names}. Rename the columns to match, or "
                "leave these out of the normal rows too. Recordings need the same sample rate and "
                "channels.",
                missing=quoted(missing),
                names=quoted(list(frame)),
            )
        return in_time_order(frame)

    def _history(self, before: Any, frame: pd.DataFrame) -> pd.DataFrame | None:
        if before is None:
            return None
        history = self._table(before)
        earlier, later = times_in(history), times_in(frame)
        if earlier is not None and later is not None:  # files that overlap
            start = later.dt.tz_localize(None).min()
            history = history[~np.asarray(earlier.dt.tz_localize(None) > start)]
            if len(history) > 0 and history.iloc[-1].equals(frame.iloc[0]):
                history = history[:-1]
        return history if len(history) > 0 else None

    @cached_property
    def causes(self) -> list[Column]:
        """The columns in D², as the machine numbers them, and then all the others."""
        return sorted(self.roles, key=lambda role: not role.in_distance)

    @cached_property
    def places(self) -> dict[str, int]:
        return {role.name: j for j, role in enumerate(self.causes)}

    @cached_property
    def columns(self) -> pd.DataFrame:
        """Each column: how it is used, why, its usual range, and the smallest shift noticed."""
        return wording.columns_table(self)

    @property
    def notes(self) -> list[str]:
        """The few things to know that are not about one column."""
        return wording.fit_notes(self)

    @property
    def limit(self) -> float:
        """The limit on D². Every state's and view's score is scaled to share it."""
        return float(self.machine.states[0].spaces[0].limit)

    @property
    def history_rows(self) -> int:
        """The earlier rows that jumps, averages and frozen sensors need. Parts need none."""
        has_times = self.longest_pause is not None
        is_log = any(state.is_log for state in self.machine.states)
        return tuning.AVERAGED if is_log or has_times else 0

    def _states(self, state: int) -> list[State]:
        return [self.machine.states[state]] if state >= 0 else self.machine.states

    def usual_band(self, column: int, state: int = -1) -> tuple[float, float] | None:
        """A sensor's lowest and highest normal value, in one state or in all of them."""
        if self.causes[column].use != "sensor":
            return None
        ends = np.array([state.usual[:, column] for state in self._states(state)])
        return float(ends.min()), float(ends.max())

    def usual_range(self, column: int, state: int = -1) -> str:
        """The same in words, for any kind of column."""
        return wording.usual_range(self.causes[column], column, self._states(state))

    def shares(self, found: Findings, position: int) -> Floats:
        """Each cause's share of the D² of one new row."""
        shares = np.zeros(len(self.causes))
        if found.state[position] >= 0:
            row = len(found.whole.state) - len(found.state) + position
            of_sensors = judging.shares(self.machine, found.whole, row)
            shares[: len(of_sensors)] = of_sensors
        return shares

    def __repr__(self) -> str:
        return "\n".join(self.notes)

    def save(self, path: str | Path) -> Path:
        """Write a .json file. Another file that had this name is kept under a new one."""
        return save_json(path, storing.KIND, storing.VERSION, storing.as_plain(self))

    @classmethod
    def load(cls, path: str | Path) -> "Baseline":
        return cls(**storing.from_plain(load_json(path, storing.KIND, storing.VERSION)))


def find_anomalies(normal: Any, new: Any, false_alarm_rate: float = 0.01, **choices: Any) -> Report:
    """Fit a `Baseline` and score in one call. `choices` are the options of `Baseline.fit`."""
    return Baseline.fit(normal, false_alarm_rate, **choices).score(new)


def require_enough_rows(frame: pd.DataFrame) -> None:
    if len(frame) < tuning.FEWEST_ROWS:
        raise refusal(
            "There are {rows} normal rows. A baseline needs at least {fewest}, and works better "
            "with hundreds. Check which rows you selected.",
            rows=len(frame),
            fewest=tuning.FEWEST_ROWS,
        )
