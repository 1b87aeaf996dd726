"""`Baseline` on real machines, beside simpler detectors. docs/benchmarks.md has the method."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers import Baseline, load_plant
from tools.benchmarks.detectors import DETECTORS
from tools.benchmarks.timing import header, row

# The normal rows and the new rows of each window in logs/NAME.csv.gz.
LOGS = {
    "transformer": (1500, 500),
    "steel_works": (2688, 672),
    "sulphur_plant": (2880, 720),
    "gas_sensors": (1008, 336),
    "refinery": (1440, 432),
    "wind_turbine": (3024, 1008),
}
MEASURES = ["false", "events", "onset", "step", "creep", "hidden"]


def alarms(baseline: Any, new: Any) -> np.ndarray:
    return np.asarray(baseline.score(new).table["verdict"] == "anomaly")


def percent(results: Sequence[Any]) -> str:
    return f"{np.mean(np.hstack(results)):.1%}"


def windows(log: np.ndarray, n: int, m: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for start in np.linspace(0, len(log) - n - m, 8).astype(int):
        yield log[start : start + n], log[start + n : start + n + m]


def trials(kind: Any, normal: np.ndarray, new: np.ndarray, rng: Any) -> Iterator[tuple[str, Any]]:
    """What one window shows: its false alarms, and faults planted in its second half."""
    detector, std, middle = kind(normal), normal.std(axis=0), len(new) // 2

    def with_fault(sensor: int, size: Any) -> tuple[np.ndarray, np.ndarray]:
        fault = np.zeros_like(new)
        fault[middle:, sensor] = size * std[sensor]
        alarm, cause = (result[middle:] for result in detector.judge(new + fault))
        return alarm, alarm & (cause == sensor)

    unplanted, _ = detector.judge(new)
    yield "false", 100 * unplanted.mean()
    starts = np.diff(np.flatnonzero(unplanted), prepend=-np.inf) > 10
    yield "events", 1000 * starts.sum() / len(new)
    varying = np.flatnonzero(std > 0)
    for sensor in rng.choice(varying, min(len(varying), 3), replace=False):
        sign = rng.choice([-1, 1])
        _, named = with_fault(sensor, 5 * sign)
        yield "onset", 100 * named[:10].any()
        yield "step", 100 * named.mean()
        _, named = with_fault(sensor, np.linspace(0, 10 * sign, len(new) - middle))
        yield "creep", 100 * named[middle // 2 :].mean()
    correlation = np.corrcoef(normal[:, varying].T) + 1e-9 * np.identity(len(varying))
    explained = varying[1 / np.linalg.inv(correlation).diagonal() < 0.1]
    for sensor in rng.choice(explained, min(len(explained), 2), replace=False):
        alarm, _ = with_fault(sensor, 1.5 * rng.choice([-1, 1]))
        yield "hidden", 100 * np.mean(alarm & ~unplanted[middle:])


def ordinary_logs(kind: Any, folder: Path) -> pd.DataFrame:
    logs = {name: pd.read_csv(folder / f"logs/{name}.csv.gz").to_numpy(float) for name in LOGS}
    logs["pump"], results = healthy_pump(folder), {}
    for name, log in logs.items():
        rng, parts = np.random.default_rng(0), windows(log, *LOGS.get(name, (1000, 600)))
        found = pd.DataFrame(trial for part in parts for trial in trials(kind, *part, rng))
        results[name] = found.groupby(0)[1].mean()
    return pd.DataFrame(results).T[MEASURES]


def healthy_pump(folder: Path) -> np.ndarray:
    return np.asarray(pd.read_csv(folder / "pump/healthy.csv", sep=";").iloc[:, 1:], float)


def failures(kind: Any, folder: Path) -> str:
    """The column `period` of each file says which rows are normal, healthy or faulty."""
    found, false = [], []
    for path in sorted(folder.glob("failures/*.csv")):
        table = pd.read_csv(path).drop(columns=["time", "window"], errors="ignore")
        period = table.pop("period").to_numpy()
        log, is_new = table.to_numpy(float), period != "normal"
        alarm, _ = kind(log[~is_new]).judge(log[is_new])
        found.append(alarm[period[is_new] == "faulty"].mean())
        false.append(alarm[period[is_new] == "healthy"].mean())
    return f"{percent(found)} at {percent(false)}"


def pump_runs(kind: Any, folder: Path) -> str:
    results = []
    for path in sorted(folder.glob("pump/*_*.csv")):
        run = pd.read_csv(path, sep=";")
        log, is_faulty = run.iloc[:, 1:9].to_numpy(float), run["anomaly"].to_numpy() > 0
        results.append((kind(log[:400]).judge(log[400:])[0], is_faulty[400:]))
    alarm, faulty = np.hstack(results)
    f1 = 2 * np.sum(alarm & faulty) / (alarm.sum() + faulty.sum())
    return f"{f1:.2f} at {percent([alarm[~faulty]])}"


def plant(kind: Any) -> str:
    detector = kind(np.asarray(load_plant("normal"), float))
    runs = [np.asarray(load_plant(f"fault {i}"), float) for i in range(1, 22)]
    alarm = np.array([detector.judge(run)[0] for run in runs])
    return f"{alarm[:, 160:].mean():.1%} at {alarm[:, :160].mean():.1%}"


def short_pump(folder: Path) -> None:
    parts = windows(healthy_pump(folder), 400, 600)
    verdicts = [Baseline.fit(normal).score(new).table["verdict"] for normal, new in parts]
    shares = [percent([v == word for v in verdicts]) for word in ("anomaly", "changed")]
    row("Healthy pump, 400 normal rows: anomaly; changed", "; ".join(shares))


def band_levels(frames: np.ndarray, mode: str) -> pd.DataFrame:
    """Eight equal bands for each of the three axes, in dB."""
    centred = frames - frames.mean(axis=1, keepdims=True)
    power = abs(np.fft.rfft(centred * np.hanning(frames.shape[1])[:, None], axis=1))[:, 1:] ** 2
    levels = np.hstack([band.mean(axis=1) for band in np.array_split(power, 8, axis=1)])
    return pd.DataFrame(10 * np.log10(levels)).add_prefix("band ").assign(mode=mode)


def fan(folder: Path) -> None:
    with np.load(folder / "fan.npz") as recordings:
        tables = {name: band_levels(recordings[name], name.split("_")[0]) for name in recordings}
    speeds = ["low", "med", "high"]
    healthy = [tables[name] for name in ["stopped", *(f"{speed}_healthy" for speed in speeds)]]
    normal = pd.concat([table[: len(table) // 2] for table in healthy], ignore_index=True)
    later = pd.concat([table[len(table) // 2 :] for table in healthy], ignore_index=True)
    for title, baseline in {
        "Fan, with `by=`: coin frames found": Baseline.fit(normal, by="mode"),
        "Fan, without: coin frames found": Baseline.fit(normal, ignore="mode"),
    }.items():
        found = [alarms(baseline, tables[f"{speed}_coin"]) for speed in speeds]
        result = f"{percent(found)} at {percent([alarms(baseline, later)])}"
        row(title, result)


def parts(folder: Path) -> None:
    wafers, milling = (pd.read_csv(folder / f"{name}.csv") for name in ("wafers", "milling"))
    answers = list(milling.columns[-6:])
    for title, table, failed in [
        ("Wafers", wafers.drop(columns="label"), wafers["label"].to_numpy() == 1),
        ("Milled parts", milling.drop(columns=answers), milling[answers[0]].to_numpy() == 1),
    ]:
        normal_rows = np.flatnonzero(~failed)[:1000]
        new = slice(normal_rows[-1] + 1, None)
        alarm = alarms(Baseline.fit(table.iloc[normal_rows]), table[new])
        result = f"{percent([alarm[failed[new]]])} at {percent([alarm[~failed[new]]])}"
        row(f"{title}, 1,000 normal rows: failures found", result)


def main(folder: Path) -> None:
    header("Detector", *MEASURES, "Failures found", "Pump runs, F1", "Plant, found")
    by_log = {}
    for name, kind in DETECTORS.items():
        by_log[name] = ordinary_logs(kind, folder)
        others = failures(kind, folder), pump_runs(kind, folder), plant(kind)
        row(name, *by_log[name].mean().round(1), *others)
    header("`Baseline` on", *MEASURES)
    for name, results in by_log["`Baseline`"].round(1).iterrows():
        row(name, *results)
    header("`Baseline` on", "Result (at: false alarms)")
    short_pump(folder)
    fan(folder)
    parts(folder)
