"""13 The T and RT methods: estimates from a few rows, and patterns by size and shape."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from helpers.mt.unit_space import UnitSpace
from mt_classroom.tutor.exercise import Exercise

CENTRED_AGAIN = "Subtracting the means again. `x` and `M` are centred on the unit space already."


def _samples(rng: np.random.Generator, n: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Made-up rows and their output. Every third column has nothing to do with the output."""
    output = rng.normal(0, 3, n)
    slope = np.resize([1.5, -0.6, 0], k)
    rows = np.outer(output, slope) + rng.normal(0, 1.5, (n, k)) + rng.uniform(10, 30, k)
    return rows.round(1), (output + 50).round(1)


def _centred(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    cases = [(np.array([[-2.0, 1], [1, 2], [5, -1]]), np.array([-1.0, 1, 2]))]
    for n, k in ((5, 3), (4, 4), (6, 9), (12, 3)):
        rows, output = _samples(rng, n + 2, k)
        cases.append(((rows[2:] - rows[:2].mean(axis=0)).round(2), output[2:] - 50))
    return [*cases, (np.array([[-3, 1], [2, 1], [4, 0], [1, -2]]), np.array([-2, 1, 3, 1]))]


def _weights(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    cases = [
        ([2.0, 6], [2.0, 3], [3.0, 1]),
        ([3.0, 5, -1], [2.0, 0, -0.5], [0.5, 0, 0.25]),
        ([1.0, 2], [0.1, -0.2], [0.0, 0]),
        ([-4, 3, 1, 7], [2, 1, -3, 0], [1, 0, 4, 0]),
        ([1.5, 2], [0.4, 0.1], [0.02, 0]),
    ]
    return [tuple(map(np.array, case)) for case in cases]


def _estimates(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    outputs = [rng.normal(1, 3, n).round(1) for n in (5, 8, 20)]
    larger = [((0.8 * M + rng.normal(0, 0.7, len(M))).round(1), M) for M in outputs]
    return [(np.array([-2.0, 1, 5]), np.array([-1.0, 1, 2])), *larger]


def _raw(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    small = (np.array([[1.0, 9], [2, 6], [4, 7], [7, 2]]), np.array([10.0, 30, 40, 60]))
    whole = (np.array([[3, 20], [5, 17], [6, 19], [9, 11], [12, 12]]), np.array([4, 7, 11, 12, 19]))
    return [small, _samples(rng, 6, 3), whole, _samples(rng, 5, 8)]


def _curves(rng: np.random.Generator, usual: np.ndarray, n: int, noise: float) -> np.ndarray:
    sized = np.outer(rng.normal(1, 0.15, n), usual)
    return (sized + rng.normal(0, noise, sized.shape)).round(2)


def _odd_rows(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    """Many rows, because one position can be right by luck."""
    cases = [(np.array([[1.0, 3, 4, 1], [1, 5, 6, 3]]), np.array([2.0, 8, 10, 1]))]
    for k in (4, 5, 7) * 8:
        usual = rng.uniform(1, 6, k)
        row = rng.uniform(0.4, 2.5) * usual + rng.normal(0, 0.7, k)
        cases.append((_curves(rng, usual, 3, 0.5), row.round(1)))
    return cases


def _kinds(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    """The kinds are alike, and differ in their noise, so that a ruler chooses otherwise."""
    cases = []
    for count, k, rows_each in [(2, 3, 1), (2, 4, 2)] + [(3, 6, 4), (4, 9, 3)] * 9:
        patterns = rng.uniform(2, 6, k) + rng.normal(0, 0.5, (count, k))
        kinds = [_curves(rng, usual, 5, rng.uniform(0.2, 0.8)) for usual in patterns]
        rows = np.vstack([_curves(rng, usual, rows_each, 0.5) for usual in patterns])
        cases.append((kinds, rng.permutation(rows)))
    return cases


def _beta(x: Any, M: Any) -> Any:
    return M @ x / np.sum(M**2)


def _signed_eta(x: Any, M: Any, lost_rows: int = 1) -> Any:
    beta = _beta(x, M)
    noise = np.sum((x - np.multiply.outer(M, beta)) ** 2, axis=0) / (len(M) - lost_rows)
    return beta**2 / noise - 1 / np.sum(M**2)


def _eta(x: Any, M: Any, lost_rows: int = 1) -> Any:
    return _signed_eta(x, M, lost_rows).clip(0)


def _weighted(new: Any, beta: Any, eta: Any) -> float:
    votes = [weight * value / slope for value, slope, weight in np.c_[new, beta, eta] if weight]
    return sum(votes) / sum(eta) if votes else 0.0


def _ta(rows: Any, output: Any, new: Any, centre: Any, zero: float) -> float:
    x, M = rows - centre, output - zero
    return _weighted(new - centre, _beta(x, M), _eta(x, M)) + zero


def _left_out(
    rows: Any, output: Any, means_of_all: bool = False, centre_new: bool = True
) -> np.ndarray:
    estimates = []
    for i, row in enumerate(rows):
        fitted = np.arange(len(rows)) != i
        averaged = fitted | means_of_all
        centre, zero = rows[averaged].mean(axis=0), output[averaged].mean()
        new = row if centre_new else row + centre
        estimates.append(_ta(rows[fitted], output[fitted], new, centre, zero))
    return np.array(estimates)


def _left_over(normal: Any, row: Any) -> Any:
    usual = normal.mean(axis=0)
    return row - _beta(row, usual) * usual


def _rt_d2(normal: Any, rows: Any) -> np.ndarray:
    def two_numbers(table: Any) -> np.ndarray:
        # Y₂ is not divided by √(k − 1): a constant factor leaves D² as it is.
        usual = normal.mean(axis=0)
        return np.array([[_beta(row, usual), norm(_left_over(normal, row))] for row in table])

    return UnitSpace.fit(two_numbers(normal)).d2(two_numbers(rows))


def _d2_by_kind(kinds: Any, rows: Any) -> np.ndarray:
    return np.array([_rt_d2(examples, rows) for examples in kinds])


EXERCISES = {
    "slopes": Exercise(
        answer=lambda x, M: _beta(x, M),
        cases=_centred,
        mistakes={
            "These are the sums of M times x. Divide them by r, the sum of the squares of M.": (
                lambda x, M: M @ x
            ),
            "These are the slopes of M against x. The T method's line is x = β·M.": (
                lambda x, M: M @ x / np.sum(x**2, axis=0)
            ),
            "That is one value for the whole table. Each column needs its own slope.": (
                lambda x, M: _beta(x, M).sum()
            ),
        },
        suspects={
            "Averaging x / M. Rows with M near 0 then count too much: use ΣMx / r.": (
                lambda x, M: (x.T / M).mean(axis=1)
            ),
            CENTRED_AGAIN: lambda x, M: _beta(x - x.mean(axis=0), M - M.mean()),
            "Squaring the sum of M. Square each value first, then add them up.": (
                lambda x, M: M @ x / M.sum() ** 2
            ),
        },
        hints=(
            "For each column, add up M times x over the rows. Divide by the sum of M squared.",
            "M @ x gives one sum of products per column. M @ M is the sum of the squares of M.",
            "    r = ...\n    return ... / r",
        ),
    ),
    "sn_ratios": Exercise(
        answer=lambda x, M: _eta(x, M),
        cases=_centred,
        mistakes={
            "Some of these are negative. A line that explains less than the noise gets 0.": (
                _signed_eta
            ),
            "These are r times too large. Divide by r as well as by the noise.": (
                lambda x, M: _eta(x, M) * (M @ M)
            ),
            "A negative η has become positive. It must become 0.": (
                lambda x, M: abs(_signed_eta(x, M))
            ),
        },
        suspects={
            "Dividing the noise by n. Here it is divided by n − 1.": lambda x, M: _eta(x, M, 0),
            "Not subtracting the noise from the explained part.": (
                lambda x, M: _signed_eta(x, M) + 1 / (M @ M)
            ),
            CENTRED_AGAIN: lambda x, M: _eta(x - x.mean(axis=0), M - M.mean()),
        },
        hints=(
            "Find r, then the explained part, then the noise, then η. Each has its own formula.",
            "(x**2).sum(axis=0) is Σx² for each column. np.maximum(eta, 0) turns negatives to 0.",
            "    r = M @ M\n    explained = r * ...\n    noise = (... - explained) / ...\n"
            "    return np.maximum(..., 0)",
        ),
    ),
    "weighted_estimate": Exercise(
        answer=lambda new, beta, eta: _weighted(new, beta, eta),
        cases=_weights,
        mistakes={
            "That is the weighted sum. Divide it by the sum of the weights.": (
                lambda new, beta, eta: _weighted(new, beta, eta) * eta.sum()
            ),
            "It is right until no variable has any weight. Then it must return 0.": (
                lambda new, beta, eta: _weighted(new, beta, eta) if eta.any() else np.nan
            ),
            "It gives nan where a slope is 0. Leave out the variables with no weight first.": (
                lambda new, beta, eta: new / beta @ eta / eta.sum(),
                lambda new, beta, eta: new / beta @ eta / eta.sum() if eta.any() else 0,
            ),
            "Every useful variable counts the same. Weight each one by its η.": (
                lambda new, beta, eta: _weighted(new, beta, np.sign(eta))
            ),
        },
        suspects={
            "Multiplying by β. To read a line backwards, divide by its slope.": (
                lambda new, beta, eta: new * beta @ eta / eta.sum() if eta.any() else 0
            ),
        },
        hints=(
            "Keep only the variables whose η is above 0. If there is none, the answer is 0.",
            "eta > 0 is a mask. new[mask] keeps those values, and mask.any() asks if one is True.",
            "    useful = ...\n    if not useful.any():\n        return ...\n"
            "    own_estimates = new[useful] / ...\n    return own_estimates @ ... / ...",
        ),
    ),
    "overall_sn": Exercise(
        answer=lambda estimates, M: 10 * np.log10(_eta(estimates, M)),
        cases=_estimates,
        mistakes={
            "That is η itself. Turn it into decibels.": _eta,
            "That is an array that holds the right number. Take the number out with [0].": (
                lambda x, M: 10 * np.log10([_eta(x, M)])
            ),
            "The sign is wrong. This S/N ratio has no minus in front.": (
                lambda x, M: -10 * np.log10(_eta(x, M))
            ),
        },
        suspects={
            "Using np.log, the natural logarithm. Decibels need np.log10.": (
                lambda x, M: 10 * np.log(_eta(x, M))
            ),
            "Swapping the two inputs. The estimates take the place of x.": (
                lambda x, M: 10 * np.log10(_eta(M, x))
            ),
        },
        hints=(
            "Your sn_ratios already finds η. Give it the estimates as its only variable.",
            "sn_ratios gives an array, and [0] takes its first value. np.log10 is the logarithm.",
            "    table = estimates.reshape(-1, 1)\n    eta = sn_ratios(..., ...)[0]\n"
            "    return ...",
        ),
    ),
    "left_out_estimates": Exercise(
        answer=lambda rows, output: _left_out(rows, output),
        cases=_raw,
        mistakes={
            "These come from a fit on all the rows. Each row must be left out of its own fit.": (
                lambda x, y: np.array([_ta(x, y, row, x.mean(axis=0), y.mean()) for row in x])
            ),
            "These estimates are still centred. Add back the mean output of the fitted rows.": (
                lambda x, y: _left_out(x, y) - (y.sum() - y) / (len(y) - 1)
            ),
            "Whole-number outputs lose their decimals. np.zeros(len(rows)) has room for them.": (
                lambda x, y: _left_out(x, y).astype(y.dtype)
            ),
        },
        suspects={
            "Taking the means from all the rows. The row that is left out must not be in them.": (
                lambda x, y: _left_out(x, y, means_of_all=True),
                lambda x, y: _left_out(x, y) - (y.sum() - y) / (len(y) - 1) + y.mean(),
            ),
            "Not centring the row that is left out. Subtract the other rows' means from it too.": (
                lambda x, y: _left_out(x, y, centre_new=False)
            ),
        },
        hints=(
            "For each row: take the others, centre them, fit, estimate the row, and add the mean.",
            "Centre row i with the others' means. Then your first three answers do the rest.",
            "    estimates = np.zeros(len(rows))\n    for i in range(len(rows)):\n"
            "        others = np.delete(rows, i, axis=0)\n        known = np.delete(output, i)\n"
            "        x = ...\n        M = ...\n        new = ...\n"
            "        estimates[i] = weighted_estimate(new, ..., ...) + ...\n    return estimates",
        ),
    ),
    "worst_position": Exercise(
        answer=lambda normal, row: abs(_left_over(normal, row)).argmax(),
        cases=_odd_rows,
        mistakes={
            "That is the farthest from the pattern at its usual size. Scale the pattern first.": (
                lambda x, row: abs(row - x.mean(axis=0)).argmax()
            ),
            "That is the farthest above the pattern. A value far below it counts too.": (
                lambda x, row: _left_over(x, row).argmax()
            ),
            "That is the largest difference. Return its position.": (
                lambda x, row: abs(_left_over(x, row)).max()
            ),
        },
        suspects={
            "Taking the size from plain sums. Y₁ is a slope, as in exercise 1.": (
                lambda x, row: abs(row - row.sum() / x.sum() * x.sum(axis=0)).argmax()
            ),
        },
        hints=(
            "Find the usual pattern, then the row's size, then what is left over at each position.",
            "The size is row @ usual / (usual @ usual). np.abs removes a sign.",
            "    usual = ...\n    size = ...\n    left_over = row - ...\n    return np.argmax(...)",
        ),
    ),
    "recognise": Exercise(
        answer=lambda kinds, rows: _d2_by_kind(kinds, rows).argmin(axis=0),
        cases=_kinds,
        mistakes={
            "These are the farthest kinds. The nearest has the smallest D².": (
                lambda kinds, rows: _d2_by_kind(kinds, rows).argmax(axis=0)
            ),
            "These say which row is nearest to each kind. Say which kind is nearest to each row.": (
                lambda kinds, rows: _d2_by_kind(kinds, rows).argmin(axis=1)
            ),
            "These are the smallest D² values. Return the numbers of their kinds.": (
                lambda kinds, rows: _d2_by_kind(kinds, rows).min(axis=0)
            ),
            "These kinds are the nearest by ruler. Use the D² of size and shape.": (
                lambda kinds, rows: np.argmin([norm(rows - x.mean(0), axis=1) for x in kinds], 0)
            ),
        },
        hints=(
            "Score all the rows in each kind's unit space. Then compare the kinds, row by row.",
            "In a table with one row of D² per kind, argmin(axis=0) finds each column's smallest.",
            "    d2 = []\n    for examples in kinds:\n        d2.append(rt_d2(..., ...))\n"
            "    return np.array(d2).argmin(axis=...)",
        ),
    ),
}
