"""The made-up machines of lesson 14's cases. Reading this file gives the cases away."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import refusal, tr

FIRST_DAY, DAYS, ROWS_PER_DAY = pd.Timestamp("2026-06-01"), 28, 144
DAY, ROW = pd.Timedelta(days=1), pd.Timedelta(minutes=10)
TIMES = pd.date_range(FIRST_DAY, periods=DAYS * ROWS_PER_DAY, freq=ROW)
NOISE = 0.025  # of a sensor's range

# Each sensor's reading at the lowest and at the highest load.
PUMP = {
    "flow": (30, 60),
    "pressure": (200, 380),
    "current": (14, 26),
    "vibration": (1.2, 3.2),
    "temperature": (38, 58),
}
SAW = {"feed": (40, 120), "current": (8, 18), "vibration": (2, 5), "temperature": (30, 45)}
SAW_STOPPED = {"feed": 0, "current": 0.5, "vibration": 0.2}
FALLS_WITH_WEAR = ("flow", "pressure")


@dataclass(frozen=True)
class Pump:
    """A fault that breaks only a relation, and a few spoilt days among those said to be good."""

    log: pd.DataFrame
    trap: str  # "repair", "stuck" or "offset"
    trap_sensor: str
    trap_days: tuple[pd.Timestamp, pd.Timestamp]  # the first and the last
    cause: str
    onset: pd.Timestamp


@dataclass(frozen=True)
class Saw:
    """Blades that break with no sign beforehand."""

    log: pd.DataFrame
    breaks: pd.DatetimeIndex


def _generator(seed: Any, machine: int) -> np.random.Generator:
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) < 10**9:
        raise refusal(
            "The seed must be a whole number from 0 to 999999999 with no quotes, not {seed!r}.",
            seed=seed,
        )
    return np.random.default_rng([machine, int(seed)])


def _load(rng: np.random.Generator) -> np.ndarray:
    """From 0 to 1: a daily rhythm, and demand that changes within the hour."""
    daily = -np.cos(2 * np.pi * np.arange(len(TIMES)) / ROWS_PER_DAY)
    demand = np.convolve(rng.uniform(-1, 1, len(TIMES)), np.ones(3) / 3, "same")
    return (0.5 + 0.2 * daily + 0.45 * demand).clip(0, 1)


def _readings(
    rng: np.random.Generator, loads: dict[str, np.ndarray], ranges: dict[str, Any]
) -> pd.DataFrame:
    log = pd.DataFrame({"time": TIMES})
    for name, (low, high) in ranges.items():
        log[name] = low + (high - low) * (loads[name] + rng.normal(0, NOISE, len(TIMES)))
    return log


def pump(seed: Any) -> Pump:
    rng = _generator(seed, machine=0)
    trap = str(rng.choice(["offset", "stuck", "repair"]))
    cause, other = map(str, rng.choice(list(PUMP), 2, replace=False))
    trap_sensor = cause if trap == "repair" else other
    first = FIRST_DAY + DAY * (0 if trap == "offset" else int(rng.integers(2, 9)))
    last = first + DAY * int(rng.integers(2, 5))
    onset = FIRST_DAY + DAY * int(rng.integers(19, 25)) + ROW * int(rng.integers(36, 72))

    load = _load(rng)
    loads = {name: load.copy() for name in PUMP}
    # Wear pulls the sensor towards one end of its range, so it never leaves that range.
    wear = 0.5 * ((TIMES - onset) / (DAY / 4)).to_numpy().clip(0, 1)
    loads[cause] += wear * ((0.1 if cause in FALLS_WITH_WEAR else 0.9) - load)
    spoilt = (first <= TIMES) & (last + DAY > TIMES)
    loads[trap_sensor][spoilt] += -0.45 if trap_sensor in FALLS_WITH_WEAR else 0.45
    log = _readings(rng, loads, PUMP)
    if trap == "stuck":
        log.loc[spoilt, trap_sensor] = log[trap_sensor].to_numpy()[spoilt.argmax() - 1]
    return Pump(log.round(dict.fromkeys(PUMP, 2)), trap, trap_sensor, (first, last), cause, onset)


def saw(seed: Any) -> Saw:
    rng = _generator(seed, machine=1)
    days = np.array([10, 15, 20, 25]) + rng.integers(0, 3, 4)
    rows = days * ROWS_PER_DAY + rng.integers(48, 108, 4)
    log = _readings(rng, dict.fromkeys(SAW, _load(rng)), SAW)
    for row in rows:
        log.loc[row, ["current", "vibration"]] *= 2.5
        log.loc[row + 1 : row + rng.integers(12, 24), list(SAW_STOPPED)] = list(
            SAW_STOPPED.values()
        )
    return Saw(log.round(dict.fromkeys(SAW, 2)), TIMES[rows])


def _pump_record(case: Pump) -> list[str]:
    work = {
        "repair": tr("Pump opened and cleaned late in the evening. It had sounded rough."),
        "stuck": tr("A loose plug on the logger was pushed back in, late in the evening."),
        "offset": tr("Yearly calibration, late in the evening. One sensor had to be adjusted."),
    }
    entries = [
        (FIRST_DAY + DAY, tr("Monthly round. Floor cleaned.")),
        (case.trap_days[1], work[case.trap]),
        (FIRST_DAY + 16 * DAY, tr("Lamp above the pump replaced.")),
        (TIMES[-1], tr("The pump failed at midnight, and the log ends. Cause not yet known.")),
    ]
    return [f"{time:%Y-%m-%d}  {words}" for time, words in entries]


def _saw_record(case: Saw) -> list[str]:
    words = tr("Blade broke, and the saw stopped itself. New blade fitted.")
    return [f"{time:%Y-%m-%d %H:%M}  {words}" for time in case.breaks]


def files(name: str, seed: Any) -> dict[str, bytes]:
    """The folder of a case: one file for each day, and the maintenance record."""
    case: Pump | Saw
    if name == "pump":
        case = pump(seed)
        record = _pump_record(case)
    elif name == "saw":
        case = saw(seed)
        record = _saw_record(case)
    else:
        raise refusal('There is no case {name!r}. Choose "pump" or "saw".', name=name)
    texts = {"record.md": "\n\n".join([tr("Maintenance record (made up)"), *record])}
    for day, rows in case.log.groupby(TIMES.date):
        texts[f"{day}.csv"] = rows.to_csv(index=False, lineterminator="\r\n")
    return {file_name: text.encode() for file_name, text in texts.items()}
