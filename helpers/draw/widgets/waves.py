"""Sliders for lessons 01 and 02."""

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.style import GREY, RED


def wave() -> LivePicture:
    figure = Figure((7, 2.8))
    ax = figure.subplots()
    ax.set(xlim=(-0.01, 1.01), ylim=(-3.2, 3.2), xlabel="time t (s)", ylabel="value")
    ax.axhline(0, color=GREY, linewidth=0.8)
    (line,) = ax.plot([], [], color=GREY, linewidth=0.6)
    (plus,) = ax.plot([], [], "o", markersize=4, label="plus")
    (minus,) = ax.plot([], [], "v", markersize=4, color=RED, label="minus")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    t = np.arange(100) / 100

    def update(amplitude: float, frequency: float) -> str:
        x = amplitude * np.sin(2 * np.pi * frequency * t)
        line.set_data(t, x)
        plus.set_data(t[x > 0], x[x > 0])
        minus.set_data(t[x <= 0], x[x <= 0])
        return f"plus: <b>{np.sum(x > 0)}</b> samples, minus: <b>{np.sum(x <= 0)}</b> samples"

    return LivePicture(
        figure,
        [line, plus, minus],
        update,
        amplitude=slider("amplitude", 1, 0, 3, 0.1),
        frequency=slider("frequency (Hz)", 1, 0.5, 10, 0.5),
    )


def saved_decimals() -> LivePicture:
    figure = Figure((7, 2.8))
    ax = figure.subplots()
    ax.set(xlim=(0, 99), ylim=(-1.15, 1.15), xlabel="sample number", ylabel="value")
    (before,) = ax.plot([], [], color=GREY, label="before saving")
    (after,) = ax.plot([], [], ".", label="read back")
    ax.legend(loc="upper right")
    samples = np.arange(100)

    def update(decimals: int, amplitude: float) -> str:
        x = amplitude * np.sin(2 * np.pi * samples / 100)
        lines = [f"{value:.{decimals}f}" for value in x]
        read_back = np.array(lines, dtype=float)
        before.set_data(samples, x)
        after.set_data(samples, read_back)
        return (
            f'With <code>fmt="%.{decimals}f"</code> the file starts {" / ".join(lines[:5])}. '
            f"Largest error: <b>{abs(read_back - x).max():.5f}</b>"
        )

    return LivePicture(
        figure,
        [before, after],
        update,
        decimals=slider("decimals saved", 1, 0, 4),
        amplitude=slider("amplitude", 1, 0.02, 1, 0.02),
    )
