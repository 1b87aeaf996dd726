"""07 Your own data: the small decisions inside `find_anomalies`."""

from typing import Any

import numpy as np
from numpy import isnan, nan

from mt_classroom.tutor.exercise import Exercise


def _tables_with_gaps(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    large = rng.normal(20, 3, (10, 4)).round(1)
    large[[0, 2, 3, 5, 6, 9], 1] = large[:5, 2] = large[7, 3] = nan
    small = np.array([[1, nan, 5], [2, nan, nan], [3, 7, 6], [4, nan, 8]])
    odd = np.array([[0, nan, nan], [2, nan, nan], [3, nan, 6], [-4, 7, 8], [0, 1, 9]])
    return [(small,), (odd,), (odd[3:],), (large,)]


def _complete(table: Any) -> Any:
    return table[~isnan(table).any(axis=1)]


def _words(d2: Any, alarm: Any, gap: str = "not scored") -> Any:
    return np.where(isnan(d2), gap, np.where(alarm, "anomaly", "normal"))


def _steps(table: Any) -> Any:
    return np.diff(table, axis=0)


def _frozen(table: Any, rows: int) -> Any:
    windows = np.lib.stride_tricks.sliding_window_view(table, rows, axis=0)
    return (np.ptp(windows, axis=2) == 0).any(axis=0)


EXERCISES = {
    "codes_to_gaps": Exercise(
        answer=lambda table, code: np.where(table == code, nan, table),
        cases=lambda rng: [
            (np.array([[20.5, -999], [-3, 0], [21, 7]]), -999),
            (np.array([[5, -200, 0], [-300, 9, -200]]), -200),
            (np.array([[1.5, 9999], [2.5, -1]]), 9999),
        ],
        mistakes={
            "The codes have become 0, but a gap is np.nan.": (
                lambda x, code: np.where(x == code, 0, x)
            ),
            "Real readings have become gaps too. They can be negative, so replace only the code.": (
                lambda x, code: np.where(x < 0, nan, x),
                lambda x, code: np.where(x <= code, nan, x),
            ),
            "Only -999 ever becomes a gap. Use `code`.": (
                lambda x, code: np.where(x == -999, nan, x)
            ),
            "The codes are removed, so the table loses its shape. Put NaN in their places.": (
                lambda x, code: x[x != code]
            ),
        },
        hints=(
            "Make a copy that can hold decimals, then write NaN wherever the code is.",
            "table.astype(float) makes such a copy. An array of whole numbers cannot hold NaN.",
            "    result = table.astype(float)\n    result[...] = np.nan\n    return result",
        ),
    ),
    "usable_part": Exercise(
        answer=lambda table: _complete(table[:, isnan(table).mean(axis=0) <= 0.5]),
        cases=_tables_with_gaps,
        mistakes={
            "A mostly empty column has cost good rows. Drop such columns first.": _complete,
            "The columns are right, but rows with a gap are still there.": (
                lambda x: x[:, isnan(x).mean(axis=0) <= 0.5]
            ),
            "A column that is exactly half gaps is dropped, but it must stay.": (
                lambda x: _complete(x[:, isnan(x).mean(axis=0) < 0.5])
            ),
            "Every column with any gap is dropped. Drop only the mostly empty ones.": (
                lambda x: x[:, ~isnan(x).any(axis=0)]
            ),
            "These are the rows that have a gap. ~ turns a mask over.": (
                lambda x: (y := x[:, isnan(x).mean(axis=0) <= 0.5])[isnan(y).any(axis=1)]
            ),
            "Rows are lost for gaps in the dropped columns. Look only at the columns that stay.": (
                lambda x: _complete(x)[:, isnan(x).mean(axis=0) <= 0.5]
            ),
            "The mostly empty columns are kept. Those are the ones to drop.": (
                lambda x: _complete(x[:, isnan(x).mean(axis=0) > 0.5])
            ),
        },
        suspects={
            "Looking for gaps with ==. Nothing equals NaN, not even NaN, so use np.isnan.": (
                lambda x: x
            ),
        },
        hints=(
            "First choose the columns. Then, in that smaller table, choose the rows.",
            "np.isnan(t).mean(axis=0) is each column's share of gaps. .any(axis=1) tests rows.",
            "    narrow = table[:, ... <= 0.5]\n    has_gap = ...\n    return narrow[~has_gap]",
        ),
    ),
    "counter_columns": Exercise(
        answer=lambda table: (_steps(table) > 0).all(axis=0),
        cases=lambda rng: [
            (np.array([[1, 20.5, 60], [2, 20.1, 60], [3, 20.9, 60], [4, 21.2, 60]]),),
            (np.column_stack([rng.normal(size=9), rng.integers(1, 9, 9).cumsum(), -np.arange(9)]),),
            *(
                (rng.choice([-1, 0, 0.5, 1, 1, 2, 3], (n, 6)).cumsum(axis=0),)
                for n in (2, 3, 4, 5) * 3
            ),
        ],
        mistakes={
            "A value that stays the same counts as a rise, but it is none.": (
                lambda x: (_steps(x) >= 0).all(axis=0)
            ),
            "A column with just one rise is flagged. Every step must be a rise: .all.": (
                lambda x: (_steps(x) > 0).any(axis=0)
            ),
            "Only steps of exactly 1 count. A clock can rise by any amount.": (
                lambda x: (_steps(x) == 1).all(axis=0)
            ),
            "That is one answer per step. One per column needs axis=0.": (
                lambda x: (_steps(x) > 0).all(axis=1)
            ),
            "That compares only the last row with the first. Every step must be a rise.": (
                lambda x: x[-1] > x[0]
            ),
        },
        suspects={
            "Asking for n rises. n rows have n − 1 steps, and row 0 has no row before it.": (
                lambda x: np.zeros(x.shape[1], bool)
            ),
        },
        hints=(
            "Compare each row with the row before it. A counter wins every comparison.",
            "table[1:] and table[:-1] are the table shifted by one row. Then .all(axis=0).",
            "    rises = table[1:] > ...\n    return rises.all(axis=...)",
        ),
    ),
    "verdicts": Exercise(
        answer=lambda d2, limit: _words(d2, d2 > limit),
        cases=lambda rng: [
            (np.array([0.5, 7, nan]), 3),
            (np.array([nan, 2, 2.5, 0, nan]), 2),
            (np.array([4.5, 4, 3.5]), 4),
        ],
        mistakes={
            "A gap is called normal. NaN > limit is False, so find it with np.isnan.": (
                lambda d2, limit: _words(d2, d2 > limit, "normal")
            ),
            "A gap is called an anomaly. Ask np.isnan first, and let that verdict stand.": (
                lambda d2, limit: _words(d2, d2 > limit, "anomaly")
            ),
            "A score equal to the limit is called an anomaly, but it is normal.": (
                lambda d2, limit: _words(d2, d2 >= limit)
            ),
            "The words are cut to 6 letters. An array of text has a fixed width, so use a list.": (
                lambda d2, limit: _words(d2, d2 > limit).astype("U6")
            ),
            "That is the verdict of the first score only.": (
                lambda d2, limit: _words(d2, d2 > limit)[0],
                lambda d2, limit: _words(d2, d2 > limit)[:1],
            ),
            "A gap gets two verdicts. With `elif`, only one branch is taken.": (
                lambda d2, limit: np.insert(
                    _words(d2, d2 > limit), np.flatnonzero(isnan(d2)) + 1, "normal"
                )
            ),
        },
        hints=(
            "Each score has three possible verdicts. Ask about the gap first.",
            "np.isnan(score) finds a gap. `elif` means: else, if.",
            "    result = []\n    for score in d2:\n        if ...:\n"
            '            result.append("not scored")\n        elif ...:\n            ...\n'
            "        else:\n            ...\n    return result",
        ),
    ),
    "frozen_columns": Exercise(
        answer=lambda table, streak: _frozen(table, streak),
        cases=lambda rng: [
            (np.array([[1, 5, 2], [2, 5, 3], [2, 5, 2], [3, 6, 3], [3, 7, 2]]), 3),
            (np.array([[1.5, 4], [2.5, 3], [0.5, 4], [0.5, 3]]), 2),
            *((rng.integers(0, 3, (6, 8)), streak) for streak in (2, 3, 3, 4)),
            (np.array([[7, 1, 0.25], [7, 2, 0.5], [7, 3, 0.75]]), 3),
            (rng.integers(0, 2, (9, 8)), 4),
        ],
        mistakes={
            "Only columns that never change are found. One frozen stretch is enough.": (
                lambda x, rows: _frozen(x, len(x))
            ),
            "Only stretches longer than `streak` are found. "
            "3 equal values have only 2 equal steps.": lambda x, rows: _frozen(x, rows + 1),
            "A stretch that lasts to the final row is missed.": (
                lambda x, rows: _frozen(x[:-1], rows)
            ),
            "Equal neighbours count even with a break between them. They must follow each other.": (
                lambda x, rows: (_steps(x) == 0).sum(axis=0) >= rows - 1
            ),
            "Only the last stretch counts. Remember a column once it has been frozen.": (
                lambda x, rows: _frozen(x[-rows:], rows)
            ),
        },
        hints=(
            "Slide a window down the table. Where a column is frozen, its max equals its min.",
            "table[i : i + streak] is a window. Join what you find with what you had, using |.",
            "    frozen = np.full(table.shape[1], False)\n    for i in range(...):\n"
            "        window = ...\n        frozen = frozen | (... == ...)\n    return frozen",
        ),
    ),
}
