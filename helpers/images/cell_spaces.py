"""One unit space for each cell of a grid, and a limit on a photo's highest D².

Features have shape (photos, rows, columns, k).
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.special import stdtrit

from helpers.mt.thresholds import calibrated_limit, scores_needed

RIDGE = 0.1  # of each feature's usual variance; it lets k be larger than the number of photos
BLUR = 0.7  # cells; a defect raises its neighbours too, and noise does not
BLOCKS = 5


def _by_cell(features: np.ndarray) -> np.ndarray:
    """A table for each cell: shape (cells, photos, k)."""
    return features.reshape(len(features), -1, features.shape[-1]).transpose(1, 0, 2)


@dataclass(frozen=True, eq=False)
class CellSpaces:
    mean: np.ndarray  # (rows, columns, k)
    inverse: np.ndarray  # (cells, k, k): each cell's covariance, with the ridge, inverted

    @classmethod
    def fit(cls, features: np.ndarray) -> "CellSpaces":
        mean = features.mean(axis=0)
        centred = _by_cell(features - mean)
        covariance = centred.mT @ centred / len(features)
        usual = covariance.mean(axis=0).diagonal()
        floor = 0.01 * usual.mean() + 1e-8  # for a feature that never moves in any cell
        covariance += np.diag(RIDGE * (usual + floor))
        return cls(mean, np.linalg.inv(covariance))

    def heat_maps(self, features: np.ndarray) -> np.ndarray:
        """Each cell's D², blurred a little: shape (photos, rows, columns)."""
        centred = _by_cell(features - self.mean)
        d2 = ((centred @ self.inverse) * centred).mean(axis=2)
        return gaussian_filter(d2.T.reshape(features.shape[:3]), (0, BLUR, BLUR))


def held_out_scores(features: np.ndarray) -> np.ndarray:
    """Each photo's highest D², from a fit without it and the photos taken around it."""
    scores = np.empty(len(features))
    for block in np.array_split(np.arange(len(features)), BLOCKS):
        spaces = CellSpaces.fit(np.delete(features, block, axis=0))
        scores[block] = spaces.heat_maps(features[block]).max(axis=(1, 2))
    return scores


def far_out(scores: np.ndarray) -> np.ndarray:
    """A mask of the scores so far above the rest that they cannot be from good parts."""
    low, high = np.quantile(scores, [0.25, 0.75])
    return scores > high * max((high / low) ** 3, 4)


def limit_from(scores: np.ndarray, false_alarm_rate: float) -> float:
    """Lesson 05's calibrated limit. With too few scores for that, a limit beyond the highest."""
    n = len(scores)
    if n >= scores_needed(false_alarm_rate):
        return calibrated_limit(scores, false_alarm_rate)
    logs = np.log(scores)  # these are roughly bell-shaped, so Student's t reaches into their tail
    reach = -stdtrit(n - 1, false_alarm_rate) * np.sqrt(1 + 1 / n)
    return float(max(np.exp(logs.mean() + reach * logs.std(ddof=1)), scores.max()))
