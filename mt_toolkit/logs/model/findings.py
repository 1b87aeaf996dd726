"""What is found about each new row."""

from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any

import numpy as np

from helpers.mt.rows import Floats
from mt_toolkit.logs.model.machine import Rows


class Reason(IntEnum):
    """Why a row has its verdict. Of several, the one furthest down counts."""

    NORMAL = 0
    NO_VALUES = auto()
    # "changed"
    NEW_PRODUCT = auto()
    NEW_SETTING = auto()
    NEW_RANGE = auto()
    # "anomaly", by a rule
    SETTING_MOVED = auto()
    ODD_STEP = auto()
    OVERRUN = auto()
    FROZEN = auto()
    # "anomaly", by how far the row is from normal
    AVERAGE = auto()
    JUMP = auto()
    ROW = auto()
    HELD = auto()
    FAR_OUTSIDE = auto()
    FIXED_LIMIT = auto()


BY_SPACE = [Reason.ROW, Reason.JUMP, Reason.AVERAGE]  # for each of a state's spaces


@dataclass
class Findings:
    """For each row: its state, its score / limit, its reason, and the column that is the cause."""

    judged: Rows  # with any history
    state: np.ndarray
    over_limit: Floats
    reason: np.ndarray
    cause: np.ndarray
    notes: list[str] = field(default_factory=list)
    before: Any = None  # the table of earlier rows, if there was one
    whole: Any = None  # the Findings of those rows and the new ones together

    def after(self, start: int) -> "Findings":
        """Without the first rows, which were only history."""
        state, over_limit = self.state[start:], self.over_limit[start:]
        reason, cause = self.reason[start:], self.cause[start:]
        return Findings(self.judged, state, over_limit, reason, cause, whole=self)

    def note(self, rows: np.ndarray, reason: Reason, cause: Any, over_limit: Any = None) -> None:
        """Give these row numbers a reason, unless they have one that counts more."""
        counts = self.reason[rows] < reason
        self.reason[rows[counts]] = reason
        self.cause[rows[counts]] = cause if np.isscalar(cause) else cause[counts]
        if over_limit is not None:
            self.over_limit[rows] = np.fmax(self.over_limit[rows], over_limit)
