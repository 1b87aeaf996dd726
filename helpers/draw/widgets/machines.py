"""Sliders for lesson 10. The first three are given the functions that the lesson wrote."""

from collections.abc import Callable
from functools import cache

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import html_table
from helpers.draw.plots import ellipse, plain_numbers
from helpers.draw.style import BLUE, GREEN, GREY, LEGEND_BESIDE, LIMIT_LINE, RED
from helpers.mt.rows import Floats
from helpers.mt.thresholds import calibrated_limit
from helpers.mt.unit_space import UnitSpace
from helpers.text import tr

ROWS, NORMAL_ROWS, FAULT_ROW, Z_LIMIT = 600, 300, 450, 4  # of the made-up sensors


def block_limit(held_out_d2: Callable[..., Floats], normal: Floats, later: Floats) -> LivePicture:
    """The limit that `held_out_d2(normal, blocks)` gives, on the chart of the later rows."""
    d2 = UnitSpace.fit(normal).d2(later)
    figure = Figure((7, 2.4))
    ax = figure.subplots()
    ax.plot(d2, color=BLUE, linewidth=0.7)
    ax.set(yscale="log", ylim=(0.1, 100), xlabel=tr("later row"), ylabel="D²")
    plain_numbers(ax.yaxis)
    (crosses,) = ax.plot([], [], "x", color=RED, markersize=4, label=tr("alarm"))
    line = ax.axhline(1, label=tr("limit for 1%"), **LIMIT_LINE)
    ax.legend(**LEGEND_BESIDE)

    @cache
    def limit_with(blocks: int) -> float:
        return calibrated_limit(held_out_d2(normal, blocks), 0.01)

    def update(blocks: int) -> str:
        limit = limit_with(blocks)
        line.set_ydata([limit, limit])
        crosses.set_data(np.flatnonzero(d2 > limit), d2[d2 > limit])
        headings = [tr("rows in a block"), tr("limit on D²"), tr("later rows that alarm")]
        result = ["", len(normal) // blocks, f"{limit:.1f}", f"{np.mean(d2 > limit):.1%}"]
        return html_table(tr("{count} blocks", count=blocks), headings, [result])

    counts = [2, 3, 5, 10, 20, 40, 120, 240]
    control = ipywidgets.SelectionSlider(options=counts, value=5, description=tr("blocks"))
    return LivePicture(figure, [crosses, line], update, blocks=control)


class _TwoViews:
    """Two charts of one made-up sensor, each standardised by its own normal rows."""

    def __init__(self, titles: list[str]) -> None:
        self.figure, self.titles = Figure((7, 3.3)), titles
        self.curves, self.crosses = [], []
        for ax, title in zip(self.figure.subplots(2, sharex=True), titles, strict=True):
            ax.set(xlim=(0, ROWS), ylim=(-8, 12), ylabel="z", title=title)
            ax.axvspan(0, NORMAL_ROWS, color="0.9", label=tr("normal rows"))
            ax.axvline(FAULT_ROW, color=GREY, linestyle=":", label=tr("fault starts"))
            ax.hlines([-Z_LIMIT, Z_LIMIT], 0, ROWS, label=tr("limit"), **LIMIT_LINE)
            self.curves += ax.plot([], [], color=BLUE, linewidth=0.8)
            self.crosses += ax.plot([], [], "x", color=RED, markersize=4, label=tr("alarm"))
        ax.set_xlabel(tr("row"))
        self.figure.axes[0].legend(**LEGEND_BESIDE)
        self.moving = [*self.curves, *self.crosses]

    def show(self, views: list[Floats]) -> str:
        lines = []
        for i, view in enumerate(views):
            z = (view - view[:NORMAL_ROWS].mean()) / view[:NORMAL_ROWS].std()
            alarms, shown = np.flatnonzero(abs(z) > Z_LIMIT), z.clip(-7.5, 11.5)
            self.curves[i].set_data(np.arange(ROWS), shown)
            self.crosses[i].set_data(alarms, shown[alarms])
            after = alarms[alarms >= FAULT_ROW]
            first = after[0] if len(after) else "–"
            lines.append([self.titles[i], len(alarms) - len(after), len(after), first])
        headings = [tr("before the fault"), tr("from the fault on"), tr("the first is at row")]
        return html_table(tr("Alarms"), headings, lines)


def level_and_jump(jumps: Callable[[Floats], Floats]) -> LivePicture:
    """A made-up wandering sensor with a noise of 1, and a fault that is sudden or slow."""
    rows, charts = np.arange(ROWS), _TwoViews([tr("level"), tr("jump")])
    wander = 8 * np.sin(rows / 45) + 4 * np.sin(rows / 110)
    healthy = wander + np.random.default_rng(1).normal(size=ROWS)

    def update(size: int, duration: int) -> str:
        sensor = healthy + size * ((rows - FAULT_ROW + 1) / duration).clip(0, 1)
        return charts.show([sensor, jumps(sensor)])

    size = slider(tr("size of the fault"), 10, 0, 40)
    duration = slider(tr("rows it takes"), 1, 1, 100)
    return LivePicture(charts.figure, charts.moving, update, size=size, duration=duration)


def level_and_average(moving_average: Callable[[Floats, int], Floats]) -> LivePicture:
    """A made-up steady sensor with a noise of 1, and a shift that lasts."""
    charts = _TwoViews([tr("level"), tr("average")])
    healthy = np.random.default_rng(0).normal(size=ROWS)

    def update(size: float, length: int) -> str:
        sensor = healthy + size * (np.arange(ROWS) >= FAULT_ROW)
        return charts.show([sensor, moving_average(sensor, length)])

    size = slider(tr("size of the shift"), 1.5, 0, 6, 0.5)
    length = slider(tr("rows averaged"), 16, 1, 60)
    return LivePicture(charts.figure, charts.moving, update, size=size, length=length)


def stretched_ellipse() -> LivePicture:
    """One unit space for all of some made-up rows, against one for each state without odd rows."""
    rng, fault = np.random.default_rng(0), np.array([15.0, 25.0])
    slow, other = rng.multivariate_normal([10, 20], [[1, 0.5], [0.5, 1]], (2, 100))
    odd = rng.normal([32, 36], 1.5, (10, 2))
    figure = Figure((7, 3))
    ax = figure.subplots()
    ax.set(xlim=(-2, 37), ylim=(8, 42), xlabel=tr("current"), ylabel=tr("temperature"))
    (dots,) = ax.plot([], [], ".", color=BLUE, markersize=3, label=tr("normal rows"))
    (pooled,) = ax.plot([], [], label=tr("one unit space for all"), **LIMIT_LINE)
    (apart,) = ax.plot([], [], color=GREEN, linewidth=3, label=tr("one per state, no odd rows"))
    (cross,) = ax.plot(*fault, "X", color=RED, markersize=9, label=tr("a fault"))
    ax.legend(**LEGEND_BESIDE)
    limit = -np.log(0.01)  # lesson 04's ellipse for 99%

    def update(odd_rows: int, two_states: bool) -> str:
        states = [slow, other + 10] if two_states else [np.vstack([slow, other])]
        rows = np.vstack([*states, odd[:odd_rows]])
        dots.set_data(*rows.T)
        lines = []
        for curve, tables in ((pooled, [rows]), (apart, states)):
            spaces = [UnitSpace.fit(table) for table in tables]
            pen_up = np.full((2, 1), np.nan)
            curve.set_data(*np.hstack([np.hstack([ellipse(s, limit), pen_up]) for s in spaces]))
            d2 = min(space.d2(fault)[0] for space in spaces)
            lines.append([curve.get_label(), f"{d2:.1f}", tr("yes") if d2 > limit else tr("no")])
        title = tr("The fault, against a limit of {limit:.1f}", limit=limit)
        return html_table(title, ["D²", tr("alarm")], lines)

    odd_rows = slider(tr("odd rows"), 0, 0, len(odd))
    two_states = ipywidgets.Checkbox(description=tr("a second state"))
    moving = [dots, apart, pooled, cross]
    return LivePicture(figure, moving, update, odd_rows=odd_rows, two_states=two_states)
