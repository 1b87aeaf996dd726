"""The slider of lesson 14. The lesson hands in its own detectors and its own test."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import html_table
from helpers.draw.style import GREY, RED
from helpers.text import tr


def acceptance(
    detectors: Mapping[str, Callable], test: Callable, measures: Sequence[str], sensor: np.ndarray
) -> LivePicture:
    """`test(detector, n)` fits on the first n rows. It gives each row's alarm, and the measures."""
    figure = Figure((7, 3.2))
    above, below = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    above.plot(sensor, linewidth=0.8)
    above.set(title=tr("The sensor (shaded: normal), and each detector's alarms"))
    below.set(xlabel=tr("row"), xlim=(0, len(sensor)), ylim=(len(detectors) - 0.5, -0.5))
    below.set_yticks(range(len(detectors)), list(detectors))
    shade = above.axvspan(0, 1, color=GREY, alpha=0.2)
    strips = [below.plot([], [], "|", color=RED, markersize=9)[0] for _ in detectors]

    def update(n: int) -> str:
        shade.set_width(n)
        lines = []
        for place, (name, detector) in enumerate(detectors.items()):
            alarms, results = test(detector, n)
            strips[place].set_data(np.flatnonzero(alarms), np.full(alarms.sum(), place))
            lines.append([name, *("?" if np.isnan(value) else f"{value:.0f}" for value in results)])
        return html_table(tr("Acceptance test"), measures, lines)

    rows = slider(tr("normal rows n"), 300, 50, 900, 50)
    return LivePicture(figure, [shade, *strips], update, n=rows)
