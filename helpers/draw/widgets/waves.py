"""Sliders for lessons 01 and 02."""

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.style import GREY, LEGEND_BESIDE, RED
from helpers.text import tr


def wave() -> LivePicture:
    figure = Figure((7, 2.8))
    ax = figure.subplots()
    ax.set(xlim=(-0.01, 1.01), ylim=(-3.2, 3.2), xlabel=tr("time t (s)"), ylabel=tr("value"))
    ax.axhline(0, color=GREY, linewidth=0.8)
    (line,) = ax.plot([], [], color=GREY, linewidth=0.6)
    (plus,) = ax.plot([], [], "o", markersize=4, label=tr("plus"))
    (minus,) = ax.plot([], [], "v", markersize=4, color=RED, label=tr("minus"))
    ax.legend(**LEGEND_BESIDE)
    t = np.arange(100) / 100

    def update(amplitude: float, frequency: float) -> str:
        x = amplitude * np.sin(2 * np.pi * frequency * t)
        line.set_data(t, x)
        plus.set_data(t[x > 0], x[x > 0])
        minus.set_data(t[x <= 0], x[x <= 0])
        return tr(
            "plus: <b>{plus}</b> samples, minus: <b>{minus}</b> samples",
            plus=np.sum(x > 0),
            minus=np.sum(x <= 0),
        )

    return LivePicture(
        figure,
        [line, plus, minus],
        update,
        amplitude=slider(tr("amplitude"), 1, 0, 3, 0.1),
        frequency=slider(tr("frequency (Hz)"), 1, 0.5, 10, 0.5),
    )


def saved_decimals() -> LivePicture:
    """The picture zooms in on a small wave, so the numbers at its top and bottom ticks move."""
    figure = Figure((7, 2.8))
    ax = figure.subplots()
    ax.set(xlim=(0, 99), ylim=(-1.15, 1.15), xlabel=tr("sample number"))
    ax.set_yticks([-1, 0, 1], ["", "0", ""])
    ax.set_ylabel(tr("value"), labelpad=28)
    top, bottom = (ax.text(-1.5, y, "", ha="right", va="center") for y in (1, -1))
    (before,) = ax.plot([], [], color=GREY, label=tr("before saving"))
    (after,) = ax.plot([], [], ".", label=tr("read back"))
    ax.legend(loc="upper right")
    samples = np.arange(100)

    def update(decimals: int, amplitude: float) -> str:
        x = amplitude * np.sin(2 * np.pi * samples / 100)
        lines = [f"{value:.{decimals}f}" for value in x]
        read_back = np.array(lines, dtype=float)
        height = max(amplitude, read_back.max())
        before.set_data(samples, x / height)
        after.set_data(samples, read_back / height)
        top.set_text(f"{height:g}")
        bottom.set_text(f"−{height:g}")
        return tr(
            'With <code>fmt="%.{decimals}f"</code> the file starts {lines}. '
            "Largest error: <b>{error:.5f}</b>",
            decimals=decimals,
            lines=" / ".join(lines[:5]),
            error=abs(read_back - x).max(),
        )

    return LivePicture(
        figure,
        [before, after, top, bottom],
        update,
        decimals=slider(tr("decimals saved"), 1, 0, 4),
        amplitude=slider(tr("amplitude"), 1, 0.02, 1, 0.02),
    )
