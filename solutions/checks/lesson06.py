"""06 Finding the cause: charts, causes and item selection."""

from typing import Any

import numpy as np
from numpy import log10

from helpers.mt.item_selection import orthogonal_array
from mt_classroom.tutor.exercise import Exercise

from .lesson03 import normal_and_rows, true_d2, z_scores
from .made_up import related_table


def _first_run(alarms: Any, run: int) -> int:
    return next((i for i in range(run - 1, len(alarms)) if alarms[i - run + 1 : i + 1].all()), -1)


def _started(scores: Any, limit: float, run: int) -> int:
    end = _first_run(scores > limit, run)
    return end if end < 0 else end - run + 1


def _nth_alarm(scores: Any, limit: float, run: int) -> int:
    alarms = np.flatnonzero(scores > limit)
    return int(alarms[run - 1]) if len(alarms) >= run else -1


def _without_each(normal: Any, row: Any) -> Any:
    less = [(np.delete(normal, j, 1), np.delete(row, j)) for j in range(len(row))]
    return np.array([true_d2(*pair)[0] for pair in less])


def _drops(normal: Any, row: Any) -> Any:
    return len(row) * true_d2(normal, row) - (len(row) - 1) * _without_each(normal, row)


def _sn_per_row(d2: Any, axis: int = 1) -> Any:
    return -10 * log10(np.mean(1 / d2, axis=axis))


