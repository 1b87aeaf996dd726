"""Judge new rows against a machine's states. No verdict depends on a later row."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from helpers.mt.rows import Floats
from mt_toolkit.logs.model import tuning
from mt_toolkit.logs.model.findings import BY_SPACE, Findings, Reason
from mt_toolkit.logs.model.holding import after_a_leap, after_its_limit
from mt_toolkit.logs.model.machine import Machine, Rows, given_conditions, take
from mt_toolkit.logs.model.state import State
from mt_toolkit.logs.model.views import in_a_row, jumps, moving_average, twice_running


def on_all_cores(work: Callable[[Any], None], items: Iterable[Any]) -> None:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as cores:
        list(cores.map(work, items))


def _in_blocks(work: Callable[[slice], None], rows: int, columns: int) -> None:
    """A long table is judged in blocks, on several cores: quicker, and light on memory."""
    size = max(100_000 // columns, 1000)
    on_all_cores(work, [slice(start, start + size) for start in range(0, rows, size)])


def judge(machine: Machine, new: Rows) -> Findings:
    n = len(new.values)
    no_state, no_cause = np.full((2, n), -1, np.int16)
    found = Findings(new, no_state, np.full(n, np.nan), np.zeros(n, np.int8), no_cause)
    values, has_values = given_conditions(new, machine.conditions), new.has_values()
    for product, numbers in new.products.items():
        _choose_states(machine, product, values, numbers[has_values[numbers]], found)
    found.note(np.flatnonzero(found.state < 0), Reason.NO_VALUES, -1)
    for s, state in enumerate(machine.states):
        _judge_in_state(state, values, np.flatnonzero(found.state == s), found)
    return found


def _choose_states(
    machine: Machine, product: str | None, values: Floats, numbers: np.ndarray, found: Findings
) -> None:
    """Each row goes to the state of its product in which it is least surprising."""
    choices = np.flatnonzero([state.product == product for state in machine.states])
    states = [machine.states[s] for s in choices]

    def choose(block: slice) -> None:
        table = take(values, numbers[block])
        best = np.argmin([_surprise(state, table) for state in states], axis=0)
        # A faulty sensor must not move a row to another state, and put the blame on the others.
        is_wild = np.zeros(len(table), bool)
        for i, state in enumerate(states):
            rows = state.spaces[0].fill_gaps(take(table, np.flatnonzero(best == i)) - state.centre)
            is_wild[best == i] = state.spaces[0].over_limit(rows) > 1
        if is_wild.any():
            surprises = [_surprise(state, table[is_wild], but_for_one=True) for state in states]
            best[is_wild] = np.argmin(surprises, axis=0)
        found.state[numbers[block]] = choices[best]

    if len(choices) == 1:
        found.state[numbers] = choices[0]
    elif len(choices) > 1:
        _in_blocks(choose, len(numbers), values.shape[1])


def _surprise(state: State, table: Floats, but_for_one: bool = False) -> Floats:
    surprises = []
    for home in state.homes or state.spaces[:1]:
        rows = home.fill_gaps(table - state.centre)
        surprises.append(home.surprise(rows))
        if but_for_one:
            surprises[-1] -= rows.shape[1] * home.contributions(rows).max(axis=1)
    return np.asarray(np.min(surprises, axis=0))


def _judge_in_state(state: State, values: Floats, numbers: np.ndarray, found: Findings) -> None:
    restarts = found.judged.restarts(numbers)
    has_leapt = np.zeros(len(state.centre), bool)

    def judge_block(block: slice) -> None:
        """Each table starts with some history. Its last rows are `rows`."""
        with_history = slice(max(block.start - tuning.AVERAGED, 0), block.stop)
        table, rows = take(values, numbers[with_history]), numbers[block]
        if values is found.judged.values:
            _find_frozen(state, table, rows, found)
        else:
            _find_frozen(state, take(found.judged.values, numbers[with_history]), rows, found)
        table -= state.centre
        _judge_each_sensor(state, table, rows, found)
        views = _views(state, table, restarts[with_history])
        _judge_distances(state, views, rows, found)
        if state.is_log:
            jumped = views[1][0] if len(views) > 1 else jumps(table, restarts[with_history])
            largest = np.fmax(np.fmax.reduce(jumped), -np.fmin.reduce(jumped))
            has_leapt[largest > state.leaps[0]] = True

    _in_blocks(judge_block, len(numbers), len(state.centre))
    if state.is_log:
        _hold_alarms(state, values, numbers, np.flatnonzero(has_leapt), found)


def _hold_alarms(
    state: State, values: Floats, numbers: np.ndarray, have_leapt: np.ndarray, found: Findings
) -> None:
    signs, furthest = [-1, 1], np.maximum(abs(state.seen), state.std)
    for j in have_leapt:
        sensor = values[numbers, j] - state.centre[j]
        jumped = jumps(sensor, found.judged.restarts(numbers))
        for sign, highest in zip(signs, furthest[:, j], strict=True):
            over = after_a_leap(sign * sensor, sign * jumped, state.leaps[:, j], highest)
            found.note(numbers[over > 1], Reason.HELD, j, over[over > 1] ** 2)

    is_quiet = found.reason[numbers] < Reason.AVERAGE
    if not is_quiet.any() or not np.any(found.reason[numbers] == Reason.FAR_OUTSIDE):
        return
    for j, centre in enumerate(state.centre):
        sensor = values[numbers, j] - centre
        for sign, limit, highest in zip(signs, state.own_limits[:, j], furthest[:, j], strict=True):
            if np.any(sign * sensor[is_quiet] > highest) and np.any(sign * sensor > abs(limit)):
                over = after_its_limit(sign * sensor, abs(limit), highest) * is_quiet
                found.note(numbers[over > 1], Reason.HELD, j, over[over > 1] ** 2)


def _views(state: State, table: Floats, restarts: np.ndarray) -> list[tuple[Floats, Floats]]:
    """For each space: the rows as it sees them, and their D² / limit there."""
    rows = state.spaces[0].fill_gaps(table)
    over_limit = state.spaces[0].over_limit(rows)
    if not state.is_log or over_limit.min() > 1:
        return [(rows, over_limit)]
    jumped = state.spaces[1].fill_gaps(jumps(table, restarts))
    is_calm = over_limit <= tuning.CLEARLY  # one wild row must not alarm twenty times
    calm = rows * is_calm[:, None]
    averages = moving_average(calm, tuning.AVERAGED)
    shifted = state.spaces[2].over_limit(averages)
    if shifted.max() > 1:  # a shift is over once the latest half of the rows no longer shows it
        latest = state.spaces[2].over_limit(moving_average(calm, tuning.AVERAGED // 2))
        shifted = np.where(shifted > 1, np.minimum(shifted, latest), shifted)
    return [(rows, over_limit), (jumped, state.spaces[1].over_limit(jumped)), (averages, shifted)]


def _judge_distances(
    state: State, views: list[tuple[Floats, Floats]], rows: np.ndarray, found: Findings
) -> None:
    """The plainest view that alarms gives the score, the reason and the cause."""
    score = np.zeros(len(rows))
    for reason, space, (seen, over_limit) in zip(BY_SPACE, state.spaces, views, strict=False):
        seen, over_limit = seen[-len(rows) :], over_limit[-len(rows) :]
        score = np.where(score > 1, score, np.maximum(score, over_limit))
        alarms = (over_limit > 1) & (found.reason[rows] < reason)
        if alarms.any():
            causes = space.contributions(take(seen, np.flatnonzero(alarms))).argmax(axis=1)
            found.note(rows[alarms], reason, causes)
    found.over_limit[rows] = np.fmax(found.over_limit[rows], score)


def _judge_each_sensor(state: State, table: Floats, rows: np.ndarray, found: Findings) -> None:
    """A sensor has changed when clearly beyond its range, and alarms beyond its own limit."""
    lowest, highest = state.seen + tuning.CLEARLY * np.array([-state.std, state.std])
    is_new = np.any((table < lowest) | (table > highest), axis=1)[-len(rows) :]
    if not is_new.any():
        return
    low, high = state.own_limits
    is_beyond = (table < low) | (table > high)
    if state.is_log:  # a log is spiky, so one row is not enough
        is_beyond = twice_running(is_beyond)
    table, is_beyond = table[-len(rows) :], is_beyond[-len(rows) :]
    alarms = is_beyond.any(axis=1)
    over = _how_far(table[alarms], low, high) * is_beyond[alarms]
    causes = over.argmax(axis=1)
    found.note(rows[alarms], Reason.FAR_OUTSIDE, causes, over[np.arange(len(over)), causes] ** 2)
    is_new &= ~alarms
    found.note(rows[is_new], Reason.NEW_RANGE, _how_far(table[is_new], lowest, highest).argmax(1))


def _how_far(table: Floats, low: Floats, high: Floats) -> Floats:
    """1 at either limit, and 0 at the centre or for a gap."""
    return np.fmax(np.maximum(table / low, table / high), 0)


def _find_frozen(state: State, readings: Floats, rows: np.ndarray, found: Findings) -> None:
    is_still = np.zeros_like(readings, bool)
    is_still[1:] = abs(readings[1:] - readings[:-1]) < state.stillness
    # Most sensors are never still for even a few steps running, and that is quick to see.
    for_a_while = is_still[3:] & is_still[2:-1] & is_still[1:-2] & is_still[:-3]
    for j in np.flatnonzero(for_a_while.sum(axis=0) >= tuning.AVERAGED - 3):
        is_frozen = in_a_row(is_still[:, j])[-len(rows) :] >= tuning.AVERAGED
        found.note(rows[is_frozen], Reason.FROZEN, j)


def shares(machine: Machine, found: Findings, row: int) -> Floats:
    """Each sensor's share of one row's D², in the view that decided the row's verdict."""
    numbers = np.flatnonzero(found.state[: row + 1] == found.state[row])[-tuning.AVERAGED :]
    state, reason = machine.states[found.state[row]], found.reason[row]
    view = BY_SPACE.index(reason) if reason in BY_SPACE else 0
    table = given_conditions(found.judged, machine.conditions)[numbers] - state.centre
    seen, _ = _views(state, table, found.judged.restarts(numbers))[view]
    space = state.spaces[view]
    return space.contributions(seen[-1:])[0] / max(space.d2(seen[-1:])[0], 1e-300)
