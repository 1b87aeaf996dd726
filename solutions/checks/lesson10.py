"""10 Real machines: wander, odd rows, states and honest tests."""

from itertools import product
from typing import Any

import numpy as np

from mt_classroom.tutor.exercise import Case, Exercise

from .lesson03 import true_d2
from .made_up import related_table


def _resolution(values: Any) -> Any:
    return np.diff(np.unique(values)).min()


def _coarse_values(rng: np.random.Generator) -> list[Case]:
    records: list[Any] = [
        [20, 20, 20, 20, 22],
        [1, 5, 2, 9],
        [7, 7, 3, 7, 7, 7],
        [5.5] * 9 + [6, 5.5, 5.5, 7],
        [0] * 30 + [3, 0, 4] + [0] * 90,
        [10] * 20 + [14, 10, 6] + [10] * 20,
    ]
    return [(np.array(r),) for r in records] + [(rng.normal(50, 3, 8).round(1),)]


def _odd_cells(table: Any, times: float = 2, axis: int | None = 0) -> tuple[Any, Any]:
    """Which cells are too low, and which too high."""
    low, high = np.quantile(table, [0.05, 0.95], axis=axis)
    return table < low - times * (high - low), table > high + times * (high - low)


def _odd(table: Any, times: float = 2, axis: int | None = 0) -> Any:
    return np.logical_or(*_odd_cells(table, times, axis))


def _tables_with_glitches(rng: np.random.Generator) -> list[Case]:
    """With 21 rows, the two quantiles are the second lowest and the second highest value."""
    cases = []
    for beyond in (9, 1, 0, -1, 40, 2, -3) * 3:
        table = rng.integers(10, 20, (21, 2)) * [1, 3] + [0, 100]
        for column in table.T:
            low, high = np.sort(column)[[1, -2]]
            lowest, highest = column.argmin(), column.argmax()
            column[lowest] = low - 2 * (high - low) - beyond * rng.integers(2)
            column[highest] = high + 2 * (high - low) + beyond * rng.integers(2)
        cases.append((table,))
    three_sensors = rng.normal([0, 50, 900], [1, 5, 20], (30, 3)).round(1)
    three_sensors[7, 2] = 0
    return [*cases, (three_sensors,)]


def _gap(ordered: Any, below: int, above: int) -> Any:
    """The two ends of the widest gap with at least so many values below and above it."""
    inner = ordered[max(below, 1) - 1 : len(ordered) - max(above, 1) + 1]
    return inner[np.diff(inner).argmax() :][:2]


def _gap_at_wrong_position(values: Any, fewest: int) -> Any:
    """The position is counted among the allowed gaps, but looked up among all the values."""
    ordered = np.sort(values)
    widest = np.diff(ordered)[fewest - 1 : len(ordered) - fewest].argmax()
    return ordered[widest : widest + 2]


def _average(z: Any, length: int) -> Any:
    return np.convolve(z, np.ones(length))[: len(z)] / length


def _calm(z: Any, wild: float) -> Any:
    return np.where(abs(z) > wild, 0, z)


def _verdict(is_anomaly: Any, is_changed: Any) -> str:
    if np.any(is_anomaly):
        return "anomaly"
    return "changed" if np.any(is_changed) else "normal"


def _replay(rows: Any, day: int, past: Any = lambda rows, start, day: rows[:start]) -> Any:
    """The D² of each day's rows, shape (days − 1, day). `past` picks the rows to fit on."""
    starts = range(day, len(rows), day)
    return np.array([true_d2(past(rows, s, day), rows[s : s + day]) for s in starts])


