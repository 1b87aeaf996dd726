"""A unit space for real rows: coarse values, few rows, gaps, and a limit from held-out rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import chdtri

from helpers.mt.rows import Floats
from helpers.mt.thresholds import calibrated_limit
from helpers.mt.unit_space import UnitSpace
from mt_toolkit.logs.model import tuning

ENOUGH_ROWS = 10_000  # more would take longer, and change next to nothing
FEW_GAPS = 12  # it only chooses the quicker of two ways to the same result


def safe_covariance(rows: Floats, floor: Floats, held_out: int = 0) -> Floats:
    """The covariance, with no variance below `floor`, and a ridge so that it has an inverse.

    Rows that are `held_out` count for the ridge, so that it is the same in every fit.
    """
    n, k = rows.shape
    centred = rows - rows.mean(axis=0)
    covariance = centred.T @ centred / n
    columns_per_row = min(k / (n + held_out), 1)
    ridge = 1e-6 + columns_per_row**3  # next to nothing, unless there are few rows per column
    np.fill_diagonal(covariance, np.maximum(covariance.diagonal(), floor) * (1 + ridge))
    return covariance


def gap_patterns(gaps: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each combination of missing columns that occurs, with the rows that have it."""
    rows = np.flatnonzero(gaps.any(axis=1))
    if len(rows) == 0:
        return
    packed = np.packbits(gaps[rows], axis=1)
    order = np.lexsort(packed.T)
    starts = np.flatnonzero(np.diff(packed[order], axis=0).any(axis=1)) + 1
    for same in np.split(rows[order], starts):
        yield np.flatnonzero(gaps[same[0]]), same


@dataclass
class Space:
    mean: Floats
    covariance: Floats
    limit: float = 1

    @cached_property
    def textbook(self) -> UnitSpace:
        """From here on it is lesson 03: D² = z R⁻¹ zᵀ / k."""
        std = np.sqrt(self.covariance.diagonal())
        correlation = self.covariance / np.outer(std, std)
        return UnitSpace(self.mean.copy(), std, correlation, tuple(range(len(std))), 0)

    @cached_property
    def inverse(self) -> Floats:
        """The inverse of the covariance, divided by k."""
        return self.textbook.weights.T @ self.textbook.weights

    def d2(self, rows: Floats) -> Floats:
        return self.textbook.d2_of_centred(rows - self.mean)

    def surprise(self, rows: Floats) -> Floats:
        """k · D², plus a charge for the space's size: a wide one must not win every row."""
        size = -2 * np.log(self.textbook.weights.diagonal()).sum()
        return len(self.mean) * self.d2(rows) + size

    def contributions(self, rows: Floats) -> Floats:
        """Lesson 06: how much of each row's D² goes when a sensor is left out."""
        terms = (rows - self.mean) @ (self.inverse / np.sqrt(self.inverse.diagonal()))
        return np.square(terms, out=terms)

    def over_limit(self, rows: Floats) -> Floats:
        """D² divided by the limit: above 1 is an alarm."""
        return self.d2(rows) / self.limit

    def fill_gaps(self, rows: Floats) -> Floats:
        """Give each gap the value that the other sensors predict. It then adds nothing to D²."""
        gaps = np.isnan(rows)
        if not gaps.any():
            return rows
        filled = np.where(gaps, self.mean, rows)
        pull = (filled - self.mean) @ self.inverse  # how D² changes with each value
        counts = gaps.sum(axis=1)
        # Rows with a few scattered gaps are solved all at once; the others pattern by pattern.
        for count in np.unique(counts[(counts > 0) & (counts <= FEW_GAPS)]):
            same = np.flatnonzero(counts == count)
            missing = np.nonzero(gaps[same])[1].reshape(-1, count)
            among_missing = self.inverse[missing[:, :, None], missing[:, None, :]]
            cells: Any = same[:, None], missing
            filled[cells] -= np.linalg.solve(among_missing, pull[cells][:, :, None])[:, :, 0]
        for missing, same in gap_patterns(gaps & (counts > FEW_GAPS)[:, None]):
            among_missing, cells = self.inverse[np.ix_(missing, missing)], np.ix_(same, missing)
            filled[cells] -= np.linalg.solve(among_missing, pull[cells].T).T
        return filled


def held_out_blocks(n: int) -> list[np.ndarray]:
    """Neighbouring rows resemble each other, so rows are held out in blocks, not one by one."""
    return np.array_split(np.arange(n), tuning.BLOCKS)


def limit_from(d2: Floats, k: int, rate: float, shown_rate: float = 0) -> float:
    """Lesson 05's calibrated limit. Theory extends it to a rate that the scores cannot show."""
    shown_rate = max(rate, shown_rate, 1 / len(d2))
    return calibrated_limit(d2, shown_rate) * chdtri(k, rate) / chdtri(k, shown_rate)


def with_medians(table: Floats) -> Floats:
    """Each gap gets its column's median, or 0 if the column is all gaps."""
    gaps = np.isnan(table)
    if not gaps.any():
        return table
    columns = [column[~np.isnan(column)] for column in table.T]
    medians = [np.median(column) if len(column) else 0.0 for column in columns]
    return np.where(gaps, medians, table)


def without_gaps(table: Floats, floor: Floats) -> Floats:
    """Gaps start at their column's median. Each fit then predicts them better."""
    filled = with_medians(table)
    if np.isnan(table).any():
        for _ in range(3):
            some = filled[sample_rows(len(filled), ENOUGH_ROWS)]
            filled = Space(some.mean(axis=0), safe_covariance(some, floor)).fill_gaps(table)
    return filled


def sample_rows(rows: int, most: int) -> np.ndarray:
    """Row numbers in order. They are drawn at random, so that no cycle can hide between them."""
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, most), replace=False))
