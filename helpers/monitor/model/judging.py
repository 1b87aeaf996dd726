"""Judge new rows against a machine's states. No verdict depends on a later row."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum, auto

import numpy as np

from helpers.monitor.model.machine import SHORTEST_FREEZE, Machine, Rows, standstill
from helpers.monitor.model.state import AVERAGED, State
from helpers.mt.rows import Floats


class Reason(IntEnum):
    """Why a row has its verdict. Of several, the one furthest down counts."""

    NORMAL = 0
    NO_VALUES = auto()
    # "changed"
    NEW_PRODUCT = auto()
    NEW_SETTING = auto()
    NEW_RANGE = auto()
    CHANGING_OVER = auto()
    # "anomaly", by a rule
    SETTING_MOVED = auto()
    ODD_STEP = auto()
    FROZEN = auto()
    FAR_OUTSIDE = auto()
    # "anomaly", by D² in a state's first, second or third space
    ROW = auto()
    JUMP = auto()
    AVERAGE = auto()


BY_DISTANCE = [Reason.ROW, Reason.JUMP, Reason.AVERAGE]  # for each of a state's spaces


class Findings:
    """For each row: its state, its D² / limit, its reason, and the column that is the cause."""

    def __init__(self, n: int) -> None:
        self.state = np.full(n, -1, np.int16)
        self.over_limit = np.full(n, np.nan)
        self.reason = np.zeros(n, np.int8)
        self.cause = np.full(n, -1, np.int16)

    def note(self, rows: np.ndarray, reason: Reason, cause: np.ndarray | int) -> None:
        """Give these row numbers a reason, unless they have one that counts more."""
        counts = self.reason[rows] < reason
        self.reason[rows[counts]] = reason
        self.cause[rows[counts]] = cause if isinstance(cause, int) else cause[counts]


def _in_blocks(work: Callable[[slice], None], rows: int, columns: int) -> None:
    """A long table is judged in blocks, on several cores: quicker, and light on memory."""
    size = max(100_000 // columns, 1000)
    blocks = [slice(start, start + size) for start in range(0, rows, size)]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as cores:
        list(cores.map(work, blocks))


def judge(machine: Machine, new: Rows) -> Findings:
    found = Findings(len(new.values))
    has_values = new.has_values()
    for product, numbers in new.products.items():
        _choose_states(machine, product, new, numbers[has_values[numbers]], found)
    found.note(np.flatnonzero(found.state < 0), Reason.NO_VALUES, -1)
    for s, state in enumerate(machine.states):
        _judge_in_state(state, new, np.flatnonzero(found.state == s), found)
    _find_frozen(machine, new.values, found)
    if machine.changeover:
        _excuse_changeovers(machine, new.values, found)
    return found


def _choose_states(
    machine: Machine, product: str | None, new: Rows, numbers: np.ndarray, found: Findings
) -> None:
    """Each row goes to the state of its product in which it is least surprising."""
    choices = np.flatnonzero([state.product == product for state in machine.states])

    def choose(block: slice) -> None:
        table, surprises = new.take(numbers[block]), []
        for s in choices:
            state, space = machine.states[s], machine.states[s].spaces[0]
            surprises.append(space.surprise(space.fill_gaps(table - state.centre)))
        found.state[numbers[block]] = choices[np.argmin(surprises, axis=0)]

    if len(choices) == 1:
        found.state[numbers] = choices[0]
    elif len(choices) > 1:
        _in_blocks(choose, len(numbers), new.values.shape[1])


def _judge_in_state(state: State, new: Rows, numbers: np.ndarray, found: Findings) -> None:
    restarts = new.restarts(numbers)

    def judge_block(block: slice) -> None:
        history = min(block.start, AVERAGED)
        with_history = slice(block.start - history, block.stop)
        table, rows = new.take(numbers[with_history]), numbers[block]
        views = state.views(table, restarts[with_history])
        _judge_distances(state, [(seen[history:], d2[history:]) for seen, d2 in views], rows, found)
        _judge_ranges(state, table[history:], rows, found)

    _in_blocks(judge_block, len(numbers), len(state.centre))


def _judge_distances(
    state: State, views: list[tuple[Floats, Floats]], rows: np.ndarray, found: Findings
) -> None:
    """The plainest view that alarms gives the reason and the cause."""
    found.over_limit[rows] = np.max([over_limit for _, over_limit in views], axis=0)
    is_explained = np.zeros(len(rows), bool)
    for reason, space, (seen, over_limit) in zip(BY_DISTANCE, state.spaces, views, strict=False):
        alarms = (over_limit > 1) & ~is_explained
        if alarms.any():
            causes = space.textbook.contributions(seen[alarms]).argmax(axis=1)
            found.note(rows[alarms], reason, causes)
            is_explained |= alarms


def _judge_ranges(state: State, table: Floats, rows: np.ndarray, found: Findings) -> None:
    is_far = state.is_far(table)
    outside = state.outside(table[is_far])
    found.note(rows[is_far], Reason.NEW_RANGE, outside.argmax(axis=1))
    outside[:, state.wanders] = 0
    alarms = outside.max(axis=1) > state.reach
    found.note(rows[is_far][alarms], Reason.FAR_OUTSIDE, outside[alarms].argmax(axis=1))


def _find_frozen(machine: Machine, values: Floats, found: Findings) -> None:
    for j, column in enumerate(values.T):
        if _ever_stands_still(column):
            allowed = machine.frozen_after[found.state, j]
            is_frozen = (standstill(column) >= allowed) & (allowed > 0) & (found.state >= 0)
            found.note(np.flatnonzero(is_frozen), Reason.FROZEN, j)


def _ever_stands_still(column: Floats) -> bool:
    """Most sensors never do, and this is quick to see: no repeats that follow each other."""
    repeats, apart = np.flatnonzero(column[1:] == column[:-1]), SHORTEST_FREEZE - 2
    return bool(np.any(repeats[apart:] - repeats[:-apart] == apart))


def _excuse_changeovers(machine: Machine, values: Floats, found: Findings) -> None:
    """On its way to another state, a machine may be between the two for as long as it used to."""
    low = np.array([state.low for state in machine.states])
    high = np.array([state.high for state in machine.states])
    is_alarm = found.reason >= Reason.FAR_OUTSIDE
    rows = np.flatnonzero(is_alarm & (standstill(is_alarm.astype(float)) <= machine.changeover))
    state, cause = found.state[rows], found.cause[rows]
    value = values[rows, cause]
    has_left = (value < low[state, cause]) | (value > high[state, cause])
    is_between = (value >= low.min(axis=0)[cause]) & (value <= high.max(axis=0)[cause])
    found.reason[rows[has_left & is_between]] = Reason.CHANGING_OVER


def contributions(machine: Machine, new: Rows, found: Findings, row: int) -> Floats:
    """Each sensor's share of one row's D², in the view that decided the row's verdict."""
    numbers = np.flatnonzero(found.state[: row + 1] == found.state[row])[-AVERAGED:]
    state = machine.states[found.state[row]]
    view = max(found.reason[row] - Reason.ROW, 0)
    seen, _ = state.views(new.values[numbers], new.restarts(numbers))[view]
    space = state.spaces[view].textbook
    return space.contributions(seen[-1:])[0] / max(space.d2(seen[-1:])[0], 1e-300)
