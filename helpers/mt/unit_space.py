"""The unit space of the MT method: what normal looks like, and how far a row is from it.

Throughout, n is the number of normal rows and k the number of variables.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from helpers.mt.rows import (
    Floats,
    as_numbers,
    centred_blocks,
    labels_of,
    require_finite,
    select_columns,
)
from helpers.mt.thresholds import require_rate
from helpers.text import describe

# An eigenvalue of R below this is rounding error. Real near-twin sensors give 4e-8.
DEPENDENT = 1e-10


def moments(table: np.ndarray) -> tuple[Floats, Floats, Floats]:
    """Mean (k,), population std (k,) and correlation (k, k). A constant column gets std 0."""
    n, k = table.shape
    mean = table[:: max(n // 1000, 1)].mean(axis=0, dtype=np.float64)  # a first estimate
    error, products = np.zeros(k), np.zeros((k, k))
    for _, centred in centred_blocks(table, mean):
        error += np.ones(len(centred)) @ centred / n
        products += centred.T @ centred
    # Correcting for the error in the mean also keeps a constant from seeming to vary.
    covariance = products / n - np.outer(error, error)
    std = np.sqrt(np.abs(covariance.diagonal()))
    std[std <= 1e-15 * np.abs(mean)] = 0
    scale = np.where(std == 0, np.inf, std)
    correlation = np.clip(covariance / np.outer(scale, scale), -1, 1)
    np.fill_diagonal(correlation, 1)
    return mean + error, std, correlation


def dependent_columns(correlation: Floats) -> list[int]:
    """The columns that take part in an exact relation, such as c = a + b."""
    spreads, directions = np.linalg.eigh(correlation)
    share = np.linalg.norm(directions[:, spreads < DEPENDENT], axis=1)
    return np.flatnonzero(share > 1e-4).tolist()


@dataclass(frozen=True, eq=False)
class UnitSpace:
    """Normal data in summary. Make one with `UnitSpace.fit(normal)`."""

    mean: Floats
    std: Floats
    correlation: Floats = field(repr=False)
    names: tuple[Any, ...]  # the column names, or 0, 1, 2, ... where there were none
    n_rows: int

    def __post_init__(self) -> None:
        for array in (self.mean, self.std, self.correlation):
            array.setflags(write=False)

    @classmethod
    def fit(cls, normal: Any, names: Sequence[str] | None = None) -> "UnitSpace":
        """Learn from normal data of shape (n, k): an array, a nested list or a DataFrame."""
        if hasattr(normal, "columns"):
            names = list(normal.columns) if names is None else names
            normal = select_columns(normal, names)
        table = as_numbers(normal)
        table = table[:, None] if table.ndim == 1 else table
        if table.ndim != 2 or table.shape[1] == 0:
            raise ValueError(
                f"The normal data have shape {table.shape}. "
                "Give a table with one row per sample and one column per variable."
            )
        n, k = table.shape
        labels = tuple(range(k) if names is None else names)
        if len(labels) != k:
            raise ValueError(f"There are {k} columns but {len(labels)} names. Give one for each.")
        if n <= k:
            raise ValueError(
                f"A unit space of {k} variables needs at least {k + 1} rows, and there are {n}. "
                "Collect more normal rows or use fewer variables. Each row is one sample."
            )
        with np.errstate(all="ignore"):
            mean, std, correlation = moments(table)
        if not np.isfinite(std).all():
            require_finite(table, labels)
            huge = [labels[j] for j in np.flatnonzero(~np.isfinite(std))]
            raise ValueError(f"The values in {describe(huge)} are too large. Use a larger unit.")
        if constant := [labels[j] for j in np.flatnonzero(std == 0)]:
            raise ValueError(
                f"The normal data are constant in {describe(constant)}. With a standard "
                "deviation of 0 there is nothing to divide by. Leave out what never changes."
            )
        if dependent := [labels[j] for j in dependent_columns(correlation)]:
            raise ValueError(
                f"In the normal data, {describe(dependent)} are dependent: one can be calculated "
                "exactly from the others, so R has no inverse. Leave one of them out."
            )
        return cls(mean, std, correlation, labels, n)

    def d2(self, rows: Any) -> Floats:
        """D² = z R⁻¹ zᵀ / k, one value per row. The fitted rows average exactly 1."""
        table = self.table(rows)
        result, ones = np.empty(len(table)), np.ones(len(self.names))
        with np.errstate(all="ignore"):
            for block, centred in centred_blocks(table, self.mean):
                white = centred @ self._whitener
                np.matmul(np.square(white, out=white), ones, out=result[block])  # sums each row
            if not np.isfinite(result.sum()):
                require_finite(table, self.names)
                result[np.isnan(result)] = np.inf  # a finite row, too far away for a float
        return result

    def contributions(self, rows: Any) -> Floats:
        """How much of each row's D² goes when a variable is left out. Shape (rows, k).

        This is (R⁻¹z)ⱼ² / (R⁻¹)ⱼⱼ / k, between 0 and the row's D². Related variables share
        the blame for a broken relation, so a row's values do not add up to its D².
        """
        table = self.table(rows)
        inverse = self._whitener @ self._whitener.T
        weights = inverse / np.sqrt(inverse.diagonal())
        result = np.empty(table.shape)
        with np.errstate(all="ignore"):
            for block, centred in centred_blocks(table, self.mean):
                np.square(centred @ weights, out=result[block])
            if not np.isfinite(result.sum()):
                require_finite(table, self.names)
        return result

    def theoretical_limit(self, false_alarm_rate: float) -> float:
        """The D² that this share of new rows passes, if normal rows are Gaussian."""
        from scipy.special import betaincinv

        require_rate(false_alarm_rate)
        n, k = self.n_rows, len(self.names)
        # (n+1)/(n-k) · F(k, n-k; 1-rate), written so that a tiny rate keeps its precision.
        tail = betaincinv((n - k) / 2, k / 2, false_alarm_rate)
        return float((n + 1) / k * (1 - tail) / tail)

    def subset(self, columns: Sequence[int]) -> "UnitSpace":
        """The unit space of some of the variables, given by position. It needs no new fit."""
        keep = list(columns)
        names = tuple(self.names[j] for j in keep)
        correlation = self.correlation[np.ix_(keep, keep)]
        return UnitSpace(self.mean[keep], self.std[keep], correlation, names, self.n_rows)

    @cached_property
    def _whitener(self) -> Floats:
        """The matrix W for which D² is the squared length of (row - mean) W."""
        root = np.linalg.cholesky(self.correlation)
        return (np.linalg.inv(root) / self.std / np.sqrt(len(self.names))).T.copy()

    def table(self, rows: Any) -> np.ndarray:
        """Rows to score as an array of shape (rows, k), in the order of `names`."""
        k, labels = len(self.names), labels_of(rows)
        # Labels 0, 1, 2, ... are positions. A Series of one variable is a column, not a row.
        if labels is not None and (
            set(self.names) <= set(labels)
            or (any(isinstance(name, str) for name in self.names) and (rows.ndim == 2 or k > 1))
        ):
            rows = select_columns(rows, self.names)
        table = as_numbers(rows)
        if table.ndim < 2:
            table = table.reshape(-1, 1) if k == 1 else table.reshape(1, -1)
        if table.ndim != 2 or table.shape[1] != k:
            raise ValueError(
                f"The unit space has {k} variables, but these rows have shape {table.shape}. "
                f"Give {k} columns, in the same order as the normal data."
            )
        return table
