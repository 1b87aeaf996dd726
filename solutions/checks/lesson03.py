"""03 MT step by step: from a table to D²."""

from typing import Any

import numpy as np
from numpy.linalg import inv, norm

from helpers.mt.unit_space import UnitSpace
from mt_classroom.tutor.exercise import Exercise

from .made_up import related_table

SMALL = np.array([[1.0, 20], [2, 10], [3, 40], [4, 30], [5, 60], [6, 50]])
N_MINUS_1 = "Dividing by n − 1 in a standard deviation or in R. The MT method divides by n."
WRONG_AXIS = "Using axis=1, which works along each row. One value per column needs axis=0."
NO_AXIS = "Leaving out axis=0, so that .mean() or .std() mixes all the columns into one number."
REFIT = "Measuring `rows` against themselves. What is normal must come from `normal` alone."
NO_INVERSE = "Using R itself. The formula needs its inverse, R⁻¹."
NO_K = "That is k times too large, where k is the number of variables."
ONE_OVER = "Writing 1 / R or R**-1, which turns over each number. The inverse is np.linalg.inv(R)."
K_IS_2 = "Dividing by 2. That is k in the lesson, but other data have more variables."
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


def _close_calls(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    """Many tables, because one position can be right by luck."""
    tables = [related_table(rng, 16, k) for k in (2, 3, 4) * 6]
    return normal_and_rows(rng) + [(table[:9], table[9:]) for table in tables]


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
            "That is one value per column. One distance per row needs a sum with axis=1.": (
                lambda x, rows: norm(rows - x.mean(axis=0), axis=0)
            ),
            "That is one value for the whole table. "
            "One distance per row needs a sum with axis=1.": (
                lambda x, rows: norm(rows - x.mean(axis=0))
            ),
            "Only the first two columns count. A table can have any number.": (
                lambda x, rows: norm((rows - x.mean(axis=0))[:, :2], axis=1)
            ),
            "The differences cancel each other. Square each one first, then add them up.": (
                lambda x, rows: abs((rows - x.mean(axis=0)).sum(axis=1))
            ),
        },
        suspects={
            REFIT: lambda x, rows: norm(rows - rows.mean(axis=0), axis=1),
            NO_AXIS: lambda x, rows: norm(rows - x.mean(), axis=1),
            "Subtracting the whole of `normal`. Subtract its mean.": (
                lambda x, rows: norm(rows - x, axis=1)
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
            "The columns are centred, but not yet divided by their standard deviation.": (
                lambda x: x - x.mean(axis=0)
            ),
            "The columns are divided by their variance. The standard deviation is its root.": (
                lambda x: (x - x.mean(axis=0)) / x.var(axis=0)
            ),
            "A whole-number table loses its decimals. np.zeros(x.shape) has room for them.": (
                lambda x: z_scores(x, x).astype(x.dtype)
            ),
        },
        suspects={
            N_MINUS_1: lambda x: z_scores(x, x, ddof=1),
            WRONG_AXIS: (lambda x: z_scores(x.T, x.T).T, lambda x: x - x.mean(axis=1)),
            NO_AXIS: (
                lambda x: (x - x.mean()) / x.std(),
                lambda x: (x - x.mean(axis=0)) / x.std(),
                lambda x: (x - x.mean()) / x.std(axis=0),
            ),
            "Leaving out the brackets around the subtraction, so that Python divides first.": (
                lambda x: x - x.mean(axis=0) / x.std(axis=0)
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
            "These are the z values of `normal`. Use its mean and std, but on `rows`.": (
                lambda x, rows: z_scores(x, x)
            ),
        },
        suspects={
            REFIT: (
                lambda x, rows: z_scores(rows, rows),
                lambda x, rows: (rows - x.mean(axis=0)) / rows.std(axis=0),
                lambda x, rows: (rows - rows.mean(axis=0)) / x.std(axis=0),
            ),
            N_MINUS_1: lambda x, rows: z_scores(x, rows, ddof=1),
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
            "These are n times too large. A correlation is a mean of products, not their sum.": (
                lambda x, y: _with(x, y) * len(x)
            ),
            "These are mean products of the raw values. Standardise both first.": (
                lambda x, y: y @ x / len(x)
            ),
            "That is R, each column with each column. Compare each column with `quality`.": (
                lambda x, y: _r(x)
            ),
            "The last entry is `quality` with itself. Leave it out.": (
                lambda x, y: np.r_[_with(x, y), 1]
            ),
        },
        suspects={
            "Not dividing `quality` by its standard deviation. It must be standardised too.": (
                lambda x, y: _with(x, y) * y.std()
            ),
            "Mixing n and n − 1. Divide by n everywhere.": (
                lambda x, y: _with(x, y) * len(x) / (len(x) - 1),
                lambda x, y: _with(x, y) / len(x) * (len(x) - 1),
            ),
            "Dividing by the number of columns. Divide by n, the number of rows.": (
                lambda x, y: _with(x, y) * len(x) / x.shape[1]
            ),
            "Pairing a table with one value per row by *. Use @, or loop over the columns.": (
                lambda x, y: x * y,
                lambda x, y: y * x,
            ),
        },
        hints=(
            "A correlation is the mean, over the rows, of one z times the other z.",
            "Standardise `quality` with its .mean() and .std(). (k, n) @ (n values) gives k sums.",
            "    z = standardize(x)\n    z_quality = ...\n    return ... @ z_quality / ...",
        ),
    ),
    "d2_of_row": Exercise(
        answer=lambda z, R: _d2(z, inv(R)),
        cases=_z_and_r,
        mistakes={
            NO_K: lambda z, r: _d2(z, inv(r)) * len(z),
            ROOT: lambda z, r: _d2(z, inv(r)) ** 0.5,
        },
        suspects={
            NO_INVERSE: _d2,
            K_IS_2: lambda z, r: _d2(z, inv(r)) * len(z) / 2,
            ONE_OVER: lambda z, r: _d2(z, 1 / r),
            "Using *, which works value by value. Multiplying and adding up is written @.": (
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
            NO_K: lambda x, rows: true_d2(x, rows) * x.shape[1],
            ROOT: lambda x, rows: true_d2(x, rows) ** 0.5,
            "That is the plain distance. D² is its square, divided by k.": (
                lambda x, rows: (true_d2(x, rows) * x.shape[1]) ** 0.5,
                lambda x, rows: (true_d2(x, rows) * x.shape[1] * (len(x) - 1) / len(x)) ** 0.5,
            ),
            "The correlation has no effect, so this measures with circles. It needs R⁻¹.": (
                lambda x, rows: _d2(z_scores(x, rows), np.eye(x.shape[1]))
            ),
            "This pairs every row with every other. "
            "Only the diagonal, each row with itself, is D².": (
                lambda x, rows: z_scores(x, rows) @ inv(_r(x)) @ z_scores(x, rows).T / x.shape[1]
            ),
        },
        suspects={
            N_MINUS_1: lambda x, rows: true_d2(x, rows) * (len(x) - 1) / len(x),
            NO_INVERSE: lambda x, rows: _d2(z_scores(x, rows), _r(x)),
            K_IS_2: lambda x, rows: true_d2(x, rows) * x.shape[1] / 2,
            "Dividing by a number of rows in place of k, or dividing R by k in place of n.": (
                lambda x, rows: true_d2(x, rows) * x.shape[1] / len(x),
                lambda x, rows: true_d2(x, rows) * x.shape[1] / len(rows),
            ),
            ONE_OVER: lambda x, rows: _d2(z_scores(x, rows), 1 / _r(x)),
            REFIT: (
                lambda x, rows: _d2(z_scores(rows, rows), inv(_r(x))),
                lambda x, rows: _d2(z_scores(rows, rows), inv(_r(rows))),
                lambda x, rows: _d2(z_scores(x, rows), inv(_r(rows))),
            ),
            "Centring the rows, but not dividing them by the standard deviation.": (
                lambda x, rows: _d2(rows - x.mean(axis=0), inv(_r(x)))
            ),
            NO_AXIS: lambda x, rows: _d2((rows - x.mean()) / x.std(), inv(_r(x))),
            WRONG_AXIS: lambda x, rows: rows - x.mean(axis=1),
            "Making R from the z of the new rows. It must come from `normal`.": (
                lambda x, rows: _d2(z := z_scores(x, rows), inv(z.T @ z / len(x))),
                lambda x, rows: _d2(z := z_scores(x, rows), inv(z.T @ z / len(rows))),
            ),
            "Correlating the rows. To compare the columns, np.corrcoef needs normal.T.": (
                lambda x, rows: _d2(z_scores(x, rows), inv(np.corrcoef(x)))
            ),
            "Dividing R by the number of new rows. n is the number of normal rows.": (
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
        cases=_close_calls,
        mistakes={
            "That is the largest D². Return the position of its row.": (
                lambda x, rows: true_d2(x, rows).max()
            ),
            "That is the most normal row. Unusual means a large D².": (
                lambda x, rows: true_d2(x, rows).argmin()
            ),
            "That is one too high. Positions count from 0.": (
                lambda x, rows: true_d2(x, rows).argmax() + 1
            ),
            "That row is the farthest by ruler. Use D², which knows the correlation.": (
                lambda x, rows: norm(rows - x.mean(axis=0), axis=1).argmax()
            ),
            "That is the row itself. Return its position.": (
                lambda x, rows: rows[true_d2(x, rows).argmax()]
            ),
            "That is the position of the largest raw value. Score the rows with D² first.": (
                lambda x, rows: rows.argmax()
            ),
            "That is the row with the largest z values. Use D², which also needs R⁻¹.": (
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
