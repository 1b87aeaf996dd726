"""A baseline's decisions and a row's reason, in words."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.monitor.columns import Column
from helpers.monitor.model.judging import Reason
from helpers.monitor.model.machine import Machine
from helpers.monitor.model.state import AVERAGED, State
from helpers.mt.thresholds import scores_needed
from helpers.text import first_few, tr


def reasons() -> dict[Reason, str]:
    return {
        Reason.NORMAL: "",
        Reason.NO_VALUES: tr("The row has no values to judge, or no product."),
        Reason.NEW_PRODUCT: tr("The baseline does not know this product."),
        Reason.NEW_SETTING: tr("A setting has a value that the baseline does not know."),
        Reason.NEW_RANGE: tr("A sensor is far from its old range."),
        Reason.CHANGING_OVER: tr("The machine is between two of its states."),
        Reason.SETTING_MOVED: tr("A setting or constant has moved."),
        Reason.ODD_STEP: tr("A counter has made an unusual step."),
        Reason.FROZEN: tr("A sensor has stood still for too long."),
        Reason.FAR_OUTSIDE: tr("A steady sensor is far outside its range."),
        Reason.ROW: tr("This row is far from normal."),
        Reason.JUMP: tr("This row has jumped away from the rows before it."),
        Reason.AVERAGE: tr("The average of the last {rows} rows has shifted.", rows=AVERAGED),
    }


def value_as_text(value: Any) -> str:
    if not isinstance(value, float | np.floating):
        return str(value)
    number = float(value)
    return f"{number:.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:z.6g}"


def usual_range(role: Column, j: int, states: list[State]) -> str:
    """What a column, number j in the machine, held in the normal rows of these states."""
    if role.use == "setting":
        return first_few([value_as_text(value) for value in role.known])
    if role.use == "product":
        return first_few(sorted({str(state.product) for state in states}))
    if role.counter:
        return tr("steps of up to {step}", step=value_as_text(role.counter.largest_step))
    if role.use != "sensor":
        return ""
    spans: list[list[float]] = []
    for low, high in sorted((state.low[j], state.high[j]) for state in states):
        if spans and low <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], high)
        else:
            spans.append([low, high])
    return first_few(
        [tr("{low} to {high}", low=value_as_text(a), high=value_as_text(b)) for a, b in spans], 3
    )


def _use_and_why(role: Column, wanders: bool) -> tuple[str, str]:
    if wanders and role.use == "sensor":
        return tr("wandering sensor"), tr("Its level drifts, so its jumps are watched.")
    if role.use == "setting" and len(role.known) == 1:
        return tr("constant"), tr("It has one value. Another value raises one alarm.")
    return {
        "sensor": (tr("steady sensor"), tr("It keeps to its range, so its level is watched.")),
        "setting": (tr("switch or setting"), tr("It has a few values. Another raises one alarm.")),
        "counter": (tr("counter"), tr("It only goes one way, so its steps are watched.")),
        "product": (tr("product"), tr("Each of its values has its own unit space.")),
        "text": (tr("label"), tr("It holds text or times.")),
        "empty": (tr("not used"), tr("It is mostly empty in the normal rows.")),
        "ignored": (tr("not used"), tr("You left it out.")),
    }[role.use]


def columns_table(roles: list[Column], places: dict[str, int], machine: Machine) -> pd.DataFrame:
    wanders = np.any([state.wanders for state in machine.states], axis=0)
    lines = []
    for role in roles:
        j = places[role.name]
        use, why = _use_and_why(role, role.in_distance and wanders[j])
        lines.append([role.name, use, why, usual_range(role, j, machine.states)])
    return pd.DataFrame(lines, columns=["column", "use", "why", "usual range"])


def fit_notes(machine: Machine, given: int, rate: float) -> list[str]:
    sizes = [state.n_rows for state in machine.states]
    notes = [
        tr(
            "The baseline was fitted on {used:,} of {given:,} normal rows, for {percent:g}% false "
            "alarms.",
            used=sum(sizes),
            given=given,
            percent=100 * rate,
        )
    ]
    if sum(sizes) < given:
        notes.append(tr("The other normal rows were empty, or far from all the rest."))
    if len(sizes) > 1:
        notes.append(
            tr(
                "It has {count} operating states, each with its own unit space. Their rows: "
                "{sizes}.",
                count=len(sizes),
                sizes=first_few(sizes, 12),
            )
        )
    if min(sizes) < max(scores_needed(rate), 3 * len(machine.states[0].centre)):
        notes.append(tr("There are too few normal rows to be sure of the limit. More would help."))
    return notes
