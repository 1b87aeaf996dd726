"""The slider of lesson 07: pick a row of a report, and see why it has its verdict."""

from html import escape
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import NO_MATHS, html_table
from helpers.draw.report_chart import shortened, verdict_chart
from helpers.draw.style import RED, STYLE
from helpers.text import tr

SHOWN = 4


def report_causes(report: Any) -> LivePicture:
    """Starts at the highest D². The verdict and the cause are those of `report.table`."""
    table = report.table
    with mpl.rc_context(STYLE | {"text.parse_math": False}):
        figure = Figure((8.5, 2.9))
        left, right = figure.subplots(1, 2, width_ratios=[2.2, 1])
        verdict_chart(left, table, report.limit, report.label)
        moment = left.axvline(0, color="black", linewidth=1.5, label=tr("this row"))
        left.legend().remove()
        figure.legend(loc="outside upper left", ncols=4, frameon=False)
        bars = right.barh(range(SHOWN), 0, height=0.4, color=RED)
        titles = [right.text(0.01, rank - 0.3, "", size=9) for rank in range(SHOWN)]
        right.set(xlim=(0, 1), ylim=(SHOWN - 0.6, -0.7), yticks=[], xlabel=tr("contribution / D²"))

    def update(row: int) -> str:
        moment.set_xdata([row, row])
        causes = report.causes_of(row, SHOWN)
        for rank, (bar, title) in enumerate(zip(bars, titles, strict=True)):
            name, share, *_ = causes[rank] if rank < len(causes) else ("", 0)
            title.set_text(shortened(name))
            bar.set_width(share)
        lines = [[name, f"{share:.0%}", value, usual] for name, share, value, usual in causes]
        columns = [tr("contribution / D²"), tr("value"), tr("usual range")]
        reason = f'<div class="{NO_MATHS}">{escape(table["reason"].iloc[row])}</div>'
        return html_table(report.row_headline(row), columns, lines) + reason

    start = int(np.nan_to_num(table["d2"].to_numpy()).argmax())
    row = slider(tr("position"), start, 0, len(table) - 1)
    return LivePicture(figure, [moment, *bars, *titles], update, row=row)
