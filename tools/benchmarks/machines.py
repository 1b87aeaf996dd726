"""`Baseline` on real machines, with default settings and 1% false alarms asked for.

Each set is reported in two parts: the one that the settings were chosen on, and the one set aside.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers import Baseline, load_plant
from tools.benchmarks.timing import header, row


def alarms(baseline: Any, new: Any) -> np.ndarray:
    return np.asarray(baseline.score(new).table["verdict"] == "anomaly")


def three_ways(title: str, results: Sequence[Any], summary: Callable[[Any], str]) -> None:
    """The settings were chosen on the first, third, fifth, ... of the results."""
    row(title, summary(results[::2]), summary(results[1::2]), summary(results))


def percent(results: Sequence[Any]) -> str:
    return f"{np.mean(np.hstack(results)):.1%}"


def found_and_false(results: Sequence[Any]) -> str:
    alarm, faulty = np.hstack(results)
    return f"{alarm[faulty].mean():.1%} at {alarm[~faulty].mean():.1%}"


def f1_and_false(results: Sequence[Any]) -> str:
    alarm, faulty = np.hstack(results)
    f1 = 2 * np.sum(alarm & faulty) / (alarm.sum() + faulty.sum())
    return f"{f1:.3f} at {alarm[~faulty].mean():.1%}"


def healthy_pump(folder: Path) -> None:
    log = pd.read_csv(folder / "pump/healthy.csv", sep=";").iloc[:, 1:]
    rng = np.random.default_rng(0)
    for n, m in [(1000, 500), (400, 600)]:
        false, changed, steps = [], [], []
        for start in np.linspace(0, len(log) - n - m, 8).astype(int):
            normal, new = log[start : start + n], log[start + n : start + n + m]
            baseline = Baseline.fit(normal)
            false.append(alarms(baseline, new))
            changed.append(baseline.score(new).table["verdict"] == "changed")
            found = []
            for name in log:
                for size in (5, -5):
                    at = rng.integers(20, m - 10)
                    stepped = new[: at + 10].copy()
                    stepped.loc[stepped.index[at] :, name] += size * normal[name].std()
                    found.append(alarms(baseline, stepped)[at:].any())
            steps.append(found)
        three_ways(f"Healthy pump, {n:,} normal rows: alarms", false, percent)
        three_ways("… rows called changed", changed, percent)
        three_ways("… steps of 5 std found within ten rows", steps, percent)


def plant() -> None:
    early, later = load_plant("normal"), load_plant("later normal")
    faulty = np.arange(960) >= 160
    for normal in (early, np.vstack([early, later])):
        baseline = Baseline.fit(normal)
        results = [(alarms(baseline, load_plant(f"fault {i}")), faulty) for i in range(1, 22)]
        three_ways(f"Plant, {len(normal):,} normal rows: found", results, found_and_false)


def pump_runs(folder: Path) -> None:
    results = []
    for path in sorted(folder.glob("pump/*_*.csv")):
        run = pd.read_csv(path, sep=";")
        baseline = Baseline.fit(run[:400], ignore=["anomaly", "changepoint"])
        results.append((alarms(baseline, run[400:]), run["anomaly"][400:].to_numpy() > 0))
    three_ways(f"{len(results)} pump runs: F1", results, f1_and_false)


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
        row(title, "", result, result)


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
        result = found_and_false([(alarm, failed[new])])
        row(f"{title}, 1,000 normal rows: failures found", "", result, result)


def main(folder: Path) -> None:
    header("Data (at: false alarms)", "Tuned on", "Set aside", "All")
    healthy_pump(folder)
    plant()
    pump_runs(folder)
    fan(folder)
    parts(folder)
