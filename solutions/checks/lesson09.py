"""09 VAE anomaly detection: scores, and honest tests of them."""

from typing import Any

import numpy as np

from helpers.mt.thresholds import sweep_thresholds
from mt_classroom.tutor.exercise import Exercise

from .lesson03 import normal_and_rows
from .lesson05 import labelled_scores


def _digit_cases(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    cases = []
    for normal, hard, common, low in ((1, 7, 4, 2), (4, 9, 0, 3), (8, 0, 5, 2)):
        labels = np.r_[0:10, 0:10, [common] * 4]
        scores = np.where(labels == normal, 1, rng.integers(5, 9, 24))
        scores[[hard, 22, 23]] = low, 2, 2  # one miss in two, and two misses in six
        cases.append((scores, labels, normal, 3))
    while len(cases) < 30:
        labels = rng.permutation(np.repeat(np.arange(10), rng.integers(2, 6, 10)))
        normal, threshold = int(rng.integers(10)), int(rng.integers(2, 6))
        scores = np.where(labels == normal, 1, rng.integers(1, 10, len(labels)))
        shares = sorted(np.mean(scores[labels == d] <= threshold) for d in range(10) if d != normal)
        if shares[-1] > shares[-2]:  # the exercise does not say what to do with a tie
            cases.append((scores, labels, normal, threshold))
    return cases


def _most(measure: Any, mask: Any, labels: Any, skip: int) -> Any:
    return np.argmax([measure(mask[labels == digit]) * (digit != skip) for digit in range(10)])


def _place(wrongness: Any, width: int) -> Any:
    return divmod(wrongness.argmax(), width)


def _error(images: Any, rebuilt: Any) -> Any:
    return ((images - rebuilt) ** 2).sum(axis=1)


def _miss_cases(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    scores, truth = np.array([0.5, 2, 1, 6, 1.5]), np.array([False, True, True, True, False])
    return [
        (scores, truth, 3),
        (scores, truth, 2),
        *((rng.permutation(n) / 2, rng.random(n) < 0.6, 3) for n in (8, 10, 12, 20)),
    ]


def _f_at_best_of(choose: tuple[Any, Any], judge: tuple[Any, Any]) -> float:
    return sweep_thresholds(*judge, [sweep_thresholds(*choose).best_threshold]).f[0]


def _lost(normal: Any, rows: Any, mean: Any, column: int = -1, add_back: bool = False) -> Any:
    direction = np.linalg.eigh(np.cov(normal.T))[1][:, [column]]
    return _error(rows if add_back else rows - mean, (rows - mean) @ direction @ direction.T)


EXERCISES = {
    "hardest_digit": Exercise(
        answer=lambda scores, labels, normal_digit, threshold: _most(
            np.mean, scores <= threshold, labels, normal_digit
        ),
        cases=_digit_cases,
        mistakes={
            "That is the normal digit. Its low scores are right, so leave it out.": (
                lambda x, labels, normal, t: _most(np.mean, x <= t, labels, -1),
                lambda x, labels, normal, t: normal,
            ),
            "That digit has the most misses. Compare shares: the groups differ in size.": (
                lambda x, labels, normal, t: _most(np.sum, x <= t, labels, normal)
            ),
            "That digit is found most often. A miss is a score at or below the threshold.": (
                lambda x, labels, normal, t: _most(np.mean, x > t, labels, normal)
            ),
        },
        suspects={
            "Not counting a score equal to the threshold. "
            "It gives no alarm, so it is a miss too.": (
                lambda x, labels, normal, t: _most(np.mean, x < t, labels, normal)
            ),
            "Skipping the normal digit in a list, whose positions are then no longer the digits.": (
                lambda x, labels, normal, t: (
                    (d := _most(np.mean, x <= t, labels, normal)) - (d > normal)
                )
            ),
            "Never trying the digit 0.": (
                lambda x, labels, normal, t: _most(np.mean, (x <= t) & (labels > 0), labels, normal)
            ),
        },
        hints=(
            "For each digit but the normal one, find the share of its images with no alarm.",
            "Fill np.zeros(10) with the shares. np.argmax then gives the digit itself.",
            "    missed = np.zeros(10)\n    for digit in range(10):\n        if digit != ...:\n"
            "            missed[digit] = np.mean(scores[...] <= threshold)\n    return ...",
        ),
    ),
    "worst_pixel": Exercise(
        answer=lambda image, rebuilt, width: _place(abs(image - rebuilt), width),
        cases=lambda rng: [
            (np.array([0, 1, 0, 0, 1, 0]), np.array([0, 0.8, 0.1, 0.1, 0.9, 0.7]), 3),
            *(
                (rng.random(n).round(3), rng.random(n).round(3), w)
                for n, w in ((12, 4), (35, 7), (12, 2), (18, 6), (24, 3), (20, 5))
            ),
            (np.eye(10)[7], np.full(10, 0.2), 5),
        ],
        mistakes={
            "Only differences in one direction count. Drop the sign with np.abs.": (
                lambda x, y, width: _place(x - y, width),
                lambda x, y, width: _place(y - x, width),
            ),
            "Row and column are swapped.": lambda x, y, width: _place(abs(x - y), width)[::-1],
            "That is the pixel's number. Turn it into a row and a column.": (
                lambda x, y, width: abs(x - y).argmax()
            ),
            "That is the place in a picture 28 wide. Use `width`.": (
                lambda x, y, _: _place(abs(x - y), 28)
            ),
            "The row must be a whole number. Divide with //.": (
                lambda x, y, width: ((i := abs(x - y).argmax()) / width, i % width)
            ),
        },
        suspects={
            "Using the largest difference itself. You need its position: np.argmax.": (
                lambda x, y, width: divmod(abs(x - y).max(), width)
            ),
        },
        hints=(
            "Find the number of the worst pixel. Then: how many full rows come before it?",
            "np.argmax(np.abs(...)) gives the number. // gives the row, and % the column.",
            "    number = np.argmax(...)\n    return number // ..., ...",
        ),
    ),
    "worst_misses": Exercise(
        answer=lambda scores, is_anomaly, threshold: [
            i for i in scores.argsort() if is_anomaly[i] and scores[i] <= threshold
        ],
        cases=_miss_cases,
        mistakes={
            "These are the right images, but in their old order. Sort them by score.": (
                lambda x, truth, t: np.flatnonzero(truth & (x <= t))
            ),
            "These are positions among the misses only. Return positions in `scores`.": (
                lambda x, truth, t: x[truth & (x <= t)].argsort()
            ),
            "These are the scores. Return their positions.": (
                lambda x, truth, t: np.sort(x[truth & (x <= t)])
            ),
            "A score equal to the threshold is left out. It gives no alarm, so it is a miss too.": (
                lambda x, truth, t: [i for i in x.argsort() if truth[i] and x[i] < t]
            ),
        },
        suspects={
            "Using an unsorted mask on the sorted positions. "
            "Put the mask in the same order first.": (
                lambda x, truth, t: x.argsort()[truth & (x <= t)]
            ),
        },
        hints=(
            "Go through the positions from the lowest score up, and keep those that are misses.",
            "order = np.argsort(scores). Then mask[order] is the mask in that same order.",
            "    missed = is_anomaly & (...)\n"
            "    order = np.argsort(scores)\n    return order[...]",
        ),
    ),
    "honest_f": Exercise(
        answer=lambda val_normal, val_anomalies, test_normal, test_anomalies: _f_at_best_of(
            (val_normal, val_anomalies), (test_normal, test_anomalies)
        ),
        cases=lambda rng: [
            (x, y, x + shift, y[1:] + shift) for x, y in labelled_scores(rng) for shift in (1, -0.6)
        ],
        mistakes={
            "That is the best F of the test scores, which looks too good. Choose on validation.": (
                lambda a, b, c, d: _f_at_best_of((c, d), (c, d))
            ),
            "That is the F of the validation scores. Measure on the test scores.": (
                lambda a, b, c, d: _f_at_best_of((a, b), (a, b))
            ),
            "Validation and test have changed places.": (
                lambda a, b, c, d: _f_at_best_of((c, d), (a, b))
            ),
            "That is the right F, in an array. Take its entry [0].": (
                lambda a, b, c, d: [_f_at_best_of((a, b), (c, d))]
            ),
        },
        hints=(
            "Two sweeps: one chooses the threshold, the other measures only that threshold.",
            "A sweep has .best_threshold and .f. A third input, a list, gives it your thresholds.",
            "    threshold = sweep_thresholds(..., ...).best_threshold\n"
            "    return sweep_thresholds(..., ..., [threshold]).f[0]",
        ),
    ),
    "pca_error": Exercise(
        answer=lambda normal, rows: _lost(normal, rows, normal.mean(axis=0)),
        cases=normal_and_rows,
        mistakes={
            "That is the error of rows centred on their own mean. Use the mean of `normal`.": (
                lambda x, rows: _lost(x, rows, rows.mean(axis=0))
            ),
            "That is the error for the direction with the least spread. The widest is the last.": (
                lambda x, rows: _lost(x, rows, x.mean(axis=0), 0)
            ),
            "That is the root of the error. Return the sum of the squares.": (
                lambda x, rows: _lost(x, rows, x.mean(axis=0)) ** 0.5
            ),
        },
        suspects={
            "Not centring the rows. Subtract the mean of `normal` first.": (
                lambda x, rows: _lost(x, rows, 0)
            ),
            "Comparing centred rows with rows that are not centred.": (
                lambda x, rows: _lost(x, rows, x.mean(axis=0), add_back=True)
            ),
        },
        hints=(
            "Centre the rows, encode them, decode them, and compare with the centred rows.",
            "[:, -1:] keeps the last column as a table. Encode with @ it, decode with @ its .T.",
            "    direction = np.linalg.eigh(np.cov(normal.T)).eigenvectors[:, -1:]\n"
            "    centred = ...\n    rebuilt = centred @ ... @ ...\n    return (...).sum(axis=1)",
        ),
    ),
}
