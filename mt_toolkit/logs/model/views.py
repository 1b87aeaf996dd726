"""Ways to see a log: as jumps, as averages, and by how it drifts. None looks at a later row."""

import numpy as np
from scipy.linalg import eigh

from helpers.mt.rows import Floats
from mt_toolkit.logs.model import tuning


def moving_average(table: Floats, rows: int) -> Floats:
    """The mean of each row and those before it. Rows before the first count as 0."""
    sums = np.cumsum(table, axis=0)
    sums[rows:] = sums[rows:] - sums[:-rows]
    return sums / rows


def jumps(table: Floats, restarts: np.ndarray) -> Floats:
    """Each row minus the median of the three before it; 0 until three follow a restart."""
    a, b, c = table[:-3], table[1:-2], table[2:-1]
    median = np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))
    result = np.zeros_like(table)
    np.subtract(table[3:], median, out=result[3:])
    result[moving_average(restarts, 3) > 0] = 0
    return result


def twice_running(mask: np.ndarray) -> np.ndarray:
    """True where this row and the one before it are."""
    result = np.zeros_like(mask)
    result[1:] = mask[1:] & mask[:-1]
    return result


def in_a_row(mask: np.ndarray) -> np.ndarray:
    """For each entry: how many True there have been without a break, up to this one."""
    numbers = np.arange(1, len(mask) + 1)
    return numbers - np.maximum.accumulate(numbers * ~mask)


def is_log(table: Floats) -> bool:
    """Do rows resemble their neighbours? In a table of parts they need not."""
    if len(table) < tuning.PIECES * tuning.BLOCKS:  # too short to learn its drift from
        return False
    centred = table - table.mean(axis=0)
    together, alone = np.sum(centred[1:] * centred[:-1], axis=0), np.sum(centred**2, axis=0)
    by_chance = max(tuning.CHANCE / np.sqrt(len(table)), tuning.SMALL)
    return bool(np.any((together > by_chance * alone) & (np.ptp(table, axis=0) > 0)))


def slow_covariance(table: Floats, rows: int) -> Floats:
    """The part of the covariance that an average of so many rows does not remove."""
    smooth = moving_average(table - table.mean(axis=0), rows)[rows - 1 :]
    return smooth.T @ smooth / len(smooth)


def room_to_drift(table: Floats, covariance: Floats, of_jumps: Floats, rows: int) -> Floats:
    """The covariance to add for drift. It is finite, so no sensor's level is ever let go."""
    shares, weights = eigh(slow_covariance(table, rows), covariance)  # independent directions
    by_chance = tuning.BY_LUCK / rows
    directions = covariance @ weights
    drift = (directions * np.maximum(shares - by_chance, 0)) @ directions.T
    # Sensors may have drifted together by luck, unless they also jump together.
    jumps_alone = 1 / (of_jumps.diagonal() * np.linalg.inv(of_jumps).diagonal())
    return tuning.ROOM * drift + tuning.LOOSE * np.diag(drift.diagonal() * jumps_alone**2)
