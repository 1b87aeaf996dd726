"""A baseline's decisions and a row's reason, in words."""

import re
from typing import Any

import numpy as np
import pandas as pd

from helpers.draw.markup import NO_MATHS
from helpers.mt.thresholds import scores_needed
from helpers.text import first_few, quoted, tr
from mt_toolkit.logs.columns import Column
from mt_toolkit.logs.model.findings import Reason
from mt_toolkit.logs.model.state import State
from mt_toolkit.logs.model.tuning import AVERAGED


def reasons() -> dict[Reason, str]:
    return {
        Reason.NORMAL: "",
        Reason.NO_VALUES: tr("The row has no values to judge, or no product."),
        Reason.NEW_PRODUCT: tr("The baseline does not know this product."),
        Reason.NEW_SETTING: tr("A setting has a value that the baseline does not know."),
        Reason.NEW_RANGE: tr("A sensor is beyond its whole normal range. Drift may explain it."),
        Reason.SETTING_MOVED: tr("A setting or constant has moved."),
        Reason.ODD_STEP: tr("A counter has made an unusual step."),
        Reason.OVERRUN: tr("A value that is reset again and again has run far past its usual end."),
        Reason.FROZEN: tr("A sensor has stood still for too long."),
        Reason.AVERAGE: tr("The average of the last {rows} rows has shifted.", rows=AVERAGED),
        Reason.JUMP: tr("This row has jumped away from the rows before it."),
        Reason.ROW: tr("This row is far from normal."),
        Reason.HELD: tr("A sensor went far from normal, and has not come back."),
        Reason.FAR_OUTSIDE: tr("A sensor is far outside its range."),
        Reason.FIXED_LIMIT: tr("A value is beyond the limit that you set."),
    }


def names_shown(text: str) -> str:
    """Columns that we named keep their English name for code. A reader gets their own language."""
    # With (?a), a Japanese letter beside a name does not count as part of it.
    text = re.sub(r"(?a)\bchannel (\d+): ", lambda n: tr("channel {n}: ", n=n[1]), text)
    text = re.sub(r"(?a)\bcolumn (\d+)\b", lambda n: tr("column {n}", n=n[1]), text)
    crest_factor = r"crest factor up to (\S+) Hz"
    return re.sub(crest_factor, lambda n: tr("crest factor up to {n} Hz", n=n[1]), text)


def value_as_text(value: Any) -> str:
    if not isinstance(value, float | np.floating):
        return str(value)
    number = float(value)
    return f"{number:.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:z.6g}"


def usual_range(role: Column, j: int, states: list[State]) -> str:
    """What a column, number j in the machine, held in the normal rows of these states."""
    if role.known:
        return first_few([value_as_text(value) for value in role.known])
    if role.use == "product":
        return first_few(sorted({str(state.product) for state in states}))
    if role.counter and role.counter.bounds:
        return _span(*role.counter.bounds)
    if role.counter:
        return tr("steps of up to {step}", step=value_as_text(role.counter.largest_step))
    if role.use != "sensor":
        return ""
    spans: list[list[float]] = []
    for low, high in sorted(tuple(state.usual[:, j]) for state in states):
        if spans and low <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], high)
        else:
            spans.append([low, high])
    return first_few([_span(low, high) for low, high in spans], 3)


def _span(low: float, high: float) -> str:
    return tr("{low} to {high}", low=value_as_text(low), high=value_as_text(high))


def _use_and_why(role: Column, wanders: bool) -> tuple[str, str]:
    if wanders:
        return tr("wandering sensor"), tr("Its level drifts, so it gets much room.")
    if role.use == "setting" and len(role.known) == 1:
        return tr("constant"), tr("It has one value. Another value raises one alarm.")
    return {
        "sensor": (tr("steady sensor"), tr("Less than half of its variance is drift.")),
        "setting": (tr("switch or setting"), tr("It has a few values. Another raises one alarm.")),
        "status": (tr("status"), tr("It has a few values. Another raises one alarm.")),
        "counter": (tr("counter"), tr("It only goes one way, so its steps are watched.")),
        "condition": (tr("condition"), tr("The sensors are judged given its value.")),
        "product": (tr("product"), tr("Each of its values has its own unit space.")),
        "text": (tr("label"), tr("It holds text, codes or times.")),
        "empty": (tr("not used"), tr("It is mostly empty in the normal rows.")),
        "ignored": (tr("not used"), tr("You left it out.")),
    }[role.use]


