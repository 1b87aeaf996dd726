"""How much a machine wanders, and the room that its unit space needs for that."""

import numpy as np
from scipy.linalg import eigh

from helpers.mt.rows import Floats

WANDERS = 0.7  # with more of its variance slow than this, a sensor's level is not trusted
ROOM = 10  # the slow variance is counted this many times more
NO_LIMIT = 1e6  # so much variance that a level never matters


def moving_average(table: Floats, rows: int) -> Floats:
    """The mean of each row and those before it. Rows before the first count as 0."""
    sums = np.cumsum(table, axis=0)
    sums[rows:] = sums[rows:] - sums[:-rows]
    return sums / rows


def _smoothed(table: Floats, parts: int) -> tuple[Floats, int]:
    """Averages over one of so many parts of the table, and the rows in each average."""
    rows = max(len(table) // parts, 4)
    return moving_average(table - table.mean(axis=0), rows)[rows - 1 :], rows


def _beyond_chance(share: Floats, rows: int) -> Floats:
    """Even pure noise keeps 1 / rows of its variance in an average."""
    return ((share - 1 / rows) / (1 - 1 / rows)).clip(0, 1)


def slow_share(table: Floats, parts: int = 40) -> Floats:
    """The share of each column's variance that averaging does not remove: 0 for pure noise."""
    smooth, rows = _smoothed(table, parts)
    variance = table.var(axis=0)
    is_constant = np.ptp(table, axis=0) == 0
    return _beyond_chance(
        np.mean(smooth**2, axis=0) / np.where(is_constant, np.inf, variance), rows
    )


def is_log(table: Floats) -> bool:
    """Do rows resemble their neighbours? In a table of parts they need not."""
    centred = table - table.mean(axis=0)
    together, alone = np.sum(centred[1:] * centred[:-1], axis=0), np.sum(centred**2, axis=0)
    by_chance = max(4 / np.sqrt(len(table)), 0.15)
    return bool(np.any((together > by_chance * alone) & (np.ptp(table, axis=0) > 0)))


def wandering_sensors(table: Floats, floor: Floats) -> np.ndarray:
    """True for a sensor that is mostly slow. A cycle that came round many times does not count."""
    varies = table.var(axis=0) > floor
    return varies & (slow_share(table) > WANDERS) & (slow_share(table, 10) > 1 / 3)


def slow_directions(table: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """Slow feature analysis: independent directions (as columns), and the slow share of each."""
    smooth, rows = _smoothed(table, 40)
    shares, weights = eigh(smooth.T @ smooth / len(smooth), covariance)
    return _beyond_chance(shares, rows), covariance @ weights


def room_to_wander(table: Floats, covariance: Floats, wanders: np.ndarray) -> Floats:
    """The covariance to add: some in each slow direction, and no end of it for `wanders`."""
    shares, directions = slow_directions(table, covariance)
    room = (directions * ROOM * shares) @ directions.T
    free = _free_directions(table, wanders) * np.sqrt(NO_LIMIT)
    return room + free.T @ free


def _free_directions(table: Floats, wanders: np.ndarray) -> Floats:
    """Each wandering sensor may go anywhere. Those that always followed it must go along."""
    if not wanders.any():
        return np.zeros((0, len(wanders)))
    smooth, rows = _smoothed(table, 40)
    slow = smooth.T @ smooth / len(smooth)
    moves = np.diff(smooth[::rows], axis=0)
    moves -= moves.mean(axis=0)  # two steady trends are no proof of a relation
    directions, waiting = [], wanders & (slow.diagonal() > 0)
    while waiting.any():
        leader = int(waiting.argmax())
        slopes = slow[leader] / slow[leader, leader]
        unexplained = (moves - np.outer(moves[:, leader], slopes)).var(axis=0)
        follows = unexplained < 0.15 * moves.var(axis=0)
        if follows.sum() > 1:
            rest = table[:, follows] - np.outer(table[:, leader], slopes[follows])
            follows[follows] = slow_share(rest) < WANDERS
        follows[leader] = True
        directions.append(follows * slopes * np.sqrt(slow[leader, leader]))
        waiting &= ~follows
    return np.reshape(directions, (-1, len(wanders)))
