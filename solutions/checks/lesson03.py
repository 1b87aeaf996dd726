"""03 MT step by step: from a table to D²."""

from typing import Any

import numpy as np
from numpy.linalg import inv, norm

from helpers.mt.unit_space import UnitSpace
from helpers.tutor.exercise import Exercise

from .made_up import related_table

SMALL = np.array([[1.0, 20], [2, 10], [3, 40], [4, 30], [5, 60], [6, 50]])
N_MINUS_1 = "That happens when the standard deviation divides by n − 1. The MT method divides by n."
WRONG_AXIS = "Wrong axis: axis=1 works along each row. One value per column needs axis=0."
NO_AXIS = "Without axis=0, .mean() and .std() mix all the columns into one number."
REFIT = "You measured `rows` against themselves. What is normal must come from `normal` alone."
NO_INVERSE = "You used R itself. The formula needs its inverse, R⁻¹."
NO_K = "That is k times too large. Divide by k, the number of variables."
ONE_OVER = "1 / R and R**-1 turn over each number separately. The inverse is np.linalg.inv(R)."
K_IS_2 = "You divided by 2. That is k in the lesson, but other data have more variables."
ROOT = "That is D, the square root. The answer is D² itself."


def _tables(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    whole = related_table(rng, 9, 4).round().astype(int)
    return [(SMALL,), (related_table(rng, 7, 3),), (whole,), (related_table(rng, 40, 5),)]


def normal_and_rows(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    cases = [(SMALL, np.array([[2.0, 50], [6, 65], [3, 30]]))]
    for n, k, m in ((12, 3, 5), (30, 5, 8), (20, 4, 4), (15, 3, 1), (25, 2, 9)):
        table = related_table(rng, n + m, k)
        table[n:] += rng.normal(0, 2, (m, k)).round(1)
        table = table.round().astype(int) if k == 4 else table
        cases.append((table[:n], table[n:]))
    return cases


def _z_and_r(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    larger = [(rng.integers(-3, 4, k), _r(related_table(rng, 30, k))) for k in (3, 5)]
    return [(np.array([1.0, -2.0]), np.array([[1, 0.5], [0.5, 1]])), *larger]


def z_scores(normal: Any, rows: Any, **std_options: Any) -> Any:
    return (rows - normal.mean(axis=0)) / normal.std(axis=0, **std_options)


def true_d2(normal: Any, rows: Any) -> np.ndarray:
    return UnitSpace.fit(normal).d2(rows)


def _r(x: Any) -> Any:
    return np.corrcoef(x.T)


def _with(x: Any, y: Any) -> Any:
    return np.corrcoef(x.T, y)[-1, :-1]


def _d2(z: Any, matrix: Any) -> Any:
    return np.sum(z @ matrix * z, axis=-1) / len(matrix)


EXERCISES = {
    "euclidean_distances": Exercise(
        answer=lambda normal, rows: norm(rows - normal.mean(axis=0), axis=1),
        cases=normal_and_rows,
        mistakes={
            "These are the squared distances. Take the root.": (
                lambda x, rows: norm(rows - x.mean(axis=0), axis=1) ** 2
            ),
            "You added down the columns. One distance per row needs a sum with axis=1.": (
                lambda x, rows: norm(rows - x.mean(axis=0), axis=0)
            ),
            "You added up the whole table. One distance per row needs a sum with axis=1.": (
                lambda x, rows: norm(rows - x.mean(axis=0))
            ),
            REFIT: lambda x, rows: norm(rows - rows.mean(axis=0), axis=1),
            NO_AXIS: lambda x, rows: norm(rows - x.mean(), axis=1),
            "You use only two columns. A table can have any number.": (
                lambda x, rows: norm((rows - x.mean(axis=0))[:, :2], axis=1)
            ),
            "Subtract the mean of `normal`, not the whole table.": (
                lambda x, rows: norm(rows - x, axis=1)
            ),
            "Square each difference first, then add them up.": (
                lambda x, rows: abs((rows - x.mean(axis=0)).sum(axis=1))
            ),
        },
        hints=(
            "Subtract the centre from each row. Then Pythagoras: square, add up, take the root.",
            "axis=0 gives one value per column (the centre). axis=1 gives one value per row.",
            "    centred = rows - normal.mean(axis=...)\n    return np.sqrt((...).sum(axis=...))",
        ),
    ),
    "standardize": Exercise(
        answer=lambda x: z_scores(x, x),
        cases=_tables,
        mistakes={
            N_MINUS_1: lambda x: z_scores(x, x, ddof=1),
            WRONG_AXIS: (lambda x: z_scores(x.T, x.T).T, lambda x: x - x.mean(axis=1)),
            NO_AXIS: (
                lambda x: (x - x.mean()) / x.std(),
                lambda x: (x - x.mean(axis=0)) / x.std(),
                lambda x: (x - x.mean()) / x.std(axis=0),
            ),
            "The columns are centred, but not yet divided by their standard deviation.": (
                lambda x: x - x.mean(axis=0)
            ),
            "You divided by the variance. The standard deviation is its root.": (
                lambda x: (x - x.mean(axis=0)) / x.var(axis=0)
            ),
            "Python divides before it subtracts. Put brackets around the subtraction.": (
                lambda x: x - x.mean(axis=0) / x.std(axis=0)
            ),
            "A copy of a whole-number array cuts off decimals. Start from np.zeros(x.shape).": (
                lambda x: z_scores(x, x).astype(x.dtype)
            ),
        },
        hints=(
            "In each column: subtract that column's mean, then divide by its standard deviation.",
            "x.mean(axis=0) and x.std(axis=0) each give one value per column.",
            "    centred = x - ...\n    return centred / ...",
        ),
    ),
    "standardize_like": Exercise(
        answer=lambda normal, rows: z_scores(normal, rows),
        cases=normal_and_rows,
        mistakes={
            REFIT: (
                lambda x, rows: z_scores(rows, rows),
                lambda x, rows: (rows - x.mean(axis=0)) / rows.std(axis=0),
                lambda x, rows: (rows - rows.mean(axis=0)) / x.std(axis=0),
            ),
            N_MINUS_1: lambda x, rows: z_scores(x, rows, ddof=1),
            "You standardised `normal`. Use its mean and std, but on `rows`.": (
                lambda x, rows: z_scores(x, x)
            ),
            NO_AXIS: lambda x, rows: (rows - x.mean()) / x.std(),
        },
        hints=(
            "The ruler is made from `normal`. The thing being measured is `rows`.",
            "Take .mean(axis=0) and .std(axis=0) of one table, and apply them to the other.",
            "    mean = ...\n    std = ...\n    return (rows - mean) / std",
        ),
    ),
    "correlations_with": Exercise(
        answer=lambda x, quality: _with(x, quality),
        cases=lambda rng: [(x, x[:, 0] ** 2 % 7 + x[:, 1]) for (x,) in _tables(rng)],
        mistakes={
            "These are sums of products. A correlation is their mean: divide by n.": (
                lambda x, y: _with(x, y) * len(x)
            ),
            "`quality` must be standardised too.": lambda x, y: _with(x, y) * y.std(),
            "You multiplied the raw values. Standardise both first.": lambda x, y: y @ x / len(x),
            "n and n − 1 are mixed. Divide by n everywhere.": (
                lambda x, y: _with(x, y) * len(x) / (len(x) - 1),
                lambda x, y: _with(x, y) / len(x) * (len(x) - 1),
            ),
            "You divided by the number of columns. Divide by n, the number of rows.": (
                lambda x, y: _with(x, y) * len(x) / x.shape[1]
            ),
            "That is R, each column with each column. Compare each column with `quality`.": (
                lambda x, y: _r(x)
            ),
            "* cannot pair a table with one value per row. Use @, or loop over the columns.": (
                lambda x, y: x * y,
                lambda x, y: y * x,
            ),
            "The last entry is `quality` with itself. Leave it out.": (
                lambda x, y: np.r_[_with(x, y), 1]
            ),
        },
        hints=(
            "A correlation is the mean, over the rows, of one z times the other z.",
            "Your standardize works on `quality` too. (k, n) @ (n values) gives k sums.",
            "    z = standardize(x)\n    z_quality = ...\n    return ... @ z_quality / ...",
        ),
    ),
    "d2_of_row": Exercise(
        answer=lambda z, R: _d2(z, inv(R)),
        cases=_z_and_r,
        mistakes={
            NO_INVERSE: _d2,
            NO_K: lambda z, r: _d2(z, inv(r)) * len(z),
            K_IS_2: lambda z, r: _d2(z, inv(r)) * len(z) / 2,
            ONE_OVER: lambda z, r: _d2(z, 1 / r),
            ROOT: lambda z, r: _d2(z, inv(r)) ** 0.5,
            "* multiplies value by value. Multiplying and adding up is written @.": (
                lambda z, r: z * inv(r) * z / len(z),
                lambda z, r: np.sum(z * inv(r) * z) / len(z),
            ),
        },
        hints=(
            "The two loops multiply z, R⁻¹ and z again, and add everything up.",
            "np.linalg.inv(R) is the inverse, @ multiplies and adds, and len(z) is k.",
            "    R_inv = ...\n    return z @ ... @ ... / ...",
        ),
    ),
    "mahalanobis_d2": Exercise(
        answer=lambda normal, rows: true_d2(normal, rows),
        cases=normal_and_rows,
        mistakes={
            N_MINUS_1: lambda x, rows: true_d2(x, rows) * (len(x) - 1) / len(x),
            NO_INVERSE: lambda x, rows: _d2(z_scores(x, rows), _r(x)),
            NO_K: lambda x, rows: true_d2(x, rows) * x.shape[1],
            K_IS_2: lambda x, rows: true_d2(x, rows) * x.shape[1] / 2,
            "You divided by a number of rows. k is the number of columns.": (
                lambda x, rows: true_d2(x, rows) * x.shape[1] / len(x),
                lambda x, rows: true_d2(x, rows) * x.shape[1] / len(rows),
            ),
            ROOT: lambda x, rows: true_d2(x, rows) ** 0.5,
            "That is the plain distance. D² is its square, divided by k.": (
                lambda x, rows: (true_d2(x, rows) * x.shape[1]) ** 0.5,
                lambda x, rows: (true_d2(x, rows) * x.shape[1] * (len(x) - 1) / len(x)) ** 0.5,
            ),
            ONE_OVER: lambda x, rows: _d2(z_scores(x, rows), 1 / _r(x)),
            REFIT: (
                lambda x, rows: _d2(z_scores(rows, rows), inv(_r(x))),
                lambda x, rows: _d2(z_scores(rows, rows), inv(_r(rows))),
                lambda x, rows: _d2(z_scores(x, rows), inv(_r(rows))),
            ),
            "The correlation is not used, so this measures with circles. R⁻¹ is missing.": (
                lambda x, rows: _d2(z_scores(x, rows), np.eye(x.shape[1]))
            ),
            "The rows are centred, but not divided by the standard deviation.": (
                lambda x, rows: _d2(rows - x.mean(axis=0), inv(_r(x)))
            ),
            "z @ R_inv @ z.T pairs every row with every other. You need each row with itself.": (
                lambda x, rows: z_scores(x, rows) @ inv(_r(x)) @ z_scores(x, rows).T / x.shape[1]
            ),
            NO_AXIS: lambda x, rows: _d2((rows - x.mean()) / x.std(), inv(_r(x))),
            WRONG_AXIS: lambda x, rows: rows - x.mean(axis=1),
            "R is made from the z of the new rows. It must come from `normal`.": (
                lambda x, rows: _d2(z := z_scores(x, rows), inv(z.T @ z / len(x))),
                lambda x, rows: _d2(z := z_scores(x, rows), inv(z.T @ z / len(rows))),
            ),
            "np.corrcoef compares rows. To compare the columns, give it normal.T.": (
                lambda x, rows: _d2(z_scores(x, rows), inv(np.corrcoef(x)))
            ),
            "In R, you divided by the number of new rows. n is the number of normal rows.": (
                lambda x, rows: true_d2(x, rows) * len(rows) / len(x)
            ),
        },
        hints=(
            "Mean, std and R come from `normal`. Then each of `rows` gets its z and its D².",
            "np.corrcoef for R, then your standardize_like and d2_of_row, are the three steps.",
            "    R = np.corrcoef(...)\n    result = []\n"
            "    for z in standardize_like(..., ...):\n        result.append(...)\n"
            "    return np.array(result)",
        ),
    ),
    "most_unusual": Exercise(
        answer=lambda normal, rows: true_d2(normal, rows).argmax(),
        cases=normal_and_rows,
        mistakes={
            "That is the largest D². Return the position of its row.": (
                lambda x, rows: true_d2(x, rows).max()
            ),
            "That is the most normal row. Unusual means a large D².": (
                lambda x, rows: true_d2(x, rows).argmin()
            ),
            "Positions count from 0.": lambda x, rows: true_d2(x, rows).argmax() + 1,
            "That row is the farthest by ruler. Use D², which knows the correlation.": (
                lambda x, rows: norm(rows - x.mean(axis=0), axis=1).argmax()
            ),
            "That is the row itself. Return its position.": (
                lambda x, rows: rows[true_d2(x, rows).argmax()]
            ),
            "That finds the largest raw value. Score the rows with D² first.": (
                lambda x, rows: rows.argmax()
            ),
            "You ranked by the z values alone. Use D², which also needs R⁻¹.": (
                lambda x, rows: norm(z_scores(x, rows), axis=1).argmax()
            ),
        },
        hints=(
            "Score all the rows, then find where the largest score is.",
            "np.max gives the largest value. np.argmax gives its position.",
            "    d2 = mahalanobis_d2(..., ...)\n    return ...",
        ),
    ),
}
