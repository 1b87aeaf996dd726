"""Lesson 07's slider: pick a row of a report, and see which sensors are to blame."""

from html import escape
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import NO_MATHS, d2_meaning, html_table
from helpers.draw.style import plain_text_style
from helpers.draw.widgets.blame import SHOWN, CauseBars
from helpers.text import tr
from mt_toolkit.reports.chart import shortened, verdict_chart


def report_causes(report: Any) -> LivePicture:
    """Starts at the highest D². The verdict and the cause are those of `report.table`."""
    table = report.table
    with plain_text_style():
        figure = Figure((8.5, 2.9))
        left, right = figure.subplots(1, 2, width_ratios=[2.2, 1])
        verdict_chart(left, table, report.limit, report.label)
        moment = left.axvline(0, color="black", linewidth=1.5, label=tr("this row"))
        left.legend().remove()
        figure.legend(loc="outside upper left", ncols=4, frameon=False)
        bars = CauseBars(right)

    key = f"<small>{escape(d2_meaning())}</small>"

    def update(row: int) -> str:
        moment.set_xdata([row, row])
        causes = report.causes_of(row, SHOWN)
        bars.show([(shortened(name), share) for name, share, *_ in causes])
        lines = [[name, f"{share:.0%}", value, usual] for name, share, value, usual in causes]
        columns = [tr("contribution / D²"), tr("value"), tr("usual range")]
        reason = f'<div class="{NO_MATHS}">{escape(table["reason"].iloc[row])}</div>'
        return html_table(report.row_headline(row), columns, lines) + reason + key

    start = int(np.nan_to_num(table["d2"].to_numpy()).argmax())
    row = slider(tr("position"), start, 0, len(table) - 1)
    return LivePicture(figure, [moment, *bars.moving], update, row=row)
