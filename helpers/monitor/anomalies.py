"""`find_anomalies`: lessons 03 to 06 in one call, with the care that real tables need."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.monitor.report import Report
from helpers.monitor.sensors import Sensors, find_sensors
from helpers.mt.rows import Floats, centred_blocks, spread_over
from helpers.mt.thresholds import calibrated_limit, require_rate, scores_needed
from helpers.mt.unit_space import UnitSpace, dependent_columns, moments
from helpers.text import describe, first_few


def _rows_with_gaps(table: Floats) -> np.ndarray:
    with np.errstate(all="ignore"):
        return ~np.isfinite(table @ np.ones(table.shape[1]))


def _drop_gaps(sensors: Sensors) -> None:
    """Leave out normal rows with a gap, but first any column that would cost most of the rows."""
    while (gaps := _rows_with_gaps(sensors.normal)).mean() > 0.5 and len(sensors.names) > 1:
        worst = int(np.argmin(np.isfinite(sensors.normal).sum(axis=0)))
        name = sensors.names.pop(worst)
        sensors.notes.append(f"Left out, because of its many gaps: {describe([name])}.")
        sensors.normal, sensors.new = (
            np.delete(x, worst, 1) for x in (sensors.normal, sensors.new)
        )
    if gaps.any():
        sensors.notes.append(f"Normal rows left out because they have a gap: {gaps.sum():,}.")
        sensors.normal = sensors.normal[~gaps]


def _drop_outliers(sensors: Sensors) -> None:
    """One error code such as -999 among the normal rows would make its sensor blind."""
    normal = sensors.normal
    if len(normal) < 30:
        return
    sample = normal[spread_over(len(normal), 2000)]
    low = np.quantile(sample, 0.02, axis=0, method="higher")
    high = np.quantile(sample, 0.98, axis=0, method="lower")
    reach = 5.5 * (high - low) + 1e-12 * abs(low)  # 22 std, if Gaussian
    for j in np.flatnonzero(high == low).tolist():
        if np.mean(normal[:, j] != low[j]) > 0.005:  # no glitch in a constant, but a second state
            reach[j] = np.inf
    wild = np.zeros(len(normal), bool)
    columns: set[int] = set()
    for block, centred in centred_blocks(normal, (low + high) / 2):
        if (far := np.abs(centred, out=centred) > reach).any():
            wild[block] = far.any(axis=1)
            columns.update(np.flatnonzero(far.any(axis=0)).tolist())
    if columns:
        j = min(columns)
        example = normal[abs(normal[:, j] - low[j]).argmax(), j]
        sensors.notes.append(
            f"Normal rows left out because of an outlier, such as {example:g}, in "
            f"{describe([sensors.names[j] for j in sorted(columns)])}: {wild.sum():,}."
        )
        sensors.normal = normal[~wild]


@dataclass
class Rule:
    """A column that is constant, or that the other columns give exactly."""

    column: int
    mean: Floats
    weights: Floats  # (row - mean) @ weights is 0 while the rule holds
    tolerance: float = 0

    def errors(self, table: Floats) -> Floats:
        used = np.flatnonzero(self.weights)
        return abs((table[:, used] - self.mean[used]) @ self.weights[used])


def _find_rules(sensors: Sensors) -> tuple[list[int], list[Rule]]:
    """The columns that stay in the distance, and a rule for each of the others."""
    # A rule holds in every row, so a sample with no sign of one saves reading them all.
    sample = sensors.normal[spread_over(len(sensors.normal), 10_000)]
    mean, std, r = moments(sample)
    if std.all() and np.linalg.eigvalsh(r)[0] > 1e-6:
        return list(range(len(std))), []
    if len(sample) < len(sensors.normal):
        mean, std, r = moments(sensors.normal)
    kept = np.flatnonzero(std > 0).tolist()
    if not kept:
        raise ValueError(
            "Every sensor is constant in the normal rows. Use rows in which they vary."
        )
    if len(sensors.normal) <= len(kept):
        raise ValueError(
            f"{len(kept)} sensors need at least {len(kept) + 1} complete normal rows, and there "
            f"are {len(sensors.normal)}. Use more rows, ideally {10 * len(kept)}, or fewer columns."
        )
    while dependent := dependent_columns(r[np.ix_(kept, kept)]):
        del kept[dependent[-1]]

    rules = []
    for j in sorted(set(range(len(mean))) - set(kept)):
        shares = np.linalg.solve(r[np.ix_(kept, kept)], r[kept, j])
        shares[abs(shares) < 1e-6] = 0
        weights = np.zeros(len(mean))
        weights[j], weights[kept] = 1, -shares * std[j] / std[kept]
        rule = Rule(j, mean, weights)
        # Room for rounding: far more than the normal rows needed, far less than any real change.
        rounding = 1e-5 * std[j] + 1e-12 * (abs(weights) @ abs(mean))
        rule.tolerance = 10 * rule.errors(sensors.normal).max() + rounding
        rules.append(rule)
        sources = [sensors.names[i] for i in np.flatnonzero(weights) if i != j]
        fact = f"follows exactly from {describe(sources)}" if sources else f"is always {mean[j]:g}"
        sensors.notes.append(
            f"Column {sensors.names[j]!r} {fact}. It is not part of D², but a new row that breaks "
            "this is an anomaly."
        )
    return kept, rules


def _drift_note(space: UnitSpace, later: Floats, scores: Floats, rate: float) -> list[str]:
    above = int((scores > space.theoretical_limit(rate)).sum())
    expected, k = rate * len(later), len(space.names)
    centre = later[spread_over(len(later), 5000)].mean(axis=0)
    moved = k * space.d2(centre)[0] > 1 + 4 * k * (1 / space.n_rows + 1 / len(later))
    if not moved and above <= 2 * expected + 4 * expected**0.5 + 1:
        return []
    name = space.names[space.contributions(later[scores.argsort()[-500:]]).mean(axis=0).argmax()]
    return [
        f"The normal rows drift: the later ones differ from the earlier ones, most in {name!r}. "
        f"{above / len(later):.1%} of them are above the theoretical limit. The limit allows for "
        "this, so small faults may be missed, and further drift will give alarms."
    ]


def _fit_and_limit(
    normal: Floats, names: list[Any], rate: float
) -> tuple[UnitSpace, float, list[str]]:
    n, k = normal.shape
    fit_rows, fewest = n - max(n // 2, scores_needed(rate)), max(3 * k, 30)
    if fit_rows < fewest:
        space = UnitSpace.fit(normal, names)
        note = (
            f"{n:,} normal rows are too few to calibrate a limit; that needs "
            f"{fewest + max(scores_needed(rate), fewest)}. This is the exact limit for Gaussian "
            "data, and real data often give more false alarms than it promises."
        )
        return space, space.theoretical_limit(rate), [note]
    later = normal[fit_rows:]
    try:
        space = UnitSpace.fit(normal[:fit_rows], names)
    except ValueError:  # something that is fixed in the earlier rows moves in the later ones
        space = UnitSpace.fit(normal, names)
        note = (
            "The normal rows drift: a column or relation that is fixed in the earlier ones changes "
            "in the later ones. So all of them were fitted, and the limit could not be calibrated "
            "on separate rows. Expect more false alarms than you asked for."
        )
        limit = max(space.theoretical_limit(rate), calibrated_limit(space.d2(later), rate))
        return space, limit, [note]
    scores = space.d2(later)
    note = (
        f"Fitted on the first {fit_rows:,} normal rows. The limit is calibrated on the last "
        f"{len(later):,}, for {100 * rate:g}% false alarms."
    )
    return space, calibrated_limit(scores, rate), [note, *_drift_note(space, later, scores, rate)]


def find_anomalies(normal: Any, new: Any, false_alarm_rate: float = 0.01) -> Report:
    """Judge each new row against normal rows that are in time order, and name each alarm's cause.

    Both are tables, such as `read_table` returns. Every decision is listed in the `notes`.
    """
    require_rate(false_alarm_rate)
    sensors = find_sensors(normal, new)
    _drop_gaps(sensors)
    _drop_outliers(sensors)
    kept, rules = _find_rules(sensors)
    in_distance: Any = kept if rules else slice(None)  # a slice makes no copy
    names = [sensors.names[j] for j in kept]
    space, limit, notes = _fit_and_limit(sensors.normal[:, in_distance], names, false_alarm_rate)

    gaps, values = _rows_with_gaps(sensors.new), sensors.new[:, in_distance]
    d2 = np.full(len(values), np.nan)
    d2[~gaps] = space.d2(values[~gaps] if gaps.any() else values)
    if gaps.any():
        columns = np.flatnonzero(~np.isfinite(sensors.new[gaps]).all(axis=0))
        notes.append(
            f"Not scored, because of a gap in {describe([sensors.names[j] for j in columns])}: "
            f"row {first_few(sensors.labels.index[gaps])}."
        )

    cause = np.zeros(len(values), np.int16)  # 0 for none, or else 1 + the sensor's position
    alarms = np.flatnonzero(d2 > limit)
    for rows in np.array_split(alarms, len(alarms) // 5000 + 1):
        cause[rows] = 1 + np.array(kept)[space.contributions(values[rows]).argmax(axis=1)]
    for rule in rules:
        with np.errstate(invalid="ignore"):
            cause[(rule.errors(sensors.new) > rule.tolerance) & ~gaps] = 1 + rule.column

    results = {
        "d2": d2,
        "verdict": pd.Categorical.from_codes(
            (cause > 0) + np.int8(2) * gaps, ["normal", "anomaly", "not scored"]
        ),
        "main_cause": pd.Categorical.from_codes(cause, ["", *sensors.names]),
    }
    table = sensors.labels.rename(columns={name: f"{name} (input)" for name in results})
    return Report(table.assign(**results), limit, sensors.notes + notes, space, values)
