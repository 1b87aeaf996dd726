"""The sliders of lesson 11: grow a fault, and see and hear it."""

from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.style import RED
from helpers.text import tr
from mt_toolkit.reports.wording import names_shown
from mt_toolkit.sound.plots import SHOWN_SECONDS, as_wav, band_axes, player

FULL_SCALE = 0.5


def growing_fault(experiment: Callable[..., Any], normal: Any, sample_rate: int) -> LivePicture:
    """`experiment(size, pitch)` gives a signal and its report. `normal` is the healthy frames."""
    figure = Figure((8.5, 2.9))
    left, right = figure.subplots(1, 2)
    t = np.arange(round(SHOWN_SECONDS * sample_rate)) / sample_rate
    (wave,) = left.plot(t, 0 * t, linewidth=0.6)
    left.set(ylim=(-FULL_SCALE, FULL_SCALE), xlabel=tr("time (s)"), title=tr("One frame"))
    bands = band_axes(right, normal)
    (rise,) = right.plot(np.zeros(len(bands)), "X-", color=RED, label=tr("with knocks"))
    right.set(ylim=(-4, 18), title=tr("Band levels, mean of all frames"))
    right.legend(loc="upper left", ncols=2, frameon=False)
    sound = player()

    def update(size: float, pitch: int) -> str:
        signal, report = experiment(size, pitch)
        wave.set_ydata(signal[: len(t)])
        rise.set_ydata((report.new[bands].mean() - normal[bands].mean()).to_numpy())
        sound.value = as_wav(signal, sample_rate, FULL_SCALE)
        causes = report.table["main_cause"][report.table["verdict"] == "anomaly"]
        if len(causes) == 0:
            return tr("No alarm in {frames} frames.", frames=len(report.table))
        return tr(
            "Alarms in <b>{alarms}</b> of {frames} frames. Commonest cause: <b>{cause}</b>",
            alarms=len(causes),
            frames=len(report.table),
            cause=escape(names_shown(causes.mode().iloc[0])),
        )

    picture = LivePicture(
        figure,
        [wave, rise],
        update,
        size=slider(tr("size of a knock"), 0.03, 0, 0.25, 0.01),
        pitch=slider(tr("pitch (Hz)"), 2200, 500, 5000, 100),
    )
    picture.children += (sound,)
    return picture
