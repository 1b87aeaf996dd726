"""Whatever a learner passes in as a waveform, as channels of evenly spaced samples."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import quoted, refusal
from mt_toolkit.logs.frames import as_frame, numbers_in, times_in
from mt_toolkit.sound.files import LongRecording

MOST_CHANNELS = 64


@dataclass
class Channels:
    samples: Any  # shape (samples,) or (samples, channels)
    names: list[str]
    rate: float
    jumps: np.ndarray  # the samples before which the clock jumped


def is_positive(number: Any) -> bool:
    return isinstance(number, int | float | np.integer | np.floating) and bool(0 < number < np.inf)


def as_channels(signal: Any, sample_rate: Any) -> Channels:
    if sample_rate is not None and not is_positive(sample_rate):
        raise refusal(
            "The sample rate is {rate!r}. Give the samples per second as a number, such as 48000, "
            "without quotes.",
            rate=sample_rate,
        )
    if isinstance(signal, pd.DataFrame | pd.Series):
        return _from_table(as_frame(signal), sample_rate)
    if not isinstance(signal, LongRecording):
        signal = _as_array(signal)
    count = signal.shape[1] if signal.ndim == 2 else 1
    if not 0 < count <= MOST_CHANNELS:
        raise refusal(
            "The signal has {count:,} columns, but it can have 1 to {most} channels. Give one row "
            "per sample. If you have one row per channel, give signal.T.",
            count=count,
            most=MOST_CHANNELS,
        )
    if sample_rate is None:
        raise _no_rate()
    names = [f"channel {number}" for number in range(1, count + 1)]
    return Channels(signal, names, float(sample_rate), np.arange(0))


def _as_array(signal: Any) -> np.ndarray:
    try:
        array = np.asarray(signal)
        if array.ndim in (1, 2) and array.dtype.kind in "fiu":
            return array
    except ValueError:  # rows of unequal length
        pass
    raise refusal(
        "The signal must be numbers, with one row per sample and one column per channel. For a "
        "file, first write: signal, sample_rate = read_recording(path)"
    )


def _no_rate() -> ValueError:
    return refusal(
        "The sample rate is missing. Give the samples per second, from your logger's settings. "
        "Samples that are 0.001 s apart have a sample rate of 1000."
    )


def is_clock(cells: pd.Series) -> bool:
    """Dates, or numbers that hardly ever fall: a clock may start again now and then."""
    if cells.dtype.kind in "mM":
        return True
    steps = np.diff(numbers_in(cells))
    return bool(np.sum(steps > 0) > 50 * np.sum(steps < 0))


def _from_table(table: pd.DataFrame, sample_rate: float | None) -> Channels:
    """Each column of numbers is a channel, unless it is a clock."""
    channels, clocks = {}, []
    for name, cells in table.items():
        values = numbers_in(cells)
        if np.isnan(values).all():
            continue
        if is_clock(cells):
            clocks.append(values)
        else:
            channels[name] = values
    if not 0 < len(channels) <= MOST_CHANNELS:
        raise refusal(
            "Of the columns {names}, {count} hold a waveform. Choose 1 to {most} columns of "
            "numbers that go up and down, with one row per sample.",
            names=quoted(list(table)),
            count=len(channels),
            most=MOST_CHANNELS,
        )
    jumps = _jumps(clocks[0]) if clocks else np.arange(0)
    if (times := times_in(table)) is not None:
        seconds = (times - times.min()).dt.total_seconds().to_numpy(float, na_value=np.nan)
        jumps = _jumps(seconds)
        sample_rate = sample_rate or _rate_of(seconds, jumps)
    if sample_rate is None:
        raise _no_rate()
    return Channels(np.array(list(channels.values())).T, list(channels), float(sample_rate), jumps)


def _jumps(clock: np.ndarray) -> np.ndarray:
    """Where rows are missing, or the clock went back. A coarse or shaky clock is allowed for."""
    steps = np.diff(clock)
    if not np.any(steps > 0):
        return np.arange(0)
    usual = np.quantile(steps[steps > 0], 0.9, method="lower")
    return np.flatnonzero((steps > 1.9 * usual) | (steps < 0)) + 1


def _rate_of(seconds: np.ndarray, jumps: np.ndarray) -> float | None:
    """The samples per second, from the longest unbroken stretch: first tick to last tick."""
    stretch = max(np.split(seconds, jumps), key=len)
    ticks = np.flatnonzero(np.diff(stretch) > 0) + 1
    if len(ticks) < 2:
        return None
    rate = (ticks[-1] - ticks[0]) / (stretch[ticks[-1]] - stretch[ticks[0]])
    return float(f"{rate:.4g}")