def _smallest_shifts(states: list[State]) -> np.ndarray:
    """In each product's commonest state; of several products, the worst."""
    commonest = {state.product: state for state in reversed(states)}
    return np.asarray(np.max([state.smallest_shift() for state in commonest.values()], axis=0))


def _limits_as_text(low: float | None, high: float | None) -> str:
    if low is None:
        return tr("Your limit: at most {high}.", high=value_as_text(high))
    if high is None:
        return tr("Your limit: at least {low}.", low=value_as_text(low))
    return tr("Your limits: {range}.", range=_span(low, high))


class ColumnsTable(pd.DataFrame):
    """Code reads it by its English headings, and a notebook shows it in the reader's language."""

    def readable(self) -> pd.DataFrame:
        words = [tr("column"), tr("use"), tr("why"), tr("usual range"), tr("smallest shift")]
        shown = self.assign(column=self["column"].map(names_shown))
        return shown.rename(columns=dict(zip(self.columns, words, strict=False)))

    def _repr_html_(self) -> str:
        return str(self.readable().to_html(index=False, na_rep="", classes=NO_MATHS, border=0))


def columns_table(baseline: Any) -> ColumnsTable:
    states, lines = baseline.machine.states, []
    shifts = _smallest_shifts(states)
    for role in baseline.roles:
        j, is_sensor = baseline.places[role.name], role.use == "sensor"
        use, why = _use_and_why(role, is_sensor and states[0].slow_share[j] > 0.5)
        if role.name in baseline.limits:
            why = f"{why} {_limits_as_text(*baseline.limits[role.name])}"
        shift = float(f"{shifts[j]:.2g}") if is_sensor else np.nan
        lines.append([role.name, use, why, usual_range(role, j, states), shift])
    return ColumnsTable(lines, columns=["column", "use", "why", "usual range", "smallest shift"])


def fit_notes(baseline: Any) -> list[str]:
    states, given, rate = (
        baseline.machine.states,
        baseline.origin["rows"],
        baseline.false_alarm_rate,
    )
    sizes = [state.n_rows for state in states]
    notes = [
        tr(
            "The baseline was fitted on {used:,} of {given:,} normal rows, for {percent:g}% false "
            "alarms.",
            used=sum(sizes),
            given=given,
            percent=100 * rate,
        )
    ]
    if baseline.fitted_as == 1:
        old = tr(
            "Fit this baseline again. An earlier version made it, which lets the level of a "
            "wandering sensor go, and so can miss a lasting fault."
        )
        notes.insert(0, old)
    if sum(sizes) < given:
        notes.append(
            tr(
                "The other {percent:.2g}% were empty, or far from all the rest. New rows that are "
                "as far will alarm too.",
                percent=100 * (1 - sum(sizes) / given),
            )
        )
    if len(sizes) > 1:
        notes.append(
            tr(
                "It has {count} operating states, each with its own unit space. Their rows: "
                "{sizes}.",
                count=len(sizes),
                sizes=first_few(sizes, 12),
            )
        )
    if min(sizes) < max(scores_needed(rate), 3 * len(states[0].centre)):
        notes.append(tr("There are too few normal rows to be sure of the limit. More would help."))
    widths = np.ptp(np.vstack([state.usual for state in states]), axis=0)
    is_blind = _smallest_shifts(states) > 2 * widths
    blind = [r.name for r, b in zip(baseline.causes, is_blind, strict=False) if b and not r.known]
    if blind:
        notes.append(
            tr(
                "A slow shift in {names} would be noticed only at over twice the width of the "
                "usual range. If that is too late, set fixed limits or name the conditions.",
                names=quoted(blind, 4),
            )
        )
    return notes


def score_notes(baseline: Any, new: pd.DataFrame, earlier_rows: int) -> list[str]:
    """What could not be judged in these new rows."""
    notes = []
    watched = [r.name for r in baseline.roles if r.use in ("setting", "status", "counter")]
    if missing := [name for name in watched if name not in new]:
        notes.append(tr("Not checked, as the new rows lack them: {names}.", names=quoted(missing)))
    if earlier_rows < baseline.history_rows:
        notes.append(
            tr(
                "No earlier rows were given as history, or too few. So a step at the very start "
                "may have been missed, and so may a small shift or a frozen sensor in the first "
                "{rows} rows.",
                rows=baseline.history_rows - earlier_rows,
            )
        )
    return notes
