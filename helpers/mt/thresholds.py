"""Choose a limit from scores. A score above the limit is an alarm; a score equal to it is not."""

import math
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from helpers.mt.rows import Floats, as_numbers


def require_rate(false_alarm_rate: float) -> None:
    if not (isinstance(false_alarm_rate, Real) and 0 < false_alarm_rate < 1):
        raise ValueError(
            f"false_alarm_rate is {false_alarm_rate!r}, but it must be a number between 0 and 1. "
            "For 1%, write 0.01."
        )


def _exact(false_alarm_rate: float) -> Fraction:
    """The rate as a fraction: in floats, 100 * 0.29 is 28.999... and would round down."""
    require_rate(false_alarm_rate)
    return Fraction(float(false_alarm_rate)).limit_denominator(10**12) or Fraction(1, 10**12)


def scores_needed(false_alarm_rate: float) -> int:
    """The fewest normal scores that can show this false-alarm rate: 99 for 1%."""
    return math.ceil(1 / _exact(false_alarm_rate)) - 1


def _scores(values: Any, name: str) -> Floats:
    scores = as_numbers(values).astype(np.float64, copy=False)
    if scores.ndim != 1 or len(scores) == 0:
        raise ValueError(
            f"{name} has shape {scores.shape}. Give a list or array of numbers. Put a "
            "single number in square brackets."
        )
    if len(bad := np.flatnonzero(~np.isfinite(scores))):
        raise ValueError(
            f"Row {bad[0]} of {name} is {scores[bad[0]]}. Leave out rows that have no score."
        )
    return scores


def calibrated_limit(normal_scores: Any, false_alarm_rate: float) -> float:
    """The ⌈(m+1)(1-rate)⌉-th smallest of m scores of normal rows that were not in the fit.

    A new row like those passes this limit with a probability of at most `false_alarm_rate`.
    """
    scores = _scores(normal_scores, "normal_scores")
    rank = math.ceil((len(scores) + 1) * (1 - _exact(false_alarm_rate)))
    if rank > len(scores):
        raise ValueError(
            f"A false-alarm rate of {false_alarm_rate} needs the scores of at least "
            f"{scores_needed(false_alarm_rate)} normal rows, and there are {len(scores)}. "
            "Collect more, or accept a higher rate."
        )
    return float(np.partition(scores, rank - 1)[rank - 1])


@dataclass(frozen=True, eq=False)
class Sweep:
    """How well each threshold does. Where nothing is flagged, precision is 1 and F is 0."""

    thresholds: Floats
    precision: Floats
    recall: Floats
    f: Floats
    false_alarm_rate: Floats

    @property
    def best_threshold(self) -> float:
        """The threshold with the highest F; the first one, if several tie."""
        return float(self.thresholds[self.f.argmax()])

    @property
    def auc(self) -> float:
        """The area under the ROC curve. With the default thresholds it is exact."""
        order = np.argsort(self.thresholds, kind="stable")[::-1]
        x, y = (np.r_[0, rate[order], 1] for rate in (self.false_alarm_rate, self.recall))
        return float(np.trapezoid(y, x))


def sweep_thresholds(normal_scores: Any, anomaly_scores: Any, thresholds: Any = None) -> Sweep:
    """Precision, recall and F at the given thresholds.

    By default: one threshold just below every score, then each distinct score in rising order.
    """
    normal = np.sort(_scores(normal_scores, "normal_scores"))
    anomalies = np.sort(_scores(anomaly_scores, "anomaly_scores"))
    if thresholds is None:
        below_all = np.nextafter(min(normal[0], anomalies[0]), -np.inf)
        scores = np.concatenate([[below_all], normal, anomalies])
        order = scores.argsort(kind="stable")  # only has to merge the two sorted runs
        scores = scores[order]
        last_of_tie = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
        grid = scores[last_of_tie]
        missed = np.cumsum(order > len(normal), dtype=np.intp)[last_of_tie]
        quiet = last_of_tie - missed
    else:
        grid = _scores(thresholds, "thresholds").copy()
        missed = anomalies.searchsorted(grid, side="right")
        quiet = normal.searchsorted(grid, side="right")
    hits, false_alarms = len(anomalies) - missed, len(normal) - quiet
    alarms = hits + false_alarms
    return Sweep(
        thresholds=grid,
        precision=np.divide(hits, alarms, out=np.ones(len(grid)), where=alarms > 0),
        recall=hits / len(anomalies),
        f=2 * hits / (alarms + len(anomalies)),
        false_alarm_rate=false_alarms / len(normal),
    )
