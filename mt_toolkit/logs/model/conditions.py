"""Take away what the conditions, such as the load and the weather, do to each sensor."""

from dataclasses import dataclass

import numpy as np

from helpers.mt.rows import Floats
from mt_toolkit.logs.model import tuning
from mt_toolkit.logs.model.spaces import Space, held_out_blocks, safe_covariance, without_gaps


@dataclass
class Conditions:
    product: str | None
    both: Space  # of the conditions and the sensors together: it predicts a missing condition
    bends: Floats  # shape (bends, conditions): where each condition's line may change its slope
    slopes: Floats  # shape (terms, sensors)

    def effect(self, conditions: Floats, sensors: Floats) -> Floats:
        """The value that each sensor should have under these conditions."""
        if np.isnan(conditions).any():
            filled = self.both.fill_gaps(np.hstack([conditions, sensors]))
            conditions = filled[:, : conditions.shape[1]]
        return _terms(conditions, self.bends) @ self.slopes


def fit_conditions(
    conditions: Floats, sensors: Floats, floor: Floats, product: str | None
) -> Conditions:
    """A straight line for each sensor, or a bent one if that is clearly better on held-out rows."""
    both, count = without_gaps(np.hstack([conditions, sensors]), floor), conditions.shape[1]
    conditions, sensors = both[:, :count], both[:, count:]
    bends = np.quantile(conditions, np.linspace(0, 1, tuning.PIECES + 1)[1:-1], axis=0)
    bent = _terms(conditions, bends)
    straight = bent.copy()
    straight[:, 1 + count :] = 0
    is_bent = tuning.CLEARLY * _error(bent, sensors) < _error(straight, sensors)
    slopes = np.where(is_bent, _least_squares(bent, sensors), _least_squares(straight, sensors))
    return Conditions(
        product, Space(both.mean(axis=0), safe_covariance(both, floor)), bends, slopes
    )


def _terms(conditions: Floats, bends: Floats) -> Floats:
    """A constant, each condition, and how far it is above each bend."""
    above = [np.maximum(conditions - bend, 0) for bend in bends]
    return np.hstack([np.ones((len(conditions), 1)), conditions, *above])


def _least_squares(terms: Floats, sensors: Floats) -> Floats:
    mean, size = terms.mean(axis=0), np.ptp(terms, axis=0)
    size[size == 0] = 1
    scaled = (terms - mean) / size  # so that units and offsets do not matter
    slopes = np.linalg.lstsq(scaled, sensors - sensors.mean(axis=0))[0] / size[:, None]
    slopes[0] = sensors.mean(axis=0) - mean @ slopes
    return slopes


def _error(terms: Floats, sensors: Floats) -> Floats:
    """Each sensor's squared error, when every block is predicted from the others."""
    error = np.zeros(sensors.shape[1])
    for block in held_out_blocks(len(terms)):
        slopes = _least_squares(np.delete(terms, block, 0), np.delete(sensors, block, 0))
        error += np.sum((sensors[block] - terms[block] @ slopes) ** 2, axis=0)
    return error
