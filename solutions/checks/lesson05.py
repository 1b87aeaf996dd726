"""05 Choosing a threshold: limits, and how to judge them."""

from functools import cache
from typing import Any

import numpy as np

from helpers.mt.thresholds import sweep_thresholds
from mt_classroom.tutor.exercise import Exercise

EQUAL = "A score equal to the threshold counts as an alarm, but it is none."


def labelled_scores(rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    return [
        (np.array([0.5, 1, 1.5, 2, 3]), np.array([1.5, 2.5, 4, 6])),
        (np.array([3, 1, 2, 2, 4, 1, 3]), np.array([5, 2, 3])),
        (rng.gamma(4, 0.3, 30).round(1), rng.gamma(4, 0.7, 12).round(1)),
    ]


def _close_costs(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    grid = np.array([0.7, 1.2, 2, 3, 4.5])
    cases = [(*pair, grid, cost) for pair in labelled_scores(rng) for cost in (10, 0.3, 1.7)]
    for cost in (0.5, 1, 2, 3) * 6:  # whole numbers, for ties
        cases.append((rng.integers(0, 6, 7), rng.integers(2, 8, 4), rng.permutation(8), cost))
    return cases


@cache
def _rows_needed(k: int, rate: float, factor: float, divide_by: int) -> int:
    from scipy.special import chdtri, fdtri

    n = np.arange(k + 1, 500)  # enough for every input here
    exact = (n + 1) / (n - k) * fdtri(k, n - k, 1 - rate)
    return int(n[np.argmax(exact <= factor * chdtri(k, rate) / divide_by)])


def _precision_recall(normal: Any, anomalies: Any, threshold: float) -> tuple[float, float]:
    sweep = sweep_thresholds(normal, anomalies, [threshold])
    return sweep.precision[0], sweep.recall[0]


def _costs(normal: Any, anomalies: Any, grid: Any, miss: float, false_alarm: float = 1) -> Any:
    false_alarms = (normal > grid[:, None]).sum(axis=1)
    return false_alarm * false_alarms + miss * (anomalies <= grid[:, None]).sum(axis=1)


EXERCISES = {
    "alarms_per_day": Exercise(
        answer=lambda normal_scores, limit, minutes: (
            (normal_scores > limit).mean() * 1440 / minutes
        ),
        cases=lambda rng: [
            (x, c, m) for x, _ in labelled_scores(rng) for c, m in ((2, 60), (1, 7))
        ],
        mistakes={
            EQUAL: lambda x, limit, minutes: (x >= limit).mean() * 1440 / minutes,
            "That is the false-alarm rate. Multiply by the number of rows in a day.": (
                lambda x, limit, minutes: (x > limit).mean()
            ),
            "That is too large by the number of scores. "
            "It needs the share that alarms, not the count.": (
                lambda x, limit, minutes: (x > limit).sum() * 1440 / minutes
            ),
            "Your result grows with `minutes`. "
            "But more minutes between rows mean fewer rows in a day.": (
                lambda x, limit, minutes: (x > limit).mean() * 1440 * minutes
            ),
            "That is 60 times too small. A day has 24 × 60 minutes.": (
                lambda x, c, minutes: (x > c).mean() * 24 / minutes
            ),
        },
        hints=(
            "Alarms per day = the share of rows that alarm × the number of rows in a day.",
            "The mean of a mask is a share. A day has 24 * 60 minutes.",
            "    rate = np.mean(...)\n    rows_per_day = ...\n    return rate * rows_per_day",
        ),
    ),
    "rows_needed": Exercise(
        answer=lambda k, rate, factor: _rows_needed(k, rate, factor, k),
        cases=lambda rng: [
            (2, 0.01, 1.5),
            (10, 0.05, 1.2),
            (33, 0.01, 1.25),
            (1, 0.5, 7),
            (8, 0.2, 4),
        ],
        mistakes={
            "One too many. The n before that one is good enough already.": (
                lambda k, rate, factor: _rows_needed(k, rate, factor, k) + 1
            ),
            "One too few. That is the last n that is not good enough.": (
                lambda k, rate, factor: _rows_needed(k, rate, factor, k) - 1
            ),
            "That is always k + 1, the first n to try. "
            "Look at the test, and at when you return.": lambda k, rate, factor: k + 1,
            "That is always 4999. Return as soon as one n is good enough.": (
                lambda k, rate, factor: 4999
            ),
        },
        suspects={
            "Turning the test round. Return the first n with exact <= factor * chi2.": (
                lambda k, rate, factor: k + 1 if _rows_needed(k, rate, factor, k) > k + 1 else None
            ),
            "Giving .ppf the rate. It wants the share below the limit: 1 − rate.": (
                lambda k, rate, factor: _rows_needed(k, 1 - rate, factor, k)
            ),
            "Not dividing the χ² value by k. Only then is it a limit on D².": (
                lambda k, rate, factor: _rows_needed(k, rate, factor, 1)
            ),
        },
        hints=(
            "Try n = k + 1, k + 2, and so on. Stop at the first whose limit is low enough.",
            "range(k + 1, 5000) counts for you, and `return` inside an `if` ends the loop.",
            "    goal = factor * stats.chi2.ppf(1 - rate, k) / k\n"
            "    for n in range(k + 1, 5000):\n        exact = ...\n"
            "        if ...:\n            return n",
        ),
    ),
    "rarity": Exercise(
        answer=lambda held_out, score: (np.sum(held_out >= score) + 1) / (len(held_out) + 1),
        cases=lambda rng: [(x, score) for x, _ in labelled_scores(rng) for score in (1.7, 2, 99)],
        mistakes={
            "The new score is missing from a count. "
            "It belongs to the group, and is as high as itself.": (
                lambda x, score: np.mean(x >= score),
                lambda x, score: np.sum(x >= score) / (len(x) + 1),
                lambda x, score: (np.sum(x >= score) + 1) / len(x),
            ),
            "An equal score is not counted, but it is 'at least as high'.": (
                lambda x, score: (np.sum(x > score) + 1) / (len(x) + 1)
            ),
            "That counts the lower scores. Count those that are at least as high.": (
                lambda x, score: (np.sum(x <= score) + 1) / (len(x) + 1),
                lambda x, score: (np.sum(x < score) + 1) / (len(x) + 1),
            ),
        },
        suspects={
            "Leaving out the brackets around a + 1, so that Python divides first.": (
                lambda x, score: (np.sum(x >= score) + 1) / len(x) + 1,
                lambda x, score: np.sum(x >= score) + 1 / (len(x) + 1),
            ),
        },
        hints=(
            "The group has m + 1 scores. The new one is always at least as high as itself.",
            "Sum a mask to count the held-out scores that are >= the new one.",
            "    as_high = np.sum(...) + 1\n    return as_high / (...)",
        ),
    ),
    "precision_recall": Exercise(
        answer=lambda normal_scores, anomaly_scores, threshold: _precision_recall(
            normal_scores, anomaly_scores, threshold
        ),
        cases=lambda rng: (
            [(*pair, t) for pair in labelled_scores(rng) for t in (1.2, 2, 99)]
            + [(np.array([1, 5]), np.array([2]), 3), (np.array([1, 2]), np.array([2, 5]), 3)]
        ),
        mistakes={
            "Precision and recall are swapped.": (
                lambda *inputs: _precision_recall(*inputs)[::-1],
                lambda x, y, t: _precision_recall(x, y, t)[:: 1 if t == 99 else -1],
            ),
            EQUAL: lambda x, y, t: _precision_recall(x, y, t - 1e-9),
            "With no alarms at all, the precision must be 1. Use `if` for that case.": (
                lambda x, y, t: ((y > t).sum() / ((x > t).sum() + (y > t).sum()), (y > t).mean()),
                lambda x, y, t: (_precision_recall(x, y, t)[0] * (t < 99), (y > t).mean()),
            ),
            "With false alarms and no hits, precision is 0, because every alarm was wrong.": (
                lambda x, y, t: _precision_recall(x, y, t) if (y > t).any() else (1, 0)
            ),
        },
        hints=(
            "Count hits and false alarms. Precision is out of all alarms, recall of all anomalies.",
            "Sum two masks. Test `if hits + false_alarms == 0:` before you divide.",
            "    hits = ...\n    false_alarms = ...\n    if hits + false_alarms == 0:\n"
            "        return 1, 0\n    return ..., ...",
        ),
    ),
    "cheapest_threshold": Exercise(
        answer=lambda normal_scores, anomaly_scores, thresholds, miss_cost: thresholds[
            _costs(normal_scores, anomaly_scores, thresholds, miss_cost).argmin()
        ],
        cases=_close_costs,
        mistakes={
            "That is the position. Return the threshold at that position.": (
                lambda *inputs: _costs(*inputs).argmin()
            ),
            "That is the lowest cost. Return the threshold that has it.": (
                lambda *inputs: _costs(*inputs).min()
            ),
            "That is the most expensive threshold.": (
                lambda x, y, grid, cost: grid[_costs(x, y, grid, cost).argmax()]
            ),
            "When costs tie, return the first of those thresholds. Yours is the last.": (
                lambda x, y, grid, cost: grid[::-1][_costs(x, y, grid[::-1], cost).argmin()]
            ),
        },
        suspects={
            "Putting miss_cost on the false alarms. A miss is an anomaly with no alarm.": (
                lambda x, y, grid, cost: grid[_costs(x, y, grid, 1, cost).argmin()]
            ),
            "Not counting an anomaly that equals the threshold. "
            "It gives no alarm, so it is a miss.": (
                lambda x, y, grid, cost: grid[_costs(x, y + 1e-9, grid, cost).argmin()]
            ),
            "Counting the hits. A miss is an anomaly at or below the threshold.": (
                lambda x, y, grid, cost: grid[_costs(x, y, grid, -cost).argmin()]
            ),
        },
        hints=(
            "Make a list with the cost of each threshold. Then find where it is smallest.",
            "A miss is `anomaly_scores <= threshold`. np.argmin finds the smallest cost.",
            "    costs = []\n    for threshold in thresholds:\n        costs.append(...)\n"
            "    return thresholds[...]",
        ),
    ),
    "auc_by_pairs": Exercise(
        answer=lambda normal_scores, anomaly_scores: (
            sweep_thresholds(normal_scores, anomaly_scores).auc
        ),
        cases=labelled_scores,
        mistakes={
            "A tie must count as half a win. Yours counts as none.": (
                lambda x, y: (y[:, None] > x).mean()
            ),
            "A tie must count as half a win. Yours counts as a whole one.": (
                lambda x, y: (y[:, None] >= x).mean()
            ),
            "That is 1 − AUC. The anomaly wins when its score is the higher one.": (
                lambda x, y: sweep_thresholds(y, x).auc
            ),
            "That is the number of wins. Divide by the number of pairs.": (
                lambda x, y: sweep_thresholds(x, y).auc * len(x) * len(y)
            ),
        },
        suspects={
            "Leaving out the brackets around the product that you divide by.": (
                lambda x, y: sweep_thresholds(x, y).auc * len(y) ** 2
            ),
        },
        hints=(
            "For each anomaly, count the normal scores below it, and half of those equal to it.",
            "Loop over the anomalies, and use masks on `normal_scores` inside the loop.",
            "    wins = 0\n    for score in anomaly_scores:\n        wins += ... + 0.5 * ...\n"
            "    return wins / (... * ...)",
        ),
    ),
}
