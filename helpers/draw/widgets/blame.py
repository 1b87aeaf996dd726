"""Lesson 06's slider: pick a row, and see which variables are to blame."""

from collections.abc import Mapping, Sequence

import ipywidgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import html_table
from helpers.draw.plots import outline, plain_numbers
from helpers.draw.style import BLUE, LIMIT_LINE, RED, USER_TEXT
from helpers.mt.unit_space import UnitSpace
from helpers.text import tr

SHOWN = 4  # causes


class CauseBars:
    def __init__(self, ax: Axes) -> None:
        self.bars = ax.barh(range(SHOWN), 0, height=0.4, color=RED)
        self.titles = [ax.text(0.01, rank - 0.3, "", size=9, **USER_TEXT) for rank in range(SHOWN)]
        self.moving = [*self.bars, *self.titles]
        ax.set(xlim=(0, 1), ylim=(SHOWN - 0.6, -0.7), yticks=[], xlabel=tr("contribution / D²"))

    def show(self, shares: Sequence[tuple[str, float]]) -> None:
        for rank in range(SHOWN):
            name, share = shares[rank] if rank < len(shares) else ("", 0)
            self.titles[rank].set_text(name)
            self.bars[rank].set_width(share)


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
    bars = CauseBars(right)

    def update(run: str, row: int) -> str:
        curve.set_data(*outline(scores[run], 150))
        moment.set_xdata([row, row])
        d2, values = scores[run][row], runs[run][row]
        parts = space.contributions(values)[0]
        z = (values - space.mean) / space.std
        shares, lines = [], []
        for j in parts.argsort()[::-1][:SHOWN]:
            shares.append((str(space.names[j])[:36], parts[j] / d2 if d2 > 0 else 0))
            lines.append([space.names[j], f"{parts[j]:.2f}", f"{values[j]:.5g}", f"{z[j]:+.1f}"])
        bars.show(shares)
        if d2 > limit:
            heading = tr("row {row}: D² = {d2:.2f}, ✗ above the limit", row=row, d2=d2)
        else:
            heading = tr("row {row}: D² = {d2:.2f}, ✓ within the limit", row=row, d2=d2)
        return html_table(heading, [tr("contribution"), tr("value"), "z"], lines)

    run = ipywidgets.Dropdown(options=list(runs), description=tr("recording"))
    row = slider(tr("position"), min(start, length - 1), 0, length - 1)
    return LivePicture(figure, [curve, moment, *bars.moving], update, run=run, row=row)
