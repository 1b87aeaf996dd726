"""Lesson 11's pictures and sound players."""

from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Audio, display
from matplotlib.axes import Axes

from helpers.draw.style import GREY, LEGEND_BESIDE, USER_TEXT
from helpers.text import tr
from mt_toolkit.sound.waveforms import bands_of

Signals = Mapping[str, np.ndarray]
SHOWN_SECONDS, PLAYED_SECONDS = 0.1, 5


class _Players(ipywidgets.VBox):
    """Widgets, because JupyterLab would not play a sound that was saved in the notebook."""

    def __repr__(self) -> str:
        return tr("<sound players: run this cell to hear them>")


def as_wav(signal: np.ndarray, sample_rate: int, full_scale: float) -> bytes:
    sound = (signal[: round(PLAYED_SECONDS * sample_rate)] / full_scale).clip(-1, 1)
    return Audio(sound.T, rate=sample_rate, normalize=False).data


def player(wav: bytes = b"") -> ipywidgets.Audio:
    return ipywidgets.Audio(value=wav, format="wav", autoplay=False, loop=False)


def listen(signals: Signals, sample_rate: int) -> None:
    """A player for the start of each signal. All share one volume, so louder stays louder."""
    peak = max(abs(signal).max() for signal in signals.values()) or 1
    parts = []
    for name, signal in signals.items():
        parts += [ipywidgets.Label(name), player(as_wav(signal, sample_rate, peak))]
    display(_Players(parts, layout={"align_items": "flex-start"}))


def waves(signals: Signals, sample_rate: int, levels: Sequence[float] = ()) -> None:
    """The first tenth of a second of each signal, on one scale, with a line at each level."""
    size = (7.5, 0.6 + 1.4 * len(signals))
    _, axes = plt.subplots(len(signals), figsize=size, sharex=True, sharey=True, squeeze=False)
    for number, (ax, (name, signal)) in enumerate(zip(axes[:, 0], signals.items(), strict=True)):
        start = signal[: round(SHOWN_SECONDS * sample_rate)]
        ax.plot(np.arange(len(start)) / sample_rate, start, linewidth=0.6, color=f"C{number}")
        ax.set_title(name, loc="left", **USER_TEXT)
        for level in levels:
            ax.axhline(level, color="black", linewidth=0.6, linestyle="--")
    axes[-1, 0].set_xlabel(tr("time (s)"))
    plt.show()


def spectra(frequencies: np.ndarray, powers: Signals, edges: Sequence[float]) -> None:
    """Power against frequency, in dB, with a line at the edge of each band."""
    _, ax = plt.subplots(figsize=(7.5, 2.7))
    for (name, power), style in zip(powers.items(), ["-", "--", ":"], strict=False):
        ax.plot(frequencies[1:-1], 10 * np.log10(power[1:-1]), style, linewidth=1.1, label=name)
    ax.set(xscale="log", xlabel=tr("frequency (Hz, log scale)"), ylabel=tr("power (dB)"))
    ax.set_xticks(edges)
    ax.xaxis.set(major_formatter="{x:g}", minor_locator=plt.NullLocator())
    ax.grid(axis="x")
    ax.legend(**LEGEND_BESIDE)
    plt.show()


def band_axes(ax: Axes, normal: Any) -> list[str]:
    """Name the bands along the bottom, and shade how far normal frames go. Returns the bands."""
    levels = normal[bands_of(normal)]
    low, high = levels.min() - levels.mean(), levels.max() - levels.mean()
    places = range(len(low))
    ax.bar(places, high - low, 0.9, low, color="0.88", label=tr("healthy frames"))
    ax.use_sticky_edges = False
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.set_xticks(places, [name.removesuffix(" Hz").replace("–", "–\n") for name in levels], size=8)
    ax.set(xlabel=tr("band (Hz)"), ylabel=tr("rise (dB)"))
    return list(levels)


def band_changes(normal: Any, others: Mapping[str, Any]) -> None:
    """How far each band's mean level is above the normal one, for tables of frames."""
    _, ax = plt.subplots(figsize=(7.5, 2.7))
    bands = band_axes(ax, normal)
    for (name, frames), style in zip(others.items(), ["C1X-", "C2s-", "C3o-"], strict=False):
        ax.plot((frames[bands].mean() - normal[bands].mean()).to_numpy(), style, label=name)
    ax.legend(**LEGEND_BESIDE)
    plt.show()