def _with_twins(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    cases = [(np.array([[1, 5, 2.1], [2, 1, 3.9], [3, 4, 6.1], [4, 2, 7.9]]), 0.99)]
    for twin, source, sign in ((3, 1, -1), (4, 0, 1), (1, 2, 1)):
        table = rng.normal(size=(12, 5)).round(2)
        table[:, twin] = sign * 2 * table[:, source] + rng.normal(0, 0.02, 12).round(3)
        cases.append((table, 0.99))
    related = related_table(rng, 20, 4)
    loose = [(rng.normal(size=(8, 5)).round(1), above) for above in (0.3, 0.5, 0.7) * 3]
    return [*cases, (related, 0.999), (related, 0.4), *loose]


def _twins(strength: Any, above: float, part: Any = np.tril, diagonal: int = -1) -> Any:
    return (part(strength, diagonal) > above).any(axis=1)


EXERCISES = {
    "best_run": Exercise(
        answer=lambda d2: _sn_per_row(d2).argmax(),
        cases=lambda rng: [
            (np.array([[100, 100, 1], [10, 10, 10]]),),
            (np.array([[3, 3, 3, 3, 3], [2, 50, 50, 50, 50], [900, 1, 9, 9, 9], [1, 1, 1, 1, 2]]),),
            *((rng.gamma(2, 5, (6, 4)).round(1) + 0.5,) for _ in range(25)),
        ],
        mistakes={
            "That is the S/N itself. Return the position of the run that has it.": (
                lambda d2: _sn_per_row(d2).max()
            ),
            "That run has the largest mean D². The S/N uses the mean of 1 / D².": (
                lambda d2: d2.mean(axis=1).argmax()
            ),
            "That is the worst run. The S/N has a minus sign, and a larger S/N is better.": (
                lambda d2: _sn_per_row(d2).argmin()
            ),
        },
        suspects={
            "Comparing the columns. Each run is a row, so the mean needs axis=1.": (
                lambda d2: _sn_per_row(d2, 0).argmax()
            ),
            "Taking the mean without axis=1, which gives one S/N for the whole table.": (
                lambda d2: 0
            ),
        },
        hints=(
            "Work out one S/N for each row. Then find where the largest is.",
            "1 / d2 works on the whole table. Then .mean(axis=1), np.log10 and np.argmax.",
            "    sn = -10 * np.log10((...).mean(axis=...))\n    return ...",
        ),
    ),
    "gains_from_runs": Exercise(
        answer=lambda plan, sn: np.array([sn[c == 1].mean() - sn[c == 0].mean() for c in plan.T]),
        cases=lambda rng: [
            (orthogonal_array(k).astype(int), rng.integers(0, 12, len(orthogonal_array(k))))
            for k in (3, 5, 6)
        ],
        mistakes={
            "The sign is wrong: with the variable, minus without it.": (
                lambda plan, sn: sn @ (1 - 2 * plan) / (len(sn) / 2)
            ),
            "These are differences of sums. A gain is a difference of means.": (
                lambda plan, sn: sn @ (2 * plan - 1)
            ),
            "That is the mean with the variable. Subtract the mean without it.": (
                lambda plan, sn: sn @ plan / (len(sn) / 2)
            ),
        },
        suspects={
            "Putting 1s and 0s in [ ], where they are positions. "
            "For a mask, compare first: == 1.": (
                lambda plan, sn: [sn[c].mean() - sn[~c].mean() for c in plan.T],
                lambda plan, sn: [sn[c].mean() - sn[1 - c].mean() for c in plan.T],
            ),
            "Using ~ on 1s and 0s. It turns over only a mask, so use == 0.": (
                lambda plan, sn: [sn[c == 1].mean() - sn[~c].mean() for c in plan.T],
            ),
        },
        hints=(
            "Each column of the plan splits the runs into two groups. Compare their mean S/N.",
            "plan[:, j] == 1 is a mask over the runs, and ~ turns it over.",
            "    gains = []\n    for j in range(plan.shape[1]):\n        used = ...\n"
            "        gains.append(... - ...)\n    return np.array(gains)",
        ),
    ),
    "first_alarm": Exercise(
        answer=lambda scores, limit, streak: _first_run(scores > limit, streak),
        cases=lambda rng: (
            [
                (np.array(scores), 2, run)
                for scores in ([1, 3, 1, 3, 4, 5, 1], [3, 2, 3, 3, 1, 1.5], [2.5, 1, 0.5, 1, 4, 6])
                for run in (2, 3, 1)
            ]
            + [
                (rng.integers(2, 9, 10), limit, run)
                for limit in (3, 4, 5, 8)
                for run in (1, 2, 3, 4)
            ]
        ),
        mistakes={
            "That is where the streak starts. The buzzer sounds on its last row.": _started,
            "Alarms are counted even if they do not follow each other. "
            "A normal row ends a streak.": _nth_alarm,
            "A score equal to the limit counts as an alarm, but it is none.": (
                lambda x, c, run: _first_run(x >= c, run)
            ),
            "That is the first alarm, whatever `streak` is.": (
                lambda x, limit, run: _first_run(x > limit, 1)
            ),
            "When there is no such streak, the result must be -1.": (
                lambda x, c, run: end if (end := _first_run(x > c, run)) >= 0 else None
            ),
            "Positions count from 0. Yours is one too high.": (
                lambda x, c, run: end + 1 if (end := _first_run(x > c, run)) >= 0 else -1
            ),
            "That is the position for a streak that is one longer.": (
                lambda x, c, run: _first_run(x > c, run + 1)
            ),
        },
        suspects={
            "Giving up too early. `return -1` belongs after the loop.": (
                lambda x, c, run: _first_run(x[:run] > c, run),
                lambda x, c, run: _first_run(x[:1] > c, run),
            ),
        },
        hints=(
            "Walk through the scores, and keep count of how many alarms in a row you have seen.",
            "Use `for i in range(len(scores))`. A `return` inside the loop ends it at once.",
            "    count = 0\n    for i in range(len(scores)):\n        if ...:\n"
            "            count += 1\n        else:\n            count = ...\n"
            "        if count == streak:\n            return ...\n    return -1",
        ),
    ),
    "twin_columns": Exercise(
        answer=lambda normal, above: _twins(abs(np.corrcoef(normal.T)), above),
        cases=_with_twins,
        mistakes={
            "A twin with a negative correlation is missed. np.abs drops the sign.": (
                lambda x, above: _twins(np.corrcoef(x.T), above)
            ),
            "Both twins are flagged. Flag only the later one, so that one of them stays.": (
                lambda x, above: (abs(np.corrcoef(x.T)) > above).sum(axis=1) > 1
            ),
            "The earlier twin is flagged. Flag the later one.": (
                lambda x, above: _twins(abs(np.corrcoef(x.T)), above, np.triu, 1)
            ),
            "These are always the twins above 0.99. They must follow `above`.": (
                lambda x, _: _twins(abs(np.corrcoef(x.T)), 0.99)
            ),
            "Only the column just before counts. "
            "One twin among all the earlier columns is enough.": (
                lambda x, above: np.r_[False, abs(np.corrcoef(x.T)).diagonal(1) > above]
            ),
        },
        suspects={
            "Comparing a column with itself, or leaving the ( ) off .any. "
            "Either flags every column.": lambda x, above: np.ones(x.shape[1], bool),
            "Correlating the rows. To compare the columns, np.corrcoef needs normal.T.": (
                lambda x, above: _twins(abs(np.corrcoef(x)), above),
                lambda x, above: _twins(abs(np.corrcoef(x)), above)[: x.shape[1]],
            ),
        },
        hints=(
            "For column j, look at its correlations with columns 0 to j − 1.",
            "Those are R[j, :j]. mask.any() is True if at least one entry is.",
            "    R = np.corrcoef(normal.T)\n    result = []\n    for j in range(len(R)):\n"
            "        result.append((np.abs(...) > above).any())\n    return np.array(result)",
        ),
    ),
    "drops_by_refitting": Exercise(
        answer=lambda normal, row: _drops(normal, row),
        cases=lambda rng: [(x, rows[0]) for x, rows in normal_and_rows(rng)],
        mistakes={
            "That is one D² minus the other. Multiply each by its own number of variables first.": (
                lambda x, row: true_d2(x, row) - _without_each(x, row)
            ),
            "That is what remains without the variable. Return how much is lost.": (
                _without_each,
                lambda x, row: (len(row) - 1) * _without_each(x, row),
            ),
            "That is k times too small. Compare k·D² with (k − 1)·D².": (
                lambda x, row: _drops(x, row) / len(row)
            ),
            "Each drop is an array of one value. space.d2 gives an array, so take its entry [0].": (
                lambda x, row: _drops(x, row)[:, None]
            ),
            "These are the squared z values, which ignore the correlation. Refit instead.": (
                lambda x, row: z_scores(x, row) ** 2
            ),
        },
        suspects={
            "Multiplying the smaller unit space's D² by k. It has k − 1 variables.": (
                lambda x, row: len(row) * (true_d2(x, row) - _without_each(x, row))
            ),
        },
        hints=(
            "Score the row once with all k variables, then k more times with one left out.",
            "keep = np.arange(k) != j is a mask. Use normal[:, keep] and row[keep].",
            "    k = len(row)\n    full = k * UnitSpace.fit(normal).d2(row)[0]\n    drops = []\n"
            "    for j in range(k):\n        keep = ...\n        drops.append(full - ...)\n"
            "    return np.array(drops)",
        ),
    ),
}
