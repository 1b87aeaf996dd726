"""The unit space of the MT method: what normal looks like, and how far a row is from it.

`fit` does steps 1 to 5 of lesson 03, `R_inv` is step 6, and `d2` step 7. n is the number of normal
rows, and k the number of variables.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from helpers.mt.rows import Floats, centred_blocks, normal_table, require_finite, table_to_score
from helpers.mt.thresholds import require_rate
from helpers.text import quoted, refusal

LONG = 5000  # a table of this many rows is scored in blocks
_threads = cache(ThreadpoolController)  # finding them is slow, so it is done once


@dataclass(frozen=True, eq=False)
class UnitSpace:
    """Normal data in summary. Make one with `UnitSpace.fit(normal)`."""

    mean: Floats
    std: Floats
    correlation: Floats = field(repr=False)  # R
    names: tuple[Any, ...]  # the column names, or 0, 1, 2, ... where there were none
    n_rows: int

    def __post_init__(self) -> None:
        for array in (self.mean, self.std, self.correlation):
            array.setflags(write=False)  # so that nobody changes them by accident

    @classmethod
    def fit(cls, normal: Any, names: Sequence[str] | None = None) -> "UnitSpace":
        """Learn from normal data of shape (n, k): an array, a nested list or a DataFrame."""
        table, labels = normal_table(normal, names)
        mean, covariance = _mean_and_covariance(table)
        std = np.sqrt(covariance.diagonal())  # the diagonal holds the variances
        if not np.isfinite(std).all():
            require_finite(table, labels)
            huge = labels[std.argmax()]
            raise refusal("Column {name!r} is too large. Use a larger unit.", name=huge)
        _require_variation(mean, std, labels)
        # Entry (a, b) is divided by std[a] * std[b]. That is the same as z.T @ z / n.
        R = covariance / np.outer(std, std)
        np.fill_diagonal(R, 1)
        _require_an_inverse(R, labels)
        return cls(mean, std, R, labels, len(table))

    @cached_property
    def R_inv(self) -> np.ndarray:
        return np.linalg.inv(self.correlation)

    @np.errstate(all="ignore")  # a gap is reported below, not as NumPy's warning
    def d2(self, rows: Any) -> Floats:
        """D² = z R⁻¹ zᵀ / k, one value per row. The fitted rows average exactly 1."""
        table, k = table_to_score(rows, self.names), len(self.names)
        if len(table) < LONG:
            z = (table - self.mean) / self.std
            d2 = ((z @ self.R_inv) * z).sum(axis=1) / k
        else:
            d2 = self._d2_in_blocks(table)
        if not np.isfinite(d2).all():
            require_finite(table, self.names)
            d2[~np.isfinite(d2)] = np.inf  # no gap, but too far away for a float
        return d2

    def _d2_in_blocks(self, table: np.ndarray) -> Floats:
        """The same D² for a long table, several times as fast and without copies of the table."""
        d2 = np.empty(len(table))
        with _threads().limit(limits=1):  # on a busy computer, NumPy's threads wait for each other
            for block, centred in centred_blocks(table, self.mean):
                d2[block] = self.d2_of_centred(centred)
        return d2

    @cached_property
    def weights(self) -> np.ndarray:
        """A square root H of R⁻¹ = Hᵀ H. Dividing by std and by k is done here, once."""
        root = np.linalg.inv(np.linalg.cholesky(self.correlation))
        return root / self.std / np.sqrt(len(self.names))

    def d2_of_centred(self, centred: np.ndarray) -> Floats:
        """With the correlation taken out, D² is a plain sum of squares."""
        terms = self.weights @ centred.T
        return np.einsum("jr,jr->r", terms, terms)  # (terms**2).sum(axis=0), but quicker

    @np.errstate(all="ignore")
    def contributions(self, rows: Any) -> Floats:
        """How much of each row's D² goes when a variable is left out. Shape (rows, k).

        Lesson 06's (R⁻¹z)ⱼ² / (R⁻¹)ⱼⱼ / k is between 0 and the row's D². Related variables share
        the blame for a broken relation, so a row's values do not add up to its D².
        """
        table, k = table_to_score(rows, self.names), len(self.names)
        require_finite(table, self.names)
        z = (table - self.mean) / self.std
        return (z @ self.R_inv) ** 2 / (np.diag(self.R_inv) * k)

    def theoretical_limit(self, false_alarm_rate: float) -> float:
        """The D² that this share of new rows passes, if normal rows are Gaussian."""
        from scipy.special import fdtri  # slow to import, so only when it is needed

        require_rate(false_alarm_rate)
        n, k = self.n_rows, len(self.names)
        # Lesson 05's stats.f.ppf(1 - rate, k, n - k), in a form that keeps a tiny rate's digits.
        f = 1 / fdtri(n - k, k, false_alarm_rate)
        return float((n + 1) / (n - k) * f)

    def subset(self, columns: Sequence[int]) -> "UnitSpace":
        """The unit space of some of the variables, given by position. It needs no new fit."""
        keep = list(columns)
        names = tuple(self.names[j] for j in keep)
        correlation = self.correlation[np.ix_(keep, keep)]
        return UnitSpace(self.mean[keep], self.std[keep], correlation, names, self.n_rows)


@np.errstate(all="ignore")
def _mean_and_covariance(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    n, k = table.shape
    total, products = np.zeros(k), np.zeros((k, k))
    # Measured from the first row, a constant column is all zeros and gathers no rounding error.
    first = table[0].astype(float)
    for _, rows in centred_blocks(table, first):
        total += np.ones(len(rows)) @ rows  # rows.sum(axis=0), but quicker
    mean = first + total / n
    for _, centred in centred_blocks(table, mean):
        products += centred.T @ centred
    return mean, products / n


def _require_variation(mean: Floats, std: Floats, names: tuple[Any, ...]) -> None:
    rounding_error = 1e-15 * np.abs(mean)  # as between 0.3 and 0.1 + 0.2
    if constant := [names[j] for j in np.flatnonzero(std <= rounding_error)]:
        raise refusal(
            "In the normal data, these columns are constant: {names}. With a standard deviation "
            "of 0 there is nothing to divide by. Leave out what never changes.",
            names=quoted(constant),
        )


def _require_an_inverse(correlation: Floats, names: tuple[Any, ...]) -> None:
    """An exact relation, such as c = a + b, is a direction in which the data do not spread."""
    variances, directions = np.linalg.eigh(correlation)
    is_flat = variances < 1e-10  # only rounding error; real near-twin sensors give 4e-8
    part_in_it = np.linalg.norm(directions[:, is_flat], axis=1)
    if dependent := [names[j] for j in np.flatnonzero(part_in_it > 1e-4)]:
        raise refusal(
            "In the normal data, columns {names} are dependent: one can be calculated exactly "
            "from the others, so R has no inverse. Leave one of them out.",
            names=quoted(dependent),
        )
