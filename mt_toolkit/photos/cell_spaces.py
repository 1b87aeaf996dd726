"""Unit spaces for the cells of a grid, and a limit on a photo's highest D².

Features have shape (photos, rows, columns, k). A heat map is each cell's D², blurred a little.
"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.ndimage import gaussian_filter
from scipy.special import stdtrit

from helpers.mt.thresholds import calibrated_limit, scores_needed

RIDGE = 0.1  # of each feature's usual variance; it lets k be larger than the number of photos
BORROWED = 0.8  # of a cell's covariance is its neighbourhood's, which has seen more rows
BLUR = 0.7  # cells; a defect raises its neighbours too, and noise does not
POOLED_RIDGE, POOLED_BLUR = 0.001, 0.8  # thousands of rows need little help
GROUPS = 10
MOST_ODD = 0.1  # of the good photos; if more score high, that is how good parts are
FARTHEST = 2.3  # standard deviations; a good photo's score counts as no higher than this


def _by_cell(features: np.ndarray) -> np.ndarray:
    """A table for each cell: shape (cells, photos, k)."""
    return features.reshape(len(features), -1, features.shape[-1]).transpose(1, 0, 2)


@dataclass(frozen=True, eq=False)
class CellSpaces:
    """One unit space for each cell: what is normal depends on the place."""

    mean: np.ndarray  # (rows, columns, k)
    inverse: np.ndarray  # (cells, k, k): each cell's covariance, with the ridge, inverted

    @classmethod
    def fit(cls, features: np.ndarray) -> "CellSpaces":
        mean = features.mean(axis=0)
        centred = _by_cell(features - mean)
        own = centred.mT @ centred / len(features)
        nearby = gaussian_filter(own.reshape(*mean.shape[:2], -1), (1, 1, 0)).reshape(own.shape)
        covariance = (1 - BORROWED) * own + BORROWED * nearby
        usual = own.mean(axis=0).diagonal()
        floor = 0.01 * usual.mean() + 1e-8  # for a feature that never moves in any cell
        covariance += np.diag(RIDGE * (usual + floor))
        return cls(mean, np.linalg.inv(covariance))

    def heat_maps(self, features: np.ndarray) -> np.ndarray:
        centred = _by_cell(features - self.mean)
        d2 = ((centred @ self.inverse) * centred).mean(axis=2)
        return gaussian_filter(d2.T.reshape(features.shape[:3]), (0, BLUR, BLUR))


class PooledSpace(CellSpaces):
    """One unit space for all cells: `mean` has shape (k,), and `inverse` (k, k)."""

    @classmethod
    def fit(cls, features: np.ndarray) -> "PooledSpace":
        rows = features.reshape(-1, features.shape[-1])
        mean = rows.mean(axis=0)
        centred = rows - mean
        covariance = centred.T @ centred / len(rows)
        covariance += POOLED_RIDGE * covariance.diagonal().mean() * np.eye(len(mean))
        return cls(mean, np.linalg.inv(covariance))

    def heat_maps(self, features: np.ndarray) -> np.ndarray:
        centred = (features - self.mean).reshape(-1, len(self.mean))
        d2 = ((centred @ self.inverse) * centred).mean(axis=1)
        return gaussian_filter(d2.reshape(features.shape[:3]), (0, POOLED_BLUR, POOLED_BLUR))


def look_alikes(features: np.ndarray) -> list[np.ndarray]:
    """The photos' numbers in groups. Two photos of one part are mostly in the same group."""
    similar_side_by_side = leaves_list(linkage(features.reshape(len(features), -1), "average"))
    return np.array_split(similar_side_by_side, GROUPS)


def held_out_maps(kind: type[CellSpaces], good: np.ndarray, groups: list[np.ndarray]) -> np.ndarray:
    """Each photo's heat map, from a fit without its group."""
    maps = np.empty(good.shape[:3])
    for group in groups:
        maps[group] = kind.fit(np.delete(good, group, axis=0)).heat_maps(good[group])
    return maps


def far_out(scores: np.ndarray) -> np.ndarray:
    """A mask of the scores so far above the rest that they cannot be from good parts."""
    low, high = np.quantile(scores, [0.25, 0.75])
    return scores > high * max((high / low) ** 3, 4)


def limit_from(scores: np.ndarray, false_alarm_rate: float) -> tuple[float, bool]:
    """A limit that a few odd photos cannot raise far, and whether it is lesson 05's calibrated one.

    The scores' logarithms are roughly bell-shaped, so Student's t reaches into their tail.
    """
    n, logs = len(scores), np.log(scores)
    middle = np.median(logs)
    spread = 1.4826 * np.median(np.abs(logs - middle))  # a standard deviation, from the median
    logs = np.minimum(logs, middle + FARTHEST * spread)
    reach = -stdtrit(n - 1, false_alarm_rate) * np.sqrt(1 + 1 / n)
    estimate = float(np.exp(logs.mean() + reach * logs.std(ddof=1)))
    usual = np.quantile(scores, 1 - max(false_alarm_rate, MOST_ODD), method="lower")
    estimate = max(estimate, float(usual))
    if n < scores_needed(false_alarm_rate):
        return estimate, False
    calibrated = calibrated_limit(scores, false_alarm_rate)  # one or two photos decide this
    return min(calibrated, 2 * estimate), calibrated <= 2 * estimate
