"""Neighbouring rows with the same verdict, gathered into events."""

import numpy as np
import pandas as pd

from helpers.monitor.model.judging import Findings, Reason
from helpers.text import tr

VERDICTS = ["normal", "anomaly", "not scored", "changed"]
NORMAL, ANOMALY, NOT_SCORED, CHANGED = range(4)


def verdict_names() -> dict[str, str]:
    """How each verdict is shown. The tables that code reads keep the English word."""
    names = [tr("normal"), tr("anomaly"), tr("not scored"), tr("changed")]
    return dict(zip(VERDICTS, names, strict=True))


def event_headings() -> list[str]:
    """How the columns of `report.events` are shown."""
    what = [tr("from"), tr("to"), tr("rows"), tr("verdict"), tr("highest D²")]
    return [*what, tr("cause"), tr("value"), tr("usual range"), tr("reason")]


def verdict_codes(reason: np.ndarray) -> np.ndarray:
    """Each row's position in VERDICTS."""
    conditions = [reason >= Reason.SETTING_MOVED, reason >= Reason.NEW_PRODUCT, reason > 0]
    return np.select(conditions, [ANOMALY, CHANGED, NOT_SCORED], NORMAL).astype(np.int8)


def find_events(found: Findings) -> pd.DataFrame:
    """One line per event, the worst first, as row positions: `first`, `last` and `telling`.

    The telling row is the highest of those that have the event's commonest cause.
    """
    verdict = verdict_codes(found.reason)
    is_alarm = verdict == ANOMALY
    # An alarm by a rule has no D² to show for it, so it ranks as twice the limit.
    by_rule = is_alarm & (found.reason < Reason.ROW)
    rows = pd.DataFrame(
        {
            "event": np.cumsum(np.diff(verdict, prepend=-1) != 0),
            "row": np.arange(len(verdict)),
            "cause": found.cause,
            "over_limit": found.over_limit,
            "badness": np.where(by_rule, 2, np.nan_to_num(found.over_limit)),
        }
    )[is_alarm | (verdict == CHANGED)]
    events = rows.groupby("event").agg(
        first=("row", "min"),
        last=("row", "max"),
        highest=("over_limit", "max"),
        badness=("badness", "max"),
    )
    rows["support"] = rows.groupby(["event", "cause"])["badness"].transform("sum")
    leading = rows[rows["support"] == rows.groupby("event")["support"].transform("max")]
    events["telling"] = leading.groupby("event")["badness"].idxmax()
    events["is_alarm"] = is_alarm[events["first"]]
    events["rows"] = events["last"] - events["first"] + 1
    events.loc[~events["is_alarm"], "badness"] = 0  # of the changes, the longest comes first
    return events.sort_values(["badness", "rows"], ascending=False, kind="stable")
