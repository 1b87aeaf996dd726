"""Sliders for lesson 06: pick a moment, and see which variables are to blame."""

from collections.abc import Mapping

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import html_table
from helpers.draw.plots import outline, plain_numbers
from helpers.draw.style import BLUE, LIMIT_LINE, RED, USER_TEXT
from helpers.mt.unit_space import UnitSpace
from helpers.text import tr

SHOWN = 4  # causes


def causes(
    space: UnitSpace, runs: Mapping[str, np.ndarray], limit: float, start: int = 400
) -> LivePicture:
    """`runs` names tables of equal length, in the columns of `space`."""
    scores = {name: space.d2(rows) for name, rows in runs.items()}
    length = min(len(d2) for d2 in scores.values())
    highest = max(limit, *(d2.max() for d2 in scores.values()))

    figure = Figure((8, 2.8))
    left, right = figure.subplots(1, 2, width_ratios=[1.6, 1])
    left.set(xlim=(0, length), xlabel=tr("position"))
    left.set(yscale="log", ylim=(0.2, 2 * highest), ylabel="D²")
    plain_numbers(left.yaxis)
    left.axhline(limit, label=tr("limit"), **LIMIT_LINE)
    (curve,) = left.plot([], [], color=BLUE, linewidth=0.7)
    moment = left.axvline(0, color=RED, label=tr("this row"))
    figure.legend(loc="outside upper left", ncols=2, frameon=False)
    ranks = range(min(SHOWN, len(space.names)))
    bars = right.barh(ranks, 0, height=0.4, color=RED)
    titles = [right.text(0.01, rank - 0.3, "", size=9, **USER_TEXT) for rank in ranks]
    right.set(xlim=(0, 1), ylim=(SHOWN - 0.6, -0.7), yticks=[], xlabel=tr("contribution / D²"))

    def update(run: str, row: int) -> str:
        curve.set_data(*outline(scores[run], 150))
        moment.set_xdata([row, row])
        d2, values = scores[run][row], runs[run][row]
        parts = space.contributions(values)[0]
        z = (values - space.mean) / space.std
        largest_first = parts.argsort()[::-1]
        lines = []
        for bar, title, j in zip(bars, titles, largest_first[:SHOWN], strict=True):
            title.set_text(str(space.names[j])[:36])
            bar.set_width(parts[j] / d2 if d2 > 0 else 0)
            lines.append([space.names[j], f"{parts[j]:.2f}", f"{values[j]:.5g}", f"{z[j]:+.1f}"])
        if d2 > limit:
            heading = tr("row {row}: D² = {d2:.2f}, ✗ above the limit", row=row, d2=d2)
        else:
            heading = tr("row {row}: D² = {d2:.2f}, ✓ within the limit", row=row, d2=d2)
        return html_table(heading, [tr("contribution"), tr("value"), "z"], lines)

    return LivePicture(
        figure,
        [curve, moment, *bars, *titles],
        update,
        run=ipywidgets.Dropdown(options=list(runs), description=tr("recording")),
        row=slider(tr("position"), min(start, length - 1), 0, length - 1),
    )
