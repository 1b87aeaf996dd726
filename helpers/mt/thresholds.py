"""Choose a limit from scores. A score above the limit is an alarm; a score equal to it is not."""

import math
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from helpers.mt.rows import Floats, as_numbers, require_finite
from helpers.text import refusal


def calibrated_limit(normal_scores: Any, false_alarm_rate: float) -> float:
    """The ⌈(m+1)(1-rate)⌉-th smallest of m scores of normal rows that were not in the fit.

    A new row like those passes this limit with a probability of at most `false_alarm_rate`.
    """
    scores = _scores(normal_scores, "normal_scores")
    m = len(scores)
    rank = math.ceil((m + 1) * (1 - _as_fraction(false_alarm_rate)))
    if rank > m:
        raise refusal(
            "A false-alarm rate of {rate} needs the scores of at least {needed} normal rows, and "
            "there are {m}. Collect more, or accept a higher rate.",
            rate=false_alarm_rate,
            needed=scores_needed(false_alarm_rate),
            m=m,
        )
    return float(np.partition(scores, rank - 1)[rank - 1])  # sorts only as far as it must


def scores_needed(false_alarm_rate: float) -> int:
    """The fewest normal scores that can show this false-alarm rate: 99 for 1%."""
    return math.ceil(1 / _as_fraction(false_alarm_rate)) - 1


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
        highest_first = np.argsort(self.thresholds)[::-1]
        x = np.concatenate([[0], self.false_alarm_rate[highest_first], [1]])
        y = np.concatenate([[0], self.recall[highest_first], [1]])
        return float(np.trapezoid(y, x))


def sweep_thresholds(normal_scores: Any, anomaly_scores: Any, thresholds: Any = None) -> Sweep:
    """Precision, recall and F at the given thresholds.

    By default: one threshold just below every score, then each distinct score in rising order.
    """
    normal = np.sort(_scores(normal_scores, "normal_scores"))
    anomalies = np.sort(_scores(anomaly_scores, "anomaly_scores"))
    if thresholds is None:
        below_all = np.nextafter(min(normal[0], anomalies[0]), -np.inf)
        thresholds = np.unique(np.concatenate([[below_all], normal, anomalies]))
    thresholds = _scores(thresholds, "thresholds")

    # In sorted scores, searchsorted counts those at or below each threshold.
    hits = len(anomalies) - np.searchsorted(anomalies, thresholds, side="right")
    false_alarms = len(normal) - np.searchsorted(normal, thresholds, side="right")
    alarms = hits + false_alarms
    return Sweep(
        thresholds=thresholds,
        precision=np.where(alarms == 0, 1, hits / np.maximum(alarms, 1)),
        recall=hits / len(anomalies),
        f=2 * hits / (alarms + len(anomalies)),  # 2 · precision · recall / (precision + recall)
        false_alarm_rate=false_alarms / len(normal),
    )


def require_rate(false_alarm_rate: float) -> None:
    if not (isinstance(false_alarm_rate, Real) and 0 < false_alarm_rate < 1):
        raise refusal(
            "false_alarm_rate is {rate!r}, but it must be a number between 0 and 1. For 1%, write "
            "0.01.",
            rate=false_alarm_rate,
        )


def _as_fraction(false_alarm_rate: float) -> Fraction:
    """0.29 as exactly 29/100. In floats, 100 * 0.29 is 28.999..., which would shift a rank."""
    require_rate(false_alarm_rate)
    return Fraction(max(float(false_alarm_rate), 1e-12)).limit_denominator(10**12)


def _scores(values: Any, name: str) -> Floats:
    scores = as_numbers(values).astype(float)
    if scores.ndim != 1 or len(scores) == 0:
        raise refusal(
            "{name} has shape {shape}. Give a list or array of one or more numbers. Put a single "
            "number in square brackets.",
            name=name,
            shape=scores.shape,
        )
    require_finite(scores.reshape(-1, 1), [name])
    return scores
