"""A baseline as plain lists and numbers, and back. Changing a stored field needs a new VERSION."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.monitor.columns import Column
from helpers.monitor.counters import Counter
from helpers.monitor.frames import row_label
from helpers.monitor.model.machine import Machine
from helpers.monitor.model.spaces import Space
from helpers.monitor.model.state import State

KIND, VERSION = "MT Workbook baseline", 1


def origin(frame: pd.DataFrame) -> dict[str, Any]:
    """Where these rows came from, for a report to name."""
    return {
        "sources": [str(source) for source in frame.attrs.get("sources", [])],
        "rows": len(frame),
        "from": row_label(frame, 0),
        "to": row_label(frame, len(frame) - 1),
    }


def as_plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: as_plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, list):
        return [as_plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return value


def from_plain(stored: dict[str, Any]) -> dict[str, Any]:
    """The fields of a Baseline."""
    roles = [Column(**role) for role in stored["roles"]]
    for role, plain in zip(roles, stored["roles"], strict=True):
        role.counter = Counter(**plain["counter"]) if plain["counter"] else None
    states = []
    for state in stored["machine"]["states"]:
        spaces = [Space(**_with_arrays(space)) for space in state.pop("spaces")]
        states.append(State(**_with_arrays(state), spaces=spaces))
    frozen_after = np.array(stored["machine"]["frozen_after"])
    machine = Machine(states, frozen_after, stored["machine"]["changeover"])
    return stored | {"roles": roles, "machine": machine}


def _with_arrays(plain: dict[str, Any]) -> dict[str, Any]:
    return {key: np.array(item) if isinstance(item, list) else item for key, item in plain.items()}
