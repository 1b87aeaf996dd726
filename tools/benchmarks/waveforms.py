"""Vibration and sound: python -m tools.benchmarks.waveforms FOLDER

FOLDER holds bearing.npz and fan.npz; docs/benchmarks.md says where their originals are.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from scipy import signal as scipy_signal
from scipy.io import wavfile

from helpers import Baseline, read_recording, waveform_features
from mt_toolkit.sound.waveforms import band_edges
from tools.benchmarks.timing import duration, header, peak_megabytes, row, seconds

RATE = 48_000
SPEEDS = ("low", "med", "high")


def judged(baseline: Baseline, frames: pd.DataFrame) -> list[str]:
    """The frames, the shares of "anomaly" and "changed", and the commonest cause."""
    table = baseline.score(frames).table
    is_alarm, is_changed = table["verdict"] == "anomaly", table["verdict"] == "changed"
    cause = "".join(table["main_cause"][is_alarm].mode()[:1])
    return [str(len(table)), f"{is_alarm.mean():.1%}", f"{is_changed.mean():.1%}", cause]


def halves(frames: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return frames.iloc[: len(frames) // 2], frames.iloc[len(frames) // 2 :]


def bearing(folder: Path) -> None:
    with np.load(folder / "bearing.npz") as signals:
        frames = {name: waveform_features(signals[name], RATE) for name in signals}
    first, second = halves(frames["healthy"])
    header("Bearing's baseline", "Judged", "Frames", "Anomaly", "Changed", "Commonest cause")
    for title, normal, rest in [("first half", first, second), ("second half", second, first)]:
        baseline = Baseline.fit(normal)
        for name, new in (frames | {"healthy": rest}).items():
            row(title, name, *judged(baseline, new))


def fan(folder: Path) -> None:
    with np.load(folder / "fan.npz") as signals:
        frames = {name: waveform_features(signals[name].reshape(-1, 3), 200) for name in signals}
    normal = {}
    for name in ["stopped", *(f"{speed}_healthy" for speed in SPEEDS)]:
        normal[name], frames[name] = halves(frames[name])
    header("Fan's baseline", "Judged", "Frames", "Anomaly", "Changed", "Commonest cause")
    for speed in SPEEDS:
        baseline = Baseline.fit(normal[f"{speed}_healthy"])
        traps = ["med_healthy", "low_another_day"] if speed == "low" else []
        for name in [f"{speed}_healthy", f"{speed}_coin", *traps]:
            row(speed, name, *judged(baseline, frames[name]))
    baseline = Baseline.fit(pd.concat(normal.values()))
    for name, new in frames.items():
        row("all four modes", name, *judged(baseline, new))
    other_day, rest = halves(frames["low_another_day"])
    baseline = Baseline.fit(pd.concat([normal["low_healthy"], other_day]))
    for name, new in (frames | {"low_another_day": rest}).items():
        if name.startswith("low"):
            row("low, both days", name, *judged(baseline, new))


def with_scipy(path: Path) -> np.ndarray:
    """The same features from scipy.io.wavfile and scipy.signal.spectrogram, in one piece."""
    rate, counts = wavfile.read(path)
    samples, size = counts.T / np.float32(32768), rate // 10
    hz, _, power = scipy_signal.spectrogram(samples, rate, "hann", size, noverlap=0)
    edges = np.searchsorted(hz, band_edges(rate, size))
    bands = np.add.reduceat(power[..., : edges[-1], :], edges[:-1], axis=-2)
    frames = samples.reshape(*samples.shape[:-1], -1, size)
    crest = abs(frames - frames.mean(axis=-1, keepdims=True)).max(axis=-1) / frames.std(axis=-1)
    return np.concatenate([10 * np.log10(bands), crest[..., None, :]], axis=-2)


def features(path: Path) -> pd.DataFrame:
    return waveform_features(*read_recording(path))


def verdicts(path: Path) -> pd.DataFrame:
    frames = features(path)
    return Baseline.fit(frames).score(frames).table


def write_noise(path: Path, length: int, channels: int) -> Path:
    rng = np.random.default_rng(0)
    with soundfile.SoundFile(path, "w", RATE, channels, "PCM_16") as file:
        for _ in range(length):
            file.write(rng.integers(-3000, 3000, (RATE, channels), np.int16))
    return path


def speed(folder: Path) -> None:
    header("16-bit WAV at 48 kHz, to features", "Workbook", "SciPy", "Faster", "Memory", "SciPy's")
    for title, length in [("10 seconds", 10), ("10 minutes", 600)]:
        path = write_noise(folder / "noise.wav", length, 1)
        ours, theirs = partial(features, path), partial(with_scipy, path)
        a, b = seconds(ours, theirs, repeats=3)
        memory = [f"{peak_megabytes(function):.0f} MB" for function in (ours, theirs)]
        row(title, duration(a), duration(b), f"{b / a:.2g}×", *memory)
    header("An hour: read, fit on every frame, and judge every frame", "Time", "Memory")
    for title, channels in [("mono", 1), ("stereo", 2)]:
        work = partial(verdicts, write_noise(folder / "noise.wav", 3600, channels))
        row(title, duration(*seconds(work, repeats=1)), f"{peak_megabytes(work):.0f} MB")


def main(folder: str | Path | None = None) -> None:
    if folder is not None:
        bearing(Path(folder))
        fan(Path(folder))
    with tempfile.TemporaryDirectory() as temporary:
        speed(Path(temporary))


if __name__ == "__main__":
    main(*sys.argv[1:])
