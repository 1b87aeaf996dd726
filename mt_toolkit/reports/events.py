"""From each row's verdict to events: one fault is one event, and chance is none."""

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from helpers.text import tr
from mt_toolkit.logs.model.findings import Findings, Reason

VERDICTS = ["normal", "anomaly", "not scored", "changed"]
NORMAL, ANOMALY, NOT_SCORED, CHANGED = range(4)
KINDS = ["anomaly", "no values", "changed"]  # of events, the worst first

QUIET_ROWS = 10  # so many quiet rows do not end an event
FEWEST_ROWS = 5  # a sensor's shorter change or gap is not worth a look
FAR = 3  # one alarm at so many times the limit is an event by itself
CHANCE = 0.001  # alarms are stray unless chance would bunch them so more seldom than this


def verdict_names() -> dict[str, str]:
    """How each verdict is shown. The tables that code reads keep the English word."""
    names = [tr("normal"), tr("anomaly"), tr("not scored"), tr("changed"), tr("no values")]
    return dict(zip([*VERDICTS, "no values"], names, strict=True))


def verdict_codes(reason: np.ndarray) -> np.ndarray:
    """Each row's position in VERDICTS."""
    conditions = [reason >= Reason.SETTING_MOVED, reason >= Reason.NEW_PRODUCT, reason > 0]
    return np.select(conditions, [ANOMALY, CHANGED, NOT_SCORED], NORMAL).astype(np.int8)


def is_rule(reason: np.ndarray) -> np.ndarray:
    """An alarm by a rule has no D² to show for it."""
    return (reason < Reason.AVERAGE) | (reason == Reason.FIXED_LIMIT)


def find_events(
    found: Findings, values: np.ndarray, sensors: list[int], rate: float
) -> pd.DataFrame:
    """One line per event, the worst first. `first`, `last` and `telling` are row positions."""
    events = pd.concat([_of_verdicts(found, sensors, rate), _of_gaps(values, sensors)])
    events["kind"] = pd.Categorical(events["kind"], KINDS)
    events["rows"] = events["last"] - events["first"] + 1
    order = {"stray": True, "kind": True, "weight": False, "rows": False}
    return events.sort_values(list(order), ascending=list(order.values()), ignore_index=True)


def _join(rows: pd.Series) -> np.ndarray:
    """Number the bunches in these row positions. Long bunches also reach over a longer gap."""
    gaps = np.diff(rows, prepend=rows[:1]) - 1
    piece = np.cumsum(gaps > QUIET_ROWS)
    sizes = np.bincount(piece)
    is_apart = gaps[gaps > QUIET_ROWS] > np.minimum(sizes[:-1], sizes[1:])
    return np.append(0, np.cumsum(is_apart))[piece]


def _beyond_chance(alarms: pd.DataFrame, rate: float) -> pd.Series:
    """Which alarms are far over the limit, or in a bunch that false alarms seldom form?"""
    bunches = alarms.groupby(_join(alarms["row"]))
    count = bunches["row"].transform("size")
    length = bunches["row"].transform("max") - bunches["row"].transform("min") + 1
    chance = bdtrc(count - 2, length - 1, rate)  # of as many alarms after the first one
    return (chance < CHANCE) | (bunches["height"].transform("max") >= FAR)


def _of_verdicts(found: Findings, sensors: list[int], rate: float) -> pd.DataFrame:
    verdict = verdict_codes(found.reason)
    rows = pd.DataFrame({"cause": found.cause, "over": found.over_limit}).reset_index(names="row")
    rows["is_alarm"] = verdict == ANOMALY
    by_rule = rows["is_alarm"] & is_rule(found.reason)
    rows["height"] = np.fmax(rows["over"], FAR * by_rule).clip(0, 1e30)
    rows = rows[rows["is_alarm"] | (verdict == CHANGED)].copy()
    # Length counts for more than height, so that one wild row does not outrank a lasting fault.
    rows["weight"] = (1 + np.log2(rows["height"].clip(lower=1))) * rows["is_alarm"]
    rows["is_real"] = _beyond_chance(rows[rows["is_alarm"]], rate).reindex(
        rows.index, fill_value=False
    )

    # The sensors share their events. A setting or a product has its own.
    rows["track"] = rows["cause"].where(~rows["cause"].isin(sensors), -1)
    rows["bunch"] = rows.groupby("track")["row"].transform(_join)
    # A change in another sensor, before or after the fault, is not a part of it.
    is_faulty = rows.groupby(["track", "bunch", "cause"])["is_real"].transform("any")
    faulty = rows["row"].where(is_faulty).groupby([rows["track"], rows["bunch"]])
    rows["is_before"] = rows["row"] < faulty.transform("min")
    rows["is_after"] = rows["row"] > faulty.transform("max")
    rows["event"] = rows.groupby(["track", "bunch", "is_before", "is_after"]).ngroup()

    events = rows.groupby("event").agg(
        first=("row", "min"),
        last=("row", "max"),
        marked=("row", "size"),
        alarms=("is_alarm", "sum"),
        highest=("over", "max"),
        weight=("weight", "sum"),
        is_real=("is_real", "any"),
        track=("track", "first"),
    )
    is_change = (events["marked"] - events["alarms"] >= FEWEST_ROWS) | (events["track"] >= 0)
    events["stray"] = ~events["is_real"] & ~is_change
    is_anomaly = events["is_real"] | (events["stray"] & (events["alarms"] > 0))
    events["kind"] = np.where(is_anomaly, "anomaly", "changed")
    events.loc[~is_anomaly, "weight"] = 0  # of the changes, the longest comes first
    return events.join(_causes(rows[rows["is_alarm"] == rows["event"].map(is_anomaly)]))


def _causes(rows: pd.DataFrame) -> pd.DataFrame:
    """Each event's causes, the main one first, and the highest row that has the main one."""
    causes = rows.groupby(["event", "cause"], as_index=False).agg(
        weight=("weight", "sum"), rows=("row", "size"), telling=("height", "idxmax")
    )
    causes = causes.sort_values(["weight", "rows"], ascending=False)
    causes = causes[~causes["event"].duplicated() | (causes["rows"] >= FEWEST_ROWS)]
    return causes.groupby("event").agg(causes=("cause", list), telling=("telling", "first"))


def _of_gaps(values: np.ndarray, sensors: list[int]) -> pd.DataFrame | None:
    """Stretches in which a sensor gives no values. Sensors that stop together share an event."""
    stretches: dict[tuple[int, int], list[int]] = {}
    for j in sensors:
        edges = np.flatnonzero(np.diff(np.isnan(values[:, j]), prepend=False, append=False))
        lengths = edges[1::2] - edges[::2]
        # A sensor that is read less often than the others has gaps all the time.
        has_habit = len(lengths) >= 10 and lengths.sum() > 0.5 * len(values)
        shortest = max(FEWEST_ROWS, 3 * np.median(lengths) if has_habit else 0)
        is_long = lengths >= min(shortest, len(values))
        rows = pd.Series(np.flatnonzero(np.isnan(values[:, j]))[np.repeat(is_long, lengths)])
        for _, bunch in rows.groupby(_join(rows)):
            stretches.setdefault((bunch.min(), bunch.max()), []).append(j)
    if not stretches:
        return None
    events = pd.DataFrame(list(stretches), columns=["first", "last"])
    events = events.assign(causes=list(stretches.values()), telling=events["first"])
    return events.assign(kind="no values", alarms=0, weight=0.0, stray=False)
