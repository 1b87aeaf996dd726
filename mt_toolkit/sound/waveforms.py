"""Turn a waveform into rows: cut it into frames, and describe each frame with a few numbers."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.fft import rfft

from helpers.text import refusal, tell, tr
from mt_toolkit.progress import progress
from mt_toolkit.sound.channels import as_channels, is_positive

# In Hz, about an octave apart. They are the same for every recording, so that columns match.
EDGES = [0.4, 0.8, 1.5, 3, 6, 12, 23, 47, 94, 188, 375, 750, 1500, 3000, 6000, 12000]
EDGES += [20000 * 2**octave for octave in range(8)]
FEWEST_SAMPLES = 16  # in a frame
BLOCK = 200_000  # samples that are worked on at once: few enough for the processor's cache
CREST_FACTOR = "crest factor"
SILENCE = -300.0  # dB, in place of the logarithm of 0


def waveform_features(
    signal: Any, sample_rate: float | None = None, frame_seconds: float | None = None
) -> pd.DataFrame:
    """One row per frame: the band levels in dB, and the crest factor, of each channel.

    The bands add up to the RMS. It gets no column, or it would be blamed in their place.

    `signal` is an array with one row per sample, or a table or column from `read_table`. A table
    with dates and times needs no `sample_rate`. The index is each frame's start, in seconds.
    """
    channels = as_channels(signal, sample_rate)
    rate = channels.rate
    size = _frame_size(len(channels.samples), rate, frame_seconds)
    edges = band_edges(rate, size)
    names = [f"{low:.10g}–{high:.10g} Hz" for low, high in pairwise(edges)]
    # A faster recorder sees sharper peaks. With this name, the two are never compared.
    names.append(f"{CREST_FACTOR} up to {edges[-1]:.10g} Hz")
    first_bins = np.ceil(np.array(edges) * size / rate - 1e-6).astype(int)

    count, width = len(channels.samples) // size, len(channels.names)
    rows = np.empty((count, width, len(names)))
    at_once = max(BLOCK // size, 1)
    blocks: Any = range(0, count, at_once)
    if len(blocks) > 50:  # a short recording, as under a slider, must display nothing
        blocks = progress(blocks, tr("Describing the frames"), len(blocks))
    for first in blocks:
        last = min(first + at_once, count)
        frames = channels.samples[first * size : last * size].reshape(last - first, size, width)
        for channel in range(width):
            rows[first:last, channel] = _describe(frames[:, :, channel], first_bins)
    inside_a_frame = (channels.jumps % size > 0) & (channels.jumps < count * size)
    rows[channels.jumps[inside_a_frame] // size] = np.nan
    _tell_of_gaps(np.isnan(rows[:, :, 0]))

    if width > 1:
        names = [f"{channel}: {name}" for channel in channels.names for name in names]
    starts = pd.Index((np.arange(count) * size / rate).round(6), name="seconds")
    table = pd.DataFrame(rows.reshape(count, -1), starts, names)
    return table


def bands_of(frames: pd.DataFrame) -> list[str]:
    """The columns from `waveform_features` that are levels in dB: all but the crest factors."""
    return [name for name in frames if CREST_FACTOR not in name]


def _frame_size(samples: int, rate: float, seconds: Any) -> int:
    """It never depends on the recording's length, so that short and long ones can be compared."""
    if seconds is None:
        seconds = 0.1 if rate >= 1500 else 1 if rate >= 30 else 64 / rate
    if not is_positive(seconds) or rate * seconds < FEWEST_SAMPLES:
        raise refusal(
            "A frame needs at least {fewest} samples. Give frame_seconds as a number of "
            "{shortest:.3g} or more.",
            fewest=FEWEST_SAMPLES,
            shortest=1.01 * FEWEST_SAMPLES / rate,
        )
    size = round(rate * float(seconds))
    if samples < size:
        raise refusal(
            "The signal has {samples:,} samples, but one frame needs {size:,}. Give a longer "
            "recording, and check the sample rate.",
            samples=samples,
            size=size,
        )
    return size


def band_edges(rate: float, size: int) -> list[float]:
    """From 0 up to half the sample rate. A band that would be only a sliver is left out."""
    edges = [0, *(edge for edge in EDGES if 4 * rate / size <= edge <= rate / 2)]
    if rate / 2 > 1.25 * edges[-1]:
        edges.append(float(f"{rate / 2:.2g}"))  # rounded, as a logger's rate varies a little
    return edges


def _describe(frames: np.ndarray, first_bins: np.ndarray) -> np.ndarray:
    """The features of frames of one channel. Nothing here looks at more than one frame."""
    frames = frames.astype(np.result_type(frames, np.float32))  # whole numbers would overflow
    size = frames.shape[1]
    window = np.hanning(size).astype(frames.dtype)
    with np.errstate(all="ignore"):  # a gap gives NaN, and silence the logarithm of 0
        frames -= frames[:, :1].copy()  # so that a constant frame becomes exactly 0
        frames -= frames.mean(axis=1, keepdims=True)  # an offset, or gravity, is no vibration
        mean_square = np.vecdot(frames, frames) / size
        peak = np.maximum(frames.max(axis=1), -frames.min(axis=1))
        crest_factor = peak / np.sqrt(mean_square)

        frames *= window
        power = np.abs(rfft(frames)[:, : first_bins[-1]]) ** 2
        bands = np.add.reduceat(power, first_bins[:-1], axis=1)
        bands *= 2 / (size * np.sum(window**2))  # now they add up to about the mean square
        levels = 10 * np.log10(bands, dtype=float)
    return np.column_stack([np.maximum(levels, SILENCE), crest_factor])


def _tell_of_gaps(has_gap: np.ndarray) -> None:
    """`has_gap` has one row per frame, and one column per channel."""
    if has_gap.all():
        raise refusal(
            "Every frame has an empty cell or a jump in time. A waveform needs evenly spaced "
            "samples. Give a part without gaps, or a smaller frame_seconds."
        )
    if has_gap.any():
        tell(
            "Frames with an empty cell or a jump in time: {gaps:,} of {frames:,}. They are left "
            "empty for the channels that have the gap.",
            gaps=has_gap.any(axis=1).sum(),
            frames=len(has_gap),
        )
