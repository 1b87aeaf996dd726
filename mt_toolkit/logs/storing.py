"""A baseline as plain lists and numbers, and back. Changing a stored field needs a new VERSION."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from mt_toolkit.logs.columns import Column
from mt_toolkit.logs.counters import Counter
from mt_toolkit.logs.frames import row_label
from mt_toolkit.logs.model import tuning
from mt_toolkit.logs.model.conditions import Conditions
from mt_toolkit.logs.model.machine import Machine
from mt_toolkit.logs.model.spaces import Space
from mt_toolkit.logs.model.state import NEVER, State

KIND, VERSION = "MT Workbook baseline", 2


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
    if "fitted_as" not in stored:
        stored = stored | {"limits": {}, "fitted_as": 1, "machine": _upgraded(stored["machine"])}
    states, conditions = [], []
    for plain in stored["machine"]["states"]:
        spaces, homes = ([_space(s) for s in plain.pop(key)] for key in ("spaces", "homes"))
        states.append(State(**_with_arrays(plain), spaces=spaces, homes=homes))
    for plain in stored["machine"]["conditions"]:
        both = _space(plain.pop("both"))
        conditions.append(Conditions(**_with_arrays(plain), both=both))
    return stored | {"roles": roles, "machine": Machine(states, conditions)}


def _upgraded(machine: dict[str, Any]) -> dict[str, Any]:
    """Version 1 let a wandering sensor's level go. It gets the widest limit that it could today."""
    states = []
    for plain, frozen_after in zip(machine["states"], machine["frozen_after"], strict=True):
        old = _with_arrays({key: item for key, item in plain.items() if key != "spaces"})
        usual, std = np.array([old["low"], old["high"]]), old["far"] / 3
        seen, both_ways = usual - old["centre"], np.array([[-1], [1]])
        drifting = both_ways * (tuning.CHANCE + tuning.OWN_ROOM) * std
        own_limits = np.where(
            old["wanders"], drifting, seen + both_ways * old["far"] * old["reach"]
        )
        kept = {key: plain[key] for key in ("product", "n_rows", "centre", "spaces")}
        must_move = np.isin(frozen_after, range(1, tuning.AVERAGED + 1))
        added = {"std": std, "usual": usual, "seen": seen, "own_limits": own_limits, "homes": []}
        added |= {"slow_share": 1.0 * old["wanders"], "stillness": must_move / NEVER}
        added["leaps"] = np.array([tuning.CLEARLY * std, np.full(len(std), NEVER)])
        states.append(kept | added)
    return {"states": states, "conditions": []}


def _space(plain: dict[str, Any]) -> Space:
    return Space(**_with_arrays(plain))


def _with_arrays(plain: dict[str, Any]) -> dict[str, Any]:
    return {key: np.array(item) if isinstance(item, list) else item for key, item in plain.items()}
