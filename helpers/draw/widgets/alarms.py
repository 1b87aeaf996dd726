"""Sliders for lessons 06 and 07: pick a moment, and see which variables are to blame."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import html_table
from helpers.draw.plots import outline, plain_numbers
from helpers.draw.style import BLUE, LIMIT_LINE, RED, USER_TEXT
from helpers.mt.unit_space import UnitSpace
from helpers.text import tr

SHOWN = 4


def causes(
    space: UnitSpace,
    runs: Mapping[str, np.ndarray],
    limit: float,
    start: int = 400,
    label: Callable[[int], str] = "row {}".format,
) -> LivePicture:
    """`runs` names tables of equal length, in the columns of `space`. Rows may have gaps."""
    scores = {}
    for name, rows in runs.items():
        complete = np.isfinite(rows).all(axis=1)
        scores[name] = np.full(len(rows), np.nan)
        scores[name][complete] = space.d2(rows[complete])
    outlines = {name: outline(d2.clip(1e-3, 1e30), 150) for name, d2 in scores.items()}
    highest = np.nanmax([limit, *np.concatenate([y for _, y in outlines.values()])])

    figure = Figure((8, 2.8))
    left, right = figure.subplots(1, 2, width_ratios=[1.6, 1])
    left.set(yscale="log", xlim=(0, len(rows)), ylim=(0.2, 2 * highest), ylabel="D²")
    left.set(xlabel=tr("position"))
    plain_numbers(left.yaxis)
    left.axhline(limit, label=tr("limit"), **LIMIT_LINE)
    (curve,) = left.plot([], [], color=BLUE, linewidth=0.7)
    moment = left.axvline(0, color=RED, label=tr("this row"))
    figure.legend(loc="outside upper left", ncols=2, frameon=False)
    ranks = range(min(SHOWN, len(space.names)))
    bars = right.barh(ranks, 0, height=0.4, color=RED)
    titles = [right.text(0.01, rank - 0.3, "", size=9, **USER_TEXT) for rank in ranks]
    right.set(xlim=(0, 1), ylim=(SHOWN - 0.6, -0.7), yticks=[], xlabel=tr("contribution / D²"))

    def update(row: int, run: str = next(iter(runs))) -> str:
        curve.set_data(*outlines[run])
        moment.set_xdata([row, row])
        d2, values = scores[run][row], runs[run][row]
        parts = np.zeros(len(values)) if np.isnan(d2) else space.contributions(values)[0]
        top = parts.argsort()[::-1][:SHOWN]
        for bar, name, j in zip(bars, titles, top, strict=True):
            name.set_text("" if np.isnan(d2) else str(space.names[j])[:36])
            bar.set_width(parts[j] / d2 if 0 < d2 < np.inf else 0)
        if np.isnan(d2):
            return f"<b>{escape(label(row))}: not scored, because it has a gap.</b>"
        z = (values - space.mean) / space.std
        lines = [
            [space.names[j], f"{parts[j]:.2f}", f"{values[j]:.5g}", f"{z[j]:+.1f}"] for j in top
        ]
        title = f"{label(row)}: D² = {d2:.2f}, {'✗ above' if d2 > limit else '✓ within'} the limit"
        return html_table(title, ["contribution", "value", "z"], lines)

    controls = {"row": slider(tr("position"), min(start, len(rows) - 1), 0, len(rows) - 1)}
    if len(runs) > 1:
        controls = {
            "run": ipywidgets.Dropdown(options=list(runs), description=tr("recording"))
        } | controls
    return LivePicture(figure, [curve, moment, *bars, *titles], update, **controls)


def report_causes(report: Any) -> LivePicture:
    """The same for a report of `find_anomalies`, starting at its highest D²."""
    start = int(np.nan_to_num(report.table["d2"].to_numpy()).argmax())
    return causes(report.space, {"new": report.values}, report.limit, start, report.label)