EXERCISES = {
    "neighbour_correlation": Exercise(
        answer=lambda values: np.corrcoef(values[:-1], values[1:])[0, 1],
        cases=lambda rng: [
            (np.array([1, 2, 4, 3]),),
            (np.array([1, 5, 2, 7, 1, 4]),),
            (rng.normal(size=12).cumsum().round(1),),
        ],
        mistakes={
            "That is the whole correlation matrix. Return its entry [0, 1].": (
                lambda x: np.corrcoef(x[:-1], x[1:])
            ),
            "That is the correlation of an array with itself, which is always 1. "
            "Pair each value with the next, and take the entry [0, 1].": lambda x: 1.0,
            "That is the correlation with the row number. Pair each value with the next.": (
                lambda x: np.corrcoef(x, np.arange(len(x)))[0, 1]
            ),
            "The last value is paired with the first, but they are not neighbours.": (
                lambda x: np.corrcoef(x, np.roll(x, 1))[0, 1]
            ),
        },
        hints=(
            "Make two arrays: all values but the last, and all values but the first.",
            "values[:-1] leaves out the last. The correlation is off the matrix's diagonal.",
            "    return np.corrcoef(values[:-1], ...)[0, ...]",
        ),
    ),
    "floored_std": Exercise(
        answer=lambda values: max(values.std(), _resolution(values) / 2),
        cases=_coarse_values,
        mistakes={
            "That is the plain standard deviation, with no floor. "
            "A step of 0 between equal values is not the resolution.": lambda x: x.std(),
            "That is the floor alone. Return the standard deviation if it is larger.": (
                lambda x: _resolution(x) / 2
            ),
            "That is the smaller of the two. A floor keeps the larger.": (
                lambda x: min(x.std(), _resolution(x) / 2)
            ),
            "The floor here is the whole resolution. It should be half of it.": (
                lambda x: max(x.std(), _resolution(x))
            ),
            "The floor here comes from the largest step. The resolution is the smallest.": (
                lambda x: max(x.std(), np.diff(np.unique(x)).max() / 2)
            ),
        },
        suspects={
            "Taking the smallest value as the resolution. It is the smallest step between "
            "values: np.diff gives the steps.": lambda x: max(x.std(), x.min() / 2),
            "Taking the standard deviation after np.unique. It needs all the values.": (
                lambda x: np.unique(x).std()
            ),
        },
        hints=(
            "First find the resolution. Then choose the larger of two numbers.",
            "np.diff of np.unique(values) gives the steps. max(a, b) gives the larger of a and b.",
            "    resolution = np.diff(...).min()\n    return max(..., ...)",
        ),
    ),
    "odd_rows": Exercise(
        answer=lambda table: _odd(table).any(axis=1),
        cases=_tables_with_glitches,
        mistakes={
            "That is one entry per cell. A row is odd if any of its cells is: .any(axis=1).": (
                lambda x: _odd(x)
            ),
            "Only values that are too high are found. A value can be too low as well.": (
                lambda x: _odd_cells(x)[1].any(axis=1)
            ),
            "These are the rows to keep. Return True for the odd ones.": (
                lambda x: ~_odd(x).any(axis=1)
            ),
            "Every value outside low and high is flagged. Allow 2 × (high − low) more.": (
                lambda x: _odd(x, times=0).any(axis=1)
            ),
        },
        suspects={
            "Taking the quantiles of the whole table. Each column needs its own: axis=0.": (
                lambda x: _odd(x, axis=None).any(axis=1)
            ),
        },
        hints=(
            "Find low and high for each column, mark the odd cells, then look along each row.",
            "np.quantile(table, 0.05, axis=0) gives one value per column. "
            "Join two masks with |, each in its own ( ).",
            "    low = np.quantile(table, 0.05, axis=0)\n    high = ...\n    reach = ...\n"
            "    is_odd = (table < ...) | (table > ...)\n    return is_odd.any(axis=...)",
        ),
    ),
    "state_boundary": Exercise(
        answer=lambda values, fewest: _gap(np.sort(values), fewest, fewest).mean(),
        cases=lambda rng: [
            *((np.array([20, 10, 99, 11, 21]), fewest) for fewest in (1, 2)),
            (np.array([5, 1, 3, 7, 9, 11]), 2),
            *((rng.choice(60, 9, replace=False), fewest) for fewest in (1, 2, 3) * 7),
        ],
        mistakes={
            "That is the widest gap of all, even with too few values on one side.": (
                lambda x, fewest: _gap(np.sort(x), 1, 1).mean()
            ),
            "That is the lower end of the gap. Return its middle.": (
                lambda x, fewest: _gap(np.sort(x), fewest, fewest)[0]
            ),
            "That is the width of the gap. Return its middle.": (
                lambda x, fewest: np.ptp(_gap(np.sort(x), fewest, fewest))
            ),
            "A gap with exactly `fewest` values below it is skipped, but it is allowed.": (
                lambda x, fewest: _gap(np.sort(x), fewest + 1, fewest).mean()
            ),
            "A gap with exactly `fewest` values above it is skipped, but it is allowed.": (
                lambda x, fewest: _gap(np.sort(x), fewest, fewest + 1).mean()
            ),
        },
        suspects={
            "Looking for gaps without sorting the values first.": (
                lambda x, fewest: _gap(x, fewest, fewest).mean()
            ),
            "Dropping `fewest` values at each end. The two values beside a gap count too, "
            "so drop only fewest − 1.": (
                lambda x, fewest: _gap(np.sort(x), fewest + 1, fewest + 1).mean()
            ),
            "Using a position from a shortened array in the whole array. "
            "Add the number of values that you dropped at the start.": (
                lambda x, fewest: _gap_at_wrong_position(x, fewest).mean()
            ),
        },
        hints=(
            "Sort the values. Drop fewest − 1 of them at each end: every gap left is allowed.",
            "Count the slice's end from len(ordered): an end of -0 leaves nothing. Call the slice "
            "`inner`. np.diff(inner).argmax() is the position just below its widest gap.",
            "    ordered = np.sort(values)\n"
            "    inner = ordered[fewest - 1 : len(ordered) - ...]\n"
            "    widest = ...\n    return (inner[widest] + ...) / 2",
        ),
    ),
    "calm_average": Exercise(
        answer=lambda z, length, wild: _average(_calm(z, wild), length),
        cases=lambda rng: [
            (np.array([2, -50, 4, 2]), 2, 4),
            (np.array([1.5, 9, -3, 0.5, 3.5, 2]), 3, 3),
            *((rng.integers(-7, 8, 9), length, 5) for length in (1, 3, 4)),
        ],
        mistakes={
            "The wild values are still in the average. Replace them with 0 first.": (
                lambda z, length, wild: _average(z, length)
            ),
            "A wild value below 0 is still in the average. np.abs drops the sign.": (
                lambda z, length, wild: _average(np.where(z > wild, 0, z), length)
            ),
            "A value exactly `wild` away from 0 is replaced, but it should stay.": (
                lambda z, length, wild: _average(np.where(abs(z) >= wild, 0, z), length)
            ),
            "Wild values are cut back to the size of `wild`. Here they should count as 0.": (
                lambda z, length, wild: _average(z.clip(-wild, wild), length)
            ),
            "The wild rows are left out, so the result is too short. Keep them, as 0.": (
                lambda z, length, wild: _average(z[abs(z) <= wild], length)
            ),
            "The first results are means of fewer rows. Always divide the sum by `length`.": (
                lambda z, n, wild: _average(_calm(z, wild), n) / _average(np.ones(len(z)), n)
            ),
        },
        hints=(
            "Two steps: make a calm copy of z, then take the lesson's moving average of it.",
            "After calm = z.copy(), the line calm[mask] = 0 changes the masked values.",
            "    calm = z.copy()\n    calm[...] = 0\n    result = np.zeros(len(z))\n"
            "    for i in range(len(z)):\n        start = max(..., 0)\n"
            "        result[i] = ... / length\n    return result",
        ),
    ),
    "anomaly_or_changed": Exercise(
        answer=lambda jumped, far, wanders: _verdict(jumped | far & ~wanders, far),
        cases=lambda rng: [
            tuple(np.reshape(masks, (3, 2))) for masks in product([False, True], repeat=6)
        ],
        mistakes={
            'A wandering sensor that is far outside gets "anomaly". Without a jump it is '
            '"changed".': lambda jumped, far, wanders: _verdict(jumped | far, False),
            'A steady sensor that is far outside gets "changed", but it is an "anomaly".': (
                lambda jumped, far, wanders: _verdict(jumped, far)
            ),
            '"changed" hides an alarm here. Test for "anomaly" first.': (
                lambda jumped, far, wanders: (
                    "changed" if any(far & wanders) else _verdict(jumped | far, False)
                )
            ),
            'A jump counts only in a wandering sensor here. In any sensor it is an "anomaly".': (
                lambda jumped, far, wanders: _verdict(np.where(wanders, jumped, far), far)
            ),
        },
        suspects={
            "Using .any() on each mask alone. The same sensor must be far and steady, "
            "so join the masks first.": (
                lambda jumped, far, w: _verdict(any(jumped) or (any(far) and any(~w)), far),
                lambda jumped, far, w: _verdict(any(jumped) or (any(far) and not any(w)), far),
            ),
        },
        hints=(
            'Test for "anomaly" first, then for "changed". A `return` ends the function at once.',
            "far & ~wanders marks the steady sensors that are far outside. Then use .any().",
            '    if jumped.any() or (...).any():\n        return "anomaly"\n'
            '    if ...:\n        return "changed"\n    return ...',
        ),
    ),
    "replay_days": Exercise(
        answer=lambda rows, day: _replay(rows, day).mean(axis=1),
        cases=lambda rng: [
            (np.array([[1], [3], [2], [4], [0], [5]]), 2),
            (related_table(rng, 20, 2), 5),
            (related_table(rng, 40, 3), 8),
        ],
        mistakes={
            "Each day is scored by the day before it alone. Fit on all the earlier days.": (
                lambda x, day: _replay(x, day, lambda x, s, day: x[s - day : s]).mean(axis=1)
            ),
            "Each day is scored by the first day alone. Fit again for each day.": (
                lambda x, day: _replay(x, day, lambda x, s, day: x[:day]).mean(axis=1)
            ),
            "The day that is scored is in the fit too. Fit only on the rows before it.": (
                lambda x, day: _replay(x, day, lambda x, s, day: x[: s + day]).mean(axis=1)
            ),
            "Later days are in the fit too, but a replay must not know the future.": (
                lambda x, day: _replay(
                    x, day, lambda x, s, day: np.vstack([x[:s], x[s + day :]])
                ).mean(axis=1)
            ),
            "These are the D² of single rows. Return one mean for each day.": (
                lambda x, day: _replay(x, day),
                lambda x, day: _replay(x, day).ravel(),
            ),
            "There is an extra 0 for the first day. The result starts with the second day.": (
                lambda x, day: np.append(0, _replay(x, day).mean(axis=1))
            ),
            "The last day is missing.": lambda x, day: _replay(x, day).mean(axis=1)[:-1],
        },
        hints=(
            "Loop over the first row of each day, from the second day on. Its past is above it.",
            "range(day, len(rows), day) counts in steps of `day`. The past is rows[:start].",
            "    means = []\n    for start in range(day, len(rows), day):\n"
            "        space = UnitSpace.fit(...)\n        means.append(space.d2(...).mean())\n"
            "    return np.array(means)",
        ),
    ),
}
